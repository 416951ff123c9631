"""Tour lengths in pure NumPy."""

import operator
from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from fastga.metrics import EARTH_RADIUS_KM, GEO_PI, GEO_RADIUS_KM, RADIANS, Norm, Rounding
from fastga.ops.arguments import costs as args
from fastga.ops.arguments.tours import as_tours, blocks, check_permutations


def _matrix_legs(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    if not matrix.flags.c_contiguous:
        return matrix[rows, np.roll(rows, -1, axis=1)]
    cities = rows.astype(np.intp)
    places = cities * len(matrix)
    closing = places[:, -1] + cities[:, 0]
    places.ravel()[:-1] += cities.ravel()[1:]  # as one run, which is quicker than row by row
    places[:, -1] = closing
    return matrix.take(places, mode="wrap")  # the mode with the cheapest test of an index


def _steps(values: np.ndarray, combine: np.ufunc = np.subtract) -> np.ndarray:
    """Each entry combined with the next in its row, and the last with the first."""
    out, flat = np.empty_like(values), values.ravel()
    combine(flat[:-1], flat[1:], out=out.ravel()[:-1])
    combine(values[:, -1], values[:, 0], out=out[:, -1])
    return out


def _columns(points: np.ndarray, norm: int) -> np.ndarray:
    """A row for each axis, and one more with what HAVERSINE needs of each city."""
    if norm == Norm.GEO:
        degrees = np.trunc(points)
        points = GEO_PI * (degrees + 5.0 * (points - degrees) / 3.0) / 180.0
    if norm == Norm.HAVERSINE:
        return np.vstack([points.T, np.cos(points[:, 0] * RADIANS)])
    return points.T.copy()


def _unrounded_legs(rows: np.ndarray, columns: np.ndarray, norm: int) -> np.ndarray:
    cities = rows.astype(np.intp)
    axes = [axis.take(cities, mode="wrap") for axis in columns]
    gaps = [_steps(axis) for axis in (axes[:2] if norm == Norm.HAVERSINE else axes)]
    if norm == Norm.HAVERSINE:
        north, east = (np.sin(gap * (RADIANS / 2)) for gap in gaps)
        chord = north * north + _steps(axes[2], np.multiply) * (east * east)
        return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1)))
    if norm == Norm.GEO:
        q1, q2, q3 = np.cos(gaps[1]), np.cos(gaps[0]), np.cos(_steps(axes[0], np.add))
        cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
        return GEO_RADIUS_KM * np.arccos(cosine.clip(-1, 1)) + 1.0
    if norm == Norm.CHEBYSHEV:
        return reduce(np.maximum, map(np.abs, gaps))
    if norm == Norm.MANHATTAN:
        return reduce(np.add, map(np.abs, gaps))
    squares = reduce(operator.iadd, (np.square(gap, out=gap) for gap in gaps))
    return np.sqrt(squares / 10.0 if norm == Norm.ATT else squares, out=squares)


def _rounded(legs: np.ndarray, rounding: int) -> np.ndarray:
    if rounding == Rounding.NONE:
        return legs
    if rounding == Rounding.UP:
        return np.ceil(legs)
    return np.floor(legs + 0.5 if rounding == Rounding.NEAREST else legs)


def _totals(legs: np.ndarray) -> np.ndarray:
    if legs.shape[1] == 1:  # a lone city has no leg: the diagonal is ignored
        legs = np.zeros_like(legs)
    if legs.dtype.kind == "f":
        with np.errstate(invalid="ignore", over="ignore"):
            # In tour order, like the kernels. Adding would go pairwise, and round differently.
            return 0.0 - np.subtract.reduce(legs, axis=1, dtype=np.float64, initial=0.0)
    if max(-int(legs.min(initial=0)), int(legs.max(initial=0))) * legs.shape[1] < 2**63:
        return legs.sum(axis=1, dtype=np.int64)
    exact = legs.sum(axis=1, dtype=object)
    return exact.astype(np.int64) if exact.min() >= -(2**63) and exact.max() < 2**63 else exact


def _lengths(rows: np.ndarray, legs: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    parts = [rows[block] for block in blocks(rows)] or [rows]
    return np.concatenate([_totals(legs(part)) for part in parts])


def tour_lengths(
    tours: ArrayLike,
    matrix: ArrayLike | None = None,
    *,
    points: ArrayLike | None = None,
    metric: str = "euclidean",
) -> np.ndarray:
    """See `fastga.ops.tour_lengths`."""
    args.check_one_source(matrix, points, metric)
    checked = as_tours("tours", tours)
    check_permutations("tours", checked)
    rows, n = np.atleast_2d(checked), checked.shape[-1]
    if matrix is not None:
        costs = args.as_matrix(matrix, n)
        lengths = _lengths(rows, lambda some: _matrix_legs(some, costs))
        if costs.dtype.kind == "f" and np.isnan(lengths).any():
            args.refuse_nan(costs, rows, lengths)
    else:
        assert points is not None
        places, norm, rounding = args.as_points(points, metric)
        args.check_point_count(places, n)
        axes = _columns(places, norm)
        lengths = _lengths(rows, lambda some: _rounded(_unrounded_legs(some, axes, norm), rounding))
    return lengths if checked.ndim == 2 else lengths[0]
