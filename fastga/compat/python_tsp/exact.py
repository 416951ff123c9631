"""python-tsp's exact solvers. All three are Held-Karp here, and refuse a size beyond its reach."""

from numpy.typing import ArrayLike

from fastga.compat.matrices import host_problem
from fastga.problem.connectivity import check_connected
from fastga.tsp.exact import held_karp


def solve_tsp_dynamic_programming(
    distance_matrix: ArrayLike, maxsize: int | None = None
) -> tuple[list[int], float]:
    """The shortest tour from city 0, and its length. There is no cache for `maxsize` to bound."""
    problem = host_problem(distance_matrix)
    check_connected(problem)
    tour = held_karp(problem.matrix)
    return tour.tolist(), problem.length(tour)


def solve_tsp_brute_force(distance_matrix: ArrayLike) -> tuple[list[int], float]:
    """The shortest tour from city 0, and its length."""
    return solve_tsp_dynamic_programming(distance_matrix)


solve_tsp_branch_and_bound = solve_tsp_brute_force
