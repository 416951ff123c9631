"""How far each run is from its instance's reference, in the rounds that every solver has had."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from fastga.comparison.trials import ROUNDING, Trial

BEST_KNOWN, PROOF, BOUND, BEST_FOUND = "best known", "proof", "bound", "best found"

type Run = tuple[str, str, int]
"""An instance, a solver and a seed."""


class Reference(NamedTuple):
    """What the gaps on one instance are measured from."""

    value: float
    kind: str


type Bounder = Callable[[], Reference | None]
"""Works out an instance's optimum or a bound on it, if it can."""


def reference_of(trials: Sequence[Trial], bounder: Bounder | None) -> Reference:
    """The best known length; else a proved optimum or a bound; else the best that a run found."""
    best = min(trials, key=lambda trial: -trial.length if trial.maximize else trial.length)
    if best.best_known is not None:
        return Reference(best.best_known, BEST_KNOWN)
    bound = max((trial.bound for trial in trials if trial.bound is not None), default=-np.inf)
    if bounder and not _meets(bound, best.length) and (found := bounder()):
        if found.kind == PROOF:
            return found
        bound = max(bound, found.value)
    if _meets(bound, best.length):
        return Reference(best.length, PROOF)
    return Reference(bound, BOUND) if bound > -np.inf else Reference(best.length, BEST_FOUND)


def _meets(bound: float, length: float) -> bool:
    return length - bound <= ROUNDING * abs(length)


def _merged(trials: Sequence[Trial]) -> dict[float, float]:
    """For each length, the least that differs from it only by rounding."""
    merged: dict[float, float] = {}
    least = -np.inf
    for length in sorted(trial.length for trial in trials):
        merged[length] = least = least if _meets(least, length) else length
    return merged


class Gaps:
    """Arrays with a row for each instance and a column for each solver.

    An interrupted comparison ends in a round, an instance and a seed, that some solvers have not
    had. It is left out, so that all are judged on the same runs.
    """

    def __init__(
        self,
        trials: Sequence[Trial],
        failures: Collection[Run],
        refer: Callable[[Sequence[Trial]], Reference],
        relative: bool,
    ) -> None:
        runs = [(t.instance, t.solver, t.seed) for t in trials] + list(failures)
        self.solvers = list(dict.fromkeys(solver for _, solver, _ in runs))
        entrants = Counter((instance, seed) for instance, _, seed in set(runs))
        whole = {key for key, count in entrants.items() if count == len(self.solvers)}
        by_instance: dict[str, list[Trial]] = {}
        for trial in trials:
            if (trial.instance, trial.seed) in whole:
                by_instance.setdefault(trial.instance, []).append(trial)
        lost = Counter(run[:2] for run in failures if (run[0], run[2]) in whole)
        self.instances = list(dict.fromkeys([*by_instance, *(name for name, _ in lost)]))
        self.references = {name: refer(own) for name, own in by_instance.items()}
        self.trials = [trial for own in by_instance.values() for trial in own]
        # No percentage of 0 can be taken, and gaps in two units cannot be averaged.
        self.relative = relative and not any(
            trial.length and not self.references[trial.instance].value for trial in self.trials
        )
        """Whether gaps are percentages of the reference, and not differences from it."""

        self._lengths = {name: _merged(own) for name, own in by_instance.items()}
        self.cells: dict[tuple[str, str], list[Trial]] = {}
        for trial in self.trials:
            self.cells.setdefault((trial.instance, trial.solver), []).append(trial)
        self.failed = self._array(lambda cell: lost[cell]).astype(int)
        self.means = self.mean_of(self.of)
        """Over the seeds; NaN if every run failed."""

    def unit(self, instance: str) -> float:
        """The difference in length that makes a gap of 1."""
        return (abs(self.references[instance].value) / 100 or 1.0) if self.relative else 1.0

    def of(self, trial: Trial) -> float:
        reference = self.references[trial.instance].value
        length = self._lengths[trial.instance][trial.length]
        behind = reference - length if trial.maximize else length - reference
        close = abs(behind) <= ROUNDING * abs(reference)
        return 0.0 if close else behind / self.unit(trial.instance)

    def mean_of(self, figure: Callable[[Trial], float]) -> np.ndarray:
        def mean(cell: tuple[str, str]) -> float:
            own = self.cells.get(cell)
            return sum(map(figure, own)) / len(own) if own else np.nan

        return self._array(mean)

    def differences(self, a: int, b: int) -> np.ndarray:
        """On each instance, how far solver a is behind solver b. More failures are the worst."""
        means = self.means[:, [a, b]]
        sizes = [
            abs(self.references[name].value) / self.unit(name) if name in self.references else 0
            for name in self.instances
        ]
        behind = np.nan_to_num(means[:, 0] - means[:, 1])
        behind[abs(behind) <= ROUNDING * np.add(sizes, np.nan_to_num(abs(means[:, 0])))] = 0
        failing = np.sign(self.failed[:, a] - self.failed[:, b])
        return np.where(failing, failing * (2 * abs(behind).max(initial=0) + 1), behind)

    def _array(self, figure: Callable[[tuple[str, str]], float]) -> np.ndarray:
        values = [figure((name, solver)) for name in self.instances for solver in self.solvers]
        return np.array(values, float).reshape(len(self.instances), len(self.solvers))
