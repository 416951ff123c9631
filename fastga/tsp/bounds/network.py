"""A sparse graph by adjacency, and minimum cuts in it."""

from typing import Any, NamedTuple

import numpy as np

from fastga.jit import helper, kernel
from fastga.tsp.engine.arrays import Flags, Floats, Longs

EPSILON = 1e-6  # an LP's value that is this near to a number counts as that number
NOUGHT: Any = np.int64(0)  # a literal 0 would make Numba compile a helper for that value too


class Network(NamedTuple):
    """Each edge is two arcs. Those that leave node v are first[v] up to first[v + 1]."""

    first: Longs
    head: Longs
    twin: Longs
    """The same edge's other arc."""
    edge: Longs
    weight: Floats


class Flow(NamedTuple):
    room: Floats
    """What each arc can still carry."""
    is_sink: Flags
    reached: Longs
    via: Longs
    """The arc by which the search reached each node. Between searches it is -1."""


def new_network(n: int, ends: Longs, weights: Floats | None = None) -> Network:
    head, twin, edge = np.empty((3, ends.size), np.int64)
    network = Network(np.zeros(n + 1, np.int64), head, twin, edge, np.empty(0))
    _link(ends, network)
    return network if weights is None else network._replace(weight=weights[edge])


@kernel
def _link(ends: Longs, network: Network) -> None:
    first = network.first
    for e in range(len(ends)):
        first[ends[e, 0]] += 1
        first[ends[e, 1]] += 1
    for v in range(1, len(first)):
        first[v] += first[v - 1]
    for e in range(len(ends)):
        a, b = ends[e, 0], ends[e, 1]
        first[a] -= 1
        first[b] -= 1
        out, back = first[a], first[b]
        network.head[out], network.twin[out], network.edge[out] = b, back, e
        network.head[back], network.twin[back], network.edge[back] = a, out, e


def new_flow(network: Network) -> Flow:
    n = len(network.first) - 1
    return Flow(network.weight.copy(), np.zeros(n, np.bool_), np.empty(n, np.int64), np.full(n, -1))


@helper
def cut_below(network: Network, flow: Flow, source: int, limit: float) -> int:
    """Push flow from `source` to the sinks along shortest paths (Edmonds and Karp 1972).

    Returns 0 if `limit` gets through. Otherwise it returns the number of nodes on the source's
    side of a minimum cut, which are the first in `flow.reached`.
    """
    room, reached, via, head = flow.room, flow.reached, flow.via, network.head
    while limit > 0:
        reached[0], via[source], size, done, sink = source, 0, 1, 0, -1
        while done < size and sink < 0:
            for arc in range(network.first[reached[done]], network.first[reached[done] + 1]):
                v = head[arc]
                if via[v] < 0 and room[arc] > EPSILON:
                    reached[size], via[v] = v, arc
                    size += 1
                    sink = v if flow.is_sink[v] else sink
            done += 1
        if sink >= 0:
            amount, v = np.inf, sink
            while v != source:
                amount, v = min(amount, room[via[v]]), head[network.twin[via[v]]]
            limit, v = limit - amount, sink
            while v != source:
                room[via[v]] -= amount
                room[network.twin[via[v]]] += amount
                v = head[network.twin[via[v]]]
        for i in range(size):
            via[reached[i]] = -1
        if sink < 0:
            return size
    return 0
