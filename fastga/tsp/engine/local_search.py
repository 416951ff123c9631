"""Chained Lin-Kernighan (Martin, Otto and Felten 1991): kick, descend, keep if no worse."""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline, kernel
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import Key, Nodes, sort
from fastga.tsp.engine.graph import Graph, cost
from fastga.tsp.engine.lin_kernighan import Search, descend, enqueue
from fastga.tsp.engine.tour import Edits, Tour, exchange, reorder, undo, wrap


class Depth(NamedTuple):
    steps: int
    """The most 3-opt steps in one chain."""
    breadth: int
    """How many candidate edges a step tries at each node."""
    walk: int
    """The hops between two cuts of a kick."""
    b2: int = 10
    b3: int = 10
    b4: int = 10


@inline
def _double_bridge(
    graph: Graph, tour: Tour, search: Search, edits: Edits, walk: int, key: Key
) -> tuple[int, int]:
    """Cut four edges a short random walk apart, and reorder the pieces without turning any round.

    Returns the gain and the journal's length, which is 0 if the edges would not do.
    """
    n, cuts, ends = len(tour.order), edits.cuts, search.chain
    node = np.uint32(below(draw(key, 0), n))
    for i in range(4):
        for hop in range(walk):
            bits = draw(key, 1 + i * walk + hop)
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
def polish(
    graph: Graph,
    tour: Tour,
    search: Search,
    edits: Edits,
    starts: Nodes,
    kicks: int,
    depth: Depth,
    key: Key,
) -> int:
    """Descend from the nodes in `starts`, then kick so many times. Returns the gain."""
    total = 0
    for kick in range(kicks + 1):
        gain = count = 0
        if kick:
            gain, count = _double_bridge(graph, tour, search, edits, depth.walk, draw(key, kick))
            starts = search.chain[:count]
        waiting = enqueue(search, 0, starts)
        regained, count = descend(graph, tour, search, edits, waiting, count, depth)
        if gain + regained >= 0:
            total += gain + regained
        else:
            undo(tour.links, edits.journal, 0, count)
            reorder(tour, edits, 0, count)
    return total
