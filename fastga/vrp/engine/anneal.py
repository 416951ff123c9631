"""The search: ruin and recreate, and cross exchange, under simulated annealing.

It may break capacities and windows, at prices that it adapts so that it often breaks none. Only
plans that break none are remembered.
"""

import math

import numpy as np

from fastga.jit import inline, kernel
from fastga.tsp.engine.arrays import NONE, Node, Nodes
from fastga.vrp.engine.edits import set_aside
from fastga.vrp.engine.exchange import exchange
from fastga.vrp.engine.instance import Instance
from fastga.vrp.engine.reconnect import reconnect
from fastga.vrp.engine.recreate import recreate
from fastga.vrp.engine.ruin import complete_pairs, price_of_omitting, ruin
from fastga.vrp.engine.workspace import (
    UNSERVED,
    Workspace,
    change,
    keep,
    longest_route,
    note_if_best,
    pick,
    undo,
    uniform,
)

BATCH = 16  # iterations between updates of the temperature and the weights
BOLD = 0.3  # the share of iterations in which optional stops may cost more than their prizes
URGENT = 0.3  # the share that start at a missing stop or in a route that breaks a rule, at most


@inline
def _in_broken_route(work: Workspace) -> Node:
    """A random stop of a route that is overloaded or late. There must be one."""
    tally = work.tally[0]
    r = pick(tally, tally.routes)
    while work.routes[r].excess == 0 and work.routes[r].late == 0:
        r = r + 1 if r + 1 < tally.routes else 0
    stop = work.nodes[work.routes[r].start].next
    for _ in range(pick(tally, work.routes[r].size)):
        stop = work.nodes[stop].next
    return stop


@inline
def _choose_seed(instance: Instance, work: Workspace, focus: Nodes) -> Node:
    """A stop of the focus, or often one that keeps the plan from being an answer."""
    tally = work.tally[0]
    broken = tally.overloaded + tally.late
    if broken and uniform(tally) < URGENT * min(broken / 6, 1):
        stop = _in_broken_route(work)
        if stop < len(instance.sites):
            return stop
    i = pick(tally, len(focus))
    if tally.missing and uniform(tally) < URGENT:
        for _ in range(len(focus)):
            i = i + 1 if i + 1 < len(focus) else 0
            if work.nodes[focus[i]].route == UNSERVED and instance.sites[focus[i]].prize == np.inf:
                break
    return focus[i]


@inline
def _tolerance(instance: Instance, work: Workspace, seed: Node, temperature: float) -> float:
    """By how much a move around the seed may worsen the plan, drawn by Metropolis's rule."""
    return -temperature * instance.sites[seed].sparseness * math.log(1 - uniform(work.tally[0]))


@inline
def _settle(instance: Instance, work: Workspace, accepted: bool) -> None:
    if accepted:
        keep(instance, work)
        note_if_best(instance, work)
    else:
        undo(work)


@inline
def _exchanges(instance: Instance, work: Workspace, focus: Nodes, temperature: float) -> None:
    """The shorter the routes, the more these moves gain over ruin and recreate."""
    tally = work.tally[0]
    for _ in range(int(instance.moves.exchanges * max(tally.used, 1) / tally.stops)):
        seed = focus[pick(tally, len(focus))]
        tolerance = _tolerance(instance, work, seed, temperature)
        if exchange(instance, work, seed, tolerance):
            _settle(instance, work, change(instance, work) < tolerance)


@inline
def _step(instance: Instance, work: Workspace, seed: Node, tolerance: float, bold: float) -> None:
    """Recreate what is set aside, and keep the result unless it is worse by `tolerance`."""
    tally = work.tally[0]
    if instance.paired:
        complete_pairs(instance, work)
    if tally.exact:  # what the ruin took off the longest route counts in full
        tally.level = longest_route(instance, work)
    if tally.missing or tally.forgone:
        for i in range(tally.removed):
            if work.kept_nodes[work.removed[i]].route == UNSERVED:
                tolerance += price_of_omitting(instance, work, work.removed[i])
    # Under the triangle inequality a removal saves and an insertion costs, so a recreation can be
    # given up early. A plan that is already too dear shows that it does not hold here.
    allowance = tolerance - change(instance, work)
    hopeful = seed == NONE or tally.gapped > 0 or allowance < 0
    omitted = recreate(instance, work, np.inf if hopeful else allowance, bold)
    _settle(instance, work, seed == NONE or change(instance, work) + omitted < tolerance)


@inline
def _adapted(weight: float, broken: float, rate: float) -> float:
    """A weight rises if more routes break its rule than are tolerated, and falls if fewer do."""
    return min(weight * math.exp(rate * (min(broken, 10.0) - 1)), 1e200)


@kernel
def anneal(
    instance: Instance,
    work: Workspace,
    pending: Nodes,
    focus: Nodes,
    hot: float,
    cold: float,
    effort: int,
) -> None:
    """Insert the `pending` stops in order, then ruin around stops of the `focus` while cooling."""
    tally, moves = work.tally[0], instance.moves
    step, temperature, progress, tally.effort = -len(pending), hot, 0.0, 0
    while step < 0 or tally.effort < effort:
        if step % BATCH == 0 and step >= 0:
            rate, progress = (
                tally.agility * (tally.effort / effort - progress),
                tally.effort / effort,
            )
            temperature = hot * (cold / hot) ** progress
            tally.route_bonus = moves.route_bonus * temperature
            tally.load_weight = _adapted(
                tally.load_weight, tally.overloaded / tally.tolerated, rate
            )
            tally.time_weight = _adapted(tally.time_weight, tally.late / tally.tolerated, rate)
        if instance.longest and (step % BATCH == 0 or step < 0):
            tally.level = longest_route(instance, work) - tally.softness
        seed, bold, tolerance = np.uint32(NONE), 0.0, 0.0
        if step < 0:
            if work.nodes[pending[step]].route == UNSERVED:
                set_aside(work, pending[step])
            bold = tally.missing_weight if effort == 0 else 0.0
        else:
            if moves.exchanges:
                _exchanges(instance, work, focus, temperature)
            seed = _choose_seed(instance, work, focus)
            # Its cost grows with the length of a route, so its odds fall.
            if uniform(tally) * (150 + tally.stops / max(tally.used, 1)) < moves.reconnect:
                reconnect(instance, work, seed)
            if tally.touched_routes == 0 or uniform(tally) < 0.5:
                ruin(instance, work, seed)
            if tally.forgone and uniform(tally) < BOLD:
                bold = instance.sites[seed].radius * (1 / (1 - uniform(tally)) - 1)
            tolerance = _tolerance(instance, work, seed, temperature)
        _step(instance, work, seed, tolerance, bold)
        step += 1
