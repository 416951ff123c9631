"""Programs written for other libraries, before and after fastga, as a Markdown table.

python -m benchmarks.drop_in [--quick] [--python-tsp PYTHON]
"""

import argparse
import json
import random
import subprocess
import time
from functools import partial

import networkx as nx
import numpy as np
from scipy import optimize

from benchmarks import host_programs as programs
from fastga.compat import elkai, lecture, networkx
from fastga.compat.python_tsp import exact, heuristics
from fastga.compat.scipy import ga
from fastga.ops.distances import distance_matrix

HOSTS = [  # name, program, cities, generations
    ("DEAP, array individuals", programs.with_deap, (100, 1000), 40),
    ("DEAP, list individuals", programs.with_deap_lists, (100, 1000), 40),
    ("PyGAD", programs.with_pygad, (100,), 5),
    ("pymoo", programs.with_pymoo, (100, 1000), 40),
    ("pymoo, duplicates kept", programs.with_pymoo_duplicates, (100, 1000), 40),
    ("scikit-opt", programs.with_sko, (100, 1000), 40),
]
PYTHON_TSP = """
import json, random, sys, time
import numpy as np
from python_tsp import exact, heuristics

random.seed(1)
matrix, solve = np.array(json.load(sys.stdin)), {**vars(exact), **vars(heuristics)}[sys.argv[1]]
start = time.perf_counter()
length = solve(matrix)[1]
print(json.dumps([time.perf_counter() - start, float(length)]))
"""


def cities(n):
    return distance_matrix(np.random.default_rng(n).random((n, 2)) * 10_000, "EUC_2D")


def timed(function, score=float, warm=False):
    """The seconds that a call takes, and the score of its result. `warm` runs it once before."""
    for _ in range(1 + warm):
        random.seed(1)
        np.random.seed(1)
        start = time.perf_counter()
        result = function()
        seconds = time.perf_counter() - start
    return seconds, score(result)


def row(name, before, after):
    times = " | ".join(f"{1000 * seconds:,.1f}" for seconds, _ in (before, after))
    scores = " | ".join(f"{x:,.0f}" if x > 1000 else f"{x:.3g}" for _, x in (before, after))
    print(f"| {name} | {times} | {before[0] / after[0]:,.1f}× | {scores} |", flush=True)


def plain_lecture(d, size, rate, generations):
    """The lecture's scheme, with PMX and swap, one tour at a time in plain Python."""
    n = len(d)

    def pmx(a, b, lo, hi):
        child, mapping = a.copy(), dict(zip(b[lo : hi + 1], a[lo : hi + 1], strict=True))
        for i in range(n):
            while not lo <= i <= hi and child[i] in mapping:
                child[i] = mapping[child[i]]
        child[lo : hi + 1] = b[lo : hi + 1]
        return child

    def swap(tour):
        child, (i, j) = tour.copy(), random.sample(range(n), 2)
        child[i], child[j] = tour[j], tour[i]
        return child

    def scored(tours):
        return [(sum(d[tour[i - 1], tour[i]] for i in range(n)), tour) for tour in tours]

    population = scored(random.sample(range(n), n) for _ in range(size))
    for _ in range(generations):
        random.shuffle(population)
        children = []
        for (_, a), (_, b) in zip(population[::2], population[1::2], strict=True):
            cuts = sorted(random.sample(range(n), 2))
            crossed = random.random() < rate
            children += [pmx(a, b, *cuts), pmx(b, a, *cuts)] if crossed else [swap(a), swap(b)]
        population = sorted(population + scored(children))[:size]
    return population[0][0]


def stand_ins(python, quick):
    import elkai as original

    d = cities(52)
    run = partial(lecture.tsp_ga, 52, d, 40, 0.7, 2000, lecture.pmx, lecture.mut_point)
    row(
        "Lecture: 52 cities, 40 tours, 2,000 generations",
        timed(partial(plain_lecture, d, 40, 0.7, 2000)),
        timed(run, lambda found: found["s"][0], warm=True),
    )
    for n in (100,) if quick else (100, 400):
        rows = cities(n).astype(int).tolist()
        score = partial(programs.length, rows)
        before = timed(original.DistanceMatrix(rows).solve_tsp, score)
        row(f"elkai, {n} cities", before, timed(elkai.DistanceMatrix(rows).solve_tsp, score, True))
    solvers = [(heuristics, "local_search", 100), (heuristics, "lin_kernighan", 100)]
    for module, name, n in [*solvers, (exact, "dynamic_programming", 16)] if python else []:
        command = [python, "-c", PYTHON_TSP, f"solve_tsp_{name}"]
        before = subprocess.check_output(command, input=json.dumps(cities(n).tolist()), text=True)
        ours = partial(getattr(module, f"solve_tsp_{name}"), cities(n))
        after = timed(ours, lambda found: found[1], warm=True)
        row(f"python-tsp `{name}`, {n} cities", json.loads(before), after)


def plug_ins(quick):
    for name, program, sizes, generations in HOSTS:
        for n in sizes[:1] if quick else sizes:
            matrix = cities(n)
            score = partial(programs.length, matrix)
            program(cities(10), False, 1)  # imports the host
            before = timed(partial(program, matrix, False, generations), score)
            after = timed(partial(program, matrix, True, generations), score, warm=True)
            row(f"{name}: {n:,} cities, {generations} generations", before, after)

    n = 100 if quick else 300
    graph = nx.from_numpy_array(cities(n))
    score = partial(nx.path_weight, graph, weight="weight")
    wrapper = partial(nx.approximation.traveling_salesman_problem, graph)
    before = timed(wrapper, score)
    after = timed(partial(wrapper, method=networkx.solve, seed=1), score, warm=True)
    row(f"NetworkX: Christofides, then `method=`; {n} nodes", before, after)
    after = timed(partial(networkx.solve, graph, seed=1), score)
    row(f"NetworkX: Christofides, then a direct call; {n} nodes", before, after)

    def rastrigin(x):
        return (x * x + 10 - 10 * np.cos(2 * np.pi * x)).sum()

    bounds, start = [(-5.12, 5.12)] * 10, np.full(10, 3.3)
    theirs = partial(optimize.differential_evolution, rastrigin, bounds, x0=start, seed=1)
    ours = partial(optimize.minimize, rastrigin, start, method=ga, bounds=bounds)
    row(
        "SciPy: `differential_evolution`, then `method=`; Rastrigin, 10 variables",
        timed(theirs, lambda found: found.fun),
        timed(partial(ours, options={"seed": 1}), lambda found: found.fun, warm=True),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small instances only")
    parser.add_argument(
        "--python-tsp", metavar="PYTHON", help="the Python of an environment that has python-tsp"
    )
    options = parser.parse_args()
    print("| Program | Before, ms | After, ms | Gain | Result before | Result after |")
    print("|---|--:|--:|--:|--:|--:|")
    stand_ins(options.python_tsp, options.quick)
    plug_ins(options.quick)


if __name__ == "__main__":
    main()
