"""What the writers take: one route or several, through the places of a problem."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fastga.problem import Problem
from fastga.problem.headings import length_unit


class Route(NamedTuple):
    """Stops in the order of travel."""

    stops: np.ndarray  # positions in the problem
    # The cost from each stop to the next; with one for the last too, the route is closed.
    # None for stops that are only listed, such as those that no vehicle serves.
    legs: Sequence[float] | None
    name: str = ""
    columns: Mapping[str, Sequence[object]] = frozendict()  # more about each stop, by heading
    first: int = 1  # the number of the first stop
    track: np.ndarray | None = None  # the points along the roads, where legs are not straight

    @property
    def closed(self) -> bool:
        return self.legs is not None and len(self.legs) == len(self.stops)

    @property
    def path(self) -> np.ndarray:
        """The stops, and the first again if the route is closed."""
        return np.append(self.stops, self.stops[: int(self.closed)])

    @property
    def numbers(self) -> Sequence[int | None]:
        count = len(self.stops)
        return [None] * count if self.legs is None else range(self.first, self.first + count)


def tour_route(problem: Problem, tour: np.ndarray) -> Route:
    return Route(tour, problem.leg_costs(tour), track=problem.track(tour))


def lines_of(problem: Problem, route: Route) -> list[np.ndarray]:
    """What is drawn of a route: a drawing's strokes, the roads taken, or else straight legs."""
    assert problem.points is not None
    if problem.strokes is not None:
        return problem.drawing(route.stops) or []
    return [problem.points[route.path] if route.track is None else route.track]


def axes_unit(problem: Problem) -> str | None:
    """The unit of length in the headings of all the coordinates, as in "x (mm)"."""
    units = {length_unit(str(heading)) for heading in (problem.table or ((), ()))[1]}
    return units.pop() if len(units) == 1 else None


def cost_unit(problem: Problem) -> str | None:
    lengths = problem.metric in ("euclidean", "manhattan", "chebyshev")
    return problem.unit or (axes_unit(problem) if lengths else None)
