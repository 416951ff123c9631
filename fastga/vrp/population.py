"""The members of the genetic algorithm, and its two kinds of generation."""

from typing import Any, NamedTuple

import numpy as np

from fastga.jit.threads import Team
from fastga.run import Monitor
from fastga.vrp import budget, params
from fastga.vrp.annealer import STRICT, Annealer, Job, Outcome, Weights
from fastga.vrp.crossover import cross
from fastga.vrp.partition import partition, share_spare
from fastga.vrp.plan import Plan, join
from fastga.vrp.prepare import Model

Span = tuple[float, float]


class Member(NamedTuple):
    best: Plan
    """It breaks no rule."""
    last: Plan
    """Where its annealing has got to."""
    weights: Weights


class Population:
    """Each generation draws on its own stream alone, so threads do not affect its outcome."""

    def __init__(self, model: Model, team: Team, monitor: Monitor) -> None:
        self.model, self.team, self.monitor = model, team, monitor
        self.members: list[Member] = []
        self._annealers: dict[int, Annealer] = {}

    def annealer(self, thread: int) -> Annealer:
        if thread not in self._annealers:
            self._annealers[thread] = Annealer(self.model)
        return self._annealers[thread]

    def score(self, plan: Plan) -> tuple[int, float, float]:
        return plan.score(self.model.instance)

    def ranked(self) -> list[Member]:
        return sorted(self.members, key=lambda member: self.score(member.best))

    def cool(self, regions: int, effort: float, hot: float, cold: float, span: Span) -> None:
        """Anneal every member over this `span` of the way from hot to cold, in so many regions."""
        agility = min(params.AGILITY * max(span[1] - span[0], 0.001), 2)
        settings: dict[str, Any] = {"agility": agility, "leeway": max(1 - span[0] / 0.95, 0)}
        rng, jobs, owners = self._stream(), [], []
        for m, member in enumerate(self.members):
            if span[0] > params.PERSISTENCE and self.score(member.best)[0]:
                # There may be no plan for all the stops, so improve the one that has the most.
                member = member._replace(last=member.best, weights=STRICT)
            start = hot * params.HOTTER ** (m % 2)
            first, last = (budget.temperature(start, cold, point) for point in span)
            parts = partition(self.model.instance, member.last, regions, rng)
            for part, spare in zip(parts, share_spare(self.model.fleet, parts, rng), strict=True):
                key = int(rng.integers(2**63))
                jobs.append(Job(part, spare, member.weights, key, effort, first, last, **settings))
                owners.append(m)
        outcomes = [Outcome(job.plan, None, job.weights) for job in jobs]

        def run(j: int, thread: int) -> None:
            if not self.monitor.stopped():
                outcomes[j] = self.annealer(thread).run(jobs[j])

        self.team.share(run, len(jobs))
        for m, member in enumerate(self.members):
            own = [outcome for outcome, owner in zip(outcomes, owners, strict=True) if owner == m]
            best = join([outcome.best or outcome.last for outcome in own])
            if not all(outcome.best for outcome in own):
                best = best.dissolve(self.annealer(0).broken_routes(best))
            weights = Weights(*np.exp(np.log([outcome.weights for outcome in own]).mean(axis=0)))
            self.members[m] = Member(
                min(member.best, best, key=self.score),
                join([outcome.last for outcome in own]),
                member.weights if jobs[owners.index(m)].weights is STRICT else weights,
            )

    def breed(self, parents: int, effort: float, leg: float, cold: float) -> None:
        """Give each of the best `parents` children for this effort. A better child replaces it."""
        self.members = self.ranked()
        mates = [member.best for member in self.members]
        taken = {self.score(mate) for mate in mates}
        streams = self._stream().spawn(parents)

        def run(m: int, thread: int) -> None:
            rng, (plan, _, weights), left = streams[m], self.members[m], effort
            while left > 0 and not self.monitor.stopped():
                mate = mates[(m + rng.integers(1, len(mates))) % len(mates)]
                job = self._child(plan, mate, weights, leg, rng)
                spent = min(job.effort, left if left > effort / 2 else effort)
                _, best, adapted = self.annealer(thread).run(job._replace(effort=spent, cold=cold))
                if best and self.score(best) < self.score(plan) and self.score(best) not in taken:
                    plan = best
                weights, left = weights if job.weights is STRICT else adapted, left - spent
            self.members[m] = Member(plan, plan, weights)

        self.team.share(run, parents)

    def _child(
        self, plan: Plan, mate: Plan, weights: Weights, leg: float, rng: np.random.Generator
    ) -> Job:
        """Cross two plans, and anneal only where the child differs from the first."""
        child, lost, focus = cross(self.model, plan, mate, rng)
        temperature = min(params.CHILD_HOT[0] / (1 - rng.random()), params.CHILD_HOT[1])
        return Job(
            child,
            share_spare(self.model.fleet, [child], rng)[0],
            STRICT if self.score(plan)[0] and rng.random() < 0.5 else weights,
            key=int(rng.integers(2**63)),
            effort=params.CHILD_EFFORT * len(focus),
            hot=leg * temperature,
            focus=focus,
            pending=lost,
            agility=params.CHILD_AGILITY,
            leeway=max(params.CHILD_LEEWAY, min(temperature, 1)),
        )

    def _stream(self) -> np.random.Generator:
        return np.random.default_rng([self.monitor.seed, self.monitor.generation])
