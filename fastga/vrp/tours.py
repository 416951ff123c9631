"""First routes from the TSP solver, where little but their length limits them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp.engine.arrays import Floats, Longs, Nodes
from fastga.tsp.solve import solve
from fastga.vrp import params
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.engine.instance import costs
from fastga.vrp.plan import Plan, new_plan
from fastga.vrp.prepare import Model

GOLDEN_SECTION = 0.618034  # its multiples spread evenly, however many of them are taken


def has_long_routes(model: Model) -> bool:
    """Whether the routes are best made by the TSP solver."""
    instance, stops = model.instance, model.stops
    depots = instance.kinds[["start", "end"]]
    if instance.timed or instance.paired or (depots != depots[0]).any():
        return False
    routes = (instance.demand.sum(axis=0) / instance.capacity.min(axis=0).clip(1e-9)).max()
    if instance.longest:
        return bool(len(stops) >= params.TOUR_STOPS and routes <= model.fleet.sum() / 2)
    return bool(len(stops) >= params.TOUR_STOPS * max(1, 3 * routes))


def from_tours(problem: RoutingProblem, model: Model, monitor: Monitor) -> Plan:
    """A tour of each vehicle's sector to share the work around a depot, or else one tour, split."""
    instance, stops = model.instance, model.stops
    tour = partial(_tour, problem, model, monitor)
    seconds = max(monitor.remaining, 0) * params.TOUR_SHARE
    around_depot = instance.points.shape[1] > 1 and instance.kinds[0].start < len(model.source)
    if not (instance.longest and around_depot):
        order = tour(stops, time_limit=seconds)
        if seconds < np.inf and _legs(model, order).max() > instance.gap / 2:
            order = tour(stops, time_limit=4 * seconds)  # annealing closes few of its gaps
        return _split(model, order)
    sectors = _sweep(model, monitor, partial(tour, population=2, generations=1))
    tours = [tour(sector, time_limit=seconds * len(sector) / len(stops)) for sector in sectors]
    kinds = np.repeat(np.arange(len(model.fleet)), model.fleet)[: len(tours)]
    return new_plan(np.concatenate(tours), list(map(len, tours)), kinds, stops[:0])


def _sweep(model: Model, monitor: Monitor, rough_tour: Callable[[Nodes], Nodes]) -> list[Nodes]:
    """Sectors around the depot (Gillett and Miller 1974) whose tours are about equally long.

    Annealing evens out neighbouring routes, but can hardly pass work along many. So the borders
    are moved by the lengths of rough tours, from as many first borders as there is time for.
    """
    instance, stops, kind = model.instance, model.stops, model.instance.kinds[0]
    angles = np.arctan2(*(instance.points[stops, :2] - instance.points[kind.start, :2]).T)
    order = np.argsort(angles, kind="stable")
    gaps = np.diff(angles[order], prepend=angles.max() - 2 * np.pi)
    stops, count = stops[np.roll(order, -gaps.argmax())], int(model.fleet.sum())
    work: Floats = np.zeros(len(model.source))  # each stop's estimated part of its tour
    work[stops] = costs(instance, stops[:, None], instance.near[stops, :3]).mean(axis=1)
    work += work.mean() / 100 or 1.0
    deadline = monitor.seconds + monitor.remaining * params.TOUR_SHARE
    encircled = gaps.max() < 2 * np.pi / count / 2
    best: list[Nodes] = []
    least = np.inf
    for turn in range(params.SWEEPS if encircled and deadline < np.inf else 1):
        turned = np.roll(stops, int(turn * GOLDEN_SECTION % 1 * len(stops) / count))
        for _ in range(params.SWEEP_ROUNDS):
            running = np.cumsum(work[turned])
            borders = np.searchsorted(running, running[-1] * np.arange(1, count) / count)
            sectors = [sector for sector in np.split(turned, borders) if len(sector)]
            if monitor.stopped() or monitor.seconds > deadline:
                return best or sectors
            lengths = np.empty(len(sectors))
            for k, sector in enumerate(map(rough_tour, sectors)):
                lengths[k] = _legs(model, sector).sum()
                work[sector] *= lengths[k] / work[sector].sum() or 1.0
            if (score := lengths.mean() + lengths.max()) < least:
                best, least = sectors, score
    return best


def _legs(model: Model, stops: Nodes) -> Floats:
    kind = model.instance.kinds[0]
    return costs(model.instance, np.append(kind.start, stops), np.append(stops, kind.end))


def _tour(
    problem: RoutingProblem, model: Model, monitor: Monitor, stops: Nodes, **budget: Any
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
    result = solve(cities, seed=monitor.seed, threads=monitor.threads, **budget)
    if result.stop_reason == "interrupted":
        monitor.stop("interrupted")
    tour = places[np.roll(result.tour, -int(result.tour.argmax()))]
    return tour[len(places) - len(stops) :]


def _split(model: Model, tour: Nodes) -> Plan:
    """Cut a tour at forbidden legs, where a vehicle is full and, to share the work, at a length."""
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
            ends.append(first + int(np.flatnonzero(np.append(True, fits))[-1]))
        return np.diff(ends)

    low, high = 0.0, min(float(out.max() + home.max()), instance.gap / 2)
    for _ in range(20 if instance.longest else 0):
        middle = (low + high) / 2
        low, high = (low, middle) if cut(middle).sum() == len(tour) else (middle, high)
    sizes = cut(high)
    plan = new_plan(tour[: sizes.sum()], sizes, kinds[: len(sizes)], tour[sizes.sum() :])
    return plan.take(sizes > 0)._replace(unserved=plan.unserved)
