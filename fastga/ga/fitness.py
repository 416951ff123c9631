"""Ways to call a user's function on a population: one by one, all at once, or on an executor."""

import math
from array import array
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from fastga.ga.loop import Evaluate
from fastga.ga.spaces import Space
from fastga.ops.genes import decode_into
from fastga.run import Monitor
from fastga.run.remote import run_remotely

POLL = 0.002  # seconds between two looks at the monitor, in the midst of a generation
BLOCKS = 16  # tasks in a generation, for a vectorized function on an executor

Decode = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Objective:
    """A user's function with its data. Calling it gives the score of one point."""

    func: Callable[..., Any]
    args: tuple[Any, ...]
    vectorized: bool

    def __call__(self, x: np.ndarray) -> float:
        return float(self.scores(np.array(x, ndmin=2))[0])

    def scores(self, points: np.ndarray) -> np.ndarray:
        if self.vectorized:
            return as_scores(self.func(points, *self.args), len(points))
        return _numbers([self.func(x, *self.args) for x in points])


def as_scores(values: Any, size: int) -> np.ndarray:
    """One float for each of `size` individuals."""
    scores = np.asarray(values)
    if scores.shape not in ((size,), (size, 1)):
        raise ValueError(f"expected one score for each of {size} rows, not shape {scores.shape}")
    scores = scores.ravel()
    return scores.astype(np.float64) if scores.dtype.kind in "biuf" else _numbers(scores.tolist())


def _numbers(values: list[Any]) -> np.ndarray:
    try:
        return np.frombuffer(array("d", values))  # np.array would take None for NaN, and parse text
    except TypeError:
        odd = next((v for v in values if np.ndim(v) or not hasattr(v, "__float__")), values[0])
        raise _not_a_score(odd) from None


def _not_a_score(value: object) -> TypeError:
    return TypeError(f"a score must be one real number, not {value!r:.80}")


def decoder(space: Space, compiled: bool) -> Decode:
    """Gives new arrays each time, so the function may keep or change what it gets."""
    if not (compiled and space.bits):
        return space.decode

    def decode(genomes: np.ndarray) -> np.ndarray:
        points = np.empty((len(genomes), space.n))
        decode_into(genomes, space.limits, points)
        return points

    return decode


def one_by_one(objective: Objective, decode: Decode, sign: float, monitor: Monitor) -> Evaluate:
    func, args = objective.func, objective.args

    def evaluate(genomes: np.ndarray, costs: np.ndarray) -> int:
        # This loop is all the overhead of a cheap function; a memoryview is the quickest to fill.
        out, done, due = costs.data, 0, perf_counter() + POLL
        for x in decode(genomes):
            value = func(x, *args) if args else func(x)
            try:
                out[done] = value
            except TypeError:
                raise _not_a_score(value) from None
            done += 1
            if perf_counter() > due:
                if monitor.stopped():
                    costs[done:] = math.nan
                    break
                due = perf_counter() + POLL
        if sign < 0:
            np.negative(costs, costs)
        return done

    return evaluate


def all_at_once(objective: Objective, decode: Decode, sign: float) -> Evaluate:
    def evaluate(genomes: np.ndarray, costs: np.ndarray) -> int:
        np.multiply(objective.scores(decode(genomes)), sign, costs)
        return len(costs)

    return evaluate


def _score_block(objective: Objective, points: np.ndarray) -> np.ndarray:
    return objective.scores(points.copy())  # what a worker receives may be read-only


def on_executor(
    objective: Objective, decode: Decode, sign: float, monitor: Monitor, executor: Executor
) -> Evaluate:
    def evaluate(genomes: np.ndarray, costs: np.ndarray) -> int:
        points, done = decode(genomes), 0
        width = -(-len(points) // BLOCKS) if objective.vectorized else 1
        jobs = [
            (objective, points[start : start + width]) for start in range(0, len(points), width)
        ]
        costs[:] = math.nan

        def stopped() -> bool:  # even a stopped search needs one score, to have a result
            return monitor.stopped() and (done > 0 or monitor.generation >= 0)

        try:
            for block, scores in run_remotely(executor, _score_block, jobs, stopped):
                costs[block * width : (block + 1) * width] = sign * scores
                done += len(scores)
        except (KeyboardInterrupt, BrokenExecutor):  # Ctrl-C reaches a local pool's workers too
            if not stopped():
                raise
        return done

    return evaluate
