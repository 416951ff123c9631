"""One comb as labels on the nodes: give a handle its teeth, and improve both by local search."""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, inline
from fastga.tsp.bounds.network import EPSILON, NOUGHT, Network
from fastga.tsp.engine.arrays import Floats, Longs


class Comb(NamedTuple):
    side: Longs
    """1 for each node of the handle, else 0."""
    tooth: Longs
    """Each node's tooth, counted from 1; or 0. So teeth are disjoint."""
    sizes: Longs
    """The number of nodes that tooth t has on each side, at 2t and 2t + 1."""
    border: Floats
    """The weight that leaves each tooth."""
    degree: Floats
    link: Floats
    """From each node to the tooth that is growing; otherwise 0."""
    listed: Longs
    # Move 2v takes node v to the other side. Move 2v + 1 takes it to the tooth target[v].
    change: Floats
    target: Longs
    state: Longs
    journal: Longs


UNLISTED, LISTED, MADE = range(3)  # the states of a move


def new_comb(network: Network) -> Comb:
    n = len(network.first) - 1
    side, tooth, target = np.zeros((3, n), np.int64)
    sizes, listed, state, journal = np.zeros((4, 4 * n + 4), np.int64)
    border, link, change = np.zeros((3, 2 * n + 2))
    degree = np.bincount(network.head, network.weight, n).astype(float)
    return Comb(side, tooth, sizes, border, degree, link, listed, change, target, state, journal)


@helper
def measure(network: Network, comb: Comb, teeth: int) -> float:
    """Fill `sizes` and `border`. Returns by how much the crossings exceed what a tour needs."""
    for t in range(teeth + 1):
        comb.sizes[2 * t] = comb.sizes[2 * t + 1] = comb.border[t] = 0
    total = -1.0
    for v in range(len(comb.side)):
        side, t = comb.side[v], comb.tooth[v]
        if side or t:
            comb.sizes[2 * t + side] += 1
            for arc in range(network.first[v], network.first[v + 1]):
                total += network.weight[arc] * (side > comb.side[network.head[arc]])
                comb.border[t] += network.weight[arc] * (t != comb.tooth[network.head[arc]])
    for t in range(1, teeth + 1):
        total += comb.border[t] - 3
    return total


@helper
def drop_tooth(comb: Comb, t: int, teeth: int) -> int:
    """The last tooth takes its number. Returns how many are left."""
    for v in range(len(comb.tooth)):
        if comb.tooth[v] == t:
            comb.tooth[v] = 0
        elif comb.tooth[v] == teeth:
            comb.tooth[v] = t
    comb.border[t] = comb.border[teeth]
    return teeth - 1


@helper
def _grow(network: Network, comb: Comb, arc: int, t: int, most: int, limit: float) -> float:
    """Grow tooth t from an arc, by the free node that adds least to its border each time.

    Returns the least border on the way. The tooth is kept at that size if that is below `limit`.
    """
    members, link, head = comb.listed, comb.link, network.head
    size, kept, border, least, v = 0, 0, 0.0, np.inf, head[network.twin[arc]]
    while v >= 0 and size < most and least > 2 + EPSILON:
        border += comb.degree[v] - 2 * link[v]
        members[size], comb.tooth[v] = v, t
        size += 1
        for out in range(network.first[v], network.first[v + 1]):
            link[head[out]] += network.weight[out]
        if size > 1 and border < least - EPSILON:
            kept, least = size, border
        v, step = (head[arc], -np.inf) if size == 1 else (-1, np.inf)
        for i in range(size):
            for out in range(network.first[members[i]], network.first[members[i] + 1]):
                w = head[out]
                if comb.tooth[w] == 0 and comb.degree[w] - 2 * link[w] < step:
                    v, step = w, comb.degree[w] - 2 * link[w]
    for i in range(size):
        comb.tooth[members[i]] = t if i < kept and least < limit else 0
        for out in range(network.first[members[i]], network.first[members[i] + 1]):
            link[head[out]] = 0.0
    comb.border[t] = least
    return least


@helper
def add_teeth(network: Network, comb: Comb, teeth: int, most: int) -> int:
    """Grow teeth from the handle's heaviest edges (Naddef and Thienel 2002), to an odd number.

    A tooth helps if its border is below 3. It has at `most` so many nodes. Returns the number.
    """
    side, tooth, arcs, count = comb.side, comb.tooth, comb.journal, 0
    for v in range(len(side)):
        for arc in range(network.first[v], network.first[v + 1] if side[v] else 0):
            if not side[network.head[arc]] and count < len(arcs):
                i, count = count, count + 1
                while i > 0 and network.weight[arcs[i - 1]] < network.weight[arc]:
                    arcs[i], i = arcs[i - 1], i - 1
                arcs[i] = arc
    spare, spare_border = -1, np.inf
    for i in range(count):
        if tooth[network.head[arcs[i]]] == tooth[network.head[network.twin[arcs[i]]]] == 0:
            border = _grow(network, comb, arcs[i], teeth + 1, most, 3.0)
            teeth += border < 3
            if 3 <= border < spare_border:
                spare, spare_border = arcs[i], border
    if teeth % 2 or teeth == 0:
        return teeth
    worst = 1
    for t in range(2, teeth + 1):
        worst = t if comb.border[t] > comb.border[worst] else worst
    if spare >= 0 and tooth[network.head[spare]] == tooth[network.head[network.twin[spare]]] == 0:
        limit = 6 - comb.border[worst] + EPSILON if teeth > 2 else np.inf
        if _grow(network, comb, spare, teeth + 1, most, limit) < limit:
            return teeth + 1
    return drop_tooth(comb, worst, teeth)


@inline
def _weight_to(network: Network, labels: Longs, v: int, label: int) -> float:
    total = 0.0
    for arc in range(network.first[v], network.first[v + 1]):
        total += network.weight[arc] * (labels[network.head[arc]] == label)
    return total


@helper
def _rate(network: Network, comb: Comb, v: int, listed: int, bonus: float) -> int:
    """Work out what v's two moves would change, and list those at a border. Returns the count."""
    own, degree = comb.tooth[v], comb.degree[v]
    across = _weight_to(network, comb.side, v, 1 - comb.side[v])
    comb.change[2 * v] = degree - 2 * across - bonus if across > 0 else np.inf
    leaving = 2 * _weight_to(network, comb.tooth, v, own) - degree if own else 0.0
    least = np.inf
    for arc in range(network.first[v], network.first[v + 1]):
        t = comb.tooth[network.head[arc]]
        if t != own:
            change = leaving + (degree - 2 * _weight_to(network, comb.tooth, v, t) if t else 0.0)
            if change < least:
                least, comb.target[v] = change, t
    comb.change[2 * v + 1] = least - bonus
    for move in range(2 * v, 2 * v + 2):
        if comb.state[move] == UNLISTED and comb.change[move] < np.inf:
            comb.listed[listed], comb.state[move] = move, LISTED
            listed += 1
    return listed


@inline
def _relabel(comb: Comb, v: int, label: int) -> int:
    """A label is twice the tooth, plus the side. Returns the old one."""
    old = 2 * comb.tooth[v] + comb.side[v]
    comb.sizes[old] -= 1
    comb.sizes[label] += 1
    comb.tooth[v], comb.side[v] = label >> 1, label & 1
    return old


@helper
def tighten(network: Network, comb: Comb, patience: int) -> float:
    """Move nodes between the sets, each at most once, and go back to the best comb on the way.

    The comb must have been measured. No tooth loses its last node on either side. Of equal moves,
    the one beside the latest is made. Returns the change in the crossings.
    """
    listed = made = kept = NOUGHT
    total = least = 0.0
    for v in range(len(comb.side)):
        if comb.side[v] or comb.tooth[v]:
            listed = _rate(network, comb, v, listed, 0.0)
            for arc in range(network.first[v], network.first[v + 1]):
                if not (comb.side[network.head[arc]] or comb.tooth[network.head[arc]]):
                    listed = _rate(network, comb, network.head[arc], listed, 0.0)
    while made < kept + patience:
        best, change = -1, 1.0 + EPSILON
        for i in range(listed):
            move = comb.listed[i]
            if comb.change[move] < change and comb.state[move] == LISTED:
                t = comb.tooth[move >> 1]
                if t == 0 or comb.sizes[2 * t + comb.side[move >> 1]] > 1:
                    best, change = move, comb.change[move]
        if best < 0:
            break
        v, comb.state[best] = best >> 1, MADE
        side, t = comb.side[v], comb.tooth[v]
        label = 2 * comb.target[v] + side if best & 1 else 2 * t + 1 - side
        comb.journal[2 * made], comb.journal[2 * made + 1] = v, _relabel(comb, v, label)
        made, total = made + 1, total + change
        if total < least - 100 * EPSILON:
            kept, least = made, total
        for arc in range(network.first[v], network.first[v + 1]):
            listed = _rate(network, comb, network.head[arc], listed, made * EPSILON / 100)
    for i in range(made - 1, kept - 1, -1):
        _relabel(comb, comb.journal[2 * i], comb.journal[2 * i + 1])
    for i in range(listed):
        comb.state[comb.listed[i]] = UNLISTED
    return least
