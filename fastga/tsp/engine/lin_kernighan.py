"""Lin-Kernighan search (Lin and Kernighan 1973) with 3-opt steps (Helsgaun 2000).

A chain t1, t2, ... removes the edges (t1, t2), (t3, t4), ... and adds (t2, t3), (t4, t5), ...
With (t1, t2) gone the tour is a path from a loose end to t1. Each step reverses parts of that path,
but only in a list of flips: the tour itself changes when a chain closes with a gain.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline
from fastga.tsp.engine.arrays import Flags, Ints, Node, Nodes
from fastga.tsp.engine.graph import Graph, cost, joins
from fastga.tsp.engine.tour import Edits, Tour, exchange, reorder, wrap
from fastga.tsp.params import Depth

MAX_STEPS = 16
MAX_CHAIN = 2 + 4 * MAX_STEPS


class Search(NamedTuple):
    chain: Nodes
    flips: Ints
    """The (first, last) of each reversal of the path so far."""
    removed: Flags
    """Whether the chain has removed the edge after each place."""
    queue: Nodes
    """A stack of the nodes that may start an improving chain."""
    queued: Flags
    settled: Nodes
    """The links of a good tour, or none. No chain starts by removing one of those edges."""


def new_search(n: int) -> Search:
    chain, flips = np.empty(MAX_CHAIN, np.uint32), np.empty((3 * MAX_STEPS, 2), np.int32)
    removed, queue, queued = np.zeros(n, np.bool_), np.empty(n, np.uint32), np.zeros(n, np.bool_)
    return Search(chain, flips, removed, queue, queued, np.empty((0, 2), np.uint32))


class Path(NamedTuple):
    """The tour read from place `origin` in `direction`, after the first `flips` reversals."""

    origin: int
    direction: int
    flips: int


@inline
def _locate(tour: Tour, flips: Ints, path: Path, node: Node) -> tuple[int, int]:
    """How far along the path a node is, and which way in `order` leads further along."""
    at = wrap((tour.place[node] - path.origin) * path.direction, len(tour.order))
    onward = path.direction
    for i in range(path.flips):
        inside = (flips[i, 0] <= at) & (at <= flips[i, 1])
        at = flips[i, 0] + flips[i, 1] - at if inside else at
        onward = -onward if inside else onward
    return at, onward


@inline
def _edge(tour: Tour, node: Node, way: int) -> tuple[Node, Node]:
    """The node beside this one in `order`, and the place that the edge between them follows."""
    place = tour.place[node]
    beside = wrap(place + way, len(tour.order))
    return tour.order[np.uint32(beside)], np.uint32(place if way > 0 else beside)


@inline
def _flip(flips: Ints, count: int, first: int, last: int) -> int:
    flips[count, 0], flips[count, 1] = first, last
    return count + 1


@inline
def _note_step(flips: Ints, count: int, p: int, side4: int, q: int, side6: int) -> int:
    """Add the reversals of a step with t3 at p, t4 at p + side4, t5 at q and t6 at q + side6."""
    if side4 < 0:  # two 2-opt moves
        count = _flip(flips, count, 0, p - 1)
        return _flip(flips, count, 0, p - 2 - q if q < p else q - 1)
    if side6 < 0:  # two parts turn round where they are
        return _flip(flips, _flip(flips, count, 0, q - 1), q, p)
    count = _flip(flips, _flip(flips, count, 0, q), q + 1, p)  # two parts change places
    return _flip(flips, count, 0, p)


@inline
def _step(
    graph: Graph,
    tour: Tour,
    search: Search,
    path: Path,
    size: int,
    gain: int,
    breadth: int,
) -> tuple[int, int, int]:
    """Extend a chain of `size` nodes by the first step that closes with a gain, else by the best.

    Returns the new size (the same at a dead end), gain and number of flips (-1 if it closed).
    """
    chain, flips, removed = search.chain, search.flips, search.removed
    t1, t2 = chain[0], chain[size - 1]
    best, grown, flipped = 0, size, path.flips
    for i in range(breadth):
        t3, g1 = graph.near[t2, i], gain - graph.near_cost[t2, i]
        if g1 <= 0:
            break
        if joins(tour.links, t2, t3):
            continue
        p, onward3 = _locate(tour, flips, path, t3)
        for side4 in (-1, 1):
            t4, edge4 = _edge(tour, t3, side4 * onward3)
            if removed[edge4] or graph.mate[t3] == t4:
                continue
            g2 = g1 + cost(graph, t3, t4)
            if side4 < 0 and g2 > cost(graph, t1, t4):
                chain[size], chain[size + 1] = t3, t4
                return size + 2, g2 - cost(graph, t1, t4), -1
            for j in range(breadth):
                t5, g3 = graph.near[t4, j], g2 - graph.near_cost[t4, j]
                if g3 <= 0:
                    break
                if joins(tour.links, t4, t5):
                    continue
                q, onward5 = _locate(tour, flips, path, t5)
                if side4 > 0 and q > p:  # t2..t3 is now a loop, which this step must open
                    continue
                lowest = 1 if side4 < 0 and q < p else -1
                for side6 in range(lowest, 2 if q < p else 0, 2):
                    t6, edge6 = _edge(tour, t5, side6 * onward5)
                    if removed[edge6] or graph.mate[t5] == t6:
                        continue
                    g4 = g3 + cost(graph, t5, t6)
                    closed = g4 - cost(graph, t1, t6)
                    promise = g4 - graph.near_cost[t6, 0]
                    if closed > 0 or promise > best:
                        chain[size], chain[size + 1] = t3, t4
                        chain[size + 2], chain[size + 3] = t5, t6
                        if closed > 0:
                            return size + 4, closed, -1
                        best, grown = promise, size + 4
                        flipped = _note_step(flips, path.flips, p, side4, q, side6)
    return grown, best + graph.near_cost[chain[grown - 1], 0], flipped


@inline
def _mark(tour: Tour, search: Search, first: int, end: int, removed: bool) -> None:
    for i in range(first, end, 2):
        p, q = tour.place[search.chain[i]], tour.place[search.chain[i + 1]]
        search.removed[min(p, q) if abs(p - q) == 1 else max(p, q)] = removed


@inline
def _find_chain(
    graph: Graph, tour: Tour, search: Search, t1: Node, depth: Depth
) -> tuple[int, int]:
    """The size and gain of an improving chain from t1, or zeros."""
    for direction in (-1, 1):
        t2, _ = _edge(tour, t1, direction)
        if graph.mate[t1] == t2 or (len(search.settled) and joins(search.settled, t1, t2)):
            continue
        search.chain[0], search.chain[1] = t1, t2
        marked, size, gain, flips = 0, 2, cost(graph, t1, t2), 0
        for step in range(depth.steps):
            breadth = depth.breadth if step else graph.near.shape[1]
            _mark(tour, search, marked, size, True)
            marked, path = size, Path(tour.place[t2], direction, flips)
            size, gain, flips = _step(graph, tour, search, path, size, gain, breadth)
            if flips < 0 or size == marked:
                break
        _mark(tour, search, 0, marked, False)
        if flips < 0:
            return size, gain
    return 0, 0


@helper
def enqueue(search: Search, waiting: int, nodes: Nodes) -> int:
    """Queue these nodes. Takes and returns the length of the queue."""
    for node in nodes:
        if not search.queued[node]:
            search.queue[waiting], search.queued[node] = node, True
            waiting += 1
    return waiting


@helper
def descend(
    graph: Graph,
    tour: Tour,
    search: Search,
    edits: Edits,
    waiting: int,
    count: int,
    depth: Depth,
    work: int,
) -> tuple[int, int, int]:
    """Improve the tour from the queued nodes, `work` of them at most.

    Returns the gain, the journal's length, and how many nodes were left: they stay at the front of
    `queue`. A journal that is not empty is added to, so that the caller can undo everything.
    """
    total, undoable = 0, count > 0
    while waiting > 0 and work > 0 and count + MAX_CHAIN <= len(edits.journal):
        waiting, work = waiting - 1, work - 1
        t1 = search.queue[waiting]
        search.queued[t1] = False
        size, gain = _find_chain(graph, tour, search, t1, depth)
        if size:
            end = exchange(tour.links, edits.journal, count, search.chain[:size], 0)
            reorder(tour, edits, count, end)
            total, count = total + gain, end if undoable else count
            waiting = enqueue(search, waiting, search.chain[:size])
    for i in range(waiting):
        search.queued[search.queue[i]] = False
    return total, count, waiting
