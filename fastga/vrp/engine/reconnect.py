"""Moves of long stretches, which inserting stops one by one would never make."""

import numpy as np

from fastga.jit import inline
from fastga.tsp.engine.arrays import NONE, Node, Nodes
from fastga.vrp.engine.edits import rewrite
from fastga.vrp.engine.insertion import empty_route
from fastga.vrp.engine.instance import Instance, cost
from fastga.vrp.engine.workspace import UNSERVED, Workspace, pick, uniform

TRIES = 8  # a move takes time in proportion to the routes, so it pays to choose it


@inline
def _list_route(work: Workspace, r: Node, backwards: bool, out: Nodes, wanted: Node) -> int:
    """Write a route's stops to `out`, and return the position of the `wanted` one, or 0."""
    route, position = work.routes[r], 0
    node = np.uint32(route.start + backwards)
    for i in range(route.size):
        node = work.nodes[node].prev if backwards else work.nodes[node].next
        out[i] = node
        position = i if node == wanted else position
    return position


@inline
def _promising(instance: Instance, work: Workspace, seed: Node) -> tuple[Node, bool, bool]:
    """The neighbour to join the seed to that adds least length, of a few drawn at random.

    Also whether the seed loses the leg before it, and whether the neighbour loses the one after.
    """
    tally, nodes = work.tally[0], work.nodes
    turning = 0.05 if instance.timed else 0.5
    best, least = (np.uint32(seed), False, False), np.inf
    for _ in range(TRIES):
        other = instance.near[seed, pick(tally, instance.moves.neighbours)]
        before, after = uniform(tally) < turning, uniform(tally) < turning
        after = not before if nodes[other].route == nodes[seed].route else after
        a = nodes[seed].prev if before else nodes[seed].next
        b = nodes[other].next if after else nodes[other].prev
        if nodes[other].route < UNSERVED and a != other and b != seed and other != seed:
            added = cost(instance, seed, other) + cost(instance, nodes[b].place, nodes[a].place)
            added -= nodes[a if before else seed].leg + nodes[other if after else b].leg
            if added < least:
                best, least = (other, before, after), added
    tally.effort += 4 * TRIES
    return best


@inline
def reconnect(instance: Instance, work: Workspace, seed: Node) -> None:
    """Join the seed to a neighbour by 2-opt or 2-opt*, or give stops to another vehicle."""
    tally, old, r = work.tally[0], work.sequence, work.nodes[seed].route
    chance, other, before, after = uniform(tally), np.uint32(NONE), False, False
    whole = len(instance.kinds) > 1 and chance < 0.3
    if r >= UNSERVED or (instance.paired and not whole):
        return
    if whole:
        s = np.uint32(pick(tally, tally.routes))
        before = not instance.paired and chance < 0.1
    elif chance > 0.95:  # the rest of the route goes to a new vehicle
        s = np.uint32(empty_route(work, np.int64(work.routes[r].kind)))
    else:
        other, before, after = _promising(instance, work, seed)
        s = work.nodes[other].route
    if s == NONE or other == seed or (whole and r == s):
        return
    ours, theirs = np.int64(work.routes[r].size), np.int64(work.routes[s].size)
    i = _list_route(work, r, before and r != s, old, seed) + 1
    if r == s:
        j = _list_route(work, r, False, old, other) + 1
        low, high = min(i, j) - before, max(i, j) - 1 - before
        while low < high:
            old[low], old[high] = old[high], old[low]
            low, high = low + 1, high - 1
        rewrite(instance, work, np.int64(r), old[:ours])
        return
    j = _list_route(work, s, after, old[ours:], other)
    i, new = 0 if whole else i, old[ours + theirs :]
    split = i + theirs - j
    for k in range(split):
        new[k] = old[k if k < i else ours + j + k - i]
    for k in range(j + ours - i):
        new[split + k] = old[ours + k if k < j else i + k - j]
    rewrite(instance, work, np.int64(r), new[:split])
    rewrite(instance, work, np.int64(s), new[split : ours + theirs])
