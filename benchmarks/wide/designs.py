"""Constraints, dicts of spaces and several objectives. "Many" is ten generations of n points with
10 variables and a vectorized function."""

from functools import partial

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from scipy import optimize

import fastga
from benchmarks.wide.measure import Case

SIZES = (10, 300, 3000)
GENERATIONS = VARIABLES = 10
BOX = fastga.Real([(-5, 5)] * VARIABLES)


def _many(size):
    return {"vectorized": True, "population": size, "generations": GENERATIONS, "seed": 1}


def _distances(x, m):
    """To each of m corners."""
    return np.linalg.norm(x[:, None] - 3 * np.eye(m, VARIABLES), axis=2)


def _front(size, m):
    fastga.pareto(partial(_distances, m=m), BOX, **_many(size))


def _nsga2(size, m):
    class Corners(Problem):
        def _evaluate(self, x, out):
            out["F"] = _distances(x, m)

    problem = Corners(n_var=VARIABLES, n_obj=m, xl=-5, xu=5)
    minimize(problem, NSGA2(size, eliminate_duplicates=False), ("n_gen", 1 + GENERATIONS), seed=1)


def _design(size):
    fastga.minimize(
        lambda p: _distances(p["x"], 1)[:, 0] + p["offset"],
        {"x": BOX, "offset": fastga.Choice([3, 1, 2])},
        constraints=lambda p: p["x"].sum(axis=1),
        **_many(size),
    )


def _height(x):
    """Of a hanging chain's joints. The sum is positive, so that results have a ratio."""
    return float((x + 2).sum())


def _bends(x):
    return np.diff(x, 2, prepend=0, append=0) ** 2 - (2 / len(x)) ** 4


def _chain(bounds):
    return fastga.minimize(_height, fastga.Real(bounds), constraints=_bends, seed=1).fun


def _slsqp(bounds):
    slack = {"type": "ineq", "fun": lambda x: -_bends(x)}
    start = np.zeros(len(bounds))
    return optimize.minimize(_height, start, method="SLSQP", bounds=bounds, constraints=slack).fun


CASES = [
    *(
        Case(
            "pareto ParetoResult",
            f"{m} objectives, many",
            SIZES,
            lambda n, m=m: (n, m),
            _front,
            "pymoo's NSGA-II",
            _nsga2,
        )
        for m in (2, 3, 5)
    ),
    Case("minimize Choice", "a dict under a constraint, many", SIZES, lambda n: [n], _design),
    Case(
        "minimize",
        "n reals under n constraints, to the end",
        (2, 3, 30),
        lambda n: [[(-2, 2)] * n],
        _chain,
        "SLSQP, which is local",
        _slsqp,
    ),
]
