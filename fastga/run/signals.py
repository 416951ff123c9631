"""Turn Ctrl-C and SIGTERM into a request that a search answers between two steps."""

import signal
import threading
from types import FrameType
from typing import Any


class Interrupts:
    """Catches the signals that the program has no handler of its own for.

    A second Ctrl-C raises KeyboardInterrupt as usual. SIGTERM is only put off until `release`.
    """

    def __init__(self) -> None:
        self.caught: int | None = None
        self._replaced: dict[int, Any] = {}

    def catch(self, sigterm: bool) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        defaults: dict[int, Any] = {signal.SIGINT: signal.default_int_handler}
        if sigterm:
            defaults[signal.SIGTERM] = signal.SIG_DFL
        for number, default in defaults.items():
            if signal.getsignal(number) == default:
                self._replaced[number] = signal.signal(number, self._note)

    def release(self) -> None:
        while self._replaced:
            signal.signal(*self._replaced.popitem())
        if self.caught == signal.SIGTERM:
            signal.raise_signal(signal.SIGTERM)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if number == self.caught == signal.SIGINT:
            raise KeyboardInterrupt
        if self.caught != signal.SIGTERM:
            self.caught = number
