"""The solver on structured cost matrices, against LKH, a MILP and its own other seeds."""

import math
from typing import NamedTuple

from benchmarks.tsp import families, figures
from benchmarks.tsp.results import Run

SIZES = (30, 45, 60, 100, 150, 200, 300, 500, 1000, 3000)  # closed and open in turn
MILP_STOPS = 60
LKH_SHARE = 20  # times fastga's seconds
LKH_SECONDS = 1, 8  # at least and at most
NEAR = 1.001


def _runs(bench, family):
    """With no options, at each of the `--sizes`."""
    sizes = [(n, ("closed", "open")[i % 2]) for i, n in enumerate(SIZES)]
    names = [f"{family}-{n}-{route}" for n, route in sizes if n in (bench.options.sizes or SIZES)]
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


class Score(NamedTuple):
    """Of one seed on one instance."""

    ratio: float
    """The length with no options, over the best that any run found."""
    level: bool
    """Whether the timed run is no longer than LKH's first second."""
    lkh_failed: bool
    """Whether LKH had no finite tour by then."""
    seconds: float
    instance: str


def _scores(bench, run):
    ours, timed = bench.outcomes(run), bench.outcomes(_timed(run))
    # A longer run of LKH stands in for one of its first second, and has a final length.
    others = Run("LKH/structured", run.instance, budget=LKH_SECONDS[0]), Run("MILP", run.instance)
    rivals = [next(iter(bench.outcomes(rival)), None) for rival in others]
    best, lkh = min(map(_length, ours + timed + rivals)), _length(rivals[0], LKH_SECONDS[0])
    for default, quick in zip(ours, timed, strict=False):
        ratio, level = _length(default) / best, _length(quick) <= lkh
        yield Score(ratio, level, lkh == math.inf, default.seconds, run.instance)


def _table(heading, groups):
    header = [heading, "Runs", "No options: equal the best", "Within 0.1%", "Worst excess, %"]
    header += ["Longest, s", "In 0.25 s: level with LKH in 1 s", "LKH had no tour"]
    rows = []
    for name, scores in groups.items():
        if scores:
            ratios, level, failed, seconds, _ = zip(*scores, strict=True)
            worst = max(scores)
            excess = f"{100 * (worst.ratio - 1):.3f} ({worst.instance})" if worst.ratio > 1 else 0
            counts = len(scores), ratios.count(1), sum(ratio <= NEAR for ratio in ratios)
            cells = name, *counts, excess, f"{max(seconds):.3g}", sum(level), sum(failed)
            rows.append(list(map(str, cells)))
    figures.table("One thread.", header, rows)


def structured(bench):
    """No options, on each family of matrices at ten sizes; then a quarter of LKH's first second."""
    runs = {family: _runs(bench, family) for family in bench.instances(families.FAMILIES)}
    every = [*some for some in runs.values()]
    bench.measure(every)
    bench.measure(map(_timed, every))
    bench.measure((*_rivals(bench, run) for run in every if bench.outcomes(run)), seeds=[1])
    scores = {family: [*_scores(bench, run) for run in some] for family, some in runs.items()}
    _table("Family", scores)
    kinds = {"Used in tuning": families.TUNED, "Held out": families.HELD_OUT}
    _table("Families", {kind: [*scores.get(f, []) for f in some] for kind, some in kinds.items()})
