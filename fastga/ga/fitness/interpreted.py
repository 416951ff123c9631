"""Call a user's function from Python: one by one, all at once, or on an executor."""

import math
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from time import perf_counter
from typing import Any

import numpy as np

from fastga.ga.fitness.objective import REALS, Objective, as_score
from fastga.ga.loop import Evaluate
from fastga.ga.spaces import Space
from fastga.ops.genes import decode_into
from fastga.run import Monitor
from fastga.run.remote import run_remotely

POLL = 0.002  # seconds between checks of the time limit and Ctrl-C within a generation
FEWEST_TASKS, MOST_TASKS = 16, 1024  # in a generation on an executor, if it has so many rows
TASK_SECONDS = 0.02  # a shorter task may take longer to send than to run

Decode = Callable[[np.ndarray], np.ndarray]


def decoder(space: Space, compiled: bool) -> Decode:
    """Gives new arrays each time, so the function may keep or change what it gets."""
    if not (compiled and space.bits):
        return space.decode

    def decode(genomes: np.ndarray) -> np.ndarray:
        points = np.empty((len(genomes), space.n))
        decode_into(genomes, space.limits, points)
        return points

    return decode


def one_by_one(objective: Objective, decode: Decode, monitor: Monitor) -> Evaluate:
    func, args = objective.func, objective.args

    def evaluate(genomes: np.ndarray, costs: np.ndarray) -> int:
        # This loop is all the overhead of a cheap function; a memoryview is the quickest to fill.
        out: Any = costs.data
        done, due = 0, perf_counter() + POLL
        for x in decode(genomes):
            value = func(x, *args) if args else func(x)
            out[done] = value if type(value) in REALS else as_score(value)
            done += 1
            if perf_counter() > due:
                if monitor.stopped():
                    costs[done:] = math.nan
                    break
                due = perf_counter() + POLL
        if monitor.sign < 0:
            np.negative(costs, costs)
        return done

    return evaluate


def all_at_once(objective: Objective, decode: Decode, monitor: Monitor) -> Evaluate:
    def evaluate(genomes: np.ndarray, costs: np.ndarray) -> int:
        np.multiply(objective.scores(decode(genomes)), monitor.sign, costs)
        return len(costs)

    return evaluate


def _score_block(objective: Objective, points: np.ndarray) -> tuple[np.ndarray, float]:
    """The scores, and the seconds that they took."""
    began = perf_counter()
    scores = objective.scores(points.copy())  # what a worker receives may be read-only
    return scores, perf_counter() - began


def on_executor(
    objective: Objective, decode: Decode, monitor: Monitor, executor: Executor
) -> Evaluate:
    tasks = FEWEST_TASKS if objective.vectorized else MOST_TASKS

    def evaluate(genomes: np.ndarray, costs: np.ndarray) -> int:
        nonlocal tasks
        points, done, busy = decode(genomes), 0, 0.0
        width = -(-len(points) // tasks)
        jobs = [(objective, points[i : i + width]) for i in range(0, len(points), width)]
        costs[:] = math.nan

        def stopped() -> bool:  # even a stopped search needs one score, to have a result
            return monitor.stopped() and (done > 0 or monitor.generation >= 0)

        try:
            for block, (scores, seconds) in run_remotely(executor, _score_block, jobs, stopped):
                costs[block * width : (block + 1) * width] = monitor.sign * scores
                done, busy = done + len(scores), busy + seconds
        except (KeyboardInterrupt, BrokenExecutor):  # Ctrl-C reaches a local pool's workers too
            if not stopped():
                raise
        if not objective.vectorized:
            wanted = MOST_TASKS if busy >= TASK_SECONDS * done else int(busy / TASK_SECONDS)
            tasks = min(max(FEWEST_TASKS, wanted), MOST_TASKS)
        return done

    return evaluate
