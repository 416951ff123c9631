"""For each kind of lazy costs, the way to find the pairs that are worth pricing.

A scout's cities are those of its ledger.
"""

from collections.abc import Callable

import numpy as np

from fastga.problem.functions import FunctionCosts
from fastga.problem.vectors import VectorCosts
from fastga.tsp.engine.arrays import Floats, Ints
from fastga.tsp.engine.known import LANDMARKS
from fastga.tsp.lazy.ledger import Ledger
from fastga.tsp.lazy.nearest import by_locality, nearest_pairs, sketch
from fastga.tsp.lazy.params import (
    DESCENT_NEIGHBOURS,
    DESCENT_PAIRS,
    LEAST_RECALL,
    NEIGHBOURS,
    QUIET_SHARE,
    SCANNED_CITIES,
    TABULATED_CALLS,
    TABULATED_CITIES,
)

Stopped = Callable[[], bool]
Pairs = tuple[Ints, Ints]


class Scout:
    tabulated = TABULATED_CITIES  # the most cities for which it is better to price every pair
    complete = False  # whether every pair that is not found at first is forbidden
    bounding = False  # whether the landmarks are sure to give lower bounds

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.cities = ledger, np.arange(len(ledger.cities), dtype=np.int32)
        self.landmarks = np.zeros((len(self.cities), LANDMARKS))

    def rough_order(self) -> Ints:
        """Any order that is quickly found and quickly priced."""
        raise NotImplementedError

    def neighbours(self, cities: Ints, count: int, stopped: Stopped) -> Pairs:
        """Pairs that are likely to hold the `count` nearest of each of these cities, among them."""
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
            finite = distances < np.inf
            self.landmarks[:, k] = np.where(finite, distances, distances[finite].max())
            nearest = np.minimum(nearest, distances)
            nearest[city] = -np.inf
            city = int(nearest.argmax())

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        """Price each city's neighbours. Once `late`, look for no more of them."""
        self.ledger.learn(*self.neighbours(self.cities, NEIGHBOURS, late), stopped)


class VectorScout(Scout):
    def __init__(self, ledger: Ledger, costs: VectorCosts) -> None:
        super().__init__(ledger)
        self._rows = lambda cities: costs.vectors(ledger.cities[cities])
        self._straight = costs.metric not in ("manhattan", "chebyshev")

    def rough_order(self) -> Ints:
        return by_locality(sketch(self._rows, self.cities), self.ledger.team)

    def neighbours(self, cities: Ints, count: int, stopped: Stopped) -> Pairs:
        # The straight distance ranks pairs only roughly as another norm does.
        count *= 1 if self._straight else 3
        return nearest_pairs(self._rows, cities, count, self.ledger.team, stopped)

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        super().survey(stopped, late)
        if not self._straight:
            descend(self.ledger, late)


class FunctionScout(Scout):
    """The coordinates may mean little to the function, so the landmarks propose pairs too."""

    def __init__(self, ledger: Ledger, costs: FunctionCosts) -> None:
        super().__init__(ledger)
        self._rows = lambda cities: costs.points[ledger.cities[cities]]
        self.tabulated = TABULATED_CITIES if costs.parallel else TABULATED_CALLS

    def rough_order(self) -> Ints:
        return by_locality(sketch(self._rows, self.cities), self.ledger.team)

    def neighbours(self, cities: Ints, count: int, stopped: Stopped) -> Pairs:
        views = self._rows, self.landmarks.__getitem__
        count, team = min(count, DESCENT_NEIGHBOURS), self.ledger.team
        a, b = np.hstack([nearest_pairs(rows, cities, count, team, stopped) for rows in views])
        return np.append(a, b), np.append(b, a)

    def survey(self, stopped: Stopped, late: Stopped) -> None:
        self.ledger.learn(*self.neighbours(self.cities, NEIGHBOURS, late), late)
        descend(self.ledger, late)
        if len(self.cities) <= SCANNED_CITIES and self._recall(late) < LEAST_RECALL:
            found = [
                self._nearest(city, NEIGHBOURS, late) for city in self.cities.tolist() if not late()
            ]
            a, b = self.cities[: len(found)].repeat(NEIGHBOURS), np.ravel(found).astype(np.int32)
            self.ledger.learn(np.append(a, b), np.append(b, a), stopped)

    def _nearest(self, city: int, count: int, stopped: Stopped) -> Ints:
        distances = np.roll(self.distances(city, stopped), -city)  # so that ties go to many cities
        return (distances[1:].argsort(kind="stable")[:count] + 1 + city) % len(distances)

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
                ledger.learn(np.append(a, b), np.append(b, a), stopped)
        before = near
    ledger.settle()
