"""The cheapest place for one stop.

`rich` is a constant at each call, so the copy for capacities alone has no test of any other rule.
"""

import numpy as np

from fastga.jit import inline
from fastga.tsp.engine.arrays import NONE, Node
from fastga.vrp.engine.instance import Instance, cost, cost_into, drive, serve
from fastga.vrp.engine.marks import NO_MARKS, first_marked, marked
from fastga.vrp.engine.workspace import UNSERVED, Workspace, growth, pick, uniform

MOST_ROUTES = 100  # that are searched beyond the stop's neighbours
MOST_SCANNED = 300  # stops in a route that is searched from end to end

Offer = tuple[float, Node]  # a price, and the node that the stop would follow


@inline
def added_warp(
    instance: Instance, work: Workspace, stop: Node, a: Node, arrival: float, onward: float
) -> float:
    """The time warp that a stop adds after node a, given its arrival and its next leg's cost."""
    tail = work.nodes[a]
    head = work.nodes[tail.next]
    depart, warp = serve(instance.sites[stop], arrival)
    warp += max(depart + drive(instance, stop, head.place, onward) - head.latest, 0.0)
    return warp - max(tail.depart + tail.drive - head.latest, 0.0)


@inline
def blinks(instance: Instance, work: Workspace, r: Node) -> bool:
    """Whether to overlook a place. Never a new route, which may be the only one for a stop."""
    return uniform(work.tally[0]) < instance.moves.blink and work.routes[r].size > 0


@inline
def _overload(instance: Instance, work: Workspace, stop: Node, r: Node, rich: bool) -> float:
    """The price of the load that a stop adds to a route. It is never negative."""
    excess = -work.routes[r].excess
    for d in range(work.room.shape[1] if rich else 1):
        excess += max(instance.demand[stop, d] - work.room[r, d], 0.0)
    return work.tally[0].load_weight * excess


@inline
def _try_after(
    instance: Instance, work: Workspace, stop: Node, a: Node, fee: float, best: Offer, rich: bool
) -> Offer:
    """The better of `best` and the place after node a, which is now and then overlooked."""
    tally, tail = work.tally[0], work.nodes[a]
    inward = cost_into(instance, stop, tail.place)
    onward = cost(instance, stop, work.nodes[tail.next].place)
    price = inward + onward - tail.leg
    if rich:
        price = growth(instance, tally, work.routes[tail.route].length, price)
    price += fee
    if rich and instance.timed and price < best[0]:
        arrival = tail.depart + drive(instance, tail.place, stop, inward)
        price += tally.time_weight * added_warp(instance, work, stop, a, arrival, onward)
    if price < best[0] and not blinks(instance, work, tail.route):
        return price, a
    return best


@inline
def _try_route(
    instance: Instance, work: Workspace, stop: Node, r: Node, whole: bool, best: Offer, rich: bool
) -> Offer:
    """Try all of a route's places, or only the first and the last."""
    route, fee = work.routes[r], _overload(instance, work, stop, r, rich)
    if fee < best[0]:
        a, last = route.start, work.nodes[np.uint32(route.start + 1)].prev
        whole &= route.size <= MOST_SCANNED
        work.tally[0].effort += route.size if whole else 2
        while True:
            best = _try_after(instance, work, stop, a, fee, best, rich)
            if a == last:
                break
            a = work.nodes[a].next if whole else last
    return best


@inline
def empty_route(work: Workspace, kind: Node) -> Node:
    """A route of this kind that has no stops, or NONE."""
    r: Node = work.spare[kind]
    count = work.tally[0].routes
    for _ in range(count):
        r = r if r < count else 0
        if work.routes[r].size == 0 and work.routes[r].kind == kind:
            work.spare[kind] = r
            return r
        r += 1
    work.tally[0].effort += count // 4
    return NONE


@inline
def best_place(
    instance: Instance, work: Workspace, stop: Node, limit: float, favoured: int, rich: bool
) -> Offer:
    """The cheapest place that costs less than `limit`; its node is NONE if there is none.

    It is usually beside a neighbour. If not, it is on a long leg, and most of those touch a depot.
    A new route of the `favoured` kind (-1 for none) is taken even if another place is cheaper.
    """
    tally, site, best = work.tally[0], instance.sites[stop], (limit, np.uint32(NONE))
    marks = NO_MARKS
    for i in range(instance.moves.neighbours):
        r = work.nodes[instance.near[stop, i]].route
        fee = _overload(instance, work, stop, np.uint32(r * (r < UNSERVED)), rich)
        work.scratch[i], marks = fee, marked(marks, (r < UNSERVED) & (fee < limit))
    while marks:
        j, marks = first_marked(marks, instance.moves.neighbours)
        other, fee = instance.near[stop, j], work.scratch[j]
        if fee < best[0]:
            best = _try_after(instance, work, stop, other, fee, best, rich)
            best = _try_after(instance, work, stop, work.nodes[other].prev, fee, best, rich)
    tally.effort += 12 + instance.moves.neighbours * (1 + rich)

    for i in range(tally.touched_routes):
        whole = best[0] > site.radius and (best[1] != NONE or site.prize == np.inf)
        best = _try_route(instance, work, stop, work.touched_routes[i], whole, best, rich)
    if best[0] > instance.moves.reach * min(site.radius, site.remoteness):
        count = min(tally.routes, MOST_ROUTES)
        first = pick(tally, tally.routes)
        tally.effort += count // 2
        for i in range(first, first + count):
            r = np.uint32(i if i < tally.routes else i - tally.routes)
            if work.routes[r].size:
                best = _try_route(instance, work, stop, r, False, best, rich)
    for k in range(len(instance.kinds)):
        kind = instance.kinds[k]
        trip = cost_into(instance, stop, kind.start) + cost(instance, stop, kind.end)
        rival = (limit, np.uint32(NONE)) if k == favoured else best
        if growth(instance, tally, 0.0, kind.fixed_cost + trip) < rival[0]:
            empty = empty_route(work, k)
            if empty != NONE:
                offer = _try_route(instance, work, stop, np.uint32(empty), False, rival, rich)
                if offer[1] != NONE:
                    best = offer
                    if k == favoured:
                        break
    tally.effort += len(instance.kinds)
    return best
