"""The `fastga` command. Nothing heavy is imported until the arguments are known to be good."""

import atexit
import gc
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

from fastga.cli.arguments import parser
from fastga.cli.terminal import FAILED, INTERRUPTED, MISUSED, say
from fastga.text import cause
lazy from fastga.jit.cache import can_keep
lazy from fastga.jit.compiling import on_first_compile

COMPILING = "compiling for this machine; this takes a while"


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    words = sys.argv[1:] if argv is None else argv
    if not words:
        parser().print_help(sys.stderr)
        return MISUSED
    options = parser().parse_args(words)
    if argv is None:  # the process is ours, and collecting among Numba's many objects is slow
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:

        def announce() -> None:
            say(f"{COMPILING}, but only once" if can_keep() else COMPILING)

        command = importlib.import_module(f"fastga.cli.{options.command}")
        with on_first_compile(announce), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: say(f"warning: {message}")  # type: ignore
            status = command.run(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except BrokenPipeError:  # as with `| head`; Python's last flush must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, ValueError, TypeError, ImportError, MemoryError) as error:
        say(f"error: {cause(error)}")
    return FAILED
