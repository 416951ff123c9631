"""Compile in other processes: Numba's compiler holds a lock, so threads cannot share its work.

A job is named "module:function". The function takes no arguments, and calls some kernels. The
worker leaves those in the cache.
"""

import os
import pkgutil
import subprocess
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import Any

from fastga.jit import cache
from fastga.jit.compiling import on_first_compile
from fastga.jit.internals import signatures_used, target
from fastga.jit.levels import TUNING, levels_within
from fastga.jit.parallel import compile_threaded_loops
from fastga.jit.threads import available_cores

_DONE = b"fastga: done"


def compile_portably(jobs: Sequence[str]) -> Generator[float]:
    """Share jobs among the cores, and yield the seconds that each took, in order.

    The code is for the best level of CPU that can run here, and for each level below it.
    """
    level, count = levels_within(*target())[0], min(available_cores(), len(jobs))
    settings = {"NUMBA_CPU_NAME": level, "NUMBA_CPU_FEATURES": TUNING, "NUMBA_DISABLE_JIT": "0"}
    idle: SimpleQueue[Any] = SimpleQueue()

    def run(job: str) -> float:
        worker, began = idle.get(), time.perf_counter()
        try:
            _ask(worker, job)
        finally:
            idle.put(worker)
        return time.perf_counter() - began

    with ThreadPoolExecutor(count) as pool, ExitStack() as workers:
        for _ in range(count):
            idle.put(workers.enter_context(_worker("serve()", subprocess.PIPE, **settings)))
        yield from pool.map(run, jobs)


def _ask(worker: Any, job: str) -> None:
    with suppress(BrokenPipeError):  # it has ended, and its output says why
        worker.stdin.write(f"{job}\n".encode())
    last = "the process ended"
    for line in worker.stdout:
        if line.rstrip().endswith(_DONE):
            return
        last = line.decode(errors="replace").strip() or last
    raise ChildProcessError(f"{job} could not be compiled: {last}")


def serve() -> None:
    """Run each job that is named on standard input."""
    for job in sys.stdin:
        pkgutil.resolve_name(job.strip())()
        compile_threaded_loops()
        cache.check_all_kept()
        print(_DONE.decode(), flush=True)


@contextmanager
def compiling_ahead(job: str) -> Iterator[None]:
    """If the block has to compile, let another process compile what `job` uses, from the end.

    The block never waits for that process: it finds its later kernels in the cache, or not. `job`
    is run as plain Python, so it must be tiny.
    """

    def start() -> None:
        # In a program that embeds Python, sys.executable is that program.
        if os.path.basename(sys.executable or "").lower().startswith("python") and cache.can_keep():
            with suppress(OSError):
                stack.enter_context(_worker(f"compile_backwards({job!r})", subprocess.DEVNULL))

    with ExitStack() as stack, on_first_compile(start):
        yield


def compile_backwards(job: str) -> None:
    for kernel, signature in reversed(signatures_used(pkgutil.resolve_name(job))):
        kernel.compile(signature)


@contextmanager
def _worker(call: str, pipes: int, **settings: str) -> Iterator[subprocess.Popen[bytes]]:
    """A process that makes a call of this module, with our packages and cache, for the block."""
    # Numba's many objects make collections slow.
    code = f"import gc; gc.set_threshold(200_000); import {__name__} as this; this.{call}"
    settings |= {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    settings |= {"NUMBA_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        bufsize=0,
        stdin=pipes,
        stdout=pipes,
        stderr=subprocess.STDOUT,
        env=os.environ | settings,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
