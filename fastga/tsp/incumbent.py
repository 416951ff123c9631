"""The best tour so far, in the user's terms."""

import math

import numpy as np

from fastga.run import Monitor
from fastga.tsp.engine.arrays import Ints, Longs, Nodes
from fastga.tsp.problem import Problem
from fastga.tsp.reduction import Reduction


class Incumbent:
    def __init__(self, problem: Problem, monitor: Monitor) -> None:
        self.problem, self.monitor = problem, monitor
        self.tour: Ints = np.empty(0, np.int32)
        self.length: float = math.inf
        self.cost: float = math.inf
        """The engine's cost for the last order that was worth turning into a tour."""

    def offer(self, tour: Ints) -> None:
        length = self.problem.length(tour)
        if length < self.length or not len(self.tour):
            self.tour, self.length = tour, length

    def report(
        self, reduction: Reduction, order: Nodes, costs: Longs = (0,), fraction: float | None = None
    ) -> None:
        """Give the monitor a line of history: `costs` are `order`'s and then the population's."""
        if costs[0] < self.cost:
            self.cost = costs[0]
            self.offer(reduction.to_tour(order))
        best, above = float(self.length), np.subtract(costs, costs[0]).tolist()
        mean, worst = max(0, sum(above)) / len(above), max(above)
        scores = best, best + mean / reduction.unit, best + worst / reduction.unit
        self.monitor.record(scores, self.tour.copy, fraction=fraction)
