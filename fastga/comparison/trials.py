"""One run of one solver on one instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from fastga.run import History

# A run has overrun once it is this far past its limit. No solver can stop in the middle of a step.
LATE_SHARE, LATE_SECONDS = 0.1, 0.05
ROUNDING = 1e-12  # the relative difference up to which two sums of the same legs may differ

type Trace = Sequence[tuple[float, float]]
"""The seconds and the length of each improvement."""


def excess(length: Any, best: Any, maximize: bool = False) -> Any:
    """The percentage by which a length, or an array of them, is worse than the best.

    It is None if the best is unknown or 0.
    """
    return 100 * (best - length if maximize else length - best) / abs(best) if best else None


class Answer(NamedTuple):
    """What a run gave, before it is checked. None stands for what the solver does not tell."""

    solution: Any
    seconds: float
    history: History | None = None
    threads: int | None = None
    evaluations: int | None = None
    bound: float | None = None
    proved: bool = False


def history_of(trace: Trace) -> History | None:
    if not trace:
        return None
    seconds, best = np.array(trace, float).T
    return History(np.column_stack([seconds, best, best, best, best, np.arange(len(best))]))


@dataclass(frozen=True)
class Trial:
    instance: str
    solver: str
    seed: int
    length: float
    """Or the cost of a plan, or a function's value. It is recomputed from the solution."""
    seconds: float
    best_known: float | None = None
    history: History | None = None
    threads: int | None = None
    """Unknown for a user's solver that does not take `threads`."""
    evaluations: int | None = None
    overran: bool = False
    """Whether it went well past its `time_limit` or its `evaluations`."""
    bound: float | None = None
    """A length that the run proved no tour can beat: its own, if it proved that optimal."""
    maximize: bool = False

    @property
    def excess(self) -> float | None:
        """The percentage above the best known length, if there is one."""
        return excess(self.length, self.best_known, self.maximize)

    def length_at(self, seconds: np.ndarray) -> np.ndarray:
        """The best length that the trial had by each of these times; inf before its first tour."""
        times, lengths = self._steps()
        return lengths[np.searchsorted(times, seconds, "right") - 1]

    def seconds_to(self, target: float) -> float:
        """When it first had a length as good as `target`; inf if it never did."""
        times, lengths = self._steps()
        behind = target - lengths if self.maximize else lengths - target
        reached = behind <= ROUNDING * abs(target)
        return float(times[reached.argmax()]) if reached[-1] else np.inf

    def _steps(self) -> np.ndarray:
        steps = self.history.table[:, :2] if self.history else np.empty((0, 2))
        nothing = -np.inf, -np.inf if self.maximize else np.inf
        return np.vstack([nothing, steps, (self.seconds, self.length)]).T


def is_late(answer: Answer, time_limit: float | None, evaluations: float | None) -> bool:
    slow = time_limit is not None and answer.seconds > (1 + LATE_SHARE) * time_limit + LATE_SECONDS
    used = answer.evaluations or 0
    return bool(slow or (evaluations is not None and used > (1 + LATE_SHARE) * evaluations))


def median_curve(trials: Sequence[Trial]) -> tuple[np.ndarray, np.ndarray]:
    """Times and median lengths, from when most trials have a tour until the median trial ends."""
    firsts = sorted(t.history.seconds[0] if t.history else t.seconds for t in trials)
    last = max(median(trial.seconds for trial in trials), 1e-7)
    times = np.geomspace(np.clip(firsts[len(trials) // 2], 1e-7, last), last, 200)
    lengths = np.median([trial.length_at(times) for trial in trials], axis=0)
    lengths[-1] = median(trial.length for trial in trials)
    return times, lengths
