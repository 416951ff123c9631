"""A problem as a symmetric cycle with integer costs that never exceed the user's, once scaled.

It is made from the problem itself, not from the search's reduction, so that no route is shorter
than its cycle here. Nodes are numbered along a tour, so most sets are a few runs of numbers.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.limits import MAX_EXACT
from fastga.metrics import METRICS, Norm, Rounding, distance, embed, embedded_distance
from fastga.problem import Problem
from fastga.tsp.engine.arrays import Flags, Floats, Ints, Longs
from fastga.tsp.reduction import find_stops
from fastga.tsp.reduction.routes import has_dummy, orient, required_edges

TOLERANCE = 1e-9  # of a proof, as a share of the sum of the legs' sizes, if costs are not whole
TOUR_BITS = 52  # a tour's cost has at most so many, which leaves room for sums of duals
USELESS = 2 ** (TOUR_BITS + 1)
"""Costs are clipped to this. No route with such an edge is shorter than the model's own."""


class Instance(NamedTuple):
    """What kernels need for the cost of any edge."""

    city: Longs
    """Each node's city. The dummy node's is `cities`; a city's way in is ~city."""
    cities: int
    directed: bool
    scale: float
    matrix: Floats
    points: Floats
    norm: int
    rounding: int


class Space(NamedTuple):
    """Points in three dimensions whose distance, less `slack`, is at most the cost of an edge."""

    points: Floats
    norm: int
    factor: float
    slack: float


class Goal(NamedTuple):
    cutoff: int
    """The bound that proves the best tour optimal or, if it is infinite, that all routes are."""
    tour_cost: float


class Edges(NamedTuple):
    ends: Longs
    cost: Longs
    fixed: Flags

    def take(self, chosen: Longs | Flags) -> Self:
        return type(self)(self.ends[chosen], self.cost[chosen], self.fixed[chosen])

    def plus(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self, other, strict=True)))


@inline
def scaled(instance: Instance, value: float) -> int:
    """The scale is a power of two, so the product is exact."""
    return int(np.floor(min(value * instance.scale, USELESS)))


@helper
def cost(instance: Instance, a: int, b: int) -> int:
    i, j = instance.city[a], instance.city[b]
    if instance.directed:
        if (i < 0) == (j < 0):
            return USELESS
        i, j = max(i, j), ~min(i, j)
    if i == j or max(i, j) == instance.cities:
        return 0
    if len(instance.matrix):
        return scaled(instance, instance.matrix[i, j])
    return scaled(instance, distance(instance.points, i, j, instance.norm, instance.rounding))


@inline
def least_cost(instance: Instance, space: Space, dx: float, dy: float, dz: float) -> int:
    """Of an edge whose ends are at least so far apart on each axis."""
    apart = embedded_distance(space.norm, 1.0, dx, dy, dz)
    return scaled(instance, max(0.0, apart * space.factor - space.slack))


@kernel
def _fill_costs(instance: Instance, ends: Longs, costs: Longs) -> None:
    for e in range(len(ends)):
        costs[e] = cost(instance, ends[e, 0], ends[e, 1])


def _size(problem: Problem, tour: Ints) -> Fraction | None:
    """The sum of the legs' sizes, if it is finite."""
    size = float(np.abs(problem.legs(tour)).sum())
    return Fraction(size) if size < math.inf else None


def optimal_bound(problem: Problem, tour: Ints) -> int | float:
    """The bound that is claimed for a tour that another method has proved optimal."""
    length, size = problem.length(tour), _size(problem, tour)
    return length if problem.integral or size is None else length - TOLERANCE * size


class Units:
    """The way between lengths and the model's integers, for routes no longer than `tour`."""

    def __init__(self, problem: Problem, tour: Ints) -> None:
        self.problem, n, facts = problem, len(problem), problem.survey
        lowest, highest = (Fraction(facts.lowest), Fraction(facts.highest)) if facts else (0, 0)
        size = _size(problem, tour)
        self._longest = n * highest  # of the finite routes, if the tour is not one
        # No sum of the sizes of a shorter route's legs is larger.
        reach = (self._longest if size is None else size) - 2 * n * lowest
        bits = reach.numerator.bit_length() - reach.denominator.bit_length() + 1
        self.scale = Fraction(2) ** min(TOUR_BITS - bits, 1000)
        # A length is a sum of floats, and a huge whole cost is rounded to a float in the matrix.
        exact = problem.integral and min(reach, max(highest, -lowest)) < MAX_EXACT // 2
        self._margin = 0 if exact else reach * n / 2**52
        self.floor = math.floor(n * lowest * self.scale)
        """No cycle costs less."""

    def goal(self, tour: Ints) -> Goal:
        if (size := _size(self.problem, tour)) is None:
            return Goal(math.floor((self._longest + self._margin) * self.scale) + 1, math.inf)
        length = Fraction(self.problem.length(tour))
        if self.problem.integral:
            cutoff = math.floor((length - 1 + self._margin) * self.scale) + 1
        else:
            cutoff = math.ceil((length - size * Fraction(TOLERANCE) + self._margin) * self.scale)
        return Goal(cutoff, float(length * self.scale))

    def length(self, bound: int) -> int | float:
        """A length that no route beats, if no cycle costs less than `bound`."""
        least = bound / self.scale - self._margin
        least = least if self.floor else max(least, Fraction(0))
        if self.problem.integral:
            return math.ceil(least)
        near = float(least)
        return near if near <= least else math.nextafter(near, -math.inf)


class Model:
    """An open path gains a dummy node, which is node 0. An asymmetric city becomes two nodes."""

    def __init__(self, problem: Problem, tour: Ints) -> None:
        self.problem, self.units, n = problem, Units(problem, tour), len(problem)
        self._twin = _twins(problem)
        city = np.append(np.full(int(has_dummy(problem)), n), tour).astype(np.int64)
        city = city[self._twin[city] == city]
        place, ties = self._places(city), required_edges(problem)
        if problem.symmetric:
            required = place[ties]
        else:
            city, required = np.stack([~city, city], 1).ravel(), 2 * place[ties] + (1, 0)
            required = np.vstack([required, np.arange(len(city)).reshape(-1, 2)])
        self.n, nothing = len(city), np.empty((0, 0))
        self.space = Space(np.empty((0, 3)), 0, 0.0, 0.0)
        costs: tuple[Any, ...] = (problem.matrix, nothing, 0, 0)
        if problem.matrix is None:
            assert problem.points is not None and problem.metric is not None
            costs = (
                nothing,
                np.require(problem.points, float, ["C", "W"]),
                *map(int, METRICS[problem.metric]),
            )
            self.space = _space(problem.points[np.minimum(city, n - 1)], problem.metric)
        self.instance = Instance(city, n, not problem.symmetric, float(self.units.scale), *costs)

        nodes = np.arange(self.n)
        self.tour = self.edges(np.vstack([required, np.stack([nodes, np.roll(nodes, 1)], 1)]))
        """The tour's edges. They include all that a route must have."""
        places = self._keys(self.tour.ends).searchsorted(self._keys(required))
        self.tour.fixed[places] = True
        # A fixed edge may cost less than the metric says, as a stroke does.
        given = problem.costs.between(*problem.fixed_edges.T.copy()).astype(np.float64)
        given = np.minimum(given, USELESS / self.instance.scale) * self.instance.scale
        self.tour.cost[places[: len(given)]] = np.floor(given)
        if not (problem.closed or has_dummy(problem)):  # from the path's end back to its start
            self.tour.cost[places[len(given)]] = 0

    def _places(self, cities: Longs) -> Longs:
        """Where each city, or else its twin, is among these."""
        place = np.empty_like(self._twin)
        place[cities] = np.arange(len(cities))
        return place[self._twin]

    def _keys(self, ends: Longs) -> Longs:
        return np.minimum(*ends.T) * self.n + np.maximum(*ends.T)

    def edges(self, ends: Longs) -> Edges:
        """The distinct edges among these pairs of nodes."""
        keys = np.sort(self._keys(ends))
        ends = np.stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], self.n), 1)
        edges = Edges(ends, np.empty(len(ends), np.int64), np.zeros(len(ends), np.bool_))
        _fill_costs(self.instance, ends, edges.cost)
        return edges

    def to_tour(self, cycle: Longs) -> Ints:
        """The route for an order of the nodes that begins with node 0."""
        city = self.instance.city[cycle]
        if self.instance.directed:
            city = city[1::2] if cycle[1] == 1 else city[:0:-2]
        return orient(self.problem, self._places(city).argsort(kind="stable").astype(np.int32))


def _twins(problem: Problem) -> Longs:
    """The city that stands for each: one for all free cities at a point, if that loses nothing.

    That rests on the triangle inequality, which rounded metrics break. So does the haversine
    formula, by more than the margin, near opposite points of the globe.
    """
    twin = np.arange(len(problem) + has_dummy(problem))
    if problem.points is None or problem.metric is None:
        return twin
    norm, rounding = METRICS[problem.metric]
    if rounding != Rounding.NONE or (
        norm == Norm.HAVERSINE
        and np.linalg.norm(np.ptp(embed(problem.points, problem.metric).points, axis=0)) > 1.9
    ):
        return twin
    cities, bounds, two_ended, _ = find_stops(problem)
    sizes = np.diff(bounds)
    twin[cities] = np.where(two_ended.repeat(sizes), cities, cities[bounds[:-1]].repeat(sizes))
    return twin


def _space(points: Floats, metric: str) -> Space:
    """Further coordinates only add to a distance. The margins cover the embedding's rounding."""
    placed, norm, factor, _ = embed(points[:, :3], metric)
    slack = 1.0 if METRICS[metric].rounding != Rounding.NONE else 1e-9 * (norm == Norm.HAVERSINE)
    padded = np.zeros((len(points), 3))
    padded[:, : placed.shape[1]] = placed
    return Space(padded, int(norm), factor * (1 - 1e-6), slack)
