"""One round of cutting: find the cuts that an LP's solution violates, and add the best of them."""

import numpy as np

from fastga.tsp.bounds import params
from fastga.tsp.bounds.combs import find_combs
from fastga.tsp.bounds.cuts import AT_LEAST_FOUR, NO_CUTS, SUBTOUR, Cuts, crossings, join
from fastga.tsp.bounds.lp import UNIT, Relaxation
from fastga.tsp.bounds.network import EPSILON, Network
from fastga.tsp.bounds.subtours import find_subtours
from fastga.tsp.engine.arrays import Floats


def pooled(n: int, *parts: Cuts) -> Cuts:
    """The distinct cuts that hold for all tours, as many of the first as a pool has room for."""
    cuts = join(*parts)
    first = np.sort(cuts.distinct())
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
        self._value, self._plateau = -np.inf, 0

    def add_cuts(self) -> bool:
        """Returns whether any cut was violated."""
        lp, support = self.lp, self.lp.support()
        found = [find_subtours(support, lp.in_region)]
        if self.combs:
            known = [lp.cuts]
            for pool in (pool for pool in (self.dropped, self.pool) if len(pool.rhs)):
                slack = slacks(support, pool)
                found.append(pool.where(slack < -params.LEAST_VIOLATION))
                known.append(pool.take(slack.argsort()[: int(params.POOL_STARTS * lp.n)]))
            starts = join(*known)
            starts = starts.where(starts.rhs > AT_LEAST_FOUR)
            found.append(find_combs(support, starts, lp.in_region, self._rng, lp.stopped))
        cuts = self._best(support, join(*found))
        if len(cuts.rhs):
            level = abs(lp.value - self._value) < EPSILON * UNIT * lp.n
            self._value, self._plateau = lp.value, (self._plateau + 1) * level
            patience = params.IDLE_SOLVES[self.combs] + self._plateau // params.PLATEAU_ROUNDS
            gone = lp.drop_idle_cuts(patience)
            if self.combs and len(gone.rhs):
                self.dropped = pooled(lp.n, gone, self.dropped)
            lp.add_cuts(cuts)
        return len(cuts.rhs) > 0

    def _best(self, support: Network, cuts: Cuts) -> Cuts:
        slack, sizes = slacks(support, cuts), np.diff(cuts.bounds[cuts.sets])
        distinct = cuts.distinct()
        distinct = distinct[slack[distinct] < -params.LEAST_VIOLATION / 2]
        order = distinct[(slack / sizes**params.SIZE_POWER)[distinct].argsort(kind="stable")]
        is_comb = cuts.rhs[order] != SUBTOUR
        most = params.ROUND_COMBS[0] + params.ROUND_COMBS[1] * self.lp.n
        return cuts.take(order[~is_comb | (is_comb.cumsum() <= most)])
