"""python-tsp's exact solvers. All three run fastga's proof, and differ only if there is no tour."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastga.compat.matrices import host_problem
from fastga.problem import Problem
from fastga.tsp.batch import finished
from fastga.tsp.exact import MAX_CITIES, optimal_tour
from fastga.tsp.params import EXACT_STOPS
from fastga.tsp.reduction import find_stops


def _optimum(distance_matrix: ArrayLike, instead: Callable[[int], Any]) -> tuple[Any, float]:
    """The shortest tour from city 0 and its length; with no finite one, `instead(n)` and inf."""
    problem = host_problem(distance_matrix)
    try:
        result = finished(problem, prove=True, seed=0)
    except ValueError as error:
        if not str(error).startswith("no finite tour exists"):
            raise
        return instead(len(problem)), math.inf
    if result.stop_reason == "optimal" and len(problem) > EXACT_STOPS:
        return result.tour.tolist(), result.length
    if len(problem) > MAX_CITIES:
        raise ValueError(
            f"the costs have too many digits for a proof: the optimum is from {result.bound} to "
            f"{result.length}. fastga.solve(matrix=..., prove=True) returns that tour"
        )
    tour = _first_optimum(problem)
    return tour, problem.length(tour)


def _first_optimum(problem: Problem) -> list[int]:
    """Of equal tours, python-tsp gives the lexically first. `optimal_tour` reads from the end."""
    to, origin = np.indices((len(problem),) * 2, np.int32)
    backwards = Problem(matrix=problem.costs.between(origin, to), zeros="free")
    return [0, *optimal_tour(backwards, find_stops(backwards))[:0:-1].tolist()]


def solve_tsp_dynamic_programming(
    distance_matrix: ArrayLike, maxsize: int | None = None
) -> tuple[list[int], float]:
    """The shortest tour from city 0, and its length. There is no cache for `maxsize` to bound."""
    return _optimum(distance_matrix, lambda n: list(range(n)))


def solve_tsp_brute_force(distance_matrix: ArrayLike) -> tuple[list[int] | None, float]:
    """The shortest tour from city 0, and its length; or None and inf."""
    return _optimum(distance_matrix, lambda n: None)


def solve_tsp_branch_and_bound(distance_matrix: ArrayLike) -> tuple[list[int], float]:
    """The shortest tour from city 0, and its length; or an empty list and inf."""
    return _optimum(distance_matrix, lambda n: [])
