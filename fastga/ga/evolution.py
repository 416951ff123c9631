"""One search from generation to generation: its population, its restarts and its best point."""

import math

import numpy as np

from fastga.ga.codes import SAMPLING
from fastga.ga.populations.base import Population, Summary, summarise_in_numpy
from fastga.ga.populations.cma_es.population import CmaPopulation
from fastga.ga.populations.genetic.population import GeneticPopulation
from fastga.ga.populations.genetic.reference import ReferencePopulation
from fastga.ga.populations.shade.population import ShadePopulation
from fastga.ga.scheme import Scheme
from fastga.run import Monitor

MIN_GAIN = 1e-10  # a smaller relative improvement does not keep a search going
ROUNDING = 1e-13  # a smaller relative spread of costs is rounding error
MIN_PROMISE = 1e-3  # restart if the spread of costs is a smaller share of the gap to the best ever
MAX_LAG = 0.85  # restart if a population has used this share of all evaluations, and is behind
MAX_ALL_NAN = 20_000  # evaluations; a function that has given only NaN by then is taken as broken


class Evolution:
    """Call `breed`, fill the `child_costs` of what it returns, call `accept`, and repeat.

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

        self.population_best = math.inf  # since the last restart
        self.age = self.idle = 0  # generations since that restart, and since `population_best`
        self.finished = False  # whether the population has converged or stalled

        # The best of the populations that have finished.
        self.incumbent, self.incumbent_genome = math.inf, self.best_genome.copy()
        self.failed_restarts = 0  # populations in a row that did not improve on it
        self.confirmed = False  # whether one of those found it again

    def breed(self) -> Population:
        """Make the next children. Until they are accepted, the search is as it was."""
        key = self._key + self.generation + 1
        if self.generation < 0 or (self.finished and self.scheme.restarts):
            return self._random_population(np.random.default_rng((key, SAMPLING)))
        for step in self.population.steps:
            step(key)
        return self.population

    def accept(self, offspring: Population, evaluations: int) -> Summary:
        """End the generation, and return the lowest, mean and highest cost of the survivors."""
        if self.generation >= 0 and offspring is self.population:
            summary = offspring.survive()
            self.age += 1
        else:
            summary = self._restart(offspring)
        self.generation += 1
        self.evaluations += evaluations

        low = summary[0]
        if not low >= self.best:  # lower, or one of them is NaN
            self._note_best(low)
        if low < self.population_best and self._improves(low, self.population_best):
            self.population_best, self.idle = low, 0
        else:
            self.idle += 1
        due = offspring.interval and self.age and not self.age % offspring.interval
        done = due and (not offspring.review() or self._is_flat(summary) or self._lags(low))
        if not self.best < math.inf and self.scheme.restarts:
            self.finished = True  # there is nothing to select for, so sample afresh
        elif (done or self.idle >= offspring.patience) and not self.finished:
            self._finish()
        return summary

    @property
    def settled(self) -> bool:
        """Whether the best point comes from a population that finished, and was not cut off."""
        return math.isfinite(self.incumbent) and self._is_incumbent(self.best, self.best_genome)

    def solution(self) -> np.ndarray:
        """The best point ever seen; any point while there is none."""
        found = self.best == self.best
        return self.space.decode(self.best_genome if found else self.population.parents[0])

    def points(self) -> np.ndarray:
        return self.space.decode(self.population.parents)

    def check_found(self) -> None:
        if self.best != self.best:
            raise ValueError(f"every fitness value is NaN, in {self.evaluations:,} evaluations")

    def new_population(self, restarts: int, size: int | None = None) -> Population:
        kind, usual = self.scheme.population(restarts)
        size, operators = size or usual, self.scheme.operators
        if operators is None:
            return (CmaPopulation if kind == "cma_es" else ShadePopulation)(self.space, size)
        genetic = GeneticPopulation if self.scheme.backend == "numba" else ReferencePopulation
        return genetic(self.space, size, operators, self._maximize, self._threads)

    def _next_restart(self) -> int:
        """Populations without a finite cost are not counted, so that they do not grow."""
        return self.restarts + (self.generation < 0 or self.best < math.inf)

    def _random_population(self, rng: np.random.Generator) -> Population:
        """Uniform points miss a feasible region in a corner, and moderate values in a wide box.

        So in those two cases, every second population is drawn at many scales.
        """
        population = self.new_population(number := self._next_restart())
        if self.generation >= 0 and not self.best < math.inf:
            multiscale = self.generation % 2 == 0
        else:
            multiscale = self.space.wide and not self.scheme.operators and number % 2 == 0
        sample = self.space.sample_multiscale if multiscale else self.space.sample
        given = self.scheme.initial[: None if self.generation < 0 else 0]
        population.children[: len(given)] = given
        population.children[len(given) :] = sample(rng, population.size - len(given))
        return population

    def _restart(self, population: Population) -> Summary:
        if self.best < math.inf and not (population.child_costs < math.inf).any():
            # Selection needs at least one feasible point.
            population.children[0], population.child_costs[0] = self.best_genome, self.best
        population.initialise()
        self.restarts = self._next_restart()
        self.population, self.finished = population, False
        self.age, self.idle, self.population_best = 0, 0, math.inf
        return summarise_in_numpy(population.costs)

    def _finish(self) -> None:
        self.finished = True
        if self.settled:
            self.failed_restarts += 1
            row = np.nan_to_num(self.population.costs, nan=math.inf).argmin()
            self.confirmed |= self._is_incumbent(self.population_best, self.population.parents[row])
        else:
            self.failed_restarts, self.confirmed = 0, False
        self.incumbent, self.incumbent_genome[:] = self.best, self.best_genome

    def _note_best(self, low: float) -> None:
        if low == low:
            self.best = low
            self.best_genome[:] = self.population.parents[(self.population.costs == low).argmax()]
        elif self.evaluations >= MAX_ALL_NAN:
            self.check_found()

    def _improves(self, cost: float, other: float) -> bool:
        return cost + MIN_GAIN * abs(cost) + self.tolerance < other

    def _is_incumbent(self, cost: float, genome: np.ndarray) -> bool:
        """Near a cost of 0 no relative test can tell, so the points are compared too."""
        differs = self._improves(cost, self.incumbent) or self._improves(self.incumbent, cost)
        slack = 1e6 * self.space.resolution
        return not differs or np.allclose(genome, self.incumbent_genome, MIN_GAIN, slack)

    def _lags(self, low: float) -> bool:
        share = self.age * self.population.size / self.evaluations
        return low > self.best == self.incumbent and share > MAX_LAG

    def _is_flat(self, summary: Summary) -> bool:
        """Whether the costs are too alike to lead to a better point, unless most are NaN."""
        low, _, high = summary
        spread = max(ROUNDING * abs(low), MIN_PROMISE * (low - self.best), self.tolerance)
        costs = self.population.costs
        return high - low <= spread < math.inf and 2 * int(np.isnan(costs).sum()) <= len(costs)
