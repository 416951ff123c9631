"""Slow, plain answers to check the solver against."""

import itertools
import math
import os
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import fastga
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE
from fastga.tsp.reduction import Reduction, find_stops


def euclidean_matrix(points):
    points = np.asarray(points, float)
    return np.sqrt(((points[:, None] - points[None]) ** 2).sum(axis=2))


def legs_of(tour, closed=True):
    tour = [int(city) for city in tour]
    return list(
        zip(tour, tour[1:] + tour[:1] if closed and len(tour) > 1 else tour[1:], strict=False)
    )


def length_of(matrix, tour, closed=True):
    return sum(matrix[a][b] for a, b in legs_of(tour, closed))


def follows_route(tour, n, symmetric, closed=True, start=None, end=None, fixed_edges=()):
    legs = set(legs_of(tour, closed))
    if symmetric:
        legs |= {(b, a) for a, b in legs}
    first = (start or 0) if closed else start
    return (
        sorted(tour) == list(range(n))
        and first in (None, tour[0])
        and end in (None, tour[-1])
        and legs.issuperset(map(tuple, fixed_edges))
    )


def brute_force(matrix, closed=True, **route):
    """The optimal length; inf if no finite route obeys the options."""
    n, symmetric = len(matrix), np.array_equal(matrix, np.transpose(matrix))
    tours = itertools.permutations(range(n))
    allowed = (tour for tour in tours if follows_route(tour, n, symmetric, closed, **route))
    return min((length_of(matrix, tour, closed) for tour in allowed), default=math.inf)


def by_milp(problem):
    """The optimum of a closed tour, by SciPy on the directed model with lazy subtour cuts."""
    n = len(problem)
    a, b = np.nonzero(~np.eye(n, dtype=bool))
    costs = problem.costs.between(a.astype(np.int32), b.astype(np.int32))
    a, b, costs = a[costs < np.inf], b[costs < np.inf], costs[costs < np.inf]
    arcs, ones = np.arange(len(a)), np.ones(len(a))
    rules = [LinearConstraint(coo_array((ones, (end, arcs))), 1, 1) for end in (a, b)]
    while True:
        found = milp(costs, constraints=rules, integrality=1, options={"mip_rel_gap": 0})
        used = found.x > 0.5
        count, part = connected_components(coo_array((ones[used], (a[used], b[used])), (n, n)))
        if count == 1:
            return costs[used].sum()
        inside = part == np.arange(count)[:, None]
        rules.append(LinearConstraint((inside[:, a] & ~inside[:, b]).astype(float), 1))


def route_along(tour, rng, closed, pin_start, pin_end, fixed):
    """Options that this tour obeys."""
    legs = legs_of(tour, closed)
    chosen = rng.permutation(len(legs))[: min(fixed, len(legs))]
    return {
        "closed": closed,
        "start": int(tour[0]) if pin_start or closed else None,
        "end": int(tour[-1]) if pin_end and len(tour) > 1 else None,
        "fixed_edges": [legs[i] for i in chosen],
    }


def graph_of(*args, **options):
    """The engine's graph for a Problem with these arguments."""
    problem = fastga.Problem(*args, **options)
    reduction = Reduction(problem, find_stops(problem))
    reduction.prepare(Team(1), bool)
    return reduction.graph


def edges_of(order):
    return {(min(leg), max(leg)) for leg in legs_of(order)}


def assert_is_tour(graph, order):
    assert sorted(order) == list(range(len(graph.mate)))
    fixed = {(a, int(b)) for a, b in enumerate(graph.mate) if a < b != NONE}
    assert fixed <= edges_of(order)


def public_file(name):
    """The file in the first folder of FASTGA_DATA that has it."""
    for folder in filter(None, os.environ.get("FASTGA_DATA", "").split(os.pathsep)):
        if (path := Path(folder, name)).exists():
            return path
    pytest.skip(f"{name} is not in FASTGA_DATA")
