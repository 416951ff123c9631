"""Routes as linked lists, and a journal by which an iteration is kept or undone.

A workspace may hold only some of a plan's routes. Its first nodes are the places. After those,
each route has a start node, and an end node that is numbered next.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import inline
from fastga.jit.random import draw, unit
from fastga.tsp.engine.arrays import NONE, Flags, Floats, Node, Nodes
from fastga.vrp.engine.instance import Instance, Record, Records, record

# In place of a route: left out of the plan, waiting to be inserted, or not in this workspace.
UNSERVED, REMOVED, FOREIGN = NONE - 2, NONE - 1, NONE
SLACK_SLOPE = 0.02  # what length counts for in a route that is far from being the longest
STEEPEST = 8.0  # and in one that is far beyond it, unless it is weighed against prizes

NODE = record(
    prev="u4",
    next="u4",
    route="u4",
    place="u4",
    leg="f8",  # the cost to the next node; in an empty route, minus the fixed cost
    drive="f8",  # the time to the next node
    depart="f8",
    latest="f8",  # the last arrival that adds no time warp here or further on
    warp="f8",
    load="f4",  # the first dimension of the demand; infinite at a route's start and end
    touched="i4",
)
ROUTE = record(
    start="u4",
    kind="u4",
    size="i4",
    late="i4",  # nodes with time warp: unlike their sum, a count gathers no rounding error
    length="f8",  # its legs and its fixed cost
    excess="f8",  # load over the capacity
    warp="f8",
    touched="i8",
    seen="i8",  # the last scan that came to it
)
TALLY = record(
    routes="i8",
    stops="i8",
    # The lengths of the workspace's lists.
    touched_nodes="i8",
    touched_routes="i8",
    changed="i8",
    removed="i8",
    # Counters.
    key="u8",
    draws="i8",
    scans="i8",
    effort="i8",  # elementary steps, which take about the same time under any rules
    # The plan as last kept.
    length="f8",
    forgone="f8",  # prizes
    missing="i8",  # required stops
    used="i8",  # routes with stops, and below, those that break each kind of rule
    overloaded="i8",
    late="i8",
    gapped="i8",
    # The best plan that breaks no rule.
    best_missing="i8",
    best_cost="f8",
    # The objective that the search follows.
    load_weight="f8",
    time_weight="f8",
    tolerated="f8",  # routes that break a rule, on average
    agility="f8",  # the logarithm of the factor by which a weight can fall in one call
    prize_weight="f8",
    missing_weight="f8",
    route_bonus="f8",
    level="f8",  # with a softness near 0, the longest route itself is followed
    exact="?",
    softness="f8",
    overhead="f8",  # of every route that is used, which the slack slope does not count
)


class Workspace(NamedTuple):
    tally: Records
    """One record."""
    nodes: Records
    routes: Records
    room: Floats
    """(routes, dimensions): the capacity less the greatest load."""
    kept_nodes: Records
    """These three are as the last iteration that was kept left them."""
    kept_routes: Records
    kept_room: Floats
    touched_nodes: Nodes
    touched_routes: Nodes
    best_next: Nodes
    """Each node's successor in the best plan."""
    changed: Nodes
    """The nodes that may differ from the best plan."""
    is_changed: Flags
    removed: Nodes
    spare: Nodes
    """For each kind of vehicle, the route that was last found empty."""
    sequence: Nodes
    scratch: Floats


def new_workspace(instance: Instance, routes: int) -> Workspace:
    places, dimensions = instance.demand.shape
    routes = max(routes, 1)  # an insertion reads route 0 for a neighbour that has none
    size = places + 2 * routes
    nodes = np.zeros(size, NODE)
    nodes["route"][:places], nodes["place"][:places] = FOREIGN, np.arange(places)
    nodes["load"][:places], nodes["load"][places:] = instance.demand[:, 0], np.inf
    return Workspace(
        tally=np.zeros(1, TALLY),
        nodes=nodes,
        routes=np.zeros(routes, ROUTE),
        room=np.zeros((routes, dimensions)),
        kept_nodes=np.zeros(size, NODE),
        kept_routes=np.zeros(routes, ROUTE),
        kept_room=np.zeros((routes, dimensions)),
        touched_nodes=np.empty(size, np.uint32),
        touched_routes=np.empty(routes, np.uint32),
        best_next=np.empty(size, np.uint32),
        changed=np.empty(size, np.uint32),
        is_changed=np.zeros(size, np.bool_),
        removed=np.empty(places, np.uint32),
        spare=np.zeros(len(instance.kinds), np.uint32),
        sequence=np.empty(2 * places, np.uint32),
        scratch=np.empty((places + 2) * dimensions),
    )


@inline
def uniform(tally: Record) -> float:
    """The next draw of the job's stream, in [0, 1)."""
    tally.draws += 1
    return unit(draw(tally.key, tally.draws))


@inline
def pick(tally: Record, bound: float) -> int:
    return int(uniform(tally) * bound)


@inline
def touch(work: Workspace, node: Node) -> None:
    """Note that a node is about to change."""
    if not work.nodes[node].touched:
        tally = work.tally[0]
        work.nodes[node].touched = 1
        work.touched_nodes[np.uint32(tally.touched_nodes)] = node
        tally.touched_nodes += 1


@inline
def touch_route(work: Workspace, route: Node) -> None:
    if not work.routes[route].touched:
        tally = work.tally[0]
        work.routes[route].touched = 1
        work.touched_routes[np.uint32(tally.touched_routes)] = route
        tally.touched_routes += 1


@inline
def strain(tally: Record, length: float) -> float:
    """What a route's length counts for when the longest is minimised.

    The maximum itself would ignore all routes but one. This is smooth: its slope rises from almost
    0 at `level` to about 1 at the longest route, which is `softness` above that.
    """
    over = max(length - tally.level, 0.0)
    slope = min(over / tally.softness, 1.0 if tally.forgone or tally.exact else STEEPEST)
    slack = SLACK_SLOPE * (length - min(max(length, 0.0), tally.overhead))
    return slack + slope * (over - slope * tally.softness / 2)


@inline
def growth(instance: Instance, tally: Record, length: float, added: float) -> float:
    """What it costs to add to the length of a route."""
    return strain(tally, length + added) - strain(tally, length) if instance.longest else added


@inline
def change(instance: Instance, work: Workspace) -> float:
    """How much the routes' penalised cost has risen in this iteration."""
    tally, total = work.tally[0], 0.0
    for i in range(tally.touched_routes):
        r = work.touched_routes[i]
        new, old = work.routes[r], work.kept_routes[r]
        total += growth(instance, tally, old.length, new.length - old.length)
        total -= tally.route_bonus * (int(new.size > 0) - int(old.size > 0))
        total += tally.load_weight * (new.excess - old.excess)
        total += tally.time_weight * (new.warp - old.warp)
    return total


@inline
def count_route(tally: Record, route: Record, gap: float, sign: int) -> None:
    tally.length += sign * route.length
    tally.used += sign * (route.size > 0)
    tally.overloaded += sign * (route.excess > 0)
    tally.late += sign * (route.late > 0)
    tally.gapped += sign * (route.length > gap / 2)


@inline
def keep(instance: Instance, work: Workspace) -> None:
    """Accept the iteration."""
    tally = work.tally[0]
    for i in range(tally.touched_nodes):
        node = work.touched_nodes[i]
        new, old = work.nodes[node], work.kept_nodes[node]
        dropped = int(new.route == UNSERVED) - int(old.route == UNSERVED)
        if dropped and instance.sites[node].prize == np.inf:
            tally.missing += dropped
        elif dropped:
            tally.forgone += dropped * instance.sites[node].prize
        if not work.is_changed[node]:
            work.is_changed[node], work.changed[tally.changed] = True, node
            tally.changed += 1
        new.touched = 0
        work.kept_nodes[node] = new
    for i in range(tally.touched_routes):
        route = work.touched_routes[i]
        count_route(tally, work.kept_routes[route], instance.gap, -1)
        count_route(tally, work.routes[route], instance.gap, 1)
        work.routes[route].touched = 0
        work.kept_routes[route] = work.routes[route]
        for d in range(work.room.shape[1]):
            work.kept_room[route, d] = work.room[route, d]
    tally.touched_nodes = tally.touched_routes = tally.removed = 0


@inline
def undo(work: Workspace) -> None:
    tally = work.tally[0]
    for i in range(tally.touched_nodes):
        node = work.touched_nodes[i]
        work.nodes[node] = work.kept_nodes[node]
    for i in range(tally.touched_routes):
        route = work.touched_routes[i]
        work.routes[route] = work.kept_routes[route]
        for d in range(work.room.shape[1]):
            work.room[route, d] = work.kept_room[route, d]
    tally.touched_nodes = tally.touched_routes = tally.removed = 0


@inline
def longest_route(instance: Instance, work: Workspace) -> float:
    """Of those with no forbidden leg."""
    longest = 0.0
    for r in range(work.tally[0].routes):
        length = work.routes[r].length
        longest = max(longest, length) if length < instance.gap / 2 else longest
    return longest


@inline
def note_if_best(instance: Instance, work: Workspace) -> None:
    """Remember the plan if it breaks no rule and is the best such. Only changes are copied."""
    tally = work.tally[0]
    if tally.overloaded or tally.late or tally.gapped or tally.missing > tally.best_missing:
        return
    length = tally.length
    if instance.longest:  # the total settles ties
        length = longest_route(instance, work) + 1e-9 * length
    if tally.missing < tally.best_missing or length + tally.forgone < tally.best_cost:
        tally.best_missing, tally.best_cost = tally.missing, length + tally.forgone
        for i in range(tally.changed):
            node = work.changed[i]
            work.best_next[node], work.is_changed[node] = work.nodes[node].next, False
        tally.changed = 0
