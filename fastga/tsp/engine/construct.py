"""A first tour, grown from fragments as in Quick-Borůvka (Applegate, Cook and Rohe 2003)."""

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.jit.random import below, draw, unit
from fastga.tsp.engine.arrays import NONE, Key, Node, Nodes, shuffled_range
from fastga.tsp.engine.graph import BARRED, Graph, cost
from fastga.tsp.engine.tour import Tour, beyond

WINDOW = 128

# `links` fills slot 0 first, so a node is the end of a fragment while slot 1 is NONE. For such a
# node, `far` holds the fragment's other end.


@inline
def _can_join(links: Nodes, far: Nodes, a: Node, b: Node) -> bool:
    return links[b, 1] == NONE and b != far[a] and b != a


@helper
def _join(links: Nodes, far: Nodes, a: Node, b: Node) -> None:
    links[a, np.uint32(links[a, 0] != NONE)] = b
    links[b, np.uint32(links[b, 0] != NONE)] = a
    far_a, far_b = far[a], far[b]
    far[far_a], far[far_b] = far_b, far_a


@helper
def _join_distant(graph: Graph, links: Nodes, far: Nodes, ends: Nodes, key: Key) -> None:
    """Join the fragments that candidate edges could not, until the tour closes.

    An end looks only at the ends within WINDOW of it by number, so the work stays linear. Each
    round takes the joins that cost no more than the mean of those the last round left.
    """
    count, limit = len(links), -np.inf
    for a in range(count):
        ends[a] = a
    while True:
        listed, count = count, 0
        for i in range(listed):
            ends[count] = ends[i]
            count += links[ends[i], 1] == NONE
        if count == 0:
            return
        total, left, cheapest = 0.0, 0, np.inf
        offset = below(draw(key, -count), count)
        for turn in range(count):
            i = (turn + offset) % count
            a = ends[i]
            if links[a, 1] != NONE:
                continue
            partner, price = far[a], BARRED
            for j in range(max(0, i - WINDOW), min(count, i + WINDOW + 1)):
                if _can_join(links, far, a, ends[j]):
                    offer = cost(graph, a, ends[j])
                    if offer < price:
                        partner, price = ends[j], offer
            if count == 2 or (price < BARRED and price <= limit):
                _join(links, far, a, partner)
            elif price < BARRED:
                total, left, cheapest = total + price, left + 1, min(cheapest, price)
        limit = max(total / left, cheapest) if left else np.inf


def first_order(graph: Graph, key: int) -> Nodes:
    n = len(graph.mate)
    tour = Tour(np.empty(n, np.uint32), np.empty(n, np.int32), np.empty((n, 2), np.uint32))
    construct(graph, tour, np.empty(n, np.uint32), 0.0, key)
    return tour.order


@kernel
def construct(graph: Graph, tour: Tour, far: Nodes, noise: float, key: Key) -> None:
    """Fill `tour`. Each node passes over its best candidate with the probability `noise`."""
    n, links, turns = len(tour.order), tour.links, tour.order
    for a in range(n):
        links[a, 0], links[a, 1], far[a] = NONE, NONE, a
    for a in range(n):
        if a < graph.mate[a] != NONE:
            _join(links, far, np.uint32(a), graph.mate[a])
    shuffled_range(turns, n, draw(key, 0))
    for sweep in range(4):
        stream, reach = draw(key, 1 + sweep), min(2 << sweep, graph.near.shape[1])
        for a in turns:
            if links[a, 1] == NONE:
                skip = unit(draw(stream, a)) < noise
                for k in range(reach):
                    b = graph.near[a, k]
                    if _can_join(links, far, a, b):
                        if not skip:
                            _join(links, far, a, b)
                            break
                        skip = False
    _join_distant(graph, links, far, turns, key)
    previous, node = links[0, 0], np.uint32(0)
    for p in range(n):
        tour.order[p] = node
        tour.place[node] = p
        previous, node = node, beyond(links, node, previous)
