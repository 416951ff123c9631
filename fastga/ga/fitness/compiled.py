"""Call a user's `@njit` function on a population, with no Python call for each individual.

Each function gets a small loop of its own, so nothing else is compiled again.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache, partial
from types import FunctionType
from typing import Any

import numpy as np
from numba import TypingError, prange, types

from fastga.ga.fitness.objective import Objective, joined, tabulate
from fastga.ga.spaces import Real, Space
from fastga.jit import calling_kernel
from fastga.jit.compiling import clock
from fastga.jit.internals import starts_threads
from fastga.jit.jitable import compiles
from fastga.jit.parallel import parallel, share
from fastga.ops.gene_rows import decode_row
from fastga.ops.permutation_rows import copy_row

TRIALS = 3  # timed calls on one thread, before the parallel loop may be compiled

# Numba takes globals for constants. `_loop_for` gives these a value in each copy of those below.
func: Any = None
attempt: Any = None
CODED = DIRECT = POINT = SEVERAL = None


def _as_row(value: Any) -> Any:
    return np.ravel(value)


@compiles(_as_row)
def _compiled_as_row(value: Any) -> Any:
    if isinstance(value, types.Number):
        return lambda value: (value,)
    if isinstance(value, types.UniTuple | types.List):
        return lambda value: value
    return lambda value: np.asarray(value).ravel()


def _attempt(x: Any, args: tuple[Any, ...]) -> tuple[float, bool]:
    arguments = (x,) + args  # noqa: RUF005 (Numba cannot unpack into a tuple)
    try:
        return float(func(*arguments)), False
    except Exception:  # a prange loop would swallow it
        return math.nan, True


def _attempt_several(x: Any, args: tuple[Any, ...], out: np.ndarray) -> bool:
    arguments = (x,) + args  # noqa: RUF005
    try:
        value = func(*arguments)
    except Exception:
        return True
    row = _as_row(value)
    for i in range(min(len(row), len(out))):
        out[i] = row[i]
    return len(row) != len(out)


def _loop(parts: int, genomes: np.ndarray, bounds: np.ndarray, args: Any, out: np.ndarray) -> int:
    """Returns 1 + the position of a genome on which the function failed, or 0.

    Unless DIRECT, `genomes` holds the points themselves.
    """
    failure = 0
    wrapped = [(0, args)]  # prange takes tuples apart, and fails on nested ones
    for part in prange(parts):
        _, data = wrapped[0]
        point = np.empty(bounds.shape[1] if CODED else genomes.shape[-1] if DIRECT else 0, POINT)
        for row in share(part, parts, len(genomes)):
            if CODED:
                decode_row(genomes[row], bounds, point)
            elif DIRECT:
                copy_row(genomes[row], point)
            x = point if DIRECT else genomes[row]
            if SEVERAL:
                failed = attempt(x, data, out[row])
            else:
                out[row], failed = attempt(x, data)
            failure = max(failure, row + 1 if failed else 0)
    return failure


@lru_cache(64)
def _loop_for(
    function: Callable[..., Any], coded: bool, direct: bool, point: type, several: bool
) -> tuple[Callable[..., int], Callable[[], bool]]:
    """The loop, and a test of whether the function, once it has run, uses threads of its own."""
    # Under a name that is no module's, the loop stays out of the disk cache.
    constants = globals() | {"__name__": "<fitness>", "func": function}
    constants |= {"CODED": coded, "DIRECT": direct, "POINT": point, "SEVERAL": several}
    code = (_attempt_several if several else _attempt).__code__
    constants["attempt"] = caller = calling_kernel(FunctionType(code, constants))
    return parallel(FunctionType(_loop.__code__, constants)), cache(partial(starts_threads, caller))


class CompiledLoop:
    """Calling it with genomes gives the function's values, a row for each."""

    def __init__(self, objective: Objective, space: Space, threads: int) -> None:
        self.objective, self.space, self.threads = objective, space, threads
        point = np.float64 if isinstance(space, Real) else np.int64
        kind = bool(space.bits and space.direct), space.direct, point, bool(objective.several)
        self._loop, self._has_threads = _loop_for(objective.func, *kind)
        self._calls, self._fastest = 0, math.inf  # seconds for a row
        self._shape: tuple[int, ...] | None = None if objective.several else ()  # of a row

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledLoop, (self.objective, self.space, self.threads)

    def __call__(self, genomes: np.ndarray) -> np.ndarray:
        space, size = self.space, len(genomes)
        if self._shape is None:  # only a call tells how many values there are
            first = self._in_python(genomes[:1])
            self._shape = first.shape[1:]
            return np.concatenate([first, self(genomes[1:])]) if size > 1 else first
        out, args, began = np.empty((size, *self._shape)), self.objective.args, clock()
        given = genomes if space.direct else space.records(genomes)
        work = (
            size * self._fastest * 1e9 if self._calls >= TRIALS and not self._has_threads() else 0
        )
        try:
            failure = self._loop(work, given, space.limits, args, out, threads=self.threads)
        except TypingError:
            score = self.objective.func(space.records(genomes)[0], *args)  # has a clearer error
            if not self._shape and (np.iscomplexobj(score) or not np.isscalar(score)):
                raise TypeError(
                    f"an @njit function must return one real number, not {score!r:.80}"
                ) from None
            raise
        if failure:  # make it fail again, where Python sees it
            joined(np.concatenate, [out, self._in_python(genomes[failure - 1 : failure])])
            name = self.objective.func.__name__
            raise RuntimeError(f"{name} raised an exception, but not when tried again")
        self._calls += 1
        if (seconds := clock() - began) < self._fastest * size:
            self._fastest = seconds / size
        return out

    def _in_python(self, genomes: np.ndarray) -> np.ndarray:
        return tabulate([self.objective], self.space, genomes)[0]
