"""The trials of a comparison, as tables, as tidy rows and as plots."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import median
from typing import Any

import numpy as np
lazy import pandas
lazy from matplotlib.axes import Axes

from fastga import checks
from fastga.comparison import profiles
from fastga.comparison.gaps import BEST_FOUND, BOUND, PROOF, Gaps, Reference, Run, reference_of
from fastga.comparison.kinds.base import Instance
from fastga.comparison.ranking import Ranking
from fastga.comparison.tables import MISSING, Cells, Table, marks, without_blank_columns
from fastga.comparison.trials import Trial, excess, median_curve

GAPS_TO = (PROOF, BOUND, BEST_FOUND)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Table):
    """Prints as a table, with a row for each instance and solver."""

    trials: Sequence[Trial]
    interrupted: bool = False
    """Whether Ctrl-C ended the comparison; only finished trials are kept."""
    failures: Mapping[Run, BaseException] = field(default_factory=dict)
    """The exception of each run that failed, by instance, solver and seed."""
    measure: str = "length"
    """What was compared: "length", "cost" or "score"."""
    _instances: Mapping[str, Instance] = field(default_factory=dict)  # that can be bounded
    _gaps: dict[str | None, Gaps] = field(default_factory=dict, init=False)

    columns = ("instance", "solver", "seed", "length", "excess", "seconds")

    def groups(self) -> dict[str, dict[str, list[Trial]]]:
        """The trials by instance, then by solver."""
        groups: dict[str, dict[str, list[Trial]]] = {}
        for trial in self.trials:
            groups.setdefault(trial.instance, {}).setdefault(trial.solver, []).append(trial)
        return groups

    def curves(self, instance: str) -> dict[str, tuple[Any, Any, Any]]:
        """For each solver: times, the median length at each, and its excess or else None."""
        curves = {}
        for solver, trials in self.groups()[instance].items():
            (seconds, lengths), first = median_curve(trials), trials[0]
            curves[solver] = seconds, lengths, excess(lengths, first.best_known, first.maximize)
        return curves

    def summary(self) -> list[dict[str, Any]]:
        """For each instance and solver: the best and median length, the spread from best to worst,
        the median's excess in percent (None if no best length is known) and the median seconds.
        """
        return [
            _summarise(trials) for solvers in self.groups().values() for trials in solvers.values()
        ]

    def rows(self) -> list[dict[str, Any]]:
        """For each trial: instance, solver, seed, length, excess and seconds."""
        return [{column: getattr(t, column) for column in self.columns} for t in self.trials]

    def to_pandas(self) -> pandas.DataFrame:
        return super().to_pandas().astype({"excess": float})

    def ranking(self, *, gaps_to: str | None = None, confidence: float = 0.95) -> Ranking:
        """A row for each solver across all the instances, with statistics.

        Where no best length is known, `gaps_to` is "proof", "bound" or "best found". By default a
        small tour is proved and a large one is bounded, now and only once.
        """
        if not 0 < checks.number("confidence", confidence) < 1:
            raise ValueError(f"confidence must be between 0 and 1, such as 0.95, not {confidence}")
        return Ranking(self.gaps(gaps_to), confidence)

    def gaps(self, gaps_to: str | None = None) -> Gaps:
        """The figures behind `ranking`."""

        def refer(trials: Sequence[Trial]) -> Reference:
            instance = self._instances.get(trials[0].instance)
            if instance is None or gaps_to == BEST_FOUND:
                return reference_of(trials, None)
            return reference_of(trials, partial(instance.reference, gaps_to))

        if gaps_to is not None:
            checks.choice("gaps_to", gaps_to, GAPS_TO)
        if gaps_to not in self._gaps:
            # The zero of a function is arbitrary, so a percentage of its best value means nothing.
            self._gaps[gaps_to] = Gaps(self.trials, self.failures, refer, self.measure != "score")
        return self._gaps[gaps_to]

    def profile(self, by: str = "gap") -> dict[str, np.ndarray]:
        """For each solver and instance: its mean gap less the best one's, or a ratio of seconds."""
        by = checks.choice("by", by, profiles.MEASURES)
        return profiles.performance(self.gaps(BEST_FOUND), by)

    def times_to_target(self, within: float = 1.0) -> dict[str, np.ndarray]:
        """For each solver and run: the seconds until its gap was `within` this; inf if never."""
        return profiles.times_to_target(self.gaps(BEST_FOUND), checks.number("within", within, 0))

    def plot(self, ax: Axes | None = None, *, instance: str | None = None) -> Axes:
        """See `fastga.plot.comparison`."""
        from fastga import plot

        return plot.comparison(self, ax, instance=instance)

    def plot_profile(self, ax: Axes | None = None, *, by: str = "gap") -> Axes:
        """See `fastga.plot.performance_profile`."""
        from fastga import plot

        return plot.performance_profile(self, ax, by=by)

    def plot_time_to_target(self, ax: Axes | None = None, *, within: float = 1.0) -> Axes:
        """See `fastga.plot.time_to_target`."""
        from fastga import plot

        return plot.time_to_target(self, ax, within=within)

    def _cells(self) -> Cells:
        header = ["Instance", "Solver", "Runs", "Best", "Median", "Spread", "Excess, %", "Seconds"]
        groups, failed = self.groups(), Counter(run[:2] for run in self.failures)
        for instance, solver in failed:
            groups.setdefault(instance, {}).setdefault(solver, [])
        rows = []
        for instance, solvers in groups.items():
            form = _form([trial.length for trials in solvers.values() for trial in trials])
            for solver, trials in solvers.items():
                lost, late = failed[instance, solver], sum(trial.overran for trial in trials)
                figures = _figures(_summarise(trials), form) if trials else [MISSING] * 5
                faults = marks(lost, late, lost + len(trials))
                rows.append([instance, solver, str(len(trials)), *figures, faults])
        return without_blank_columns([*header, "Marks"], rows, "Excess, %", "Marks")


def _summarise(trials: Sequence[Trial]) -> dict[str, Any]:
    lengths, first = [trial.length for trial in trials], trials[0]
    return {
        "instance": first.instance,
        "solver": first.solver,
        "runs": len(trials),
        "best": max(lengths) if first.maximize else min(lengths),
        "median": median(lengths),
        "spread": max(lengths) - min(lengths),
        "excess": excess(median(lengths), first.best_known, first.maximize),
        "seconds": median(trial.seconds for trial in trials),
    }


def _figures(summary: dict[str, Any], form: str) -> list[str]:
    lengths = [format(summary[key], form) for key in ("best", "median", "spread")]
    above = MISSING if summary["excess"] is None else f"{summary['excess']:z.3f}"
    return [*lengths, above, f"{summary['seconds']:.3f}"]


def _form(lengths: Sequence[float]) -> str:
    """One format for the lengths of an instance: whole, or with about six significant digits."""
    if all(length % 1 == 0 for length in lengths):
        return ",.0f"
    size = min(map(abs, lengths))
    return ".5e" if size < 1e-3 else f",.{max(0, 6 - len(f'{size:.0f}'))}f"
