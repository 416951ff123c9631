"""Tour lengths, from a matrix or from coordinates.

Legs are added in tour order, the closing leg last, so every caller gets the same float.
"""

import numpy as np
from numba import prange
from numpy import uint32 as index
from numpy.typing import ArrayLike

from fastga.jit import helper, inline
from fastga.jit.parallel import parallel, share
from fastga.metrics import Norm
from fastga.ops.arguments import (
    as_matrix,
    as_points,
    as_tours,
    check_no_nan,
    check_one_source,
    check_permutations,
    check_point_count,
)
from fastga.ops.distances import distance
from fastga.ops.permutation_rows import is_permutation


@inline
def matrix_length(tour: np.ndarray, matrix: np.ndarray) -> float:
    """The length of one valid tour, as a float."""
    n = len(tour)
    if n == 1:
        return 0.0
    total = 0.0
    for i in range(n - 1):
        total += matrix[index(tour[i]), index(tour[i + 1])]
    return total + matrix[index(tour[n - 1]), index(tour[0])]


@inline
def _integer_length(tour: np.ndarray, matrix: np.ndarray) -> tuple[int, bool]:
    """The length modulo 2**64, and whether that is the length itself."""
    n = len(tour)
    total = high = 0
    here = tour[n - 1]
    for i in range(n if n > 1 else 0):
        cost = matrix[index(here), index(tour[i])]
        total += np.int64(cost)
        high += np.int64(cost >> np.uint8(32)) if matrix.itemsize == 8 else 0
        here = tour[i]
    # The high halves cannot overflow, and the low halves carry at most n into them.
    return total, matrix.itemsize < 8 or abs((total >> 32) - high) <= n


@inline
def _sum_distances(tour: np.ndarray, points: np.ndarray, norm: int, rounding: int) -> float:
    n = len(tour)
    total = 0.0
    for i in range(n):
        total += distance(points, tour[i], tour[index(i + 1 if i + 1 < n else 0)], norm, rounding)
    return total


@helper
def points_length(tour: np.ndarray, points: np.ndarray, norm: int, rounding: int) -> float:
    """The length of one valid tour through checked points."""
    if len(tour) == 1:
        return 0.0
    if norm == Norm.EUCLIDEAN and points.shape[1] == 2:  # in this copy the tests fold away
        return _sum_distances(tour, points, norm, rounding)
    return _sum_distances(tour, points, norm, rounding)


@parallel
def _float_lengths(parts: int, tours: np.ndarray, matrix: np.ndarray, out: np.ndarray) -> int:
    """Returns the number of rows that are invalid or whose length is NaN."""
    size, n = tours.shape
    faults = 0
    for part in prange(parts):
        seen = np.empty(n, np.uint8)
        for row in share(part, parts, size):
            valid = is_permutation(tours[row], seen)
            out[row] = matrix_length(tours[row], matrix) if valid else np.nan
            faults += np.isnan(out[row])
    return faults


@parallel
def _integer_lengths(parts: int, tours: np.ndarray, matrix: np.ndarray, out: np.ndarray) -> int:
    """Returns the number of rows that are invalid or whose length is beyond int64."""
    size, n = tours.shape
    faults = 0
    for part in prange(parts):
        seen = np.empty(n, np.uint8)
        for row in share(part, parts, size):
            exact = False
            if is_permutation(tours[row], seen):
                out[row], exact = _integer_length(tours[row], matrix)
            faults += not exact
    return faults


@parallel
def _points_lengths(
    parts: int, tours: np.ndarray, points: np.ndarray, norm: int, rounding: int, out: np.ndarray
) -> int:
    """Returns the number of rows that are invalid."""
    size, n = tours.shape
    faults = 0
    for part in prange(parts):
        seen = np.empty(n, np.uint8)
        for row in share(part, parts, size):
            if is_permutation(tours[row], seen):
                out[row] = points_length(tours[row], points, norm, rounding)
            else:
                faults += 1
    return faults


def tour_lengths(
    tours: ArrayLike,
    matrix: ArrayLike | None = None,
    *,
    points: ArrayLike | None = None,
    metric: str = "euclidean",
) -> np.ndarray:
    """The length of each closed tour; a scalar for a single tour."""
    check_one_source(matrix, points, metric)
    checked = as_tours("tours", tours)
    n = checked.shape[-1]
    rows = checked.reshape(-1, n)
    if points is not None:
        places, norm, rounding = as_points(points, metric)
        check_point_count(places, n)
        out = np.empty(len(rows))
        if _points_lengths(2 * rows.size, rows, places, norm, rounding, out):
            check_permutations("tours", checked)
    else:
        costs = as_matrix(matrix, n)
        if costs.dtype.kind == "f":
            out = np.empty(len(rows))
            if _float_lengths(rows.size, rows, costs, out):
                check_permutations("tours", checked)
                check_no_nan(costs, rows, out)
        else:
            out = np.empty(len(rows), np.int64)
            if _integer_lengths(rows.size, rows, costs, out):
                check_permutations("tours", checked)
                out = costs[rows, np.roll(rows, -1, axis=1)].sum(axis=1, dtype=object)
    return out if checked.ndim == 2 else out[0]
