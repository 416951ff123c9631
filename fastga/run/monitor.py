"""The clock, stop conditions, history and checkpoints of one search."""

import math
import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastga import checks
from fastga.jit.compiling import clock
from fastga.jit.threads import available_cores
from fastga.run import checkpoint as checkpoints
from fastga.run.checkpoint import State
from fastga.run.history import COLUMNS, History, Log
from fastga.run.progress import ProgressBar
from fastga.run.signals import Interrupts

MAX_THREADS = 1024
SAVE_INTERVAL = 1.0  # seconds between checkpoints, at least
SAVE_SHARE = 0.015  # of the run's time may go to checkpoints
SUCCESSES = ("target", "optimal")  # reasons to stop that hold even if the time has run out


@dataclass(frozen=True, eq=False)
class Status:
    """What a callback is told. It stops the search by returning True."""

    generation: int
    seconds: float
    best: float
    """The best score or shortest length so far."""
    x: NDArray[Any]
    """The solution or tour that has it."""
    population: NDArray[Any] | None = None
    bound: float | None = None
    """A length that no tour can beat, once one is known."""


class Monitor:
    """Checks the options that all searches share, keeps the time and says when to stop.

    A search enters it as a context, calls `resume` once, and then `record` and `save` after each
    step until `stopped()`. The clock starts when the monitor is made.
    """

    def __init__(
        self,
        *,
        time_limit: float | None = None,
        target: float | None = None,
        seed: int | None = None,
        threads: int | None = None,
        callback: Callable[[Status], object] | None = None,
        progress: bool = False,
        checkpoint: str | os.PathLike[str] | None = None,
        maximize: bool = False,
    ) -> None:
        self._started = clock()
        if callback is not None and not callable(callback):
            raise TypeError(f"callback must be a function, not {callback!r}")
        if checkpoint is not None and not isinstance(checkpoint, str | os.PathLike):
            raise TypeError(f"checkpoint must be a path, not {checkpoint!r}")
        self._seed_given = seed is not None
        time_limit = math.inf if time_limit is None else time_limit
        seed = secrets.randbits(63) if seed is None else seed
        threads = min(available_cores(), MAX_THREADS) if threads is None else threads
        self.time_limit = checks.number("time_limit", time_limit, 0)
        self.target = None if target is None else checks.number("target", target)
        self.seed = checks.whole("seed", seed, 0, 2**64 - 1)
        self.threads = checks.whole("threads", threads, 1, MAX_THREADS)
        self.callback = callback
        self.checkpoint = checkpoint
        self.generation = -1
        self.best = math.nan
        self.bound: int | float | None = None
        self._stage_end = math.inf
        self._reason: str | None = None
        self._ended = False
        self.sign = -1.0 if maximize else 1.0  # a score times this is a cost, to be minimised
        self._log = Log()
        self._progress = progress
        self.bar: ProgressBar | None = None
        self._interrupts = Interrupts()
        self._identity = ""
        self._next_save = 0.0

    def __getstate__(self) -> dict[str, Any]:
        """Another process has another clock, so a copy carries the seconds that have passed."""
        return vars(self) | {"_started": -self.seconds}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields, _started=fields["_started"] + clock())

    def __enter__(self) -> Self:
        self.bar = ProgressBar() if self._progress else None
        self._interrupts.catch(sigterm=self.checkpoint is not None)
        return self

    def __exit__(self, *exception: object) -> None:
        self._reason, self._ended = self.stop_reason, True
        if self.bar:
            self.bar.close()
        self._interrupts.release()

    @contextmanager
    def stage(self, seconds: float, planned: bool) -> Iterator[None]:
        """Let a search run until so many seconds, as the first part of a longer run.

        Unless `planned`, it is not told of that limit, and is only cut off by it. The run goes on
        afterwards, with no target, unless its user has stopped it.
        """
        limit = self.time_limit
        self._stage_end = min(seconds, limit)
        self.time_limit = self._stage_end if planned else math.inf
        yield
        self.time_limit, self._stage_end, self.target = limit, math.inf, None
        if self._reason in ("converged", "generations", "time_limit", "target"):
            self._reason = None
        if self.bar:
            self.bar.close()
            self.bar = ProgressBar()

    @property
    def seconds(self) -> float:
        return clock() - self._started

    @property
    def remaining(self) -> float:
        return min(self.time_limit, self._stage_end) - self.seconds

    @property
    def history(self) -> History:
        return History(self._log.table.copy())

    @property
    def stop_reason(self) -> str | None:
        """Why the search must end, or None. It does not change after the context is left."""
        if self._reason or self._ended:
            return self._reason
        if self._interrupts.caught:
            return "interrupted"
        return "time_limit" if self.remaining <= 0 else None

    def stopped(self) -> bool:
        """Whether the search must end now. Cheap, and safe to ask from any thread."""
        return self.stop_reason is not None

    def stop(self, reason: str) -> None:
        """End the search. An earlier reason stands, so a run that was cut off never "converged"."""
        earlier = self.stop_reason
        if earlier == "time_limit" and reason in SUCCESSES:
            earlier = self._reason
        self._reason = earlier or reason

    def record(
        self,
        scores: ArrayLike,
        solution: Callable[[], NDArray[Any]],
        population: Callable[[], NDArray[Any]] | None = None,
        fraction: float | None = None,
    ) -> None:
        """Note the (minimum, mean, maximum) of one generation, or a row each for several.

        `solution` and `population` are asked for copies only if there is a callback. `fraction` is
        the share of the planned work that is done.
        """
        scores = np.asarray(scores, np.float64).reshape(-1, 3)
        first, end, now = self.generation + 1, self.generation + 1 + len(scores), self.seconds
        rows = np.empty((len(scores), COLUMNS))
        before = self._log.table[-1, 0] if first else 0.0
        rows[:, 0] = before + (now - before) / len(rows) * np.arange(1, len(rows) + 1)
        better, column = (np.fmin, 0) if self.sign > 0 else (np.fmax, 2)
        rows[:, 1] = better(better.accumulate(scores[:, column]), self.best)
        rows[:, 2:5], rows[:, 5] = scores, np.arange(first, end)
        self._log.extend(rows)
        self.generation, self.best = end - 1, float(rows[-1, 1])

        self._check_target()
        if self.callback:
            members = population() if population else None
            status = Status(self.generation, now, self.best, solution(), members, self.bound)
            if self.callback(status):
                self.stop("callback")
        if self.bar:
            if self.time_limit < math.inf:
                fraction = max(fraction or 0.0, now / max(self.time_limit, 1e-9))
            bound = "" if self.bound is None else f", bound {self.bound:,.10g}"
            self.bar.show(fraction, f"best {self.best:,.10g}{bound}")

    def resume(self, identity: Iterable[object]) -> State | None:
        """The arrays that `save` was given, if there is a checkpoint; the clock goes on from there.

        `identity` holds the arrays and plain values that a resumed call must share with the first.
        """
        if self.checkpoint is None:
            return None
        self._identity = checkpoints.fingerprint(identity)
        state = checkpoints.load(self.checkpoint, self._identity)
        if state is not None:
            seed = int(state.pop("seed"))
            if self._seed_given and seed != self.seed:
                raise ValueError(f"{self.checkpoint} is the checkpoint of a run with seed {seed}")
            self.seed, self._log = seed, Log(state.pop("history"))
            self.generation, self.best = int(self._log.table[-1, 5]), float(self._log.table[-1, 1])
            self._started -= float(state.pop("seconds"))
            self._check_target()
        return state

    def save(self, state: Callable[[], State], final: bool = False) -> None:
        """Write a checkpoint if one is due: at the first call, at intervals, and at the end."""
        if self.checkpoint is None:
            return
        began = self.seconds
        if final or began >= self._next_save:
            shared = {"seed": np.uint64(self.seed), "seconds": began, "history": self._log.table}
            checkpoints.save(self.checkpoint, self._identity, state() | shared)
            self._next_save = began + max(SAVE_INTERVAL, (self.seconds - began) / SAVE_SHARE)

    def _check_target(self) -> None:
        if self.target is not None and self.sign * self.best <= self.sign * self.target:
            self.stop("target")
