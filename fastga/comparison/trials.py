"""One run of one solver on one instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from fastga.run import History


def excess(length: Any, best: Any) -> Any:
    """The percentage by which a length, or an array of them, is above the best; or None."""
    return None if best is None else 100 * (length - best) / abs(best)


@dataclass(frozen=True)
class Trial:
    instance: str
    solver: str
    seed: int
    length: float
    seconds: float
    best_known: float | None = None
    history: History | None = None

    @property
    def excess(self) -> float | None:
        """The percentage above the best known length, if there is one."""
        return excess(self.length, self.best_known)

    def length_at(self, seconds: np.ndarray) -> np.ndarray:
        """The best length that the trial had by each of these times; inf before its first tour."""
        steps = self.history.table[:, :2] if self.history else np.empty((0, 2))
        times, lengths = np.vstack([(-np.inf, np.inf), steps, (self.seconds, self.length)]).T
        return lengths[np.searchsorted(times, seconds, "right") - 1]


def median_curve(trials: Sequence[Trial]) -> tuple[np.ndarray, np.ndarray]:
    """Times and median lengths, from when most trials have a tour until the median trial ends."""
    firsts = sorted(t.history.seconds[0] if t.history else t.seconds for t in trials)
    last = max(median(trial.seconds for trial in trials), 1e-7)
    times = np.geomspace(np.clip(firsts[len(trials) // 2], 1e-7, last), last, 200)
    lengths = np.median([trial.length_at(times) for trial in trials], axis=0)
    lengths[-1] = median(trial.length for trial in trials)
    return times, lengths
