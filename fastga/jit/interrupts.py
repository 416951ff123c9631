"""Stop the compiler on Ctrl-C, between two of its steps.

KeyboardInterrupt cannot do that alone. It reaches the main thread only, and it is lost if it is
raised in one of LLVM's callbacks, which is where the first Python code after a long step runs.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_abandoned = False


def abandon_compiling(abandoned: bool = True) -> None:
    """Make each thread's compiler raise KeyboardInterrupt at its next step, or no longer."""
    global _abandoned
    _abandoned = abandoned


def check_abandoned() -> None:
    if _abandoned:
        raise KeyboardInterrupt


@contextmanager
def deferred_ctrl_c() -> Iterator[None]:
    """Put KeyboardInterrupt off until the compiler's next step, or the end of the block."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    if not on_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    try:
        signal.signal(signal.SIGINT, lambda *_: abandon_compiling())
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if _abandoned:
            abandon_compiling(False)
            raise KeyboardInterrupt from None
