"""A travelling salesman problem: places, costs and rules, put together."""

import copy
import dataclasses
import math
import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from fastga.problem.arrays import Names
from fastga.problem.columns import ON_THE_GLOBE
from fastga.problem.containers import unpack_stops
from fastga.problem.costs import Costs, MatrixCosts
from fastga.problem.kinds import Metric, from_matrix, from_points, joined, measured
from fastga.problem.lazy import tabulate
from fastga.problem.places import Places, Position
from fastga.problem.rules import Rules, check_rules
from fastga.problem.strokes import StrokeCosts, unpack_strokes
from fastga.problem.survey import Survey
from fastga.text import one_line
lazy from fastga.problem.networks import find_junctions, unpack_graph
lazy from fastga.problem.roads import RoadCosts

_NO_METRIC = "metric= measures points; a {} already holds its costs"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Problem:
    """Cities, the cost of travel between them, and the shape of the route.

    Give `points`, measured by `metric`: a name, or a function of two points. Or give a `matrix`,
    dense or sparse, whose entry [a, b] is the cost from a to b; `inf`, NaN or no entry forbids an
    edge, and the diagonal is ignored. With both, the matrix gives the costs of those stops, which
    are matched to it by name or by order. `zeros` says what a filler such as 0 means: "free",
    "mirror" (the reverse's cost) or "forbidden". `start`, `end` and `fixed_edges` refer to cities
    by position or by name. A float64 matrix is used in place, never written to; a large one is
    checked on `threads` threads, by default one for each core. `unit` is that of the costs.

    >>> square = Problem({"a": (0, 0), "b": (0, 1), "c": (1, 1), "d": (1, 0)}, closed=False)
    >>> square.length([0, 1, 2, 3])
    3.0
    """

    places: Places
    costs: Costs
    rules: Rules
    name: str | None
    sources: tuple[Path, ...]  # the files that it was read from, which no writer will replace
    _unit: str | None

    # The fields of the three parts, which say what they mean.
    names: Names | None
    points: np.ndarray | None
    table: Any
    geometry: str | None  # the places' metric
    matrix: np.ndarray | None  # at most one of matrix and metric is set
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
        metric: Metric | None = None,
        zeros: str | None = None,
        closed: bool = True,
        start: Hashable = None,
        end: Hashable = None,
        fixed_edges: Any = None,
        names: Iterable[Hashable] | None = None,
        name: str | None = None,
        path: str | os.PathLike[str] | None = None,
        table: Any = None,
        unit: str | None = None,
        threads: int | None = None,
    ) -> None:
        names = None if names is None else tuple(names)
        if points is None and matrix is None:
            raise ValueError("give either points or matrix=")
        if matrix is None:
            if zeros is not None:
                raise ValueError("zeros= (--zeros) applies to a matrix, not to points")
            places, costs = from_points(points, metric, names is not None or table is not None)
        elif callable(metric) or (points is None and metric is not None):
            raise ValueError(_NO_METRIC.format("matrix"))
        else:
            places, costs = from_matrix(matrix, zeros, threads)
        if points is not None and matrix is not None:
            stops = unpack_stops(points, metric if isinstance(metric, str) else None)
            stops = dataclasses.replace(stops, names=names or stops.names)
            places, costs = joined(stops, places, costs)
        if names is not None or table is not None:
            names, table = places.names if names is None else names, table or places.table
            places = dataclasses.replace(places, names=names, table=table)
        self._describe(name, [path], unit)
        self._assemble(places, costs, check_rules(places, costs, closed, start, end, fixed_edges))

    @classmethod
    def from_parts(cls, stops: Places, costs: Problem, path: Any = None) -> Self:
        """These stops, read from `path`, with their costs in another problem's matrix."""
        if costs.metric is not None:
            raise ValueError("matrix= must hold costs, not points")
        problem = cls._of(*joined(stops, costs.places, costs.costs))
        problem._describe(None, [path, *costs.sources], costs.unit)
        return problem

    @classmethod
    def from_graph(
        cls,
        graph: Any,
        stops: Any = None,
        *,
        weight: str | None = None,
        directed: bool | None = None,
        points: Any = None,
        metric: str | None = None,
        unit: str | None = None,
        **route: Any,
    ) -> Self:
        """Stops on a road network, with the shortest path from one to another as the cost.

        `graph` is a SciPy sparse matrix or a NetworkX graph, such as OSMnx makes. `stops` lists
        nodes, or maps names to nodes; by default all are stops. `weight` is the attribute with an
        edge's cost: by default "weight", or else "length". `directed=False` makes every road
        two-way. `points`, read as `metric` says, place the nodes if they have no `x` and `y` or
        `pos`. `route` is `closed`, `start`, `end` and `fixed_edges`.

        >>> from scipy.sparse import diags_array
        >>> street = diags_array([2.0, 3.0, 4.0], offsets=1)
        >>> Problem.from_graph(street, [0, 3], directed=False).junctions([0, 1])
        [0, 1, 2, 3, 2, 1, 0]
        """
        network = unpack_graph(graph, weight, directed, points, metric)
        junctions, names = find_junctions(network, stops)
        at = None if network.points is None else network.points[junctions]
        places = Places(len(junctions), names, at, metric=network.metric)
        problem = cls._of(places, RoadCosts(network, junctions), **route)
        problem._describe(None, [], unit or network.unit)
        return problem

    @classmethod
    def from_strokes(
        cls, polylines: Any, *, home: Any = None, closed: bool = False, metric: str = "euclidean"
    ) -> Self:
        """A drawing, whose strokes are to be ordered and turned for the least pen-up travel.

        Each polyline is a sequence of (x, y) points or of complex numbers. The pen starts at the
        point `home` if there is one, and returns to where it started if the route is `closed`.

        >>> Problem.from_strokes([[(0, 0), (5, 0)], [(0, 1), (5, 1)]]).length([0, 1, 3, 2])
        1.0
        """
        strokes, ends = unpack_strokes(polylines, home)
        start = None if home is None else len(ends) - 1
        places = Places(len(ends), points=ends, metric=metric)
        return cls._of(places, StrokeCosts(ends, metric, strokes), closed=closed, start=start)

    @classmethod
    def _of(cls, places: Places, costs: Costs, **route: Any) -> Self:
        problem = cls.__new__(cls)
        problem._describe(None, [], None)
        problem._assemble(places, costs, check_rules(places, costs, **route))
        return problem

    def _describe(self, name: str | None, paths: list[Any], unit: str | None) -> None:
        sources = tuple(Path(path).absolute() for path in paths if path is not None)
        if sources and not name:
            name = Path(sources[0].name.removesuffix(".gz")).stem
        vars(self).update(name=name, sources=sources, _unit=unit)

    def _assemble(self, places: Places, costs: Costs, rules: Rules) -> None:
        set_fields = vars(self).update
        set_fields(places=places, names=places.names, points=places.points, table=places.table)
        set_fields(costs=costs, matrix=costs.matrix, metric=costs.metric, survey=costs.survey)
        set_fields(geometry=places.metric, integral=costs.integral, symmetric=costs.symmetric)
        set_fields(rules._asdict(), rules=rules)

    def __len__(self) -> int:
        return self.places.count

    def __repr__(self) -> str:
        costs = (
            self.metric or f"{'symmetric' if self.symmetric else 'asymmetric'} {self.costs.kind}"
        )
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
        return self.points, self.matrix, self.metric, *route, *self.costs.identity

    @property
    def route(self) -> dict[str, Any]:
        """The options that give the same cities this problem's rules."""
        start, end = (None if pin is None else Position(pin) for pin in (self.start, self.end))
        edges = Position(self.fixed_edges) if len(self.fixed_edges) else None
        return {"closed": self.closed, "start": start, "end": end, "fixed_edges": edges}

    @property
    def path(self) -> Path | None:
        """The file that the cities were read from."""
        return self.sources[0] if self.sources else None

    @property
    def unit(self) -> str | None:
        """That of the costs, if it is known."""
        return self._unit or ("km" if self.metric in ON_THE_GLOBE else None)

    @property
    def gaps(self) -> int:
        """The number of ordered pairs for which a matrix has no road."""
        return self.costs.gaps

    @property
    def strokes(self) -> tuple[np.ndarray, ...] | None:
        """A drawing's polylines. Cities 2i and 2i + 1 are the first and last point of the ith."""
        return self.costs.strokes if isinstance(self.costs, StrokeCosts) else None

    def replace(
        self,
        *,
        metric: Metric | None = None,
        closed: bool | None = None,
        start: Hashable = None,
        end: Hashable = None,
        fixed_edges: Any = None,
    ) -> Self:
        """The same cities, with each option that is not None in place of this problem's."""
        if all(option is None for option in (metric, closed, start, end, fixed_edges)):
            return self
        places, costs = self.places, self.costs
        if metric is not None:
            if self.metric is None and costs.kind != "function":
                raise ValueError(_NO_METRIC.format(costs.kind))
            if self.table and metric in ON_THE_GLOBE and self.geometry not in ON_THE_GLOBE:
                raise ValueError(
                    f"give metric={metric!r} when you read the table, which finds the latitudes"
                )
            places, costs = measured(places, metric, self.strokes)
        given = {"closed": closed, "start": start, "end": end, "fixed_edges": fixed_edges}
        route = self.route | {key: value for key, value in given.items() if value is not None}
        other = copy.copy(self)
        other._assemble(places, costs, check_rules(places, costs, **route))
        return other

    def priced(self, costs: Costs, cities: np.ndarray | None = None) -> Self:
        """The same route on other costs, which may be those of only some `cities`.

        These are in ascending order, and include each city that the rules refer to.
        """
        other, places, (closed, start, end, edges) = copy.copy(self), self.places, self.rules
        if cities is not None:
            places, edges = Places(len(cities)), cities.searchsorted(edges).astype(np.int32)
            start, end = (pin and int(cities.searchsorted(pin)) for pin in (start, end))
        other._assemble(places, costs, Rules(closed, start, end, edges))
        if self.symmetric and not costs.symmetric and len(edges):  # they now have a direction
            return other.replace(closed=closed)
        return other

    def tabulated(self) -> Self:
        """The same problem with all its costs in `matrix`."""
        if self.matrix is not None:
            return self
        matrix = tabulate(self.costs, np.arange(len(self), dtype=np.int32))
        assert matrix is not None
        other = self.priced(MatrixCosts(matrix, "free", None, directed=not self.symmetric))
        vars(other).update(_unit=self.unit)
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
        return self.length_of(self.check_tour(tour))

    def length_of(self, order: np.ndarray) -> int | float:
        """The length of an int32 array that is known to have each city once."""
        total, exact = self.costs.length(order, self.closed)
        if not self.integral:
            return total
        if exact:
            return int(total)
        legs = self.leg_costs(order)
        return math.inf if math.inf in legs else sum(legs)

    def drawing(self, tour: Any) -> list[np.ndarray] | None:
        """A drawing's strokes in the order of `tour`, each turned to begin where the pen lands."""
        costs = self.costs
        return costs.drawing(self.check_tour(tour)) if isinstance(costs, StrokeCosts) else None

    def junctions(self, tour: Any) -> list[Hashable] | None:
        """Each node of a road network that `tour` passes, and its first again if it is closed."""
        return self.costs.junctions_along(self._visits(tour))

    def track(self, tour: Any) -> np.ndarray | None:
        """The points of those nodes, if they have any."""
        return self.costs.track(self._visits(tour))

    def _visits(self, tour: Any) -> np.ndarray:
        return np.resize(self.check_tour(tour), len(self) + self.closed)

    def _legs(self, order: np.ndarray) -> np.ndarray:
        return self.costs.legs(order, self.closed)
