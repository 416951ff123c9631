"""Several objectives: hypervolume beside pymoo, and the time of a generation beside pygmo."""

import os
import subprocess
import time
from functools import cache, partial

import numba
import numpy as np

import fastga

BUDGET = 20_000
SIZE = 100
NADIRS = {  # of the true fronts; each objective is divided by its own
    **dict.fromkeys(["zdt1", "zdt2", "zdt3", "zdt4", "zdt6"], (1, 1)),
    "dtlz1": (0.5, 0.5, 0.5),
    **dict.fromkeys(["dtlz2", "dtlz3", "dtlz4"], (1, 1, 1)),
    **dict.fromkeys(["dtlz5", "dtlz6"], (0.5**0.5, 0.5**0.5, 1)),
    "dtlz7": (0.86, 0.86, 6),
    **{f"wfg{number}": (2, 4, 6) for number in range(1, 10)},
}
PEERS = ("pymoo NSGA-II", "pymoo NSGA-III", "pymoo SMS-EMOA")


@cache
def problem_named(name):
    from pymoo.problems import get_problem

    if name.startswith("zdt"):
        return get_problem(name)
    variables = 24 if name.startswith("wfg") else {"dtlz1": 7, "dtlz7": 22}.get(name, 12)
    return get_problem(name, n_var=variables, n_obj=3)


def hypervolume(name, front):
    import moocore

    return moocore.hypervolume(front / NADIRS[name], ref=[1.1] * len(NADIRS[name]))


def _run(solver, name, budget, seed):
    """The hypervolume of the result, and of the last population."""
    from pymoo.algorithms.moo import nsga2, nsga3, sms
    from pymoo.optimize import minimize
    from pymoo.util.ref_dirs import get_reference_directions

    problem = problem_named(name)
    if solver == "fastga":
        space = fastga.Real(np.column_stack(problem.bounds()))
        found = fastga.pareto(
            problem.evaluate, space, vectorized=True, evaluations=budget, seed=seed
        )
        return hypervolume(name, found.fun), hypervolume(name, found.scores)
    if solver == "pymoo NSGA-III":
        parts = SIZE - 1 if problem.n_obj == 2 else 12
        lines = get_reference_directions("das-dennis", problem.n_obj, n_partitions=parts)
        algorithm = nsga3.NSGA3(lines, pop_size=SIZE)
    else:
        algorithm = (nsga2.NSGA2 if solver == "pymoo NSGA-II" else sms.SMSEMOA)(pop_size=SIZE)
    found = minimize(problem, algorithm, ("n_eval", budget), seed=seed)
    return hypervolume(name, found.F), hypervolume(name, found.pop.get("F"))


def hypervolumes(settings):
    budget = int(settings.budget_or(BUDGET))
    ours = f"fastga in {budget // 2:,}", "Its last population"
    yield ["Hypervolume", *ours, f"pymoo's best in {budget:,}", "Which"]
    for name in settings.problems(NADIRS):
        own = np.median(settings.runs(_run, "fastga", name, budget // 2), axis=0)
        row = [name.upper(), *(f"{value:.3f}" for value in own), "", ""]
        if peers := settings.chosen(PEERS):
            volumes = [np.median(settings.runs(_run, p, name, budget), axis=0)[1] for p in peers]
            row[3:] = f"{max(volumes):.3f}", peers[np.argmax(volumes)].split()[1]
        yield row


@numba.njit
def zdt1(x):
    g = 1 + 9 * x[1:].sum() / (len(x) - 1)
    return x[0], g * (1 - np.sqrt(x[0] / g))


def _fastga_seconds(size, generations):
    space = fastga.Real([(0, 1)] * 30)
    options = {"population": size, "seed": 1, "threads": 1}
    fastga.pareto(zdt1, space, generations=2, **options)
    began = time.process_time()
    fastga.pareto(zdt1, space, generations=generations, **options)
    return time.process_time() - began


PYGMO = """
import sys, time, pygmo
size, generations = map(int, sys.argv[1:])
population = pygmo.population(pygmo.zdt(1, 30), size, seed=1)
began = time.process_time()
pygmo.algorithm(pygmo.nsga2(generations, seed=1)).evolve(population)
print(time.process_time() - began)
"""


def _pygmo_seconds(python, size, generations):
    return float(subprocess.check_output([python, "-c", PYGMO, str(size), str(generations)]))


def _milliseconds(seconds, size, generations):
    return 1e3 * min(seconds(size, generations) for _ in range(3)) / generations


def generation_times(settings):
    """pygmo has no build for this Python, so it runs in the one that PYGMO_PYTHON names, if any."""
    python = os.environ.get("PYGMO_PYTHON")
    yield ["Population", "fastga", "pygmo", "Ratio"]
    for size, generations in ((100, 1000), (1000, 100), (100_000, 10))[: 3 - settings.quick]:
        generations //= 10 if settings.quick else 1
        ours = _milliseconds(_fastga_seconds, size, generations)
        row = [f"{size:,}", f"{ours:.3g} ms", "", ""]
        if python and size <= 1000:  # pygmo's sort is quadratic
            theirs = _milliseconds(partial(_pygmo_seconds, python), size, generations)
            row[2:] = f"{theirs:.3g} ms", f"{theirs / ours:.1f}×"
        yield row
