"""`solve` and `improve`: check the arguments, run a search, and return its result."""

import math
import os
from collections.abc import Callable, Hashable
from concurrent.futures import Executor
from contextlib import nullcontext
from typing import Any

import numpy as np

from fastga import checks
from fastga.jit.workers import compiling_ahead
from fastga.problem import Problem
from fastga.problem.connectivity import check_connected
from fastga.problem.kinds import Metric
from fastga.run import Monitor, Status
from fastga.tsp.budget import Request
from fastga.tsp.exact import NO_FINITE_TOUR
from fastga.tsp.inputs import as_problem
from fastga.tsp.method import choose_method
from fastga.tsp.params import EXACT_STOPS
from fastga.tsp.reduction import orient
from fastga.tsp.result import Result
from fastga.tsp.search import search
lazy from fastga.tsp.bounds.bounding import search_and_bound
lazy from fastga.tsp.classic import solve_classic
lazy from fastga.tsp.lazy.search import search_lazily

MAX_POPULATION = 100_000


def solve(
    source: Any = None,
    *,
    matrix: Any = None,
    metric: Metric | None = None,
    closed: bool | None = None,
    start: Hashable = None,
    end: Hashable = None,
    fixed_edges: Any = None,
    initial_tour: Any = None,
    time_limit: float | None = None,
    target: float | None = None,
    prove: bool = False,
    bound: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    callback: Callable[[Status], object] | None = None,
    progress: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    method: str | None = None,
    crossover: str | None = None,
    mutation: str | None = None,
    population: int | None = None,
    generations: int | None = None,
    crossover_rate: float | None = None,
    backend: str | None = None,
) -> Result:
    """Find a short tour through points, a file or a Problem, or over a `matrix` of costs.

    Given both, the matrix has the costs of those stops. `Problem` also takes graphs and drawings.

    >>> solve([(0, 0), (0, 3), (4, 0), (4, 3)]).length
    14.0

    The route: `metric` is "euclidean" (the default), "manhattan", "chebyshev", "haversine",
    "cosine", "correlation", or a function of two points.
    `closed=False` asks for an open path; `start` and `end` pin its ends; `fixed_edges` are kept.
    The result is never worse than an `initial_tour` that obeys those.

    The budget: with no `time_limit` the search stops by itself; with one it plans to use it all.
    It also stops at a `target` length, when `callback(status)` returns True, and on Ctrl-C. Unless
    the clock ends it, a `seed` gives the same tour for any number of `threads` and any `executor`.
    The same call resumes from its `checkpoint` file.

    How good it is: `bound=True` adds a lower `bound` and the `gap` to the result. `prove=True` goes
    on, by branch and cut, until the tour is "optimal" or the time is up.

    The `method`: "eax", edge assembly crossover, or "classic", the textbook genetic algorithm.
    The default is "eax", unless `crossover` ("pmx", "ox", "cx"), `mutation` ("swap", "inversion"),
    `crossover_rate` or `backend="numpy"` is given. `population` and `generations` size either one.
    """
    monitor = Monitor(
        time_limit=time_limit,
        target=target,
        seed=seed,
        threads=threads,
        callback=callback,
        progress=progress,
        checkpoint=checkpoint,
    )
    checks.executor(executor)
    bounded = checks.flag("prove", prove) | checks.flag("bound", bound)
    problem = as_problem(
        source,
        matrix=matrix,
        metric=metric,
        closed=closed,
        start=start,
        end=end,
        fixed_edges=fixed_edges,
        threads=monitor.threads,
    )
    check_connected(problem)
    initial = None if initial_tour is None else problem.check_tour(initial_tour)
    operators: dict[str, Any] = {
        "crossover": crossover,
        "mutation": mutation,
        "crossover_rate": crossover_rate,
        "backend": backend,
    }
    method = choose_method(operators | {"method": method})

    def find(problem: Problem) -> np.ndarray:
        if method == "eax":
            request = as_request(population, generations)
            helped = monitor.threads > 1 and len(problem) > EXACT_STOPS
            with compiling_ahead("fastga.tsp.warm:smallest_search") if helped else nullcontext():
                return _search(problem, monitor, request, initial, executor)
        sizes: dict[str, Any] = {"population": population, "generations": generations}
        tour = solve_classic(problem, monitor, initial, **operators, **sizes)
        return orient(problem, tour) if problem.closed else tour

    with monitor:
        tour = search_and_bound(problem, monitor, find, prove) if bounded else find(problem)
    return conclude(problem, tour, monitor, method)


def _search(problem: Problem, *arguments: Any) -> np.ndarray:
    return (search_lazily if problem.costs.lazy else search)(problem, *arguments)


def as_request(population: int | None, generations: int | None) -> Request:
    if population is not None:
        population = checks.whole("population", population, 2, MAX_POPULATION)
        population += population % 2  # members are crossed in pairs
    cap = math.inf if generations is None else checks.whole("generations", generations, 0)
    return Request(population, cap)


def improve(
    problem: Any,
    tour: Any,
    *,
    time_limit: float | None = None,
    seed: int | None = 0,
    threads: int | None = None,
    **route: Any,
) -> Result:
    """Improve a tour by local search alone: Lin-Kernighan, then a kick for each city.

    With a `time_limit` it kicks until then. `problem` and `route` are as for `solve`.
    """
    monitor = Monitor(time_limit=time_limit, seed=seed, threads=threads)
    checked = as_problem(problem, threads=monitor.threads, **route)
    check_connected(checked)
    initial = checked.check_tour(tour)
    with monitor:
        improved = _search(checked, monitor, Request(local_only=True), initial)
    return conclude(checked, improved, monitor, "local_search")


def conclude(problem: Problem, tour: np.ndarray, monitor: Monitor, method: str) -> Result:
    """The result of a search that has ended; an error if its tour has a forbidden edge."""
    length, reason = problem.length(tour), monitor.stop_reason or "converged"
    if length == math.inf:
        if reason == "interrupted":
            raise KeyboardInterrupt
        if reason == "optimal":
            raise ValueError(NO_FINITE_TOUR)
        legs = np.flatnonzero(problem.legs(tour) == math.inf)
        a, b = map(problem.places.label, tour.take([legs[0], legs[0] + 1], mode="wrap"))
        raise ValueError(
            f"no finite tour was found (stopped: {reason}), but none is ruled out. The best order "
            f"needs {len(legs):,} of the edges whose cost is inf or not given, "
            f"such as from {a} to {b}; a longer time_limit may help"
        )
    history, seconds = monitor.history, monitor.seconds
    return Result(tour, length, history, seconds, reason, problem, method, monitor.bound)
