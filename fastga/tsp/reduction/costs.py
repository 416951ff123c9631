"""Scale a problem's costs to integers, with all the resolution that their sums allow."""

import math
from typing import Any

import numpy as np

from fastga.metrics import EARTH_RADIUS_KM, GEO_RADIUS_KM, METRICS, Norm, Rounding, _geo_radians
from fastga.problem.survey import Survey
from fastga.tsp.engine import graph as kinds
from fastga.tsp.engine.arrays import Floats
from fastga.tsp.params import TYPICAL_EDGE_UNITS

LONGEST_TOUR = 2.0**56  # with penalties and the sums in a move, this stays well short of BARRED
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
        to_radians: Any = _geo_radians if norm == Norm.GEO else np.radians
        lat, lon = to_radians(points).T
        placed[:] = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], 1)
        radius = GEO_RADIUS_KM if norm == Norm.GEO else EARTH_RADIUS_KM
        unit = 1.0 if norm == Norm.GEO else _scale(cap, math.pi * radius)
        fields["scale"] = radius * unit
    else:
        sample = np.sort(points[:: 1 + len(points) // 64], axis=0)
        offsets = points - sample[len(sample) // 2]
        longest = 2 * float(np.abs(offsets).sum())  # no tour is longer than trips out and back
        exact = rounding != Rounding.NONE and longest < LONGEST_TOUR
        unit = 1.0 if exact else _scale(LONGEST_TOUR, longest)
        factor = unit / math.sqrt(10) if norm == Norm.ATT else unit
        np.multiply(points if exact else offsets, factor, out=placed[:, : points.shape[1]])
    return fields | {"bias": _BIASES.get(rounding, 0.5)}, placed, unit


def _typical_edge(matrix: Floats) -> float:
    """The median, over a sample of rows, of the smallest entry that is not 0."""
    rows = np.arange(0, len(matrix), 1 + len(matrix) // 16)
    sample = np.abs(matrix[rows])
    sample[np.arange(len(rows)), rows] = 0
    return np.sort(sample.min(axis=1, where=sample > 0, initial=np.inf))[(len(rows) - 1) // 2]


def matrix_costs(
    matrix: Floats, facts: Survey, ceiling: float | None
) -> tuple[dict[str, Any], float]:
    """The Graph's cost fields, and the size beyond which entries are clipped (or inf).

    A forbidden edge costs more than any tour without one. If the entries span too many magnitudes
    for that, the small ones keep their resolution and the huge ones are clipped, unless a
    `ceiling` says up to what size they matter.
    """
    cap = LONGEST_TOUR / (len(matrix) + 1)
    lowest, highest = facts.lowest, facts.highest
    top = max(min(highest, ceiling or math.inf), -lowest)
    room = cap / (2 * len(matrix))
    scale = _scale(room if facts.forbidden or top < highest else cap, top)
    finer = (
        _scale(TYPICAL_EDGE_UNITS, min(_typical_edge(matrix), highest)) if ceiling is None else 0.0
    )
    finer = min(finer, _scale(room, lowest) if lowest else math.inf)
    kind = kinds.MATRIX if facts.symmetric else kinds.DIRECTED
    fields = {"kind": kind, "scale": max(scale, finer), "bias": 0.0, "cap": cap}
    return fields, room / finer if finer > scale else math.inf
