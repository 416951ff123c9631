"""Checks of tours, cuts, matrices and points, shared by the kernels and their NumPy reference."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from fastga.checks import choice
from fastga.metrics import METRICS, Norm

MAX_COORDINATE = 1e150  # its square is still a float

_INT32, _INT64 = np.dtype(np.int32), np.dtype(np.int64)


def as_integers(name: str, values: ArrayLike) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    return array


def as_tours(name: str, values: ArrayLike) -> np.ndarray:
    """One tour or a population as C-contiguous int32. Rows need not be permutations yet."""
    tours = as_integers(name, values)
    if not 1 <= tours.ndim <= 2 or not tours.shape[-1]:
        raise ValueError(f"{name} must have shape (n,) or (size, n) with n > 0, not {tours.shape}")
    if tours.dtype != _INT32 and tours.size and (tours.min() < 0 or tours.max() >= 2**31):
        check_permutations(name, tours)  # narrowing might turn a bad city into a good one
    return np.ascontiguousarray(tours, _INT32)


def as_parents(a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    first, second = as_tours("a", a), as_tours("b", b)
    if first.shape != second.shape:
        raise ValueError(f"a and b must have the same shape, not {first.shape} and {second.shape}")
    return first, second


def as_pairs(name: str, values: ArrayLike, tours: np.ndarray) -> np.ndarray:
    """Two positions for each tour, as int64 of shape (size, 2). Their range is left open."""
    pairs = as_integers(name, values)
    shape = (*tours.shape[:-1], 2)
    if pairs.shape != shape and not (tours.ndim == 1 and pairs.shape == (1, 2)):
        raise ValueError(f"{name} must have shape {shape}, not {pairs.shape}")
    return np.ascontiguousarray(pairs, _INT64).reshape(-1, 2)


def check_permutations(name: str, tours: np.ndarray) -> None:
    n = tours.shape[-1]
    rows = tours.reshape(-1, n)
    if rows.size and (rows.min() < 0 or rows.max() >= n):
        row, place = np.argwhere((rows < 0) | (rows >= n))[0]
        fault = f"holds {rows[row, place]}"
    else:
        seen = np.zeros(rows.shape, bool)
        np.put_along_axis(seen, rows, True, axis=1)
        if seen.all():
            return
        row, city = np.argwhere(~seen)[0]
        fault = f"repeats {np.bincount(rows[row].astype(np.intp)).argmax()} and misses {city}"
    where = f"row {row} of {name}" if tours.ndim == 2 else name
    raise ValueError(f"{where} is not a permutation of 0..{n - 1}: it {fault}")


def check_pairs(name: str, pairs: np.ndarray, n: int, ordered: bool) -> None:
    bad = ((pairs < 0) | (pairs >= n)).any(axis=1) | (ordered & (pairs[:, 0] > pairs[:, 1]))
    if bad.any():
        row = bad.argmax()
        rule = f"satisfy 0 <= lo <= hi < {n}" if ordered else f"be in 0..{n - 1}"
        raise ValueError(f"{name} must {rule}, but row {row} is {tuple(pairs[row].tolist())}")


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


@cache
def dimensions(metric: str) -> int:
    """The number of coordinates that a metric needs; 0 if any will do."""
    norm = METRICS[metric].norm
    if metric.endswith("_3D"):
        return 3
    return 2 if metric.endswith("_2D") or norm in (Norm.HAVERSINE, Norm.ATT, Norm.GEO) else 0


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


def check_point_count(points: np.ndarray, n: int) -> None:
    if len(points) != n:
        raise ValueError(f"tours of {n} cities need {n} points, not {len(points)}")


def refuse_nan(matrix: np.ndarray, tours: np.ndarray, lengths: np.ndarray) -> None:
    """Name the cost that made one of the lengths NaN: a NaN, or -inf beside inf."""
    tour = tours.reshape(-1, len(matrix))[np.isnan(lengths).argmax()]
    following = np.roll(tour, -1)
    legs = matrix[tour, following]
    leg = legs.argmin()
    raise ValueError(f"matrix holds {legs[leg]} in row {tour[leg]}, column {following[leg]}")
