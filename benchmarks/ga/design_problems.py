"""Problems with constraints or whole variables, each as a `Design`."""

from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from tempfile import TemporaryDirectory

import numpy as np

EQUALITY = 1e-4  # the G suite's tolerance, which its best known values use


@dataclass(frozen=True)
class Design:
    bounds: np.ndarray
    measure: Callable
    """From a point to its score, the values that must be at most 0, and those that must be 0."""
    optimum: float
    whole: int = 0
    """So many of the first variables are whole numbers."""


def _vessel(x):
    shell, head, radius, length = 0.0625 * x[0], 0.0625 * x[1], x[2], x[3]
    cost = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    cost += 3.1661 * shell**2 * length + 19.84 * shell**2 * radius
    volume = np.pi * radius**2 * (length + 4 / 3 * radius)
    return cost, [0.0193 * radius - shell, 0.00954 * radius - head, 1_296_000 - volume], []


def _g(name):
    from pymoo.problems import get_problem

    problem = get_problem(name)

    def measure(x):
        with np.errstate(all="ignore"):
            problem._evaluate(x[None], out := {})
        return np.ravel(out["F"])[0], np.ravel(out.get("G", [])), np.ravel(out.get("H", []))

    bounds = np.column_stack([problem.xl, problem.xu])
    return Design(bounds, measure, float(problem.pareto_front().min()))


def _coco(name):
    import cocoex

    suite, function, instance, n = name.split("/")
    choice = f"function_indices:{function} dimensions:{n}"
    problem = cocoex.Suite(suite, f"instances:{instance}", choice)[0]
    with TemporaryDirectory() as folder, chdir(folder):
        problem._best_parameter("print")
        optimum = float(problem(np.loadtxt("._bbob_problem_best_parameter.txt")))

    def measure(x):
        return problem(x), problem.constraint(x) if problem.number_of_constraints else [], []

    bounds = np.column_stack([problem.lower_bounds, problem.upper_bounds])
    return Design(bounds, measure, optimum, problem.number_of_integer_variables)


@cache
def design(name):
    """ "vessel", "g1" to "g24", or a COCO problem as "suite/function/instance/dimension"."""
    if name == "vessel":
        return Design(np.array([(1, 99), (1, 99), (10, 200), (10, 200)]), _vessel, 6059.714335, 2)
    return _coco(name) if "/" in name else _g(name)
