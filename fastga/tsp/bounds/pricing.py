"""Find the edges of least reduced cost among all that a list does not have.

An edge's reduced cost is its cost less a `prize` at each end: the node's own value and those of the
sets that hold it, but for the sets that hold both ends. So the prizes depend on the node that the
search is at, and change only where a set's run of numbers begins or ends. Among points, a tree on
the numbers has each branch's box and highest prize, which rule out nearly all edges unseen.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline, kernel
from fastga.tsp.bounds.cuts import Cuts, lengths
from fastga.tsp.bounds.duals import Duals, exact_sum
from fastga.tsp.bounds.model import USELESS, Model, Space, Tariff, cost, least_cost
from fastga.tsp.bounds.network import NOUGHT, Network
from fastga.tsp.bounds.params import PRICING_STEP
from fastga.tsp.engine.arrays import Floats, Longs, insert

NO_PRIZE = -(2**62)
NO_LIMIT = 2**62  # above every reduced cost


class Sweep(NamedTuple):
    """Branch b has the children 2b and 2b + 1. Node v is the leaf len(prize) // 2 + v."""

    prize: Longs
    boxes: Floats
    own: Longs
    """Each node's value and those of all its sets."""
    first: Longs
    """At node v, the sets from first[v] up to first[v + 1] change their members' prizes."""
    sets: Longs
    amounts: Longs
    known: Longs
    """Holds a at the nodes to which a's edge is not wanted."""
    stack: Longs


class Offers(NamedTuple):
    """Each node's cheapest edges, in order. A row ends in reduced costs that equal the limit."""

    nodes: Longs
    reduced: Longs

    def ends(self, limit: int) -> Longs:
        rows, columns = (self.reduced < limit).nonzero()
        return np.stack([rows, self.nodes[rows, columns]], 1)

    def saving(self) -> int:
        """The most that a cycle gains by such edges. It has two at a node; each has two ends."""
        return -(exact_sum(np.minimum(self.reduced[:, :2], 0)) // 2)


class Pricer:
    def __init__(self, model: Model) -> None:
        self.model, self._leaves = model, 1 << (model.n - 1).bit_length()
        points, level = model.space.points, self._leaves
        self._boxes = boxes = np.empty((2 * level if len(points) else 0, 2, 3))
        if len(points):
            boxes[level:] = points.take(np.arange(level), axis=0, mode="clip")[:, None]
            while level := level // 2:
                pairs = boxes[2 * level : 4 * level]
                boxes[level : 2 * level, 0] = np.minimum(pairs[::2, 0], pairs[1::2, 0])
                boxes[level : 2 * level, 1] = np.maximum(pairs[::2, 1], pairs[1::2, 1])

    def cheapest(
        self, duals: Duals, listed: Network, count: int, limit: int, stopped: Callable[[], bool]
    ) -> Offers | None:
        """Each node's `count` cheapest unlisted edges below `limit`; None if stopped first."""
        assert count >= 2  # which `saving` needs
        model, (cuts, sweep) = self.model, self._sweep(duals)
        offers = Offers(np.zeros((model.n, count), np.int64), np.full((model.n, count), limit))
        flat = len(model.space.points) == 0 or model.tariff.points.shape[1] > 3
        step = 1 + PRICING_STEP // (model.n if flat else min(model.n, 1000))
        for first in range(0, model.n, step):
            if first and stopped():
                return None
            end = min(first + step, model.n)
            _price(model.tariff, model.space, listed, cuts, sweep, first, end, offers)
        return offers

    def _sweep(self, duals: Duals) -> tuple[Cuts, Sweep]:
        n, cuts, values = self.model.n, duals.cuts, duals.cuts.for_sets(duals.values)
        owner = np.arange(len(values)).repeat(lengths(cuts.bounds))
        keys = np.sort(owner * (n + 1) + cuts.nodes)
        nodes, own = keys - owner * (n + 1), duals.nodes.copy()
        np.add.at(own, nodes, values[owner])
        breaks = np.diff(keys, prepend=-2, append=-2) != 1
        opens, closes = breaks[:-1], breaks[1:]
        places = np.append(nodes[opens], nodes[closes] + 1)
        order, sets = places.argsort(), np.append(owner[opens], owner[closes])
        amounts = 2 * np.append(-values[owner[opens]], values[owner[closes]])
        first = places[order].searchsorted(np.arange(n + 1))
        prize = np.full(2 * self._leaves, NO_PRIZE)
        prize[self._leaves : self._leaves + n] = own
        space = np.full(n, -1), np.empty(128, np.int64)
        sweep = Sweep(prize, self._boxes, own, first, sets[order], amounts[order], *space)
        return cuts._replace(nodes=nodes.astype(np.int32)), sweep


@helper
def _refresh(prize: Longs, low: int, high: int) -> None:
    """Update the branches above the leaves from `low` to `high`."""
    while low > 1:
        low, high = low >> 1, high >> 1
        for branch in range(low, high + 1):
            prize[branch] = max(prize[2 * branch], prize[2 * branch + 1])


@helper
def _arrive(cuts: Cuts, sweep: Sweep, a: int) -> None:
    """Change the prizes from those for node a - 1 to those for a."""
    leaves = len(sweep.prize) // 2
    if a == 0:
        _refresh(sweep.prize, leaves, 2 * leaves - 1)
    for k in range(sweep.first[a], sweep.first[a + 1]):
        run, end = cuts.bounds[sweep.sets[k]], cuts.bounds[sweep.sets[k] + 1]
        for i in range(run, end):
            sweep.prize[leaves + cuts.nodes[i]] += sweep.amounts[k]
            if len(sweep.boxes) and (i + 1 == end or cuts.nodes[i + 1] != cuts.nodes[i] + 1):
                _refresh(sweep.prize, leaves + cuts.nodes[run], leaves + cuts.nodes[i])
                run = i + 1


@inline
def _offer(tariff: Tariff, sweep: Sweep, a: int, b: int, offers: Offers) -> None:
    price = USELESS if sweep.known[b] == a else cost(tariff, a, b)
    if price < USELESS:
        reduced = price - sweep.own[a] - sweep.prize[len(sweep.prize) // 2 + b]
        if reduced < offers.reduced[a, -1]:
            insert(offers.nodes[a], offers.reduced[a], offers.nodes.shape[1], b, reduced)


@inline
def _apart(space: Space, boxes: Floats, branch: int, a: int, axis: int) -> float:
    at = space.points[a, axis]
    return max(boxes[branch, 0, axis] - at, at - boxes[branch, 1, axis], 0.0)


@helper
def _climb(tariff: Tariff, space: Space, sweep: Sweep, a: int, offers: Offers) -> None:
    """Search the tree outwards from a's leaf, so that the nearest edges rule out the others."""
    leaves, boxes, stack, depth = len(sweep.prize) // 2, sweep.boxes, sweep.stack, 0
    climbed, later = leaves + a, 0
    while depth > 0 or climbed > 1:
        if depth > 0:
            depth -= 1
            branch = stack[depth]
        else:
            branch, later, climbed = climbed ^ 1, 1 - climbed % 2, climbed >> 1
        dx, dy = _apart(space, boxes, branch, a, 0), _apart(space, boxes, branch, a, 1)
        least = least_cost(tariff, space, dx, dy, _apart(space, boxes, branch, a, 2))
        prize = sweep.prize[branch]
        if prize == NO_PRIZE or least - sweep.own[a] - prize >= offers.reduced[a, -1]:
            continue
        if branch >= leaves:
            _offer(tariff, sweep, a, branch - leaves, offers)
        else:
            stack[depth], stack[depth + 1] = 2 * branch + later, 2 * branch + 1 - later
            depth += 2


@kernel
def _price(
    tariff: Tariff,
    space: Space,
    listed: Network,
    cuts: Cuts,
    sweep: Sweep,
    first: int,
    end: int,
    offers: Offers,
) -> None:
    n = len(tariff.city)
    for a in range(first, end):
        _arrive(cuts, sweep, a)
        sweep.known[a] = a
        for arc in range(listed.first[a], listed.first[a + 1]):
            sweep.known[listed.head[arc]] = a
        if len(sweep.boxes) and tariff.city[a] != tariff.cities:
            _offer(tariff, sweep, a, NOUGHT, offers)  # it may be the dummy, which is in no box
            sweep.known[0] = a
            _climb(tariff, space, sweep, a, offers)
        else:  # from a onwards, so that ties do not all go to the same nodes
            for b in range(a + 1, a + n, 1 + tariff.directed):
                _offer(tariff, sweep, a, b if b < n else b - n, offers)
