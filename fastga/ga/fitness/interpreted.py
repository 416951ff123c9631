"""Call a user's functions from Python: one by one, in batches, or on an executor."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from fastga.ga.fitness.objective import (
    REALS,
    Evaluate,
    Objective,
    Tables,
    as_score,
    joined,
    tabulate,
)
from fastga.ga.spaces import Space
from fastga.jit.compiling import clock
from fastga.ops.genes import decode_into
from fastga.run import Monitor
from fastga.run.remote import run_remotely

POLL = 0.002  # seconds between checks of the time limit and Ctrl-C within a generation
BATCH_SECONDS = 0.02  # in one batch, unless a single evaluation takes longer
FEWEST_TASKS, MOST_TASKS = 16, 1024  # in a generation on an executor, if it has so many rows
TASK_SECONDS = 0.02  # a shorter task may take longer to send than to run

type Decode = Callable[[np.ndarray], Any]


def decoder(objective: Objective, space: Space, kernels: bool) -> Decode:
    """Gives new points each time, so the function may keep or change what it gets."""
    if not space.direct:
        return partial(objective.points, space)
    if not (kernels and space.bits):
        return space.decode

    def decode(genomes: np.ndarray) -> np.ndarray:
        points = np.empty((len(genomes), space.n))
        decode_into(genomes, space.limits, points)
        return points

    return decode


def one_by_one(objective: Objective, decode: Decode, monitor: Monitor) -> Evaluate:
    func, args = objective.func, objective.args

    def evaluate(genomes: np.ndarray) -> tuple[Tables, int]:
        # This loop is all the overhead of a cheap function; a memoryview is the quickest to fill.
        scores = np.empty(len(genomes))
        out: Any = scores.data
        done, due = 0, perf_counter() + POLL
        for x in decode(genomes):
            value = func(x, *args) if args else func(x)
            out[done] = value if type(value) in REALS else as_score(value)
            done += 1
            if perf_counter() > due:
                if monitor.stopped():
                    return [scores[:done]], done
                due = perf_counter() + POLL
        return [scores], done

    return evaluate


def in_batches(measure: Callable[[np.ndarray], Tables], monitor: Monitor, threads: int) -> Evaluate:
    """Give `measure` as many rows at a time as still lets the search stop promptly."""
    batch = 1

    def timed(genomes: np.ndarray) -> Tables:
        nonlocal batch
        began = clock()
        tables = measure(genomes)
        fitting = int(BATCH_SECONDS * len(genomes) / (clock() - began + 1e-9))
        batch = threads * (1 + fitting // threads)
        return tables

    def evaluate(genomes: np.ndarray) -> tuple[Tables, int]:
        size = len(genomes)
        if batch >= size:
            return timed(genomes), size
        done, parts = 0, []
        while done < size and not (done and monitor.stopped()):
            rows = slice(done, done := min(size, done + min(batch, max(threads, 8 * done))))
            parts.append(timed(genomes[rows]))
        return _stacked(parts), done

    return evaluate


def _stacked(parts: Sequence[Tables]) -> Tables:
    return [joined(np.concatenate, blocks) for blocks in zip(*parts, strict=True)]


def _score_block(
    functions: Sequence[Objective], space: Space, genomes: np.ndarray
) -> tuple[Tables, float]:
    """The values, and the seconds that they took."""
    began = perf_counter()
    return tabulate(functions, space, genomes), perf_counter() - began


def on_executor(
    functions: Sequence[Objective], space: Space, monitor: Monitor, executor: Executor
) -> Evaluate:
    vectorized = functions[0].vectorized
    tasks = FEWEST_TASKS if vectorized else MOST_TASKS

    def evaluate(genomes: np.ndarray) -> tuple[Tables, int]:
        nonlocal tasks
        size, done, busy = len(genomes), 0, 0.0
        width = -(-size // tasks)
        jobs = [(functions, space, genomes[i : i + width].copy()) for i in range(0, size, width)]
        blocks: dict[int, Tables] = {}

        def stopped() -> bool:  # even a stopped search needs one score, to have a result
            return monitor.stopped() and (done > 0 or monitor.generation >= 0)

        try:
            for block, (tables, seconds) in run_remotely(executor, _score_block, jobs, stopped):
                blocks[block], done, busy = tables, done + len(tables[0]), busy + seconds
        except KeyboardInterrupt, BrokenExecutor:  # Ctrl-C reaches a local pool's workers too
            if not stopped():
                raise
        if not vectorized:
            wanted = MOST_TASKS if busy >= TASK_SECONDS * done else int(busy / TASK_SECONDS)
            tasks = min(max(FEWEST_TASKS, wanted), MOST_TASKS)
        if not done:
            return [], 0
        blank = [np.full((width, *table.shape[1:]), math.nan) for table in tables]
        return _stacked([blocks.get(block, blank) for block in range(max(blocks) + 1)]), done

    return evaluate
