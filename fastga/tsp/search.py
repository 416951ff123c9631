"""The whole search: reduce the problem, build a tour, and run each phase that the budget plans."""

from concurrent.futures import Executor
from functools import partial

from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp import phases
from fastga.tsp.budget import Budget, Progress, Request
from fastga.tsp.checkpoint import Checkpoint, Position
from fastga.tsp.engine.arrays import Ints, Nodes
from fastga.tsp.engine.construct import greedy_order
from fastga.tsp.exact import optimal_tour
from fastga.tsp.formulations import formulations
from fastga.tsp.incumbent import Incumbent
from fastga.tsp.params import EXACT_STOPS
from fastga.tsp.phases import Workers
from fastga.tsp.reduction import Reduction, find_stops

STREAMS = {"construct": -3, "descend": -2, "long_edges": -1}  # of random draws; round r has r


def search(
    problem: Problem,
    monitor: Monitor,
    request: Request,
    initial: Ints | None = None,
    executor: Executor | None = None,
) -> Ints:
    """The best tour that is found, starting from `initial` if there is one."""
    best, stops, progress = Incumbent(problem, monitor, initial), find_stops(problem), Progress()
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
            progress = Progress(generations=progress.generations)
            progress, plan, order = checkpoint.position or (
                progress,
                formulation.next_plan(progress),
                _first_order(reduction, initial, monitor.seed),
            )
            while plan:
                workers = Workers(team, partial(formulation.stopped, not plan.is_round), executor)
                key = subkey(monitor.seed, STREAMS.get(plan.kind, progress.rounds))
                phase = phases.start(reduction.graph, order, plan, key, workers)
                checkpoint.follow(formulation, Position(progress, plan, order), phase)
                best.report_gain(reduction, phase)
                while not phase.done and not workers.stopped():
                    if phase.step():
                        best.report(reduction, phase.best, phase.lengths, phase.fraction)
                    checkpoint.save()
                best.report_gain(reduction, phase)
                order, progress = phase.best.copy(), progress.after(plan, phase)
                plan = None if workers.stopped() else formulation.next_plan(progress)
                checkpoint.save(final=plan is None)
            if formulation.stopped():
                break
            initial = best.tour
    reason = "generations" if progress.generations >= request.generations else "converged"
    monitor.stop("time_limit" if formulation.stopped() else reason)
    return best.tour


def _first_order(reduction: Reduction, initial: Ints | None, seed: int) -> Nodes:
    if initial is not None:
        return reduction.to_order(initial)
    return greedy_order(reduction.graph, subkey(seed, STREAMS["construct"]))
