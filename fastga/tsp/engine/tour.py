"""A tour, and how it is edited.

An edit changes only `links` and notes each change in a journal, so it is cheap to try and to undo.
`reorder` then brings `order` and `place` into line, moving as few nodes as it can.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.tsp.engine.arrays import Ints, Node, Nodes, sort
from fastga.tsp.engine.graph import joins


class Tour(NamedTuple):
    order: Nodes
    place: Ints
    """The inverse of `order`."""
    links: Nodes
    """(n, 2): each node's neighbours, either way round."""


class Edits(NamedTuple):
    journal: Nodes
    """Rows of (node, old neighbour, new neighbour)."""
    cuts: Ints
    """The places p, in rising order, where order[p] has lost its link to the next node.

    Piece i of the order ends at cuts[i]; piece 0 starts after the last cut and wraps round.
    """
    moves: Ints
    spare: Nodes


JOURNAL_SLACK = 8192


def new_edits(n: int) -> Edits:
    return Edits(
        journal=np.empty((2 * n + JOURNAL_SLACK, 3), np.uint32),
        cuts=np.empty(2 * n + JOURNAL_SLACK, np.int32),
        moves=np.empty((n, 2), np.int32),
        spare=np.empty(n, np.uint32),
    )


def new_tour(order: Nodes) -> Tour:
    n = len(order)
    tour = Tour(order.astype(np.uint32), np.empty(n, np.int32), np.empty((n, 2), np.uint32))
    index(tour)
    return tour


@kernel
def index(tour: Tour) -> None:
    """Fill `place` and `links` from `order`."""
    a = tour.order[-1]
    for p, b in enumerate(tour.order):
        tour.place[b], tour.links[a, 1], tour.links[b, 0] = p, b, a
        a = b


@inline
def wrap(place: int, n: int) -> int:
    """A place in -n..2n-1, taken round the tour."""
    return place + (n if place < 0 else 0) - (n if place >= n else 0)


@inline
def beyond(links: Nodes, node: Node, previous: Node) -> Node:
    """The neighbour of `node` that is not `previous`."""
    return links[node, np.uint32(links[node, 0] == previous)]


@inline
def relink(links: Nodes, journal: Nodes, count: int, node: Node, old: Node, new: Node) -> int:
    """Replace one of a node's links. Takes and returns the length of the journal."""
    links[node, np.uint32(links[node, 0] != old)] = new
    journal[count, 0], journal[count, 1], journal[count, 2] = node, old, new
    return count + 1


@helper
def exchange(links: Nodes, journal: Nodes, count: int, cycle: Nodes, odd: int) -> int:
    """Swap in an alternating cycle: remove its even edges and add its odd ones, or the reverse."""
    size = len(cycle)
    for i in range(odd, size, 2):
        a, b = cycle[i], cycle[wrap(i + 1, size)]
        count = relink(links, journal, count, a, b, cycle[wrap(i - 1, size)])
        count = relink(links, journal, count, b, a, cycle[wrap(i + 2, size)])
    return count


@helper
def undo(links: Nodes, journal: Nodes, first: int, end: int) -> None:
    for i in range(end - 1, first - 1, -1):
        node = journal[i, 0]
        links[node, np.uint32(links[node, 0] != journal[i, 2])] = journal[i, 1]


@helper
def find_cuts(tour: Tour, edits: Edits, first: int, end: int) -> int:
    """Fill `cuts` from these rows of the journal, and return the number of pieces."""
    cuts, found = edits.cuts, 0
    for i in range(first, end):
        node = edits.journal[i, 0]
        cuts[found] = p = tour.place[node]
        found += not joins(tour.links, node, tour.order[wrap(p + 1, len(tour.order))])
    sort(cuts, found)
    pieces = min(found, 1)
    for i in range(1, found):
        cuts[pieces] = cuts[i]
        pieces += cuts[i] != cuts[pieces - 1]
    return pieces


@inline
def piece_at(cuts: Ints, pieces: int, place: int) -> int:
    """The piece that holds a place: a binary search with no unpredictable branch."""
    low, span = 0, pieces
    while span > 1:
        half = span >> 1
        low += half if cuts[np.uint32(low + half)] < place else 0
        span -= half
    low += cuts[np.uint32(low)] < place
    return low if low < pieces else 0


@inline
def piece_span(cuts: Ints, pieces: int, piece: int, n: int) -> tuple[int, int]:
    """A piece's first place and its size."""
    start = wrap(cuts[wrap(piece - 1, pieces)] + 1, n)
    return start, wrap(cuts[piece] - start, n) + 1


@inline
def cross_piece(
    tour: Tour, start: int, size: int, previous: Node, entry: Node
) -> tuple[int, Node, Node]:
    """Enter a piece at one end: the direction (±1) through it, its other end and the next node."""
    n = len(tour.order)
    step = 1 if tour.place[entry] == start else -1
    last = wrap(tour.place[entry] + step * (size - 1), n)
    inner = tour.order[wrap(last - step, n)] if size > 1 else previous
    return step, tour.order[last], beyond(tour.links, tour.order[last], inner)


@helper
def _copy_round(order: Nodes, source: int, step: int, out: Nodes, size: int) -> None:
    n, done = len(order), 0
    while done < size:
        run = min(size - done, n - source if step > 0 else source + 1)
        if step > 0:
            for i in range(run):
                out[np.uint64(done + i)] = order[np.uint64(source + i)]
        else:
            for i in range(run):
                out[np.uint64(done + i)] = order[np.uint64(source - i)]
        done, source = done + run, wrap(source + step * run, n)


@helper
def _paste_round(order: Nodes, place: Ints, target: int, nodes: Nodes, size: int) -> None:
    done = 0
    while done < size:
        run = min(size - done, len(order) - target)
        for i in range(run):
            order[np.uint64(target + i)] = nodes[np.uint64(done + i)]
        for i in range(run):
            place[nodes[np.uint64(done + i)]] = target + i
        done, target = done + run, 0


@helper
def reorder(tour: Tour, edits: Edits, first: int, end: int) -> None:
    """Bring `order` and `place` into line with the links, which must form one tour."""
    n, cuts, moves = len(tour.order), edits.cuts, edits.moves
    pieces = find_cuts(tour, edits, first, end)
    if pieces == 0:
        return
    anchor = longest = 0  # the longest piece stays where it is
    for piece in range(pieces):
        start, size = piece_span(cuts, pieces, piece, n)
        if size > longest:
            anchor, longest = start, size
    target, node, moved, copied = anchor, tour.order[anchor], 0, 0
    previous = tour.links[node, 0]
    for _ in range(pieces):
        source = tour.place[node]
        start, size = piece_span(cuts, pieces, piece_at(cuts, pieces, source), n)
        step, previous, node = cross_piece(tour, start, size, previous, node)
        if source != target or step < 0:
            _copy_round(tour.order, source, step, edits.spare[copied:], size)
            moves[moved, 0], moves[moved, 1] = target, size
            moved, copied = moved + 1, copied + size
        target = wrap(target + size, n)
    copied = 0
    for i in range(moved):
        _paste_round(tour.order, tour.place, moves[i, 0], edits.spare[copied:], moves[i, 1])
        copied += moves[i, 1]
