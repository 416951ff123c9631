"""The optimal tour of a tiny graph, by dynamic programming (Bellman 1962; Held and Karp 1962)."""

import numpy as np

from fastga.jit import kernel
from fastga.tsp.engine.arrays import NONE, Longs, Nodes
from fastga.tsp.engine.graph import BARRED, Graph, cost

# A stop is a lone node or the two ends of a fixed edge. It is left by one of its nodes, and
# entered by that node's `entry`. The tour leaves stop 0 by node 0.


@kernel
def _search(graph: Graph, entry: Nodes, bit: Longs, hops: Longs, best: Longs, exits: Nodes) -> None:
    """best[set, v] is the cheapest way from node 0 through a set of stops that leaves by v."""
    n = len(entry)
    for v in range(n):
        for u in range(n):
            hops[v, u] = cost(graph, np.uint32(u), entry[v])
    best[0, 0] = 0
    for stops in range(1, len(best)):
        for v in range(n):
            if stops & bit[v]:
                before, cheapest = stops ^ bit[v], BARRED
                for u in range(n):
                    cheapest = min(cheapest, best[before, u] + hops[v, u])
                best[stops, v] = cheapest if cheapest < BARRED // 2 else BARRED
    stops, v = len(best) - 1, 0
    for i in range(len(exits) - 1, -1, -1):
        previous = 0
        for u in range(n):
            if best[stops, u] + hops[v, u] < best[stops, previous] + hops[v, previous]:
                previous = u
        exits[i], v, stops = previous, previous, stops ^ bit[previous]


def count_stops(graph: Graph) -> int:
    return len(graph.mate) - int(np.count_nonzero(graph.mate != NONE)) // 2


def optimal_order(graph: Graph) -> Nodes:
    n, stops = len(graph.mate), count_stops(graph)
    nodes = np.arange(n, dtype=np.uint32)
    entry = np.where(graph.mate == NONE, nodes, graph.mate)
    stop = np.cumsum(nodes <= entry)[np.minimum(nodes, entry)] - 1
    best, exits = np.full((1 << (stops - 1), n), BARRED), np.empty(stops, np.uint32)
    _search(graph, entry, (1 << stop) >> 1, np.empty((n, n), np.int64), best, exits)
    both = np.stack([entry[exits], exits], axis=1)
    return both[(both != exits[:, None]) | [False, True]]
