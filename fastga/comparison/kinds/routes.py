"""Vehicle routes in a comparison."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastga import datasets
from fastga.comparison.instances import VEHICLE_OPTIONS, locate
from fastga.comparison.journal import key_of
from fastga.comparison.kinds.base import Instance, Options
from fastga.comparison.peers.vehicles import PEERS
from fastga.comparison.solvers import OURS
from fastga.run import History
from fastga.vrp import RoutingProblem, RoutingResult, solve_vrp
from fastga.vrp.inputs import as_routing_problem
from fastga.vrp.reading import read_instance
from fastga.vrp.schedule import Trip

SLACK = 1e-9  # of a capacity or a closing time, for another solver's order of adding


class Routing(Instance):
    measure, peers = "cost", PEERS
    problem_options = ("matrix", "metric", "closed", *VEHICLE_OPTIONS)
    problem: RoutingProblem

    def __init__(self, source: Any, **rules: Any) -> None:
        if isinstance(source, str) and not os.path.isfile(source) and source in datasets.names():
            source = datasets.load(source)
        self.problem = as_routing_problem(locate(source), **rules)
        self.name = self.problem.network.name or f"{self.problem.is_stop.sum()} stops"

    @classmethod
    def options_of(cls, name: str) -> dict[str, Any]:
        known = ", ".join([OURS, *PEERS])
        raise ValueError(f"there is no solver {name!r} for vehicles: give {known}")

    @classmethod
    def default_solvers(cls, instances: Sequence[Any]) -> list[str]:
        return [OURS, *(name for name, peer in PEERS.items() if peer.installed)]

    @classmethod
    def warm_up(cls, instances: Sequence[Any], options: Options) -> None:
        cls(np.eye(3)).solve({**options, "time_limit": 0.01, "callback": None})

    def search(self, **options: Any) -> Any:
        return solve_vrp(self.problem, **options)

    def score(self, solution: Any) -> float:
        try:
            plan = self._plan(solution)
            if fault := next(filter(None, (self._fault(trip) for trip in plan.trips)), ""):
                raise ValueError(f"a route {fault}")
        except (TypeError, ValueError) as error:
            raise ValueError(f"the solver gave no valid plan: {error}") from None
        return plan.cost

    def best_known(self) -> float | None:
        """The catalogued cost, if the problem is a dataset with nothing changed."""
        if not ((path := self.problem.network.path) and path.is_file()):
            return None
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        for name, row in datasets.routing_catalog().items():
            if row["sha256"] == digest:
                original = read_instance(path, truncated="truncated" in row["distances"])
                if key_of(original.identity) == key_of(self.identity):
                    return datasets.best_length(name)
        return None

    def _plan(self, solution: Any) -> RoutingResult:
        """Lists of stops, or a result with `routes` and `vehicles`, if it uses the fleet."""
        problem = self.problem
        routes = [np.array(list(route)) for route in getattr(solution, "routes", solution)]
        if len(problem.kinds) > 1 and not hasattr(solution, "vehicles"):
            raise ValueError("with several kinds of vehicle, it must have .routes and .vehicles")
        vehicles = getattr(solution, "vehicles", [0] * len(routes))
        used = [(k, stops) for k, stops in zip(vehicles, routes, strict=True) if stops.size]
        visits = np.concatenate([np.empty(0, int), *(stops for _, stops in used)])
        if visits.dtype.kind != "i" or not np.isin(visits, np.flatnonzero(problem.is_stop)).all():
            raise ValueError("routes must list stops by position from 0, without depots")
        counts = np.bincount(visits, minlength=len(problem))
        if counts.max() > 1:
            raise ValueError(f"it repeats {problem.label(int(counts.argmax()))}")
        if (missed := (counts == 0) & problem.is_stop & (problem.prize == np.inf)).any():
            raise ValueError(f"it misses {problem.label(int(missed.argmax()))}")
        for k, count in Counter(k for k, _ in used).items():
            if k not in range(len(problem.kinds)) or count > problem.kinds[k].number:
                raise ValueError("it uses more vehicles than there are")
        stops, kinds = [stops.tolist() for _, stops in used], [k for k, _ in used]
        return RoutingResult(stops, kinds, History(np.empty((0, 6))), 0.0, "", problem)

    def _fault(self, trip: Trip) -> str:
        problem, kind = self.problem, self.problem.kinds[trip.kind]
        place = np.full(len(problem), -1)
        place[trip.places] = np.arange(len(trip.places))
        pickups, deliveries = place[problem.pairs].T
        closing = np.where(problem.is_stop[trip.places], problem.windows[trip.places, 1], np.inf)
        faults = {
            "uses a forbidden edge": trip.legs == np.inf,
            "splits or reverses a pair": ((pickups < 0) != (deliveries < 0))
            | (pickups > deliveries),
            "is overloaded": _exceeds(trip.load, np.array(kind.capacity)),
            "misses a window": _exceeds(trip.arrival, closing),
            "ends too late": _exceeds(trip.departure[-1], kind.latest),
        }
        return next((fault for fault, found in faults.items() if found.any()), "")


def _exceeds(values: np.ndarray, limits: Any) -> np.ndarray:
    return values > limits + SLACK * np.abs(limits)
