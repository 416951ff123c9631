"""The share of targets reached on the 24 BBOB functions, at equal numbers of evaluations."""

import itertools
import math
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress

import numpy as np
lazy import ioh

from benchmarks.ga.real_peers import MINIMISERS
from benchmarks.ga.trials import Finished

TARGETS = np.logspace(2, -8, 51)  # above the optimum
INSTANCES = {2: 3, 10: 1, 20: 1}  # of each function, by dimension; others were used in tuning
BUDGET = 1000  # evaluations for each dimension


def share_reached(name, number, instance, n, budget):
    problem = ioh.get_problem(number, instance, n)
    optimum, best, left = problem.optimum.y, math.inf, budget * n

    def func(x):
        nonlocal best, left
        score = problem(x)
        best, left = min(best, score - optimum), left - 1
        if not left or best <= TARGETS[-1]:
            raise Finished
        return score

    func.budget = left
    with suppress(Finished):
        for seed in itertools.count(1000 * number + 100 * instance):
            MINIMISERS[name](func, n, seed)
    return (best <= TARGETS).mean()


def small_budget(settings):
    budget = int(settings.budget or 50)
    yield [f"Targets reached in {budget} n evaluations", *(f"n = {n}" for n in INSTANCES)]
    runs = list(itertools.product(range(1, 25), range(1, settings.seeds + 1)))
    for name in settings.chosen(["fastga", "DEAP CMA-ES with restarts"]):
        shares = [
            np.mean([share_reached(name, *run, n, budget) for run in runs]) for n in INSTANCES
        ]
        yield [name, *(f"{share:.0%}" for share in shares)]


def targets_reached(settings):
    import sko  # noqa: F401 (it sets the start method on import, which fails once there is a pool)

    budget = int(settings.budget_or(BUDGET))
    yield [f"Targets reached in {budget:,} n evaluations", *(f"n = {n}" for n in INSTANCES)]
    with ProcessPoolExecutor() as pool:
        for name in settings.chosen(MINIMISERS):
            shares = []
            for n, count in INSTANCES.items():
                runs = itertools.product(range(1, 25), range(1, count + 1))
                jobs = [pool.submit(share_reached, name, *run, n, budget) for run in runs]
                shares.append(f"{np.mean([job.result() for job in jobs]):.0%}")
            yield [name, *shares]
