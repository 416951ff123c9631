"""Branch and cut (Padberg and Rinaldi 1991), on whether a set is crossed twice or more often."""

import heapq
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastga.jit.threads import Team
from fastga.tsp.bounds import params
from fastga.tsp.bounds.cuts import (
    AT_LEAST_FOUR,
    AT_MOST_TWICE,
    NO_CUTS,
    Cuts,
    crossings,
    join,
    single_sets,
)
from fastga.tsp.bounds.lp import UNIT, Relaxation
from fastga.tsp.bounds.model import Goal
from fastga.tsp.bounds.network import EPSILON
from fastga.tsp.bounds.separation import pooled
from fastga.tsp.bounds.subproblem import Node, Setting, Subproblem
from fastga.tsp.engine.arrays import Longs


class Outcome(NamedTuple):
    bound: int
    children: list[Node]
    cycle: Longs | None
    cuts: Cuts


class Tree:
    """The subproblems that are still open. Between them, they hold every cycle below the cutoff."""

    def __init__(self, setting: Setting, root: Node) -> None:
        self.setting, self._numbers = setting, itertools.count()
        self._open = [(root.bound, next(self._numbers), root)]
        self._abandoned = setting.goal.cutoff
        """The least bound of those that ended with neither a proof nor children."""

    @property
    def done(self) -> bool:
        return not self._open

    @property
    def bound(self) -> int:
        closed = min(self.setting.goal.cutoff, self._abandoned)
        return min(closed, self._open[0][0]) if self._open else closed

    def step(
        self, team: Team, report: Callable[[int], object], offer: Callable[[Longs], Goal]
    ) -> None:
        """Solve a wave of subproblems, which does not depend on the number of threads.

        The root's bounds go to `report`. `offer` takes a cycle, and returns the new goal.
        """
        wave, outcomes = self._next_wave(), {}

        def solve(job: int, member: int) -> None:
            _, number, node = wave[job]
            outcomes[job] = _solve(self.setting, node, number, int if number else report)

        team.share(solve, len(wave))
        for bound, children, cycle, _ in map(outcomes.__getitem__, range(len(wave))):
            if cycle is not None:
                self.setting = self.setting._replace(goal=offer(cycle))
            if not children:
                self._abandoned = min(self._abandoned, bound)
            for child in children:
                heapq.heappush(self._open, (bound, next(self._numbers), child))
        if self._open and self._open[0][0] >= self.setting.goal.cutoff:
            self._open.clear()
        if self._open:
            found, n = [outcomes[job].cuts for job in range(len(wave))], len(self.setting.base)
            self.setting = self.setting._replace(pool=pooled(n, *found, self.setting.pool))

    def _next_wave(self) -> list[tuple[int, int, Node]]:
        """Those with the lowest bounds or, when they would fill the memory, the newest."""
        size = min(params.WAVE, len(self._open))
        if len(self._open) * len(self.setting.base) <= params.OPEN_NODES:
            return [heapq.heappop(self._open) for _ in range(size)]
        self._open.sort(key=lambda entry: entry[1])
        wave, self._open = self._open[-size:], self._open[:-size]
        heapq.heapify(self._open)
        return wave


def _solve(setting: Setting, node: Node, number: int, report: Callable[[int], object]) -> Outcome:
    if node.bound >= setting.goal.cutoff or setting.stopped():
        return Outcome(node.bound, [], None, NO_CUTS)
    problem = Subproblem(setting, node, number)
    problem.cut(*(params.NODE_STALL if number else params.ROOT_STALL), report)
    lp, children = problem.lp, []
    cuts = join(lp.cuts, NO_CUTS if number else problem.separator.dropped)
    if problem.fractional:
        lp.drop_idle_cuts(1)
        start, chosen = lp.snapshot(), _choose_set(lp, setting.goal.cutoff)
        for rhs in (AT_MOST_TWICE, AT_LEAST_FOUR):
            branch = chosen._replace(rhs=np.array([rhs]))
            children.append(Node(problem.bound, start, branch, problem.complete))
    return Outcome(problem.bound, children, problem.cycle, cuts)


def _choose_set(lp: Relaxation, cutoff: int) -> Cuts:
    """Strong branching, among the edges and the cuts' sets that are crossed about three times."""
    fractional = (np.abs(lp.x - 0.5) <= 0.5 - EPSILON).nonzero()[0]
    x, cost = lp.x[fractional], lp.edges.cost[fractional]
    promise = np.minimum(x, 1 - x) * (cost - cost.min() + cost.std() + 1)
    ends = lp.edges.ends[fractional[np.argsort(-promise, kind="stable")[: params.TRIAL_EDGES]]]
    pairs = single_sets(2 * np.arange(len(ends) + 1), ends.ravel().astype(np.int32))

    sets = single_sets(lp.cuts.bounds, lp.cuts.nodes)
    off = np.abs(crossings(lp.support(), sets) - 3)
    distinct = sets.distinct()
    distinct = distinct[(off[distinct] < 0.9) & (np.diff(sets.bounds)[distinct] > 2)]
    trials = join(
        pairs, sets.take(distinct[off[distinct].argsort(kind="stable")[: params.TRIAL_SETS]])
    )

    value = lp.value
    gains = (lp.try_branches(trials) - value).clip(EPSILON * UNIT, max(cutoff - value, UNIT))
    return trials.take(np.argmax(gains.min(axis=1) ** 2 * gains.max(axis=1), keepdims=True))
