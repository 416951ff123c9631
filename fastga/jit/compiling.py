"""Watch Numba's compiler, so that one-off work is announced and kept off the clock."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastga.jit.internals import listen


class _Stopwatch:
    """Adds up the time for which some thread is compiling or loading cached code."""

    def __init__(self) -> None:
        self.depth = 0
        self.since = self.total = 0.0

    def start(self) -> None:
        if self.depth == 0:
            self.since = time.perf_counter()
        self.depth += 1

    def end(self) -> None:
        if self.depth == 1:
            self.total += time.perf_counter() - self.since
        self.depth = max(0, self.depth - 1)

    def forget(self) -> None:
        """A thread that was compiling does not live on in a forked child, and would never end."""
        self.depth = 0


_stopwatch = _Stopwatch()
_announcements: list[Callable[[], object]] = []
listen("numba:compiler_lock", _stopwatch.start, _stopwatch.end)
listen("numba:compile", lambda: _announcements and _announcements.pop()())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_stopwatch.forget)


def clock() -> float:
    """Seconds on a clock that stands still while kernels are compiled or loaded."""
    return (_stopwatch.since if _stopwatch.depth else time.perf_counter()) - _stopwatch.total


@contextmanager
def on_first_compile(announce: Callable[[], object]) -> Iterator[None]:
    """Call `announce` if the block has to compile something that is not in the cache."""
    _announcements.append(announce)
    try:
        yield
    finally:
        _announcements.clear()
