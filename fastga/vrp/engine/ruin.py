"""Ruin: take strings of stops out of neighbouring routes."""

import numpy as np

from fastga.jit import inline
from fastga.tsp.engine.arrays import NONE, Node
from fastga.vrp.engine.edits import cut, set_aside
from fastga.vrp.engine.instance import Instance
from fastga.vrp.engine.workspace import REMOVED, UNSERVED, Workspace, pick, uniform

LONG_ROUTE = 30  # stops; such a route can pass a place twice, so it may lose several strings
WHOLE_ROUTE = 0.05  # over a route's size, the chance that it is emptied
MOST_REMOVED = 400


@inline
def price_of_omitting(instance: Instance, work: Workspace, stop: Node) -> float:
    """A stop's prize or penalty, with that of the other half of its pair."""
    site, tally = instance.sites[stop], work.tally[0]
    prize = site.prize if site.mate == NONE else site.prize + instance.sites[site.mate].prize
    return tally.prize_weight * prize if prize < np.inf else tally.missing_weight


@inline
def _string_start(instance: Instance, work: Workspace, stop: Node, span: int) -> Node:
    """The first of `span` consecutive stops, at random among those that include `stop`."""
    nodes, places = work.nodes, len(instance.sites)
    ahead, last = 0, np.uint32(stop)
    wanted = pick(work.tally[0], span)
    while ahead < wanted and nodes[last].next < places:
        ahead, last = ahead + 1, nodes[last].next
    first = np.uint32(stop)
    for _ in range(span - 1 - ahead):
        if nodes[first].prev < places:
            first = nodes[first].prev
    return first


@inline
def _remove_string(instance: Instance, work: Workspace, stop: Node, longest: float) -> None:
    """Cut a string near `stop`. A split string leaves some stops in its middle."""
    tally, size = work.tally[0], work.routes[work.nodes[stop].route].size
    count, spared = min(1 + pick(tally, min(size, longest)), size), 0
    chance = uniform(tally)
    if chance * size < WHOLE_ROUTE and size <= MOST_REMOVED:
        count = size
    elif 1 < count < size and chance < instance.moves.split:
        spared = 1 + pick(tally, min(size - count, instance.moves.string))
    first = _string_start(instance, work, stop, count + spared)
    part = 1 + pick(tally, count - 1) if spared else count
    while count:
        first = cut(instance, work, first, part)
        count = part = count - part
        for _ in range(spared if count else 0):
            first = work.nodes[first].next


@inline
def ruin(instance: Instance, work: Workspace, seed: Node) -> None:
    """Adjacent string removal (Christiaens and Vanden Berghe 2020).

    Unserved stops near the seed are set aside too, to be offered a place again.
    """
    tally, moves = work.tally[0], instance.moves
    longest = min(moves.string, max(tally.stops / max(tally.used, 1), 1.0))
    strings = 1 + pick(tally, 4 * moves.removed / (1 + longest) - 1)
    offers = 1 + pick(tally, moves.removed) if uniform(tally) > WHOLE_ROUTE else MOST_REMOVED
    tally.scans += 1
    for i in range(-1, instance.near.shape[1]):
        stop = np.uint32(seed) if i < 0 else instance.near[seed, i]
        r = work.nodes[stop].route
        if r == UNSERVED and offers:
            set_aside(work, stop)
            offers -= 1
        elif r < UNSERVED:
            route = work.routes[r]
            if route.seen != tally.scans or (route.size > LONG_ROUTE and uniform(tally) < 0.1):
                if strings == 0:
                    break
                route.seen, strings = tally.scans, strings - 1
                _remove_string(instance, work, stop, longest)
    tally.effort += 30 + 4 * tally.removed


@inline
def complete_pairs(instance: Instance, work: Workspace) -> None:
    """Set aside the other half of each pair, and list only the pickup."""
    tally, listed = work.tally[0], 0
    for i in range(tally.removed):
        mate = instance.sites[work.removed[i]].mate
        if mate != NONE and work.nodes[mate].route == UNSERVED:
            set_aside(work, mate)
        elif mate != NONE and work.nodes[mate].route != REMOVED:
            cut(instance, work, mate, 1)
    for i in range(tally.removed):
        site = instance.sites[work.removed[i]]
        if site.mate == NONE or site.sign > 0:
            work.removed[listed] = work.removed[i]
            listed += 1
    tally.removed = listed
