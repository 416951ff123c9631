"""Every metric: its name, its formula and its embedding. The rounded ones follow TSPLIB 95."""

import math
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from fastga.jit import allocating_kernel, helper, inline
from fastga.jit.jitable import jitable_step

RADIANS = math.pi / 180
EARTH_RADIUS_KM = 6371.0088  # the IUGG mean radius
GEO_RADIUS_KM = 6378.388  # TSPLIB's
GEO_PI = 3.141592  # TSPLIB's


class Norm(IntEnum):
    EUCLIDEAN = 0
    MANHATTAN = 1
    CHEBYSHEV = 2
    HAVERSINE = 3  # (lat, lon) in degrees; km
    ATT = 4  # Euclidean, divided by the root of 10
    GEO = 5  # (lat, lon) as degrees.minutes; km on TSPLIB's sphere, plus 1


class Rounding(IntEnum):
    NONE = 0
    NEAREST = 1  # halves go up
    UP = 2
    DOWN = 3


class Metric(NamedTuple):
    norm: Norm
    rounding: Rounding = Rounding.NONE


METRICS = {
    "euclidean": Metric(Norm.EUCLIDEAN),
    "manhattan": Metric(Norm.MANHATTAN),
    "chebyshev": Metric(Norm.CHEBYSHEV),
    "haversine": Metric(Norm.HAVERSINE),
    "EUC_2D": Metric(Norm.EUCLIDEAN, Rounding.NEAREST),
    "EUC_3D": Metric(Norm.EUCLIDEAN, Rounding.NEAREST),
    "MAN_2D": Metric(Norm.MANHATTAN, Rounding.NEAREST),
    "MAN_3D": Metric(Norm.MANHATTAN, Rounding.NEAREST),
    "MAX_2D": Metric(Norm.CHEBYSHEV, Rounding.NEAREST),
    "MAX_3D": Metric(Norm.CHEBYSHEV, Rounding.NEAREST),
    "CEIL_2D": Metric(Norm.EUCLIDEAN, Rounding.UP),
    "ATT": Metric(Norm.ATT, Rounding.UP),
    "GEO": Metric(Norm.GEO, Rounding.DOWN),
}


@cache
def dimensions(metric: str) -> int:
    """The number of coordinates that a metric needs; 0 if any will do."""
    norm = METRICS[metric].norm
    if metric.endswith("_3D"):
        return 3
    return 2 if metric.endswith("_2D") or norm in (Norm.HAVERSINE, Norm.ATT, Norm.GEO) else 0


@inline
def _cos_latitude(points: np.ndarray, i: np.uint64) -> float:
    """`prepared` points hold it in a third column."""
    return points[i, 2] if points.shape[1] == 3 else math.cos(points[i, 0] * RADIANS)


@allocating_kernel
def _with_cosines(points: np.ndarray) -> np.ndarray:
    wider = np.empty((len(points), 3))
    for i in range(len(points)):
        wider[i, 0], wider[i, 1] = points[i, 0], points[i, 1]
        wider[i, 2] = _cos_latitude(points, np.uint64(i))
    return wider


@jitable_step
def prepared(points: np.ndarray, norm: int) -> np.ndarray:
    """Checked points that give the same distances sooner, when each is used many times."""
    return _with_cosines(points) if norm == Norm.HAVERSINE else points


@helper
def _haversine(lat1: float, lon1: float, lat2: float, lon2: float, cosines: float) -> float:
    north = math.sin((lat1 - lat2) * (RADIANS / 2))
    east = math.sin((lon1 - lon2) * (RADIANS / 2))
    chord = north * north + cosines * (east * east)
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(1.0 if chord > 1 else chord))


@inline
def _geo_radians(angle: Any) -> Any:
    """TSPLIB's degrees.minutes in radians."""
    degrees = np.trunc(angle)
    return GEO_PI * (degrees + 5.0 * (angle - degrees) / 3.0) / 180.0


@helper
def _geo(lat1: float, lon1: float, lat2: float, lon2: float) -> float:
    q1 = math.cos(_geo_radians(lon1) - _geo_radians(lon2))
    q2 = math.cos(_geo_radians(lat1) - _geo_radians(lat2))
    q3 = math.cos(_geo_radians(lat1) + _geo_radians(lat2))
    cosine = 0.5 * ((1.0 + q1) * q2 - (1.0 - q1) * q3)
    cosine = 1.0 if cosine > 1 else -1.0 if cosine < -1 else cosine
    return GEO_RADIUS_KM * math.acos(cosine) + 1.0


@inline
def unrounded(points: np.ndarray, i: np.uint64, j: np.uint64, norm: int) -> float:
    if norm == Norm.EUCLIDEAN and points.shape[1] == 2:
        dx, dy = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
        return math.sqrt(dx * dx + dy * dy)
    if norm == Norm.HAVERSINE:
        cosines = _cos_latitude(points, i) * _cos_latitude(points, j)
        return _haversine(points[i, 0], points[i, 1], points[j, 0], points[j, 1], cosines)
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
    return rounded(unrounded(points, np.uint64(i), np.uint64(j), norm), rounding)


class Embedding(NamedTuple):
    """The form in which the TSP engine computes a metric: from three differences of coordinates.

    Points that are near by the metric are near here too, so one k-d tree serves every metric.
    """

    points: np.ndarray  # unit vectors if the norm is HAVERSINE
    norm: Norm  # EUCLIDEAN, MANHATTAN, CHEBYSHEV or HAVERSINE
    scale: float  # the metric's units for each unit, or radian, between these points
    bias: float  # adding this and truncating rounds a distance as the metric does


def embed(points: np.ndarray, metric: str) -> Embedding:
    norm, rounding = METRICS[metric]
    bias = {Rounding.UP: 1 - 1e-7, Rounding.DOWN: 1.0}.get(rounding, 0.5)  # GEO adds 1
    if norm == Norm.ATT:
        return Embedding(points, Norm.EUCLIDEAN, 1 / math.sqrt(10), bias)
    if norm not in (Norm.HAVERSINE, Norm.GEO):
        return Embedding(points, norm, 1.0, bias)
    lat, lon = (_geo_radians(points) if norm == Norm.GEO else np.radians(points)).T
    vectors = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], 1)
    radius = GEO_RADIUS_KM if norm == Norm.GEO else EARTH_RADIUS_KM
    return Embedding(vectors, Norm.HAVERSINE, radius, bias)


@helper
def _other_embedded(norm: int, radius: float, dx: float, dy: float, dz: float) -> float:
    if norm == Norm.MANHATTAN:
        return abs(dx) + abs(dy) + abs(dz)
    if norm == Norm.CHEBYSHEV:
        return max(abs(dx), abs(dy), abs(dz))
    square = dx * dx + dy * dy + dz * dz
    if square < 0.2:  # the series of 2 asin(chord / 2), which is good to 2e-11 here
        series = 63 / 2883584 + square * (231 / 54525952)
        series = 3 / 640 + square * (5 / 7168 + square * (35 / 294912 + square * series))
        series = 1 + square * (1 / 24 + square * series)
        return radius * math.sqrt(square) * series
    return radius * 2 * math.asin(1.0 if square > 4 else math.sqrt(square) / 2)


@inline
def embedded_distance(norm: int, radius: float, dx: float, dy: float, dz: float) -> float:
    """Only the commonest norm is copied into the caller's loop. `radius` applies to HAVERSINE."""
    if norm == Norm.EUCLIDEAN:
        return math.sqrt(dx * dx + dy * dy + dz * dz)
    return _other_embedded(norm, radius, dx, dy, dz)
