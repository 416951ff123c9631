"""The cost of travel between places: what every kind offers, a metric, and a matrix."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from fastga.checks import whole
from fastga.limits import MAX_COORDINATE, MAX_EXACT, MIN_SPAN, check_matrix_size
from fastga.metrics import METRICS, Norm, Rounding
from fastga.ops.arguments.costs import as_points
from fastga.ops.distances import fill_pairs
from fastga.ops.lengths import matrix_length, points_length
from fastga.problem.survey import Survey, survey
from fastga.problem.zeros import resolve_gaps, resolve_zeros

ANGULAR = ("cosine", "correlation")
METRIC_NAMES = (*METRICS, *ANGULAR)


class Costs:
    """Cities are given to the methods as int32 positions that are already checked."""

    kind: str  # for people
    symmetric: bool
    integral: bool  # every finite cost is whole
    metric: str | None = None  # one of METRIC_NAMES
    matrix: np.ndarray | None = None  # C-contiguous float64 (n, n)
    survey: Survey | None = None  # of the matrix
    fixed_edges: np.ndarray | None = None  # that every route must keep
    lazy = False  # whether the engine can neither look the costs up nor compute them

    @property
    def identity(self) -> tuple[object, ...]:
        """What tells these costs from others, besides the points, the matrix and the metric."""
        return ()

    @property
    def gaps(self) -> int:
        """The number of ordered pairs for which a matrix has no road."""
        return 0

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        """The cost from each origin to its destination, in a type that holds it exactly."""
        raise NotImplementedError

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        """The sum of the legs, and whether it is sure to be exact if the costs are whole."""
        raise NotImplementedError

    def legs(self, tour: np.ndarray, closed: bool) -> np.ndarray:
        if len(tour) == 1:
            return np.zeros(int(closed))
        if closed:
            tour = np.concatenate((tour, tour[:1]))
        return self.between(tour[:-1], tour[1:])

    def junctions_along(self, cities: np.ndarray) -> list[Hashable] | None:
        """The nodes on the way through these cities, if the costs are those of a road network."""
        return None

    def track(self, cities: np.ndarray) -> np.ndarray | None:
        """The points of those nodes."""
        return None

    def take(self, cities: np.ndarray) -> Costs:
        """The costs among these cities. One that is listed twice is at no cost from itself."""
        raise ValueError(f"matrix= must hold costs for each pair, not a {self.kind} problem")


class PointCosts(Costs):
    def __init__(self, points: np.ndarray, metric: str) -> None:
        self._points, self._norm, self._rounding = as_points(points, metric, MAX_COORDINATE)
        # Two points far enough apart spare a pass over all of them.
        doubtful = abs(points[0, 0] - points[-1, 0]) < MIN_SPAN
        if doubtful and 0 < (span := max(np.ptp(axis) for axis in points.T)) < MIN_SPAN:
            raise ValueError(f"the points span only {span:g}; scale them to {MIN_SPAN:g} or more")
        self.metric, self.kind, self.symmetric = metric, metric, True
        self.integral = self._rounding != Rounding.NONE or (
            self._norm in (Norm.MANHATTAN, Norm.CHEBYSHEV)
            and np.array_equal(points, np.floor(points))
        )

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        costs = np.empty(len(origins))
        fill_pairs(self._points, self._norm, self._rounding, origins, destinations, costs)
        return costs

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        total = points_length(tour, self._points, self._norm, self._rounding, closed)
        return total, total < MAX_EXACT


class MatrixCosts(Costs):
    kind = "matrix"

    def __init__(
        self, values: np.ndarray, zeros: str | None, threads: int | None, directed: bool = False
    ) -> None:
        """Costs that are `directed` keep the direction of fixed edges, even if symmetric."""
        threads = None if threads is None else whole("threads", threads, 1)
        self._floats, facts = survey(values, threads)
        for resolve in (resolve_gaps, resolve_zeros):
            if (resolved := resolve(values, facts, zeros)) is not values:
                values, (self._floats, facts) = resolved, survey(resolved, threads)
        facts = facts._replace(symmetric=False) if directed else facts
        self.matrix, self.survey = self._floats, facts
        self.symmetric, self.integral = facts.symmetric, facts.integral
        self._largest = max(facts.highest, -facts.lowest)
        rounded = values.dtype.kind in "iu" and self._largest >= MAX_EXACT
        self._exact = values.copy() if rounded else self._floats

    @cached_property
    def gaps(self) -> int:
        assert self.survey is not None
        rows = self._floats if self.survey.forbidden else ()
        return sum(int((row == np.inf).sum() - (row[i] == np.inf)) for i, row in enumerate(rows))

    def between(self, origins: np.ndarray, destinations: np.ndarray) -> np.ndarray:
        return self._exact[origins, destinations]

    def take(self, cities: np.ndarray) -> Costs:
        check_matrix_size(len(cities))
        part = np.empty((len(cities), len(cities)), self._exact.dtype)
        for row, city in zip(part, cities.tolist(), strict=True):  # faster than np.ix_
            self._exact[city].take(cities, out=row, mode="clip")
            row[cities == city] = 0
        return MatrixCosts(part, "free", None)

    def length(self, tour: np.ndarray, closed: bool) -> tuple[float, bool]:
        total = matrix_length(tour, self._floats, closed)
        assert self.survey is not None
        # With no negative cost, no partial sum exceeds the total.
        negative = self.survey.lowest < 0
        return total, total < MAX_EXACT and not (
            negative and len(tour) * self._largest >= MAX_EXACT
        )
