"""The solver on structured cost matrices, against LKH, a MILP and its own other seeds."""

import math

from benchmarks.tsp import families, figures
from benchmarks.tsp.results import Run

SIZES = (30, 45, 60, 100, 150, 200, 300, 500, 1000, 3000)  # closed and open in turn
MILP_STOPS = 60
LKH_SHARE = 20  # times fastga's seconds
LKH_SECONDS = 1, 8  # at least and at most
NEAR = 1.001


def _runs(bench, family):
    """With no options, for each size up to `--up-to`."""
    sizes = [(n, ("closed", "open")[i % 2]) for i, n in enumerate(SIZES)]
    names = [f"{family}-{n}-{route}" for n, route in sizes if n <= bench.options.up_to]
    return [Run("fastga/structured", name) for name in names]


def _rivals(bench, run):
    """LKH for many times as long, and the MILP where it can finish."""
    seconds = LKH_SHARE * figures.mean_seconds(bench.outcomes(run))
    rivals = [
        Run(
            "LKH/structured",
            run.instance,
            budget=min(max(math.ceil(seconds), LKH_SECONDS[0]), LKH_SECONDS[1]),
        )
    ]
    return rivals + [Run("MILP", run.instance)] * (int(run.instance.split("-")[1]) <= MILP_STOPS)


def _length(outcome, seconds=math.inf):
    length = outcome and outcome.length_at(seconds)
    return math.inf if length is None else length


def _timed(run):
    return Run(run.solver, run.instance, budget=LKH_SECONDS[0] / 4)


def structured(bench):
    """No options, on each family of matrices at ten sizes; then a quarter of LKH's first second."""
    runs = {family: _runs(bench, family) for family in bench.instances(families.FAMILIES)}
    every = [run for some in runs.values() for run in some]
    bench.measure(every)
    bench.measure(map(_timed, every))
    bench.measure((rival for run in every for rival in _rivals(bench, run)), seeds=[1])
    rows = []
    for family, some in runs.items():
        ratios, ahead, seconds = [], [], []
        for run in some:
            ours, timed = bench.outcomes(run), bench.outcomes(_timed(run))
            # A longer run of LKH stands in for one of its first second, and has a final length.
            others = (
                Run("LKH/structured", run.instance, budget=LKH_SECONDS[0]),
                Run("MILP", run.instance),
            )
            rivals = [next(iter(bench.outcomes(rival)), None) for rival in others]
            best = min(map(_length, ours + timed + rivals))
            ratios += [_length(outcome) / best for outcome in ours]
            ahead += [_length(outcome) <= _length(rivals[0], LKH_SECONDS[0]) for outcome in timed]
            seconds.append(figures.mean_seconds(ours))
        counts = sum(r == 1 for r in ratios), sum(r <= NEAR for r in ratios), sum(ahead)
        name = family + " (held out)" * (family in families.HELD_OUT)
        cells = f"{100 * (max(ratios) - 1):.3f}", f"{max(seconds):.2g}"
        rows.append([name, len(ratios), *counts, *cells])
    rows.append(["All", *(sum(row[k] for row in rows) for k in range(1, 5)), "", ""])
    header = ["Family", "Runs", "Equal the best", "Within 0.1%", "Timed: level with LKH"]
    header += ["Worst excess, %", "Longest, s"]
    figures.table("One thread.", header, [list(map(str, row)) for row in rows])
