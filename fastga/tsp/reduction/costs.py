"""Scale a problem's costs to integers, with all the resolution that their sums allow."""

import math
import sys
from typing import Any

import numpy as np

from fastga.metrics import METRICS, Norm, Rounding, embed
from fastga.problem.survey import Survey
from fastga.tsp.engine import graph as kinds
from fastga.tsp.engine.arrays import Floats
from fastga.tsp.params import TYPICAL_EDGE_UNITS

LONGEST_TOUR = 2.0**56  # with penalties and the sums in a move, this stays well short of BARRED
MOST_DOUBLINGS = 900  # or halvings; beyond these a scale, or a sum of costs, may overflow


def _doublings(units: float, size: float) -> int:
    return math.frexp(units)[1] - 1 - math.frexp(size)[1] if size else 0


def power_of_two(units: float, size: float) -> float:
    """The largest power of two, which scales floats exactly, that keeps `size` within `units`."""
    return math.ldexp(1.0, min(_doublings(units, size), sys.float_info.max_exp - 1))


def point_costs(points: Floats, metric: str) -> tuple[dict[str, Any], Floats, float]:
    """The Graph's cost fields, the cities as 3-D points, and the engine's units per user's unit."""
    points, norm, scale, bias = embed(points, metric)
    cap, rounded = LONGEST_TOUR / (len(points) + 1), METRICS[metric].rounding != Rounding.NONE
    fields = {"kind": int(norm), "scale": 1.0, "bias": bias, "cap": cap}
    if norm == Norm.HAVERSINE:
        unit = 1.0 if rounded else power_of_two(cap, math.pi * scale)
        return fields | {"scale": scale * unit}, points, unit
    sample = np.sort(points[:: 1 + len(points) // 64], axis=0)
    offsets = points - sample[len(sample) // 2]
    longest = 2 * float(np.abs(offsets).sum())  # no tour is longer than trips out and back
    exact = rounded and longest < LONGEST_TOUR
    unit, placed = 1.0 if exact else power_of_two(LONGEST_TOUR, longest), np.zeros((len(points), 3))
    np.multiply(points if exact else offsets, scale * unit, out=placed[:, : points.shape[1]])
    return fields, placed, unit


def typical_edge(matrix: Floats) -> float:
    """The median, over a sample of rows, of the smallest entry that is not 0."""
    rows = np.arange(0, len(matrix), 1 + len(matrix) // 16)
    sample = np.abs(matrix[rows])
    sample[np.arange(len(rows)), rows] = 0
    return np.sort(sample.min(axis=1, where=sample > 0, initial=np.inf))[(len(rows) - 1) // 2]


def matrix_costs(
    matrix: Floats, facts: Survey, ceiling: float | None
) -> tuple[dict[str, Any], float, float]:
    """The Graph's cost fields, the cost of its unit, and the size above which costs are clipped.

    A forbidden edge costs more than any tour without one. If the entries span too many magnitudes
    for that, the small ones keep their resolution and the huge ones are clipped, unless a
    `ceiling` says up to what size they matter.
    """
    cap = LONGEST_TOUR / (len(matrix) + 1)
    lowest, highest = facts.lowest, facts.highest
    top = max(min(highest, ceiling or math.inf), -lowest)
    room = cap / (2 * len(matrix))
    power, clipped = _doublings(room if facts.forbidden or top < highest else cap, top), math.inf
    if ceiling is None:
        finer = _doublings(TYPICAL_EDGE_UNITS, min(typical_edge(matrix), highest))
        finer = min(finer, _doublings(room, lowest)) if lowest else finer
        if finer > power:
            power, clipped = finer, math.ldexp(room, -finer)
    step = math.ldexp(1.0, -power)
    if abs(power) > MOST_DOUBLINGS:
        with np.errstate(over="ignore"):  # such an entry is clipped in any case
            matrix, power = np.ldexp(matrix, power), 0
    kind = kinds.MATRIX if facts.symmetric else kinds.DIRECTED
    fields = {"kind": kind, "matrix": matrix, "scale": 2.0**power, "bias": 0.0, "cap": cap}
    return fields, step, clipped
