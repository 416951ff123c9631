"""Bounds and proofs, beside Concorde: python -m benchmarks.bounds [TABLE ...]"""

import argparse
import math
import re
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import fastga
from benchmarks.tsp import instances
from benchmarks.tsp.programs import peak_megabytes
from fastga import datasets
from fastga.comparison.peers import programs
from fastga.comparison.peers.programs import scratch

SYMMETRIC = (
    "berlin52 pr76 kroA100 gr120 ch150 rat195 d198 kroA200 ts225 gr229 gil262 a280 pr299 lin318 "
    "rd400 pcb442 att532 rat783 pr1002"
)
ASYMMETRIC = (
    "br17 ftv33 ftv35 ftv38 p43 ftv44 ftv47 ry48p ft53 ftv55 ftv64 ft70 ftv70 kro124p ftv170 "
    "rbg323 rbg358 rbg403 rbg443"
)
SUBTOUR = "kroA100 lin318 pr1002 pcb3038 fl3795 rl5915 usa13509"
TIMED = "pcb3038 fnl4461 usa13509"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*cells):
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def timed(function, *arguments, **options):
    began = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - began


def concorde(path, options, pattern, *flags, seed=1):
    """The number that it prints after `pattern`, and its seconds; NaN if it is missing or late."""
    if not shutil.which("concorde"):
        return math.nan, math.nan
    lines = []
    with scratch() as folder:
        output = programs.concorde(
            path, folder, seed, options.limit, lambda _, line: lines.append(line), flags
        )
    found = [] if output.killed else re.findall(pattern + r" *([\d.]+)", "".join(lines))
    return (float(found[-1]), output.seconds) if found else (math.nan, math.nan)


def prove(path, options, seed=1):
    """The optimum and the seconds to prove it; NaN and the limit if there was no proof."""
    settings = {"seed": seed, "threads": options.threads, "time_limit": options.limit}
    result, seconds = timed(fastga.solve, path, prove=True, **settings)
    return result.length if result.stop_reason == "optimal" else math.nan, seconds


def compare_proofs(name, paths, options):
    """Print a row of geometric means, and return the ratios where Concorde has a proof."""
    times, unproved = [], 0
    for seed, path in enumerate(paths, 1):
        ours, theirs = prove(path, options, seed), concorde(path, options, "Optimal Solution:")
        if abs(ours[0] - theirs[0]) > 0:
            raise ValueError(f"{name}: fastga proves {ours[0]}, and Concorde {theirs[0]}")
        times.append((ours[1], theirs[1]))
        unproved += math.isnan(ours[0])
    (ours, theirs), ratios = np.exp(np.log(times).mean(axis=0)), np.divide(*np.transpose(times))
    over = "over " * bool(unproved)
    row(name, f"{over}{ours:.3g}", f"{theirs:.3g}", f"{over}{ours / theirs:.2f}")
    return ratios[~np.isnan(ratios)].tolist()


def proofs(options):
    head("Seconds to a proof", "fastga", "Concorde", "Ratio")
    ratios = []
    for name in options.instances or SYMMETRIC.split():
        ratios += compare_proofs(name, [instances.path(name)], options)
    with scratch() as folder:
        for n in options.sizes:
            paths = [folder / f"{n}-{seed}.tsp" for seed in range(options.seeds)]
            for seed, path in enumerate(paths):
                points = np.random.default_rng([n, seed]).integers(instances.SIDE, size=(n, 2))
                path.write_bytes(programs.format_points(points))
            ratios += compare_proofs(f"{n} uniform, mean of {len(paths)}", paths, options)
    if ratios:
        row(
            "Geometric mean; worst",
            "",
            "",
            f"{np.exp(np.log(ratios).mean()):.2f}; {max(ratios):.2f}",
        )


def asymmetric(options):
    head("Asymmetric instances", "Proved", "Seconds in all", "Slowest")
    names = options.instances or ASYMMETRIC.split()
    runs = {name: prove(instances.path(name), options) for name in names}
    proved = sum(length == datasets.best_length(name) for name, (length, _) in runs.items())
    seconds, slowest = max((seconds, name) for name, (_, seconds) in runs.items())
    row(len(runs), proved, f"{sum(s for _, s in runs.values()):.2f}", f"{slowest}, {seconds:.2f} s")


def gap(name, bound):
    if not name.startswith("uniform") and bound > instances.best_length(name) + (name == "d657"):
        raise ValueError(f"{name}: the bound {bound} is above the best known length")
    return f"{100 * (instances.best_length(name) / bound - 1):.3f}"


def subtour(options):
    peer = ["Concorde's subtour gap, %", "Its seconds"] if shutil.which("concorde") else []
    head("No options", "Gap, %", "Seconds", "Seconds of the default `solve`", *peer)
    for name in options.instances or SUBTOUR.split():
        path, threads = instances.path(name), options.threads
        bound, seconds = timed(fastga.lower_bound, path, threads=threads)
        _, solving = timed(fastga.solve, path, seed=1, threads=threads)
        cells = [gap(name, bound), f"{seconds:.3g}", f"{solving:.3g}"]
        if peer:
            theirs, their_seconds = concorde(path, options, "Bound:", "-I")
            cells += [gap(name, theirs), f"{their_seconds:.3g}"]
        row(name, *cells)


def _bound_alone(name, time_limit, threads):
    warm_up()
    found = timed(fastga.lower_bound, instances.path(name), time_limit=time_limit, threads=threads)
    return *found, peak_megabytes()


def limited(options):
    head("With a limit", "Limit, s", "Gap, %", "Seconds", "MB")
    runs = [(name, options.budget) for name in options.instances or TIMED.split()]
    for name, limit in runs + [("E100k.0", None)] * (not options.instances):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # for its own peak memory
            bound, seconds, peak = pool.submit(_bound_alone, name, limit, options.threads).result()
        row(name, limit or "none", gap(name, bound), f"{seconds:.3g}", f"{peak:.0f}")


def warm_up():
    rng = np.random.default_rng(0)
    fastga.solve(rng.random((500, 2)), bound=True)
    fastga.solve(matrix=rng.random((40, 40)), prove=True)
    fastga.solve(instances.path("uniform100"), prove=True)


def main():
    tables = {table.__name__: table for table in (proofs, asymmetric, subtour, limited)}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tables", nargs="*", metavar="TABLE", help=f"{', '.join(tables)}; all by default")
    add("--instances", nargs="+", metavar="NAME", help="in place of each table's own")
    add("--sizes", nargs="*", type=int, default=[100, 200, 500], help="of uniform instances")
    add("--seeds", type=int, default=3, help="uniform instances of each size")
    add("--limit", type=float, default=60, help="seconds for each proof, and each run of Concorde")
    add("--budget", type=float, default=10, help="seconds for each bound in `limited`")
    add("--threads", type=int, default=2)
    options = parser.parse_args()
    warm_up()
    for name in options.tables or tables:
        tables[name](options)


if __name__ == "__main__":
    main()
