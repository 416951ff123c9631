"""What `minimize` and `maximize` return."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fastga.ga.evolution import Evolution
from fastga.ga.spaces import Space
from fastga.run import History, Monitor


@dataclass(frozen=True, eq=False, repr=False)
class OptimizeResult:
    x: np.ndarray
    """The best point ever seen."""
    fun: float
    """Its score."""
    nit: int
    """The number of generations after the first population."""
    nfev: int
    population: np.ndarray
    """The last generation's points, one in each row."""
    scores: np.ndarray
    """Their scores."""
    history: History
    method: str
    """hybrid, differential, genetic or classic."""
    stop_reason: str | None
    settled: bool
    """Whether `x` comes from a population that ran until it stopped improving."""
    seconds: float
    seed: int
    space: Space
    func: Callable[[np.ndarray], float] | None
    """The function of one point, with its `args` bound. None after ask and tell."""

    @classmethod
    def of(
        cls, search: Evolution, monitor: Monitor, func: Callable[[np.ndarray], float] | None
    ) -> Self:
        search.check_found()
        return cls(
            search.solution(),
            monitor.sign * search.best,
            search.generation,
            search.evaluations,
            search.points(),
            monitor.sign * search.population.costs,
            monitor.history,
            search.scheme.method,
            monitor.stop_reason,
            search.settled,
            monitor.seconds,
            monitor.seed,
            search.space,
            func,
        )

    def __repr__(self) -> str:
        x = np.array2string(self.x, precision=6, threshold=20, separator=", ")
        ending = f"; stopped: {self.stop_reason}" if self.stop_reason else ""
        return (
            f"fun = {self.fun:.10g} at x = {x}\n"
            f"{self.method}: {self.nit:,} generations, {self.nfev:,} evaluations, "
            f"{self.seconds:.3g} s{ending}"
        )

    def plot(self, ax: Any = None) -> Any:
        """Draw the search with Matplotlib."""
        from fastga import plot

        return plot.result(self, ax)
