"""Before the search: prove, if it can be done quickly, that some stop can never be served."""

import numpy as np

from fastga.vrp.definition import TOLERANCE, RoutingProblem
from fastga.vrp.result import InfeasibleError
from fastga.vrp.vehicle import Kind

MOST_NAMED = 5
MOST_RELAXED = 3000  # places, among which rounded distances are searched for shorter ways
_REASONS = (
    "no vehicle can carry its demand",
    "no road leads to it, or none leads on to a vehicle's end",
    "no vehicle can reach it before it closes",
    "no vehicle can serve it and finish in time",
)


def check_reach(problem: RoutingProblem) -> None:
    """An error that names the required stops which no vehicle could serve even with no others."""
    first = np.flatnonzero(problem.is_stop & (problem.prize == np.inf))
    first = np.setdiff1d(first, problem.pairs[:, 1])
    mates = np.arange(len(problem))
    mates[problem.pairs[:, 0]] = problem.pairs[:, 1]
    network, kinds = problem.network, [kind for kind in problem.kinds if kind.number]
    # A detour may be quicker than the direct leg, unless that is an unrounded distance.
    detours = problem.durations is not None or not network.metric or network.costs.lazy
    detours |= network.integral and len(problem) <= MOST_RELAXED
    for shortest in (False, True)[: 1 + detours]:
        passed = np.zeros(len(first), int)
        for kind in kinds:
            hard = passed < len(_REASONS)
            if hard.any():
                tests = _tests_passed(problem, kind, first[hard], mates[first[hard]], shortest)
                passed[hard] = np.maximum(passed[hard], tests)
        first, passed = first[passed < len(_REASONS)], passed[passed < len(_REASONS)]
    if len(first):
        faults = [
            f"{problem.label(stop)}"
            + (f" with its delivery, {problem.label(mates[stop])}" if mates[stop] != stop else "")
            + f": {_REASONS[reason]}"
            for stop, reason in zip(first[:MOST_NAMED], passed, strict=False)
        ]
        raise InfeasibleError(
            listed(faults, len(first), "; "), np.union1d(first, mates[first]).tolist()
        )


def listed(texts: list[str], count: int, separator: str) -> str:
    """The first few of `count` things."""
    more = [f"and {count - len(texts):,} more"] if count > len(texts) else []
    return separator.join(texts + more)


def _tests_passed(
    problem: RoutingProblem, kind: Kind, first: np.ndarray, last: np.ndarray, shortest: bool
) -> np.ndarray:
    """How many of the reasons, in order, do not hold for a trip to `first` and on to `last`."""
    out = _times(problem, kind.start, first, shortest, False)
    home = _times(problem, kind.end, last, shortest, True)
    between = np.zeros(len(first)) if shortest else _known(problem.travel_times(first, last))
    (opening, closing), service = problem.windows.T, problem.service
    begin = np.maximum(kind.earliest + out, opening[first])
    then = np.maximum(begin + (first != last) * service[first] + between, opening[last])
    tests = [
        _within(problem.demand[first], np.array(kind.capacity)).all(axis=1),
        out + between + home < np.inf,
        _within(begin, closing[first]) & _within(then, closing[last]),
        _within(then + service[last] + home, np.array(kind.latest)),
    ]
    return np.cumprod(tests, axis=0).sum(axis=0)


def _times(
    problem: RoutingProblem, depot: int | None, stops: np.ndarray, shortest: bool, inward: bool
) -> np.ndarray:
    """From a depot to each stop, or `inward` to it: directly, or by Dijkstra's algorithm."""

    def row(place: int, others: np.ndarray) -> np.ndarray:
        return _known(problem.travel_times(*((others, place) if inward else (place, others))))

    if depot is None:
        return np.zeros(len(stops))
    if not shortest:
        return row(depot, stops)
    times, left = np.full(len(problem), np.inf), np.flatnonzero(problem.is_stop)
    place, leaving = depot, 0.0
    while len(left) and leaving < np.inf:
        times[left] = np.minimum(times[left], leaving + row(place, left))
        place = left[times[left].argmin()]
        left, leaving = left[left != place], times[place] + problem.service[place]
    return times[stops]


def _known(times: np.ndarray) -> np.ndarray:
    """Times are unknown only if no rule depends on them."""
    return np.where(np.isnan(times), 0, times)


def _within(values: np.ndarray, limits: np.ndarray) -> np.ndarray:
    return values <= limits + TOLERANCE * np.abs(limits)
