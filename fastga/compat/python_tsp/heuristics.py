"""python-tsp's heuristics. All four run fastga's solver, so their tuning options have no effect.

Each returns the tour as a list that starts at city 0 and its length with the return. As in
python-tsp, the first two start where `x0` does, and `random.seed` repeats a run.
"""

import random
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from numpy.typing import ArrayLike

from fastga.checks import number
from fastga.compat.matrices import host_problem
from fastga.tsp.batch import finished

Solution = tuple[list[int], float]

SECONDS_PER_CITY = 0.005  # within which the search usually ends by itself


def _at_most(seconds: float | None, cities: int) -> dict[str, Any]:
    """python-tsp's limit is a cap, and 0 is none. `time_limit` is a budget that gets used up."""
    if not seconds:
        return {}
    if number("max_processing_time", seconds, 0) < SECONDS_PER_CITY * cities:
        return {"time_limit": seconds}
    return {"callback": lambda status: status.seconds >= seconds}


def _solve(
    matrix: ArrayLike,
    x0: Sequence[int] | None,
    seconds: float | None,
    log_file: str | None,
    verbose: bool,
    keep_first: bool = False,
) -> Solution:
    problem = host_problem(matrix)
    given = problem.check_tour(x0) if x0 is not None and len(x0) else None
    with open(log_file, "w", encoding="utf-8") if log_file else nullcontext() as log:
        result = finished(
            problem,
            start=int(given[0]) if keep_first and given is not None else 0,
            initial_tour=given,
            seed=random.getrandbits(63),
            **_at_most(seconds, len(problem)),
        )
        if log:
            print(result, file=log)
    if verbose:
        print(result)
    return result.tour.tolist(), result.length


def solve_tsp_local_search(
    distance_matrix: ArrayLike,
    x0: Sequence[int] | None = None,
    perturbation_scheme: str = "two_opt",
    max_processing_time: float | None = None,
    log_file: str | None = None,
    verbose: bool = False,
) -> Solution:
    """A near-optimal tour, no longer than `x0`."""
    return _solve(distance_matrix, x0, max_processing_time, log_file, verbose, keep_first=True)


def solve_tsp_simulated_annealing(
    distance_matrix: ArrayLike,
    x0: Sequence[int] | None = None,
    perturbation_scheme: str = "two_opt",
    alpha: float = 0.9,
    max_processing_time: float | None = None,
    log_file: str | None = None,
    verbose: bool = False,
) -> Solution:
    """A near-optimal tour, no longer than `x0`."""
    return _solve(distance_matrix, x0, max_processing_time, log_file, verbose, keep_first=True)


def solve_tsp_lin_kernighan(
    distance_matrix: ArrayLike,
    x0: Sequence[int] | None = None,
    log_file: str | None = None,
    verbose: bool = False,
) -> Solution:
    """A near-optimal tour, no longer than `x0`."""
    return _solve(distance_matrix, x0, None, log_file, verbose)


def solve_tsp_record_to_record(
    distance_matrix: ArrayLike,
    x0: Sequence[int] | None = None,
    max_iterations: int | None = None,
    log_file: str | None = None,
    verbose: bool = False,
) -> Solution:
    """A near-optimal tour, no longer than `x0`."""
    return _solve(distance_matrix, x0, None, log_file, verbose)
