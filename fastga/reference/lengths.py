"""Tour lengths in pure NumPy."""

from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from fastga.metrics import EARTH_RADIUS_KM, GEO_PI, GEO_RADIUS_KM, RADIANS, Norm, Rounding
from fastga.ops.arguments import costs as args
from fastga.ops.arguments.tours import as_tours, check_permutations


def _unrounded_legs(rows: np.ndarray, points: np.ndarray, norm: int) -> np.ndarray:
    if norm == Norm.GEO:
        degrees = np.trunc(points)
        points = GEO_PI * (degrees + 5.0 * (points - degrees) / 3.0) / 180.0
    closed = np.concatenate([rows, rows[:, :1]], axis=1, dtype=np.intp)
    axes = [axis.take(closed) for axis in points.T]
    gaps = [axis[:, :-1] - axis[:, 1:] for axis in axes]
    if norm == Norm.HAVERSINE:
        north, east = (np.sin(gap * (RADIANS / 2)) for gap in gaps)
        width = np.cos(points[:, 0] * RADIANS).take(closed)
        chord = north * north + width[:, :-1] * width[:, 1:] * (east * east)
        return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1)))
    if norm == Norm.GEO:
        q1, q2, q3 = np.cos(gaps[1]), np.cos(gaps[0]), np.cos(axes[0][:, :-1] + axes[0][:, 1:])
        cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
        return GEO_RADIUS_KM * np.arccos(cosine.clip(-1, 1)) + 1.0
    if norm == Norm.CHEBYSHEV:
        return reduce(np.maximum, map(np.abs, gaps))
    if norm == Norm.MANHATTAN:
        return reduce(np.add, map(np.abs, gaps))
    squares = reduce(np.add, map(np.square, gaps))
    return np.sqrt(squares / 10.0 if norm == Norm.ATT else squares)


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
            # In tour order, like the kernels; sum() adds pairwise and rounds differently.
            return legs.cumsum(axis=1, dtype=np.float64)[:, -1].copy()
    if max(-int(legs.min(initial=0)), int(legs.max(initial=0))) * legs.shape[1] < 2**63:
        return legs.sum(axis=1, dtype=np.int64)
    exact = legs.sum(axis=1, dtype=object)
    return exact.astype(np.int64) if exact.min() >= -(2**63) and exact.max() < 2**63 else exact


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
        lengths = _totals(costs[rows, np.roll(rows, -1, axis=1)])
        if costs.dtype.kind == "f" and np.isnan(lengths).any():
            args.refuse_nan(costs, rows, lengths)
    else:
        assert points is not None
        places, norm, rounding = args.as_points(points, metric)
        args.check_point_count(places, n)
        lengths = _totals(_rounded(_unrounded_legs(rows, places, norm), rounding))
    return lengths if checked.ndim == 2 else lengths[0]
