"""Run some suites, or all: `python -m benchmarks.ga [SUITE ...] [--quick]`."""

import argparse
from itertools import chain
from pathlib import Path

from benchmarks.ga import bbob, defaults, designs, discrete, fronts, speed
from benchmarks.ga.trials import Settings

SUITES = {
    "generations": speed.generations,
    "overhead": speed.overhead,
    "classic": speed.classic,
    "defaults": defaults.reliability,
    "target": defaults.time_to_target,
    "bbob": bbob.targets_reached,
    "small-budget": bbob.small_budget,
    "vessel": designs.vessel,
    "g": designs.g_suite,
    "constrained": designs.coco_constrained,
    "mixint": designs.coco_mixed,
    "hypervolume": fronts.hypervolumes,
    "nsga2": fronts.generation_times,
    "knapsacks": discrete.knapsacks,
    "permutations": discrete.permutations,
}

parser = argparse.ArgumentParser("python -m benchmarks.ga", description=__doc__)
add = parser.add_argument
add("suites", nargs="*", help=", ".join(SUITES))
add("--quick", action="store_true", help="a smaller run, to see that it works")
add("--seeds", type=int, default=1, help="runs of each problem")
add("--budget", type=float, help="evaluations, or seconds for knapsacks and permutations")
add("--only", nargs="+", default=(), metavar="PROBLEM")
add("--solvers", nargs="+", default=(), metavar="PREFIX")
add("--keep", type=Path, metavar="FILE", help="keeps peers' results in evaluations, to reuse them")
add("--threads", type=int)
options = vars(parser.parse_args())
suites = options.pop("suites")
if unknown := set(suites) - set(SUITES):
    parser.error(f"there is no suite {unknown.pop()!r}")
settings = Settings(**options | {"solvers": tuple(options["solvers"])})

for suite in suites or SUITES:
    rows = SUITES[suite](settings)
    header = next(rows)
    for row in chain([header, ["--", *["--:"] * (len(header) - 1)]], rows):
        print("|", " | ".join(row), "|", flush=True)
    print()
