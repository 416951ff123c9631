"""`fastga warmup`: compile every kernel that neither the package nor the cache holds."""

import argparse
from contextlib import closing

from fastga.jit.workers import compile_portably
from fastga.warmup import JOBS


def run(options: argparse.Namespace) -> int:
    with closing(compile_portably(list(JOBS.values()))) as times:
        for title, seconds in zip(JOBS, times, strict=True):
            print(f"{title}: ready ({seconds:.1f} s)", flush=True)
    return 0
