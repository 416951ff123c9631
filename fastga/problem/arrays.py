"""Lists and other sequences of numbers, as arrays."""

import struct
from collections.abc import Hashable, Iterator, ValuesView
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np

from fastga.checks import RowError

type Names = tuple[Hashable, ...]


class Unpacked(NamedTuple):
    """An array, and what its container said about it."""

    values: np.ndarray
    names: Names | None = None
    metric: str | None = None
    table: Any = None


def looks_like_matrix(values: np.ndarray) -> bool:
    """Whether rows of numbers are likelier to be costs than points."""
    n = len(values)
    if n < 2 or values.shape != (n, n):
        return False
    # Two points in the plane and three in space are square too.
    return n > 3 or bool(np.array_equal(np.sign(values), 1 - np.eye(n)))


def as_array(data: Any, what: str) -> np.ndarray:
    if isinstance(data, Iterator | ValuesView):
        data = list(data)
    elif type(data) is not np.ndarray and np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(np.float64), np.nan)
    if (packed := _packed(data)) is not None:
        return packed
    try:
        values = np.asarray(data)
    except ValueError:
        for row, item in enumerate(data):
            if np.size(item) != np.size(data[0]):
                fault = f"its length is {np.size(item)}, but row 0 has {np.size(data[0])} values"
                raise RowError(row, fault) from None
        raise
    if values.dtype.kind in "biufc":
        return values
    if values.dtype.kind not in "OU" or values.ndim == 0:
        kind = f"an array of {values.dtype}" if values.ndim else type(data).__name__
        raise TypeError(f"{what} must be a list, array, dict or DataFrame of numbers, not {kind}")
    numbers = np.empty(values.shape)
    for row, item in enumerate(values):
        try:
            numbers[row] = item
        except (ValueError, TypeError, OverflowError) as error:
            raise RowError(row, f"{what} must hold numbers only ({error})") from None
    return numbers


def _packed(rows: Any) -> np.ndarray | None:
    """Equally long lists of Python numbers as an array, in a third of the time that NumPy takes."""
    if type(rows) is not list or not rows or not set(map(type, rows)) <= {list, tuple}:
        return None
    code = "d" if float in map(type, rows[0]) else "q"
    try:
        packed = bytearray().join(starmap(struct.Struct(f"{len(rows[0])}{code}").pack, rows))
    except struct.error, OverflowError:
        return None
    return np.frombuffer(packed, code).reshape(len(rows), len(rows[0]))
