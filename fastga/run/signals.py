"""Turn Ctrl-C and SIGTERM into a request that a search answers between two steps."""

import signal
import threading
from types import FrameType
from typing import Any

from fastga.jit.compiling import clock, is_compiling
from fastga.jit.interrupts import abandon_compiling

# Ctrl-C during compilation gives up a search that has run for less than this, with no result. An
# older one has more to lose than the few seconds that its kernel takes to compile.
YOUNG_SECONDS = 3.0


class Interrupts:
    """Catches the signals that the program has no handler of its own for.

    A second Ctrl-C raises KeyboardInterrupt as usual. SIGTERM is only put off until `release`.
    """

    def __init__(self) -> None:
        self.caught: int | None = None
        self._replaced: dict[int, Any] = {}
        self._began, self._abandoned = 0.0, False

    def catch(self, sigterm: bool) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        self._began = clock()
        defaults: dict[int, Any] = {signal.SIGINT: signal.default_int_handler}
        if sigterm:
            defaults[signal.SIGTERM] = signal.SIG_DFL
        for number, default in defaults.items():
            if signal.getsignal(number) == default:
                self._replaced[number] = signal.signal(number, self._note)

    def release(self) -> None:
        while self._replaced:
            signal.signal(*self._replaced.popitem())
        if self._abandoned:
            abandon_compiling(False)
        if self.caught == signal.SIGTERM:
            signal.raise_signal(signal.SIGTERM)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if number == self.caught == signal.SIGINT:
            raise KeyboardInterrupt
        if self.caught != signal.SIGTERM:
            self.caught = number
        if is_compiling() and clock() - self._began < YOUNG_SECONDS:
            self._abandoned = True
            abandon_compiling()
