"""Checks of matrices and points."""

from typing import Any

import numpy as np
from numba import TypingError, types
from numpy.typing import ArrayLike

from fastga.checks import RowError, choice
from fastga.jit.jitable import compiles, jitable_check
from fastga.metrics import METRICS, Norm, dimensions
from fastga.ops.arguments.arrays import BadArgument, as_numbers, cast, first_outside

MAX_COORDINATE = 1e150  # its square is still a float


def require_table(name: str, table: Any) -> None:
    numeric = (types.Integer, types.Float)
    if not (
        isinstance(table, types.Array) and table.ndim == 2 and isinstance(table.dtype, numeric)
    ):
        raise TypingError(f"{name} must be a 2-D array of integers or floats, not {table}")


def as_matrix(values: ArrayLike | None, n: int) -> np.ndarray:
    """An n × n matrix in a type that kernels can read. It may be huge, so it is rarely copied."""
    matrix = np.asarray(values)
    if matrix.dtype.kind not in "iuf":
        raise TypeError(f"matrix must hold integers or floats, not {matrix.dtype}")
    if matrix.shape != (n, n):
        raise ValueError(f"tours of {n} cities need a matrix of shape {(n, n)}, not {matrix.shape}")
    if matrix.dtype.char in "eg":  # half and extended precision
        return matrix.astype(np.float64)
    return matrix if matrix.dtype.isnative else matrix.astype(matrix.dtype.newbyteorder("="))


@compiles(as_matrix)
def _as_matrix(values: Any, n: Any) -> Any:
    def check(values: Any, n: int) -> np.ndarray:
        if values.shape[0] != n or values.shape[1] != n:
            raise ValueError("tours of n cities need a matrix of shape (n, n)")
        return values

    return check


def metric_codes(metric: str) -> tuple[int, int, int]:
    """A metric's norm and rounding, and the number of coordinates that it needs (0 for any)."""
    norm, rounding = METRICS[choice("metric", metric, METRICS)]
    return int(norm), int(rounding), dimensions(metric)


@compiles(metric_codes)
def _metric_codes(metric: Any) -> Any:
    names, codes = tuple(METRICS), np.array(list(map(metric_codes, METRICS)))

    def look_up(metric: str) -> tuple[int, int, int]:
        for i, name in enumerate(names):
            if name == metric:
                return codes[i, 0], codes[i, 1], codes[i, 2]
        raise ValueError("metric must be a key of fastga.metrics.METRICS")

    return look_up


@jitable_check
def as_points(
    values: ArrayLike, metric: str, limit: float = MAX_COORDINATE
) -> tuple[np.ndarray, int, int]:
    """C-contiguous float64 points that suit the metric, and the metric's norm and rounding."""
    norm, rounding, needed = metric_codes(metric)
    points = cast(as_numbers("points", values), np.float64)
    if points.ndim != 2 or not points.shape[1]:
        raise BadArgument("give points of shape (n, dimensions), not {}", points.shape)
    axes = points.shape[1]
    if needed and needed != axes:
        raise BadArgument("{} needs {} coordinates per city, not {}", metric, needed, axes)
    i = first_outside(points, -limit, limit)
    if i >= 0:
        value = points[i // axes, i % axes]
        if np.isnan(value):
            raise RowError(i // axes, "a coordinate is missing or NaN")
        raise RowError(
            i // axes, "a coordinate is {:g}; it must be finite and within ±{:g}", value, limit
        )
    if norm == Norm.HAVERSINE or norm == Norm.GEO:
        row = first_outside(points[:, 0], -90.0, 90.0)
        beyond = first_outside(points, -360.0, 360.0)
        if row >= 0:
            hint = "are latitude and longitude swapped?" if beyond < 0 else "these are not angles"
            raise RowError(row, "latitude {:g} is beyond 90 degrees; {}", points[row, 0], hint)
        if beyond >= 0:
            raise RowError(beyond // 2, "longitude {:g} is beyond 360 degrees", points.flat[beyond])
    return points, norm, rounding


def check_one_source(matrix: object, points: object, metric: str) -> None:
    if (matrix is None) == (points is None):
        raise TypeError("tour_lengths needs either matrix or points")
    if points is None and metric != "euclidean":
        raise ValueError("metric applies to points, not to a matrix")


@jitable_check
def check_point_count(points: np.ndarray, n: int) -> None:
    if len(points) != n:
        raise BadArgument("tours of {0} cities need {0} points, not {1}", n, len(points))


@jitable_check
def refuse_nan(matrix: np.ndarray, tours: np.ndarray, lengths: np.ndarray) -> None:
    """Name the cost that made one of the lengths NaN: a NaN, or -inf beside inf."""
    tour = tours[first_outside(lengths, -np.inf, np.inf)]
    for i in range(len(tour)):
        a, b = tour[i - 1], tour[i]
        if not matrix[a, b] > -np.inf:
            message = "a tour's length is NaN: matrix holds {} in row {}, column {}"
            raise BadArgument(message, matrix[a, b], a, b)
    raise ValueError("a tour's costs in the matrix overflow, and add up to NaN")
