"""The checks of `tours` and `costs`, for when a user's `@njit` code calls an operator.

What Python learns from a value, Numba knows from its type, so a wrong type is refused while
compiling. Python's forms look for the culprit with NumPy's whole-array functions, so these are
plain loops with constant messages.
"""

from typing import Any

import numpy as np
from numba import TypingError, types

from fastga.jit.jitable import compiles
from fastga.metrics import METRICS
from fastga.ops.arguments.arrays import as_integers
from fastga.ops.arguments.costs import as_matrix, metric_codes, refuse_nan
from fastga.ops.arguments.tours import as_pairs, as_tours, check_pairs, check_permutations
from fastga.ops.permutation_rows import is_permutation, scratch_size, valid_pair

_METRIC_NAMES = tuple(METRICS)
_METRIC_CODES = np.array(list(map(metric_codes, METRICS)))


def require_table(name: str, table: Any) -> None:
    numeric = (types.Integer, types.Float)
    if not (
        isinstance(table, types.Array) and table.ndim == 2 and isinstance(table.dtype, numeric)
    ):
        raise TypingError(f"{name} must be a 2-D array of integers or floats, not {table}")


@compiles(as_tours)
def _as_tours(name: Any, values: Any) -> Any:
    def keep(name: str, values: Any) -> np.ndarray:
        if values.ndim > 2 or not values.shape[-1]:
            raise ValueError("tours must have shape (n,) or (size, n) with n > 0")
        return np.ascontiguousarray(values)

    def narrow(name: str, values: Any) -> np.ndarray:
        wide = as_integers(name, values)
        tours = np.empty(wide.shape, np.int32)
        for i, city in enumerate(wide.flat):
            tours.flat[i] = np.int32(city) if 0 <= city < 2**31 else -1
        return as_tours(name, tours)

    ready = isinstance(values, types.Array) and values.dtype == types.int32
    return keep if ready else narrow


@compiles(as_pairs)
def _as_pairs(name: Any, values: Any, tours: Any) -> Any:
    def convert(name: str, values: Any, tours: np.ndarray) -> np.ndarray:
        given, size = as_integers(name, values), tours.size // tours.shape[-1]
        if given.shape[-1] != 2 or given.size != 2 * size or not tours.ndim <= given.ndim <= 2:
            raise ValueError("cuts and sites must hold two positions for each tour")
        pairs = np.empty((size, 2), np.int64)
        for i, position in enumerate(given.flat):
            pairs.flat[i] = position
        return pairs

    return convert


@compiles(check_pairs)
def _check_pairs(name: Any, pairs: Any, n: Any, ordered: Any) -> Any:
    def check(name: str, pairs: np.ndarray, n: int, ordered: bool) -> None:
        for row in range(len(pairs)):
            if not valid_pair(pairs[row, 0], pairs[row, 1], n, ordered):
                raise ValueError("cuts and sites must be in 0..n-1, and cuts must have lo <= hi")

    return check


@compiles(check_permutations)
def _check_permutations(name: Any, tours: Any) -> Any:
    def check(name: str, tours: np.ndarray) -> None:
        n = tours.shape[-1]
        scratch = np.empty(scratch_size(n), np.int32)
        rows = tours.reshape(-1, n)
        for row in range(len(rows)):
            if not is_permutation(rows[row], scratch):
                raise ValueError("a tour is not a permutation of 0..n-1")

    return check


@compiles(as_matrix)
def _as_matrix(values: Any, n: Any) -> Any:
    def check(values: Any, n: int) -> np.ndarray:
        if values.shape[0] != n or values.shape[1] != n:
            raise ValueError("tours of n cities need a matrix of shape (n, n)")
        return values

    return check


@compiles(metric_codes)
def _metric_codes(metric: Any) -> Any:
    def look_up(metric: str) -> tuple[int, int, int]:
        for i, name in enumerate(_METRIC_NAMES):
            if name == metric:
                return _METRIC_CODES[i, 0], _METRIC_CODES[i, 1], _METRIC_CODES[i, 2]
        raise ValueError("metric must be a key of fastga.metrics.METRICS")

    return look_up


@compiles(refuse_nan)
def _refuse_nan(matrix: Any, tours: Any, lengths: Any) -> Any:
    def refuse(matrix: np.ndarray, tours: np.ndarray, lengths: np.ndarray) -> None:
        raise ValueError("a tour's costs in the matrix add up to NaN")

    return refuse
