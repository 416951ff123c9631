"""Routes into a workspace, and out again."""

import numpy as np

from fastga.jit import kernel
from fastga.tsp.engine.arrays import Longs, Nodes
from fastga.vrp.engine.edits import rewrite
from fastga.vrp.engine.instance import Instance
from fastga.vrp.engine.workspace import (
    FOREIGN,
    UNSERVED,
    Workspace,
    keep,
    note_if_best,
    touch,
)


@kernel
def load(
    instance: Instance, work: Workspace, members: Nodes, stops: Nodes, sizes: Longs, kinds: Longs
) -> None:
    """Take up these routes, which may be empty. The other `members` are unserved."""
    tally, first = work.tally[0], 0
    tally.routes, tally.stops, tally.best_missing = len(sizes), len(members), len(members) + 1
    tally.length = tally.forgone = tally.route_bonus = 0.0
    tally.missing = tally.used = tally.overloaded = tally.late = tally.gapped = 0
    for k in range(len(work.spare)):
        work.spare[k] = 0
    for stop in members:
        touch(work, stop)
        work.nodes[stop].route, work.nodes[stop].warp = UNSERVED, 0.0
        work.kept_nodes[stop].route = FOREIGN
    for r in range(len(sizes)):
        route, old, kind = work.routes[r], work.kept_routes[r], instance.kinds[kinds[r]]
        route.start, route.kind = len(instance.sites) + 2 * r, kinds[r]
        old.size, old.late, old.length, old.excess = 0, 0, 0.0, 0.0
        start, end = work.nodes[route.start], work.nodes[route.start + 1]
        start.route, start.place, start.depart = r, kind.start, kind.earliest
        end.place, end.latest = kind.end, kind.latest
        rewrite(instance, work, np.int64(r), stops[first : first + sizes[r]])
        first += sizes[r]
    keep(instance, work)
    note_if_best(instance, work)


@kernel
def list_routes(work: Workspace, best: bool, stops: Nodes, sizes: Longs) -> int:
    """Write out the present routes or the best, and return the number of stops."""
    count = 0
    for r in range(len(sizes)):
        node, first = work.routes[r].start, count
        while True:
            node = work.best_next[node] if best else work.nodes[node].next
            if node > work.routes[r].start:
                break
            stops[count] = node
            count += 1
        sizes[r] = count - first
    return count
