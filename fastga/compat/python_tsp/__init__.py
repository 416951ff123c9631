"""A stand-in for python-tsp 0.5, with its modules `distances`, `exact` and `heuristics`."""

from fastga.compat.python_tsp import distances, exact, heuristics

__all__ = ["distances", "exact", "heuristics"]
