"""Tour lengths, from a matrix or from coordinates.

Legs are added in tour order, the closing leg last, so every caller gets the same float.
"""

from typing import Any

import numpy as np
from numba import TypingError, prange, types
from numpy import uint32 as index
from numpy.typing import ArrayLike

from fastga.jit import helper, inline, kernel
from fastga.jit.jitable import compiles, jitable
from fastga.jit.parallel import parallel, share
from fastga.jit.simd import four_legs
from fastga.metrics import Norm, distance, prepared, rounded
from fastga.ops.arguments import costs as args
from fastga.ops.arguments.tours import as_tours, check_permutations
from fastga.ops.permutation_rows import (
    MASK_CITIES,
    clear_table,
    is_full,
    is_permutation,
    scratch_size,
)

_NANOSECONDS, _NANOSECONDS_ON_A_SPHERE = 2, 50  # for each city, roughly


@kernel
def matrix_length(tour: np.ndarray, matrix: np.ndarray, closed: bool) -> float:
    """The length of one valid tour, as a float."""
    n = len(tour)
    total = np.float64(0)
    for i in range(n - 1):
        total += matrix[index(tour[i]), index(tour[i + 1])]
    return total + matrix[index(tour[n - 1]), index(tour[0])] if closed and n > 1 else total


@inline
def _two_lengths(a: np.ndarray, b: np.ndarray, matrix: np.ndarray, closed: bool) -> Any:
    """As `matrix_length`. Each addition waits for the last, so two sums take no longer than one."""
    first = second = np.float64(0)
    p, q = index(a[0]), index(b[0])
    for i in range(1, len(a)):
        r, s = index(a[index(i)]), index(b[index(i)])
        first, second, p, q = first + matrix[p, r], second + matrix[q, s], r, s
    if closed and len(a) > 1:
        return first + matrix[p, index(a[0])], second + matrix[q, index(b[0])]
    return first, second


@inline
def _integer_length(tour: np.ndarray, matrix: np.ndarray) -> tuple[np.int64, bool]:
    """The length modulo 2**64, and whether that is the length itself."""
    n = len(tour)
    total = high = np.int64(0)
    here = tour[n - 1]
    for i in range(n if n > 1 else 0):
        cost = matrix[index(here), index(tour[i])]
        total += np.int64(cost)
        high += np.int64(cost >> np.uint8(32)) if matrix.itemsize == 8 else 0
        here = tour[i]
    # The high halves cannot overflow, and the low halves carry at most n into them.
    return total, matrix.itemsize < 8 or bool(abs((total >> 32) - high) <= n)


@inline
def _mark(table: np.ndarray | None, city: int) -> None:
    if table is not None:
        table[index(city)] = 0


@inline
def _walk(
    tour: np.ndarray, points: np.ndarray, norm: int, rounding: int, closed: bool, table: Any
) -> float:
    """The length through cities in range. Marking them in a table is free beside the roots."""
    n = len(tour)
    total, done = 0.0, 0
    if norm == Norm.EUCLIDEAN and points.shape[1] == 2:  # roots are the cost: take four at once
        while done + 4 < n:
            a, b, c = tour[index(done)], tour[index(done + 1)], tour[index(done + 2)]
            d, e = tour[index(done + 3)], tour[index(done + 4)]
            ab, bc, cd, de = four_legs(points, (a, b, c, d, e))
            total = total + rounded(ab, rounding) + rounded(bc, rounding)
            total = total + rounded(cd, rounding) + rounded(de, rounding)
            for city in (a, b, c, d):
                _mark(table, city)
            done += 4
    for i in range(done, n if closed and n > 1 else n - 1):
        total += distance(points, tour[i], tour[i + 1 if i + 1 < n else 0], norm, rounding)
        _mark(table, tour[i])
    _mark(table, tour[n - 1])
    return total


@kernel
def points_length(
    tour: np.ndarray, points: np.ndarray, norm: int, rounding: int, closed: bool
) -> float:
    """The length of one valid tour through checked points."""
    return _walk(tour, points, norm, rounding, closed, None)


@helper
def _checked_length(
    tour: np.ndarray, points: np.ndarray, norm: int, rounding: int, closed: bool, table: np.ndarray
) -> float:
    """As `points_length`, or NaN if the tour is not a permutation."""
    if not clear_table(tour, table):
        return np.nan
    length = _walk(tour, points, norm, rounding, closed, table)
    return length if is_full(table, len(tour)) else np.nan


@parallel
def matrix_lengths(
    parts: int, matrix: np.ndarray, closed: bool, trusted: bool, tours: np.ndarray, out: np.ndarray
) -> int:
    """Returns 0 unless some row's length is NaN or, if it is not `trusted`, it is invalid."""
    size, n = tours.shape
    faults = 0
    for part in prange(parts):
        scratch = np.empty(scratch_size(n), np.int32)
        for pair in share(part, parts, (size + 1) // 2):
            row, other = 2 * pair, min(2 * pair + 1, size - 1)
            valid = True
            for each in range(row, row if trusted else other + 1):
                valid &= is_permutation(tours[each], scratch)
            out[row] = out[other] = np.nan
            if valid:
                out[row], out[other] = _two_lengths(tours[row], tours[other], matrix, closed)
            faults += np.isnan(out[row]) or np.isnan(out[other])
    return faults


@parallel
def _integer_lengths(parts: int, tours: np.ndarray, matrix: np.ndarray, out: np.ndarray) -> int:
    """Returns the number of rows that are invalid or whose length is beyond int64."""
    size, n = tours.shape
    faults = 0
    for part in prange(parts):
        scratch = np.empty(scratch_size(n), np.int32)
        for row in share(part, parts, size):
            exact = False
            if is_permutation(tours[row], scratch):
                out[row], exact = _integer_length(tours[row], matrix)
            faults += not exact
    return faults


@parallel
def points_lengths(
    parts: int,
    points: np.ndarray,
    norm: int,
    rounding: int,
    closed: bool,
    trusted: bool,
    tours: np.ndarray,
    out: np.ndarray,
) -> int:
    """Returns the number of rows that are invalid. None is checked if they are `trusted`."""
    size, n = tours.shape
    faults = 0
    for part in prange(parts):
        scratch = np.empty(scratch_size(n), np.int32)
        for row in share(part, parts, size):
            if n > MASK_CITIES and not trusted:
                out[row] = _checked_length(tours[row], points, norm, rounding, closed, scratch)
            elif trusted or is_permutation(tours[row], scratch):
                out[row] = points_length(tours[row], points, norm, rounding, closed)
            else:
                out[row] = np.nan
            faults += np.isnan(out[row])
    return faults


def _long_lengths(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Lengths of any size, as Python ints."""
    return matrix[rows, np.roll(rows, -1, axis=1)].sum(axis=1, dtype=object)


@compiles(_long_lengths)
def _refuse_long_lengths(rows: Any, matrix: Any) -> Any:
    def refuse(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        if len(rows):  # always so; the other branch gives Numba the type of the result
            raise OverflowError("a tour's length does not fit in int64: use a matrix of floats")
        return np.empty(0, np.int64)

    return refuse


@jitable
def _from_floats(tours: np.ndarray, matrix: np.ndarray) -> Any:
    rows = tours.reshape(-1, len(matrix))
    out = np.empty(len(rows))
    if matrix_lengths(_NANOSECONDS * rows.size, matrix, True, False, rows, out):
        check_permutations("tours", tours)
        args.refuse_nan(matrix, rows, out)
    return out[0] if tours.ndim == 1 else out


@jitable
def _from_integers(tours: np.ndarray, matrix: np.ndarray) -> Any:
    rows = tours.reshape(-1, len(matrix))
    out = np.empty(len(rows), np.int64)
    if _integer_lengths(_NANOSECONDS * rows.size, rows, matrix, out):
        check_permutations("tours", tours)
        out = _long_lengths(rows, matrix)
    return out[0] if tours.ndim == 1 else out


@jitable
def _from_points(tours: np.ndarray, points: ArrayLike, metric: str) -> Any:
    places, norm, rounding = args.as_points(points, metric)
    args.check_point_count(places, tours.shape[-1])
    rows = tours.reshape(-1, len(places))
    out = np.empty(len(rows))
    work = _NANOSECONDS_ON_A_SPHERE if norm == Norm.HAVERSINE or norm == Norm.GEO else _NANOSECONDS
    places = prepared(places, norm)
    if points_lengths(work * rows.size, places, norm, rounding, True, False, rows, out):
        check_permutations("tours", tours)
    return out[0] if tours.ndim == 1 else out


def tour_lengths(
    tours: ArrayLike,
    matrix: ArrayLike | None = None,
    *,
    points: ArrayLike | None = None,
    metric: str = "euclidean",
) -> Any:
    """The length of each tour, with the leg from its last city to its first; a scalar for one tour.

    `matrix[i, j]` is the cost from i to j. Integer costs give exact int64 lengths, or Python ints
    if any is too long for that. Float costs, and `points` under a `metric`, give float64.

    >>> tour_lengths([[0, 1, 2], [0, 2, 1]], [[0, 1, 9], [9, 0, 2], [3, 9, 0]]).tolist()
    [6, 27]
    >>> float(tour_lengths([0, 1, 2], points=[(0, 0), (3, 0), (3, 4)]))
    12.0
    """
    args.check_one_source(matrix, points, metric)
    checked = as_tours("tours", tours)
    if points is not None:
        return _from_points(checked, points, metric)
    costs = args.as_matrix(matrix, checked.shape[-1])
    return (_from_floats if costs.dtype.kind == "f" else _from_integers)(checked, costs)


@compiles(tour_lengths)
def _compiled_tour_lengths(
    tours: Any, matrix: Any = None, points: Any = None, metric: Any = "euclidean"
) -> Any:
    no_matrix, no_points = (
        source is None or isinstance(source, types.NoneType | types.Omitted)
        for source in (matrix, points)
    )
    if no_matrix == no_points:
        raise TypingError("tour_lengths needs either matrix or points")
    if no_matrix:
        args.require_table("points", points)
        return lambda tours, matrix=None, points=None, metric="euclidean": _from_points(
            as_tours("tours", tours), points, metric
        )
    args.require_table("matrix", matrix)
    if not isinstance(metric, str | types.Omitted):
        raise TypingError("metric applies to points, not to a matrix")
    add_up = _from_floats if isinstance(matrix.dtype, types.Float) else _from_integers

    def from_matrix(
        tours: Any, matrix: Any = None, points: Any = None, metric: str = "euclidean"
    ) -> Any:
        checked = as_tours("tours", tours)
        return add_up(checked, args.as_matrix(matrix, checked.shape[-1]))

    return from_matrix
