"""The peers for vehicle routes, and a routing problem in the integers that they count in."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from fastga.comparison.peers import libraries
from fastga.comparison.peers.protocol import Peer
from fastga.comparison.trials import Answer
from fastga.limits import check_matrix_size
lazy from fastga.vrp import RoutingProblem

ENDLESS = 2**40  # a cost, a time or a capacity beyond all others, whose sums still fit in 64 bits
# Numbers that no power of ten makes whole are scaled to so many digits after the first. With more,
# an edge could cost more than PyVRP's highest penalty for a unit of load.
DIGITS = 4
NOISE = 1e-6  # of a unit


def in_integers(problem: RoutingProblem) -> libraries.Fleet:
    """Times and loads are rounded against the plan, so that one that fits them fits the problem.

    One more place, at no cost from any other, is the depot of a route that has no start or no end.
    A required stop has a prize of -1.
    """
    if problem.objective == "longest":
        raise ValueError("this solver minimises the total cost, not the longest route")
    check_matrix_size(n := len(problem))
    places, kinds = np.arange(n), problem.kinds
    costs = problem.costs(places[:, None], places)
    if costs.min() < 0:
        raise ValueError("this solver takes no negative costs")
    times = np.zeros((n, n))
    if problem.has_times:
        times = problem.travel_times(places[:, None], places)
    service, origin = problem.service * problem.is_stop, min(kind.earliest for kind in kinds)
    windows = (problem.windows - origin).clip(0)
    shifts = np.array([(kind.earliest, kind.latest) for kind in kinds]) - origin
    fixed, capacities = [kind.fixed_cost for kind in kinds], [kind.capacity for kind in kinds]
    cost, time = _counter(costs, problem.prize, fixed), _counter(times, service, windows, shifts)
    load = _counter(problem.demand, capacities)

    def spans(ends: np.ndarray) -> np.ndarray:
        return np.column_stack([time(ends[:, 0], _up), time(ends[:, 1], _down)])

    ends = [[n if end is None else end for end in (kind.start, kind.end)] for kind in kinds]
    depots = sorted({end for both in ends for end in both})
    rows = zip(kinds, load(capacities, _down), ends, cost(fixed), spans(shifts), strict=True)
    most, extra = int(problem.is_stop.sum()), int(n in depots)
    fleet = {
        "costs": cost(costs),
        "times": time(times, _up),
        "service": time(service, _up),
        "windows": spans(windows),
        "demand": load(problem.demand, _up),
        "prize": np.where(problem.prize == np.inf, -1, cost(problem.prize)),
    }
    for name, array in fleet.items():
        square = name in ("costs", "times")
        fleet[name] = np.pad(array, [(0, extra), (0, extra * square)][: array.ndim])
    return fleet | {
        "singles": np.setdiff1d(np.flatnonzero(problem.is_stop), problem.pairs).tolist(),
        "pairs": problem.pairs.tolist(),
        "depots": depots,
        "kinds": [
            (int(min(kind.number, most)), capacity.tolist(), *both, int(price), shift.tolist())
            for kind, capacity, both, price, shift in rows
        ],
    }


def one_vehicle(costs: np.ndarray) -> libraries.Fleet:
    """A tour as the route of one vehicle from place 0."""
    n, zeros = len(costs), np.zeros(len(costs), int)
    places = {"service": zeros, "demand": zeros[:, None], "prize": zeros - 1}
    places |= {"costs": costs, "times": 0 * costs, "windows": np.tile([0, ENDLESS], (n, 1))}
    kinds = [(1, [0], 0, 0, 0, [0, ENDLESS])]
    return places | {"singles": list(range(1, n)), "pairs": [], "depots": [0], "kinds": kinds}


def _up(values: np.ndarray) -> np.ndarray:
    return np.ceil(values - NOISE)


def _down(values: np.ndarray) -> np.ndarray:
    return np.floor(values + NOISE)


def _counter(*arrays: Any) -> Callable[..., np.ndarray]:
    """A function that counts such values in one unit. The first array tells their usual size."""
    finite = [values[np.isfinite(values)] for values in map(np.asarray, arrays)]
    size = finite[0].max(initial=0) or max(values.max(initial=0) for values in finite) or 1
    most = DIGITS - int(np.log10(size) // 1)
    for power in [*range(max(most, 1)), most]:
        scale = 10.0**power
        if all((_up(v * scale) == _down(v * scale)).all() and scale * size >= 1 for v in finite):
            break

    def count(values: Any, rounding: Callable[..., np.ndarray] = np.rint) -> np.ndarray:
        return np.minimum(rounding(np.multiply(values, scale)), ENDLESS).astype(np.int64)

    return count


def solve_with(
    library: Callable[..., Any], fleet: libraries.Fleet, seed: int, time_limit: float | None
) -> tuple[libraries.Routes, float]:
    present = [k for k, kind in enumerate(fleet["kinds"]) if kind[0]]
    fleet = fleet | {"kinds": [fleet["kinds"][k] for k in present]}
    routes, seconds = libraries.apart(library, fleet, seed % 2**32, time_limit)
    if routes is None:
        raise ValueError("the solver found no feasible solution")
    return [(present[k], stops) for k, stops in routes], seconds


def _run(
    library: Callable[..., Any],
    problem: RoutingProblem,
    seed: int,
    time_limit: float | None = None,
) -> Answer:
    routes, seconds = solve_with(library, in_integers(problem), seed, time_limit)
    plan = SimpleNamespace(vehicles=[k for k, _ in routes], routes=[stops for _, stops in routes])
    return Answer(plan, seconds, threads=1)


PEERS = {
    "pyvrp": Peer("pyvrp", partial(_run, libraries.pyvrp), "pyvrp"),
    "ortools": Peer("ortools", partial(_run, libraries.ortools), "ortools"),
}
