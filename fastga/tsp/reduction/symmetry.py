"""Costs that are nearly symmetric, as road distances and rounding noise make them.

A directed search cannot turn part of a tour round, so on such costs it is slow to find what a
symmetric search finds at once. The symmetric tour makes a good start for it.
"""

import numpy as np

from fastga.problem import Problem

SLIGHT = 0.1  # the typical difference between the two directions of a short edge, over its cost
NOISE = 1e-9  # relative differences that are not worth a directed search
FEWEST_CITIES = 50
SECONDS_PER_ENTRY = 1e-7  # with less time than this, the second matrix would take too much of it


def symmetric_likeness(problem: Problem, seconds: float, threads: int) -> Problem | None:
    """The problem with each cost the mean of both directions, if that changes little."""
    matrix, n = problem.matrix, len(problem)
    if matrix is None or problem.symmetric or len(problem.fixed_edges):
        return None
    if n < FEWEST_CITIES or seconds < SECONDS_PER_ENTRY * n * n:
        return None
    rows = np.arange(0, n, 1 + n // 32)
    sample = matrix[rows]
    sample[np.arange(len(rows)), rows] = np.inf
    nearest = np.argpartition(sample, 5, axis=1)[:, :5]
    there, back = matrix[rows[:, None], nearest], matrix[nearest, rows[:, None]]
    with np.errstate(invalid="ignore", over="ignore"):
        slight = np.abs(there - back).sum(axis=1) < SLIGHT * np.abs(there).sum(axis=1)
        if slight.mean() < 0.5:
            return None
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


def differs_by_noise(problem: Problem, likeness: Problem) -> bool:
    assert problem.matrix is not None and likeness.matrix is not None
    pairs = zip(problem.matrix, likeness.matrix, strict=True)
    return all(np.allclose(row, mean, NOISE, 0, equal_nan=True) for row, mean in pairs)
