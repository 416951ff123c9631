"""What `solve` returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastga.problem import Problem
from fastga.run import History


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    tour: NDArray[np.int32]
    """Each city once, counted from 0, in the order of travel."""
    length: int | float
    """Recomputed from the problem's own data."""
    history: History
    seconds: float
    """Set-up included, one-off compilation left out."""
    stop_reason: str
    """optimal, converged, generations, time_limit, target, callback or interrupted."""
    problem: Problem
    method: str
    """eax or classic; local_search, from `improve`."""

    @property
    def names(self) -> list[Hashable] | None:
        """The cities' names in the order of travel, if they have any."""
        names = self.problem.names
        return None if names is None else [names[city] for city in self.tour.tolist()]

    @property
    def path(self) -> list[Hashable] | None:
        """On a road network, every node along the route, and the first again if it is closed."""
        return self.problem.junctions(self.tour)

    @property
    def strokes(self) -> list[NDArray[np.float64]] | None:
        """A drawing's polylines in the order of drawing, each turned as it is to be drawn."""
        return self.problem.drawing(self.tour)

    def plot(self, ax: Any = None) -> Any:
        """Draw the tour, or the convergence if the cities have no places. Returns the Axes."""
        from fastga import plot

        return plot.result(self, ax)

    def __repr__(self) -> str:
        route = "Tour" if self.problem.closed else "Path"
        length = f"{self.length}" if isinstance(self.length, int) else f"{self.length:.10g}"
        unit = f" {self.problem.unit}" if self.problem.unit and self.problem.metric != "GEO" else ""
        return (
            f"{route} of {len(self.tour):,} {'city' if len(self.tour) == 1 else 'cities'}: "
            f"length {length}{unit} in {self.seconds:.3g} s by {self.method} ({self.stop_reason})"
        )
