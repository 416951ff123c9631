"""Find the sets that an LP's solution leaves less than twice."""

import numpy as np

from fastga.jit import kernel
from fastga.tsp.bounds import params
from fastga.tsp.bounds.cuts import (
    SUBTOUR,
    Cuts,
    Writer,
    end_cut,
    has_room,
    new_writer,
    write_set,
)
from fastga.tsp.bounds.network import Flow, Network, cut_below, new_flow
from fastga.tsp.bounds.params import LEAST_VIOLATION
from fastga.tsp.engine.arrays import Longs


def find_subtours(support: Network, in_region: bool) -> Cuts:
    """Violated subtour cuts: at least one, if there are any."""
    n = len(support.first) - 1
    writer, order, depth = new_writer(n, in_region), np.arange(n), np.zeros((2, n), np.int64)
    deepest = max(params.NESTED_SUBTOURS, params.NESTED_NODES // n)
    _cut_off_each(support, new_flow(support), order, deepest, depth[0], writer)
    if writer.used[0]:  # the other way round gives other sets, and so saves rounds
        _cut_off_each(support, new_flow(support), -order % n, deepest, depth[1], writer)
    return writer.written()


@kernel
def _cut_off_each(
    support: Network, flow: Flow, order: Longs, deepest: int, depth: Longs, writer: Writer
) -> None:
    """Find the minimum cut between each node and all those before it (Hao and Orlin 1994).

    The flow is kept from node to node. In the order of a tour, the paths are then very short.
    A node that lies in `deepest` sets already is passed over: thousands may be nested, all alike.
    """
    for i in range(1, len(order)):
        flow.is_sink[order[i - 1]] = True
        if depth[order[i]] >= deepest:
            continue
        size = cut_below(support, flow, order[i], 2 - LEAST_VIOLATION)
        if size and has_room(writer):
            for k in range(size):
                depth[flow.reached[k]] += 1
            write_set(writer, flow.reached, size)
            end_cut(writer, SUBTOUR)
