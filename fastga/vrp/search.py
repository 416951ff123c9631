"""The whole search: construct a plan, anneal copies of it, and then breed them."""

import math

import numpy as np

from fastga.jit.threads import Team
from fastga.run import Monitor
from fastga.vrp import budget, checkpoint, params
from fastga.vrp.annealer import Weights
from fastga.vrp.budget import Pacing
from fastga.vrp.construct import construct
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.engine.instance import costs
from fastga.vrp.plan import Plan
from fastga.vrp.population import Member, Population
from fastga.vrp.prepare import Model, prepare

Routes = list[tuple[int, np.ndarray]]  # each one's kind of vehicle, and its stops


def search(problem: RoutingProblem, monitor: Monitor) -> Routes:
    """The best routes found. They break no rule, but may leave required stops out."""
    with Team(monitor.threads) as team:
        model = prepare(problem, team)
        population = Population(model, team, monitor)
        if (state := monitor.resume(problem.identity)) is None:
            plan = construct(problem, model, population.annealer(0), monitor)
            leg, weights = _scales(model, plan)
            population.members = [Member(plan, plan, weights)]
            pacing = Pacing(leg, began=monitor.seconds)
            _record(population, pacing)
        else:
            population.members, pacing = checkpoint.unpack(state)
        while not monitor.stopped() and (pacing.progress < 1 or monitor.time_limit < math.inf):
            monitor.save(lambda: checkpoint.pack(population.members, pacing))  # noqa: B023
            pacing = _generation(population, pacing)
            _record(population, pacing)
        monitor.save(lambda: checkpoint.pack(population.members, pacing), final=True)
    return _routes(model, population.ranked()[0].best)


def _generation(population: Population, pacing: Pacing) -> Pacing:
    model, monitor, members = population.model, population.monitor, population.members
    started, stops = monitor.seconds, len(model.stops)
    threads = monitor.threads if monitor.time_limit < math.inf else budget.PLANNED_THREADS
    total = budget.total_effort(stops, pacing, monitor.time_limit)
    routes = len(members[0].last.sizes)
    if monitor.generation == 1:  # the first has measured the speed
        # Long routes gain more from one slow annealing, unless they are to be evened out.
        slowness = 1 if model.instance.longest else budget.melting_point(stops, routes, False)
        members *= budget.population_size(stops, routes, total / slowness, threads)
    for m, member in enumerate(members):
        load = max(member.weights.load, _least_load_weight(member.best, pacing.leg))
        members[m] = member._replace(weights=member.weights._replace(load=load))
    cooling = params.COOLING_SHARE if len(members) > 1 else 1.0
    melting = budget.melting_point(stops, routes, model.instance.timed)
    hot, cold = budget.temperatures(pacing.leg, total * cooling / len(members) / stops, melting)
    if pacing.progress < cooling or len(members) == 1:
        regions = budget.regions(stops, routes, len(members), threads)
        jobs = regions * len(members)
        effort = budget.job_effort(total * cooling, jobs, total * (1 - pacing.progress))
        span = pacing.progress / cooling, (pacing.progress + jobs * effort / total) / cooling
        population.cool(regions, effort, hot, cold, span)
    else:
        jobs = budget.parents(len(members), (1 - pacing.progress) / (1 - cooling), threads)
        effort = budget.job_effort(4 * total, jobs, total * (1 - pacing.progress))
        population.breed(jobs, effort, pacing.leg, cold)
    return pacing.after(jobs * effort, total, started, monitor.seconds, monitor.time_limit)


def _least_load_weight(plan: Plan, leg: float) -> float:
    """Below what it costs to carry a demand from the depot, routes would merge without end."""
    legs, trips = params.LEAST_LOAD_WEIGHT
    return legs * leg + trips * max(plan.mean_cost, 0)


def _scales(model: Model, plan: Plan) -> tuple[float, Weights]:
    """A typical leg, to which temperatures are scaled, and weights to start from."""
    instance, stops = model.instance, model.stops
    if len(plan.stops) > 2 * len(plan.sizes) and not instance.timed:
        linked = np.diff(plan.owners) == 0
        tails, heads = plan.stops[:-1][linked], plan.stops[1:][linked]
    else:
        tails, heads = (
            np.repeat(stops, 3),
            instance.near[stops].take([0, 1, 2], 1, mode="clip").ravel(),
        )
    legs = np.abs(costs(instance, tails, heads))
    usable = (legs > 0) & (legs < instance.gap / 2)
    if not usable.any():
        return 1.0, Weights(1.0, 1.0)
    leg = float(np.minimum(legs[usable], 10 * np.median(legs[usable])).mean())
    times = instance.durations[tails, heads] if len(instance.durations) else legs * instance.pace
    pace = float(times[usable].sum() / legs[usable].sum()) or 1.0
    # Routes skip near stops to keep to windows, and to be full if the depot is far away.
    leg *= math.sqrt(min(max(plan.mean_cost / leg, 1), params.MOST_DETOUR))
    return leg, Weights(params.LOAD_WEIGHT * leg, params.TIME_WEIGHT / pace)


def _record(population: Population, pacing: Pacing) -> None:
    """A plan that leaves a required stop out has an infinite cost."""
    model, scores = population.model, [population.score(m.best) for m in population.members]
    values = np.array([math.inf if missing else cost for missing, cost, _ in scores])

    def solution() -> np.ndarray:
        routes = _routes(model, population.ranked()[0].best)
        return np.concatenate([np.empty(0, np.int32)] + [np.append(s, -1) for _, s in routes])[:-1]

    summary = values.min(), values.mean(), values.max()
    population.monitor.record(summary, solution, fraction=min(pacing.progress, 1))


def _routes(model: Model, plan: Plan) -> Routes:
    stops = np.split(model.source[plan.stops], plan.firsts[1:])
    return sorted(zip(plan.kinds.tolist(), stops, strict=False), key=lambda r: (r[0], r[1][0]))
