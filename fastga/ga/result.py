"""What `minimize`, `maximize` and `pareto` return."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastga.ga.evolution import Evolution
from fastga.ga.rankings.dominance import ByDominance
from fastga.ga.spaces import Space
from fastga.run import History, Monitor


@dataclass(frozen=True, eq=False, repr=False)
class OptimizeResult:
    x: Any
    """The best point ever seen. If none was feasible, the one that came closest."""
    fun: Any
    """Its score, which is infinite if it is not feasible."""
    feasible: bool
    violation: float
    """The most by which `x` exceeds a constraint."""
    nit: int
    """The number of generations after the first population."""
    nfev: int
    """The number of evaluations, including those that the cache answered."""
    calls: int
    """The number of points that the function was given."""
    population: Any
    """The last generation's points, one in each row."""
    scores: np.ndarray
    """Their scores, which are infinite if they are not feasible."""
    history: History
    method: str
    """hybrid, differential, memetic, genetic, classic, nsga2 or nsga3."""
    stop_reason: str | None
    settled: bool
    """Whether `x` comes from a population that ran until it stopped improving."""
    seconds: float
    seed: int
    space: Space
    func: Callable[[Any], Any] | None
    """The function of one point, with its `args` bound. None after ask and tell."""

    def __repr__(self) -> str:
        ending = f"; stopped: {self.stop_reason}" if self.stop_reason else ""
        answer = self._answer() if self.feasible else self._failure()
        return (
            f"{answer}\n{self.method}: {self.nit:,} generations, {self.nfev:,} evaluations, "
            f"{self.seconds:.3g} s{ending}"
        )

    def _answer(self) -> str:
        return f"fun = {self.fun:.10g} at x = {_shown(self.x)}"

    def _failure(self) -> str:
        least = f"; the least violation is {self.violation:.6g}" * (self.violation < math.inf)
        return f"no feasible point was found{least}"

    def plot(self, ax: Any = None) -> Any:
        """Draw the search with Matplotlib."""
        from fastga import plot

        return plot.result(self, ax)


class ParetoResult(OptimizeResult):
    """Here `x` and `fun` have a row for each non-dominated point, and none if none was feasible.

    The rows are in the order of the first objective, which `history` follows too.
    """

    def _answer(self) -> str:
        low, high = map(_shown, (self.fun.min(axis=0), self.fun.max(axis=0)))
        return f"{len(self.fun):,} non-dominated points, with fun from {low} to {high}"


def result_of(
    search: Evolution, monitor: Monitor, func: Callable[[Any], Any] | None, repeats: int
) -> OptimizeResult:
    search.check_found()
    ranking, population = search.ranking, search.population
    fun: Any
    if isinstance(ranking, ByDominance):
        genomes, costs = ranking.front(population)
        kind: type[OptimizeResult] = ParetoResult
        x, fun, method = search.space.decode(genomes), costs, ranking.chosen_method(costs.shape[1])
        settled = search.finished and not search.violation
    else:
        kind, x, fun, method = OptimizeResult, search.solution(), search.best, search.scheme.method
        settled = search.settled
    return kind(
        x,
        ranking.sign * fun,
        not search.violation,
        search.violation,
        search.generation,
        search.evaluations,
        search.evaluations - repeats,
        search.points(),
        ranking.sign * ranking.costs(population),
        monitor.history,
        method,
        monitor.stop_reason,
        settled,
        monitor.seconds,
        monitor.seed,
        search.space,
        func,
    )


def _shown(x: Any) -> str:
    if isinstance(x, dict):
        return "{" + ", ".join(f"{key!r}: {_shown(value)}" for key, value in x.items()) + "}"
    if isinstance(x, np.ndarray):
        return np.array2string(x, precision=6, threshold=20, separator=", ")
    return repr(x)
