"""How the effort that there is time for is spent. Without a time limit, the clock has no part."""

import math
from typing import NamedTuple

from fastga.vrp import params

PLANNED_THREADS = 2  # with no time limit, whatever the real number, so that the result is the same
FIRST_RATE = 1e8  # effort a second, until it is measured


class Pacing(NamedTuple):
    leg: float
    """The cost of a typical leg."""
    began: float
    """When the first plan was ready."""
    progress: float = 0.0
    """The share of the budget that is spent."""
    rate: float = 0.0
    """The effort that all threads make in a second."""

    def after(self, effort: float, total: float, start: float, now: float, limit: float) -> Pacing:
        rate = effort / max(now - start, 1e-6)
        rate = (self.rate + rate) / 2 if self.rate else rate
        if limit == math.inf:
            return self._replace(progress=self.progress + effort / total, rate=rate)
        return self._replace(progress=(now - self.began) / max(limit - self.began, 1e-9), rate=rate)


def total_effort(stops: int, pacing: Pacing, time_limit: float) -> float:
    if time_limit < math.inf:
        return max((pacing.rate or FIRST_RATE) * (time_limit - pacing.began), 1)
    return params.DEFAULT_EFFORT * stops * min(0.2 + stops / 125, 1, (1000 / stops) ** 0.7)


def population_size(stops: int, routes: int, effort: float, threads: int) -> int:
    """As many as can each be annealed well, and enough to keep the threads busy."""
    affordable = 2 * math.sqrt(effort * params.COOLING_SHARE / params.MEMBER_EFFORT) / stops
    affordable = min(affordable, effort / params.SMALLEST_JOB / params.EPOCHS[1])
    if affordable < 3 and regions(stops, routes, 1, threads) >= min(threads, 2):
        return 1
    return max(2, threads * max(1, round(min(affordable, params.MOST_MEMBERS) / threads)))


def regions(stops: int, routes: int, members: int, threads: int) -> int:
    """For each member: enough for the threads, and small enough to stay in a core's cache."""
    each = math.ceil(threads / members)
    wanted = each * math.ceil(stops / params.REGION_STOPS / each)
    possible = routes // params.REGION_ROUTES
    return max(1, min(wanted, possible // each * each or possible))


def job_effort(stage: float, jobs: int, left: float) -> float:
    """Each job's part of a generation. The last ones are short, so that they end in time."""
    fewest, usual = (stage / epochs / jobs for epochs in params.EPOCHS)
    effort = min(max(usual, min(fewest, params.FAIR_JOB)), left / 2 / jobs)
    return min(max(effort, params.SMALLEST_JOB), params.JOB_EFFORT)


def parents(members: int, left: float, threads: int) -> int:
    """Ever fewer of the best, as the share of the time for breeding that is `left` falls."""
    return min(members, threads * max(1, math.ceil(members * left / threads)))


def temperatures(leg: float, effort: float, melting: float) -> tuple[float, float]:
    """The first and last, for this effort on each stop. A short run must keep more of its start."""
    hot = params.HOT * melting * min(effort / params.HOT_EFFORT, 1) ** params.HOT_POWER
    return leg * max(hot, params.COLD), leg * params.COLD * melting**0.4


def temperature(hot: float, cold: float, progress: float) -> float:
    """It falls geometrically, and at the very end to a tenth of `cold`."""
    progress = min(progress, 1)
    return hot * (cold / hot) ** progress * min(0.1 + (1 - progress) / params.QUENCH, 1)


def melting_point(stops: int, routes: int, timed: bool) -> float:
    """How much hotter it must be for many long routes to change their shapes."""
    factor = min(stops / max(routes, 1) / params.SHORT_ROUTE, routes / 3, params.MOST_MELTING)
    return params.TIMED_MELTING * max(factor, 1.0) ** 0.7 if timed else max(factor, 1.0)
