"""Selective route exchange (Nagata and Kobayashi 2010)."""

import numpy as np

from fastga.tsp.engine.arrays import Flags, Longs, Nodes
from fastga.vrp import params
from fastga.vrp.plan import Plan, join
from fastga.vrp.prepare import Model


def cross(model: Model, a: Plan, b: Plan, rng: np.random.Generator) -> tuple[Plan, Nodes, Nodes]:
    """Plan a, with some neighbouring routes of b in place of those that they overlap most.

    Returns the child, the stops that it has lost, and those of all the routes that have changed.
    If the parents have the same routes, the child is a, and the stops are those near a random one.
    """
    n = len(model.source)
    in_a, in_b = _owners(a, n), _owners(b, n)
    differing = np.flatnonzero((_adjacency(a, n) != _adjacency(b, n)) & (in_b < len(b.sizes)))
    if not len(differing) or not len(a.sizes):
        seed = rng.choice(model.stops)
        return a, a.stops[:0], np.append(model.instance.near[seed], seed)
    given = _choose_routes(a, b, in_a, in_b, int(in_b[rng.choice(differing)]), rng)
    gift = b.take(given)
    moved = np.zeros(n, bool)
    moved[gift.stops] = True
    overlap = np.bincount(in_a[gift.stops], minlength=len(a.sizes) + 1)[:-1]
    share = overlap / a.sizes
    rest = a._replace(
        stops=a.stops[~moved[a.stops]],
        sizes=a.sizes - overlap,
        unserved=a.unserved[~moved[a.unserved]],
    )
    replaced = share == 1
    replaced[np.argsort(-share, kind="stable")[: len(gift.sizes)]] = True
    replaced &= share > 0
    child = join([gift, rest.dissolve(replaced)])
    priority = np.append(np.ones(len(gift.sizes)), -share[~replaced])
    child = child.dissolve(child.surplus(model.fleet, priority))
    lost = child.unserved[in_a[child.unserved] < len(a.sizes)]
    changed = np.append(overlap > 0, False)[in_a] | moved
    changed[lost] = True
    return child, rng.permutation(lost), np.flatnonzero(changed).astype(np.uint32)


def _choose_routes(
    a: Plan, b: Plan, in_a: Longs, in_b: Longs, first: int, rng: np.random.Generator
) -> Flags:
    """Routes of b, each the one that best completes the routes of a that the others broke."""
    chosen = np.zeros(len(b.sizes), bool)
    chosen[first] = True
    most = rng.uniform(0, params.CHILD_STOPS)
    for _ in range(rng.integers(1, params.CHILD_ROUTES)):
        share = np.bincount(in_a[b.take(chosen).stops], minlength=len(a.sizes) + 1)
        share = np.append(share[:-1] / a.sizes, 0)
        fit = np.add.reduceat(share[in_a[b.stops]], b.firsts) / b.sizes * ~chosen
        if fit.max() == 0 or (chosen.sum() > 1 and b.sizes[chosen].sum() > most):
            break
        chosen[fit.argmax()] = True
    return chosen


def _owners(plan: Plan, places: int) -> Longs:
    """Each place's route; one past the last if it has none."""
    owners = np.full(places, len(plan.sizes))
    owners[plan.stops] = plan.owners
    return owners


def _adjacency(plan: Plan, places: int) -> Longs:
    """A sum of each stop's two neighbours in its route, which is the same in either direction."""
    sums, linked = np.zeros(places, np.int64), np.diff(plan.owners) == 0
    tails, heads = plan.stops[:-1][linked], plan.stops[1:][linked]
    sums[tails] += heads + 1
    sums[heads] += tails + 1
    return sums
