"""How the command speaks: results on standard output, all else on standard error."""

import argparse
import sys

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


def one_line(text: object) -> str:
    """`text` without line breaks or anything that a terminal would act on."""
    return "".join(c if c.isprintable() else "?" for c in " ".join(str(text).split()))


def say(text: str) -> None:
    wipe = "\r\x1b[K" if sys.stderr.isatty() else ""  # a progress bar may be on this line
    print(f"{wipe}fastga: {one_line(text)}", file=sys.stderr, flush=True)


def shows_progress(options: argparse.Namespace) -> bool:
    return sys.stderr.isatty() if options.progress is None else options.progress
