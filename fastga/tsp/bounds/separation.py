"""One round of cutting: find the cuts that an LP's solution violates, and add the best of them."""

import numpy as np

from fastga.tsp.bounds import params
from fastga.tsp.bounds.combs import find_combs
from fastga.tsp.bounds.cuts import NO_CUTS, SUBTOUR, Cuts, crossings, join
from fastga.tsp.bounds.lp import Relaxation
from fastga.tsp.bounds.network import Network
from fastga.tsp.bounds.subtours import find_subtours
from fastga.tsp.engine.arrays import Floats


def pooled(n: int, *parts: Cuts) -> Cuts:
    """The distinct cuts that hold for all tours, as many of the first as a pool has room for."""
    cuts = join(*parts)
    first = np.sort(np.unique(cuts.marks(), return_index=True)[1])
    first = first[~cuts.is_branch()[first]]
    sizes = cuts.bounds[cuts.sets[first + 1]] - cuts.bounds[cuts.sets[first]]
    return cuts.take(first[sizes.cumsum() <= params.POOL_NODES * n])


def slacks(support: Network, cuts: Cuts) -> Floats:
    return cuts.sum_by_cut(crossings(support, cuts)) - cuts.rhs


class Separator:
    """It reads a `pool` of cuts from other LPs, and keeps those that leave its own."""

    def __init__(self, lp: Relaxation, pool: Cuts, seed: int, combs: bool = True) -> None:
        self.lp, self.pool, self.combs = lp, pool, combs
        self.dropped, self._rng = NO_CUTS, np.random.default_rng(seed)

    def add_cuts(self) -> bool:
        """Returns whether any cut was violated."""
        lp, support = self.lp, self.lp.support()
        found = [find_subtours(support, lp.in_region)]
        if self.combs:
            known = [lp.cuts]
            for pool in (self.dropped, self.pool):
                slack = slacks(support, pool)
                found.append(pool.where(slack < -params.LEAST_VIOLATION))
                known.append(pool.take(slack.argsort()[: int(params.POOL_STARTS * lp.n)]))
            starts = join(*known)
            starts = starts.where(starts.rhs > 4)
            found.append(find_combs(support, starts, lp.in_region, params.SHRINKINGS, self._rng))
        cuts = self._best(support, join(*found))
        if len(cuts.rhs):
            gone = lp.drop_idle_cuts(params.IDLE_SOLVES[self.combs])
            if self.combs and len(gone.rhs):
                self.dropped = pooled(lp.n, gone, self.dropped)
            lp.add_cuts(cuts)
        return len(cuts.rhs) > 0

    def _best(self, support: Network, cuts: Cuts) -> Cuts:
        slack, sizes = slacks(support, cuts), np.diff(cuts.bounds[cuts.sets])
        distinct = np.unique(cuts.marks(), return_index=True)[1]
        distinct = distinct[slack[distinct] < -params.LEAST_VIOLATION / 2]
        order = distinct[(slack / sizes**params.SIZE_POWER)[distinct].argsort(kind="stable")]
        is_comb = cuts.rhs[order] != SUBTOUR
        most = params.ROUND_COMBS[0] + params.ROUND_COMBS[1] * self.lp.n
        return cuts.take(order[~is_comb | (is_comb.cumsum() <= most)])
