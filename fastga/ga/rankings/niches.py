"""NSGA-III's selection around reference directions (Deb and Jain 2014).

The directions are the points of a lattice on the simplex, and of a smaller one inside it if the
first has no inner points. A point finds its direction by rounding, so the cost does not depend on
how many there are. Within a niche, the point with the lowest penalised distance along its direction
comes first (Yuan and others 2016), which still drives a population that is all one front.
"""

import math
from functools import cache

import numpy as np

from fastga.jit import allocating_kernel, inline

PENALTY = 3.0  # for the distance from a direction; less converges sooner, and spreads less evenly
INNER = 0.5  # the size of the inner lattice


def niche_levels(
    costs: np.ndarray, fronts: np.ndarray, keep: int, huge: float
) -> np.ndarray | None:
    """Whole numbers that are lowest for the `keep` survivors. None if any has `huge` costs."""
    last = np.partition(fronts, keep - 1)[keep - 1]
    rows = np.flatnonzero(fronts <= last)
    gaps, fronts_of_rows = costs.take(rows, axis=1), fronts[rows]
    if abs(gaps).max() >= huge:
        return None
    gaps -= gaps.min(axis=1, keepdims=True)
    gaps /= _intercepts(gaps, fronts_of_rows == 0)[:, None]
    niches, distances = _associate(gaps, *_lattices(len(costs), keep), PENALTY)
    order = np.lexsort((distances, fronts_of_rows, niches))
    turns = np.empty_like(order)  # how many of its niche come before a point
    turns[order] = np.arange(len(order)) - np.searchsorted(niches[order], niches[order])
    levels = np.full(len(fronts), len(rows))
    levels[rows[np.lexsort((rows, turns, fronts_of_rows))]] = np.arange(len(rows))
    return levels


def _intercepts(gaps: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Where the plane through the extreme points meets the axes, or else the front's extent."""
    m, front = len(gaps), gaps.compress(first, axis=1)
    extent = front.max(axis=1)
    extent = np.where(extent > 1e-6 * gaps.max(axis=1), extent, gaps.max(axis=1))
    extent[extent == 0] = 1.0
    extremes = _extremes(front / extent[:, None])
    try:
        slopes = np.linalg.solve(extremes, np.ones(m))
    except np.linalg.LinAlgError:
        return extent
    return extent / np.maximum(slopes, 1) if ((slopes > 0) & (slopes < 1e6)).all() else extent  # type: ignore[no-any-return]


@allocating_kernel
def _extremes(front: np.ndarray) -> np.ndarray:
    """For each axis, the point that is nearest to it and, all else equal, to the origin."""
    m = len(front)
    extremes, lowest = np.zeros((m, m)), np.full(m, np.inf)
    for point in range(front.shape[1]):
        for axis in range(m):
            worst = 0.0
            for k in range(m):
                worst = max(worst, front[k, point] * (1e-3 if k == axis else 1.0))
            if worst < lowest[axis]:
                lowest[axis] = worst
                for k in range(m):
                    extremes[axis, k] = front[k, point]
    return extremes


@cache
def _lattices(m: int, size: int) -> tuple[int, int]:
    """The divisions of the outer and the inner lattice that have at most `size` points in all."""

    def divisions(room: int) -> int:
        parts = 0
        while math.comb(parts + m, m - 1) <= room:
            parts += 1
        return parts

    outer = max(2, divisions(size))
    return outer, divisions(size - math.comb(outer + m - 1, m - 1)) if outer < m else 0


@inline
def _round(point: np.ndarray, total: float, parts: int, scale: float, direction: np.ndarray) -> int:
    """Write the lattice's direction that is nearest to the point, and return a hash of it."""
    m, wanted, given, code = len(point), 0.0, 0, parts
    centre = (1 - scale) / m
    for k in range(m):
        direction[k] = max(0.0, point[k] / total - centre)
        wanted += direction[k]
    for k in range(m):
        direction[k] *= parts / wanted
        given += int(direction[k])
    for _ in range(parts - given):  # to the largest remainders
        largest = 0
        for k in range(m):
            largest = k if direction[k] % 1 > direction[largest] % 1 else largest
        direction[largest] = int(direction[largest]) + 1
    for k in range(m):
        code = (code * 1_000_003 + int(direction[k])) % (2**41 - 21)
        direction[k] = centre + scale * int(direction[k]) / parts
    return code


@allocating_kernel
def _associate(
    gaps: np.ndarray, outer: int, inner: int, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's niche, and its penalised distance along the niche's direction."""
    m, count = gaps.shape
    niches, distances = np.empty(count, np.int64), np.empty(count)
    point, direction = np.empty(m), np.empty(m)
    for i in range(count):
        total, square, nearest = 0.0, 0.0, np.inf
        for k in range(m):
            point[k] = min(gaps[k, i], 1e100) + 1e-100
            total, square = total + point[k], square + point[k] ** 2
        for layer in range(2 if inner else 1):
            code = _round(
                point, total, inner if layer else outer, INNER if layer else 1.0, direction
            )
            along = length = 0.0
            for k in range(m):
                along, length = along + point[k] * direction[k], length + direction[k] ** 2
            along /= np.sqrt(length)
            off = np.sqrt(max(0.0, square - along * along))
            if off < nearest:
                nearest, niches[i], distances[i] = off, 2 * code + layer, along + penalty * off
    return niches, distances
