"""For each kind of lazy costs, the way to find the pairs that are worth pricing.

A scout's cities are those of its ledger.
"""

from collections.abc import Callable

import numpy as np

from fastga.problem import Problem
from fastga.problem.functions import FunctionCosts
from fastga.problem.vectors import VectorCosts
from fastga.run import Monitor
from fastga.tsp.budget import Request
from fastga.tsp.engine.arrays import Floats, Ints
from fastga.tsp.engine.candidates import share_few_neighbours
from fastga.tsp.engine.known import LANDMARKS
from fastga.tsp.lazy.ledger import Ledger
from fastga.tsp.lazy.nearest import (
    Rows,
    by_locality,
    directional_pairs,
    linking_pairs,
    nearest_pairs,
    sketch,
)
from fastga.tsp.lazy.params import (
    DESCENT_NEIGHBOURS,
    DESCENT_PAIRS,
    LEAST_RECALL,
    MARKER_FACTOR,
    NEIGHBOURS,
    QUIET_SHARE,
    SCANNED_CITIES,
    TABULATED_CALLS,
    TABULATED_CITIES,
)
from fastga.tsp.params import CANDIDATES
from fastga.tsp.search import search

type Stopped = Callable[[], bool]
type Pairs = tuple[Ints, Ints]


def both_ways(parts: list[Pairs]) -> Pairs:
    a, b = np.hstack(parts)
    return np.append(a, b), np.append(b, a)


class Scout:
    tabulated = TABULATED_CITIES  # the most cities for which it is better to price every pair
    complete = False  # whether every pair that is not found at first is forbidden
    bounding = False  # whether a long edge is slow to price, and the landmarks bound it below

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.cities = ledger, np.arange(len(ledger.cities), dtype=np.int32)
        self.landmarks = np.zeros((len(self.cities), LANDMARKS))

    def landmark_rows(self, cities: Ints) -> Floats:
        return self.landmarks[cities]

    def rough_order(self, seconds: float) -> Ints:
        """Any order that is quickly found and quickly priced. It may take so long to improve it."""
        raise NotImplementedError

    def learn_nearest(self, cities: Ints, count: int, stopped: Stopped, late: Stopped) -> None:
        """Price the `count` nearest of each of these cities, among them; once `late`, fewer."""
        raise NotImplementedError

    def distances(self, city: int, stopped: Stopped = bool) -> Floats:
        """From this city to each; NaN if it was stopped."""
        costs, cities = self.ledger.costs, self.ledger.cities
        others = np.delete(cities, city)
        found = costs.price(np.full_like(others, cities[city]), others, self.ledger.team, stopped)
        return np.insert(found, city, 0)

    def place_landmarks(self, stopped: Stopped, least: int = 0) -> None:
        """Each is the city farthest from those before it."""
        city, nearest = 0, np.full(len(self.cities), np.inf)
        for k in range(LANDMARKS):
            if k >= least and stopped():
                return
            if np.isnan(distances := self.distances(city, stopped)).any():
                return
            distances[city] = distances.min()  # which may be below 0
            sizes = np.abs(distances[distances != 0])
            short = np.sort(sizes)[len(sizes) // 20] if len(sizes) else 0.0
            finite = (distances < np.inf) & (distances <= MARKER_FACTOR * short)
            self.landmarks[:, k] = np.where(finite, distances, distances[finite].max())
            nearest = np.minimum(nearest, distances)
            nearest[city] = -np.inf
            city = int(nearest.argmax())

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        """Price each city's neighbours. Once `late`, look for no more of them."""
        self.learn_nearest(self.cities, NEIGHBOURS, stopped, late)


class PointScout(Scout):
    """Cities that are near in one of the `views`, as vectors, are likely to cost little to join."""

    views: list[Rows]
    count = NEIGHBOURS  # at most, proposed for a city by each view

    def rough_order(self, seconds: float) -> Ints:
        """If the costs are very slow, a tour of the points themselves may be the best to be had."""
        points, team = sketch(self.views[0], self.cities), self.ledger.team
        order = by_locality(points, team)
        if not seconds:
            return order
        problem = Problem(points[order] / (np.abs(points).max() or 1), metric="euclidean")
        monitor = Monitor(time_limit=seconds, seed=0, threads=team.size)
        return order[search(problem, monitor, Request(generations=0))]

    def learn_nearest(self, cities: Ints, count: int, stopped: Stopped, late: Stopped) -> None:
        count, team = count * self.count // NEIGHBOURS, self.ledger.team
        pairs = [nearest_pairs(rows, cities, count, team, late) for rows in self.views]
        self.ledger.learn(*both_ways(pairs), stopped)

    def link_groups(self, late: Stopped) -> None:
        """Nearest neighbours never lead out of a cluster, so price the pairs that do."""
        ledger, team = self.ledger, self.ledger.team
        ledger.settle()
        if not late() and (group := ledger.groups(DESCENT_NEIGHBOURS)).any():
            links = [linking_pairs(rows, group, team, late) for rows in self.views]
            ledger.learn(*both_ways(links), late)
        if not late() and not share_few_neighbours(ledger.nearest(CANDIDATES)[0]):
            sketches = (sketch(rows, self.cities) for rows in self.views)
            ledger.learn(*both_ways([directional_pairs(s, team, late) for s in sketches]), late)


class VectorScout(PointScout):
    def __init__(self, ledger: Ledger, costs: VectorCosts) -> None:
        super().__init__(ledger)
        self.views = [lambda cities: costs.vectors(ledger.cities[cities])]
        # The straight distance ranks pairs only roughly as another norm does.
        self._straight = costs.metric not in ("manhattan", "chebyshev")
        self.count *= 1 if self._straight else 2

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        super().survey(stopped, late)
        if not self._straight:
            descend(self.ledger, late)
        self.link_groups(late)


class FunctionScout(PointScout):
    """The coordinates may mean little to the function, so the landmarks propose pairs too."""

    count = DESCENT_NEIGHBOURS

    def __init__(self, ledger: Ledger, costs: FunctionCosts) -> None:
        super().__init__(ledger)
        self.views = [lambda cities: costs.points[ledger.cities[cities]], self.landmark_rows]
        self.tabulated = TABULATED_CITIES if costs.parallel else TABULATED_CALLS

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        super().survey(late, late)
        self.ledger.check_symmetry(late, step=5)
        descend(self.ledger, late)
        if len(self.cities) <= SCANNED_CITIES and self._recall(late) < LEAST_RECALL:
            found = [self._nearest(city, late) for city in self.cities.tolist() if not late()]
            a, b = self.cities[: len(found)].repeat(NEIGHBOURS), np.ravel(found).astype(np.int32)
            self.ledger.learn(*both_ways([(a, b)]), stopped)
        self.link_groups(late)

    def _nearest(self, city: int, stopped: Stopped) -> Ints:
        distances = np.roll(self.distances(city, stopped), -city)  # so that ties go to many cities
        return (distances[1:].argsort(kind="stable")[:NEIGHBOURS] + 1 + city) % len(distances)

    def _recall(self, stopped: Stopped) -> float:
        """The share of the cheapest edges, in a few whole rows, for which one as cheap is known."""
        known = self.ledger.nearest(5)[1]
        found = []
        for city in self.cities[1 :: 1 + len(self.cities) // 6]:
            cheapest = np.sort(np.delete(self.distances(city, stopped), city))[:5]
            found.append(~(known[city] > cheapest[-1] + 1e-9 * abs(cheapest[-1])))
        return float(np.mean(found))


def descend(ledger: Ledger, stopped: Stopped) -> None:
    """Price the neighbours of neighbours until few are nearer (Dong, Charikar and Li 2011)."""
    n, before = len(ledger.cities), None
    while not stopped() and len(ledger) < DESCENT_PAIRS * n * (2 - ledger.symmetric):
        ledger.settle()
        near, _ = ledger.nearest(DESCENT_NEIGHBOURS)
        new = near >= 0 if before is None else (near[:, :, None] != before[:, None]).all(axis=2)
        if new.mean() < 10 * QUIET_SHARE:
            break
        for rows in np.array_split(np.arange(n, dtype=np.int32), 1 + n // 5000):
            city, first, second = np.nonzero(new[rows, :, None] | new[near[rows]])
            a, b = rows[city], near[near[rows[city], first], second]
            if not stopped():
                ledger.learn(*both_ways([(a, b)]), stopped)
        before = near
    ledger.settle()
