"""Group the cities into stops: runs of cities that a tour may as well take as one.

A stop is a lone city, cities at one point, or a path of required edges.
"""

from typing import NamedTuple

import numpy as np

from fastga.metrics import METRICS, Rounding
from fastga.problem import Problem
from fastga.problem.chains import trace_chains
from fastga.tsp.engine.arrays import Flags, Ints
from fastga.tsp.reduction.routes import has_dummy, required_edges


class Stops(NamedTuple):
    cities: Ints
    """The runs, end to end."""
    bounds: Ints
    """Stop s has the cities from bounds[s] up to bounds[s + 1]."""
    two_ended: Flags
    """Whether it matters which end of the stop a tour arrives at."""


def _gather_twins(problem: Problem, free: Ints) -> tuple[Ints, Flags]:
    """The free cities with those at one point together, and which of them open a stop."""
    opens = np.ones(len(free), np.bool_)
    if problem.points is None or problem.metric is None or len(free) < 2:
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


def find_stops(problem: Problem, gather_twins: bool) -> Stops:
    total = len(problem) + has_dummy(problem)
    edges = required_edges(problem) if total > 1 else problem.fixed_edges  # a lone city has none
    cities, opens, _, joined = trace_chains(edges, total, problem.symmetric)
    if gather_twins:
        dummy_is_alone = joined < total and cities[-1] == len(problem)
        lone = slice(joined, total - dummy_is_alone)
        cities[lone], opens[lone] = _gather_twins(problem, cities[lone])
    bounds = np.flatnonzero(opens).astype(np.int32)
    return Stops(cities, bounds, (bounds[:-1] < joined) | (not problem.symmetric))
