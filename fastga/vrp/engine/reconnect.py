"""Moves of long stretches, which inserting stops one by one would never make."""

import numpy as np

from fastga.jit import helper, inline
from fastga.tsp.engine.arrays import NONE, Node, Nodes
from fastga.vrp.engine.edits import rewrite
from fastga.vrp.engine.insertion import empty_route
from fastga.vrp.engine.instance import Instance
from fastga.vrp.engine.workspace import UNSERVED, Workspace, pick, uniform

NEAREST = 10  # neighbours, of which one is joined to the seed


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


@helper
def reconnect(instance: Instance, work: Workspace, seed: Node) -> None:
    """Join the seed to a neighbour by 2-opt or 2-opt*, or give stops to another vehicle."""
    tally, old = work.tally[0], work.sequence
    other = instance.near[seed, pick(tally, min(NEAREST, instance.near.shape[1]))]
    r, s = work.nodes[seed].route, work.nodes[other].route
    whole = len(instance.kinds) > 1 and uniform(tally) < 0.3
    if whole:
        other, s = np.uint32(NONE), np.uint32(pick(tally, tally.routes))
    elif r < UNSERVED and uniform(tally) < 0.1:  # the rest of the route goes to a new vehicle
        other, s = np.uint32(NONE), np.uint32(empty_route(work, np.int64(work.routes[r].kind)))
    if max(r, s) >= UNSERVED or (instance.paired and (r == s or not whole)):
        return
    turning = 0.0 if instance.paired else 0.1 if instance.timed else 0.5
    ours, theirs = np.int64(work.routes[r].size), np.int64(work.routes[s].size)
    i = _list_route(work, r, uniform(tally) < turning * (whole or r != s), old, seed) + 1
    if r == s:
        j = _list_route(work, r, False, old, other) + 1
        shift = pick(tally, 2)  # whether the legs before the two stops are cut, or those after
        low, high = min(i, j) - shift, max(i, j) - 1 - shift
        while low < high:
            old[low], old[high] = old[high], old[low]
            low, high = low + 1, high - 1
        rewrite(instance, work, np.int64(r), old[:ours])
        return
    j = _list_route(work, s, uniform(tally) < turning, old[ours:], other)
    i, new = 0 if whole else i, old[ours + theirs :]
    split = i + theirs - j
    for k in range(split):
        new[k] = old[k if k < i else ours + j + k - i]
    for k in range(j + ours - i):
        new[split + k] = old[ours + k if k < j else i + k - j]
    rewrite(instance, work, np.int64(r), new[:split])
    rewrite(instance, work, np.int64(s), new[split : ours + theirs])
