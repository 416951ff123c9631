"""AB-cycles: closed walks that alternate between edges only A has and edges only B has."""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline
from fastga.jit.random import below, draw
from fastga.tsp.engine.arrays import NONE, Ints, Key, Longs, Node, Nodes
from fastga.tsp.engine.graph import Graph, cost, joins
from fastga.tsp.engine.tour import piece_at, wrap
from fastga.tsp.params import LONGEST_ARC


class Cycles(NamedTuple):
    nodes: Nodes
    """All cycles, end to end. An edge that starts at an even index is A's."""
    starts: Ints
    gains: Longs
    """The cost of each cycle's A-edges less that of its B-edges."""
    unused: Nodes
    """(n, 2, 2): the edges of each node, for each parent, that no cycle has yet."""
    walk: Nodes
    visited: Ints
    """(n, 2): the even and the odd index at which the walk holds a node, or -1."""
    differing: Nodes
    index: Ints
    """Where each node last stood in `nodes`."""
    running: Longs
    """The gain of a cycle's edges before each index."""


def new_cycles(n: int) -> Cycles:
    return Cycles(
        nodes=np.empty(4 * n, np.uint32),
        starts=np.zeros(n + 2, np.int32),
        gains=np.empty(n, np.int64),
        unused=np.empty((n, 2, 2), np.uint32),
        walk=np.empty(2 * n + 1, np.uint32),
        visited=np.full((n, 2), -1, np.int32),
        differing=np.empty(n + 1, np.uint32),
        index=np.zeros(n, np.int32),
        running=np.empty(2 * n, np.int64),
    )


@inline
def _find_differences(cycles: Cycles, a: Nodes, b: Nodes) -> int:
    count = 0
    for node in range(len(a)):
        cycles.differing[np.uint32(count)] = node
        count += not (joins(b, node, a[node, 0]) & joins(b, node, a[node, 1]))
    for node in cycles.differing[:count]:
        for slot in range(2):
            cycles.unused[node, 0, slot] = NONE if joins(b, node, a[node, slot]) else a[node, slot]
            cycles.unused[node, 1, slot] = NONE if joins(a, node, b[node, slot]) else b[node, slot]
    return count


@inline
def _take_edge(unused: Nodes, node: Node, parent: int, bits: np.uint64) -> Node:
    """Use up one of a parent's edges at this node, either if there are two. Returns its far end."""
    slot = np.uint32(bits & np.uint64(1))
    slot = np.uint32(slot ^ (unused[node, parent, slot] == NONE))
    other = unused[node, parent, slot]
    unused[node, parent, slot] = NONE
    unused[other, parent, np.uint32(unused[other, parent, 0] != node)] = NONE
    return other


@helper
def trace_ab_cycles(graph: Graph, cycles: Cycles, a: Nodes, b: Nodes, key: Key) -> int:
    """Split the edges on which two tours' links differ into AB-cycles. Returns how many."""
    walk, visited, unused = cycles.walk, cycles.visited, cycles.unused
    found = stored = 0
    for start in cycles.differing[: _find_differences(cycles, a, b)]:
        walk[0], visited[start, 0], top = start, 0, 0
        while top > 0 or min(unused[start, 0, 0], unused[start, 0, 1]) != NONE:
            node = _take_edge(unused, walk[top], top & 1, draw(key, stored + top))
            top += 1
            first = visited[node, top & 1]
            walk[top] = node
            if first < 0:
                visited[node, top & 1] = top
                continue
            gain = 0
            for i in range(first, top):
                edge = cost(graph, walk[i], walk[i + 1])
                gain += -edge if i & 1 else edge
                cycles.nodes[stored] = walk[i + (first & 1)]
                visited[walk[i], i & 1] = -1
                stored += 1
            cycles.gains[found], cycles.starts[found + 1] = gain, stored
            visited[node, first & 1] = first
            found, top = found + 1, first
        visited[start, 0] = -1
    return found


@helper
def index_cycles(graph: Graph, cycles: Cycles, count: int) -> None:
    """Fill `index` and `running`, which `cut_arc` needs."""
    for c in range(count):
        gain = 0
        for i in range(cycles.starts[c], cycles.starts[c + 1]):
            if i > cycles.starts[c]:
                edge = cost(graph, cycles.nodes[i - 1], cycles.nodes[i])
                gain += edge if i & 1 else -edge
            cycles.index[cycles.nodes[i]], cycles.running[i] = i, gain


@helper
def cut_arc(graph: Graph, cycles: Cycles, count: int, odd: int, key: Key) -> bool:
    """Store as cycle `count` the best arc from a random node that a candidate edge closes.

    Without geometry or with directions, two tours differ mostly by a few giant cycles, which bring
    good and bad edges together. Returns whether some arc has a gain.
    """
    stored = cycles.starts[count]
    i = 2 * below(key, stored // 2) + odd
    c = piece_at(cycles.starts[1:], count, i + 1)
    first, size = cycles.starts[c], cycles.starts[c + 1] - cycles.starts[c]
    node, best, length = cycles.nodes[i], 0, 0
    for k in range(graph.near.shape[1]):
        j = cycles.index[graph.near[node, k]]
        span = wrap(j - i, size) + 1
        if first <= j < first + size and cycles.nodes[j] == graph.near[node, k]:
            gain = cycles.running[j] - cycles.running[i] + (cycles.gains[c] if j < i else 0)
            gain = (-gain if odd else gain) - graph.near_cost[node, k]
            if gain > best and span % 2 == 0 and 2 < span < min(size, LONGEST_ARC):
                best, length = gain, span
    for k in range(length):
        cycles.nodes[stored + wrap(k + odd, length)] = cycles.nodes[
            first + wrap(i - first + k, size)
        ]
    cycles.starts[count + 1], cycles.gains[count] = stored + length, -best if odd else best
    return length > 0
