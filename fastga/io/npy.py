"""NumPy's .npy files."""

import io
import math
import os
import tokenize
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from fastga.limits import check_file_size
from fastga.problem import Problem
from fastga.problem.arrays import looks_like_matrix
from fastga.problem.columns import Wanted
lazy from fastga.problem.frames import frame_points


def parse_npy(
    blocks: Iterator[bytes],
    path: str | os.PathLike[str],
    metric: str | None,
    columns: Wanted,
    matrix: bool,
    zeros: str | None,
) -> Problem:
    """Points, or a matrix if the array is square or condensed and no metric is given."""
    array = read_array(blocks)
    if columns is not None:
        values, names, metric, table = frame_points(array, metric, columns)
        return Problem(values, metric=metric, names=names, table=table, path=path)
    return array_problem(array, metric, matrix, zeros, path=path)


def array_problem(
    array: np.ndarray, metric: Any, matrix: bool, zeros: str | None, **origin: Any
) -> Problem:
    real = array.dtype.kind in "biuf"
    if matrix or (real and metric is None and (array.ndim == 1 or looks_like_matrix(array))):
        return Problem(matrix=array, metric=metric, zeros=zeros, **origin)
    return Problem(array, metric=metric, **origin)


def read_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    """The shape, whether the order is Fortran's, and the type."""
    try:
        first = npy.read_magic(file) == (1, 0)
        return (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
    except SyntaxError, TypeError, tokenize.TokenError:
        raise ValueError("the .npy header is damaged") from None


def read_array(blocks: Iterator[bytes]) -> np.ndarray:
    """The array. Its size is checked from the header, before the data is read."""
    head = io.BytesIO(next(blocks))
    shape, fortran, dtype = read_header(head)
    if dtype.kind not in "biufcV" or dtype.hasobject or not dtype.itemsize or not shape:
        raise ValueError(f"the file must hold an array of numbers, not {dtype} of shape {shape}")
    needed = math.prod(shape) * dtype.itemsize
    check_file_size(needed, memory=2 * needed)
    data = bytearray(head.read())
    while len(data) <= needed and (block := next(blocks, None)):
        data += block
    if len(data) != needed:
        held = "more" if len(data) > needed else f"{len(data):,}"
        raise ValueError(f"the shape {shape} needs {needed:,} bytes, but there are {held}")
    return np.frombuffer(data, dtype).reshape(shape, order="F" if fortran else "C")
