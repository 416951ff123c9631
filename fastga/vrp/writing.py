"""A plan as a VRPLIB solution, or as the routes that `fastga.io` writes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fastga.atomic import atomic_write
from fastga.io import check_destination, check_output
from fastga.io.routes import Route
from fastga.io.writing import PathLike, write_routes
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.schedule import Trip, load_headings
from fastga.vrp.times import clock_text


def check_plan_output(path: PathLike, problem: RoutingProblem) -> None:
    """Raise what `write_plan` would, so that no search is spent on a plan that cannot be saved."""
    suffix = Path(path).suffix.lower()
    check_destination(path, problem.sources)
    if suffix == ".tour":
        raise ValueError(f"{path}: a .tour file holds one tour; write the routes as .sol")
    if suffix != ".sol":
        check_output(path, problem.network)


def write_plan(
    path: PathLike, problem: RoutingProblem, trips: Sequence[Trip], unserved: list[int], cost: float
) -> None:
    check_plan_output(path, problem)
    if Path(path).suffix.lower() == ".sol":
        stops = (" ".join(map(str, t.places[problem.is_stop[t.places]])) for t in trips)
        lines = [f"Route #{number}: {route}\n" for number, route in enumerate(stops, 1)]
        with atomic_write(path) as file:
            file.write("".join([*lines, f"Cost: {cost:.15g}\n"]).encode())
        return
    routes = [_route(problem, trip, number) for number, trip in enumerate(trips, 1)]
    routes += [Route(np.array(unserved), None, "Unserved")] if unserved else []
    write_routes(path, problem.network, routes)


def _route(problem: RoutingProblem, trip: Trip, number: int) -> Route:
    columns: dict[str, Sequence[object]] = {}
    if problem.has_times:
        time = clock_text if problem.clock_times else _rounded
        columns["arrival"] = list(map(time, trip.arrival))
        columns["wait"] = list(map(round if problem.clock_times else _rounded, trip.wait.tolist()))
        columns["departure"] = list(map(time, trip.departure))
    if problem.demand.any():
        loads = zip(load_headings(problem), trip.load.T, strict=True)
        columns |= {heading: list(map(_rounded, load)) for heading, load in loads}
    legs = [int(leg) for leg in trip.legs] if problem.network.integral else trip.legs.tolist()
    kind = f" (kind {trip.kind + 1})" if len(problem.kinds) > 1 else ""
    first = int(problem.is_stop[trip.places[0]])
    return Route(trip.places, legs, f"Vehicle {number}{kind}", columns, first)


def _rounded(value: float) -> int | float:
    return int(value) if value == int(value) else float(f"{value:.12g}")
