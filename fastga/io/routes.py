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
    columns: Mapping[str, Sequence[object]] = {}  # more to say about each stop, by heading
    first: int = 1  # the number of the first stop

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


def axes_unit(problem: Problem) -> str | None:
    """The unit of length in the headings of all the coordinates, as in "x (mm)"."""
    units = {length_unit(str(heading)) for heading in (problem.table or ((), ()))[1]}
    return units.pop() if len(units) == 1 else None


def cost_unit(problem: Problem) -> str | None:
    if problem.metric in ("haversine", "GEO"):
        return "km"
    return axes_unit(problem) if problem.metric in ("euclidean", "manhattan", "chebyshev") else None
