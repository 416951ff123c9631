"""Shrink the groups that an LP's solution visits in one piece, to leave its fractional part."""

from typing import NamedTuple

import numpy as np

from fastga.jit import helper, kernel
from fastga.tsp.bounds.network import EPSILON, Network, new_network
from fastga.tsp.engine.arrays import Floats, Longs


class Shrunk(NamedTuple):
    network: Network
    group: Longs
    """Each original node's node in that network."""
    leader: Longs
    """One original node of each group."""


def shrink(support: Network, needed: Floats) -> Shrunk:
    """Merge the ends of each edge of weight 1 that a third node is joined to by weight 1 in all.

    That hides no violated cut (Padberg and Rinaldi 1990). A node v also merges once, unsafely,
    along an edge that weighs `needed[v]`. Node 0 stays alone, as it may be a region's outside.
    """
    n = len(needed)
    leader, weights = np.arange(n), np.zeros((2, n))
    _merge(support, needed, leader, np.full(n, -1), weights[0], weights[1])
    leads = leader == np.arange(n)
    group = (leads.cumsum() - 1)[leader]
    a, b = group[support.head], group[support.head[support.twin]]
    pairs, which = np.unique((a * n + b)[a < b], return_inverse=True)
    ends = np.stack(np.divmod(pairs, n), 1)
    totals = np.bincount(which, support.weight[a < b]).astype(float)
    return Shrunk(new_network(int(leads.sum()), ends, totals), group, leads.nonzero()[0])


@helper
def _spread(support: Network, leader: Longs, after: Longs, v: int, to: Floats, keep: float) -> None:
    """Add the weight from v's group to each other group. With a `keep` of 0, clear it."""
    while v >= 0:
        for arc in range(support.first[v], support.first[v + 1]):
            other = leader[support.head[arc]]
            to[other] = keep * (to[other] + support.weight[arc]) * (other != leader[v])
        v = after[v]


@helper
def _partner(
    support: Network, needed: Floats, leader: Longs, after: Longs, u: int, own: Floats, both: Floats
) -> int:
    """A group that u's may merge with, or 0. `own` has the weights from u's."""
    member = u
    while member >= 0:
        for arc in range(support.first[member], support.first[member + 1]):
            v = leader[support.head[arc]]
            if v and own[v] > needed[u]:
                needed[u] = np.inf
                return v
            if v and own[v] > 1 - EPSILON:
                safe, other = False, v
                _spread(support, leader, after, v, both, 1.0)
                while other >= 0:
                    for onward in range(support.first[other], support.first[other + 1]):
                        w = leader[support.head[onward]]
                        safe |= w != u and w != v and own[w] + both[w] > 1 - EPSILON
                    other = after[other]
                _spread(support, leader, after, v, both, 0.0)
                if safe:
                    return v
        member = after[member]
    return 0


@kernel
def _merge(
    support: Network, needed: Floats, leader: Longs, after: Longs, own: Floats, both: Floats
) -> None:
    """`after` links the members of a group, from its leader on."""
    changed = True
    while changed:
        changed = False
        for u in range(1, len(leader)):
            while leader[u] == u:
                _spread(support, leader, after, u, own, 1.0)
                v = _partner(support, needed, leader, after, u, own, both)
                _spread(support, leader, after, u, own, 0.0)
                if v == 0:
                    break
                last, leader[v], changed = v, u, True
                while after[last] >= 0:
                    last = after[last]
                    leader[last] = u
                after[last], after[u] = after[u], v
