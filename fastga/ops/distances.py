"""The distance between two points, under every metric. The rounded ones follow TSPLIB 95."""

import math

import numpy as np
from numpy.typing import ArrayLike

from fastga.jit import allocating_kernel, helper, inline, kernel
from fastga.jit.jitable import jitable_step
from fastga.metrics import EARTH_RADIUS_KM, GEO_PI, GEO_RADIUS_KM, Norm, Rounding
from fastga.ops.arguments.costs import as_points

RADIANS = math.pi / 180


@inline
def _width(points: np.ndarray, i: np.uint64) -> float:
    """The cosine of a latitude, which `prepared` points carry with them."""
    return points[i, 2] if points.shape[1] == 3 else math.cos(points[i, 0] * RADIANS)


@allocating_kernel
def _with_widths(points: np.ndarray) -> np.ndarray:
    wider = np.empty((len(points), 3))
    for i in range(len(points)):
        wider[i, 0], wider[i, 1] = points[i, 0], points[i, 1]
        wider[i, 2] = _width(points, np.uint64(i))
    return wider


@jitable_step
def prepared(points: np.ndarray, norm: int) -> np.ndarray:
    """Checked points that give the same distances sooner, when each is used many times."""
    return _with_widths(points) if norm == Norm.HAVERSINE else points


@helper
def _haversine(lat1: float, lon1: float, lat2: float, lon2: float, widths: float) -> float:
    north = math.sin((lat1 - lat2) * (RADIANS / 2))
    east = math.sin((lon1 - lon2) * (RADIANS / 2))
    chord = north * north + widths * (east * east)
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(1.0 if chord > 1 else chord))


@inline
def geo_radians(angle: float) -> float:
    """TSPLIB's degrees.minutes in radians."""
    degrees = np.trunc(angle)
    return GEO_PI * (degrees + 5.0 * (angle - degrees) / 3.0) / 180.0


@helper
def _geo(lat1: float, lon1: float, lat2: float, lon2: float) -> float:
    q1 = math.cos(geo_radians(lon1) - geo_radians(lon2))
    q2 = math.cos(geo_radians(lat1) - geo_radians(lat2))
    q3 = math.cos(geo_radians(lat1) + geo_radians(lat2))
    cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
    cosine = 1.0 if cosine > 1 else -1.0 if cosine < -1 else cosine
    return GEO_RADIUS_KM * math.acos(cosine) + 1.0


@inline
def _unrounded(points: np.ndarray, i: np.uint64, j: np.uint64, norm: int) -> float:
    if norm == Norm.EUCLIDEAN and points.shape[1] == 2:
        dx, dy = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
        return math.sqrt(dx * dx + dy * dy)
    if norm == Norm.HAVERSINE:
        widths = _width(points, i) * _width(points, j)
        return _haversine(points[i, 0], points[i, 1], points[j, 0], points[j, 1], widths)
    if norm == Norm.GEO:
        return _geo(points[i, 0], points[i, 1], points[j, 0], points[j, 1])
    squares = total = largest = 0.0
    for axis in range(points.shape[1]):
        gap = abs(points[i, axis] - points[j, axis])
        squares += gap * gap
        total += gap
        largest = gap if gap > largest else largest
    if norm == Norm.MANHATTAN:
        return total
    if norm == Norm.CHEBYSHEV:
        return largest
    return math.sqrt(squares / 10.0 if norm == Norm.ATT else squares)


@inline
def rounded(exact: float, rounding: int) -> float:
    if rounding == Rounding.NONE:
        return exact
    if rounding == Rounding.UP:
        return np.ceil(exact)
    return np.floor(exact + 0.5 if rounding == Rounding.NEAREST else exact)


@inline
def distance(points: np.ndarray, i: int, j: int, norm: int, rounding: int) -> float:
    """The distance between rows i and j of checked points, for a `Metric`'s norm and rounding."""
    return rounded(_unrounded(points, np.uint64(i), np.uint64(j), norm), rounding)


@kernel
def fill_pairs(
    points: np.ndarray, norm: int, rounding: int, a: np.ndarray, b: np.ndarray, out: np.ndarray
) -> bool:
    """Returns False at a city that is out of range."""
    for k in range(len(out)):
        if not (0 <= a[k] < len(points) and 0 <= b[k] < len(points)):
            return False
        out[k] = 0.0 if a[k] == b[k] else distance(points, a[k], b[k], norm, rounding)
    return True


@inline
def _fill_row(points: np.ndarray, i: int, first: int, norm: int, row: np.ndarray) -> None:
    for j in range(len(row)):
        row[j] = _unrounded(points, np.uint64(i), np.uint64(first + j), norm)


@kernel
def _fill_matrix(points: np.ndarray, norm: int, rounding: int, first: int, out: np.ndarray) -> None:
    """Row i is point i, and column j is point `first + j`."""
    costly = norm == Norm.HAVERSINE or norm == Norm.GEO or points.shape[1] > 4
    for i in range(len(out)):
        row, known = out[i], i if costly and not first else 0
        for j in range(known):
            row[j] = out[j, i]
        start, rest = first + known, row[known:]
        # Each of these gets a loop of its own, in which the norm is a constant.
        if norm == Norm.EUCLIDEAN and points.shape[1] == 2:
            _fill_row(points, i, start, Norm.EUCLIDEAN.value, rest)
        elif norm == Norm.MANHATTAN and points.shape[1] == 2:
            _fill_row(points, i, start, Norm.MANHATTAN.value, rest)
        elif norm == Norm.EUCLIDEAN:
            _fill_row(points, i, start, Norm.EUCLIDEAN.value, rest)
        else:
            _fill_row(points, i, start, norm, rest)
        if rounding != Rounding.NONE:
            for j in range(len(rest)):
                rest[j] = rounded(rest[j], rounding)
        if not first:
            row[i] = 0.0


def pair_distances(points: ArrayLike, metric: str, a: ArrayLike, b: ArrayLike) -> np.ndarray:
    """The distances from cities `a` to cities `b`, which broadcast. A city is 0 from itself."""
    checked, norm, rounding = as_points(points, metric)
    tails, heads = np.asarray(a), np.asarray(b)
    if tails.shape != heads.shape:
        tails, heads = np.broadcast_arrays(tails, heads)
    for cities in (tails, heads):
        if cities.size and cities.dtype.kind not in "iu":
            raise TypeError(f"cities must be integers, not {cities.dtype}")
    out = np.empty(tails.shape)
    tails, heads = (cities.astype(np.int64, order="C").ravel() for cities in (tails, heads))
    if not fill_pairs(checked, norm, rounding, tails, heads, out.reshape(-1)):
        raise ValueError(f"cities must be in 0..{len(checked) - 1}")
    return out


def distance_matrix(points: ArrayLike, metric: str, others: ArrayLike | None = None) -> np.ndarray:
    """The distances from each of `points` to each of `others`, or among the points themselves."""
    rows, norm, rounding = as_points(points, metric)
    every, first = rows, 0
    if others is not None:
        columns = as_points(others, metric)[0]
        if columns.shape[1] != rows.shape[1]:
            raise ValueError(
                f"the two sets of points have {rows.shape[1]} and {columns.shape[1]} coordinates"
            )
        every, first = np.concatenate([rows, columns]), len(rows)
    out = np.empty((len(rows), len(every) - first))
    _fill_matrix(prepared(every, norm), norm, rounding, first, out)
    return out
