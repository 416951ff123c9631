"""The first plan. It breaks no rule, but it may leave stops unserved."""

import numpy as np

from fastga.jit.random import subkey
from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp.engine.arrays import NONE, Floats, Longs, Nodes
from fastga.tsp.solve import solve
from fastga.vrp import params
from fastga.vrp.annealer import STRICT, Annealer, Job
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.engine.instance import Instance, costs
from fastga.vrp.engine.savings import follow_links, join_ends
from fastga.vrp.plan import Plan, new_plan
from fastga.vrp.prepare import Model


def _has_long_routes(model: Model) -> bool:
    """Whether the routes are best made by the TSP solver."""
    instance, stops = model.instance, model.stops
    depots = instance.kinds[["start", "end"]]
    if instance.timed or instance.paired or (depots != depots[0]).any():
        return False
    routes = (instance.demand.sum(axis=0) / instance.capacity.min(axis=0).clip(1e-9)).max()
    if instance.longest:
        return bool(len(stops) >= params.TOUR_STOPS and routes <= model.fleet.sum() / 2)
    return bool(len(stops) >= params.TOUR_STOPS * max(1, 3 * routes))


def construct(problem: RoutingProblem, model: Model, annealer: Annealer, monitor: Monitor) -> Plan:
    """Routes from a tour or from savings if the rules allow, and the rest by insertion."""
    instance, stops = model.instance, model.stops
    plan = new_plan(stops[:0], [], [], stops)
    if _has_long_routes(model):
        around_depot = len(instance.points) and instance.points.shape[1] > 1
        if instance.longest and around_depot and instance.kinds[0].start < len(model.source):
            plan = _sweep(problem, model, monitor)
        else:
            seconds = monitor.remaining * params.TOUR_SHARE
            plan = _split(model, _tour(problem, model, monitor, stops, seconds))
    elif not (instance.timed or instance.paired or instance.longest):
        plan = _savings(model)
    plan = plan.dissolve(plan.surplus(model.fleet, plan.sizes))
    plan = plan.dissolve(annealer.broken_routes(plan))
    sites = instance.sites[plan.unserved]
    pending = plan.unserved[np.lexsort((-sites["remoteness"], sites["close"], -sites["prize"]))]
    spare = model.fleet - np.bincount(plan.kinds, minlength=len(model.fleet))
    scale = float(np.median(instance.sites["radius"][stops])) or 1.0
    job = Job(plan, spare.clip(0, len(pending)), STRICT, subkey(monitor.seed, 0), 0, scale, scale)
    built = annealer.run(
        job._replace(pending=pending), lambda: monitor.stop_reason == "interrupted"
    )
    # The last plan has the optional stops too, which are easier to drop than to add.
    return built.last.dissolve(annealer.broken_routes(built.last))


def _sweep(problem: RoutingProblem, model: Model, monitor: Monitor) -> Plan:
    """A tour of one sector around the depot for each vehicle (Gillett and Miller 1974).

    A sector's work is estimated by how far its stops are from their nearest neighbours.
    """
    instance, stops = model.instance, model.stops
    offsets = instance.points[stops, :2] - instance.points[instance.kinds[0].start, :2]
    angles = np.arctan2(*offsets.T)
    order = np.argsort(angles, kind="stable")
    widest = np.diff(angles[order], prepend=angles.max() - 2 * np.pi).argmax()
    stops = stops[np.roll(order, -widest)]
    work = np.cumsum(costs(instance, stops[:, None], instance.near[stops, :3]).sum(axis=1))
    kinds = np.repeat(np.arange(len(model.fleet)), model.fleet)
    borders = np.searchsorted(work, work[-1] * np.arange(1, len(kinds)) / len(kinds))
    seconds = monitor.remaining * params.TOUR_SHARE / len(kinds)
    tours = [_tour(problem, model, monitor, s, seconds) for s in np.split(stops, borders) if len(s)]
    return new_plan(np.concatenate(tours), list(map(len, tours)), kinds[: len(tours)], stops[:0])


def _tour(
    problem: RoutingProblem, model: Model, monitor: Monitor, stops: Nodes, seconds: float
) -> Nodes:
    """These stops in the order of a short tour from the depot."""
    instance, network = model.instance, problem.network
    if monitor.stop_reason == "interrupted" or len(stops) < 3:
        return stops
    places = np.append(stops, instance.kinds["start"][:1])
    places = places[places < len(model.source)]
    if len(instance.points):
        assert network.points is not None
        cities = Problem(network.points[model.source[places]], metric=network.metric)
    else:
        cities = Problem(matrix=instance.matrix[np.ix_(places, places)], zeros="free")
    limit = max(seconds, 0) if seconds < np.inf else None
    result = solve(cities, time_limit=limit, seed=monitor.seed, threads=monitor.threads)
    if result.stop_reason == "interrupted":
        monitor.stop("interrupted")
    tour = places[np.roll(result.tour, -int(result.tour.argmax()))]
    return tour[len(places) - len(stops) :]


def _split(model: Model, tour: Nodes) -> Plan:
    """Cut a tour where a vehicle is full or, to share the work, where its route reaches a limit."""
    instance, kind = model.instance, model.instance.kinds[0]
    kinds = np.repeat(np.arange(len(model.fleet)), model.fleet)
    along = np.append(0, np.cumsum(costs(instance, tour[:-1], tour[1:])))
    out, home = costs(instance, kind.start, tour) - along, along + costs(instance, tour, kind.end)
    loads = np.cumsum(np.pad(instance.demand[tour], ((1, 0), (0, 0))), axis=0)

    def cut(limit: float) -> Longs:
        ends = [0]
        for k in kinds:
            if (first := ends[-1]) == len(tour):
                break
            fits = (loads[first + 1 :] - loads[first] <= instance.capacity[k]).all(axis=1)
            fits &= out[first] + home[first:] <= limit
            ends.append(first + int(np.append(fits, False).argmin()))
        return np.diff(ends)

    low, high = 0.0, float(out.max() + home.max())
    for _ in range(20 if instance.longest else 0):
        middle = (low + high) / 2
        low, high = (low, middle) if cut(middle).sum() == len(tour) else (middle, high)
    sizes = cut(high)
    plan = new_plan(tour[: sizes.sum()], sizes, kinds[: len(sizes)], tour[sizes.sum() :])
    return plan.take(sizes > 0)._replace(unserved=plan.unserved)


def _savings(model: Model) -> Plan:
    """Each stop is given to the kind of vehicle that serves it most cheaply."""
    instance, stops, n = model.instance, model.stops, len(model.source)
    home, out, back = _homes(instance, model.fleet)
    tails, heads = np.repeat(stops, instance.near.shape[1]), instance.near[stops].ravel()
    saving = back[tails] + out[heads] - costs(instance, tails, heads)
    saving += instance.kinds["fixed_cost"][home[tails]]
    useful = np.flatnonzero((saving >= 0) & (home[tails] == home[heads]) & (tails != heads))
    order = useful[np.argsort(-saving[useful], kind="stable")]
    reversible = instance.symmetric and bool((out == back)[stops].all())
    links, far_end = np.full((n, 2), NONE, np.uint32), np.arange(n, dtype=np.uint32)
    loads, capacity = instance.demand.copy(), instance.capacity[home]
    join_ends(tails[order], heads[order], reversible, loads, capacity, links, far_end)
    is_end = links[stops] == NONE
    firsts = stops[is_end.any(axis=1) & (stops <= far_end[stops]) if reversible else is_end[:, 0]]
    plan = new_plan(np.empty_like(stops), np.zeros(len(firsts)), home[firsts], stops[:0])
    follow_links(firsts, links, plan.stops, plan.sizes)
    return plan


def _homes(instance: Instance, fleet: Longs) -> tuple[Longs, Floats, Floats]:
    """For each place, a kind of vehicle, and the costs from its start and to its end."""
    places = np.arange(len(instance.sites))
    home, (out, back) = np.zeros(len(places), np.int64), np.full((2, len(places)), instance.gap)
    for k in np.argsort(-instance.capacity[:, 0], kind="stable"):  # ties go to the largest
        kind = instance.kinds[k]
        there, onward = costs(instance, kind.start, places), costs(instance, places, kind.end)
        better = (there + onward < out + back) & (fleet[k] > 0)
        home[better], out[better], back[better] = k, there[better], onward[better]
    return home, out, back
