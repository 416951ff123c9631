"""Cross exchange (Taillard and others 1997): two short strings of stops change places.

A candidate is priced in a few nanoseconds and without changing anything, so this moves load
between full routes far sooner than ruin and recreate does. The price knows only the length and
the first dimension of the load, so the caller judges the move by its true effect.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline
from fastga.tsp.engine.arrays import NONE, Node
from fastga.vrp.engine.edits import cut, insert_after
from fastga.vrp.engine.instance import Instance, cost, cost_into
from fastga.vrp.engine.marks import NO_MARKS, first_marked, marked
from fastga.vrp.engine.workspace import UNSERVED, Workspace, pick

# The sizes of the seed's string and of the other one, repeated by how often each pair is drawn.
SIZES = np.repeat(
    [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0), (3, 1), (3, 2), (3, 3)],
    [1, 5, 1, 1, 2, 2, 1, 1, 1, 1],
    axis=0,
)


class String(NamedTuple):
    """Consecutive stops between two nodes. If there are none, those nodes are adjacent."""

    before: Node
    first: Node
    last: Node
    after: Node
    size: int
    load: float
    """Infinite if it would run into a depot."""


@inline
def _string(work: Workspace, stop: Node, size: int, forwards: bool) -> String:
    """The string that starts or ends at a stop; with a size of 0, the gap after or before it."""
    nodes, near = work.nodes, np.uint32(stop)
    behind = nodes[near].prev if forwards else nodes[near].next
    if size == 0:
        behind, near = near, nodes[near].next if forwards else nodes[near].prev
    far, beyond, load = behind, near, 0.0
    for _ in range(size):
        far, load = beyond, load + nodes[beyond].load
        beyond = nodes[far].next if forwards else nodes[far].prev
    if forwards:
        return String(behind, near, far, beyond, size, load)
    return String(beyond, far, near, behind, size, load)


@inline
def _links(work: Workspace, string: String) -> float:
    """The cost of the legs that hold a string in its route."""
    return work.nodes[string.before].leg + (work.nodes[string.last].leg if string.size else 0.0)


@inline
def _relinked(instance: Instance, work: Workspace, new: String, old: String) -> tuple[float, bool]:
    """The cost of the legs that would hold one string in place of another; and if it is turned."""
    a, b = work.nodes[old.before].place, work.nodes[old.after].place
    if new.size == 0:
        emptied = min(old.before, old.after) >= len(instance.sites)
        fixed = instance.kinds[work.routes[work.nodes[old.before].route].kind].fixed_cost
        return -fixed if emptied else cost(instance, a, b), False
    ahead = cost_into(instance, new.first, a) + cost(instance, new.last, b)
    if new.size == 1 or not instance.symmetric:
        return ahead, False
    turned = cost(instance, new.last, a) + cost(instance, new.first, b)
    return min(ahead, turned), turned < ahead


@inline
def _overload(work: Workspace, r: Node, added: float) -> float:
    room = work.room[r, 0]
    return max(added - room, 0.0) - max(-room, 0.0)


@inline
def _swap(instance: Instance, work: Workspace, ours: String, theirs: String) -> None:
    tally = work.tally[0]
    there = _relinked(instance, work, ours, theirs)[1]
    here = _relinked(instance, work, theirs, ours)[1]
    for string in (ours, theirs):
        if string.size:
            cut(instance, work, string.first, string.size)
    for i in range(tally.removed):
        a, turned = (theirs.before, there) if i < ours.size else (ours.before, here)
        if not turned and i != 0 and i != ours.size:
            a = work.removed[i - 1]
        insert_after(instance, work, work.removed[i], a)
    tally.removed = 0
    tally.effort += 30


@inline
def exchange(instance: Instance, work: Workspace, seed: Node, tolerance: float) -> bool:
    """Make the best exchange of one random shape with a neighbour, if it costs less than this."""
    tally, nodes, r = work.tally[0], work.nodes, work.nodes[seed].route
    shape = pick(tally, 4 * len(SIZES))
    size, forwards = SIZES[shape >> 2, 1], shape & 1 == 1
    tally.effort += 6
    if r >= UNSERVED:
        return False
    ours = _string(work, seed, SIZES[shape >> 2, 0], shape & 2 == 2)
    if ours.load == np.inf:
        return False
    saved = _links(work, ours)

    # Most candidates fail on their load, unpredictably. So they are marked, and not branched on.
    width, marks = min(instance.moves.partners, instance.near.shape[1]), NO_MARKS
    for i in range(width):
        other, price = instance.near[seed, i], np.inf
        s = nodes[other].route
        if s < UNSERVED:
            theirs = _string(work, other, size, forwards)
            moved = ours.load - theirs.load
            fee = tally.load_weight * (_overload(work, s, moved) + _overload(work, r, -moved))
            apart = (size == 0) & (theirs.before != ours.first) & (theirs.before != ours.last)
            apart &= (theirs.after != ours.first) & (theirs.after != ours.last)
            fee = fee if s != r else 0.0 if apart else np.inf
            price = fee - saved - _links(work, theirs) if theirs.load < np.inf else np.inf
        work.scratch[i], marks = price, marked(marks, price < tolerance)
    tally.effort += width

    best, least = np.uint32(NONE), tolerance
    while marks:
        j, marks = first_marked(marks, width)
        other = instance.near[seed, j]
        theirs = _string(work, other, size, forwards)
        price = work.scratch[j] + _relinked(instance, work, ours, theirs)[0]
        price += _relinked(instance, work, theirs, ours)[0]
        tally.effort += 1
        if price < least:
            best, least = other, price
    if best != NONE:
        _swap(instance, work, ours, _string(work, best, size, forwards))
    return best != NONE
