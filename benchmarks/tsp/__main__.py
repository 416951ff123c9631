"""Measure fastga and the peers that are installed, and print Markdown tables."""

import argparse
import math
import sys
from pathlib import Path

from benchmarks.tsp import budgets, instances, structured, suites, unseen
from benchmarks.tsp.bench import Bench
from benchmarks.tsp.solvers import SOLVERS, family

SUITES = {
    suite.__name__.replace("_", "-"): suite
    for suite in (
        *(budgets.budgets, budgets.others, budgets.matrices, unseen.unseen, structured.structured),
        *(suites.eax, suites.eax_long, suites.large, suites.million, suites.small),
        *(suites.defaults, suites.atsp, suites.road, suites.routes, suites.batch),
    )
}


def parse(words):
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.tsp",
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {name:10}{s.__doc__}" for name, s in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="+", choices=SUITES, metavar="SUITE")
    add(
        "--solvers",
        nargs="+",
        choices={"peers", *SOLVERS, *map(family, SOLVERS)},
        metavar="NAME",
        help="run only these: fastga, peers, linkern, LKH, LKH/POPMUSIC, GA-EAX, fast-tsp, ...",
    )
    add("--instances", nargs="+", metavar="NAME", help="in place of the suite's own")
    add("--budgets", nargs="+", type=float, metavar="S", help="in place of the suite's own")
    add("--up-to", type=float, default=math.inf, metavar="S", help="leave longer budgets out")
    add("--sizes", nargs="+", type=int, choices=structured.SIZES, help="in structured, only these")
    add("--shares", nargs="+", type=float, metavar="X", help="fastga's shares of each budget")
    add("--threads", nargs="+", type=int, metavar="N", help="fastga's thread counts")
    add("--seeds", type=int, default=1, metavar="N", help="average over the seeds 1 to N")
    add("--jobs", type=int, default=1, metavar="N", help="one-thread runs at once, a core each")
    add("--again", action="store_true", help="repeat runs that the results file already has")
    add("--no-run", action="store_true", help="say what is due, and report what is there")
    add("--results", type=Path, default=instances.FOLDER / "tsp.jsonl", metavar="FILE")
    return parser.parse_args(words)


def main(words=None):
    bench = Bench(parse(words))
    for name in bench.options.suites:
        SUITES[name](bench)
    if bench.skipped:
        print(f"Skipped, as they are not installed: {', '.join(sorted(bench.skipped))}.")
    for failure in bench.failures:
        print(f"Failed: {failure}")
    return 1 if bench.failures else 0


if __name__ == "__main__":
    sys.exit(main())
