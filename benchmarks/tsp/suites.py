"""The other suites. Each measures what it lacks and prints a Markdown table."""

import math
from dataclasses import replace
from statistics import median

import numpy as np

from benchmarks.tsp import batches, figures, instances
from benchmarks.tsp.figures import mean, mean_excess, mean_seconds, peak, ratio, show, show_excess
from benchmarks.tsp.results import Run
from benchmarks.tsp.solvers import BATCH_OURS, BATCH_PEERS, family
from fastga import datasets
from fastga.comparison import Comparison, Trial
from fastga.comparison.trials import excess

CORES = 2


def _catalogued(suffix, most=math.inf):
    """The TSPLIB instances of one kind."""
    rows = [row for row in datasets.catalog().values() if "tsplib" in row["url"].lower()]
    return [r["name"] for r in rows if r["url"].endswith(suffix) and int(r["cities"]) <= most]


def _summary(bench, run, rival=None, tolerance=figures.TOLERANCE):
    """The excess, seconds and megabytes of a run."""
    outcomes = bench.outcomes(run)
    cost = [show(mean_seconds(outcomes), ".4g"), show(peak(outcomes), ",.0f")]
    return [show_excess(outcomes, run, rival, tolerance), *cost]


def eax(bench):
    """The default solver against GA-EAX with 100 tours, both to their end."""
    names = bench.instances(("pcb3038", "fnl4461", "rl5915", "usa13509"))
    cases = [
        (Run("GA-EAX/100", name), Run("fastga", name, threads=threads))
        for name in names
        for threads in bench.threads([CORES])
    ]
    bench.measure(run for case in cases for run in case)
    rows = []
    for peer, ours in cases:
        rival = mean_excess(bench.outcomes(peer), peer.instance)
        speed = ratio(*(mean_seconds(bench.outcomes(run)) for run in (peer, ours)))
        cells = [*_summary(bench, peer), str(ours.threads), *_summary(bench, ours, rival)]
        rows.append([peer.instance, *cells, show(speed)])
    header = ["Instance", "GA-EAX, %", "s", "MB", "Threads", "fastga, %", "s", "MB", "Times faster"]
    figures.table("Excess, time and peak memory.", header, rows)


def eax_long(bench):
    """A fifth and a tenth of the time of GA-EAX with 300 tours; --budgets stands in for it."""
    rows = []
    for name in bench.instances(["usa13509"]):
        peer = Run("GA-EAX/300", name)
        bench.measure([peer])
        seconds = mean_seconds(bench.outcomes(peer))
        runs = [
            Run("fastga", name, threads=threads, budget=round(budget * share, 2))
            for budget in bench.budgets([seconds] if seconds else [])
            for threads in bench.threads([CORES])
            for share in bench.shares((0.2, 0.1))
        ]
        bench.measure(runs)
        rival = mean_excess(bench.outcomes(peer), name)
        for run in (peer, *runs):
            cells = _summary(bench, run, rival, tolerance=0.002)
            rows.append([name, run.solver, str(run.threads), show(run.budget, "g"), *cells])
    header = ["Instance", "Solver", "Threads", "Limit, s", "Excess, %", "s", "MB"]
    figures.table("The last thousandths of a percent.", header, rows)


def large(bench):
    """Above 25,000 cities: no options, and a long run on its way beside runs with short limits."""
    rows = datasets.catalog().values()
    names = bench.instances([row["name"] for row in rows if int(row["cities"]) > 25_000])
    [budget], [threads], shares = bench.budgets([120]), bench.threads([CORES]), bench.shares([0.2])
    limits = None, budget, *(budget * share / 4 for share in shares)
    runs = [[Run("fastga", name, threads=threads, budget=s) for s in limits] for name in names]
    bench.measure(run for row in runs for run in row)
    header, rows = (
        ["Instance", "No options, %", "s", "MB", f"Limit of {budget:g} s, %", "s", "MB"],
        [],
    )
    for default, long, *short in runs:
        rows.append([long.instance, *_summary(bench, default), *_summary(bench, long)])
        for run in short:
            traced = [replace(each, trace=each.history) for each in bench.outcomes(long)]
            on_its_way = mean_excess(traced, long.instance, 4 * run.budget)
            rows[-1] += [show(on_its_way, ".4f"), _summary(bench, run)[0]]
    for limit in limits[2:]:
        header += [f"That run at {4 * limit:g} s", f"Limit of {limit:g} s"]
    figures.table("Excess, time and peak memory.", header, rows)


def million(bench):
    """A million uniform cities against linkern, and then five and ten times as many."""
    [name] = bench.instances(["uniform1000000"])
    [budget] = bench.budgets([120])
    peer = Run("linkern", name, budget=budget)
    cities = int(name.removeprefix("uniform"))
    plan = [(1, budget / 12), (1, budget), (5, budget / 4), (10, budget)]
    runs = [
        Run("fastga", f"uniform{times * cities}", threads=threads, budget=round(seconds, 3))
        for times, seconds in plan
        for threads in bench.threads([CORES])
    ]
    bench.measure([peer, *runs])
    outcomes = bench.outcomes(peer)
    rival = mean_excess(outcomes, name, budget)
    cost = [show(budget if outcomes else None, "g"), show(peak(outcomes), ",.0f")]
    rows = [[name, "linkern", "1", f"{budget:g}", show(rival, ".4f"), *cost]]
    for run in runs:
        cells = _summary(bench, run, rival if run.instance == name else None)
        rows.append([run.instance, "fastga", str(run.threads), f"{run.budget:g}", *cells])
    header = ["Instance", "Solver", "Threads", "Limit, s", "Excess, %", "s", "MB"]
    figures.table("The optimum of a generated instance is an estimate.", header, rows)


def small(bench):
    """No options, on every symmetric TSPLIB instance of up to 200 cities."""
    names, rows = bench.instances(_catalogued(".tsp", 200)), []
    for threads in bench.threads([CORES]):
        runs = [Run("fastga", name, threads=threads) for name in names]
        bench.measure(runs)
        found = [(run.instance, outcome) for run in runs for outcome in bench.outcomes(run)]
        missed = [name for name, each in found if each.length > instances.best_length(name)]
        times = [1e3 * outcome.seconds for _, outcome in found]
        if found:
            optimal = f"{len(found) - len(missed)} of {len(found)}"
            cells = [optimal, show(median(times)), show(max(times), ".0f"), " ".join(missed)]
            rows.append([str(threads), *cells])
    header = ["Threads", "Optimal", "Median, ms", "Slowest, ms", "Missed"]
    figures.table("TSPLIB up to 200 cities, with no options.", header, rows)


def defaults(bench):
    """No options, at 1,000, 10,000 and 100,000 cities. Add --instances uniform1000000."""
    usual = ("pr1002", "E1k.0", "C1k.0", "ja9847", "E10k.0", "C10k.0", "E100k.0")
    names = bench.instances(usual)
    runs = [Run("fastga", name, threads=t) for name in names for t in bench.threads([CORES])]
    bench.measure(runs)
    trials = [
        Trial(run.instance, f"fastga ×{run.threads}", seed, outcome.length, outcome.seconds, best)
        for run in runs
        for best in [instances.best_length(run.instance)]
        for seed, outcome in enumerate(bench.outcomes(run), 1)
    ]
    print(f"With no options; ×2 is two threads.\n\n{Comparison(trials)}\n")


def atsp(bench):
    """The time to the optimum of each asymmetric TSPLIB instance, against LKH."""
    [budget] = bench.budgets([10])
    names = bench.instances(_catalogued(".atsp"))
    solvers = [("LKH/alpha", 1), *(("fastga", threads) for threads in bench.threads((2, 1)))]
    runs = [
        [
            Run(s, name, threads=t, budget=budget, target=instances.best_length(name))
            for s, t in solvers
        ]
        for name in names
    ]
    bench.measure(run for row in runs for run in row)
    times = [
        [mean(each.seconds_to(run.target) for each in bench.outcomes(run)) for run in row]
        for row in runs
    ]
    rows = [
        [name, *(f"over {budget:g}" if t == math.inf else show(t, ".3f") for t in row)]
        for name, row in zip(names, times, strict=True)
    ]
    totals = [
        "–"
        if None in column
        else f"{'over ' * (math.inf in column)}{np.fmin(column, budget).sum():.3f}"
        for column in zip(*times, strict=True)
    ]
    header = ["Instance", *(f"{family(solver)} ×{threads}" for solver, threads in solvers)]
    figures.table("Seconds to the optimum.", header, [*rows, ["Total", *totals]])


def road(bench):
    """A generated asymmetric road matrix of 5,000 stops, against LKH."""
    [name], [budget] = bench.instances(["road5000"]), bench.budgets([60])
    runs = [Run(solver, name, budget=budget) for solver in ("LKH/alpha", "LKH/POPMUSIC")]
    runs += [
        Run("fastga", name, threads=threads, budget=budget * share)
        for threads in bench.threads([CORES])
        for share in bench.shares()
    ]
    bench.measure(runs)
    lengths = [mean(each.length_at(run.budget) for each in bench.outcomes(run)) for run in runs]
    best = min(filter(None, lengths), default=None)
    rows = []
    for run, length in zip(runs, lengths, strict=True):
        cells = [show(length, ",.0f"), show(length and excess(length, best), ".4f")]
        if length is None and bench.outcomes(run):
            cells[0] = "no tour yet"
        times = [f"{run.budget:g}", show(mean_seconds(bench.outcomes(run)))]
        rows.append([run.solver, str(run.threads), *times, *cells])
    header = ["Solver", "Threads", "Limit, s", "s", "Length", "Above the best here, %"]
    figures.table(f"{name}, reading the file included.", header, rows)


def routes(bench):
    """What an open path and great circles cost, against a closed tour of the same points."""
    kinds = ("closed", "open", "great-circle")
    cases = [
        [Run(f"fastga/{kind}", name, threads=threads) for kind in kinds]
        for name in bench.instances(["europe"])
        for threads in bench.threads([CORES])
    ]
    bench.measure(run for case in cases for run in case)
    rows = []
    for case in cases:
        closed, *others = (mean_seconds(bench.outcomes(run)) for run in case)
        ratios = [show(ratio(seconds, closed), ".2f") for seconds in others]
        rows.append([case[0].instance, str(case[0].threads), show(closed), *ratios])
    header = ["Instance", "Threads", "Closed Euclidean, s", "Open, ×", "Great circle, ×"]
    figures.table("Time with no limit.", header, rows)


def batch(bench):
    """Throughput on 10,000 uniform instances of 100 cities, against fast-tsp and LKH."""
    [name] = bench.instances(["batch10000"])
    runs = [Run(solver, name) for solver in BATCH_PEERS]
    runs += [Run(ours, name, threads=t) for ours in BATCH_OURS for t in bench.threads([CORES])]
    bench.measure(runs)
    measured = {run: outcomes for run in runs if (outcomes := bench.outcomes(run))}
    found = [outcome.lengths for outcomes in measured.values() for outcome in outcomes]
    rows = []
    for run, outcomes in measured.items():
        lengths = np.array([outcome.lengths for outcome in outcomes])
        above = 100 * (lengths / np.min(found, axis=0) - 1)
        speed = CORES / run.threads / mean_seconds(outcomes)
        rows.append([run.solver, str(run.threads), show(above.mean(), ".4f"), show(speed, ",.0f")])
    title = (
        f"Excess over the shortest tour that any solver found, on the first {batches.SAMPLE} "
        f"instances at most. Runs on one thread are scaled to {CORES} cores."
    )
    figures.table(title, ["Solver", "Threads", "Mean excess, %", "Instances a second"], rows)
