"""Watch Numba's compiler, so that one-off work is announced and kept off the clock."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from fastga.jit.internals import listen
from fastga.jit.interrupts import check_abandoned


class _Stopwatch:
    """Adds up the time for which some thread is inside one kind of the compiler's events."""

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


def _announce() -> None:
    while _announcements:
        _announcements.pop()()


_stopwatch, _compiler = _Stopwatch(), _Stopwatch()  # only the first counts loading from the cache
_announcements: list[Callable[[], object]] = []
listen("numba:compiler_lock", _stopwatch.start, _stopwatch.end)
listen("numba:compile", _compiler.start, _compiler.end)
listen("numba:compile", _announce)
listen("numba:run_pass", check_abandoned)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_stopwatch.forget)
    os.register_at_fork(after_in_child=_compiler.forget)


def clock() -> float:
    """Seconds on a clock that stands still while kernels are compiled or loaded."""
    return (_stopwatch.since if _stopwatch.depth else time.perf_counter()) - _stopwatch.total


def is_compiling() -> bool:
    return _compiler.depth > 0


@contextmanager
def on_first_compile(announce: Callable[[], object]) -> Iterator[None]:
    """Call `announce` if the block has to compile something that is not in the cache."""
    _announcements.append(announce)
    try:
        yield
    finally:
        with suppress(ValueError):  # it has been called
            _announcements.remove(announce)
