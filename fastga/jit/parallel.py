"""The one place that decides whether a `prange` loop runs on several threads or on one.

Numba's thread pool is not always safe to enter. Under GNU OpenMP it kills a forked child; under its
own work queue, two Python threads at once abort the process. And waking it costs more than a small
job does, far more if the cores are busy. In each of these cases the same loop runs serially, with
the same result.
"""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any
lazy import multiprocessing

import numba
from numba.extending import overload

from fastga.jit.cache import source
from fastga.jit.compiling import clock
from fastga.jit.decorators import allocating_kernel, inline, parallel_kernel
from fastga.jit.threads import available_cores

MIN_PARALLEL_WORK = 40_000  # in steps of about a nanosecond

_FORKED_WITHOUT_EXEC = 0x40  # among Linux's process flags


class _Pool:
    """Admits one caller at a time to Numba's threads, while they are safe and worth waking."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.delay = 0.0  # seconds that a recent job was kept waiting for a core
        self.delayed_at = 0.0
        self.started = 1  # the most threads that a job has had

    def close(self) -> None:
        self.lock.acquire(blocking=False)

    def congested(self, work: int) -> bool:
        return work * 1e-9 < self.delay and clock() < self.delayed_at + 50 * self.delay

    def run(self, loop: Callable[..., Any], work: int, args: tuple[Any, ...], parts: int) -> Any:
        """Run a threaded loop. The caller holds the lock."""
        available, start = numba.get_num_threads(), clock()
        if self.congested(work):  # the serial version would do too, but may not be compiled yet
            parts = 1
        if parts < available:  # idle threads would spin, and use up a CPU quota
            numba.set_num_threads(parts)
        try:
            return loop(parts, *args)
        finally:
            if parts < available:
                numba.set_num_threads(available)
            if parts > self.started:  # it waited for threads to start, and later jobs will not
                self.started = parts
            elif parts > 1:
                self.record(work, clock() - start)

    def record(self, work: int, seconds: float) -> None:
        if seconds > 1e-3 + 4 * work * 1e-9:
            self.delay, self.delayed_at = min(seconds, 0.01), clock()


@cache
def _launch_threads() -> None:
    """Start Numba's threads, and undo its side effect of fixing multiprocessing's start method."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    numba.get_num_threads()
    multiprocessing.set_start_method(chosen, force=True)


def _imported_after_fork() -> bool:
    """The parent may have used OpenMP without fastga, so that no hook of ours saw the fork."""
    status = Path("/proc/self/stat")
    if sys.platform != "linux" or not status.exists():
        return False
    return bool(int(status.read_bytes().rpartition(b")")[2].split()[6]) & _FORKED_WITHOUT_EXEC)


_pool = _Pool()
_cached_loops: list[tuple[Any, Any]] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.close)
if _imported_after_fork():
    _pool.close()


def parallel(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `loop(parts, *args)`, which splits its job with `for part in prange(parts)`.

    Call the result as `run(work, *args, threads=None)`, where `work` is the size of the job in
    steps of about a nanosecond. Compiled code can call `run(work, *args)` too, and stays serial.
    """
    twin = FunctionType(loop.__code__, loop.__globals__, closure=loop.__closure__)
    twin.__qualname__ = f"{loop.__qualname__}_threaded"  # Numba's cache ignores compile options
    serial, threaded = allocating_kernel(loop), parallel_kernel(twin)
    if source(loop.__module__):
        _cached_loops.append((serial, threaded))

    def run(work: int, *args: Any, threads: int | None = None) -> Any:
        if work >= MIN_PARALLEL_WORK and threads != 1 and _pool.lock.acquire(blocking=False):
            try:
                _launch_threads()
                if (parts := min(threads or available_cores(), numba.get_num_threads())) > 1:
                    return _pool.run(threaded, work, args, parts)
            finally:
                _pool.lock.release()
        return serial(1, *args)

    def compiled_run(work: int, *args: Any) -> Any:
        return serial(numba.int64(1), *args)  # a literal would be compiled afresh

    compiled_run.__qualname__ = f"{loop.__qualname__}_compiled"  # it names the machine code
    overload(run, strict=False)(lambda work, *args: compiled_run)
    return run


def compile_threaded_loops() -> None:
    """Compile the threaded form of each loop, for all the types that its serial form has had."""
    for serial, threaded in _cached_loops:
        for signature in serial.signatures:
            threaded.compile(signature)


@inline
def share(part: int, parts: int, size: int) -> range:
    """The rows, out of `size`, that fall to one of `parts`."""
    index = numba.int64(part)  # prange counts unsigned, which would make the bounds floats
    return range(index * size // parts, (index + 1) * size // parts)
