"""Divide a plan into regions of whole routes, which threads can anneal side by side."""

import numpy as np

from fastga.tsp.engine.arrays import NONE, Longs
from fastga.vrp.engine.instance import Instance, costs
from fastga.vrp.plan import Plan


def partition(instance: Instance, plan: Plan, count: int, rng: np.random.Generator) -> list[Plan]:
    """Up to `count` regions of about equal size, with other borders each time.

    A route lies where a random one of its stops does. Only costs are used, so a matrix will do.
    """
    if count == 1:
        return [plan]
    routes, mates = len(plan.sizes), instance.sites["mate"][plan.unserved]
    anchors = plan.stops[plan.firsts + rng.integers(plan.sizes)]
    unserved = np.where(mates == NONE, plan.unserved, np.minimum(plan.unserved, mates))
    anchors, items = np.unique(np.append(anchors, unserved), return_inverse=True)
    sizes = np.bincount(items, np.append(plan.sizes, np.ones(len(unserved))))

    def bisect(group: Longs, count: int) -> list[Longs]:
        if count == 1 or len(group) == 1:
            return [group]
        a, b = rng.choice(anchors[group], 2, replace=False)
        side = costs(instance, a, anchors[group]) - costs(instance, b, anchors[group])
        group, half = group[np.argsort(side, kind="stable")], count // 2
        running = np.cumsum(sizes[group])
        middle = 1 + int(np.abs(running[:-1] - running[-1] * half / count).argmin())
        return bisect(group[:middle], half) + bisect(group[middle:], count - half)

    groups, region = bisect(np.arange(len(anchors)), count), np.empty(len(anchors), np.int64)
    for k, group in enumerate(groups):
        region[group] = k
    region = region[items]
    return [
        plan.take(region[:routes] == k)._replace(unserved=plan.unserved[region[routes:] == k])
        for k in range(len(groups))
    ]


def share_spare(fleet: Longs, regions: list[Plan], rng: np.random.Generator) -> list[Longs]:
    """The unused vehicles that each region may take. A few will do, unless stops are unserved."""
    used = np.bincount(np.concatenate([region.kinds for region in regions]), minlength=len(fleet))
    count = len(regions)
    return [
        np.minimum((fleet - used + turn) // count, 4 + len(region.unserved) // 4)
        for turn, region in zip(rng.permutation(count), regions, strict=True)
    ]
