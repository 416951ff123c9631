"""The engine's graph for a problem, and the way between its tours and the user's."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from fastga.jit import kernel
from fastga.jit.compiling import clock
from fastga.jit.threads import Team
from fastga.problem import Problem
from fastga.problem.connectivity import path_components
from fastga.tsp.engine.arrays import NONE, Floats, Ints, Nodes
from fastga.tsp.engine.graph import Graph, new_candidates, take_nodes, tour_cost
from fastga.tsp.engine.kdtree import Tree, grow, new_tree
from fastga.tsp.engine.patching import first_order
from fastga.tsp.reduction.costs import matrix_costs, point_costs
from fastga.tsp.reduction.guesses import GuessedCosts
from fastga.tsp.reduction.prepare import prepare_graph
from fastga.tsp.reduction.routes import orient, places
from fastga.tsp.reduction.stops import Stops


@kernel
def _expand(order: Nodes, mate: Nodes, runs: Ints, cities: Ints, tour: Ints) -> None:
    count, n = 0, len(order)
    for p in range(n):
        node = order[p]
        if mate[node] == NONE or (
            mate[node] == order[p + 1 if p + 1 < n else 0] and count < len(tour)
        ):
            first, last = runs[node, 0], runs[node, 1]
            if first == last:  # as most are, and the loop takes long to set up
                tour[count] = cities[first]
            else:
                for i in range(abs(last - first) + 1):
                    tour[count + i] = cities[first + i if first < last else first - i]
            count += abs(last - first) + 1


class Reduction:
    """Each stop becomes a node, or two nodes and a fixed edge if its ends differ.

    Under asymmetric costs every stop has two ends, a way in and a way out (Jonker and Volgenant
    1983). `graph` has costs at once, and candidate edges after `prepare`.
    """

    def __init__(self, problem: Problem, stops: Stops, ceiling: float | None = None) -> None:
        self.problem, began = problem, clock()
        self._stops = stops
        first, last = stops.bounds[:-1], stops.bounds[1:] - 1
        paired = np.flatnonzero(stops.two_ended)
        # A tour that enters a stop by a node takes its cities from runs[node, 0] to runs[node, 1].
        self._runs = np.empty((len(first) + len(paired), 2), np.int32)
        self._runs[:, 0] = np.append(first, last[paired])
        self._runs[:, 1] = np.append(last, first[paired])
        self._is_tail = np.arange(len(self._runs)) >= len(first)
        mate = np.full(len(self._runs), NONE, np.uint32)
        mate[paired], mate[self._is_tail] = np.flatnonzero(self._is_tail), paired
        self.clipped_above = math.inf
        """Costs beyond this size were clipped, so that the small ones keep their resolution."""
        self.step = 1.0
        """The user's cost for each unit of the engine's."""
        self.graph = self._price(stops.cities[self._runs[:, 0]], mate, ceiling)
        dummies = stops.cities[self._runs[:, 0]] == len(problem)
        self._dummies = int(dummies.sum())
        if self._dummies:
            self._renumber(np.argsort(dummies, kind="stable"))
        self.seconds = clock() - began

    def prepare(
        self, team: Team, stopped: Callable[[], bool], hurried: Callable[[], bool] = bool
    ) -> None:
        """Number points by locality and then, unless stopped, find the candidate edges.

        Once `hurried`, it stops refining the node penalties.
        """
        tree: Tree | None = None
        if len(self.graph.points):
            n = len(self.graph.mate) - self._dummies
            tree = new_tree(self.graph.points[:n].copy())
            grow(tree, team)
            self._renumber(np.append(tree.source, np.arange(n, n + self._dummies)))
            tree.source[:] = np.arange(n)
        self.graph = prepare_graph(self.graph, tree, team, stopped, hurried)

    def first_order(self, key: int) -> Nodes:
        """The cheapest of the greedy tour, the patched assignment and the order that inf forces."""
        problem, order = self.problem, first_order(self.graph, key)
        if (
            problem.survey
            and problem.survey.forbidden
            and not (problem.closed or problem.symmetric)
        ):
            forced = self.to_order(path_components(problem).argsort(kind="stable"))
            return min(order, forced, key=partial(tour_cost, self.graph))
        return order

    def to_tour(self, order: Nodes) -> Ints:
        """The user's tour for an order of the nodes."""
        problem, tour = self.problem, np.empty(len(self._stops.cities), np.int32)
        mate_is_next = self.graph.mate[order[0]] == order[1]
        if not problem.symmetric and self._is_tail[order[0]] == mate_is_next:
            order = order[::-1].copy()
        _expand(order, self.graph.mate, self._runs, self._stops.cities, tour)
        return orient(problem, tour)

    def to_order(self, tour: Ints | None) -> Nodes:
        """The nodes in the order of a tour, repaired if it breaks a fixed edge; else by number."""
        mate, runs, cities = self.graph.mate, self._runs, self._stops.cities
        heads = np.flatnonzero(~self._is_tail).astype(np.uint32)
        backward = np.zeros(len(heads), np.bool_)
        if tour is not None:
            place = places(self.problem, tour)
            heads = heads[np.argsort(place[cities[runs[heads, 0]]])]
            first = runs[heads, 0]
            step = place[cities[np.minimum(first + 1, runs[heads, 1])]] - place[cities[first]]
            backward = (step % len(place) != 1) & self.problem.symmetric
        both = np.stack([heads, mate[heads]], axis=1)
        both[backward] = both[backward, ::-1]
        return both[both != NONE]

    def _price(self, city: Ints, mate: Nodes, ceiling: float | None) -> Graph:
        problem, penalty = self.problem, np.zeros(len(city), np.int64)
        points: Floats = np.empty((0, 3))
        costs = problem.tabulated().costs if problem.costs.lazy else problem.costs
        if costs.matrix is not None:
            assert costs.survey is not None
            fields, self.step, self.clipped_above = matrix_costs(
                costs.matrix, costs.survey, ceiling
            )
        else:
            if isinstance(costs, GuessedCosts):
                fields, placed = costs.fields() | {"matrix": costs.table}, costs.points
                unit = fields["scale"]
            else:
                assert problem.points is not None and problem.metric is not None
                fields, placed, unit = point_costs(problem.points, problem.metric)
                fields["matrix"] = np.empty((0, 0))
            self.step = 1 / unit
            points = np.take(placed, city, axis=0, mode="clip")
            points[city == len(problem)] = np.nan
        city = city if problem.symmetric else np.where(self._is_tail, city, ~city)
        near, near_cost = new_candidates(len(city))
        return Graph(
            points=points,
            city=city,
            penalty=penalty,
            mate=mate,
            near=near,
            near_cost=near_cost,
            partner=mate[:0],
            **fields,
        )

    def _renumber(self, source: np.ndarray) -> None:
        """Give node source[i] the number i."""
        graph = self.graph
        mate = graph.mate[source]
        if (paired := mate != NONE).any():
            number = np.empty(len(source), np.uint32)
            number[source] = np.arange(len(source))
            mate[paired] = number[mate[paired]]
        self._runs, self._is_tail = self._runs.take(source, axis=0), self._is_tail[source]
        self.graph = take_nodes(graph, source, mate)
