"""The ranking under constraints: feasible points by their costs, then the others by violation.

Points that violate little count as feasible while few are (the epsilon constrained method; Takahama
and Sakai 2006), so the costs guide a population along an equality before it has reached it.

A rank is given to a population as `level * len(all_costs) + position`. A survivor's rank then says
where it came from, and its values can follow it whichever way the population selects.
"""

import math
from collections.abc import Callable

import numpy as np

from fastga.ga.constraints import Constraints
from fastga.ga.fitness.objective import Tables, padded
from fastga.ga.populations.base import Population, Summary, summarise
from fastga.ga.rankings.score import Ranking
from fastga.jit import allocating_kernel, kernel

LENIENCY = 0.5  # at least this share of the parents counts as feasible
MIN_RELIEF = 1e-3  # a smaller relative fall of the violation is no progress


class ByFeasibility(Ranking):
    scalar = False

    def __init__(self, sign: float | np.ndarray, constraints: Constraints | None) -> None:
        super().__init__(sign)
        self.constraints, self._signs = constraints, np.array(sign, np.float64, ndmin=1)
        self.scales = np.empty(0)  # of the constraints, so that their units do not matter
        self.least = math.inf  # the lowest violation in this population
        self.excess = np.empty((0, 0))
        """How far each of the last children exceeds each constraint."""
        self._leader = math.inf, math.nan, 0

    def enter(self, offspring: Population, tables: Tables) -> None:
        size, scores = offspring.size, tables[0]
        if self.constraints:
            excess = self.constraints.excess(offspring.children[: len(scores)], tables[1:])
            self.excess = padded(excess, size)
            if len(self.scales) != excess.shape[1]:
                magnitudes = np.where(np.isfinite(excess), abs(excess), 0).mean(axis=0)
                self.scales = np.where(magnitudes > 0, magnitudes, 1.0)
        elif len(self.excess) != size:
            self.excess = np.empty((size, 0))
        scores = padded(scores, size).reshape(size, -1)
        if len(offspring.values) != 1 + scores.shape[1]:
            offspring.values = np.full((1 + self._objectives(scores), 2 * size), math.inf)
        self._leader = _assess(scores, self._signs, self.excess, self.scales, offspring.values)

    def initialise(self, population: Population) -> Summary:
        self.least = math.inf
        return self._select(
            population, population.values[0, : population.size], population.initialise
        )

    def survive(self, population: Population) -> Summary:
        return self._select(population, population.values[0, population.size :], population.survive)

    def leader(self, population: Population, low: float) -> tuple[float, float, np.ndarray]:
        """The best child, which need not have survived. Its violation is its largest excess."""
        violation, cost, row = self._leader
        return violation, cost, population.children[row]

    def advances(self, population: Population, age: int, improved: bool) -> bool:
        if self.least and (least := population.values[0].min()) < (1 - MIN_RELIEF) * self.least:
            self.least = least
            return True
        return improved

    def costs(self, population: Population) -> np.ndarray:
        violations, costs = population.values[:2, population.size :]
        return np.where(violations > 0, math.inf, costs)

    def witnesses(
        self, population: Population, genome: np.ndarray, cost: float
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        rows, values = population.costs.argsort()[[0, -1]], population.values[:, population.size :]
        return [(population.parents[row], values[:, row]) for row in rows]

    def values_of(self, genomes: np.ndarray, tables: Tables) -> np.ndarray:
        scores = tables[0].reshape(1, -1)
        excess = (
            self.constraints.excess(genomes, tables[1:]) if self.constraints else np.empty((1, 0))
        )
        if excess.shape[1] != len(self.scales):
            return np.empty(0)
        _assess(scores, self._signs, excess, self.scales, values := np.empty((1 + scores.size, 1)))
        return values[:, 0]

    def probe(self, brood: Population) -> tuple[Summary, np.ndarray]:
        brood.costs[:] = np.arange(brood.size)
        values = np.column_stack([brood.values[1, : brood.size], self.excess])
        return _follow(brood.costs, brood.values, self._leader[1]), values

    def _objectives(self, scores: np.ndarray) -> int:
        return 1

    def _rank(self, population: Population, allowed: float) -> None:
        """Fill `all_costs`. A violation up to `allowed` counts as none."""
        violations, costs = population.values
        order = np.lexsort(
            (costs, np.where((violations <= allowed) & (costs < math.inf), 0, violations))
        )
        population.all_costs[order] = np.arange(len(order)) * len(order) + order

    def _select(
        self, population: Population, violations: np.ndarray, select: Callable[[], object]
    ) -> Summary:
        allowed = 0.0
        if self.constraints:
            place = int(LENIENCY * len(violations))
            allowed = min(np.partition(violations, place)[place], 1e300)
        self._rank(population, allowed)
        select()
        return _follow(population.costs, population.values, self._leader[1])


@kernel
def _assess(
    scores: np.ndarray,
    signs: np.ndarray,
    excess: np.ndarray,
    scales: np.ndarray,
    values: np.ndarray,
) -> tuple[float, float, int]:
    """Write the children's values. Return the best one's largest excess, first cost and row.

    A point that meets the constraints, but has a cost that is NaN or infinite, ranks last.
    """
    least, lowest, leader, known = np.inf, np.inf, 0, False
    for row in range(len(scores)):
        total = largest = 0.0
        for k in range(len(scales)):
            if not excess[row, k] <= 0:
                over = excess[row, k] if excess[row, k] > 0 else np.inf
                total, largest = total + max(over / scales[k], 1e-300), max(largest, over)
        for k in range(scores.shape[1]):
            values[1 + k, row] = cost = scores[row, k] * signs[k % len(signs)]
            known |= cost == cost
            if not (cost < np.inf or total):
                total = largest = np.inf
        values[0, row] = total
        if largest < least or (not largest and values[1, row] < lowest):
            least, lowest, leader = largest, np.inf if largest else values[1, row], row
    return least, lowest if known or least < np.inf else np.nan, leader


@allocating_kernel
def _follow(ranks: np.ndarray, values: np.ndarray, best_child: float) -> Summary:
    """Give the parents the values of the members that their `ranks` name, and summarise them."""
    size = len(ranks)
    sources, moved = np.empty(size, np.int64), np.empty(size)
    for row in range(size):
        sources[row] = np.int64(ranks[row]) % (2 * size)
    for k in range(len(values)):
        for row in range(size):
            moved[row] = values[k, sources[row]]
        for row in range(size):
            values[k, size + row] = moved[row]
    for row in range(size):
        moved[row] = np.inf if values[0, size + row] else values[1, size + row]
    low, mean, high = summarise(moved)
    return best_child if best_child < low else low, mean, high
