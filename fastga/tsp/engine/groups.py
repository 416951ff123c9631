"""Groups of nodes, as a tour shows them: its paths from one long edge to the next."""

from collections.abc import Callable

import numpy as np

from fastga.jit import kernel
from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Floats, Ints, Longs, Nodes, insert
from fastga.tsp.engine.candidates import keep_cheapest_offers, no_offers, typical_spread
from fastga.tsp.engine.graph import BARRED, Graph, cost, is_dummy
from fastga.tsp.engine.tour import wrap
from fastga.tsp.params import GROUPED_SHARE, LONG_EXCESS


@kernel
def _fill_excess(graph: Graph, order: Nodes, excess: Floats) -> None:
    for p in range(len(order)):
        a, b = order[p], order[p + 1 if p + 1 < len(order) else 0]
        cheapest = (graph.near_cost[a, 0] + graph.near_cost[b, 0]) / 2
        excess[p] = -np.inf if graph.mate[a] == b else cost(graph, a, b) - cheapest


def edge_excess(graph: Graph, order: Nodes) -> Floats:
    """How much dearer the edge after each place is than its ends' cheapest; -inf if it is fixed."""
    excess = np.empty(len(order))
    _fill_excess(graph, order, excess)
    return excess


def find_groups(graph: Graph, order: Nodes) -> Ints | None:
    """Each node's group, if the long edges make up most of the tour's excess."""
    excess = edge_excess(graph, order).clip(0)
    long = excess > LONG_EXCESS * typical_spread(graph)
    if excess[long].sum() <= GROUPED_SHARE * excess.sum():
        return None
    long |= is_dummy(graph)[order]  # the two ends of a path are in different groups
    group = np.empty(len(order), np.int32)
    group[order] = (long.cumsum() - long) % long.sum()
    return group


@kernel
def _offer_nearest(
    graph: Graph, group: Ints, first: int, offers: Nodes, least: Longs, nearest: Nodes, top: Longs
) -> None:
    """Fill the last columns of `offers`, whose rows are those of the nodes from `first` on."""
    for i in range(len(offers)):
        a = np.uint32(first + i)
        for g in range(len(least)):
            least[g] = BARRED
        for turn in range(len(group)):  # from `a` on, so that ties do not all go to one node
            b = np.uint32(wrap(first + i + turn, len(group)))
            price = cost(graph, a, b)
            if price < least[group[b]] and group[b] != group[a]:
                least[group[b]], nearest[group[b]] = price, b
        for b in graph.near[a]:
            least[group[b]] = BARRED  # it has a candidate there
        for k in range(len(top)):
            top[k] = BARRED
        for g in range(len(least)):
            if least[g] < top[-1]:
                insert(offers[i, -len(top) :], top, len(top), nearest[g], least[g])


def link_groups(graph: Graph, group: Ints, team: Team, stopped: Callable[[], bool]) -> Graph:
    """The graph with more candidates: each node's nearest in each of the nearest other groups."""
    offers, groups, (n, width) = no_offers(graph), group.max() + 1, graph.near.shape
    offers[:, :width] = np.where(graph.near_cost < BARRED, graph.near, NONE)

    def offer(first: int, end: int, thread: int) -> None:
        least, top = np.empty(groups, np.int64), np.empty(offers.shape[1] - width, np.int64)
        _offer_nearest(
            graph, group, first, offers[first:end], least, np.empty(groups, np.uint32), top
        )

    team.share_range(offer, n, 1 + 1_000_000 // n, stopped)
    graph = graph._replace(near=np.empty_like(offers), near_cost=np.empty(offers.shape, np.int64))
    keep_cheapest_offers(graph, offers, 0, n)
    return graph
