"""Bound the cycles that obey some branches: solve, price, eliminate edges and cut, in rounds."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastga.tsp.bounds import params
from fastga.tsp.bounds.cuts import NO_CUTS, Cuts
from fastga.tsp.bounds.duals import Duals, dual_bound, reduced_costs
from fastga.tsp.bounds.lp import UNIT, Relaxation, Snapshot
from fastga.tsp.bounds.model import USELESS, Goal
from fastga.tsp.bounds.network import EPSILON, Network
from fastga.tsp.bounds.pricing import Pricer
from fastga.tsp.bounds.separation import Separator
from fastga.tsp.engine.arrays import Longs

RAY_DISTANCES = 4, 64, 1024  # in gaps: far enough to close one, and not so far as to overflow
PRICING_NOISE = int(2e-7 * UNIT)  # the LP would take no edge that saves less


class Setting(NamedTuple):
    """What all subproblems share."""

    pricer: Pricer
    base: Longs
    goal: Goal
    """Only cycles below its cutoff are looked for, so every bound is one on those alone."""
    stopped: Callable[[], bool]
    pool: Cuts = NO_CUTS


class Node(NamedTuple):
    bound: int
    start: Snapshot
    branch: Cuts = NO_CUTS
    complete: bool = False
    """Whether all edges but those of `start` have been eliminated."""


class Subproblem:
    def __init__(self, setting: Setting, node: Node, seed: int, combs: bool = True) -> None:
        self.setting, self.bound, self.complete = setting, node.bound, node.complete
        self.lp = Relaxation(setting.base, node.start, setting.stopped)
        self.lp.add_cuts(node.branch)
        self.separator = Separator(self.lp, setting.pool, seed, combs)
        self.duals: Duals | None = None
        """Of the LP's last optimum."""
        self.cycle: Longs | None = None
        """The LP's optimum, if that is a cycle."""
        self.fractional = False
        """Whether the rounds ended at an optimum that can be branched on."""
        self._tried_gap = np.inf

    def cut(self, rounds: int, least_gain: float, report: Callable[[int], object] = int) -> None:
        """Go on until no cut is violated, or so many rounds close under this share of the gap."""
        lp, (cutoff, tour_cost) = self.lp, self.setting.goal
        values = [-np.inf] * rounds
        while self.bound < cutoff and not self.setting.stopped():
            if not lp.solve():
                if self._refute():
                    continue
                return
            self.duals = lp.duals()
            priced = self._certify(self.duals, eliminate=self.separator.combs)
            report(self.bound)
            if self.bound >= cutoff or self.setting.stopped():
                return
            if priced and lp.value >= tour_cost - lp.n * PRICING_NOISE:
                return  # the LP is too coarse for these costs, and its branches would be no finer
            whole = (np.abs(lp.x - 0.5) > 0.5 - EPSILON).all()
            gain = lp.value - values[-rounds]
            values += [lp.value] * priced
            gap = min(cutoff - lp.value, params.WIDEST_GAP * abs(lp.value))
            stalled = priced and not whole and gain < least_gain * gap
            if stalled or not self.separator.add_cuts():
                self.cycle = _cycle(lp.support()) if whole else self.cycle
                if priced:
                    self.fractional = not whole
                    return

    def _certify(self, duals: Duals, eliminate: bool = False) -> bool:
        """Raise the bound by these values. Returns False if the LP lacked cheaper edges."""
        lp, (pricer, _, (cutoff, _), stopped, _) = self.lp, self.setting
        reduced = reduced_costs(lp.edges, lp.network, duals)
        bound, wanted = dual_bound(lp.edges, reduced, duals), np.empty((0, 2), np.int64)
        if not self.complete:
            if (offers := pricer.cheapest(duals, lp.network, params.PRICED, 0, stopped)) is None:
                return False
            bound, wanted = bound - offers.saving(), offers.ends(-PRICING_NOISE)
        self.bound, priced, gap = max(self.bound, bound), len(wanted) == 0, cutoff - bound
        if eliminate and 0 < gap < USELESS:
            # Taking an edge adds its reduced cost to the bound; leaving it out subtracts that.
            if (survivors := self._survivors(duals, gap, int((reduced < gap).sum()))) is not None:
                wanted, self.complete = survivors, True
            lp.fix_edges((reduced <= -gap) & (lp.x > 1 - EPSILON))
            lp.drop_edges((reduced >= gap) & (lp.x < EPSILON))
        if len(wanted):
            lp.add_edges(pricer.model.edges(wanted), at_one=not self.separator.combs)
        return priced

    def _survivors(self, duals: Duals, gap: int, listed: int) -> Longs | None:
        """All other edges that a cycle below the cutoff may have, if the LP has room for them."""
        lp, (pricer, _, _, stopped, _) = self.lp, self.setting
        if self.complete or gap > params.RETRY_GAP * self._tried_gap or listed == len(lp.x):
            return None
        self._tried_gap = gap
        offers = pricer.cheapest(duals, lp.network, params.MOST_SURVIVORS, gap, stopped)
        if offers is None or (offers.reduced[:, -1] < gap).any():
            return None
        ends = offers.ends(gap)
        return ends if listed + len(ends) / 2 <= params.COMPLETE_EDGES * lp.n else None

    def _refute(self) -> bool:
        """Prove that an infeasible LP holds no cycle, or give it edges. Returns whether it did."""
        gap = self.setting.goal.cutoff - self.bound + UNIT
        for duals in self.lp.duals_along_ray([gaps * gap for gaps in RAY_DISTANCES]):
            if not self._certify(duals) or self.bound >= self.setting.goal.cutoff:
                return True
        return False


def _cycle(support: Network) -> Longs:
    """The nodes from 0 on, where each has two edges and there is no subtour."""
    links, cycle = support.head.reshape(-1, 2).tolist(), [0, int(support.head[0])]
    while len(cycle) < len(links):
        cycle.append(sum(links[cycle[-1]]) - cycle[-2])
    return np.array(cycle)
