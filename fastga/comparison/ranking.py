"""The solvers in order over all the instances, with confidence intervals and tests.

The instance is the unit of the statistics: the runs on one instance are averaged first, because
they say nothing new about other instances (Demšar 2006).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
lazy from scipy import stats

from fastga.comparison.gaps import BEST_FOUND, BEST_KNOWN, BOUND, PROOF, Gaps
from fastga.comparison.tables import MISSING, Cells, Table, marks, without_blank_columns

_REFERENCES = {
    BEST_KNOWN: "the best known",
    PROOF: "a proved optimum",
    BOUND: "a lower bound",
    BEST_FOUND: "the best found in this comparison",
}


class Ranking(Table):
    """A dict for each solver, the best first: by its failures, then its mean gap, then its time.

    It prints as a table, whose notes say what the gaps are to and how they were tested.
    """

    columns = (
        *("solver", "gap", "gap_low", "gap_high", "wins", "ties", "seconds", "threads"),
        *("p_value", "p_unadjusted", "instances", "runs", "failed", "overran", "unit", "reference"),
    )

    def __init__(self, gaps: Gaps, confidence: float) -> None:
        self.references = gaps.references
        """For each instance, the `value` that its gaps are to, and its `kind`."""
        self._gaps, self._confidence = gaps, confidence
        solvers = range(len(gaps.solvers) if gaps.instances else 0)
        rows = [self._row(solver) for solver in solvers]
        order = sorted(solvers, key=lambda solver: _merit(rows[solver]))
        self._rows = [rows[solver] for solver in order]
        if not order:
            return
        unbeaten = np.isfinite(gaps.means)
        for a in solvers:
            for b in solvers:
                unbeaten[:, a] &= gaps.differences(a, b) <= 0
        shared = unbeaten & (unbeaten.sum(axis=1, keepdims=True) > 1)
        for solver, row in enumerate(rows):
            row.update(wins=int(unbeaten[:, solver].sum()), ties=int(shared[:, solver].sum()))
        tests = {solver: self._test(solver, order[0]) for solver in order[1:]}
        tested = {solver: p for solver, p in tests.items() if p is not None}
        # The best was picked from the results, so any pair could have been among those tested.
        adjusted = holm(list(tested.values()), len(order) * (len(order) - 1) // 2)
        for (solver, p), corrected in zip(tested.items(), adjusted, strict=True):
            rows[solver].update(p_value=corrected, p_unadjusted=p)

    def rows(self) -> list[dict[str, Any]]:
        return [dict(row) for row in self._rows]

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows())

    def __getitem__(self, place: int) -> dict[str, Any]:
        return self.rows()[place]

    def _sample(self, solver: int) -> np.ndarray:
        """Independent gaps: one for each instance or, if there is only one, for each seed."""
        gaps = self._gaps
        if len(gaps.instances) > 1:
            return gaps.means[np.isfinite(gaps.means[:, solver]), solver]
        trials = gaps.cells.get((gaps.instances[0], gaps.solvers[solver]), [])
        return np.array([gaps.of(trial) for trial in trials])

    def _row(self, solver: int) -> dict[str, Any]:
        gaps, sample = self._gaps, self._sample(solver)
        trials = [trial for trial in gaps.trials if trial.solver == gaps.solvers[solver]]
        low, high = interval(sample, self._confidence)
        return dict.fromkeys(self.columns) | {
            "solver": gaps.solvers[solver],
            "gap": float(sample.mean()) if trials else None,
            "gap_low": low,
            "gap_high": high,
            "seconds": float(np.mean([trial.seconds for trial in trials])) if trials else None,
            "threads": max((trial.threads or 0 for trial in trials), default=0) or None,
            "instances": int(np.isfinite(gaps.means[:, solver]).sum()),
            "runs": len(trials),
            "failed": int(gaps.failed[:, solver].sum()),
            "overran": sum(trial.overran for trial in trials),
            "unit": "percent" if gaps.relative else "difference",
            "reference": " and ".join(self._kinds()),
        }

    def _kinds(self) -> dict[str, int]:
        counts = Counter(reference.kind for reference in self.references.values())
        return {kind: counts[kind] for kind in _REFERENCES if counts[kind]}

    def _test(self, solver: int, best: int) -> float | None:
        """The two-sided p-value of there being no difference between the two."""
        gaps = self._gaps
        if len(gaps.instances) > 1:
            behind = gaps.differences(solver, best)
            return float(stats.wilcoxon(behind[behind != 0]).pvalue) if behind.any() else 1.0
        # Two solvers make different use of a seed, so their runs are not pairs.
        ours, theirs = (
            np.append(self._sample(s), [np.inf] * gaps.failed[0, s]) for s in (solver, best)
        )
        if len(ours) < 2:
            return None
        alike = len({*ours, *theirs}) == 1
        return 1.0 if alike else float(stats.mannwhitneyu(ours, theirs).pvalue)

    def _cells(self) -> Cells:
        relative = self._gaps.relative
        form, level = "z.3f" if relative else "z.4g", f"{100 * self._confidence:g}%"
        header = ["Solver", "Mean gap, %" if relative else "Mean gap", f"{level} interval"]
        header += ["Wins", "Seconds", "Threads", "p", "Marks"]
        table = []
        for row in self._rows:
            low, high = (_shown(row[end], form) for end in ("gap_low", "gap_high"))
            faults = marks(row["failed"], row["overran"], row["runs"] + row["failed"])
            cells = [row["solver"], _shown(row["gap"], form)]
            cells += [MISSING if low == MISSING else f"{low} to {high}"]
            cells += [f"{row['wins']:,}" + f" ({row['ties']:,} tied)" * bool(row["ties"])]
            cells += [_shown(row["seconds"], ".3f"), _shown(row["threads"], "d")]
            table.append([*cells, _shown(row["p_value"], ".2g"), faults])
        return without_blank_columns(header, table, "Marks")

    def notes(self) -> list[str]:
        if not (kinds := self._kinds()):
            return ["No run has finished."]
        count = len(self._gaps.instances)
        parts = [f"{_REFERENCES[kind]} ({n:,} of {count:,})" for kind, n in kinds.items()]
        unit = "percentages over" if self._gaps.relative else "differences from"
        sample, test = f"the {count:,} instances' means", "Wilcoxon's signed-rank test"
        if count == 1:
            sample, test = "the seeds, and hold for this instance alone", "the Mann-Whitney test"
        notes = [
            f"Gaps are {unit} {' or '.join(parts)}.",
            f"The t intervals and the tests are over {sample}.",
            f"p is that of {test} against the first row, with Holm's correction.",
        ]
        if self._gaps.failed.any():
            notes.append("A failed run counts as a loss, and is left out of the gap and the time.")
        if any(row["overran"] for row in self._rows):
            notes.append("A run that overran its limit counts with its final result.")
        return notes


def interval(sample: np.ndarray, confidence: float) -> tuple[float | None, float | None]:
    """Student's confidence interval for the mean."""
    if len(sample) < 2:
        return None, None
    half = stats.t.ppf((1 + confidence) / 2, len(sample) - 1) * stats.sem(sample)
    return float(sample.mean() - half), float(sample.mean() + half)


def holm(p_values: Sequence[float], family: int) -> list[float]:
    """Holm's (1979) adjusted p-values, for some of a `family` of tests."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    raised = np.take(p_values, order) * (family - np.arange(len(order)))
    adjusted[order] = np.maximum.accumulate(raised).clip(max=1)
    return adjusted.tolist()


def _merit(row: dict[str, Any]) -> tuple[float, ...]:
    return row["failed"], row["gap"] or 0, row["seconds"] or 0


def _shown(value: float | None, form: str) -> str:
    return MISSING if value is None else format(value, form)
