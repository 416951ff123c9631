"""Changes to routes. Each leaves the route's length, load and times up to date."""

import numpy as np

from fastga.jit import helper, inline
from fastga.tsp.engine.arrays import NONE, Node, Nodes
from fastga.vrp.engine.instance import Instance, Record, cost, drive, serve
from fastga.vrp.engine.workspace import REMOVED, Workspace, touch, touch_route


@inline
def _link(instance: Instance, work: Workspace, a: Node, b: Node) -> float:
    """Make b follow a, and return the cost of the leg."""
    touch(work, a)
    touch(work, b)
    tail, head = work.nodes[a], work.nodes[b]
    tail.next, head.prev = b, a
    if min(a, b) >= len(instance.sites):  # a vehicle with no stops stays where it is
        tail.leg, tail.drive = -instance.kinds[work.routes[tail.route].kind].fixed_cost, 0.0
    else:
        tail.leg = cost(instance, tail.place, head.place)
        if instance.timed:
            tail.drive = drive(instance, tail.place, head.place, tail.leg)
    return tail.leg


@inline
def _set_warp(route: Record, node: Record, warp: float) -> None:
    route.late += int(warp > 0) - int(node.warp > 0)
    route.warp = route.warp + (warp - node.warp) if route.late else 0.0
    node.warp = warp


@inline
def _retime(instance: Instance, work: Workspace, before: Node, after: Node) -> None:
    """Update the times around a new stretch between two nodes, as far as they change."""
    nodes, places, steps = work.nodes, len(instance.sites), 0
    route = work.routes[nodes[before].route]
    a, beyond = np.uint32(before), False
    while True:
        b, arrival = nodes[a].next, nodes[a].depart + nodes[a].drive
        touch(work, b)
        if b >= places:
            _set_warp(route, nodes[b], max(arrival - nodes[b].latest, 0.0))
            break
        depart, warp = serve(instance.sites[b], arrival)
        if warp != nodes[b].warp:
            _set_warp(route, nodes[b], warp)
        beyond |= b == after
        if beyond and depart == nodes[b].depart:
            break
        nodes[b].depart, a, steps = depart, b, steps + 1
    b, beyond = np.uint32(after), False
    while nodes[b].prev < places:
        a = nodes[b].prev
        site = instance.sites[a]
        latest = max(min(nodes[b].latest - nodes[a].drive - site.service, site.close), site.open)
        beyond |= a == before
        if beyond and latest == nodes[a].latest:
            break
        touch(work, a)
        nodes[a].latest, b, steps = latest, a, steps + 1
    work.tally[0].effort += 4 + steps


@inline
def _reweigh(instance: Instance, work: Workspace, r: Node) -> None:
    """Update a route's excess load. With pairs, its greatest load may be anywhere along it."""
    route, excess = work.routes[r], 0.0
    for d in range(work.room.shape[1]):
        if instance.paired:
            initial = level = peak = 0.0
            stop = work.nodes[route.start].next
            while stop < len(instance.sites):
                site, size = instance.sites[stop], instance.demand[stop, d]
                initial += size if site.mate == NONE else 0.0
                level += site.sign * size
                peak, stop = max(peak, level), work.nodes[stop].next
            work.room[r, d] = instance.capacity[route.kind, d] - (initial + peak)
            work.tally[0].effort += route.size // 2
        excess += max(-work.room[r, d], 0.0)
    route.excess = excess


@inline
def _board(instance: Instance, work: Workspace, r: Node, stop: Node, sign: int) -> None:
    work.routes[r].size += sign
    for d in range(work.room.shape[1]):
        work.room[r, d] -= sign * instance.demand[stop, d]


@inline
def set_aside(work: Workspace, stop: Node) -> None:
    """Add a stop that is in no route to those that wait to be inserted."""
    touch(work, stop)
    tally = work.tally[0]
    work.nodes[stop].route, work.removed[np.uint32(tally.removed)] = REMOVED, stop
    tally.removed += 1


@inline
def cut(instance: Instance, work: Workspace, first: Node, count: int) -> Node:
    """Set aside `count` consecutive stops, and return the node that followed them."""
    nodes, stop = work.nodes, np.uint32(first)
    r, before = nodes[stop].route, nodes[stop].prev
    touch_route(work, r)
    route, saved = work.routes[r], nodes[before].leg
    for _ in range(count):
        set_aside(work, stop)
        _board(instance, work, r, stop, -1)
        if nodes[stop].warp > 0:
            _set_warp(route, nodes[stop], 0.0)
        saved, stop = saved + nodes[stop].leg, nodes[stop].next
    added = _link(instance, work, before, stop)
    route.length = route.length + (added - saved) if route.size else 0.0
    _reweigh(instance, work, r)
    if instance.timed:
        _retime(instance, work, before, stop)
    return stop


@inline
def insert_after(instance: Instance, work: Workspace, stop: Node, before: Node) -> None:
    nodes = work.nodes
    r, after, saved = nodes[before].route, nodes[before].next, nodes[before].leg
    touch_route(work, r)
    added = _link(instance, work, before, stop) + _link(instance, work, stop, after)
    nodes[stop].route = r
    work.routes[r].length += added - saved
    _board(instance, work, r, stop, 1)
    _reweigh(instance, work, r)
    if instance.timed:
        _retime(instance, work, before, after)


@helper
def rewrite(instance: Instance, work: Workspace, r: Node, stops: Nodes) -> None:
    """Give a route these stops, and work out all else about it afresh."""
    touch_route(work, r)
    nodes, route = work.nodes, work.routes[r]
    a, end = route.start, np.uint32(route.start + 1)
    route.size, route.late, route.warp = 0, 0, 0.0
    route.length = instance.kinds[route.kind].fixed_cost
    for d in range(work.room.shape[1]):
        work.room[r, d] = instance.capacity[route.kind, d]
    for i in range(len(stops) + 1):
        b = stops[i] if i < len(stops) else end
        route.length += _link(instance, work, a, b)
        nodes[b].route, nodes[b].warp, a = r, 0.0, b
        if b != end:
            _board(instance, work, r, b, 1)
    _reweigh(instance, work, r)
    if instance.timed:
        _retime(instance, work, route.start, end)
    work.tally[0].effort += 4 * len(stops)
