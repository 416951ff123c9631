"""Chained Lin-Kernighan (Martin, Otto and Felten 1991): kick, descend, keep if no worse."""

import numpy as np

from fastga.jit import inline, kernel
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import Key, Node, Nodes, sort
from fastga.tsp.engine.graph import Graph, cost
from fastga.tsp.engine.lin_kernighan import Search, descend, enqueue
from fastga.tsp.engine.tour import Edits, Tour, exchange, reorder, undo, wrap
from fastga.tsp.params import KICK_FOCUS, KICK_WALK, Depth


@inline
def _kick_start(graph: Graph, tour: Tour, key: Key) -> Node:
    """A random node, more likely one whose edge to the next is dearer than it might be."""
    n, node, worst = len(tour.order), np.uint32(0), -1
    for sample in range(1 << below(draw(key, 0), KICK_FOCUS)):
        p = below(draw(key, -1 - sample), n)
        a, b = tour.order[p], tour.order[wrap(p + 1, n)]
        excess = 0 if graph.mate[a] == b else cost(graph, a, b) - graph.near_cost[a, 0]
        if excess > worst:
            node, worst = a, excess
    return node


@inline
def _double_bridge(
    graph: Graph, tour: Tour, search: Search, edits: Edits, key: Key
) -> tuple[int, int]:
    """Cut four edges a short random walk apart, and reorder the pieces without turning any round.

    Returns the gain and the journal's length, which is 0 if the edges would not do.
    """
    n, cuts, ends, node = len(tour.order), edits.cuts, search.chain, _kick_start(graph, tour, key)
    for i in range(4):
        for hop in range(KICK_WALK if i else 0):
            bits = draw(key, i * KICK_WALK + hop)
            node = graph.near[node, below(bits, graph.near.shape[1])]
            node = tour.links[node, bits & np.uint64(1)]
        p = tour.place[node]
        cuts[i] = wrap(p - (graph.mate[node] == tour.order[wrap(p + 1, n)]), n)
    sort(cuts, 4)
    for i in range(4):  # bridge the first cut with the third, and the second with the fourth
        if wrap(cuts[i] - cuts[(i + 3) & 3], n) < 2:
            return 0, 0
        slot = 4 * (i & 1) + (i & 2)
        ends[slot], ends[slot + 1] = tour.order[cuts[i]], tour.order[wrap(cuts[i] + 1, n)]
    gain = count = 0
    for first in range(0, 8, 4):
        count = exchange(tour.links, edits.journal, count, ends[first : first + 4], 0)
    for i in range(0, 8, 2):
        gain += cost(graph, ends[i], ends[i + 1]) - cost(graph, ends[i + 1], ends[i ^ 2])
    reorder(tour, edits, 0, count)
    return gain, count


@kernel
def descend_or_kick(
    graph: Graph,
    tour: Tour,
    search: Search,
    edits: Edits,
    starts: Nodes,
    kicks: int,
    depth: Depth,
    work: int,
    key: Key,
) -> tuple[int, int]:
    """Descend from `starts` or, if there are none, kick so many times.

    Returns the gain, and how many nodes the last descent left in the queue when `work` ran out.
    """
    total = left = 0
    for kick in range(max(kicks, 1)):
        gain = count = 0
        if kicks:
            gain, count = _double_bridge(graph, tour, search, edits, draw(key, kick))
            starts = search.chain[:count]
        waiting = enqueue(search, 0, starts)
        regained, count, left = descend(graph, tour, search, edits, waiting, count, depth, work)
        if gain + regained >= 0:
            total += gain + regained
        else:
            undo(tour.links, edits.journal, 0, count)
            reorder(tour, edits, 0, count)
    return total, left
