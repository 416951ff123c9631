"""The few conversions from which the other checks are built.

Python learns what an argument holds from its value, and Numba from its type, so each of these has
a compiled form beside it. A check that uses only these, NumPy and `BadArgument` serves both.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import TypingError, types
from numpy.typing import ArrayLike, DTypeLike

from fastga.jit.jitable import compiles, jitable_check


class BadArgument(ValueError):
    """Compiled code takes seconds to learn to build text, so it leaves that to the exception."""

    def __init__(self, message: str, *values: object) -> None:
        super().__init__(message.format(*values) if values else message)


def _holds(kind: Any, scalars: Any) -> bool:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return all(_holds(member, scalars) for member in kind.types)
    if isinstance(kind, types.List | types.Array):
        return _holds(kind.dtype, scalars)
    return isinstance(kind, scalars)


def _converter(kinds: str, scalars: Any, noun: str) -> Callable[[str, ArrayLike], np.ndarray]:
    """`np.asarray` for an argument whose dtype must be of these `kinds`, or Numba's `scalars`."""

    def convert(name: str, values: ArrayLike) -> np.ndarray:
        array = np.asarray(values)
        if array.dtype.kind not in kinds and array.size:
            raise TypeError(f"{name} must hold {noun}, not {array.dtype}")
        return array

    @compiles(convert)
    def compiled(name: Any, values: Any) -> Any:
        if not _holds(values, scalars):
            raise TypingError(f"this argument must hold {noun}, not {values}")
        return lambda name, values: np.asarray(values)

    return convert


as_integers = _converter("iu", types.Integer, "integers")
as_numbers = _converter("biuf", types.Boolean | types.Integer | types.Float, "numbers")


def cast(array: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """The array as C-contiguous `dtype`, copied only if need be."""
    return np.asarray(array, dtype, order="C")


@compiles(cast)
def _cast(array: Any, dtype: Any) -> Any:
    def convert(array: np.ndarray, dtype: Any) -> np.ndarray:
        copy = np.empty(array.shape, dtype)
        target = copy.reshape(copy.size)
        for i, value in enumerate(array.flat):
            target[i] = value
        return copy

    ready = array.layout == "C" and array.dtype == dtype.dtype
    return (lambda array, dtype: array) if ready else convert


def _common(dtypes: list[np.dtype], wide: bool) -> np.dtype:
    dtype = np.result_type(*dtypes)
    return np.dtype(np.float64 if dtype.kind == "f" else np.int64 if wide else dtype)


def common_type(*arrays: np.ndarray) -> np.dtype:
    """The type for the arrays' children: float64 if any holds floats."""
    return _common([array.dtype for array in arrays], wide=False)


@compiles(common_type)
def _common_type(*arrays: Any) -> Any:
    dtype = _common([np.dtype(str(array.dtype)) for array in arrays], wide=False)
    return lambda *arrays: dtype


def wide_type(*arrays: np.ndarray) -> np.dtype:
    """As `common_type`, but int64 for any integers."""
    return _common([array.dtype for array in arrays], wide=True)


@compiles(wide_type)
def _wide_type(*arrays: Any) -> Any:
    dtype = _common([np.dtype(str(array.dtype)) for array in arrays], wide=True)
    return lambda *arrays: dtype


def is_whole(array: np.ndarray) -> bool:
    """Whether the array's type has no fractions."""
    return array.dtype.kind != "f"


@compiles(is_whole)
def _is_whole(array: Any) -> Any:
    whole = not isinstance(array.dtype, types.Float)
    return lambda array: whole


def first_outside(array: np.ndarray, low: Any, high: Any) -> int:
    """The flat position of the first entry that is not in [low, high], or -1.

    The limits are numbers, or have an entry for each column.
    """
    if not array.size:
        return -1
    # On a small array, argmin is several times as fast as min. Both find a NaN.
    flat, numbers = array.flat, isinstance(low, int | float)
    if numbers and low <= flat[array.argmin()] <= flat[array.argmax()] <= high:
        return -1
    inside = (low <= array) & (array <= high)
    return -1 if inside.all() else int(inside.argmin())


@compiles(first_outside)
def _first_outside(array: Any, low: Any, high: Any) -> Any:
    def by_column(array: np.ndarray, low: np.ndarray, high: np.ndarray) -> int:
        column = 0
        for i, value in enumerate(array.flat):
            if not low[column] <= value <= high[column]:
                return i
            column = column + 1 if column + 1 < len(low) else 0
        return -1

    def throughout(array: np.ndarray, low: float, high: float) -> int:
        for i, value in enumerate(array.flat):
            if not low <= value <= high:
                return i
        return -1

    return by_column if isinstance(low, types.Array) else throughout


@jitable_check
def check_within(name: str, array: np.ndarray, low: float, high: float) -> None:
    i = first_outside(array, low, high)
    if i >= 0:
        raise BadArgument("{} must be from {} to {}, not {}", name, low, high, array.flat[i])


@jitable_check
def check_rows(name: str, array: np.ndarray) -> None:
    if not 1 <= array.ndim <= 2 or not array.shape[-1]:
        message = "{} must have shape (n,) or (size, n) with n > 0, not {}"
        raise BadArgument(message, name, array.shape)


@jitable_check
def rows(array: np.ndarray) -> np.ndarray:
    """A contiguous genome or population, viewed as a population."""
    return array.reshape(-1, array.shape[-1])
