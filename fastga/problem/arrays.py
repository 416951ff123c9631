"""Turn whatever holds the user's numbers into checked arrays of points or costs."""

import math
import struct
import sys
from collections.abc import Hashable, Iterator, Mapping, ValuesView
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np

from fastga.limits import MAX_COORDINATE, MIN_SPAN, check_matrix_size, check_points_size
from fastga.metrics import METRICS, Norm, dimensions
from fastga.problem.mistakes import warn_if_transposed, warn_if_triangular

Names = tuple[Hashable, ...]


class RowError(ValueError):
    """A fault in one city's row. A file reader can tell the line from it."""

    def __init__(self, row: int, fault: str) -> None:
        super().__init__(row, fault)
        self.row, self.fault = row, fault

    def __str__(self) -> str:
        return f"row {self.row}: {self.fault}"


class Unpacked(NamedTuple):
    """An array, and what its container said about it."""

    values: np.ndarray
    names: Names | None = None
    metric: str | None = None
    table: Any = None


def unpack_points(points: Any, metric: str | None) -> Unpacked:
    """A new float64 array with a row per city."""
    if isinstance(points, Mapping):
        found = Unpacked(_numbers(list(points.values()), "points"), tuple(points))
    elif _is_table(points):
        from fastga.problem.frames import frame_points

        found = frame_points(points, metric)
    else:
        found = Unpacked(_numbers(points, "points"))
    values = found.values
    if values.ndim == 1 and values.dtype.kind == "c":
        values = np.column_stack([values.real, values.imag])
    if values.ndim and not len(values):
        raise ValueError("there are no cities")
    if values.ndim != 2 or not values.shape[1]:
        raise ValueError(
            f"points must have a row of coordinates per city, not the shape {values.shape}; "
            "pass distances, square or condensed, as matrix="
        )
    metric = metric or found.metric
    if metric is None and looks_like_matrix(values):
        raise ValueError(
            f"these points are a {len(values)} x {len(values)} square: pass distances as matrix=, "
            "or give metric= if they really are coordinates"
        )
    check_points_size(*values.shape)
    if metric is None:
        warn_if_transposed(values)
    values = np.array(_real(values, "points"), np.float64, order="C")
    return Unpacked(values, found.names, metric, found.table)


def unpack_matrix(matrix: Any) -> Unpacked:
    """A square array of any real type, not copied unless it has to be."""
    if isinstance(matrix, Mapping) or _is_table(matrix):
        from fastga.problem.frames import frame_matrix

        found = frame_matrix(matrix)
    else:
        found = Unpacked(_numbers(matrix, "matrix"))
    values = _real(found.values, "matrix")
    if values.ndim and not len(values):
        raise ValueError("there are no cities")
    if values.ndim == 1:
        values = _expand_condensed(values)
    if values.ndim != 2 or values.shape[0] != values.shape[1]:
        raise ValueError(f"matrix must be square, not of shape {values.shape}")
    check_matrix_size(len(values))
    warn_if_triangular(values)
    return Unpacked(values, found.names)


def looks_like_matrix(values: np.ndarray) -> bool:
    """Whether rows of numbers are likelier to be costs than points."""
    n = len(values)
    if n < 2 or values.shape != (n, n):
        return False
    # Two points in the plane and three in space are square too.
    return n > 3 or bool(np.array_equal(np.sign(values), 1 - np.eye(n)))


def check_points(points: np.ndarray, metric: str) -> None:
    """Refuse coordinates that `metric` cannot measure."""
    norm = METRICS[metric].norm
    if (needed := dimensions(metric)) not in (0, points.shape[1]):
        raise ValueError(f"{metric} needs {needed} coordinates per city, not {points.shape[1]}")
    sizes = np.abs(points)
    if not sizes.max() <= MAX_COORDINATE:
        row, axis = np.argwhere(~(sizes <= MAX_COORDINATE))[0]
        value = points[row, axis]
        if math.isnan(value):
            raise RowError(int(row), "a coordinate is missing or NaN")
        raise RowError(
            int(row), f"a coordinate is {value:g}; it must be finite and within ±{MAX_COORDINATE:g}"
        )
    # Two points far enough apart spare a pass over all of them.
    doubtful = abs(points[0, 0] - points[-1, 0]) < MIN_SPAN
    if doubtful and 0 < (span := max(np.ptp(axis) for axis in points.T)) < MIN_SPAN:
        raise ValueError(f"the points span only {span:g}; scale them to {MIN_SPAN:g} or more")
    if norm in (Norm.HAVERSINE, Norm.GEO):
        hint = (
            "are latitude and longitude swapped?" if sizes.max() <= 360 else "these are not angles"
        )
        for axis, limit, fault in (
            (0, 90, "latitude {:g} is beyond 90 degrees; " + hint),
            (1, 360, "longitude {:g} is beyond 360 degrees"),
        ):
            if sizes[:, axis].max() > limit:
                row = np.argmax(sizes[:, axis] > limit)
                raise RowError(int(row), fault.format(points[row, axis]))


def _is_table(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    # Nobody holds a DataFrame without having imported pandas, which takes long.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame)


def _numbers(data: Any, what: str) -> np.ndarray:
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
    except (struct.error, OverflowError):
        return None
    return np.frombuffer(packed, code).reshape(len(rows), len(rows[0]))


def _real(values: np.ndarray, what: str) -> np.ndarray:
    if values.dtype.kind == "c":
        raise TypeError(f"{what} must hold real numbers, not complex ones")
    return values


def _expand_condensed(distances: np.ndarray) -> np.ndarray:
    n = (1 + math.isqrt(1 + 8 * len(distances))) // 2
    if n * (n - 1) // 2 != len(distances):
        raise ValueError(
            "matrix must be square, or condensed to n(n-1)/2 distances; "
            f"no n gives {len(distances):,}"
        )
    check_matrix_size(n)
    from scipy.spatial.distance import squareform

    return squareform(distances)
