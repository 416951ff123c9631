"""From the pairs that are priced to the costs that a round searches on, and back."""

from collections.abc import Callable

import numpy as np

from fastga.tsp.engine.arrays import Ints
from fastga.tsp.engine.candidates import share_few_neighbours
from fastga.tsp.engine.known import new_table
from fastga.tsp.lazy.nearest import by_locality, sketch
from fastga.tsp.lazy.params import (
    ABSENT_STRETCH,
    END_NEIGHBOURS,
    FORBIDDEN_FACTOR,
    LOCAL_SHARE,
    MARKER_FACTOR,
    NEIGHBOURS,
    OFFSET_QUANTILE,
)
from fastga.tsp.lazy.scouts import Scout
from fastga.tsp.params import CANDIDATES
from fastga.tsp.reduction.guesses import GuessedCosts
from fastga.tsp.reduction.symmetry import nearly_symmetric


class Guesser:
    """What the settled pairs say. Costs count from the lowest, which changes all tours alike."""

    def __init__(self, scout: Scout) -> None:
        self.scout, self.ledger = scout, scout.ledger
        self._near, prices = self.ledger.nearest(NEIGHBOURS)
        known = prices < np.inf
        self._lowest = float(prices[known].min()) if known.any() else 0.0
        self._radii = np.where(known, prices - self._lowest, 0).max(axis=1)
        positive = self._radii[self._radii > 0]
        self._typical = float(np.median(positive)) if len(positive) else 1.0
        self._radii[~known[:, 0]] = self._typical
        self._points = sketch(scout.landmark_rows, scout.cities)

    def costs(self, stretch: float, offset: float, symmetric: bool) -> GuessedCosts:
        """Each guess is multiplied by `stretch`, and `offset` is added to it."""
        scout, (a, b, costs) = self.scout, self.ledger.pairs()
        costs, finite, radii = costs - self._lowest, costs < np.inf, self._radii
        dearest = max(costs[finite].max(initial=0), self._typical)
        if scout.complete:
            stretch, offset, radii = ABSENT_STRETCH, offset + FORBIDDEN_FACTOR * dearest, 0 * radii
            usable = finite & self._two_way(a, b) if symmetric else finite
            forbidden, a, b, costs = offset, a[usable], b[usable], costs[usable]
        else:
            forbidden = FORBIDDEN_FACTOR * (dearest + offset + np.ptp(scout.landmarks))
        pairs, landmarks = (a, b, costs.clip(max=forbidden)), stretch * scout.landmarks
        table = new_table(pairs, symmetric, landmarks, stretch * radii, offset, forbidden)
        return GuessedCosts(table, self._points, symmetric, self._typical)

    def learn(
        self, a: Ints, b: Ints, searched: GuessedCosts, stopped: Callable[[], bool]
    ) -> tuple[int, float]:
        """Price the edges of a round's tour, and those that could replace its long ones.

        Returns how many of its edges were guesses, and the amount by which those fell short.
        """
        ledger, guessed = self.ledger, ~self.ledger.is_settled(a, b)
        costs = ledger.price(a, b, stopped) - self._lowest
        if self.scout.complete:
            return int(np.isinf(costs).sum()), 0.0
        guesses = searched.between(a[guessed], b[guessed])
        errors = np.where(
            costs[guessed] < MARKER_FACTOR * self._typical, costs[guessed] - guesses, 3 * guesses
        )
        long = guessed | (costs > np.maximum(self._radii[a], self._radii[b]))
        a, b = a[long], b[long]
        if len(a) and not stopped():
            self.scout.learn_nearest(np.union1d(a, b), END_NEIGHBOURS, stopped, stopped)
        if not self.scout.bounding and not stopped():
            # A long edge between two groups may be shorter from a neighbour of either end.
            near_a, near_b = (self._near[end, :END_NEIGHBOURS].ravel() for end in (a, b))
            a, b = a.repeat(END_NEIGHBOURS), b.repeat(END_NEIGHBOURS)
            ledger.learn(np.append(a, near_a), np.append(near_b, b), stopped)
        shortfall = np.quantile(errors, OFFSET_QUANTILE) if len(errors) else 0.0
        return len(errors), max(0.0, float(shortfall))

    def is_local(self) -> bool:
        """Whether the points keep most neighbours together, as a partition needs."""
        n = len(self._points)
        cell = np.empty(n, np.int64)
        cell[by_locality(self._points, self.ledger.team)] = 16 * np.arange(n) // n
        return bool((cell[self._near] == cell[:, None]).mean() >= LOCAL_SHARE)

    def lacks_geometry(self) -> bool:
        return share_few_neighbours(self._near[:, :CANDIDATES])

    def _two_way(self, a: Ints, b: Ints) -> np.ndarray:
        return self.ledger.settled.find(self.ledger.keys(b, a)) < np.inf

    def symmetry_helps(self, finite: bool) -> bool:
        """Whether a search that takes directed costs as symmetric gives a good start.

        It does if most short edges cost about the same both ways. It is also far quicker to find a
        tour of a sparse matrix, if there is no `finite` one yet and most roads are two-way.
        """
        if self.ledger.symmetric:
            return False
        if self.scout.complete and not finite:
            return bool(self._two_way(*self.ledger.pairs()[:2]).mean() >= 0.5)
        cities, near = self.scout.cities[:: 1 + len(self._near) // 1000], self._near[:, :5]
        a, b, ledger = cities.repeat(5), near[cities].ravel(), self.ledger
        there, back = ledger.settled.find(ledger.keys(a, b)), ledger.settled.find(ledger.keys(b, a))
        return nearly_symmetric(there.reshape(-1, 5), back.reshape(-1, 5))
