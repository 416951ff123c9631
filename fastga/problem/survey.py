"""Learn what there is to know about a cost matrix, in one pass over it."""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, kernel
from fastga.problem.arrays import RowError

_BAND = 256  # rows compared with their columns at a time, so that the columns stay in cache


class Survey(NamedTuple):
    """Facts about the costs off the diagonal."""

    symmetric: bool
    integral: bool
    huge: bool  # some finite cost is too large for float64 to tell it from the next integer


def survey(matrix: np.ndarray) -> Survey:
    """The facts about a C-contiguous float64 matrix, or an error for NaN or minus infinity."""
    row, symmetric, integral, huge = _scan(matrix)
    if row >= 0:
        column = next(j for j in np.flatnonzero(~(matrix[row] > -np.inf)) if j != row)
        value = "missing or NaN" if np.isnan(matrix[row, column]) else "-inf"
        raise RowError(row, f"the cost in column {column} is {value}; use inf to forbid an edge")
    return Survey(symmetric, integral, huge)


@kernel
def _scan(matrix: np.ndarray) -> tuple[int, bool, bool, bool]:
    n = len(matrix)
    symmetric = True
    flags = 0
    for top in range(0, n, _BAND):
        bottom = min(top + _BAND, n)
        for i in range(top, bottom):
            flags |= _flags(matrix, i, i + 1, n)
        # What mirrors the upper triangle needs no second look.
        symmetric = symmetric and _mirrored(matrix, top, bottom)
    if not symmetric:
        for i in range(n):
            flags |= _flags(matrix, i, 0, i)
    if flags & _INVALID:
        for i in range(n):
            if (_flags(matrix, i, 0, i) | _flags(matrix, i, i + 1, n)) & _INVALID:
                return i, False, False, False
    return -1, symmetric, not flags & _FRACTION, flags & _HUGE != 0


_INVALID, _FRACTION, _HUGE = 1, 2, 4


@helper
def _flags(matrix: np.ndarray, row: int, first: int, stop: int) -> int:
    flags = 0
    for j in range(np.uint64(first), np.uint64(stop)):  # unsigned, so that the loop is vectorised
        cost = matrix[np.uint64(row), j]
        flags |= _INVALID * (not cost > -np.inf)
        flags |= _FRACTION * (np.floor(cost) != cost)
        flags |= _HUGE * ((abs(cost) >= 2.0**53) & (cost < np.inf))
    return flags


@helper
def _mirrored(matrix: np.ndarray, top: int, bottom: int) -> bool:
    differ = False
    for j in range(np.uint64(top), np.uint64(len(matrix))):
        for i in range(np.uint64(top), np.minimum(np.uint64(bottom), j)):
            differ |= matrix[i, j] != matrix[j, i]
        if differ:
            return False
    return True
