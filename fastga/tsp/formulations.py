"""The costs that the engine is given. Most problems are searched once, on their own costs.

Nearly symmetric costs are first searched as symmetric. Costs that span too many magnitudes for the
engine's integers are searched with the huge ones clipped, and again on a coarser scale if the tour
needs those.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.tsp.budget import Budget, Progress, next_plan
from fastga.tsp.engine.arrays import Ints, Nodes
from fastga.tsp.engine.candidates import lacks_geometry
from fastga.tsp.engine.graph import tour_cost
from fastga.tsp.engine.groups import find_groups
from fastga.tsp.engine.patching import assignment_cost
from fastga.tsp.incumbent import Incumbent
from fastga.tsp.params import GRACE_SECONDS, PENALTY_TIME_SHARE, SMALL_NODES
from fastga.tsp.phases import Phase, Plan
from fastga.tsp.reduction import Reduction, Stops, find_stops
from fastga.tsp.reduction.symmetry import differs_by_rounding, symmetrise

FINER = 1024  # a ceiling that is so many times lower is worth another search
STREAMS = {"construct": -3, "descend": -2, "long_edges": -1}  # of random draws; round r has r


class Costs(NamedTuple):
    symmetrised: bool = False
    ceiling: float | None = None
    """The size up to which costs must not be clipped."""


class Position(NamedTuple):
    """Where a search stands when a phase starts. With no plan, it has ended."""

    progress: Progress
    plan: Plan | None
    order: Nodes


class Formulation:
    """One reduction of the problem, and its share of the time limit."""

    def __init__(self, costs: Costs, reduction: Reduction, best: Incumbent, budget: Budget) -> None:
        self.costs, self.reduction, self.best, self.monitor = costs, reduction, best, best.monitor
        graph = reduction.graph
        self._budget = budget._replace(nodes=len(graph.mate), has_points=len(graph.points) > 0)
        self.share, best.cost = 1.0, math.inf

    def stopped(self, grace: bool = False) -> bool:
        """Whether to stop now. With `grace`, a very short time limit is let run over.

        Handing a tour back cannot be cut short. It takes no longer than the reduction did.
        """
        monitor = self.monitor
        if monitor.stop_reason not in (None, "time_limit"):
            return True
        if grace and monitor.seconds < GRACE_SECONDS:
            return False
        return monitor.remaining < self.reduction.seconds

    def prepare(self, team: Team, resumed: bool) -> bool:
        """Find the candidate edges. Returns False if the search was stopped meanwhile."""
        monitor = self.monitor
        hurry = math.inf if resumed else max(GRACE_SECONDS, PENALTY_TIME_SHARE * monitor.time_limit)
        self.reduction.prepare(team, lambda: self.stopped(True), lambda: monitor.seconds > hurry)
        return not self.stopped(True)

    def key(self, kind: str, progress: Progress) -> int:
        return subkey(self.monitor.seed, STREAMS.get(kind, progress.rounds))

    def first_position(self, tour: Ints | None, generations: int) -> Position:
        """From this tour, or else a new one. So many generations have been bred before."""
        progress, reduction = Progress(generations=generations), self.reduction
        key = self.key("construct", progress)
        order = reduction.first_order(key) if tour is None else reduction.to_order(tour)
        return Position(progress, next_plan(self._budget, progress), order)

    def position_after(self, position: Position, phase: Phase) -> Position:
        (progress, plan, before), graph, order = position, self.reduction.graph, phase.best.copy()
        assert plan is not None
        cost = phase.lengths[0]
        progress = progress.after(plan, phase, gain=tour_cost(graph, before) - cost)
        if self.stopped(grace=not plan.is_round):
            return Position(progress, None, order)
        # Among many points, the long edges are worked on whether or not there are groups.
        groups_matter = len(graph.matrix) > 0 or (not progress.rounds and len(order) <= SMALL_NODES)
        budget = self._budget._replace(
            seconds=self._seconds_left(progress),
            spent=self.monitor.seconds,
            unsatisfied=self.monitor.target is not None or self.best.length == math.inf,
            grouped=groups_matter and find_groups(graph, order) is not None,
            non_geometric=len(graph.matrix) > 0 and lacks_geometry(graph),
            at_bound=graph.cheapest and cost <= assignment_cost(graph),
        )
        return Position(progress, next_plan(budget, progress), order)

    def _seconds_left(self, progress: Progress) -> float:
        allowed = self.share * self.monitor.time_limit
        seconds = allowed - self.monitor.seconds
        if self.share < 1 and seconds < allowed / 10:
            return 0
        if self.needs_rescaling():  # one round may yet avoid the clipped costs
            return 0 if progress.rounds else seconds / 2
        return seconds

    def needs_rescaling(self) -> bool:
        """Whether the best tour uses clipped costs, or is far too short for the scale."""
        if self.costs.ceiling is not None:
            return FINER * _ceiling(self.best) < self.costs.ceiling
        clipped, best = self.reduction.clipped_above, self.best
        return clipped < math.inf and np.abs(best.problem.legs(best.tour)).max() > clipped


def formulations(
    stops: Stops, best: Incumbent, budget: Budget, resumed: Costs | None
) -> Iterator[Formulation]:
    """Each formulation to search. What follows one depends on the tour that it leaves in `best`."""
    problem, costs = best.problem, resumed or Costs(symmetrised=True)
    seconds = math.inf if resumed else best.monitor.time_limit
    if costs.symmetrised and (mean := symmetrise(problem, seconds, budget.threads)):
        formulation = Formulation(costs, Reduction(mean, find_stops(mean)), best, budget)
        enough = differs_by_rounding(problem, mean)
        formulation.share = 1 if enough else 0.5
        yield formulation
        if enough and not formulation.needs_rescaling():
            return
    costs = costs._replace(symmetrised=False)
    while True:
        formulation = Formulation(costs, Reduction(problem, stops, costs.ceiling), best, budget)
        yield formulation
        if not formulation.needs_rescaling():
            return
        costs = Costs(ceiling=_ceiling(best))


def _ceiling(best: Incumbent) -> float:
    """A cost that no shorter tour can have."""
    assert best.problem.survey is not None
    legs = np.abs(best.problem.legs(best.tour)).tolist()
    return 2 * sum(legs) - len(legs) * best.problem.survey.lowest
