"""The whole search: reduce the problem, build a tour, and run each phase that the budget plans."""

from concurrent.futures import Executor
from functools import partial

from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp import phases
from fastga.tsp.budget import Budget, Progress, Request, next_plan
from fastga.tsp.checkpoint import Checkpoint, Position
from fastga.tsp.engine.arrays import Ints, Nodes
from fastga.tsp.engine.construct import greedy_order
from fastga.tsp.exact import optimal_tour
from fastga.tsp.formulations import formulations
from fastga.tsp.incumbent import Incumbent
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
        for formulation in formulations(stops, best, checkpoint.costs):
            reduction, budget = formulation.reduction, Budget(request, team.size, bool(executor))
            if not formulation.prepare(team, resumed=checkpoint.position is not None):
                best.report(reduction, reduction.to_order(initial))
                break
            progress, plan, order = checkpoint.position or (
                Progress(generations=progress.generations),
                next_plan(formulation.fill_in(budget, Progress()), Progress()),
                _first_order(reduction, initial, monitor.seed),
            )
            while plan:
                stopped = partial(formulation.stopped, grace=not plan.is_round)
                key = subkey(monitor.seed, STREAMS.get(plan.kind, progress.rounds))
                phase = phases.start(reduction.graph, order, plan, key, Workers(team, stopped, executor))
                checkpoint.follow(formulation, Position(progress, plan, order), phase)
                best.report_gain(reduction, phase)
                while not phase.done and not stopped():
                    if phase.step():
                        best.report(reduction, phase.best, phase.lengths, phase.fraction)
                    checkpoint.save()
                best.report_gain(reduction, phase)
                order, progress = phase.best.copy(), progress.after(plan, phase)
                plan = None if stopped() else next_plan(formulation.fill_in(budget, progress), progress)
                checkpoint.save(final=plan is None)
            initial = best.tour
            if formulation.stopped():
                break
    capped = progress.generations >= request.generations
    monitor.stop("time_limit" if formulation.stopped() else "generations" if capped else "converged")
    return best.tour


def _first_order(reduction: Reduction, initial: Ints | None, seed: int) -> Nodes:
    if initial is not None:
        return reduction.to_order(initial)
    return greedy_order(reduction.graph, subkey(seed, STREAMS["construct"]))
