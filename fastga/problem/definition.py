"""A travelling salesman problem: places, costs and rules, put together."""

import copy
import math
import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from fastga.problem.arrays import Names
from fastga.problem.columns import ON_THE_GLOBE
from fastga.problem.containers import unpack_matrix, unpack_points
from fastga.problem.costs import Costs, MatrixCosts, PointCosts
from fastga.problem.places import Places, Position
from fastga.problem.rules import Rules, check_rules
from fastga.problem.survey import Survey
from fastga.text import one_line

_NO_METRIC = "metric= measures points; a matrix already holds its costs"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Problem:
    """Cities, the cost of travel between them, and the shape of the route.

    Give either `points`, measured by `metric`, or a `matrix` whose entry [a, b] is the cost from
    a to b; `inf` forbids an edge and the diagonal is ignored. `zeros` says what a filler such as 0
    means: "free", "mirror" (the reverse's cost) or "forbidden". `start`, `end` and `fixed_edges`
    refer to cities by position or by name. A float64 matrix is used in place, never written to;
    a large one is checked on `threads` threads, by default one for each core.

    >>> square = Problem({"a": (0, 0), "b": (0, 1), "c": (1, 1), "d": (1, 0)}, closed=False)
    >>> square.length([0, 1, 2, 3])
    3.0
    """

    places: Places
    costs: Costs
    rules: Rules
    name: str | None
    path: Path | None  # the file that it was read from, which no writer will replace

    # The fields of the three parts, which say what they mean.
    names: Names | None
    points: np.ndarray | None
    table: Any
    matrix: np.ndarray | None  # exactly one of matrix and metric is set
    metric: str | None
    survey: Survey | None
    integral: bool
    symmetric: bool
    closed: bool
    start: int | None
    end: int | None
    fixed_edges: np.ndarray

    def __init__(
        self,
        points: Any = None,
        *,
        matrix: Any = None,
        metric: str | None = None,
        zeros: str | None = None,
        closed: bool = True,
        start: Hashable = None,
        end: Hashable = None,
        fixed_edges: Any = None,
        names: Iterable[Hashable] | None = None,
        name: str | None = None,
        path: str | os.PathLike[str] | None = None,
        table: Any = None,
        threads: int | None = None,
    ) -> None:
        if (points is None) == (matrix is None):
            raise ValueError("give either points or matrix=, and not both")
        costs: Costs
        if matrix is None:
            if zeros is not None:
                raise ValueError("zeros= (--zeros) applies to a matrix, not to points")
            one_per_row = names is not None or table is not None
            found = unpack_points(points, metric, one_per_row)
            points = found.values
            costs = PointCosts(points, "euclidean" if found.metric is None else found.metric)
        elif metric is None:
            found = unpack_matrix(matrix)
            costs = MatrixCosts(found.values, zeros, threads)
        else:
            raise ValueError(_NO_METRIC)
        names = found.names if names is None else tuple(names)
        places = Places(len(found.values), names, points, found.table if table is None else table)
        if path is not None:
            path = Path(path).absolute()
            name = name or Path(path.name.removesuffix(".gz")).stem
        vars(self).update(name=name, path=path)
        self._assemble(places, costs, check_rules(places, costs, closed, start, end, fixed_edges))

    def _assemble(self, places: Places, costs: Costs, rules: Rules) -> None:
        set_fields = vars(self).update
        set_fields(places=places, names=places.names, points=places.points, table=places.table)
        set_fields(costs=costs, matrix=costs.matrix, metric=costs.metric, survey=costs.survey)
        set_fields(integral=costs.integral, symmetric=costs.symmetric)
        set_fields(rules._asdict(), rules=rules)

    def __len__(self) -> int:
        return self.places.count

    def __repr__(self) -> str:
        costs = self.metric or ("symmetric matrix" if self.symmetric else "asymmetric matrix")
        facts = [f"{len(self):,} cities", costs, "closed" if self.closed else "open"]
        facts += [
            f"{k}={v}" for k, v in (("start", self.start), ("end", self.end)) if v is not None
        ]
        facts += [f"{len(self.fixed_edges):,} fixed edges"] if len(self.fixed_edges) else []
        return f"<Problem{f' {one_line(self.name)}' if self.name else ''}: {', '.join(facts)}>"

    @property
    def identity(self) -> tuple[object, ...]:
        """All that a checkpoint must share with the problem that resumes it."""
        route = self.closed, self.start, self.end, self.fixed_edges
        return self.points, self.matrix, self.metric, *route

    def replace(
        self,
        *,
        metric: str | None = None,
        closed: bool | None = None,
        start: Hashable = None,
        end: Hashable = None,
        fixed_edges: Any = None,
    ) -> Self:
        """The same cities, with each option that is not None in place of this problem's."""
        if all(option is None for option in (metric, closed, start, end, fixed_edges)):
            return self
        costs = self.costs
        if metric is not None:
            if self.points is None:
                raise ValueError(_NO_METRIC)
            if self.table and metric in ON_THE_GLOBE and self.metric not in ON_THE_GLOBE:
                raise ValueError(
                    f"give metric={metric!r} when you read the table, which finds the latitudes"
                )
            costs = PointCosts(self.points, metric)
        if start is None and self.start is not None:
            start = Position(self.start)
        if end is None and self.end is not None:
            end = Position(self.end)
        if fixed_edges is None and len(self.fixed_edges):
            fixed_edges = Position(self.fixed_edges)
        closed = self.closed if closed is None else closed
        rules = check_rules(self.places, costs, closed, start, end, fixed_edges)
        other = copy.copy(self)
        other._assemble(self.places, costs, rules)
        return other

    def check_tour(self, tour: Any) -> np.ndarray:
        """`tour` as a new int32 array, if it has each city once; it may repeat its first last."""
        return self.places.tour(tour)

    def legs(self, tour: Any) -> np.ndarray:
        """The cost from each city of `tour` to the next, and home again if the route is closed."""
        return self._legs(self.check_tour(tour)).astype(np.float64, copy=False)

    def leg_costs(self, tour: Any) -> list[int | float]:
        """The legs as Python numbers: exact ints if all costs are whole."""
        legs = self._legs(self.check_tour(tour)).tolist()
        return [leg if leg == math.inf else int(leg) for leg in legs] if self.integral else legs

    def length(self, tour: Any) -> int | float:
        """The sum of the legs: an exact int if all costs are whole, otherwise a float."""
        order = self.check_tour(tour)
        total, exact = self.costs.length(order, self.closed)
        if not self.integral:
            return total
        if exact:
            return int(total)
        legs = self.leg_costs(order)
        return math.inf if math.inf in legs else sum(legs)

    def _legs(self, order: np.ndarray) -> np.ndarray:
        if len(order) == 1:
            return np.zeros(int(self.closed))
        if self.closed:
            order = np.concatenate((order, order[:1]))
        return self.costs.between(order[:-1], order[1:])
