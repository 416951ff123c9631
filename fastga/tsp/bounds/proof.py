"""Raise the lower bound: by a quick ascent, by regions, by subtour cuts, then by branch and cut."""

import itertools
import math
import threading
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from fastga.jit.threads import Team
from fastga.tsp.bounds import params
from fastga.tsp.bounds.branching import Tree
from fastga.tsp.bounds.duals import Duals, ascend, dual_bound, reduced_costs
from fastga.tsp.bounds.lp import Snapshot
from fastga.tsp.bounds.model import Edges, Goal, Model, Units
from fastga.tsp.bounds.network import new_network
from fastga.tsp.bounds.params import Pass
from fastga.tsp.bounds.pricing import NO_LIMIT, Pricer
from fastga.tsp.bounds.regions import cheapest_edges, improve_regions, partition
from fastga.tsp.bounds.subproblem import Node, Setting, Subproblem
from fastga.tsp.engine.arrays import Longs
from fastga.tsp.incumbent import Incumbent


class Proof:
    """The bound goes to the monitor, and any shorter tour to `best`."""

    def __init__(self, best: Incumbent, team: Team) -> None:
        self.best, self.monitor, self.team = best, best.monitor, team
        self.model = model = Model(best.problem, best.tour)
        self.pricer, self.goal = Pricer(model), model.units.goal(best.tour)
        self.bound, self.duals = model.units.floor, Duals(np.zeros(model.n, np.int64))
        self.edges, self._rng = model.tour, np.random.default_rng(0)
        """Those that have been cheap at some time. The tour's come first."""
        self._thread, self._reported = threading.current_thread(), self.monitor.seconds
        self._pricing_seconds = 0.0
        self.outgrown = False
        """Whether the tour has become so much shorter that a new model would be far finer."""

    @property
    def proved(self) -> bool:
        return self.bound >= self.goal.cutoff

    def run(self, branch: bool) -> None:
        """Go as far as the subtour bound or, with `branch`, to the end."""
        n, in_space = self.model.n, len(self.model.space.points) > 0
        self._start()
        if large := in_space and n > params.REGIONS_FROM:
            self._improve_regions(params.SUBTOUR_PASSES)
        if (large or not branch) and (n <= params.WHOLE_NODES or not in_space) and not self._over():
            self._cut_subtours()
        if large and branch:
            self._improve_regions(_comb_passes(n))
        if branch and not self._over():
            tree = Tree(*self._root())
            while not (tree.done or self._over()):
                tree.step(self.team, self.report, self._offer)
                self.report(tree.bound)

    def report(self, bound: int) -> None:
        self.bound, monitor = min(max(self.bound, bound), self.goal.cutoff), self.monitor
        if self.proved and self.best.length == math.inf:
            monitor.bound = math.inf
        else:
            length = self.model.units.length(self.bound)
            monitor.bound = length if monitor.bound is None else max(monitor.bound, length)

    def stopped(self) -> bool:
        """From the caller's thread, this also keeps the callback and the progress bar informed."""
        due = self.monitor.seconds > self._reported + params.REPORT_SECONDS
        if due and threading.current_thread() is self._thread and not self.monitor.stopped():
            self.best.record()
            self._reported = self.monitor.seconds
        return self.monitor.stopped()

    def _offer(self, cycle: Longs) -> Goal:
        before = self.best.length
        self.best.consider(self.model.to_tour(cycle))
        if self.best.length < before:
            self.goal = min(self.goal, self.model.units.goal(self.best.tour))
            finer = Units(self.best.problem, self.best.tour).scale / self.model.units.scale
            self.outgrown = finer >= params.FINER
            self.best.record()
        return self.goal

    def _over(self) -> bool:
        return self.proved or self.outgrown or self.stopped()

    def _price(self, edges: Edges, count: int, limit: int, stopped: Callable[[], bool]) -> None:
        """Report the bound of `duals`. Keep these edges, and the cheapest others at each node."""
        began, duals = self.monitor.seconds, self.duals
        network = new_network(self.model.n, edges.ends)
        if (offers := self.pricer.cheapest(duals, network, count, limit, stopped)) is not None:
            reduced = reduced_costs(edges, network, duals)
            self.report(dual_bound(edges, reduced, duals) - offers.saving())
            self.edges = edges.plus(self.model.edges(offers.ends(limit)))
            self._pricing_seconds = self.monitor.seconds - began

    def _start(self) -> None:
        """The first bound, which may overrun a limit."""
        self.report(self.bound)
        model, monitor = self.model, self.monitor
        size = model.n if len(model.space.points) else model.n**2 / 100
        grace = monitor.seconds + params.GRACE_SECONDS[0] + params.GRACE_SECONDS[1] * size

        def late() -> bool:
            return self.stopped() and monitor.seconds > grace

        self._price(model.tour, params.FIRST_EDGES, NO_LIMIT, late)
        if not late():
            self.duals = ascend(self.edges, self.duals, params.ASCENT_PASSES)
            self._price(model.tour, params.CORE_EDGES, NO_LIMIT, late)

    def _improve_regions(self, passes: Iterable[Pass]) -> None:
        def stopped() -> bool:  # in time to price what has been found
            return self._over() or self.monitor.remaining < 1.5 * self._pricing_seconds

        if not stopped():
            self._price(self.edges, params.RESERVE_EDGES, NO_LIMIT, stopped)
        for plan in itertools.takewhile(lambda _: not stopped(), passes):
            regions = partition(self.model.space.points, plan.nodes, self._rng)
            essential = len(self.model.tour.cost)
            self.duals = improve_regions(
                regions, self.edges, essential, self.duals, plan, self.team, stopped
            )
            self._price(self.edges, params.PRICED, 0, self.stopped)

    def _root(self) -> tuple[Setting, Node]:
        """An LP on the tour's edges and the cheapest others."""
        edges, duals = self.edges, self.duals
        reduced = reduced_costs(edges, new_network(self.model.n, edges.ends), duals)
        core = cheapest_edges(reduced, self.model.n)
        core[: len(self.model.tour.cost)] = True
        setting = Setting(self.pricer, duals.nodes, self.goal, self.stopped)
        return setting, Node(self.bound, Snapshot(edges.take(core), duals.cuts))

    def _cut_subtours(self) -> None:
        whole = Subproblem(*self._root(), seed=0, combs=False)
        whole.cut(1, -math.inf, self.report)
        self.edges, self.duals = whole.lp.edges, whole.duals or self.duals


def _comb_passes(n: int) -> Iterator[Pass]:
    """Regions grow until they would be half of the whole."""
    size = float(params.COMB_REGION)
    while 2 * size < n:
        yield Pass(int(size), params.COMB_ROUNDS, combs=True)
        size *= params.REGION_GROWTH
