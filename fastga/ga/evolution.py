"""One search from generation to generation: its population, its restarts and its best point."""

import math
from typing import Any

import numpy as np

from fastga.ga.codes import DESCENDING, SAMPLING
from fastga.ga.descent import Descents
from fastga.ga.fitness.objective import Tables
from fastga.ga.populations.base import Population, Summary
from fastga.ga.populations.cma_es.population import CmaPopulation
from fastga.ga.populations.genetic.population import GeneticPopulation
from fastga.ga.populations.genetic.reference import ReferencePopulation
from fastga.ga.populations.memetic.population import MemeticPopulation
from fastga.ga.populations.mixture.population import MixturePopulation
from fastga.ga.populations.shade.population import ShadePopulation
from fastga.ga.projection import projection_for
from fastga.ga.rankings.dominance import ByDominance
from fastga.ga.rankings.feasibility import ByFeasibility
from fastga.ga.rankings.score import Ranking
from fastga.ga.scheme import Scheme
from fastga.run import Monitor

MIN_GAIN = 1e-10  # a smaller relative improvement does not keep a search going
ROUNDING = 1e-13  # a smaller relative spread of costs is rounding error
MIN_PROMISE = 1e-3  # restart if the spread of costs is a smaller share of the gap to the best ever
MAX_LAG = 0.85  # restart if a population has used this share of all evaluations, and is behind
MAX_ALL_NAN = 20_000  # evaluations; a function that has given only NaN by then is taken as broken
KINDS = {
    "cma_es": CmaPopulation,
    "shade": ShadePopulation,
    "mixture": MixturePopulation,
    "memetic": MemeticPopulation,
}


def _ranking(scheme: Scheme, sign: float) -> Ranking:
    task = scheme.task
    if task.signs is not None:
        return ByDominance(task.signs, task.constraints, scheme.method)
    return ByFeasibility(sign, task.constraints) if task.constraints else Ranking(sign)


class Evolution:
    """Call `breed`, score the `children` of what it returns, call `accept`, and repeat.

    The lowest cost is the best. Costs that differ by at most `tolerance` count as equal when it
    judges whether a population has finished.
    """

    population: Population
    """The last generation that was accepted."""

    def __init__(self, scheme: Scheme, monitor: Monitor, tolerance: float = 0.0) -> None:
        self.space = space = scheme.space
        self.scheme, self.tolerance = scheme, tolerance
        self._maximize, self._threads = monitor.sign < 0, monitor.threads
        self._key = int(np.random.SeedSequence(monitor.seed).generate_state(1, np.uint64)[0]) >> 2
        self.generation, self.evaluations, self.restarts = -1, 0, -1
        self.best, self.best_genome = math.nan, np.zeros(space.genes, space.dtype)
        self.violation = math.inf  # the least; until it is 0, `best_genome` is the one that has it
        self.ranking = _ranking(scheme, monitor.sign)
        constrained = bool(scheme.task.constraints)
        self.descents = Descents(space, constrained) if scheme.descends else None
        self._project = projection_for(scheme.task.constraints, scheme.descends)

        self.population_best = math.inf  # since the last restart
        self.age = self.idle = 0  # generations since that restart, and since `population_best`
        self.finished = False  # whether the population has converged or stalled

        # The best of the populations that have finished.
        self.incumbent, self.incumbent_genome = math.inf, self.best_genome.copy()
        self.failed_restarts = 0  # populations in a row that did not improve on it
        self.confirmed = False  # whether one of those found it again

    def breed(self) -> Population:
        """Make the next children. Until they are accepted, the search is as it was."""
        key, task = self._key + self.generation + 1, self.scheme.task
        if self.descents and self.descents.stage:
            offspring = Population(self.space, np.empty_like(self.descents.points))
            offspring.children[:] = self.descents.points
        else:
            if self.generation < 0 or (self.finished and self.scheme.restarts):
                offspring = self._random_population(np.random.default_rng((key, SAMPLING)))
            else:
                offspring = self.population
                for step in offspring.steps:
                    step(key)
            if self._project:
                self._project(offspring.children)
        if task.repair:
            task.repair(offspring.children)
        return offspring

    def accept(self, offspring: Population, tables: Tables, evaluations: int) -> Summary:
        """End the generation, and return the lowest, mean and highest cost of the survivors."""
        ranking = self.ranking
        ranking.enter(offspring, tables)
        if self.descents and self.descents.stage:
            return self._descend(self.descents, offspring, evaluations)
        if self.generation >= 0 and offspring is self.population:
            summary = ranking.survive(offspring)
            self.age += 1
        else:
            summary = self._restart(offspring)
        self.generation += 1
        self.evaluations += evaluations

        low = summary[0]
        if self.violation or not low >= self.best:
            self._note_best(*ranking.leader(offspring, low))
        if improved := low < self.population_best and self._improves(low, self.population_best):
            self.population_best = low
        self.idle = 0 if ranking.advances(offspring, self.age, improved) else self.idle + 1
        due = offspring.interval and self.age and not self.age % offspring.interval
        done = due and (not offspring.review() or self._is_spent(summary))
        if self.violation == math.inf and self.scheme.restarts:
            self.finished = True  # there is nothing to select for, so sample afresh
        elif (done or self.idle >= offspring.patience) and not self.finished:
            self._finish()
        elif self.descents and not self.finished and self.evaluations >= self.descents.due:
            rng = np.random.default_rng((self._key + self.generation, DESCENDING))
            starts = self.best_genome, offspring.parents[offspring.costs.argsort(kind="stable")[0]]
            self.descents.start(*starts, rng, self.evaluations, self.best)
        return summary

    def _descend(self, descents: Descents, probes: Population, evaluations: int) -> Summary:
        ranking = self.ranking
        self.generation += 1
        self.evaluations += evaluations
        summary, values = ranking.probe(probes)
        self._note_best(*ranking.leader(probes, summary[0]))
        descents.learn(probes.children, values)
        if not descents.stage:
            descents.end(self.evaluations, self.best)
        return summary

    @property
    def settled(self) -> bool:
        """Whether the best point comes from a population that finished, and was not cut off."""
        return math.isfinite(self.incumbent) and self._is_incumbent(self.best, self.best_genome)

    def solution(self) -> Any:
        """The best point ever seen, or the non-dominated ones; any point while there is none."""
        if isinstance(self.ranking, ByDominance):
            return self.space.decode(self.ranking.front(self.population)[0])
        found = self.best == self.best
        return self.space.decode(self.best_genome if found else self.population.parents[0])

    def points(self) -> Any:
        return self.space.decode(self.population.parents)

    def check_found(self) -> None:
        if self.best != self.best:
            raise ValueError(f"every fitness value is NaN, in {self.evaluations:,} evaluations")

    def new_population(self, restarts: int, size: int | None = None) -> Population:
        kind, usual = self.scheme.population(restarts)
        size, operators = size or usual, self.scheme.operators
        if operators is None:
            return KINDS[kind](self.space, size)
        genetic = GeneticPopulation if self.scheme.backend == "numba" else ReferencePopulation
        return genetic(self.space, size, operators, self._maximize, self._threads)

    def _next_restart(self) -> int:
        """Populations without a finite cost are not counted, so that they do not grow."""
        return self.restarts + (self.generation < 0 or self.violation < math.inf)

    def _random_population(self, rng: np.random.Generator) -> Population:
        """Uniform points miss a feasible region in a corner, and moderate values in a wide box.

        So in those two cases, every second population is drawn at many scales. So is the start of
        every second walker, which could not cross a plateau of random bits that all score 0.
        """
        population = self.new_population(number := self._next_restart())
        if self.generation >= 0 and self.violation == math.inf:
            multiscale = self.generation % 2 == 0
        else:
            wide = self.space.wide and not self.scheme.operators
            multiscale = (wide or self.scheme.method == "memetic") and number % 2 == 0
        sample = self.space.sample_multiscale if multiscale else self.space.sample
        given = self.scheme.initial[: None if self.generation < 0 else 0]
        population.children[: len(given)] = given
        population.children[len(given) :] = sample(rng, population.size - len(given))
        if self.generation >= 0:
            population.inherit(self.population, rng)
        return population

    def _restart(self, population: Population) -> Summary:
        lost = self.ranking.scalar and not (population.child_costs < math.inf).any()
        if lost and self.best < math.inf:
            # Selection needs at least one feasible point.
            population.children[0], population.child_costs[0] = self.best_genome, self.best
        summary = self.ranking.initialise(population)
        self.restarts = self._next_restart()
        self.population, self.finished = population, False
        self.age, self.idle, self.population_best = 0, 0, math.inf
        return summary

    def _finish(self) -> None:
        self.finished = True
        if self.settled:
            row = np.nan_to_num(self.population.costs, nan=math.inf).argmin()
            again = self._is_incumbent(self.population_best, self.population.parents[row])
            self.confirmed |= again
            # A population that is too small collapses anywhere, so its failure says nothing.
            self.failed_restarts += again or not self.scheme.undersized
        else:
            self.failed_restarts, self.confirmed = 0, False
        self.incumbent, self.incumbent_genome[:] = self.best, self.best_genome

    def _note_best(self, violation: float, cost: float, genome: np.ndarray) -> None:
        if cost != cost:
            if self.evaluations >= MAX_ALL_NAN:
                self.check_found()
        elif violation < self.violation or not cost >= self.best:  # lower, or the first number
            self.violation, self.best, self.best_genome[:] = violation, cost, genome

    def _improves(self, cost: float, other: float) -> bool:
        return cost + MIN_GAIN * abs(cost) + self.tolerance < other

    def _is_incumbent(self, cost: float, genome: np.ndarray) -> bool:
        """Near a cost of 0 no relative test can tell, so the points are compared too."""
        differs = self._improves(cost, self.incumbent) or self._improves(self.incumbent, cost)
        slack = 1e6 * self.space.resolution
        return not differs or np.allclose(genome, self.incumbent_genome, MIN_GAIN, slack)

    def _is_spent(self, summary: Summary) -> bool:
        return self.population.converges and (self._is_flat(summary) or self._lags(summary[0]))

    def _lags(self, low: float) -> bool:
        share = self.age * self.population.size / self.evaluations
        return low > self.best == self.incumbent and share > MAX_LAG

    def _is_flat(self, summary: Summary) -> bool:
        """Whether the costs are too alike to lead to a better point, unless most are NaN."""
        low, _, high = summary
        spread = max(ROUNDING * abs(low), MIN_PROMISE * (low - self.best), self.tolerance)
        costs = self.population.costs
        return high - low <= spread < math.inf and 2 * int(np.isnan(costs).sum()) <= len(costs)
