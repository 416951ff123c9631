"""One thread's jobs: take up some routes, anneal them, and hand them back."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fastga.tsp.engine.arrays import Flags, Longs, Nodes
from fastga.vrp import params
from fastga.vrp.engine.anneal import anneal
from fastga.vrp.engine.instance import costs
from fastga.vrp.engine.transfer import list_routes, load
from fastga.vrp.engine.workspace import FOREIGN, UNSERVED, new_workspace
from fastga.vrp.plan import Plan
from fastga.vrp.prepare import Model

_CHUNK = 2000  # stops that are inserted between looks at the clock
_NOTHING = np.empty(0, np.uint32)


class Weights(NamedTuple):
    """The price of a unit of excess load, and of a unit of time warp."""

    load: float
    time: float


STRICT = Weights(1e200, 1e200)


class Job(NamedTuple):
    plan: Plan
    spare: Longs
    """The number of further vehicles of each kind that it may use."""
    weights: Weights
    key: int
    effort: float = 0
    hot: float = 1.0
    cold: float = 1.0
    focus: Nodes | None = None
    """The stops around which to ruin, if not all."""
    pending: Nodes = _NOTHING
    """Unserved stops to insert first."""
    agility: float = 0.0
    """How fast the weights adapt."""
    leeway: float = 0.0
    """From 1 at the start of an annealing to 0 at its end: how far it may stray from the rules."""


class Outcome(NamedTuple):
    last: Plan
    best: Plan | None
    """Of the plans that break no rule."""
    weights: Weights


def _shortest_route(model: Model) -> float:
    """What any route costs at least, unless some legs between stops are negative."""
    instance, stops = model.instance, model.stops
    return min(
        kind.fixed_cost
        + costs(instance, kind.start, stops).min()
        + costs(instance, stops, kind.end).min()
        for kind in instance.kinds
    )


class Annealer:
    def __init__(self, model: Model) -> None:
        self.instance = model.instance
        self._has_prizes = bool((model.instance.sites["prize"][model.stops] < np.inf).any())
        self.work = new_workspace(model.instance, int(model.fleet.sum()))
        self._shortest_route = _shortest_route(model) if model.instance.longest else 0.0

    def run(self, job: Job, abandoned: Callable[[], bool] = bool) -> Outcome:
        instance, work, tally = self.instance, self.work, self.work.tally[0]
        members = job.plan.members
        self._load(job.plan, members, job.spare)
        tally.key, tally.draws = job.key, 0
        tally.load_weight, tally.time_weight = job.weights
        tally.agility = job.agility
        tally.prize_weight = 1 + params.PRIZE_BONUS * max(2 * job.leeway - 1, 0)
        tally.tolerated = params.TOLERATED[0] + params.TOLERATED[1] * job.leeway
        tally.tolerated += params.TOLERATED_SHARE * len(job.plan.sizes) * job.leeway**3
        # A forbidden leg can be a step towards serving a stop, but in the end it is worse.
        tally.missing_weight = instance.gap * (20 if job.leeway > 0.3 else 1 / 4)
        if instance.longest:
            self._soften(job, members)
        focus = members if job.focus is None else job.focus
        *earlier, last = np.split(job.pending, range(_CHUNK, len(job.pending), _CHUNK))
        for pending in earlier:
            if not abandoned():
                anneal(instance, work, pending, focus, job.hot, job.cold, 0)
        anneal(instance, work, last, focus, job.hot, job.cold, int(job.effort))
        weights = Weights(float(tally.load_weight), float(tally.time_weight))
        plan, best = self._read(members, False), None
        if tally.best_missing <= len(members):
            # Worked out afresh, so that no rounding error of the search is in the verdict.
            self._load(self._read(members, True), members, job.spare[:0])
            best = None if self._broken().any() else self._read(members, False)
        work.nodes["route"][members] = FOREIGN
        return Outcome(plan, best, weights)

    def _soften(self, job: Job, members: Nodes) -> None:
        """Set how `strain` weighs routes against the longest.

        A fixed cost or a far depot lengthens all routes alike, so it must neither blur their
        differences nor make it pay to leave a vehicle idle.
        """
        instance, tally = self.instance, self.work.tally[0]
        radii = instance.sites["radius"][members]
        longest = job.plan.lengths[job.plan.lengths < instance.gap / 2].max(initial=job.hot)
        spread = radii[radii < instance.gap / 2].sum() / max(tally.routes, 1) or longest
        tally.overhead = max(self._shortest_route - spread, 0)
        share = params.SOFTNESS[0] * params.SOFTNESS[1] ** job.leeway
        # Only the longest route itself can be weighed against prizes, but it guides the rest badly.
        tally.exact = self._has_prizes and job.key % 2 == 0
        tally.softness = min(longest, spread) * share * (1e-6 if tally.exact else 1)

    def broken_routes(self, plan: Plan) -> Flags:
        self._load(plan, plan.stops, plan.sizes[:0])
        self.work.nodes["route"][plan.stops] = FOREIGN
        return self._broken()

    def _load(self, plan: Plan, members: Nodes, spare: Longs) -> None:
        kinds = np.concatenate((plan.kinds, np.repeat(np.arange(len(spare)), spare)))
        sizes = np.zeros(len(kinds), np.int64)
        sizes[: len(plan.sizes)] = plan.sizes
        load(self.instance, self.work, members, plan.stops, sizes, kinds)

    def _broken(self) -> Flags:
        routes = self.work.routes[: self.work.tally[0].routes]
        gapped = routes["length"] > self.instance.gap / 2
        return (routes["excess"] > 0) | (routes["late"] > 0) | gapped

    def _read(self, members: Nodes, best: bool) -> Plan:
        """The lengths and the unserved stops are those of the present plan."""
        routes = self.work.routes[: self.work.tally[0].routes]
        stops, sizes = np.empty(len(members), np.uint32), np.empty(len(routes), np.int64)
        count = list_routes(self.work, best, stops, sizes)
        used = sizes > 0
        kinds, lengths = routes["kind"][used].astype(np.int64), routes["length"][used]
        unserved = members[self.work.nodes["route"][members] == UNSERVED]
        return Plan(stops[:count], sizes[used], kinds, lengths, unserved)
