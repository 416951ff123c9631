"""`solve_vrp`: check the arguments, run the search, and return its result."""

import os
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from fastga.run import Monitor, Status
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.inputs import as_routing_problem
from fastga.vrp.reach import MOST_NAMED, check_reach, listed
from fastga.vrp.result import InfeasibleError, RoutingResult
from fastga.vrp.search import search


def solve_vrp(
    source: Any = None,
    *,
    matrix: Any = None,
    metric: str | None = None,
    durations: Any = None,
    speed: float | None = None,
    vehicles: Any = None,
    capacity: Any = None,
    depot: Hashable = None,
    closed: bool | None = None,
    demand: Any = None,
    windows: Any = None,
    service: Any = None,
    prize: Any = None,
    pairs: Any = None,
    objective: str | None = None,
    time_limit: float | None = None,
    target: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    callback: Callable[[Status], object] | None = None,
    progress: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
) -> RoutingResult:
    """Route vehicles through points, a table or a file, or over a `matrix` of costs.

    >>> solve_vrp([(0, 0), (0, 3), (4, 0), (4, 3)], demand=[0, 2, 1, 1], capacity=2).cost
    18.0

    The fleet: `vehicles` is a number, a Vehicle or a list of those; by default there are as many
    as are needed. `capacity`, `depot` (by default the first place) and `closed=False` (no return)
    apply to each vehicle that does not say otherwise.

    The stops: `demand`, `windows`, `service` and `prize` have an entry for each place, depots
    included, and take the place of a table's columns. Service starts within the window. A stop
    with a prize above 0 is optional. `pairs` are pickups and their deliveries. Travel takes
    `durations`, or minutes at a `speed` in units of cost an hour, or else as long as it costs.

    The `objective` is the "total" cost, or that of the "longest" route. The budget is as for
    `solve`. If no plan serves every required stop, an InfeasibleError names those left out.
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
    problem = as_routing_problem(
        source,
        matrix=matrix,
        metric=metric,
        threads=monitor.threads,
        durations=durations,
        speed=speed,
        vehicles=vehicles,
        capacity=capacity,
        depot=depot,
        closed=closed,
        demand=demand,
        windows=windows,
        service=service,
        prize=prize,
        pairs=pairs,
        objective=objective,
    )
    check_reach(problem)
    with monitor:
        routes = search(problem, monitor) if problem.is_stop.any() else []
    result = RoutingResult(
        [stops.tolist() for _, stops in routes],
        [kind for kind, _ in routes],
        monitor.history,
        monitor.seconds,
        monitor.stop_reason or "converged",
        problem,
    )
    if missing := [stop for stop in result.unserved if problem.prize[stop] == np.inf]:
        if result.stop_reason == "interrupted":
            raise KeyboardInterrupt
        names = listed([problem.label(stop) for stop in missing[:MOST_NAMED]], len(missing), ", ")
        raise InfeasibleError(
            f"no plan was found that serves every stop: the best leaves out {names}. "
            + _advice(problem),
            missing,
            result,
        )
    return result


def _advice(problem: RoutingProblem) -> str:
    from_depots = problem.prize == np.inf
    from_depots[problem.pairs] = False
    needed = problem.demand[from_depots].sum(axis=0)
    room = sum(np.where(k.capacity, k.number, 0) * k.capacity for k in problem.kinds if k.number)
    for demand, capacity in zip(needed, np.asarray(room), strict=True):
        if demand > capacity:
            return f"The demand is {demand:,.10g}, but all the vehicles carry {capacity:,.10g}"
    return "More vehicles, wider windows or a longer time_limit may help"
