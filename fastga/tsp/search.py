"""The anytime search: a first tour at once, then rounds of work as the plan directs."""

import math
from concurrent.futures import Executor

import numpy as np

from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.run import Monitor
from fastga.run.checkpoint import State
from fastga.tsp.engine.arrays import Ints, Nodes
from fastga.tsp.engine.chained import Chain
from fastga.tsp.engine.construct import first_order
from fastga.tsp.engine.eax.evolution import Evolution
from fastga.tsp.engine.effort import Effort, start
from fastga.tsp.engine.held_karp import count_stops, optimal_order
from fastga.tsp.engine.skeleton import mend_long_edges
from fastga.tsp.engine.sweep import Sweep
from fastga.tsp.plan import EXACT_STOPS, Plan
from fastga.tsp.problem import Problem
from fastga.tsp.reduction import Reduction, obeys, orient

Run = Chain | Evolution | Sweep

DESCENT, MENDING = -2, -1  # the rounds that come before the plan's
GRACE = 0.025  # seconds for which set-up and the first descent go on, whatever the time limit


class Search:
    """Keeps the best tour in the user's terms, and reports to the monitor."""

    def __init__(
        self,
        problem: Problem,
        monitor: Monitor,
        executor: Executor | None = None,
        population: int | None = None,
        local_only: bool = False,
        exact_stops: int = EXACT_STOPS,
    ) -> None:
        self.problem, self.monitor, self.executor = problem, monitor, executor
        self.population, self.local_only, self.exact_stops = population, local_only, exact_stops
        self._tour: Ints = np.empty(0, np.int32)
        self._length: float = math.inf
        self._ceiling: float | None = None
        self._round, self._descent_seconds = DESCENT, 0.0

    def run(self, initial: Ints | None) -> Ints:
        """The best tour that the search finds, starting from `initial` if there is one."""
        problem, monitor = self.problem, self.monitor
        saved = monitor.resume(
            (*identity(problem), initial, "eax", self.population, self.local_only)
        )
        if initial is not None and obeys(problem, initial):
            self._offer(orient(problem, initial) if problem.closed else initial)
        if saved is not None:
            self._offer(saved["tour"])
            self._ceiling = float(saved["ceiling"]) or None
            self._round, self._descent_seconds = int(saved["round"]), float(saved["descent"])
        with Team(monitor.threads) as self._team:
            reason = self._search(initial, saved)
            if self._needs_coarser_scale():
                reason = self._search(self._tour, None)
        monitor.stop(reason)
        return self._tour

    def _search(self, initial: Ints | None, saved: State | None) -> str:
        began = self.monitor.seconds
        self._reduction = reduction = Reduction(self.problem, self._ceiling)
        # Building a first tour, or handing one back, cannot be cut short. Like the reduction they
        # take a few passes over the cities, so its time tells how much to keep in hand for them.
        self._reserve = self.monitor.seconds - began
        self._reported = math.inf
        if count_stops(reduction.graph) <= self.exact_stops:
            self._report(optimal_order(reduction.graph), np.zeros(1), 1.0)
            return "optimal"
        patience = max(GRACE, self.monitor.time_limit / 4) if saved is None else math.inf
        reduction.prepare(self._team, self._stopped, lambda: self.monitor.seconds > patience)
        if self._stopped():
            self._report(reduction.to_order(initial), np.zeros(1), None)
            return ""
        self._plan = Plan(
            nodes=len(reduction.graph.mate),
            threads=self._team.size,
            divisible=len(reduction.graph.points) > 0,
            has_target=self.monitor.target is not None,
            local_only=self.local_only,
            population=self.population,
        )
        order = self._first_order(initial) if saved is None else saved["began_with"]
        self._reserve /= 2
        while effort := self._next_effort() if saved is None else Effort(*saved["effort"].tolist()):
            order, saved = self._do_round(order, effort, saved), None
            if self._stopped() or self._needs_coarser_scale(probe=True):
                break
            self._round += 1
        return "converged"

    def _first_order(self, initial: Ints | None) -> Nodes:
        if initial is not None:
            return self._reduction.to_order(initial)
        return first_order(self._reduction.graph, subkey(self.monitor.seed, DESCENT - 1))

    def _next_effort(self) -> Effort | None:
        remaining = self.monitor.remaining
        if self._round == MENDING and not self._plan.mends(remaining, self._descent_seconds):
            self._round += 1
        if self._round < 0:
            return Effort()
        if self._reduction.exact_to < math.inf and self._ceiling is None and self._round == 0:
            remaining /= 2  # the rest may be needed on a coarser scale
        return self._plan.effort(self._round, remaining, self._descent_seconds)

    def _do_round(self, order: Nodes, effort: Effort, saved: State | None) -> Nodes:
        monitor, graph, began = self.monitor, self._reduction.graph, self.monitor.seconds
        key = subkey(monitor.seed, self._round)
        in_regions = self._plan.in_regions if saved is None else "wave" in saved
        run: Run
        if self._round == MENDING:
            run = mend_long_edges(graph, order, key, self._team)
        elif in_regions:
            run = Sweep(graph, order, effort, key, self._team, self._stopped, self.executor)
        else:
            run = start(graph, order, effort, key, self._team, self._stopped)
        if saved is not None:
            run.restore(saved)
            self._reported = saved["reported"].item()

        def state() -> State:
            return run.state() | {
                "tour": self._tour,
                "ceiling": self._ceiling or 0.0,
                "round": self._round,
                "reported": self._reported,
                "descent": self._descent_seconds,
                "began_with": order,
                "effort": np.array(effort, np.float64),
            }

        if not len(self._tour):
            self._report(run.best, run.lengths, None)
        while not run.done and not self._stopped():
            if run.step():
                self._report(run.best, run.lengths, run.fraction if self._round >= 0 else None)
            monitor.save(state)
        if self._round == DESCENT:
            busy = run.busy_seconds if isinstance(run, Sweep) else monitor.seconds - began
            self._descent_seconds = max(busy, 1e-6 * len(order))
        if run.lengths[0] < self._reported:
            self._report(run.best, run.lengths, None)
        following = (
            self._plan.effort(self._round + 1, monitor.remaining, self._descent_seconds)
            if self._round >= 0
            else True
        )
        monitor.save(state, final=self._stopped() or not following)
        return run.best.copy()

    def _needs_coarser_scale(self, probe: bool = False) -> bool:
        """Whether the best tour uses costs so huge that they were clipped to keep the rest fine."""
        exact_to = self._reduction.exact_to
        if exact_to == math.inf or self._ceiling is not None or self.monitor.stopped():
            return False
        legs = np.abs(self.problem.legs(self._tour))
        if (probe and self._round < 0) or legs.max() <= exact_to:
            return False
        if not probe:
            self._ceiling, self._round = 2 * sum(legs.tolist()), DESCENT
        return True

    def _stopped(self) -> bool:
        monitor = self.monitor
        graced = self._round < 0 and not monitor.stop_reason and monitor.seconds < GRACE
        if not graced and monitor.remaining < self._reserve:
            monitor.stop("time_limit")
        return not graced and monitor.stopped()

    def _offer(self, tour: Ints) -> None:
        length = self.problem.length(tour)
        if length < self._length or not len(self._tour):
            self._tour, self._length = tour, length

    def _report(self, order: Nodes, lengths: np.ndarray, fraction: float | None) -> None:
        """Record a generation; `lengths` are in the engine's units, and the first is `order`'s."""
        if lengths[0] < self._reported:
            self._reported = lengths[0]
            self._offer(self._reduction.to_tour(order))
        above = (lengths - lengths[0]).tolist()
        best, unit = float(self._length), self._reduction.unit
        scores = best, best + max(0, sum(above)) / len(above) / unit, best + max(above) / unit
        self.monitor.record(scores, self._tour.copy, fraction=fraction)


def identity(problem: Problem) -> tuple[object, ...]:
    """All that a checkpoint must share with the problem that resumes it."""
    route = problem.closed, problem.start, problem.end, problem.fixed_edges
    return problem.points, problem.matrix, problem.metric, *route
