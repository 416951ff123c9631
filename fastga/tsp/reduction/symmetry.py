"""Costs that are nearly symmetric, as road distances and rounding noise make them.

A directed search cannot turn part of a tour round, so on such costs it is slow to find what a
symmetric search finds at once. The symmetric tour makes a good start for it.
"""

import numpy as np

from fastga.problem import Problem
from fastga.tsp.params import SLIGHT_ASYMMETRY, SYMMETRISED_CITIES, SYMMETRISED_SECONDS

ROUNDING = 1e-9  # relative differences so small are not worth a directed search


def nearly_symmetric(there: np.ndarray, back: np.ndarray) -> bool:
    """Whether most cities' short edges, a row for each city, cost about the same both ways."""
    with np.errstate(invalid="ignore", over="ignore"):
        slight = np.abs(there - back).sum(axis=1) < SLIGHT_ASYMMETRY * np.abs(there).sum(axis=1)
    return bool(slight.mean() >= 0.5)


def symmetrise(problem: Problem, seconds: float, threads: int) -> Problem | None:
    """The problem with each cost the mean of both directions, if that changes little."""
    matrix, n = problem.matrix, len(problem)
    if matrix is None or problem.symmetric or len(problem.fixed_edges):
        return None
    if n < SYMMETRISED_CITIES or seconds < SYMMETRISED_SECONDS * n * n:
        return None
    rows = np.arange(0, n, 1 + n // 32)
    sample = matrix[rows]
    sample[np.arange(len(rows)), rows] = np.inf
    nearest = np.argpartition(sample, 5, axis=1)[:, :5]
    if not nearly_symmetric(matrix[rows[:, None], nearest], matrix[nearest, rows[:, None]]):
        return None
    with np.errstate(invalid="ignore", over="ignore"):
        mean = matrix / 2
        mean += mean.T
    return Problem(
        matrix=mean,
        zeros="free",
        closed=problem.closed,
        start=problem.start,
        end=problem.end,
        threads=threads,
    )


def differs_by_rounding(problem: Problem, symmetrised: Problem) -> bool:
    assert problem.matrix is not None and symmetrised.matrix is not None
    pairs = zip(problem.matrix, symmetrised.matrix, strict=True)
    return all(np.allclose(row, mean, ROUNDING, 0, equal_nan=True) for row, mean in pairs)
