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
from fastga.tsp.bounds.model import USELESS, Instance, Model, Space, cost, least_cost
from fastga.tsp.bounds.network import NOUGHT, Network
from fastga.tsp.bounds.params import PRICING_STEP
from fastga.tsp.engine.arrays import Floats, Longs, insert

NO_PRIZE = -(2**62)
NO_LIMIT = 2**62  # above every reduced cost


class Workspace(NamedTuple):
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
        model, (cuts, work) = self.model, self._workspace(duals)
        offers = Offers(np.zeros((model.n, count), np.int64), np.full((model.n, count), limit))
        flat = len(model.space.points) == 0 or model.instance.points.shape[1] > 3
        step = 1 + PRICING_STEP // (model.n if flat else min(model.n, 1000))
        for first in range(0, model.n, step):
            if first and stopped():
                return None
            end = min(first + step, model.n)
            _price(model.instance, model.space, listed, cuts, work, first, end, offers)
        return offers

    def _workspace(self, duals: Duals) -> tuple[Cuts, Workspace]:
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
        work = Workspace(prize, self._boxes, own, first, sets[order], amounts[order], *space)
        return cuts._replace(nodes=nodes.astype(np.int32)), work


@helper
def _refresh(prize: Longs, low: int, high: int) -> None:
    """Update the branches above the leaves from `low` to `high`."""
    while low > 1:
        low, high = low >> 1, high >> 1
        for branch in range(low, high + 1):
            prize[branch] = max(prize[2 * branch], prize[2 * branch + 1])


@helper
def _arrive(cuts: Cuts, work: Workspace, a: int) -> None:
    """Change the prizes from those for node a - 1 to those for a."""
    leaves = len(work.prize) // 2
    if a == 0:
        _refresh(work.prize, leaves, 2 * leaves - 1)
    for k in range(work.first[a], work.first[a + 1]):
        run, end = cuts.bounds[work.sets[k]], cuts.bounds[work.sets[k] + 1]
        for i in range(run, end):
            work.prize[leaves + cuts.nodes[i]] += work.amounts[k]
            if len(work.boxes) and (i + 1 == end or cuts.nodes[i + 1] != cuts.nodes[i] + 1):
                _refresh(work.prize, leaves + cuts.nodes[run], leaves + cuts.nodes[i])
                run = i + 1


@inline
def _offer(instance: Instance, work: Workspace, a: int, b: int, offers: Offers) -> None:
    price = USELESS if work.known[b] == a else cost(instance, a, b)
    if price < USELESS:
        reduced = price - work.own[a] - work.prize[len(work.prize) // 2 + b]
        if reduced < offers.reduced[a, -1]:
            insert(offers.nodes[a], offers.reduced[a], offers.nodes.shape[1], b, reduced)


@inline
def _apart(space: Space, boxes: Floats, branch: int, a: int, axis: int) -> float:
    at = space.points[a, axis]
    return max(boxes[branch, 0, axis] - at, at - boxes[branch, 1, axis], 0.0)


@helper
def _climb(instance: Instance, space: Space, work: Workspace, a: int, offers: Offers) -> None:
    """Search the tree outwards from a's leaf, so that the nearest edges rule out the others."""
    leaves, boxes, stack, depth = len(work.prize) // 2, work.boxes, work.stack, 0
    climbed, later = leaves + a, 0
    while depth > 0 or climbed > 1:
        if depth > 0:
            depth -= 1
            branch = stack[depth]
        else:
            branch, later, climbed = climbed ^ 1, 1 - climbed % 2, climbed >> 1
        dx, dy = _apart(space, boxes, branch, a, 0), _apart(space, boxes, branch, a, 1)
        least = least_cost(instance, space, dx, dy, _apart(space, boxes, branch, a, 2))
        prize = work.prize[branch]
        if prize == NO_PRIZE or least - work.own[a] - prize >= offers.reduced[a, -1]:
            continue
        if branch >= leaves:
            _offer(instance, work, a, branch - leaves, offers)
        else:
            stack[depth], stack[depth + 1] = 2 * branch + later, 2 * branch + 1 - later
            depth += 2


@kernel
def _price(
    instance: Instance,
    space: Space,
    listed: Network,
    cuts: Cuts,
    work: Workspace,
    first: int,
    end: int,
    offers: Offers,
) -> None:
    n = len(instance.city)
    for a in range(first, end):
        _arrive(cuts, work, a)
        work.known[a] = a
        for arc in range(listed.first[a], listed.first[a + 1]):
            work.known[listed.head[arc]] = a
        if len(work.boxes) and instance.city[a] != instance.cities:
            _offer(instance, work, a, NOUGHT, offers)  # it may be the dummy, which is in no box
            work.known[0] = a
            _climb(instance, space, work, a, offers)
        else:  # from a onwards, so that ties do not all go to the same nodes
            for b in range(a + 1, a + n, 1 + instance.directed):
                _offer(instance, work, a, b if b < n else b - n, offers)
