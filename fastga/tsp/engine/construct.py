"""The greedy tour: take the cheapest edge that joins the ends of two fragments, and repeat.

No sorting is needed. An edge that is the cheapest open to both its ends is one that greedy takes,
and following ever cheaper edges from any end soon leads to one.
"""

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.jit.random import below, draw, unit
from fastga.tsp.engine.arrays import NONE, Key, Node, Nodes
from fastga.tsp.engine.graph import BARRED, Graph, cost
from fastga.tsp.engine.tour import Tour, beyond
from fastga.tsp.params import GREEDY_CANDIDATES, GREEDY_WINDOW

# `links` fills slot 0 first, so a node is the end of a fragment while slot 1 is NONE. For such a
# node, `far` holds the fragment's other end.


@helper
def _join(links: Nodes, far: Nodes, a: Node, b: Node) -> None:
    links[a, np.uint32(links[a, 0] != NONE)] = b
    links[b, np.uint32(links[b, 0] != NONE)] = a
    far_a, far_b = far[a], far[b]
    far[far_a], far[far_b] = far_b, far_a


@inline
def _is_open(links: Nodes, far: Nodes, a: Node, b: Node, noise: float, key: Key) -> bool:
    if links[b, 1] != NONE or b == far[a] or b == a:
        return False
    return unit(draw(key, np.uint64(min(a, b)) << np.uint64(32) | np.uint64(max(a, b)))) >= noise


@inline
def _join_near(graph: Graph, links: Nodes, far: Nodes, noise: float, key: Key) -> None:
    n = len(links)
    offset = below(draw(key, -1), n)  # decides between ties
    for turn in range(n):
        start = np.uint32(turn + offset - (n if turn + offset >= n else 0))
        while links[start, 1] == NONE:
            a, b, price, k = start, start, BARRED, 0
            while k < GREEDY_CANDIDATES and graph.near_cost[b, k] < price:
                if _is_open(links, far, b, graph.near[b, k], noise, key):
                    a, b, price, k = b, graph.near[b, k], graph.near_cost[b, k], -1
                k += 1
            if a == b:
                break
            _join(links, far, a, b)


@inline
def _join_distant(
    graph: Graph, links: Nodes, far: Nodes, ends: Nodes, noise: float, key: Key
) -> None:
    """Join the fragments that have no candidate left, trying ends that are close in number."""
    count, rounds = len(links), 0
    for a in range(count):
        ends[a] = a
    while True:
        listed, count, rounds = count, 0, rounds + 1
        for i in range(listed):
            ends[count] = ends[i]
            count += links[ends[i], 1] == NONE
        if count == 2:
            return _join(links, far, ends[0], ends[1])
        stream = draw(key, rounds)
        for start in range(below(stream, 4), count, 6):
            i, j, price = start, start, BARRED
            while links[ends[start], 1] == NONE:
                cheaper = j
                for k in range(max(0, j - GREEDY_WINDOW), min(count, j + GREEDY_WINDOW + 1)):
                    offer = cost(graph, ends[j], ends[k])
                    if offer < price and _is_open(links, far, ends[j], ends[k], noise, stream):
                        cheaper, price = k, offer
                if cheaper == j:
                    break
                i, j = j, cheaper
            if i != j:
                _join(links, far, ends[i], ends[j])


@kernel
def construct(graph: Graph, tour: Tour, far: Nodes, noise: float, key: Key) -> None:
    """Fill `tour`. Each edge is passed over with the probability `noise`."""
    links = tour.links
    for a in range(len(links)):
        links[a, 0], links[a, 1], far[a] = NONE, NONE, a
    for a in range(len(links)):
        if a < graph.mate[a] != NONE:
            _join(links, far, np.uint32(a), graph.mate[a])
    _join_near(graph, links, far, noise, key)
    _join_distant(graph, links, far, tour.order, noise, key)
    previous, node = links[0, 0], np.uint32(0)
    for p in range(len(links)):
        tour.order[p], tour.place[node] = node, p
        previous, node = node, beyond(links, node, previous)


def greedy_order(graph: Graph, key: int) -> Nodes:
    n = len(graph.mate)
    tour = Tour(np.empty(n, np.uint32), np.empty(n, np.int32), np.empty((n, 2), np.uint32))
    construct(graph, tour, np.empty(n, np.uint32), 0.0, np.uint64(key))
    return tour.order
