"""The pairs that have been priced. None is priced twice."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastga.jit import kernel
from fastga.jit.threads import Team
from fastga.problem.lazy import ROUNDING, LazyCosts
from fastga.tsp.engine.arrays import Floats, Ints, Longs, insert


class PairCosts(NamedTuple):
    """Pairs as sorted keys, origin times the number of cities plus destination, and their costs."""

    keys: Longs = np.empty(0, np.int64)
    costs: Floats = np.empty(0)

    def find(self, keys: Longs) -> Floats:
        """NaN for a pair that is not here."""
        if not len(self.keys):
            return np.full(len(keys), np.nan)
        at = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.costs[at], np.nan)

    def merged(self, other: PairCosts) -> PairCosts:
        at = self.keys.searchsorted(other.keys)
        keys, costs = np.insert(self.keys, at, other.keys), np.insert(self.costs, at, other.costs)
        return PairCosts(keys, costs)


class Ledger:
    """Its city i is the problem's `cities[i]`.

    A round of the search sees the `settled` pairs, and those in `fresh` wait for the next. Pairs
    that were priced only to report a tour are kept apart, so that no round depends on when tours
    were reported, or on whether the run was resumed.
    """

    def __init__(self, costs: LazyCosts, cities: Ints, team: Team) -> None:
        self.costs, self.cities, self.team = costs, cities, team
        self.symmetric = costs.symmetric
        self.settled = self.fresh = self._reported = PairCosts()

    def __len__(self) -> int:
        return len(self.settled.keys) + len(self.fresh.keys)

    def keys(self, a: Ints, b: Ints) -> Longs:
        if self.costs.symmetric and self.costs.proven:
            a, b = np.minimum(a, b), np.maximum(a, b)
        return a.astype(np.int64) * len(self.cities) + b

    def price(
        self, a: Ints, b: Ints, stopped: Callable[[], bool] = bool, report: bool = False
    ) -> Floats:
        """The exact cost from each a to its b, or NaN if it was stopped before that."""
        keys, places = np.unique(self.keys(a, b), return_inverse=True)
        costs = np.fmin(self.settled.find(keys), self.fresh.find(keys))
        unlearnt = np.flatnonzero(np.isnan(costs))
        costs[unlearnt] = self._reported.find(keys[unlearnt])
        new = np.flatnonzero(np.isnan(costs))
        origins, destinations = self.cities[np.array(np.divmod(keys[new], len(self.cities)))]
        costs[new] = self.costs.price(origins, destinations, self.team, stopped)
        entered = new if report else unlearnt
        if len(entered := entered[~np.isnan(costs[entered])]):
            priced = PairCosts(keys[entered], costs[entered])
            if report:
                self._reported = self._reported.merged(priced)
            else:
                self.fresh = self.fresh.merged(priced)
        return costs[places]

    def learn(self, a: Ints, b: Ints, stopped: Callable[[], bool]) -> None:
        """Price these pairs, in only one direction if the other seems to cost the same."""
        a, b = a[a != b], b[a != b]
        if self.symmetric:
            a, b = np.minimum(a, b), np.maximum(a, b)
        self.price(a, b, stopped)

    def enter(self, a: Ints, b: Ints, costs: Floats) -> None:
        """Learn pairs whose costs are already at hand."""
        keys, first = np.unique(self.keys(a, b), return_index=True)
        new = np.isnan(self.settled.find(keys)) & np.isnan(self.fresh.find(keys))
        self.fresh = self.fresh.merged(PairCosts(keys[new], costs[first[new]]))

    def is_settled(self, a: Ints, b: Ints) -> np.ndarray:
        costs = self.settled.find(self.keys(a, b))
        if self.symmetric and not self.costs.proven:
            costs = np.fmin(costs, self.settled.find(self.keys(b, a)))
        return ~np.isnan(costs)

    def settle(self) -> None:
        self.settled, self.fresh = self.settled.merged(self.fresh), PairCosts()

    def pairs(self) -> tuple[Ints, Ints, Floats]:
        """The settled origins, destinations and costs, without any city's cost to itself."""
        a, b = (part.astype(np.int32) for part in np.divmod(self.settled.keys, len(self.cities)))
        return a[a != b], b[a != b], self.settled.costs[a != b]

    def check_symmetry(self, stopped: Callable[[], bool], step: int | None = None) -> None:
        """If some pair refutes a symmetry that was only sampled, price every pair both ways.

        It looks at the pairs that are known both ways, and at each `step`-th of the others.
        """
        if not self.symmetric or self.costs.proven:
            return
        self.settle()
        a, b, there = self.pairs()
        back = self.settled.find(self.keys(b, a))
        if step is not None:
            back[::step] = self.price(b[::step], a[::step], stopped)
        if not np.allclose(there[~np.isnan(back)], back[~np.isnan(back)], ROUNDING, 0):
            self.symmetric = False
            self.price(b, a, stopped)
        self.settle()

    def nearest(self, count: int) -> tuple[Ints, Floats]:
        """Each city's cheapest settled neighbours, either way; padded with itself at inf."""
        near = np.arange(len(self.cities), dtype=np.int32)[:, None].repeat(count, axis=1)
        costs = np.full(near.shape, np.inf)
        _keep_nearest(*self.pairs(), near, costs)
        return near, costs

    def groups(self, count: int) -> Ints:
        """The connected components of the graph of each city's `count` cheapest neighbours."""
        group = np.arange(len(self.cities), dtype=np.int32)
        _unite(self.nearest(count)[0], group)
        return group


@kernel
def _unite(near: Ints, parent: Ints) -> None:
    """Union-find (Rem's method), in which a parent is always the lower city."""
    for city in range(len(near)):
        for other in near[city]:
            a, b = city, other
            while parent[a] != parent[b]:
                a, b = (a, b) if parent[a] > parent[b] else (b, a)
                above, parent[a] = parent[a], parent[b]
                a = above
    for city in range(len(near)):
        parent[city] = parent[parent[city]]


@kernel
def _keep_nearest(a: Ints, b: Ints, costs: Floats, near: Ints, prices: Floats) -> None:
    count = near.shape[1]
    for i in range(len(costs)):
        for city, other in ((a[i], b[i]), (b[i], a[i])):
            end = count if costs[i] < prices[city, -1] else 0
            for k in range(end):  # a pair that is listed already gives up its place, if dearer
                if near[city, k] == other:
                    end = k + 1 if costs[i] < prices[city, k] else 0
            if end:
                insert(near[city], prices[city], end, other, costs[i])
