"""Convert a cost matrix to float64, and scan it for symmetry, fractions, inf and extremes.

Both are bound by the speed of memory, so a large matrix is shared among threads, in bands of rows.
"""

from typing import NamedTuple

import numpy as np

from fastga.checks import RowError
from fastga.jit import helper, kernel
from fastga.jit.threads import Team, available_cores

_ROWS_PER_THREAD = 500  # at least: a thread takes longer to start than a small matrix to read
_TILE = 256  # the side of a square that can be transposed within the cache
_BAND = 32  # rows compared with their columns at a time, so that they stay in the cache
_INVALID, _FRACTION, _FORBIDDEN, _ASYMMETRIC = 1, 2, 4, 8
_INFINITY_BITS = int(np.float64(np.inf).view(np.int64))


class Survey(NamedTuple):
    """Facts about the costs off the diagonal."""

    symmetric: bool
    integral: bool
    forbidden: bool  # some cost is infinite
    lowest: float  # of 0 and the finite costs
    highest: float  # likewise
    missing: bool = False  # some cost is NaN; the other facts then mean nothing


def survey(values: np.ndarray, threads: int | None) -> tuple[np.ndarray, Survey]:
    """A square array as C-contiguous float64, and its facts; an error for minus infinity."""
    most = len(values) // _ROWS_PER_THREAD
    with Team(min(threads or available_cores(), most) if most > 1 else 1) as team:
        matrix = _as_float64(values, team)
        flags, lowest, highest = _scan(matrix, team, True)
        if flags & _ASYMMETRIC:
            flags, lowest, highest = _scan(matrix, team, False)
    if flags & _INVALID:
        _refuse_minus_infinity(matrix)
    facts = not flags & _ASYMMETRIC, not flags & _FRACTION, bool(flags & _FORBIDDEN)
    return matrix, Survey(*facts, lowest, highest, missing=bool(flags & _INVALID))


def _as_float64(values: np.ndarray, team: Team) -> np.ndarray:
    # A read-only array would make Numba compile every kernel a second time.
    if values.dtype == np.float64 and values.flags.carray:
        return values
    n = len(values)
    if n <= _TILE:
        return np.array(values, np.float64, order="C")
    matrix = np.empty((n, n))
    width = n if abs(values.strides[1]) <= abs(values.strides[0]) else _TILE

    def copy(top: int, bottom: int, member: int) -> None:
        for left in range(0, n, width):
            matrix[top:bottom, left : left + width] = values[top:bottom, left : left + width]

    team.share_range(copy, n, _TILE, lambda: False)
    return matrix


def _scan(matrix: np.ndarray, team: Team, mirrored: bool) -> tuple[int, float, float]:
    """The flags and extremes. A `mirrored` scan reads one triangle, and stops at an asymmetry."""
    parts: list[tuple[int, float, float]] = []

    def scan(top: int, bottom: int, member: int) -> None:
        parts.append(_scan_rows(matrix, top, bottom, mirrored))

    def stopped() -> bool:
        return mirrored and any(part[0] & _ASYMMETRIC for part in parts)

    team.share_range(scan, len(matrix), _TILE, stopped)
    flags, lowest, highest = zip(*parts, strict=True)
    return int(np.bitwise_or.reduce(flags)), min(lowest), max(highest)


def _refuse_minus_infinity(matrix: np.ndarray) -> None:
    invalid = matrix == -np.inf
    np.fill_diagonal(invalid, False)
    if invalid.any():
        row, column = divmod(int(invalid.argmax()), len(matrix))
        raise RowError(row, f"the cost in column {column} (from 0) is -inf; use inf to forbid it")


@kernel
def _scan_rows(
    matrix: np.ndarray, top: int, bottom: int, mirrored: bool
) -> tuple[int, float, float]:
    flags, lowest, highest = 0 if mirrored else _ASYMMETRIC, 0.0, 0.0
    for first in range(top, bottom, _BAND):
        stop = min(first + _BAND, bottom)
        for row in range(first, stop):
            # If the matrix is symmetric, the part left of the diagonal has every value.
            for side in range(1 if mirrored else 2):
                left, right = (row + 1, len(matrix)) if side else (0, row)
                found, low, high = _scan_run(matrix, row, left, right)
                flags, lowest, highest = flags | found, min(lowest, low), max(highest, high)
        if mirrored and _differs_from_mirror(matrix, first, stop):
            return _ASYMMETRIC, 0.0, 0.0
    return flags, lowest, highest


@helper
def _scan_run(matrix: np.ndarray, row: int, left: int, right: int) -> tuple[int, float, float]:
    """Unsigned indices, and extremes taken over the floats' bits, let the loop be vectorised."""
    flags, lowest, highest = 0, np.uint64(0), np.int64(0)
    for column in range(np.uint64(left), np.uint64(right)):
        cost = np.float64(matrix[np.uint64(row), column])
        flags |= _INVALID * (not cost > -np.inf)
        flags |= _FRACTION * (np.floor(cost) != cost)
        flags |= _FORBIDDEN * (cost == np.inf)
        bits = cost.view(np.int64)
        lowest = max(lowest, np.uint64(bits))  # the sign is the top bit
        highest = max(highest, bits if bits < _INFINITY_BITS else np.int64(0))
    return flags, np.uint64(lowest).view(np.float64), np.int64(highest).view(np.float64)


@helper
def _differs_from_mirror(matrix: np.ndarray, top: int, bottom: int) -> bool:
    """Compares these rows, up to the diagonal, with their columns. `top` is a multiple of 8."""
    differ = False
    for left in range(0, top, 8):  # a cache line at a time
        for i in range(np.uint64(top), np.uint64(bottom)):
            for k in range(8):
                j = np.uint64(left + k)
                differ |= matrix[i, j] != matrix[j, i]
    for row in range(top, bottom):
        for column in range(top, row):
            differ |= matrix[row, column] != matrix[column, row]
    return differ
