"""One attempt at a problem: a first tour at once, then rounds of work as the plan directs."""

import math
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.problem import Problem
from fastga.run.checkpoint import State
from fastga.tsp.engine.arrays import Ints, Nodes
from fastga.tsp.engine.chained import Chain
from fastga.tsp.engine.construct import first_order
from fastga.tsp.engine.eax.evolution import Evolution
from fastga.tsp.engine.effort import Effort, start
from fastga.tsp.engine.held_karp import count_stops, optimal_order
from fastga.tsp.engine.skeleton import mend_long_edges
from fastga.tsp.engine.sweep import Sweep
from fastga.tsp.incumbent import Incumbent
from fastga.tsp.plan import DESCENT, MENDING, Method, Plan
from fastga.tsp.reduction import Reduction

GRACE = 0.025  # seconds for which set-up and the first descent go on, whatever the time limit


class View(NamedTuple):
    """Which costs an attempt works on. Most problems need only one attempt, on the default."""

    likeness: bool = False
    """Nearly symmetric costs are first taken as symmetric."""
    ceiling: float = 0.0
    """If the tour needs costs that were clipped as huge, they are next kept up to this size."""


class Attempt:
    """Searches the problem as `view` sees it, and gives its tours to `best`."""

    def __init__(
        self,
        problem: Problem,
        view: View,
        best: Incumbent,
        method: Method,
        team: Team,
        executor: Executor | None,
    ) -> None:
        self.view, self.best, self.monitor, self.method = view, best, best.monitor, method
        self.team, self.executor = team, executor
        self.round, best.cost, began = DESCENT, math.inf, self.monitor.seconds
        self.reduction = Reduction(problem, view.ceiling or None)
        # Building a first tour, or handing one back, cannot be cut short. Like the reduction they
        # take a few passes over the cities, so its time tells how much to keep in hand for them.
        self.reserve = self.monitor.seconds - began
        graph = self.reduction.graph
        self.plan = Plan(method, graph, team.size, remote=executor is not None)

    def run(self, initial: Ints | None, saved: State | None, spare: float = 0.0) -> str:
        """Search, leaving `spare` seconds of a time limit. Returns why it ended, unless stopped."""
        monitor, reduction = self.monitor, self.reduction
        self.spare = spare if spare < math.inf else 0.0
        if count_stops(reduction.graph) <= self.method.exact_stops:
            self.best.report(reduction, optimal_order(reduction.graph))
            return "optimal"
        patience = max(GRACE, monitor.time_limit / 4) if saved is None else math.inf
        reduction.prepare(self.team, self.stopped, lambda: monitor.seconds > patience)
        if self.stopped():
            self.best.report(reduction, reduction.to_order(initial))
            return "time_limit"

        effort = self.plan.effort(DESCENT, monitor.remaining)
        if saved is not None:
            self.round, self.plan.descent_seconds = int(saved["round"]), float(saved["descent"])
            order, effort = saved["began_with"], Effort(*saved["effort"].tolist())
        elif initial is not None:
            order = reduction.to_order(initial)
        else:
            order = first_order(reduction.graph, subkey(monitor.seed, DESCENT - 1))
        self.reserve /= 2
        while effort is not None:
            order, effort = self._do_round(order, effort, saved)
            saved = None
        return "converged"

    def stopped(self) -> bool:
        monitor = self.monitor
        if (
            self.round < 0
            and monitor.stop_reason in (None, "time_limit")
            and monitor.seconds < GRACE
        ):
            return False
        if monitor.remaining < self.reserve:
            monitor.stop("time_limit")
        return monitor.stopped()

    def misled(self) -> bool:
        """Whether the best tour uses costs so huge that they were clipped to keep the rest fine."""
        exact_to, best = self.reduction.exact_to, self.best
        return exact_to < math.inf and np.abs(best.problem.legs(best.tour)).max() > exact_to

    def _start(self, order: Nodes, effort: Effort) -> Chain | Evolution | Sweep:
        graph, key = self.reduction.graph, subkey(self.monitor.seed, self.round)
        if self.round == MENDING:
            return mend_long_edges(graph, order, effort, key, self.team)
        if effort.divides(graph):
            return Sweep(graph, order, effort, key, self.team, self.stopped, self.executor)
        return start(graph, order, effort, key, self.team, self.stopped)

    def _do_round(
        self, order: Nodes, effort: Effort, saved: State | None
    ) -> tuple[Nodes, Effort | None]:
        """Spend the effort on the order. Returns the new order and the next round's effort."""
        monitor, best, began, this_round = self.monitor, self.best, self.monitor.seconds, self.round
        run = self._start(order, effort)

        def report() -> None:
            fraction = run.fraction if this_round >= 0 else None
            best.report(self.reduction, run.best, run.lengths, fraction)

        def state() -> State:
            return run.state() | {
                "tour": best.tour,
                "cost": best.cost,
                **self.view._asdict(),
                "round": this_round,
                "descent": self.plan.descent_seconds,
                "began_with": order,
                "effort": np.array(effort, np.float64),
            }

        if saved is not None:
            run.restore(saved)
            best.cost = saved["cost"].item()
        elif this_round == DESCENT:
            report()
        while not run.done and not self.stopped():
            if run.step():
                report()
            monitor.save(state)
        if run.lengths[0] < best.cost:
            report()
        if this_round == DESCENT:
            busy = run.busy_seconds if isinstance(run, Sweep) else monitor.seconds - began
            self.plan.descent_seconds = max(self.plan.descent_seconds, busy)
        following = self._next_effort()
        monitor.save(state, final=following is None)
        return run.best.copy(), following

    def _next_effort(self) -> Effort | None:
        remaining = self.monitor.remaining - self.spare
        used_its_share = self.spare and remaining < self.spare / 10
        if self.stopped() or used_its_share or (self.round >= 0 and self.misled()):
            return None
        self.plan.unsatisfied = self.monitor.target is not None or self.best.length == math.inf
        if self.reduction.exact_to < math.inf and self.round < 0:
            remaining /= 2  # the rest may be needed on a coarser scale
        self.round += 1
        if self.round == MENDING and not self.plan.mends(remaining):
            self.round += 1
        return self.plan.effort(self.round, remaining)
