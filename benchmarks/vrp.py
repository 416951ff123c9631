"""`solve_vrp` against PyVRP, HGS-CVRP, FILO2 and VROOM: the mean excess in % at each budget.

The peers run on one core each, as they are written to, and VROOM on as many as fastga. They are
the packages pyvrp and pyvroom, and `hgs` and `filo2` on PATH.
"""

import argparse
import csv
import datetime
import importlib.util
import math
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import vrplib

import fastga
from fastga import datasets
from fastga.comparison.kinds.routes import Routing

X = [name for name in datasets.names("CVRP") if name.startswith("X-")]
SETS = {  # the X instances between these were used in tuning
    "X-small": X[1:14:4],
    "X-large": X[17::2],
    "VRPTW": ["R104", "RC208", "RC1_10_4", "RC2_10_1"],
    "PCVRPTW": ["PC-C1_10_4", "PC-RC2_10_4"],
    "PDPTW": ["LR1_10_5", "LRC2_4_5"],
    "X": X,
    "X-quarter": X[1::4],
    "TSPTW": datasets.names("TSPTW"),
}
SCALE = 1000  # VROOM counts in integers
MOST_TABULATED = 7000  # places, for the peers that need a matrix


@cache
def load(name):
    """A dataset; or for "pr2392/5", that many vehicles on a TSP instance, sharing the work."""
    tour, _, vehicles = name.partition("/")
    if not vehicles:
        return datasets.load(name)
    network = fastga.Problem(datasets.load(tour).points)
    return fastga.RoutingProblem(network, vehicles=int(vehicles), objective="longest")


def cost_of(problem, routes):
    """Infinite if a required stop is left out."""
    unserved = np.setdiff1d(np.arange(1, len(problem)), np.concatenate([[0], *routes]))
    legs = sum(problem.costs([0, *route], [*route, 0]).sum() for route in routes)
    return legs + problem.prize[unserved].sum()


def in_integers(problem):
    """VROOM's costs, windows, service times, fleet and capacity."""
    places, kind = np.arange(len(problem)), problem.kinds[0]
    scaled = problem.costs(places[:, None], places), problem.windows, problem.service
    scale = 1 if problem.network.integral else SCALE
    arrays = [np.round(np.minimum(scale * values, 2e9)).astype(int) for values in scaled]
    return *arrays, int(min(kind.number, len(problem) // 2)), int(min(kind.capacity[0], 1e9))


def run_fastga(name, seconds, seed, threads):
    return fastga.solve_vrp(load(name), time_limit=seconds, seed=seed, threads=threads).cost


def run_pyvrp(name, seconds, seed, threads):
    """The time to put the problem in its form is not counted."""
    instance = Routing(load(name))
    try:
        answer = instance.peers["pyvrp"].run(instance.problem, seed, seconds)
    except ValueError:  # it found no feasible plan
        return math.inf, seconds
    return instance.score(answer.solution), answer.seconds


def run_vroom(name, seconds, seed, threads):
    import vroom

    problem, model = load(name), vroom.Input()
    costs, windows, service, count, capacity = in_integers(problem)
    model.set_durations_matrix("car", costs.astype(np.uint32))
    size = problem.demand.astype(int).tolist()
    hours = [vroom.TimeWindow(*window) for window in windows.tolist()]

    def visit(i):
        timing = {"default_service": int(service[i]), "time_windows": [hours[i]]}
        return {"id": i, "location": i} | (timing if problem.has_times else {})

    if not problem.has_times:  # each idle vehicle would slow it down
        count = min(count, 5 + int(1.2 * problem.demand.sum() / capacity))
    for k in range(count):
        shift = {"time_window": hours[0]} if problem.has_times else {}
        model.add_vehicle(vroom.Vehicle(k, 0, 0, capacity=[capacity], **shift))
    for i in np.setdiff1d(np.arange(1, len(problem)), problem.pairs).tolist():
        model.add_job(vroom.Job(**visit(i), delivery=size[i]))
    for a, b in problem.pairs.tolist():
        steps = (vroom.ShipmentStep(**visit(i)) for i in (a, b))
        model.add_shipment(*steps, vroom.Amount(size[a]))
    steps = model.solve(5, threads, datetime.timedelta(seconds=seconds)).routes
    visits = steps[~steps["type"].isin(["start", "end"])].groupby("vehicle_id")["location_index"]
    return cost_of(problem, [route.tolist() for _, route in visits])


def run_program(name, words):
    with tempfile.TemporaryDirectory() as folder:
        program, *options = (str(word).format(folder) for word in words)
        subprocess.run([program, datasets.path(name), *options], check=True, capture_output=True)
        plans = [vrplib.read_solution(path)["routes"] for path in Path(folder).glob("*.sol")]
    return cost_of(load(name), plans[0]) if plans else math.inf


def run_hgs(name, seconds, seed, threads):
    return run_program(name, ["hgs", "{}/plan.sol", "-t", seconds, "-seed", seed, "-log", 0])


def run_filo2(name, seconds, seed, threads):
    """It has no time limit, so two short runs tell how many iterations fit. They are not timed."""

    def timed(iterations):
        start = time.perf_counter()
        effort = (
            "--coreopt-iterations",
            iterations,
            "--routemin-iterations",
            min(1000, iterations // 20),
        )
        cost = run_program(name, ["filo2", "--outpath", "{}/", "--seed", seed, *effort])
        return cost, time.perf_counter() - start

    set_up, trial = timed(20)[1], timed(1020)[1]
    return timed(max(20, int(1000 * (seconds - set_up) / max(trial - set_up, 0.02))))


PEERS = {"PyVRP": run_pyvrp, "HGS-CVRP": run_hgs, "FILO2": run_filo2, "VROOM": run_vroom}


def applies(peer, name):
    problem = load(name)
    if problem.objective == "longest" or (peer != "FILO2" and len(problem) > MOST_TABULATED):
        return False
    if peer in ("HGS-CVRP", "FILO2"):
        return problem.rules == ["capacities"] and bool(shutil.which(peer.split("-")[0].lower()))
    installed = importlib.util.find_spec(peer.lower()) is not None
    return installed and (peer == "PyVRP" or "prizes" not in problem.rules)


class Column(NamedTuple):
    solver: str
    share: float
    threads: int

    def __str__(self):
        return f"fastga ×{self.threads}, {self.share:g}" if self.solver == "fastga" else self.solver


@cache
def load_kernels():
    points = np.random.default_rng(0).random((300, 2))
    fastga.solve_vrp(points, vehicles=2, objective="longest", callback=lambda _: True)
    fastga.solve_vrp(points[:5], demand=1, capacity=2)


def measure(solver, threads, run):
    """The cost, and the seconds taken."""
    name, seconds, seed = run
    load(name)
    if solver is run_fastga:
        load_kernels()
    start = time.perf_counter()
    try:
        cost = solver(name, seconds or None, seed, threads)
    except fastga.InfeasibleError:
        cost = math.inf
    return cost if isinstance(cost, tuple) else (cost, time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sets", nargs="*", default=list(SETS)[:5], help=f"{', '.join(SETS)}; or NAME,NAME...")
    add("--budgets", nargs="+", type=float, default=[1, 10], help="in seconds; 0 is the default")
    add("--per-stop", action="store_true", help="the budgets are seconds for each stop")
    add("--shares", nargs="*", type=float, default=[0.1, 0.25], help="fastga's, of each budget")
    add("--alone", nargs="*", type=float, default=[0.25], help="its shares on one thread")
    add("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    add("--seeds", type=int, default=1)
    add("--threads", type=int, default=2, help="fastga's, and the one-thread runs made at once")
    add("--each", action="store_true", help="print a row for each instance too")
    add("--longest", help="a CSV of instance, vehicles and longest_route, for names like pr2392/5")
    options = parser.parse_args()
    rows = csv.DictReader(Path(options.longest).read_text().splitlines()) if options.longest else []
    records = {f"{r['instance']}/{r['vehicles']}": float(r["longest_route"]) for r in rows}
    columns = [
        *(Column("fastga", share, options.threads) for share in options.shares),
        *(Column("fastga", share, 1) for share in options.alone),
        *(Column(peer, 1, options.threads if peer == "VROOM" else 1) for peer in options.peers),
    ]
    print(f"| Instances | Budget, s | {' | '.join(map(str, columns))} |")
    print(f"|---|{'--:|' * (len(columns) + 1)}")
    for title in options.sets:
        names = SETS.get(title) or title.split(",")
        best = np.array([records.get(name) or datasets.best_length(name) for name in names])
        for budget in options.budgets:
            results = [run_column(column, names, budget, options) for column in columns]
            parts = {name: [i] for i, name in enumerate(names) if options.each}
            for label, part in (parts | {title: slice(None)}).items():
                cells = ["" if r is None else cell(r[part], best[part]) for r in results]
                print(f"| {label} | {budget:g} | {' | '.join(cells)} |", flush=True)


def run_column(column, names, budget, options):
    """The cost and the seconds, by instance and seed; or None if the solver does not apply."""
    is_peer = column.solver in PEERS
    if is_peer and not (budget and all(applies(column.solver, name) for name in names)):
        return None
    runs = [
        (name, budget * column.share * (len(load(name)) - 1 if options.per_stop else 1), seed)
        for name in names
        for seed in range(1, options.seeds + 1)
    ]
    work = partial(measure, PEERS.get(column.solver, run_fastga), column.threads)
    with ProcessPoolExecutor(options.threads // column.threads) as pool:
        return np.reshape(list(pool.map(work, runs)), (len(names), options.seeds, 2))


def cell(results, best):
    excess, seconds = 100 * (results[..., 0] / best[:, None] - 1), results[..., 1].mean()
    solved = np.isfinite(excess)
    failures = "" if solved.all() else f", no plan for {np.sum(~solved)}"
    return f"{excess[solved].mean():.2f} ({seconds:.1f} s){failures}" if solved.any() else "no plan"


if __name__ == "__main__":
    main()
