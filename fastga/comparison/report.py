"""The trials of a comparison, as a table, as tidy rows and as a plot."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING, Any

from fastga.atomic import atomic_write
from fastga.comparison import tables
from fastga.comparison.trials import Trial, excess, median_curve
from fastga.io import check_destination
from fastga.io.tables.itinerary import csv_cells

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

COLUMNS = ("instance", "solver", "seed", "length", "excess", "seconds")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Prints as a table, with a row for each instance and solver."""

    trials: Sequence[Trial]
    interrupted: bool = False
    """Whether Ctrl-C ended the comparison; only finished trials are kept."""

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
            seconds, lengths = median_curve(trials)
            curves[solver] = seconds, lengths, excess(lengths, trials[0].best_known)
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
        return [{column: getattr(trial, column) for column in COLUMNS} for trial in self.trials]

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self.rows(), columns=COLUMNS).astype({"excess": float})

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write `rows()`. A name that a spreadsheet would take for a formula stays text."""
        check_destination(path)
        rows = [["" if v is None else str(v) for v in row.values()] for row in self.rows()]
        with atomic_write(path) as file:
            for row in (COLUMNS, *rows):
                file.write(f"{','.join(csv_cells(row, ','))}\r\n".encode(errors="replace"))

    def plot(self, ax: "Axes | None" = None, *, instance: str | None = None) -> "Axes":
        """See `fastga.plot.comparison`."""
        from fastga import plot

        return plot.comparison(self, ax, instance=instance)

    def __repr__(self) -> str:
        return tables.markdown(*self._table())

    def _repr_html_(self) -> str:
        return tables.html(*self._table())

    def _table(self) -> tuple[list[str], list[list[str]]]:
        header = ["Instance", "Solver", "Runs", "Best", "Median", "Spread", "Excess, %", "Seconds"]
        rows, summary = [], self.summary()
        forms = {name: _form(solvers) for name, solvers in self.groups().items()}
        for row in summary:
            lengths = [format(row[k], forms[row["instance"]]) for k in ("best", "median", "spread")]
            above = "–" if row["excess"] is None else f"{row['excess']:.3f}"
            figures = [str(row["runs"]), *lengths, above, f"{row['seconds']:.3f}"]
            rows.append([row["instance"], row["solver"], *figures])
        if all(row["excess"] is None for row in summary):
            for cells in (header, *rows):
                del cells[-2]
        return header, rows


def _summarise(trials: Sequence[Trial]) -> dict[str, Any]:
    lengths = [trial.length for trial in trials]
    return {
        "instance": trials[0].instance,
        "solver": trials[0].solver,
        "runs": len(trials),
        "best": min(lengths),
        "median": median(lengths),
        "spread": max(lengths) - min(lengths),
        "excess": excess(median(lengths), trials[0].best_known),
        "seconds": median(trial.seconds for trial in trials),
    }


def _form(solvers: dict[str, list[Trial]]) -> str:
    """One format for the lengths of an instance: whole, or with about six significant digits."""
    lengths = [trial.length for trials in solvers.values() for trial in trials]
    if all(length % 1 == 0 for length in lengths):
        return ",.0f"
    size = min(map(abs, lengths))
    return ".5e" if size < 1e-3 else f",.{max(0, 6 - len(f'{size:.0f}'))}f"
