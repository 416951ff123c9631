"""Potentials that make a one-way edge between groups as dear as it is scarce.

Where going forward is cheap and going back is dear, a tour can use few of the forward edges, yet
they would fill the candidate lists. Adding p(i) - p(j) to each edge from i to j changes no tour.
The groups are the strongly connected components of the cheap edges, and p is half the mean
difference between the shortest paths to a group and from it. No reduced cost becomes negative.
"""

from collections.abc import Callable

import numpy as np

from fastga.jit import kernel
from fastga.problem.connectivity import strong_components
from fastga.tsp.engine.arrays import Floats, Ints, Longs
from fastga.tsp.engine.candidates import typical_spread
from fastga.tsp.engine.graph import Graph, is_dummy, rows_of
from fastga.tsp.params import LONG_EXCESS, MOST_COMPONENTS, POTENTIAL_CHANGE


@kernel
def _shorten_via(costs: Floats, first: int, end: int) -> None:
    """These rounds of Floyd and Warshall's method."""
    for via in range(first, end):
        onward = costs[via]
        for i in range(len(costs)):
            row, there = costs[i], costs[i, via]
            for j in range(len(costs) if i != via else 0):
                row[j] = there + onward[j] if there + onward[j] < row[j] else row[j]


@kernel
def _between_groups(
    graph: Graph,
    exits: Longs,
    group: Ints,
    columns: Ints,
    arrive: Floats,
    costs: Floats,
    least: Floats,
) -> None:
    """The least reduced cost from each group to each. `exits` must be sorted by group."""
    for i in range(len(exits)):
        row, leave = graph.matrix[graph.city[exits[i]]], graph.penalty[exits[i]]
        fresh = i == 0 or group[i - 1] != group[i]
        for j in range(len(row)):
            price = min(graph.cap, row[j] * graph.scale) + leave
            least[j] = price if fresh else min(price, least[j])
        if i + 1 == len(exits) or group[i + 1] != group[i]:
            for k in range(len(exits)):
                price = max(0.0, least[columns[k]] + arrive[k])
                costs[group[i], group[k]] = min(costs[group[i], group[k]], price)


def add_potentials(graph: Graph, hurried: Callable[[], bool]) -> bool:
    """Change the penalties of a DIRECTED graph, if that would matter. Returns whether it did."""
    dummy, spread = is_dummy(graph), typical_spread(graph)
    exits = np.flatnonzero((graph.city >= 0) & ~dummy & ~dummy[graph.mate])
    group = _cheap_components(graph, exits, LONG_EXCESS * spread)
    exits, group, count = exits[group.argsort(kind="stable")], np.sort(group), int(group.max()) + 1
    if not 1 < count <= MOST_COMPONENTS:
        return False
    entries, costs = graph.mate[exits], np.full((count, count), np.inf)
    arrive, columns = graph.penalty[entries].astype(np.float64), rows_of(graph)[entries]
    _between_groups(graph, exits, group, columns, arrive, costs, np.empty(len(graph.matrix)))
    np.fill_diagonal(costs, 0)
    for via in range(0, count, 16):
        if hurried():
            return False
        _shorten_via(costs, via, min(via + 16, count))
    potential = (costs.mean(axis=0) - costs.mean(axis=1))[group] / 2
    at_entry = np.full(len(dummy), np.nan)
    at_entry[entries] = potential
    change = np.nan_to_num(np.abs(at_entry[graph.near[exits]] - potential[:, None]))
    if change.mean() <= POTENTIAL_CHANGE * spread:  # the candidates would hardly change
        return False
    amounts = (potential - np.median(potential)).astype(np.int64)
    graph.penalty[exits] += amounts
    graph.penalty[entries] -= amounts
    for node in np.flatnonzero(dummy):  # its cheapest edge is to cost 0, like any other node's
        facing = (graph.city < 0) != (graph.city[node] < 0)
        graph.penalty[node] = -graph.penalty[facing & ~dummy].min()
    return True


def _cheap_components(graph: Graph, exits: Longs, cheap: float) -> Ints:
    """The component of each exit's stop, over the candidate edges that cost at most `cheap`."""
    size = len(exits)
    stop, roads = np.full(len(graph.mate), size), np.zeros((size, size + 1), np.bool_)
    stop[graph.mate[exits]] = np.arange(size)
    heads = np.where(graph.near_cost[exits] <= cheap, stop[graph.near[exits]], size)
    np.put_along_axis(roads, heads, True, axis=1)
    return strong_components(roads[:, :size])
