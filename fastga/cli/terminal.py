"""Errors and notices. They go to standard error; only results go to standard output."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fastga.text import cause, one_line

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


class Failures:
    """Reports each failure by name, so that the command can go on with the rest of its work."""

    status = 0

    def report(self, name: str, error: BaseException) -> None:
        message, self.status = cause(error), FAILED
        say(f"error: {name}: {message.removeprefix(f'{name}: ')}")

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:  # nobody reads the results any more
            raise
        except Exception as error:
            self.report(name, error)


def say(text: str) -> None:
    wipe = "\r\x1b[K" if sys.stderr.isatty() else ""  # a progress bar may be on this line
    print(f"{wipe}fastga: {one_line(text)}", file=sys.stderr, flush=True)


def shows_progress(options: argparse.Namespace) -> bool:
    return sys.stderr.isatty() if options.progress is None else options.progress
