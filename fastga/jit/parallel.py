"""The one place that decides whether a `prange` loop runs on several threads or on one.

Numba's thread pool is not always safe to enter. Under GNU OpenMP it kills a forked child; under its
own work queue, two Python threads at once abort the process. And waking it costs more than a small
job does. In each of these cases the same loop runs serially, with the same result.
"""

import os
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from numba.extending import overload

from fastga.jit.decorators import allocating_kernel, inline, parallel_kernel

MIN_PARALLEL_WORK = 40_000  # in steps of about a nanosecond

_pool = threading.Lock()  # held by whoever is in the pool, and for ever in a forked child
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _pool.acquire(blocking=False))


def parallel(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `loop(parts, *args)`, which splits its job with `for part in prange(parts)`.

    Call the result as `run(work, *args, threads=None)`, where `work` is the size of the job in
    steps of about a nanosecond. Compiled code can call `run(work, *args)` too, and stays serial.
    """
    twin = FunctionType(loop.__code__, loop.__globals__, closure=loop.__closure__)
    twin.__qualname__ = f"{loop.__qualname__}_threaded"  # Numba's cache ignores compile options
    serial, threaded = allocating_kernel(loop), parallel_kernel(twin)

    def run(work: int, *args: Any, threads: int | None = None) -> Any:
        if work >= MIN_PARALLEL_WORK and threads != 1 and _pool.acquire(blocking=False):
            try:
                available = numba.get_num_threads()
                if available > 1:
                    return threaded(min(threads or available, available), *args)
            finally:
                _pool.release()
        return serial(1, *args)

    overload(run, strict=False)(lambda work, *args: lambda work, *args: serial(1, *args))
    return run


@inline
def share(part: int, parts: int, size: int) -> range:
    """The rows, out of `size`, that fall to one of `parts`."""
    index = numba.int64(part)  # prange counts unsigned, which would make the bounds floats
    return range(index * size // parts, (index + 1) * size // parts)
