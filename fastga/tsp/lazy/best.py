"""The best tour by its exact costs, and the monitor through which a round reports to it."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from fastga.problem import Problem
from fastga.problem.lazy import LazyCosts, add_up
from fastga.run import Monitor
from fastga.run.checkpoint import State
from fastga.tsp.engine.arrays import Floats, Ints
from fastga.tsp.lazy.scouts import Scout
from fastga.tsp.params import EXACT_STOPS, GRACE_SECONDS
from fastga.tsp.reduction import obeys, orient


def distinct_cities(problem: Problem, costs: LazyCosts) -> tuple[Ints, Ints]:
    """The cities to search on, and for each of the problem's, which of those stands for it.

    Cities at one place would fill each other's lists of neighbours. The first stands for them all,
    but for those that a rule refers to.
    """
    cities = np.arange(len(problem), dtype=np.int32)
    if len(problem) <= EXACT_STOPS or (sites := costs.sites()) is None:
        return cities, cities
    pins = problem.start, problem.end, None if problem.end is None else 0
    ruled = [pin for pin in pins if pin is not None] + problem.fixed_edges.ravel().tolist()
    sites = sites.copy()
    sites[ruled] = -1 - cities[ruled]
    _, first, inverse = np.unique(sites, return_index=True, return_inverse=True)
    kept = np.sort(first)
    return kept.astype(np.int32), kept.searchsorted(first[inverse]).astype(np.int32)


class Best:
    """A `tour` has all the problem's cities, and an `order` has those of the ledger."""

    def __init__(self, problem: Problem, monitor: Monitor, scout: Scout, stand_in: Ints) -> None:
        self.problem, self.monitor, self.scout, self._stand_in = problem, monitor, scout, stand_in
        self.tour: Ints = np.empty(0, np.int32)
        self.legs: Floats = np.empty(0)
        self.length = math.inf
        self._rank, self._deadline = (math.inf, math.inf), math.inf

    def to_tour(self, order: Ints) -> Ints:
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        return place[self._stand_in].argsort(kind="stable").astype(np.int32)

    def to_order(self, tour: Ints) -> Ints:
        order = self._stand_in[tour]
        return order[self.scout.ledger.cities[order] == tour]

    def edges(self, order: Ints) -> tuple[Ints, Ints]:
        count = len(order) - (not self.problem.closed or len(order) == 1)
        return order[:count], np.roll(order, -1)[:count]

    def offer(self, tour: Ints, stopped: Callable[[], bool] = bool) -> None:
        """Keep a route that obeys the problem, if it has fewer forbidden edges or is shorter."""
        (a, b), marks = self.edges(self._stand_in[tour]), self.scout.landmarks
        if self.scout.bounding and np.abs(marks[a] - marks[b]).max(axis=1).sum() > self.length:
            return  # each leg of a poor tour takes a long search
        legs = self.scout.ledger.price(a, b, stopped, report=True)
        rank = int(np.isinf(legs).sum()), add_up(legs[legs < np.inf])
        if rank < self._rank and not np.isnan(legs).any():
            self.tour, self.legs, self.length, self._rank = tour, legs, add_up(legs), rank

    def consider(self, tour: Ints | None) -> None:
        """Offer any order of the cities, if it obeys the problem."""
        if tour is not None and obeys(self.problem, tour):
            self.offer(orient(self.problem, tour) if self.problem.closed else tour)

    def record(self, above: Any = (0, 0, 0), fraction: float | None = None) -> None:
        self.monitor.record(np.add(self.length, above), self.tour.copy, fraction=fraction)

    def stopped(self) -> bool:
        """Whether to stop now. A very short time limit is let run over, as in any search."""
        reason = self.monitor.stop_reason
        return self.monitor.seconds > GRACE_SECONDS if reason == "time_limit" else bool(reason)

    def overdue(self) -> bool:
        """Whether there is no time even to price a round's last tour. One is always priced."""
        monitor = self.monitor
        if monitor.stop_reason == "interrupted":
            self._deadline = min(self._deadline, monitor.seconds + 0.5)
        deadline = min(self._deadline, 1.02 * monitor.time_limit + GRACE_SECONDS)
        return len(self.tour) > 0 and monitor.seconds > deadline


class RoundMonitor(Monitor):
    """What one round's search takes for its monitor. It has a clock and a seed of its own.

    The history and the callback get the best exact length, never one that holds a guess. The tours
    of a `quick` round have many guesses and are soon improved on, so they are not priced for that.
    """

    def __init__(
        self,
        best: Best,
        own_state: Callable[[], State],
        resumed: State | None,
        quick: bool,
        **options: Any,
    ) -> None:
        super().__init__(threads=best.monitor.threads, **options)
        self._best, self._own_state, self._resumed = best, own_state, resumed
        self._offered = -math.inf if quick else math.inf
        if resumed is not None and "lazy.elapsed" in resumed:
            self._started -= float(resumed["lazy.elapsed"])

    @property
    def stop_reason(self) -> str | None:
        return self._best.monitor.stop_reason or super().stop_reason

    @property
    def own_reason(self) -> str | None:
        return self._reason

    def record(
        self,
        scores: Any,
        solution: Callable[[], Any],
        population: Callable[[], Any] | None = None,
        fraction: float | None = None,
    ) -> None:
        best = self._best
        if scores[0] < self._offered or not len(best.tour):
            self._offered = scores[0]
            best.offer(best.to_tour(solution()), best.overdue)
        best.record(np.subtract(scores, scores[0]) if scores[0] < math.inf else (0, 0, 0), fraction)

    def resume(self, identity: Iterable[object]) -> State | None:
        return self._resumed

    def save(self, state: Callable[[], State], final: bool = False) -> None:
        def whole_state() -> State:
            return state() | self._own_state() | {"lazy.elapsed": self.seconds}

        self._best.monitor.save(whole_state, final)
