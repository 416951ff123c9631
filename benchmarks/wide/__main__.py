"""Time every public function, adapter and command: `python -m benchmarks.wide [GROUP ...]`."""

import argparse
import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor

from benchmarks.wide import GROUPS
from benchmarks.wide.measure import report


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.wide", description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    add("--only", nargs="+", default=[""], metavar="TEXT", help="rows whose label has any of these")
    add("--scale", type=float, default=1, help="multiply the work of the two larger sizes")
    add("--warm", action="store_true", help="use your compile cache, and omit the first calls")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {min(unknown)}")
    with tempfile.TemporaryDirectory() as cache:
        if not options.warm:
            os.environ["NUMBA_CACHE_DIR"] = cache
        for name in options.groups or GROUPS:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                process.submit(report, name, options).result()


if __name__ == "__main__":
    main()
