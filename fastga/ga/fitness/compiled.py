"""Call a user's `@njit` function on a population, with no Python call for each individual.

Each function gets a small loop of its own, so nothing else is compiled again.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import FunctionType
from typing import Any

import numpy as np
from numba import TypingError, prange

from fastga.ga.fitness.objective import Objective
from fastga.ga.loop import Evaluate
from fastga.ga.spaces import Real, Space
from fastga.jit import calling_kernel
from fastga.jit.compiling import clock
from fastga.jit.internals import starts_threads
from fastga.jit.parallel import parallel, share
from fastga.ops.gene_rows import decode_row
from fastga.ops.permutation_rows import copy_row
from fastga.run import Monitor

BATCH_SECONDS = 0.02  # in one compiled call, unless a single evaluation takes longer
TRIALS = 3  # timed calls on one thread, before the parallel loop may be compiled

# Numba takes globals for constants. `_loop_for` gives these a value in each copy of the two below.
func: Any = None
attempt: Any = None
CODED = POINT = None


def _attempt(x: np.ndarray, args: tuple[Any, ...]) -> tuple[float, bool]:
    arguments = (x,) + args  # noqa: RUF005 (Numba cannot unpack into a tuple)
    try:
        return float(func(*arguments)), False
    except Exception:  # a prange loop would swallow it
        return math.nan, True


def _loop(
    parts: int, genomes: np.ndarray, bounds: np.ndarray, args: Any, sign: float, costs: np.ndarray
) -> int:
    """Returns 1 + the position of a genome on which the function raised, or 0."""
    failure = np.zeros(1, np.int64)  # any failing row; a reduction breaks Numba on Python 3.12
    wrapped = [(sign, args)]  # prange takes tuples apart, and fails on nested ones
    for part in prange(parts):
        factor, data = wrapped[0]
        x = np.empty(bounds.shape[1] if CODED else genomes.shape[1], POINT)
        for row in share(part, parts, len(genomes)):
            if CODED:
                decode_row(genomes[row], bounds, x)
            else:
                copy_row(genomes[row], x)
            score, failed = attempt(x, data)
            costs[row] = factor * score
            if failed:
                failure[0] = row + 1
    return int(failure[0])


@lru_cache(64)
def _loop_for(
    function: Callable[..., Any], coded: bool, point: type
) -> tuple[Callable[..., int], Callable[[], bool]]:
    """The loop, and a test of whether the function, once it has run, uses threads of its own."""
    # Under a name that is no module's, the loop stays out of the disk cache.
    constants = globals() | {"__name__": "<fitness>", "func": function}
    constants |= {"CODED": coded, "POINT": point}
    constants["attempt"] = caller = calling_kernel(FunctionType(_attempt.__code__, constants))
    return parallel(FunctionType(_loop.__code__, constants)), cache(partial(starts_threads, caller))


def in_compiled_loop(objective: Objective, space: Space, monitor: Monitor) -> Evaluate:
    function: Any = objective.func
    point = np.float64 if isinstance(space, Real) else np.int64
    loop, has_threads = _loop_for(function, bool(space.bits), point)
    bounds, args, threads = space.limits, objective.args, monitor.threads
    calls, batch, fastest = 0, 1, math.inf  # batch: rows in a call; fastest: seconds for a row

    def evaluate_batch(genomes: np.ndarray, costs: np.ndarray) -> None:
        nonlocal calls, batch, fastest
        size, began = len(costs), clock()
        work = size * fastest * 1e9 if calls >= TRIALS and not has_threads() else 0
        try:
            failure = loop(work, genomes, bounds, args, monitor.sign, costs, threads=threads)
        except TypingError:
            score = function(space.decode(genomes[0]), *args)  # a direct call has a clearer error
            if not np.isscalar(score) or np.iscomplexobj(score):
                raise TypeError(
                    f"an @njit function must return one real number, not {score!r:.80}"
                ) from None
            raise
        if failure:
            objective(space.decode(genomes[failure - 1]))  # raises it again, where Python sees it
            raise RuntimeError(f"{function.__name__} raised an exception, but not when tried again")
        seconds = clock() - began + 1e-9
        calls += 1
        if seconds < fastest * size:
            fastest = seconds / size
        batch = threads * (1 + int(BATCH_SECONDS * size / seconds) // threads)

    def evaluate(genomes: np.ndarray, costs: np.ndarray) -> int:
        size = len(costs)
        if batch >= size:
            evaluate_batch(genomes, costs)
            return size
        costs[:] = math.nan
        done = 0
        while done < size and not (done and monitor.stopped()):
            rows = slice(done, done := min(size, done + min(batch, max(threads, 8 * done))))
            evaluate_batch(genomes[rows], costs[rows])
        return done

    return evaluate
