"""What was run and what came of it, kept one JSON row a line."""

import json
import math
import threading
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Run:
    solver: str
    instance: str
    seed: int = 1
    threads: int = 1
    budget: float | None = None
    """Wall-clock seconds; without them the solver stops by itself."""
    target: float | None = None


@dataclass(frozen=True)
class Outcome:
    length: float | None
    """Recomputed from the tour; None if there was no tour in time."""
    seconds: float
    megabytes: float | None = None
    trace: list = field(default_factory=list)
    """The (seconds, length) of each improvement that a program printed."""
    lengths: list = field(default_factory=list)
    """For a batch, the length of each sampled instance."""
    history: list = field(default_factory=list)
    """Like `trace`, for fastga. It plans by its limit, so this stands for no shorter run."""

    def length_at(self, seconds):
        """The best length after this long. A run without a trace has only its final one."""
        if not self.trace:
            return self.length
        return min((length for at, length in self.trace if at <= seconds), default=None)

    def seconds_to(self, target):
        trace = self.trace or [(self.seconds, self.length)]
        return next((at for at, length in trace if length and length <= target), math.inf)


class Results:
    """The rows of one file. A later row replaces an earlier one of the same run."""

    def __init__(self, path: Path):
        self.path = path
        self._lock = threading.Lock()
        rows = map(json.loads, path.read_text().splitlines()) if path.exists() else []
        self._outcomes = {Run(**row["run"]): Outcome(**row["outcome"]) for row in rows}

    def add(self, run, outcome, **context):
        with self._lock, self.path.open("a") as file:
            print(json.dumps({"run": asdict(run), "outcome": asdict(outcome)} | context), file=file)
            self._outcomes[run] = outcome

    def find(self, run):
        """The outcome of this run, or of a longer one whose trace covers it, or None."""
        if run in self._outcomes or run.budget is None:
            return self._outcomes.get(run)
        for other, outcome in reversed(self._outcomes.items()):
            same = asdict(other) | {"budget": run.budget} == asdict(run)
            if same and outcome.trace and (other.budget or 0) >= run.budget:
                return outcome
        return None
