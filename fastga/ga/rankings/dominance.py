"""The ranking for several objectives: by front, and within a front for the sake of spread."""

from functools import cache

import numpy as np

from fastga.ga.constraints import Constraints
from fastga.ga.populations.base import Population
from fastga.ga.rankings.feasibility import ByFeasibility
from fastga.ga.rankings.niches import niche_levels
from fastga.jit import allocating_kernel, kernel
from fastga.ops.crowding import crowding_distances
from fastga.ops.dominance import front_ranks, sorted_orders
from fastga.ops.permutation_rows import copy_row

ARCHIVE = 1000  # non-dominated points that are kept besides the population, or as many as it has
HUGE = 1e290  # larger costs count as equal
GRADES = 64  # of crowding, within a front, that mating tells apart
REVIEW = 40  # generations between two measurements of progress
MIN_ADVANCE = 2e-4  # of the front, as a share of its extent
DIRECTIONS = 50  # in which that is measured


class ByDominance(ByFeasibility):
    """NSGA-II (Deb and others 2002) or NSGA-III (Deb and Jain 2014), as `method` says.

    Any other method is settled by the number of objectives. Children that no member dominates go
    into an archive, which drops the dominated and then the oldest.
    """

    def __init__(self, sign: np.ndarray, constraints: Constraints | None, method: str) -> None:
        super().__init__(sign, constraints)
        self.method = method
        self.count = 0  # of the rows of the archive that are in use
        self.archive, self.archived = np.empty((0, 0)), np.empty((0, 0))  # genomes and their costs
        self.marker = np.empty((0, 0))  # the costs of the population when it last advanced

    def advances(self, population: Population, age: int, improved: bool) -> bool:
        if super().advances(population, age, False):
            return True
        if age % REVIEW or not (front := self._feasible(population)[1]).size:
            return False
        if advanced := not self.marker.size or _advance(self.marker, front) > MIN_ADVANCE:
            self.marker = front
        return advanced

    def costs(self, population: Population) -> np.ndarray:
        values = population.values[:, population.size :]
        return np.where(values[0] > 0, np.inf, values[1:]).T

    def front(self, population: Population) -> tuple[np.ndarray, np.ndarray]:
        """The non-dominated genomes and their costs, a row for each, by the first objective."""
        rows, costs = self._feasible(population)
        kept = self._pruned(population.size)
        costs = np.hstack([costs, self.archived[:, kept]])
        genomes = np.vstack([population.parents[rows], self.archive[kept]])
        best = _nondominated(costs)
        return genomes[best], costs[:, best].T

    def _feasible(self, population: Population) -> tuple[np.ndarray, np.ndarray]:
        values = population.values[:, population.size :]
        return (rows := np.flatnonzero(values[0] == 0)), values[1:, rows]

    def _objectives(self, scores: np.ndarray) -> int:
        m, earlier = scores.shape[1], len(self.archived)
        if m < 2 or (earlier and m != earlier):
            wanted = earlier or "two or more"
            raise ValueError(f"the function must give {wanted} objectives, not {m}")
        if len(self._signs) not in (1, m):
            raise ValueError(f"maximize has {len(self._signs)} entries, for {m} objectives")
        return int(m)

    def chosen_method(self, objectives: int) -> str:
        usual = "nsga2" if objectives == 2 else "nsga3"
        return self.method if self.method in ("nsga2", "nsga3") else usual

    def _rank(self, population: Population, allowed: float) -> None:
        size, costs = population.size, _constrained(population.values, allowed)
        niches = self.chosen_method(len(costs)) == "nsga3"
        order = sorted_orders(costs, 1)[0]
        fronts = front_ranks(costs, order, True)
        if niches and (levels := niche_levels(costs, fronts, size, HUGE)) is not None:
            population.all_costs[:] = levels * (2 * size) + np.arange(2 * size)
        else:
            # Within a front of two objectives, the second falls as the first rises.
            two = len(costs) == 2
            orders = np.array([order, order[::-1]]) if two else sorted_orders(costs, len(costs))
            _grade(fronts, crowding_distances(costs, orders, fronts, size), population.all_costs)
        self._archive(population, fronts, allowed > 0)

    def _archive(self, population: Population, fronts: np.ndarray, lenient: bool) -> None:
        size = population.size
        if not self.archived.size:
            room = 2 * max(ARCHIVE, size) + size
            self.archive = np.zeros((room, population.space.genes), population.space.dtype)
            self.archived = np.zeros((len(population.values) - 1, room))
        if self.count + size > len(self.archive):
            self.count = len(kept := self._pruned(size))
            self.archive[: self.count] = self.archive[kept]
            self.archived[:, : self.count] = self.archived[:, kept]
        entrants = population.children, population.values, fronts, lenient
        self.count = _collect(*entrants, self.archive, self.archived, self.count)

    def _pruned(self, size: int) -> np.ndarray:
        return np.sort(_nondominated(self.archived[:, : self.count]))[-max(ARCHIVE, size) :]


def _nondominated(costs: np.ndarray) -> np.ndarray:
    """The positions of the first front, without copies, by the first objective."""
    costs = np.ascontiguousarray(costs)
    order = sorted_orders(costs, 1)[0]
    return order[front_ranks(costs, order, True)[order] == 0]  # type: ignore[no-any-return]


def _advance(old: np.ndarray, new: np.ndarray) -> float:
    """The fall of the R2 indicator (Hansen and Jaszkiewicz 1998), on the scale of the new front."""
    old, new = old.clip(-HUGE, HUGE), new.clip(-HUGE, HUGE)
    ideal = np.minimum(old.min(axis=1), new.min(axis=1))[:, None]
    extent = new.max(axis=1, keepdims=True) - ideal
    weights = _directions(len(new)) / np.where(extent > 0, extent, 1.0)
    return _mean_shortfall(old - ideal, weights) - _mean_shortfall(new - ideal, weights)


@cache
def _directions(objectives: int) -> np.ndarray:
    return np.random.default_rng(0).dirichlet(np.ones(objectives), DIRECTIONS).T.copy()


def _mean_shortfall(gaps: np.ndarray, weights: np.ndarray) -> float:
    worst = weights[0, :, None] * gaps[0]
    for weight, gap in zip(weights[1:], gaps[1:], strict=True):
        np.maximum(worst, weight[:, None] * gap, out=worst)
    return float(worst.min(axis=1).mean())


@allocating_kernel
def _constrained(values: np.ndarray, allowed: float) -> np.ndarray:
    """Costs under which the feasible dominate the rest, and less violation dominates more."""
    costs = np.empty((len(values) - 1, values.shape[1]))
    for point in range(values.shape[1]):
        feasible = values[0, point] <= allowed
        for k in range(len(costs)):
            feasible &= values[1 + k, point] < np.inf
            costs[k, point] = min(max(values[1 + k, point], -HUGE), HUGE)
        if not feasible:
            for k in range(len(costs)):
                costs[k, point] = HUGE * (800 + min(np.log(values[0, point]), 800.0))
    return costs


@kernel
def _grade(fronts: np.ndarray, distances: np.ndarray, ranks: np.ndarray) -> None:
    """Rank by front and then by distance. The points without a distance come last."""
    count = len(ranks)
    last = 2**52 // count
    for point in range(count):
        grade = int((GRADES - 1) / (1 + 0.1 * count * max(distances[point], 0.0)))
        level = last if distances[point] < 0 else min(fronts[point] * GRADES + grade, last - 1)
        ranks[point] = level * count + point


@kernel
def _collect(
    children: np.ndarray,
    values: np.ndarray,
    fronts: np.ndarray,
    lenient: bool,
    archive: np.ndarray,
    archived: np.ndarray,
    count: int,
) -> int:
    """Add the feasible children of the first front. If `lenient`, that may hold infeasible ones."""
    for row in range(len(children)):
        if not values[0, row] and (lenient or not fronts[row]):
            copy_row(children[row], archive[count])
            for k in range(len(archived)):
                archived[k, count] = values[1 + k, row]
            count += 1
    return count
