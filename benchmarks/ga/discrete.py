"""Knapsacks, quadratic assignment and flow shops, as compiled black boxes with a time limit.

The permutation instances are read from the folder `permutations` beside the first that FASTGA_DATA
names. Its catalog.csv has the columns name, file and best_cost.
"""

import csv
import os
from pathlib import Path

import numba
import numpy as np
from scipy import optimize

import fastga

SECONDS = 10


@numba.njit
def assignment_cost(x, flows, distances):
    total = 0
    for i in range(len(x)):
        for j in range(len(x)):
            total += flows[i, j] * distances[x[i], x[j]]
    return total


@numba.njit
def makespan(x, times):
    ends = np.zeros(times.shape[1], np.int64)
    for job in x:
        end = 0
        for machine in range(len(ends)):
            ends[machine] = end = max(end, ends[machine]) + times[job, machine]
    return ends[-1]


@numba.njit
def packed_value(x, values, weights, capacities):
    """The value, or minus the overweight."""
    over = 0
    for k in range(len(capacities)):
        over += max(0, _dot(x, weights[k]) - capacities[k])
    return -over if over else _dot(x, values)


@numba.njit
def _dot(x, row):
    total = 0
    for i in range(len(x)):
        total += x[i] * row[i]
    return total


def permutation_instances():
    """By name: the function, its data and the best known cost."""
    first, *_ = os.environ["FASTGA_DATA"].split(os.pathsep)
    folder, instances = Path(first).parent / "permutations", {}
    for row in csv.DictReader((folder / "catalog.csv").read_text().splitlines()):
        words = (folder / row["file"]).read_text().split()
        n, m, *_ = numbers = [int(word) for word in words if word.isdigit()]
        if row["file"].endswith(".qap"):
            problem = assignment_cost, tuple(np.reshape(numbers[-2 * n * n :], (2, n, n)))
        else:
            problem = makespan, (np.reshape(numbers[-n * m :], (m, n)).T.copy(),)
        instances[row["name"]] = *problem, float(row["best_cost"])
    return instances


def permutations(settings):
    seconds, instances = settings.budget_or(SECONDS), permutation_instances()
    yield [f"Excess after {seconds:g} s", "fastga", "SciPy's FAQ, restarted 100 times"]
    excesses = []
    for name in settings.problems(instances):
        func, args, best = instances[name]
        options = {"args": args, "time_limit": seconds, "threads": settings.threads}
        space, seeds = fastga.Permutation(len(args[0])), range(1, settings.seeds + 1)
        costs = [fastga.minimize(func, space, seed=seed, **options).fun for seed in seeds]
        excesses.append(np.mean(costs) / best - 1)
        peer = f"{_by_scipy(*args) / best - 1:.2%}" if func is assignment_cost else ""
        yield [name, f"{excesses[-1]:.2%}", peer]
    yield ["Mean", f"{np.mean(excesses):.2%}", ""]


def _by_scipy(flows, distances):
    options = {"P0": "randomized", "rng": np.random.default_rng(1)}
    return min(
        optimize.quadratic_assignment(flows, distances, options=options).fun for _ in range(100)
    )


def knapsack(name):
    """Values, weights and capacities, for a name such as "weak/500/1": kind, items, constraints."""
    kind, n, k = name.split("/")
    rng = np.random.default_rng(int(n))
    weights = rng.integers(1, 1000, (int(k), int(n)))
    typical = weights.mean(axis=0).astype(int)
    values = {
        "uncorrelated": rng.integers(1, 1000, int(n)),
        "weak": np.maximum(1, typical + rng.integers(-100, 100, int(n))),
        "strong": typical + 100,
    }[kind]
    return values, weights, weights.sum(axis=1) // 3


def optimum(values, weights, capacities):
    fits = optimize.LinearConstraint(weights, ub=capacities)
    options = {"integrality": 1, "bounds": (0, 1), "options": {"time_limit": SECONDS}}
    return -optimize.milp(-values, constraints=fits, **options).fun


KNAPSACKS = [f"{kind}/500/1" for kind in ("uncorrelated", "weak", "strong")]
KNAPSACKS += ["uncorrelated/2000/1", "uncorrelated/100/5", "weak/250/5"]


def knapsacks(settings):
    seconds = settings.budget_or(SECONDS)
    yield [f"Short of milp after {seconds:g} s", "Overweight as the score", "LinearConstraint"]
    for name in settings.problems(KNAPSACKS):
        values, weights, capacities = data = knapsack(name)
        best, space, row = optimum(*data), fastga.Binary(len(values)), [name]
        fits = optimize.LinearConstraint(weights, ub=capacities)
        for func, options in (
            (packed_value, {"args": data}),
            (_dot, {"args": values, "constraints": fits}),
        ):
            options |= {"time_limit": seconds, "threads": settings.threads}
            seeds = range(1, settings.seeds + 1)
            found = [fastga.maximize(func, space, seed=seed, **options).fun for seed in seeds]
            row.append(f"{1 - np.mean(found) / best:.3%}")
        yield row
