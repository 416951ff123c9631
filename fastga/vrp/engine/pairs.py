"""The cheapest places for a pickup and its delivery.

Where there are pairs the load rises and falls along a route, so the other stops are placed here
too: each is a delivery whose goods are picked up at the route's start.
"""

import numpy as np

from fastga.jit import helper, inline
from fastga.tsp.engine.arrays import NONE, Node
from fastga.vrp.engine.insertion import added_warp, blinks, empty_route
from fastga.vrp.engine.instance import Instance, cost, cost_into, drive, serve
from fastga.vrp.engine.workspace import UNSERVED, Workspace, growth

# A price, and the nodes that the pickup and the delivery would follow. If those are the same, the
# delivery comes straight after the pickup.
Offer = tuple[float, Node, Node]


@inline
def _fill_overloads(instance: Instance, work: Workspace, stop: Node, r: Node) -> None:
    """For each leg of a route, the penalty if the stop's goods were aboard there too.

    A stretch is charged for its worst leg, which is exact if only one dimension overflows.
    """
    route, fees, weight = work.routes[r], work.scratch, work.tally[0].load_weight
    for i in range(route.size + 1):
        fees[i] = 0.0
    for d in range(work.room.shape[1]):
        size, room = instance.demand[stop, d], work.room[r, d]
        if size <= room:
            continue
        load, a = 0.0, route.start
        for _ in range(route.size):
            a = work.nodes[a].next
            load += instance.demand[a, d] if instance.sites[a].mate == NONE else 0.0
        allowed, a = instance.capacity[route.kind, d] + max(-room, 0.0), route.start
        for i in range(route.size + 1):
            fees[i] += weight * max(load + size - allowed, 0.0)
            a = work.nodes[a].next
            load += instance.sites[a].sign * instance.demand[a, d] if i < route.size else 0.0


@inline
def _try_route(instance: Instance, work: Workspace, stop: Node, r: Node, best: Offer) -> Offer:
    tally, nodes, route, site = work.tally[0], work.nodes, work.routes[r], instance.sites[stop]
    is_pair = site.mate != NONE
    delivery = site.mate if is_pair else np.uint32(stop)
    _fill_overloads(instance, work, stop, r)
    a, steps = route.start, route.size
    for i in range(route.size + 1 if is_pair else 1):
        # `added` is the length gained up to `here`, less that of the leg that left it.
        here, added, depart, warp = nodes[a].place, -nodes[a].leg, nodes[a].depart, 0.0
        if is_pair:
            inward = cost_into(instance, stop, here)
            if instance.timed:
                depart, warp = serve(site, depart + drive(instance, here, stop, inward))
            here, added = np.uint32(stop), added + inward
        b, fee = a, 0.0
        for j in range(i, route.size + 1):
            fee, steps = max(fee, work.scratch[j]), steps + 2
            penalty = fee + tally.time_weight * warp
            overdue = max(depart - instance.sites[delivery].close, 0.0)
            if penalty + tally.time_weight * overdue >= best[0]:
                break
            following = nodes[b].next
            inward = cost_into(instance, delivery, here)
            onward = cost(instance, delivery, nodes[following].place)
            price = penalty + growth(instance, tally, route.length, added + inward + onward)
            if instance.timed and price < best[0]:
                arrival = depart + drive(instance, here, delivery, inward)
                price += tally.time_weight * added_warp(
                    instance, work, delivery, b, arrival, onward
                )
            if price < best[0] and not blinks(instance, work, r):
                best = price, a, b
            if j == route.size:
                break
            leg = cost(instance, here, following) if j == i else nodes[b].leg
            if penalty + growth(instance, tally, route.length, added + leg) >= best[0]:
                break
            if instance.timed:
                arrival = depart + drive(instance, here, following, leg)
                depart, late = serve(instance.sites[following], arrival)
                warp += late - nodes[following].warp
            here, added, b = following, added + leg - nodes[following].leg, following
        a = nodes[a].next
    tally.effort += steps
    return best


@helper
def best_places(
    instance: Instance, work: Workspace, stop: Node, limit: float, favoured: int
) -> Offer:
    """Search the routes that were ruined, those of the neighbours of both halves, and new ones.

    A new route of the `favoured` kind (-1 for none) is taken even if another place is cheaper.
    """
    tally, best = work.tally[0], (limit, np.uint32(NONE), np.uint32(NONE))
    mate = instance.sites[stop].mate
    ruined = tally.touched_routes
    nearby = ruined + instance.moves.neighbours
    tally.scans += 1
    for i in range(-1 if favoured >= 0 else 0, nearby + len(instance.kinds)):
        if i < 0:
            r = np.uint32(empty_route(work, favoured))
        elif i < ruined:
            r = work.touched_routes[i]
        elif i < nearby:
            k = i - ruined
            half, k = (np.uint32(stop), k) if mate == NONE else (mate if k & 1 else stop, k // 2)
            r = work.nodes[instance.near[half, k]].route
        else:
            r = np.uint32(empty_route(work, i - nearby))
        if r < UNSERVED and work.routes[r].seen != tally.scans:
            work.routes[r].seen = tally.scans
            best = _try_route(instance, work, stop, r, best)
            if i < 0 and best[1] != NONE:
                break
    tally.effort += 20 + nearby
    return best
