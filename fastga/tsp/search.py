"""The whole search: reduce the problem, build a tour, and run each phase that the budget plans."""

from concurrent.futures import Executor
from functools import partial

from fastga.jit.threads import Team
from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp import phases
from fastga.tsp.budget import Budget, Request
from fastga.tsp.checkpoint import Checkpoint
from fastga.tsp.engine.arrays import Ints
from fastga.tsp.exact import optimal_tour
from fastga.tsp.formulations import formulations
from fastga.tsp.incumbent import Incumbent
from fastga.tsp.params import EXACT_STOPS
from fastga.tsp.phases import Workers
from fastga.tsp.reduction import find_stops


def search(
    problem: Problem,
    monitor: Monitor,
    request: Request,
    initial: Ints | None = None,
    executor: Executor | None = None,
) -> Ints:
    """The best tour that is found, starting from `initial` if there is one."""
    best, stops, generations = Incumbent(problem, monitor, initial), find_stops(problem), 0
    checkpoint = Checkpoint(best, request, initial)
    if len(stops.two_ended) <= EXACT_STOPS:
        best.offer(optimal_tour(problem, stops))
        best.record()
        monitor.stop("optimal" if stops.lossless else "converged")
        return best.tour

    with Team(monitor.threads) as team:
        budget = Budget(request, team.size, remote=executor is not None)
        for formulation in formulations(stops, best, budget, checkpoint.costs):
            reduction = formulation.reduction
            if not formulation.prepare(team, resumed=checkpoint.position is not None):
                best.report(reduction, reduction.to_order(initial))
                break
            position = checkpoint.position or formulation.first_position(initial, generations)
            while plan := position.plan:
                workers = Workers(team, partial(formulation.stopped, not plan.is_round), executor)
                key = formulation.key(plan.kind, position.progress)
                phase = phases.start(reduction.graph, position.order, plan, key, workers)
                checkpoint.follow(formulation, position, phase)
                best.report_gain(reduction, phase)
                while not phase.done and not workers.stopped():
                    if phase.step():
                        best.report(reduction, phase.best, phase.lengths, phase.fraction)
                    checkpoint.save()
                best.report_gain(reduction, phase)
                position = formulation.position_after(position, phase)
                checkpoint.save(final=position.plan is None)
            initial, generations = best.tour, position.progress.generations
            if formulation.stopped():
                break
    reason = "generations" if generations >= request.generations else "converged"
    monitor.stop("time_limit" if formulation.stopped() else reason)
    return best.tour
