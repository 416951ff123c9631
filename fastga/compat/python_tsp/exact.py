"""python-tsp's exact solvers. All three are Held-Karp here, and refuse a size beyond its reach."""

import math

from numpy.typing import ArrayLike

from fastga.problem import Problem
from fastga.tsp.exact import held_karp


def solve_tsp_dynamic_programming(
    distance_matrix: ArrayLike, maxsize: int | None = None
) -> tuple[list[int], float]:
    """The shortest tour from city 0, and its length. There is no cache for `maxsize` to bound."""
    problem = Problem(matrix=distance_matrix)
    tour = held_karp(distance_matrix)
    length = problem.length(tour)
    if length == math.inf:
        raise ValueError("no finite tour exists: each one uses an edge whose cost is inf")
    return tour.tolist(), length


def solve_tsp_brute_force(distance_matrix: ArrayLike) -> tuple[list[int], float]:
    """The shortest tour from city 0, and its length."""
    return solve_tsp_dynamic_programming(distance_matrix)


solve_tsp_branch_and_bound = solve_tsp_brute_force
