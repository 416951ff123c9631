"""The best tour so far, in the user's terms."""

import math

import numpy as np

from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp.engine.arrays import Ints, Longs, Nodes
from fastga.tsp.phases import Phase
from fastga.tsp.reduction import Reduction, obeys, orient


class Incumbent:
    def __init__(self, problem: Problem, monitor: Monitor, initial: Ints | None = None) -> None:
        self.problem, self.monitor = problem, monitor
        self.tour: Ints = np.empty(0, np.int32)
        self.length: float = math.inf
        self.cost: float = math.inf
        """The engine's cost of the last order that was turned into a tour."""
        free_ends = not problem.closed and problem.start is None and problem.end is None
        self._ring = problem.replace(closed=True) if free_ends else None
        if initial is not None:
            self.consider(initial)

    def offer(self, tour: Ints) -> None:
        """Keep a route that obeys the problem, if it is the shortest yet."""
        length = self.problem.length_of(tour)
        if length < self.length or not len(self.tour):
            self.tour, self.length = tour, length

    def consider(self, tour: Ints) -> None:
        """Offer any order of the cities, if it obeys the problem."""
        if obeys(self.problem, tour):
            self.offer(orient(self.problem, tour) if self.problem.closed else tour)

    def offer_order(self, reduction: Reduction, order: Nodes, cost: float) -> None:
        if cost < self.cost:
            self.cost, tour = cost, reduction.to_tour(order)
            self.offer(self._reopened(tour))
            if reduction.problem is not self.problem:  # symmetrised, so either way may be shorter
                self.consider(self._reopened(tour[::-1].copy()))

    def report_gain(self, reduction: Reduction, phase: Phase) -> None:
        """Report a phase's best order, if it is cheaper than the last one reported."""
        if phase.lengths[0] < self.cost:
            self.report(reduction, phase.best, phase.lengths, phase.fraction)

    def report(
        self, reduction: Reduction, order: Nodes, costs: Longs = (0,), fraction: float | None = None
    ) -> None:
        """Offer an order and record it. `costs` are its own and then its population's."""
        self.offer_order(reduction, order, costs[0])
        above = np.subtract(costs, costs[0]).tolist()
        mean, worst = max(0, sum(above)) / len(above), max(above)
        self.record(mean * reduction.step, worst * reduction.step, fraction)

    def record(self, mean: float = 0.0, worst: float = 0.0, fraction: float | None = None) -> None:
        """Add a line to the history, for a population that is so far above the best tour."""
        best = float(self.length)
        self.monitor.record((best, best + mean, best + worst), self.tour.copy, fraction=fraction)

    def _reopened(self, tour: Ints) -> Ints:
        """A path with free ends, closed and cut again at its dearest leg: no local move does so."""
        if self._ring is None:
            return tour
        legs, place = self._ring.legs(tour), np.empty_like(tour)
        place[tour] = np.arange(len(tour))
        legs[place[self.problem.fixed_edges].min(axis=1)] = -np.inf
        return np.roll(tour, -1 - legs.argmax()) if legs.max() > legs[-1] else tour
