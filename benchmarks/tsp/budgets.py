"""fastga at a share of each time budget, against the best peer at all of it."""

import numpy as np
lazy from matplotlib.figure import Figure

from benchmarks.tsp import figures, instances
from benchmarks.tsp.figures import count_level, mean_excess, show, show_excess
from benchmarks.tsp.results import Run
from fastga.comparison.trials import excess

SHORT = (0.2, 1, 3, 10)
LONG = (10, 30, 120)
CELLS = {
    "pr1002": (0.2, 1),
    "pcb3038": SHORT,
    "fl3795": SHORT,
    "fnl4461": SHORT,
    "rl5915": SHORT,
    "ja9847": (*SHORT, 30),
    "C10k.0": (1, 3, 10, 30),
    "usa13509": (*SHORT, 30, 120),
    "pla85900": (3, *LONG),
    "E100k.0": LONG,
    "C100k.0": LONG,
}
OTHERS = ("vm1084", "djb2036", "fqm5087", "rl5934", "rl11849", "brd14051")  # none was tuned on
OTHER_CELLS = dict.fromkeys(OTHERS, SHORT[:3])
MATRIX_CELLS = {
    "kroA100": (0.01, 0.1),
    "pcb442": (0.1, 1),
    "pr1002": (0.1, 1),
    "pr2392": (1, 3),
    "fnl4461": (1, 10),
}
PROGRAMS = ("linkern", "LKH/Delaunay", "LKH/POPMUSIC")
FAST_TSP_FITS = ("pr1002", "pcb3038", "fl3795", "fnl4461", "rl5915", "vm1084", "djb2036")


def _cells(bench, usual):
    cells = {name: bench.budgets(usual.get(name, SHORT)) for name in bench.instances(usual)}
    return {name: budgets for name, budgets in cells.items() if budgets}


def _ours(bench, solver, name, budget, threads):
    shares = bench.shares()
    return [Run(solver, name, threads=t, budget=budget * s) for t in threads for s in shares]


def _peers(name, budget, longest):
    """One run of a program covers every budget. fast-tsp prints nothing, so it runs for each."""
    runs = [Run(program, name, budget=longest) for program in PROGRAMS]
    return runs + [Run("fast-tsp", name, budget=budget)] * (name in FAST_TSP_FITS)


def _against_peers(bench, usual, picture):
    cells, threads = _cells(bench, usual), bench.threads((2, 1))
    pairs = [(name, budget) for name, budgets in cells.items() for budget in budgets]
    bench.measure(run for name, b in pairs for run in _peers(name, b, max(cells[name])))
    bench.measure(run for name, b in pairs for run in _ours(bench, "fastga", name, b, threads))

    columns = [f"×{t}, {s:g} of the time" for t in threads for s in bench.shares()]
    rows, level = [], {column: [] for column in columns}
    for name, budget in pairs:
        runs = _peers(name, budget, budget)
        peers = [(mean_excess(bench.outcomes(run), name, budget), run.solver) for run in runs]
        rival, peer = min((each for each in peers if each[0] is not None), default=(None, "–"))
        rows.append([name, f"{budget:g}", peer, show(rival, ".4f")])
        for column, run in zip(columns, _ours(bench, "fastga", name, budget, threads), strict=True):
            rows[-1].append(show_excess(bench.outcomes(run), run, rival))
            level[column].append((mean_excess(bench.outcomes(run), name), rival))
    rows.append(["Level or ahead", "", "", "", *map(count_level, level.values())])
    header = ["Instance", "Budget, s", "Best peer", "Its excess", *columns]
    figures.table("Excess in percent; ×2 is fastga on two threads.", header, rows)
    if cells:
        _draw(bench, cells, threads, bench.options.results.with_name(picture))


def _curves(bench, name, budgets, threads):
    """Label, colour and (seconds, length) points of each solver that has been measured."""
    for program, colour in zip(PROGRAMS, ("C0", "C2", "C9"), strict=True):
        for outcome in bench.outcomes(Run(program, name, budget=max(budgets)))[:1]:
            trace = [point for point in outcome.trace if point[0] <= max(budgets)]
            ends = [(max(budgets), length) for _, length in trace[-1:]]
            yield program, {"color": colour, "drawstyle": "steps-post"}, trace + ends
    series = {("fast-tsp", "C4"): [Run("fast-tsp", name, budget=budget) for budget in budgets]}
    for count in threads:
        label = ("fastga, 1 thread", "C1") if count == 1 else (f"fastga, {count} threads", "C3")
        series[label] = [run for b in budgets for run in _ours(bench, "fastga", name, b, [count])]
    for (label, colour), runs in series.items():
        measured = [outcomes for outcomes in map(bench.outcomes, runs) if outcomes]
        points = [(figures.mean_seconds(m), figures.mean(o.length for o in m)) for m in measured]
        yield label, {"color": colour, "marker": "o", "markersize": 4}, sorted(points)


def _draw(bench, cells, threads, path):
    columns = min(4, len(cells))
    rows = -(-len(cells) // columns)
    figure = Figure(figsize=(3 * columns + 2, 2.7 * rows), layout="constrained")
    lines = {}
    for panel, (name, budgets) in enumerate(cells.items(), 1):
        ax = figure.add_subplot(rows, columns, panel, title=name, xscale="log")
        for label, style, points in _curves(bench, name, budgets, threads):
            if points:
                seconds, lengths = np.transpose(points)
                above = excess(lengths, instances.best_length(name))
                (lines[label],) = ax.plot(seconds, above, **style)
        ax.set_yscale("symlog", linthresh=0.01, linscale=0.5)
        ax.set(xlim=(min(budgets) / 5, max(budgets) * 1.2), ylim=(-0.002, 15))
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter("")
        ax.yaxis.set_major_formatter("{x:g}")
        ax.grid(alpha=0.3)
    figure.legend(lines.values(), lines.keys(), loc="outside right center", frameon=False)
    figure.supxlabel("seconds, set-up included")
    figure.supylabel("excess over the best known, %")
    figure.savefig(path, dpi=100)
    print(f"The plot is in {path}.\n")


def budgets(bench):
    """Every time budget from 0.2 s to 120 s, against linkern, LKH and fast-tsp."""
    _against_peers(bench, CELLS, "excess-against-time.png")


def others(bench):
    """The same on six instances that nothing was tuned on, up to 3 s."""
    _against_peers(bench, OTHER_CELLS, "excess-against-time-others.png")


def matrices(bench):
    """Against fast-tsp on the same matrix and the same number of threads."""
    cases = [
        (
            Run("fast-tsp", name, threads=threads, budget=budget),
            _ours(bench, "fastga/matrix", name, budget, [threads]),
        )
        for name, budgets in _cells(bench, MATRIX_CELLS).items()
        for budget in budgets
        for threads in bench.threads((1, 2))
    ]
    bench.measure(run for peer, ours in cases for run in (peer, *ours))
    rows, level = [], []
    for peer, ours in cases:
        rival = mean_excess(bench.outcomes(peer), peer.instance)
        level.append([(mean_excess(bench.outcomes(run), run.instance), rival) for run in ours])
        cells = [show_excess(bench.outcomes(run), run, rival) for run in (peer, *ours)]
        rows.append([peer.instance, f"{peer.budget:g}", str(peer.threads), *cells])
    rows.append(["Level or ahead", "", "", "", *map(count_level, zip(*level, strict=True))])
    shares = [f"fastga, {share:g} of the time" for share in bench.shares()]
    header = ["Instance", "Budget, s", "Threads", "fast-tsp", *shares]
    figures.table("Excess in percent, from a matrix.", header, rows)
