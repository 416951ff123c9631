"""Calls that reach every kernel of the vehicle routing search."""

from fastga.vrp.solve import solve_vrp


def warmup() -> None:
    points = [(0, 0), (0, 3), (4, 0), (4, 3)]
    solve_vrp(points, demand=1, capacity=2, seed=0, threads=1)
