"""The optimal tour of a few stops, by dynamic programming (Bellman 1962; Held and Karp 1962).

It works on the user's own costs. Where float64 sums could hide a difference between two tours, the
same code runs again in the interpreter, on exact integers.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from fastga.jit import kernel
from fastga.problem import Problem
from fastga.tsp.engine.arrays import Ints
from fastga.tsp.reduction import Stops, orient

MAX_CITIES = 22  # which takes 0.4 GB
NO_FINITE_TOUR = "no finite tour exists: each one uses an edge whose cost is inf"
SIGNIFICANT = 2.0**36  # times the smallest cost, up to which a float64 sum keeps five digits of it


@kernel
def _held_karp(hops: Any, bit: Any, best: Any, visits: Any) -> None:
    """Fill `visits` with the cheapest round from visit 0. `hops[v][u]` is the cost from u to v.

    A visit is a stop taken in one direction, and `bit` marks its stop. `best[set][v]`, which starts
    dearer than any tour, becomes the cost from visit 0 through a set of stops to v.
    """
    best[0][0] = 0
    for stops in range(1, len(best)):
        for v in range(len(bit)):
            if stops & bit[v]:
                before, into, cheapest = best[stops ^ bit[v]], hops[v], best[stops][v]
                for u in range(len(bit)):
                    cheapest = min(cheapest, before[u] + into[u])
                best[stops][v] = cheapest
    stops, v = len(best) - 1, 0
    for i in range(len(visits) - 1, 0, -1):
        before, into, v = best[stops], hops[v], 0
        for u in range(len(bit)):
            if stops & bit[u] and (v == 0 or before[u] + into[u] < before[v] + into[v]):
                v = u
        visits[i], stops = v, stops ^ bit[v]


def optimal_tour(problem: Problem, stops: Stops) -> Ints:
    runs = [stops.cities[a:b] for a, b in zip(stops.bounds, stops.bounds[1:], strict=False)]
    count, visits = len(runs), np.zeros(len(runs), np.int64)
    turned = np.flatnonzero(stops.two_ended[1:] & problem.symmetric) + 1
    runs += [runs[stop][::-1] for stop in turned]
    bit = (1 << np.append(np.arange(count), turned)) >> 1
    exact = _hops(problem, *np.array([(run[0], run[-1]) for run in runs]).T)
    exact[bit[:, None] == bit] = 0
    hops = exact.astype(np.float64)
    _held_karp(hops, bit, np.full((1 << count - 1, len(bit)), np.inf), visits)
    if _may_be_rounded(hops, hops[np.roll(visits, -1), visits], problem.integral):
        visits[:] = _in_exact_integers(exact, bit.tolist(), count)
    return orient(problem, np.concatenate([runs[visit] for visit in visits]))


def _hops(problem: Problem, entries: Ints, exits: Ints) -> np.ndarray:
    """The cost to each entry from each exit. The dummy node is at no cost from any city."""
    to, origin = entries.repeat(len(exits)), np.tile(exits, len(exits))
    costs = problem.costs.between(origin % len(problem), to % len(problem))
    return np.where(np.maximum(origin, to) < len(problem), costs, 0).reshape(len(exits), -1)


def _may_be_rounded(hops: np.ndarray, legs: np.ndarray, integral: bool) -> bool:
    """Whether the partial sums of a tour as short as this one are too large for float64."""
    largest = float(np.abs(legs).sum() - 2 * len(legs) * min(0.0, hops.min()))
    smallest = np.abs(hops).min(where=hops != 0, initial=np.inf)
    return (2.0**53 if integral else SIGNIFICANT * smallest) <= largest < math.inf


def _in_exact_integers(hops: np.ndarray, bit: list[int], count: int) -> list[int]:
    finite = {hop: Fraction(hop) for hop in hops.ravel().tolist() if hop < math.inf}
    scale = max(hop.denominator for hop in finite.values())
    never = int(4 * count * scale * max(map(abs, finite.values()))) + 1
    rows = [
        [int(finite[h] * scale) if h in finite else never for h in row] for row in hops.tolist()
    ]
    best, visits = [[never] * len(bit) for _ in range(1 << count - 1)], [0] * count
    getattr(_held_karp, "py_func", _held_karp)(rows, bit, best, visits)
    return visits
