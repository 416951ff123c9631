"""The bound that any dual values give, in exact integers.

A cycle's cost is twice the nodes' values, plus each cut's value times its crossings, plus the
reduced costs of its edges. That holds for any values, so an LP's rounding can weaken a bound but
cannot make it wrong.
"""

from typing import NamedTuple

import numpy as np

from fastga.jit import kernel
from fastga.tsp.bounds.cuts import NO_CUTS, Cuts, label_set
from fastga.tsp.bounds.model import Edges
from fastga.tsp.bounds.network import Network, new_network
from fastga.tsp.engine.arrays import Flags, Floats, Longs

LARGEST = 2.0**59  # of a node's value, and of all sets' together: no reduced cost overflows


class Duals(NamedTuple):
    nodes: Longs
    cuts: Cuts = NO_CUTS
    values: Longs = np.empty(0, np.int64)
    """Of the cuts. Each has the sign of its cut's `rhs`."""


def checked_duals(base: Longs, offsets: Floats, cuts: Cuts, values: Floats) -> Duals:
    """Whole values of the right signs and a safe size, whatever these floats are."""
    used = (values * np.sign(cuts.rhs) >= 1).nonzero()[0]
    cuts, values = cuts.take(used), values[used]
    if not (np.abs(cuts.for_sets(values)).sum() < LARGEST > np.abs(base + offsets).max()):
        return Duals(np.zeros_like(base))
    return Duals(base + np.rint(offsets).astype(np.int64), cuts, np.rint(values).astype(np.int64))


def exact_sum(values: Longs) -> int:
    return (int((values >> 32).sum()) << 32) + int((values & 0xFFFFFFFF).sum())


def reduced_costs(edges: Edges, network: Network, duals: Duals) -> Longs:
    reduced = edges.cost - duals.nodes[edges.ends[:, 0]] - duals.nodes[edges.ends[:, 1]]
    label = np.full(len(duals.nodes), -1)
    _charge_sets(network, duals.cuts, duals.cuts.for_sets(duals.values), label, reduced)
    return reduced


@kernel
def _charge_sets(network: Network, cuts: Cuts, values: Longs, label: Longs, reduced: Longs) -> None:
    for s in range(len(values)):
        label_set(cuts, s, label)
        for i in range(cuts.bounds[s], cuts.bounds[s + 1]):
            for arc in range(network.first[cuts.nodes[i]], network.first[cuts.nodes[i] + 1]):
                reduced[network.edge[arc]] -= values[s] * (label[network.head[arc]] != s)


def dual_bound(edges: Edges, reduced: Longs, duals: Duals) -> int:
    """No cycle of these edges costs less, if it has the fixed ones and obeys the cuts."""
    of_cuts = sum(
        map(int.__mul__, np.abs(duals.cuts.rhs).tolist(), duals.values.tolist(), strict=True)
    )
    return 2 * exact_sum(duals.nodes) + of_cuts + exact_sum(reduced[edges.fixed | (reduced < 0)])


def ascend(edges: Edges, duals: Duals, passes: int) -> Duals:
    """Better values for the nodes, without an LP. They approach the cheapest 2-matching's."""
    network, offsets = new_network(len(duals.nodes), edges.ends), np.zeros(len(duals.nodes))
    reduced = reduced_costs(edges, network, duals).astype(np.float64)
    _ascend(network._replace(weight=reduced[network.edge]), edges.fixed, offsets, passes)
    return checked_duals(duals.nodes, offsets, duals.cuts, duals.values.astype(np.float64))


@kernel
def _ascend(network: Network, fixed: Flags, values: Floats, passes: int) -> None:
    """Put each node's value midway between the dearest edge that it needs and the next dearer."""
    for _ in range(passes):
        for v in range(len(values)):
            first = second = third = np.inf
            for arc in range(network.first[v], network.first[v + 1]):
                net = network.weight[arc] - values[network.head[arc]]
                net = -np.inf if fixed[network.edge[arc]] else net
                third = min(third, max(second, net))
                second, first = min(second, max(first, net)), min(first, net)
            low, high = third if second == -np.inf else second, second if third == np.inf else third
            if np.isfinite(low):
                values[v] = (low + high) / 2
