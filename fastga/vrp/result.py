"""What `solve_vrp` returns, or raises."""

import os
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fastga.run import History
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.schedule import Trip, schedule_frame, trip
lazy from fastga.vrp.writing import write_plan


@dataclass(frozen=True, eq=False, repr=False)
class RoutingResult:
    """All its figures are computed from the problem's own data."""

    routes: list[list[int]]
    """For each vehicle that is used, its stops in order: positions from 0, without depots."""
    vehicles: list[int]
    """For each route, the position of its Vehicle in `vehicles=`."""
    history: History
    seconds: float
    """Set-up included, one-off compilation left out."""
    stop_reason: str
    """converged, time_limit, target, callback or interrupted."""
    problem: RoutingProblem

    @cached_property
    def trips(self) -> list[Trip]:
        """Each route with its depots, times and loads."""
        routes = zip(self.vehicles, self.routes, strict=True)
        return [trip(self.problem, kind, stops) for kind, stops in routes]

    @cached_property
    def route_costs(self) -> list[int | float]:
        """The legs of each route, and its vehicle's fixed cost."""
        kinds = self.problem.kinds
        return [self._number(t.legs.sum() + kinds[t.kind].fixed_cost) for t in self.trips]

    @cached_property
    def unserved(self) -> list[int]:
        """The stops that are in no route."""
        left = self.problem.is_stop.copy()
        left[[stop for route in self.routes for stop in route]] = False
        return np.flatnonzero(left).tolist()

    @cached_property
    def cost(self) -> int | float:
        """What was minimised: the sum or the largest of `route_costs`, plus the prizes forgone."""
        costs, prizes = self.route_costs, self.problem.prize[self.unserved]
        length = max(costs, default=0) if self.problem.objective == "longest" else sum(costs)
        return self._number(length + prizes[prizes < np.inf].sum())

    @property
    def names(self) -> list[list[Hashable]] | None:
        """The routes by name, if the places have any."""
        names = self.problem.network.names
        return None if names is None else [[names[stop] for stop in r] for r in self.routes]

    @property
    def schedule(self) -> Any:
        """A DataFrame with a row for each visit, depots included: its times and the load after."""
        return schedule_frame(self.problem, self.trips)

    def plot(self, ax: Any = None) -> Any:
        """Draw the routes, or the convergence if the stops have no points. Returns the Axes."""
        from fastga import plot

        return plot.routes(self, ax)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save as .sol, .csv, .xlsx (a sheet for each route), .html (a map), .geojson or .gpx."""
        write_plan(path, self.problem, self.trips, self.unserved, self.cost)

    def __repr__(self) -> str:
        unserved = f", {len(self.unserved):,} unserved" if self.unserved else ""
        cost = f"{self.cost:.10g} {self.problem.network.unit or ''}".strip()
        advice = "\nobjective='longest' shares the work evenly" if self.uneven else ""
        return (
            f"Routes: {self.spread}{unserved}; cost {cost}, minimising {self.aim}, "
            f"in {self.seconds:.3g} s ({self.stop_reason})\n"
            f"Rules: {', '.join(self.problem.rules) or 'none'}{advice}"
        )

    @property
    def aim(self) -> str:
        """What was minimised, in words."""
        aim = "the longest route" if self.problem.objective == "longest" else "the total"
        return aim + " plus the prizes forgone" * ("prizes" in self.problem.rules)

    @property
    def spread(self) -> str:
        """How many routes there are, and how long."""
        if not (sizes := sorted({len(route) for route in self.routes})):
            return "none"
        fewest = f"{sizes[0]:,} to " * (len(sizes) > 1)
        return f"{len(self.routes):,} of {fewest}{sizes[-1]:,} stop{'s' * (sizes[-1] > 1)}"

    @property
    def uneven(self) -> bool:
        """Whether a user who gave a number of vehicles may have expected routes more alike."""
        fleet, sizes = sum(kind.number for kind in self.problem.kinds), list(map(len, self.routes))
        if self.problem.objective == "longest" or fleet == np.inf or not sizes:
            return False
        return max(sizes) > max(1, 0.8 * sum(sizes)) and fleet > 1

    def _number(self, value: float) -> int | float:
        return int(value) if self.problem.network.integral and value == int(value) else float(value)


class InfeasibleError(ValueError):
    """No plan serves every required stop, or none was found."""

    def __init__(self, message: str, stops: list[int], result: RoutingResult | None = None) -> None:
        super().__init__(message)
        self.stops = stops
        """The positions of the stops that did not fit."""
        self.result = result
        """The best plan without them, which breaks no other rule; None if there was no search."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.stops, self.result)
