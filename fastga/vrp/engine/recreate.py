"""Recreate: insert the stops that were set aside, one by one, each where it costs least."""

import numpy as np

from fastga.jit import inline
from fastga.tsp.engine.arrays import NONE, insert
from fastga.vrp.engine.edits import insert_after
from fastga.vrp.engine.insertion import best_place
from fastga.vrp.engine.instance import Instance
from fastga.vrp.engine.pairs import best_places
from fastga.vrp.engine.ruin import price_of_omitting
from fastga.vrp.engine.workspace import UNSERVED, Workspace, pick, uniform

FAVOUR_EVERY = 16  # steps, of which one starts with a new route for a random kind of vehicle


@inline
def _sort_removed(instance: Instance, work: Workspace) -> None:
    """At random, or by demand, remoteness or window, with the odds of the paper."""
    tally = work.tally[0]
    order = pick(tally, 15 if instance.timed else 11)
    for i in range(tally.removed):
        stop = work.removed[i]
        site = instance.sites[stop]
        if order < 4:
            rank = uniform(tally)
        elif order < 8:
            rank = uniform(tally) * 1e-9 - instance.demand[stop, 0]
        elif order < 11:
            rank = site.remoteness if order == 10 else -site.remoteness
        else:
            rank = (
                site.close - site.open if order < 13 else site.open if order < 14 else -site.close
            )
        insert(work.removed, work.scratch, i + 1, stop, rank)


@inline
def recreate(instance: Instance, work: Workspace, allowance: float, boldness: float) -> float:
    """Greedy insertion with blinks (Christiaens and Vanden Berghe 2020).

    Returns the price of the stops that it leaves out, or infinity as soon as it has spent more
    than the `allowance`. Optional stops may be worth a visit only together, so a stop may cost
    `boldness` more than its prize, less what the stops before it have so taken.
    """
    tally, omitted = work.tally[0], 0.0
    rich = instance.timed or instance.longest or work.room.shape[1] > 1
    _sort_removed(instance, work)
    # A vehicle that is dearer for one stop may be cheaper for many, which greedy insertion misses.
    kinds, favoured = len(instance.kinds), -1
    if kinds > 1 and pick(tally, FAVOUR_EVERY) == 0:
        favoured = pick(tally, kinds)
    for i in range(tally.removed):
        stop = work.removed[i]
        mate, prize = instance.sites[stop].mate, price_of_omitting(instance, work, stop)
        bold = prize + boldness if instance.sites[stop].prize < np.inf else prize
        limit = min(bold, allowance)
        if instance.paired:
            price, a, b = best_places(instance, work, stop, limit, favoured)
            a = b if mate == NONE else a
        elif rich:
            price, a = best_place(instance, work, stop, limit, favoured, True)
            b = a
        else:
            price, a = best_place(instance, work, stop, limit, favoured, False)
            b = a
        favoured = -1
        if a == NONE:
            if prize >= allowance:
                return np.inf
            work.nodes[stop].route = work.nodes[stop if mate == NONE else mate].route = UNSERVED
            price, omitted = prize, omitted + prize
        else:
            for _ in range(1 if mate == NONE else 2):
                insert_after(instance, work, stop, a)
                stop, a = mate, stop if a == b else b
        allowance, boldness = allowance - price, boldness - max(price - prize, 0.0)
    return omitted
