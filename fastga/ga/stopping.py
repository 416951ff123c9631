"""When a search ends, apart from the clock, the callback and Ctrl-C, which its monitor watches."""

import math
from typing import TypedDict, Unpack

from fastga.checks import number, whole
from fastga.ga.evolution import Evolution
from fastga.run import Monitor

# A search that ends by itself restarts until so many populations in a row have found nothing
# better, or it has used so many evaluations for each gene. With a target it tries harder.
FAILED_RESTARTS, FAILED_RESTARTS_WITH_TARGET = 4, 20
EFFORT, EFFORT_WITH_TARGET = 20_000, 500_000
MEMETIC_RESTARTS = 10  # count as one, as most are short descents
MAX_INFEASIBLE = 100_000  # evaluations without a finite cost, after which it gives up


class LimitOptions(TypedDict, total=False):
    generations: int | None
    evaluations: int | None
    patience: int | None
    unchanged: int | None
    tolerance: float | None
    early_stop: bool


def _count(name: str, value: int | None, least: int) -> float:
    if isinstance(value, float) and value.is_integer():  # as in evaluations=1e6
        value = int(value)
    return math.inf if value is None else whole(name, value, least)


class Limits:
    def __init__(self, monitor: Monitor, **options: Unpack[LimitOptions]) -> None:
        self.generations = _count("generations", options.get("generations"), 0)
        self.evaluations = _count("evaluations", options.get("evaluations"), 1)
        self.patience = _count("patience", options.get("patience"), 1)
        self.unchanged = _count("unchanged", options.get("unchanged"), 1)
        tolerance = options.get("tolerance")
        self.tolerance = 0.0 if tolerance is None else number("tolerance", tolerance, 0)
        self.watching = min(self.patience, self.unchanged) < math.inf
        self._capped = min(self.generations, self.evaluations, monitor.time_limit) < math.inf
        self.early_stop = options.get("early_stop") or not (self.watching or self._capped)
        self._has_target = monitor.target is not None
        # The best cost ever and a generation's best cost, each with the generation that set it.
        self.marks: tuple[float, ...] = (math.inf, 0, math.nan, 0)

    def fraction(self, search: Evolution) -> float | None:
        """The share of the planned work that is done, if any was planned."""
        if min(self.generations, self.evaluations) == math.inf:
            return None
        steps = search.generation / max(1, self.generations)
        return max(steps, search.evaluations / self.evaluations)

    def reached(self, search: Evolution, low: float | None) -> str | None:
        """The reason to stop, if any. `low` is the best cost of a generation not yet reported."""
        now = search.generation
        if self.watching:
            record, record_at, level, level_at = self.marks
            if low is not None:
                if low < record - self.tolerance:
                    record, record_at = low, now
                if not (low == level or abs(low - level) <= self.tolerance):
                    level, level_at = low, now
                self.marks = record, record_at, level, level_at
            if now - level_at >= self.unchanged:
                return "unchanged"
            if now - record_at >= self.patience:
                return "patience"
        if now >= self.generations:
            return "generations"
        if search.evaluations >= self.evaluations:
            return "evaluations"
        return self._instead_of_restart(search) if self.early_stop and search.finished else None

    def _instead_of_restart(self, search: Evolution) -> str | None:
        """The reason to stop now that a population has finished, if any."""
        restarts = search.scheme.restarts
        if search.best == -math.inf:
            return "unbounded"
        if not search.best < math.inf:
            trying = restarts and (self._capped or search.evaluations < MAX_INFEASIBLE)
            return None if trying else "infeasible"
        tries = FAILED_RESTARTS_WITH_TARGET if self._has_target else FAILED_RESTARTS
        if search.scheme.method == "memetic":
            tries *= MEMETIC_RESTARTS
        if not restarts or search.failed_restarts >= tries:
            return "converged"
        effort = EFFORT_WITH_TARGET if self._has_target else EFFORT
        if search.evaluations < effort * search.space.genes:
            return None
        return "converged" if search.confirmed else None if self._capped else "evaluations"
