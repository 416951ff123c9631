"""Checks of matrices and points."""

import numpy as np
from numpy.typing import ArrayLike

from fastga.checks import choice
from fastga.jit.jitable import jitable_check
from fastga.metrics import METRICS, Norm, dimensions
from fastga.ops.arguments.arrays import BadArgument

MAX_COORDINATE = 1e150  # its square is still a float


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


def as_points(values: ArrayLike | None, metric: str) -> tuple[np.ndarray, int, int]:
    """C-contiguous float64 points that suit the metric, and the metric's norm and rounding."""
    norm, rounding = METRICS[choice("metric", metric, METRICS)]
    points = np.asarray(values)
    if points.dtype.kind not in "iuf":
        raise TypeError(f"points must hold integers or floats, not {points.dtype}")
    needed = dimensions(metric)
    if points.ndim != 2 or not points.shape[1] or needed not in (0, points.shape[1]):
        raise ValueError(
            f"{metric} needs points of shape (n, {needed or 'dimensions'}), not {points.shape}"
        )
    points = np.ascontiguousarray(points, np.float64)
    sizes = np.abs(points)
    if sizes.size and not sizes.flat[sizes.argmax()] <= MAX_COORDINATE:  # argmax finds a NaN too
        row = (sizes <= MAX_COORDINATE).all(axis=1).argmin()
        raise ValueError(
            f"points must be finite and within ±{MAX_COORDINATE:g}, but row {row} is {points[row]}"
        )
    if norm == Norm.HAVERSINE and (beyond := sizes[:, 0] > 90).any():
        row = beyond.argmax()
        raise ValueError(
            f"row {row} has latitude {points[row, 0]:g}, beyond 90: are lat and lon swapped?"
        )
    return points, int(norm), int(rounding)


def check_one_source(matrix: object, points: object, metric: str) -> None:
    if (matrix is None) == (points is None):
        raise TypeError("tour_lengths needs either matrix or points")
    if points is None and metric != "euclidean":
        raise ValueError("metric applies to points, not to a matrix")


@jitable_check
def check_point_count(points: np.ndarray, n: int) -> None:
    if len(points) != n:
        raise BadArgument("tours of {0} cities need {0} points, not {1}", n, len(points))


def refuse_nan(matrix: np.ndarray, tours: np.ndarray, lengths: np.ndarray) -> None:
    """Name the cost that made one of the lengths NaN: a NaN, or -inf beside inf."""
    tour = tours.reshape(-1, len(matrix))[np.isnan(lengths).argmax()]
    following = np.roll(tour, -1)
    legs = matrix[tour, following]
    leg = legs.argmin()
    raise ValueError(f"matrix holds {legs[leg]} in row {tour[leg]}, column {following[leg]}")
