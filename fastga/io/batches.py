"""Many problems in one of NumPy's files."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from fastga import limits
from fastga.io.npy import array_problem, read_array, read_header
from fastga.problem import Problem

_BLOCK_BYTES = 1 << 20


def read_batch(
    path: str | os.PathLike[str],
    *,
    metric: Any = None,
    matrix: bool = False,
    zeros: str | None = None,
) -> list[Problem] | None:
    """The problems in a .npy array of three dimensions or in a .npz file; None for other files.

    Each is points, or a matrix as it would be in a .npy file of its own. A .npz file holds one
    such array, or an array of two dimensions for each problem.
    """
    stem, suffix = Path(path).stem, Path(path).suffix.lower()
    if suffix not in (".npy", ".npz") or not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            if suffix == ".npy" and not _has_three_dimensions(file):
                return None
            arrays = {stem: read_array(_blocks(file))} if suffix == ".npy" else _unpack(file)
        if len(arrays) == 1 and (whole := next(iter(arrays.values()))).ndim == 3:
            arrays = {f"{stem}[{i}]": array for i, array in enumerate(whole)}
        if not arrays or any(array.ndim != 2 for array in arrays.values()):
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise ValueError(
                "a batch is one array of shape (problems, cities, coordinates or cities), or a "
                f"2-D array for each problem, but this holds {shapes or 'none'}; save one alone"
            )
        return [_problem(name, array, metric, matrix, zeros) for name, array in arrays.items()]
    except (ValueError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def _has_three_dimensions(file: IO[bytes]) -> bool:
    is_array = file.read(6) == np.lib.format.MAGIC_PREFIX  # it may be gzipped, or text
    file.seek(0)
    found = is_array and len(read_header(file)[0]) == 3
    file.seek(0)
    return found


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    yield file.read(_BLOCK_BYTES)
    yield from iter(lambda: file.read(_BLOCK_BYTES), b"")


def _unpack(file: IO[bytes]) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check_file_size(size, memory=2 * size)
        arrays = {}
        for name in archive.namelist():
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = read_array(_blocks(member))
        return arrays


def _problem(name: str, array: np.ndarray, metric: Any, matrix: bool, zeros: Any) -> Problem:
    try:
        return array_problem(array, metric, matrix, zeros, name=name)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
