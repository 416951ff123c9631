"""Change tuned numbers of fastga/tsp/params.py, and measure that on a quick set of instances.

    python -m benchmarks.tsp.ablation timed FEEDBACK=0 "PATIENCE=3;BLOCKS=0"

Each setting runs with the same seeds as the unchanged solver, on one thread. A number that a kernel
reads is compiled in: to measure one of those, edit params.py and run this with no settings.
"""

import argparse
import ast
import sys
from contextlib import ExitStack
from unittest import mock

import numpy as np

import fastga
from benchmarks.tsp import families, figures
from fastga.tsp import params

MEDIUM = ("pr1002", "d1291", "fl1577", "rl1889", "pcb3038", "C3k.0")
SETS = {  # instances, and the time limit for each city
    "small": (("pr76", "bier127", "d198", "ts225", "gil262", "a280", "lin318", "rd400"), None),
    "defaults": (("pcb442", "rat783", "pr1002", "d1291", "rl1323", "fl1577"), None),
    "timed": (MEDIUM, 6e-5),
    "hurried": ((*MEDIUM, "rl5915"), 1e-5),
    "regions": (("pla33810",), 6e-5),
    "structured": (("set_ups", "priorities", "hubs", "crane", "tilted_drill", "addresses"), None),
}


def _problem(name):
    if name in families.TUNED:
        return fastga.Problem(**families.instance(name, 150, 0), zeros="free")
    return fastga.datasets.load(name)


def _measure(problems, limit, seeds, setting):
    """The lengths and the seconds, with a row for each problem."""
    with ExitStack() as stack:
        for name, _, text in (change.partition("=") for change in setting.split(";") if change):
            old, new = getattr(params, name), ast.literal_eval(text)
            new = type(old)(*new) if isinstance(old, params.Depth) else new
            for module in list(sys.modules.values()):
                if module.__name__.startswith("fastga.tsp") and name in vars(module):
                    stack.enter_context(mock.patch.object(module, name, new))
        results = [
            fastga.solve(problem, seed=seed, threads=1, time_limit=limit and limit * len(problem))
            for problem in problems
            for seed in range(seeds)
        ]
    return np.array([(result.length, result.seconds) for result in results]).T


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("set", choices=SETS)
    parser.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    fastga.tsp.warmup()
    names, limit = SETS[options.set]
    problems = list(map(_problem, names))
    lengths, seconds = _measure(problems, limit, options.seeds, "")
    rows = [["unchanged", f"{np.exp(np.log(lengths).mean()):.2f}", "", f"{seconds.sum():.2f} s"]]
    for setting in options.settings:
        changed, taken = _measure(problems, limit, options.seeds, setting)
        longer = 100 * (changed / lengths - 1)
        error = longer.std() / np.sqrt(len(longer))
        ratio = taken.sum() / seconds.sum()
        rows.append([setting, f"{longer.mean():+.4f}%", f"{error:.4f}", f"{ratio:.2f}×"])
    figures.table(f"The set {options.set}.", ["Setting", "Length", "Standard error", "Time"], rows)


if __name__ == "__main__":
    main()
