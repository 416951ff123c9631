"""Find the subtours that an edit leaves, and join them into one tour."""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline
from fastga.tsp.engine.arrays import Ints, Node, Nodes
from fastga.tsp.engine.graph import BARRED, Graph, cost
from fastga.tsp.engine.tour import (
    Edits,
    Tour,
    cross_piece,
    exchange,
    find_cuts,
    piece_at,
    piece_span,
)


class Subtours(NamedTuple):
    label: Ints
    """The subtour that each piece of the order belongs to, named by one of its pieces."""
    ring: Ints
    """The next piece of the same subtour."""
    names: Ints
    """The subtours that are left."""
    sizes: Ints
    """By name."""
    join: Nodes
    """The best 2-exchange so far, as an alternating cycle."""


def new_subtours(n: int) -> Subtours:
    label, ring, names, sizes = (np.empty(n, np.int32) for _ in range(4))
    return Subtours(label, ring, names, sizes, np.empty(4, np.uint32))


@inline
def _label_subtours(tour: Tour, cuts: Ints, pieces: int, subtours: Subtours) -> int:
    n, label, found = len(tour.order), subtours.label, 0
    for piece in range(pieces):
        label[piece] = -1
    for first in range(pieces):
        if label[first] >= 0:
            continue
        piece, node = first, tour.order[cuts[first]]
        previous = tour.links[node, 0]
        subtours.names[found], subtours.sizes[first] = first, 0
        while label[piece] < 0:
            start, size = piece_span(cuts, pieces, piece, n)
            label[piece] = first
            subtours.sizes[first] += size
            _, previous, node = cross_piece(tour, start, size, previous, node)
            subtours.ring[piece] = piece = piece_at(cuts, pieces, tour.place[node])
        found += 1
    return found


@inline
def _removal(graph: Graph, a: Node, b: Node) -> int:
    """What removing an edge saves."""
    return -BARRED if graph.mate[a] == b else cost(graph, a, b)


@helper
def _scan_for_join(
    graph: Graph,
    tour: Tour,
    cuts: Ints,
    pieces: int,
    subtours: Subtours,
    own: int,
    best: int,
    a: Node,
) -> int:
    """Try the dearer edge of `a` with every edge of the other subtours.

    A long edge is best exchanged with another long one, whose ends are seldom its candidates.
    """
    links, join = tour.links, subtours.join
    b = links[a, np.uint32(_removal(graph, a, links[a, 1]) > _removal(graph, a, links[a, 0]))]
    saved = _removal(graph, a, b)
    for c in range(len(links)):
        added = cost(graph, a, np.uint32(c)) - saved
        if added < best and subtours.label[piece_at(cuts, pieces, tour.place[c])] != own:
            for d in links[c]:
                price = added - _removal(graph, np.uint32(c), d) + cost(graph, b, d)
                if price < best:
                    best = price
                    join[0], join[1], join[2], join[3] = b, a, c, d
    return best


@inline
def _cheapest_join(
    graph: Graph,
    tour: Tour,
    cuts: Ints,
    pieces: int,
    subtours: Subtours,
    own: int,
    best: int,
    reach: int,
) -> int:
    """The cost of the cheapest 2-exchange between subtour `own` and another, if it is below `best`.

    Only the nodes within `reach` of either end of a piece are tried.
    """
    n, links, join = len(tour.order), tour.links, subtours.join
    dearest, beyond_candidates, piece = 0, -BARRED, -1
    while piece != own:
        piece = subtours.ring[own if piece < 0 else piece]
        start, size = piece_span(cuts, pieces, piece, n)
        skipped = max(0, size - 2 * reach)
        for offset in range(size - skipped):
            p = start + offset + (skipped if offset >= reach else 0)
            a = tour.order[np.uint32(p - n if p >= n else p)]
            saved = (_removal(graph, a, links[a, 0]), _removal(graph, a, links[a, 1]))
            longest = max(saved)
            if not len(graph.points) and graph.city[a] >= 0:
                margin = longest - 2 * graph.near_cost[a, 5] + graph.near_cost[a, 0]
                if margin > beyond_candidates:
                    dearest, beyond_candidates = a, margin
            for k in range(graph.near.shape[1]):
                c, added = graph.near[a, k], graph.near_cost[a, k]
                if added - longest >= best:
                    break
                if subtours.label[piece_at(cuts, pieces, tour.place[c])] == own:
                    continue
                for j in range(2):
                    d = links[c, j]
                    partial = added - _removal(graph, c, d)
                    for i in range(2):
                        price = partial - saved[i] + cost(graph, links[a, i], d)
                        if price < best:
                            best = price
                            join[0], join[1], join[2], join[3] = links[a, i], a, c, d
    if beyond_candidates > 0 or (beyond_candidates > -BARRED and best > BARRED // 8):
        return _scan_for_join(graph, tour, cuts, pieces, subtours, own, best, np.uint32(dearest))
    return best


@helper
def join_subtours(
    graph: Graph,
    tour: Tour,
    edits: Edits,
    subtours: Subtours,
    first: int,
    end: int,
    budget: int,
    reach: int,
) -> tuple[int, int]:
    """Join the subtours left by these rows of the journal, smallest first.

    Returns the cost and the journal's new length. It gives up, and returns `budget` as the cost,
    once the joins cannot be had for less.
    """
    label, ring, names, sizes = subtours.label, subtours.ring, subtours.names, subtours.sizes
    cuts, pieces = edits.cuts, find_cuts(tour, edits, first, end)
    left, spent = _label_subtours(tour, cuts, pieces, subtours), 0
    while left > 1:
        smallest = 0
        for i in range(left):
            smallest = i if sizes[names[i]] < sizes[names[smallest]] else smallest
        own, left = names[smallest], left - 1
        names[smallest] = names[left]
        spent += _cheapest_join(graph, tour, cuts, pieces, subtours, own, budget - spent, reach)
        if spent >= budget or end + 4 > len(edits.journal):
            return budget, end
        end = exchange(tour.links, edits.journal, end, subtours.join, 0)
        other = label[piece_at(cuts, pieces, tour.place[subtours.join[2]])]
        sizes[other] += sizes[own]
        while label[own] != other:
            label[own], own = other, ring[own]
        ring[own], ring[other] = ring[other], ring[own]
    return spent, end
