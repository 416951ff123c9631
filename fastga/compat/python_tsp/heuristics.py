"""python-tsp's heuristics. All four run fastga's solver, so their tuning options have no effect.

Each returns the tour as a list that starts at city 0 and its length with the return. As in
python-tsp, `x0` may hold only some cities, the first two start where it does, and `random.seed`
repeats a run.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastga.checks import number
from fastga.compat.matrices import host_problem
from fastga.problem import Problem
from fastga.run import Status
from fastga.tsp.batch import finished

type Solution = tuple[list[int], float]

SECONDS_PER_CITY = 0.005  # within which the search usually ends by itself
TIME_LIMIT_MSG = "WARNING: Stopping early due to time constraints"  # programs look for these words


def _solve(
    matrix: ArrayLike,
    x0: Sequence[int] | None,
    seconds: float | None,
    log_file: str | None,
    verbose: bool,
    keep_first: bool = False,
    prefix: str = "",
) -> Solution:
    problem, cities, given = _part(host_problem(matrix), x0)
    start = int(given[0]) if keep_first and given is not None else 0
    # python-tsp's limit is a cap, and 0 is none. `time_limit` is a budget that gets used up.
    cap = number("max_processing_time", seconds, 0) if seconds else math.inf
    options: dict[str, Any] = {"time_limit": cap} if cap < SECONDS_PER_CITY * len(problem) else {}
    with _log(log_file, verbose) as say:

        def report(status: Status) -> bool:
            say(f"{prefix}Current value: {status.best}; Generation: {status.generation}")
            return status.seconds >= cap

        if log_file or verbose or (cap < math.inf and not options):
            options["callback"] = report
        seed = random.getrandbits(63)
        result = finished(problem, start=start, initial_tour=given, seed=seed, **options)
        if result.stop_reason in ("time_limit", "callback"):
            say(TIME_LIMIT_MSG)
        say(f"{prefix}Current value: {result.length}; {result}")
    # A program may repeat a call until the tour stays the same.
    unbeaten = given is not None and given[0] == start and problem.length(given) <= result.length
    tour = given if given is not None and unbeaten else result.tour
    return cities[tour].tolist(), problem.length(tour)


def _part(
    problem: Problem, x0: Sequence[int] | None
) -> tuple[Problem, np.ndarray, np.ndarray | None]:
    """The problem on the cities of `x0`, their positions in the whole, and `x0` among them."""
    if x0 is None or not len(x0):
        return problem, np.arange(len(problem)), None
    cities, order = np.unique(problem.places.find_all(x0, "x0"), return_inverse=True)
    if len(cities) < len(problem):
        problem = Problem(matrix=np.asarray(problem.matrix)[np.ix_(cities, cities)], zeros="free")
    return problem, cities, problem.check_tour(order)


@contextmanager
def _log(path: str | None, verbose: bool) -> Iterator[Callable[[str], None]]:
    with open(path, "w", encoding="utf-8") if path else nullcontext() as file:

        def say(line: str) -> None:
            if file:
                print(line, file=file)
            if verbose:
                print(line)

        yield say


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
    prefix = "Temperature 0. "  # python-tsp's log gives one, and the best tour never gets longer
    return _solve(distance_matrix, x0, max_processing_time, log_file, verbose, True, prefix)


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
