"""`lower_bound`, and the bound or proof that follows a search."""

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from fastga.jit.threads import Team
from fastga.problem import Problem
from fastga.problem.connectivity import check_connected
from fastga.problem.costs import MatrixCosts
from fastga.problem.kinds import Metric
from fastga.problem.lazy import LazyCosts, tabulate
from fastga.run import Monitor
from fastga.tsp.bounds import params
from fastga.tsp.bounds.model import optimal_bound
from fastga.tsp.bounds.proof import Proof
from fastga.tsp.budget import Request
from fastga.tsp.engine.arrays import Ints
from fastga.tsp.exact import NO_FINITE_TOUR, optimal_tour
from fastga.tsp.incumbent import Incumbent
from fastga.tsp.inputs import as_problem
from fastga.tsp.params import EXACT_STOPS
from fastga.tsp.reduction import find_stops
from fastga.tsp.search import search


def lower_bound(
    problem: Any = None,
    *,
    matrix: Any = None,
    metric: Metric | None = None,
    closed: bool | None = None,
    start: Hashable = None,
    end: Hashable = None,
    fixed_edges: Any = None,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> int | float:
    """A length that no route can beat: an int if all costs are whole, otherwise a float.

    >>> lower_bound([(0, 0), (0, 3), (4, 0), (4, 3)], metric="manhattan")
    14

    The problem and its route are given as to `solve`. With no `time_limit` this is the subtour
    (Held-Karp) bound. With one, it rises until the time is up or it is the optimum. Ctrl-C returns
    the bound so far.
    """
    monitor = Monitor(time_limit=time_limit, seed=0, threads=threads, progress=progress)
    route: dict[str, Any] = {"start": start, "end": end, "fixed_edges": fixed_edges}
    checked = as_problem(
        problem, matrix=matrix, metric=metric, closed=closed, threads=monitor.threads, **route
    )
    check_connected(checked)
    branch, seconds = time_limit is not None, params.TOUR_SHARE * monitor.time_limit
    thorough = branch and _default_search_fits(checked, seconds)  # branching needs a short tour
    request = Request() if thorough else Request(generations=0, local_only=True)
    with monitor:
        if (known := _with_all_costs(checked, monitor, monitor.time_limit)) is not None:
            with monitor.stage(monitor.seconds + seconds, planned=False):
                tour = search(known, monitor, request)
            bound_tour(known, tour, monitor, branch)
    if monitor.bound == math.inf:
        raise ValueError(NO_FINITE_TOUR)
    assert monitor.bound is not None
    return monitor.bound


def search_and_bound(
    problem: Problem, monitor: Monitor, find: Callable[[Problem], Ints], prove: bool
) -> Ints:
    """Let `find` search for part of the time, and bound its tour for the rest."""
    seconds = params.SEARCH_SHARE * monitor.time_limit
    if (known := _with_all_costs(problem, monitor, seconds)) is None:
        return find(problem)
    spare = params.SEARCH_SHARE * monitor.remaining
    with monitor.stage(monitor.seconds + spare, planned=not _default_search_fits(known, spare)):
        tour = find(known)
        reason = monitor.stop_reason or "converged"
    tour = bound_tour(known, tour, monitor, prove or seconds < math.inf)
    monitor.stop("converged" if reason == "time_limit" else reason)
    return tour


def _with_all_costs(problem: Problem, monitor: Monitor, until: float) -> Problem | None:
    """The problem with lazy costs in a matrix, since a bound must allow for every edge.

    If there is no time for that, it returns None and the monitor gets what is sure without it.
    """
    if not isinstance(costs := problem.costs, LazyCosts):
        return problem
    if len(problem) > params.MAX_TABULATED:
        raise ValueError(
            f"a bound needs the cost of every pair, so with these costs ({costs.kind}) it is "
            f"limited to {params.MAX_TABULATED:,} stops, not {len(problem):,}; if a matrix fits "
            "in memory, pass problem.tabulated()"
        )

    def stopped() -> bool:
        return monitor.stopped() or monitor.seconds > until

    with Team(monitor.threads) as team:
        matrix = tabulate(costs, np.arange(len(problem), dtype=np.int32), team, stopped)
    if matrix is None:
        monitor.bound = -math.inf if costs.negative else 0
        return None
    return problem.priced(
        MatrixCosts(matrix, "free", monitor.threads, directed=not costs.symmetric)
    )


def _default_search_fits(problem: Problem, seconds: float) -> bool:
    return params.SEARCH_SECONDS * len(problem) < seconds


def bound_tour(problem: Problem, tour: Ints, monitor: Monitor, branch: bool) -> Ints:
    """Set the monitor's bound, and stop it as "optimal" with a proof. Returns the best tour."""
    best, stops = Incumbent(problem, monitor), find_stops(problem)
    best.offer(tour)
    if proved := len(stops.two_ended) <= EXACT_STOPS and stops.lossless:
        if monitor.stop_reason != "optimal":
            best.offer(optimal_tour(problem, stops))
        monitor.bound = optimal_bound(problem, best.tour)
    with Team(monitor.threads) as team:
        while not proved:
            proof = Proof(best, team)
            proof.run(branch)
            proved = proof.proved
            if monitor.stopped() or not proof.outgrown:
                break
    if proved:
        monitor.stop("optimal")
    best.record()
    return best.tour
