"""Scale a problem's costs to integers, with all the resolution that their sums allow."""

import math
from typing import Any

import numpy as np

from fastga.jit import kernel
from fastga.metrics import EARTH_RADIUS_KM, GEO_RADIUS_KM, METRICS, Norm, Rounding
from fastga.ops.distances import geo_radians
from fastga.tsp.engine import graph as kinds
from fastga.tsp.engine.arrays import Floats

LONGEST_TOUR = 2.0**56  # with tolls and the sums in a move, this stays well short of BARRED
FINE = 2.0**20  # units that a typical edge should have
_KINDS = {
    Norm.MANHATTAN: kinds.MANHATTAN,
    Norm.CHEBYSHEV: kinds.CHEBYSHEV,
    Norm.HAVERSINE: kinds.ARC,
    Norm.GEO: kinds.ARC,
}
_BIASES = {Rounding.NEAREST: 0.5, Rounding.UP: 1 - 1e-7, Rounding.DOWN: 1.0}  # GEO adds 1


def _scale(units: float, size: float) -> float:
    """The largest power of two, which scales floats exactly, that keeps `size` within `units`."""
    if size == 0:
        return 1.0
    return math.ldexp(1.0, min(math.frexp(units)[1] - 1 - math.frexp(size)[1], 1000))


def point_costs(points: Floats, metric: str) -> tuple[dict[str, Any], Floats, float]:
    """The Graph's cost fields, the cities as 3-D points, and the engine's units per user's unit."""
    norm, rounding = METRICS[metric]
    placed, cap = np.zeros((len(points), 3)), LONGEST_TOUR / (len(points) + 1)
    fields = {"kind": _KINDS.get(norm, kinds.STRAIGHT), "scale": 1.0, "cap": cap}
    if fields["kind"] == kinds.ARC:
        lat, lon = (geo_radians(points) if norm == Norm.GEO else np.radians(points)).T
        placed[:] = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], 1)
        radius = GEO_RADIUS_KM if norm == Norm.GEO else EARTH_RADIUS_KM
        unit = 1.0 if norm == Norm.GEO else _scale(cap, math.pi * radius)
        fields["scale"] = radius * unit
    else:
        low = [column.min() for column in points.T]
        extent = sum(float(column.max() - x) for column, x in zip(points.T, low, strict=True))
        unit = 1.0 if rounding != Rounding.NONE and extent < cap else _scale(cap, extent)
        factor = unit / math.sqrt(10) if norm == Norm.ATT else unit
        placed[:, : points.shape[1]] = (points if unit == 1 else points - low) * factor
    return fields | {"bias": _BIASES.get(rounding, 0.5)}, placed, unit


@kernel
def _survey(matrix: Floats, leave: Floats, arrive: Floats) -> tuple[float, float, bool]:
    """The lowest and highest finite entries, and whether any is infinite.

    `leave` gets each row's minimum, and `arrive` each column's once those are taken off.
    """
    lowest, highest, forbidden = 0.0, 0.0, False
    for i in range(len(matrix)):
        row, low = matrix[i], np.inf
        for j in range(len(row)):
            if j != i:
                low = row[j] if row[j] < low else low
                if row[j] > highest:
                    forbidden |= row[j] == np.inf
                    highest = highest if row[j] == np.inf else row[j]
        leave[i] = low = 0.0 if low == np.inf else low
        lowest, kept = min(lowest, low), arrive[i]
        for j in range(len(row)):
            arrive[j] = row[j] - low if row[j] - low < arrive[j] else arrive[j]
        arrive[i] = kept
    return lowest, highest, forbidden


def matrix_costs(
    matrix: Floats, symmetric: bool, ceiling: float | None
) -> tuple[dict[str, Any], Floats, float]:
    """The Graph's cost fields, the tolls for leaving and arriving, and the dearest exact entry.

    A forbidden edge costs more than any tour without one. If the entries span too many magnitudes
    for that, the small ones keep their resolution and the huge ones are clipped, unless a
    `ceiling` says up to what size they matter. The last result is inf if nothing finite is clipped.
    """
    n = len(matrix)
    minima, cap = np.full((2, n), np.inf), LONGEST_TOUR / (n + 1)
    lowest, highest, forbidden = _survey(matrix, minima[0], minima[1])
    top = max(min(highest, ceiling or math.inf), -lowest)
    room = cap / (2 * n) if forbidden or top < highest else cap
    scale = _scale(room, top)
    if ceiling is None and highest > 0:
        rows = np.arange(0, n, 1 + n // 16)
        sample = np.abs(matrix[rows])
        sample[np.arange(len(rows)), rows] = np.inf
        smallest = np.sort(np.where(sample > 0, sample, np.inf).min(axis=1))
        typical = min(smallest[(len(rows) - 1) // 2], highest)
        scale = max(scale, min(_scale(FINE, typical), _scale(room, lowest) if lowest else math.inf))
    exact_to = room / scale if highest > room / scale else math.inf
    minima[1] = minima[0] if symmetric else np.nan_to_num(minima[1], posinf=0)
    tolls = -np.clip(minima, -room / scale, room / scale) * scale
    kind = kinds.MATRIX if symmetric else kinds.DIRECTED
    return {"kind": kind, "scale": scale, "bias": 0.0, "cap": cap}, tolls, exact_to
