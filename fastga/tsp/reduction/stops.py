"""Group the cities into stops: runs of cities that a tour may as well take as one.

A stop is a lone city, cities at one point, or a path of required edges.
"""

from typing import NamedTuple

import numpy as np

from fastga.limits import require_memory
from fastga.metrics import METRICS, Rounding
from fastga.problem import Problem
from fastga.problem.chains import trace_chains
from fastga.tsp.engine.arrays import Flags, Ints
from fastga.tsp.params import EXACT_STOPS
from fastga.tsp.reduction.routes import has_dummy, required_edges

CITY_BYTES = 400  # that a search needs for each


class Stops(NamedTuple):
    cities: Ints
    """The runs, end to end."""
    bounds: Ints
    """Stop s has the cities from bounds[s] up to bounds[s + 1]."""
    two_ended: Flags
    """Whether it matters which end of the stop a tour arrives at."""
    lossless: bool
    """Whether some optimal tour is sure to take each stop in one piece."""


def _gather_duplicates(problem: Problem, free: Ints) -> tuple[Ints, Flags]:
    """The free cities with those at one point together, and which of them open a stop."""
    opens = np.ones(len(free), np.bool_)
    if problem.points is None or problem.metric not in METRICS or len(free) < 2:
        return free, opens
    points = problem.points if len(free) == len(problem) else problem.points[free]
    bits = (points + 0.0).view(np.uint64)
    marks = np.zeros(len(free), np.uint64)
    for column in bits.T:
        marks = (marks ^ column ^ column >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    if np.diff(np.sort(marks)).all():
        return free, opens
    order = np.argsort(marks, kind="stable")
    opens[1:] = (bits[order[1:]] != bits[order[:-1]]).any(axis=1)
    if METRICS[problem.metric].rounding != Rounding.NONE:
        opens[1:] |= opens[:-1]  # rounding can make it pay to pass one point twice
    return free[order], opens


def find_stops(problem: Problem) -> Stops:
    require_memory(CITY_BYTES * len(problem), f"solving {len(problem):,} cities")
    total = len(problem) + has_dummy(problem)
    edges = required_edges(problem) if total > 1 else problem.fixed_edges  # a lone city has none
    cities, opens, _, joined = trace_chains(edges, total, problem.symmetric)
    unmerged = np.count_nonzero(opens)
    if len(problem) > EXACT_STOPS:  # with fewer, the exact method can place each duplicate
        dummy_is_alone = joined < total and cities[-1] == len(problem)
        lone = slice(joined, total - dummy_is_alone)
        cities[lone], opens[lone] = _gather_duplicates(problem, cities[lone])
    bounds = np.flatnonzero(opens).astype(np.int32)
    rounded = problem.metric in METRICS and METRICS[problem.metric].rounding != Rounding.NONE
    lossless = len(bounds) == unmerged or not rounded
    return Stops(cities, bounds, (bounds[:-1] < joined) | (not problem.symmetric), lossless)
