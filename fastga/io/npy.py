"""NumPy's .npy files."""

import io
import math
import os
import tokenize
from typing import Any

import numpy as np
from numpy.lib import format as npy

from fastga.problem import Problem
from fastga.problem.arrays import looks_like_matrix


def parse_npy(
    data: bytes, path: str | os.PathLike[str], metric: str | None, columns: Any, matrix: bool
) -> Problem:
    """Points, or a matrix if the array is square or condensed and no metric is given."""
    array = _array(data)
    if columns is not None:
        from fastga.problem.frames import frame_points

        values, names, metric, table = frame_points(array, metric, columns)
        return Problem(values, metric=metric or "euclidean", names=names, table=table, path=path)
    real = array.dtype.kind in "biuf" and array.ndim > 0
    if matrix or (real and metric is None and (array.ndim == 1 or looks_like_matrix(array))):
        return Problem(matrix=array, metric=metric, path=path)
    return Problem(array, metric=metric, path=path)


def _array(data: bytes) -> np.ndarray:
    """The array, once its header is known not to promise more than the file holds."""
    file = io.BytesIO(data)
    try:
        first = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
    except (SyntaxError, TypeError, tokenize.TokenError):
        raise ValueError("the .npy header is damaged") from None
    if dtype.kind not in "biufcV" or dtype.hasobject or not dtype.itemsize or not shape:
        raise ValueError(f"the file must hold an array of numbers, not {dtype} of shape {shape}")
    needed, held = math.prod(shape) * dtype.itemsize, len(data) - file.tell()
    if needed != held:
        raise ValueError(f"the shape {shape} needs {needed:,} bytes, but there are {held:,}")
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)
