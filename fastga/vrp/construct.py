"""The first plan. It breaks no rule, but it may leave stops unserved."""

import numpy as np

from fastga.jit.random import subkey
from fastga.run import Monitor
from fastga.tsp.engine.arrays import NONE, Floats, Longs
from fastga.vrp.annealer import STRICT, Annealer, Job
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.engine.instance import Instance, costs
from fastga.vrp.engine.savings import follow_links, join_ends
from fastga.vrp.plan import Plan, new_plan
from fastga.vrp.prepare import Model
from fastga.vrp.tours import from_tours, has_long_routes


def construct(problem: RoutingProblem, model: Model, annealer: Annealer, monitor: Monitor) -> Plan:
    """Routes from a tour or from savings if the rules allow, and the rest by insertion."""
    instance, stops = model.instance, model.stops
    plan = new_plan(stops[:0], [], [], stops)
    if has_long_routes(model):
        plan = from_tours(problem, model, monitor)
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
