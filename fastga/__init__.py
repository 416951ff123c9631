"""Fast genetic algorithms and a TSP solver, in Python on Numba."""
