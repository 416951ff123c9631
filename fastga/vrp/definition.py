"""A vehicle routing problem: places and costs, what the stops need, and the fleet."""

import math
import os
from collections.abc import Hashable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from fastga import checks
from fastga.io import read
from fastga.limits import MAX_COORDINATE
from fastga.problem import Position, Problem
from fastga.problem.columns import ON_THE_GLOBE
from fastga.problem.headings import length_unit
from fastga.text import one_line
from fastga.tsp.inputs import as_problem
from fastga.tsp.reduction.costs import typical_edge
from fastga.vrp.entries import amounts, entries, has_clock_times, label, refuse
from fastga.vrp.times import MINUTES_PER
from fastga.vrp.vehicle import as_vehicles, check_vehicle, ends_of

OBJECTIVES = ("total", "longest")
TOLERANCE = 1e-13  # of a closing time or a capacity, so that 0.1 + 0.2 fits in 0.3


def read_durations(path: str | os.PathLike[str], **options: Any) -> Problem:
    """A file of travel times. An OSRM table may have distances too."""
    is_json = Path(path).suffix.lower() == ".json"
    return read(path, matrix=True, costs_in="durations" if is_json else None, **options)


def with_durations(network: Problem, durations: Any) -> Problem:
    """The same places, with travel times for their costs."""
    if isinstance(durations, str | os.PathLike):
        durations = read_durations(durations)
    return as_problem(network, matrix=durations)


def _check_scale(typical: float, what: str) -> None:
    """The search multiplies and divides these by one another."""
    if 0 < typical < 1 / MAX_COORDINATE or MAX_COORDINATE < typical < math.inf:
        raise ValueError(f"the {what} are about {typical:.0e}; give them in another unit")


class RoutingProblem:
    """What `solve_vrp` solves, checked. `network` has the places and the costs between them.

    The other arguments are those of `solve_vrp`. Each array has a row for each place.
    """

    def __init__(
        self,
        network: Problem,
        *,
        durations: Any = None,
        speed: float | None = None,
        vehicles: Any = None,
        capacity: Any = None,
        depot: Hashable = None,
        closed: bool | None = None,
        demand: Any = None,
        windows: Any = None,
        service: Any = None,
        prize: Any = None,
        pairs: Any = None,
        objective: str | None = None,
    ) -> None:
        self.options = {k: v for k, v in locals().items() if k not in ("self", "network")}
        if len(network.fixed_edges) or network.end is not None:
            raise ValueError("vehicles keep no fixed edges, and take their end from Vehicle(end=)")
        self.network, places = network, network.places
        self.objective = checks.choice("objective", objective or "total", OBJECTIVES)
        self.vehicles = as_vehicles(vehicles)
        depot = Position(network.start or 0) if depot is None else depot
        closed = network.closed if closed is None else closed
        ends = [ends_of(vehicle, places, depot, closed) for vehicle in self.vehicles]
        self.is_stop = np.ones(len(network), bool)
        self.is_stop[[place for both in ends for place in both if place is not None]] = False

        self.pairs = self._check_pairs(pairs)
        self.demand = self._check_demand(demand)
        self.windows = self._check_windows(windows)
        self.service = amounts(self._column(service, "service"), "service", places)
        self.prize = self._check_prizes(prize)
        """Infinite for a stop that is required."""
        dimensions = None if demand is None else self.demand.shape[1]
        self.kinds = [
            check_vehicle(vehicle, both, capacity, dimensions, self.windows, self.service)
            for vehicle, both in zip(self.vehicles, ends, strict=True)
        ]
        fleet = sum(kind.number for kind in self.kinds)
        if fleet == 0:
            raise ValueError("there must be at least one vehicle")
        if self.objective == "longest" and fleet == math.inf:
            raise ValueError("objective='longest' needs the number of vehicles (--vehicles)")

        shifts = [vehicle.shift for vehicle in self.vehicles]
        self.has_times = any(v is not None for v in (windows, service, durations, speed, *shifts))
        self.clock_times = has_clock_times([windows, service, shifts])
        """Whether times were given as on a clock, and so are known to be in minutes."""
        self.durations = self._check_durations(durations, speed)
        self.pace = self._check_speed(speed)
        """The time that a unit of cost takes, if there are no durations; NaN if it is unknown."""

    def __len__(self) -> int:
        return len(self.network)

    def __repr__(self) -> str:
        name = f" {one_line(self.network.name)}" if self.network.name else ""
        fleet = sum(kind.number for kind in self.kinds)
        vehicles = "any number of" if fleet == math.inf else f"{fleet:,}"
        return f"<RoutingProblem{name}: {self.is_stop.sum():,} stops, {vehicles} vehicles>"

    @property
    def identity(self) -> tuple[object, ...]:
        """All that a checkpoint must share with the problem that resumes it."""
        needs = self.demand, self.windows, self.service, self.prize, self.pairs
        fleet = self.kinds, self.durations, self.pace, self.objective
        return "vrp", *self.network.identity, *needs, *fleet

    @property
    def rules(self) -> list[str]:
        """The names of those that apply."""
        applying = {
            "capacities": any(min(kind.capacity) < math.inf for kind in self.kinds),
            "windows": (self.windows != (0, math.inf)).any(),
            "shifts": any(vehicle.shift is not None for vehicle in self.vehicles),
            "service times": self.service.any(),
            "prizes": (self.prize[self.is_stop] < math.inf).any(),
            "pairs": len(self.pairs),
        }
        return [name for name, applies in applying.items() if applies]

    @property
    def sources(self) -> list[Any]:
        """The files that it was read from, which no writer will replace."""
        durations = self.options["durations"]
        files = durations.sources if isinstance(durations, Problem) else [durations]
        return [*self.network.sources, *(f for f in files if isinstance(f, str | os.PathLike))]

    @cached_property
    def boarding(self) -> np.ndarray:
        """The change of the load at each place."""
        change = -self.demand
        change[self.pairs[:, 0]] *= -1
        return change

    def label(self, place: int) -> str:
        return label(self.network.places, place)

    @cached_property
    def priced(self) -> Problem:
        """The network, with a full matrix unless a metric gives its costs."""
        network = self.network.tabulated() if self.network.costs.lazy else self.network
        if network.matrix is not None:
            _check_scale(typical_edge(network.matrix), "costs")
        return network

    def costs(self, origins: Any, destinations: Any) -> np.ndarray:
        """Between two arrays of places, which broadcast."""
        tails, heads = (np.array(a, np.int32) for a in np.broadcast_arrays(origins, destinations))
        costs = self.priced.costs.between(tails.ravel(), heads.ravel()).reshape(tails.shape)
        costs = np.where(tails == heads, 0.0, costs)
        if self.durations is not None:
            costs[self.durations[tails, heads] == np.inf] = np.inf
        return costs

    def travel_times(self, origins: Any, destinations: Any) -> np.ndarray:
        """Likewise. They are infinite where there is no road."""
        costs = self.costs(origins, destinations)
        times = (
            costs * self.pace if self.durations is None else self.durations[origins, destinations]
        )
        return np.where(costs == np.inf, np.inf, times)

    def _rows(self, value: Any, what: str, width: int = 1) -> np.ndarray:
        if value is None:
            return np.full((len(self), width), np.nan)
        return entries(value, what, self.network.places, self.is_stop)

    def _column(self, value: Any, what: str) -> np.ndarray:
        rows = self._rows(value, what)
        if rows.shape[1] != 1:
            raise ValueError(f"{what} takes one number for each place, not {rows.shape[1]}")
        return rows[:, 0]

    def _check_pairs(self, pairs: Any) -> np.ndarray:
        places, given = self.network.places, pairs.value if isinstance(pairs, Position) else pairs
        given = [] if given is None else list(given.items() if isinstance(given, dict) else given)
        if any(isinstance(p, str) or not np.iterable(p) or len(tuple(p)) != 2 for p in given):
            raise ValueError("each of pairs must be a pickup and its delivery")
        wrap = Position if isinstance(pairs, Position) else lambda place: place
        found = np.array([places.find(wrap(p), "pairs") for pair in given for p in pair], np.int64)
        uses = np.bincount(found, minlength=len(self))
        refuse(uses > 1, places, "it is in pairs twice; give the place a row for each visit")
        refuse((uses > 0) & ~self.is_stop, places, "a depot cannot be in a pair; give it two rows")
        return found.reshape(-1, 2)

    def _check_demand(self, demand: Any) -> np.ndarray:
        """A delivery may repeat its pickup's demand, with either sign, or have none."""
        places, values = self.network.places, self._rows(demand, "demand")
        values[np.isnan(values)] = 0
        (pickups, deliveries), wrong = self.pairs.T, np.zeros(values.shape, bool)
        given = np.abs(values[deliveries])
        wrong[deliveries] = (given != 0) & (given != np.abs(values[pickups]))
        refuse(wrong, places, "its demand differs from that of its pickup")
        values[deliveries] = np.abs(values[pickups])
        refuse((values != 0) & ~self.is_stop[:, None], places, "it is a depot, but has a demand")
        values = amounts(values, "demand", places)
        for largest in values.max(axis=0):
            _check_scale(largest, "demands")
        return values

    def _check_windows(self, windows: Any) -> np.ndarray:
        if isinstance(windows, tuple | list) and list(map(np.ndim, windows[:3])) == [0, 0]:
            windows = [windows if is_stop else None for is_stop in self.is_stop]
        places, values = self.network.places, self._rows(windows, "windows", 2)
        if values.shape[1] != 2:
            raise ValueError("windows needs an opening and a closing time for each place")
        opening, closing = values.T
        closing[np.isnan(closing)] = np.inf
        refuse(opening == np.inf, places, "it never opens")
        known = np.isfinite(opening)
        opening[~known] = opening[known].min(initial=0)
        refuse(closing < opening, places, "it closes before it opens; 02:00 the next day is 26:00")
        return values

    def _check_prizes(self, prize: Any) -> np.ndarray:
        values = self._column(prize, "prize")
        values = amounts(np.where(values == np.inf, 0, values), "prize", self.network.places)
        # A pair is optional if either half has a prize.
        required = values == 0
        required[self.pairs] = required[self.pairs].all(axis=1, keepdims=True)
        return np.where(required, np.inf, values)

    def _check_durations(self, durations: Any, speed: float | None) -> np.ndarray | None:
        if durations is None:
            return None
        if speed is not None:
            raise ValueError("give durations= or speed=, not both")
        times = with_durations(self.network, durations).tabulated()
        assert times.matrix is not None and times.survey is not None
        if times.survey.lowest < 0:
            raise ValueError("durations must not be negative")
        _check_scale(typical_edge(times.matrix), "durations")
        matrix = times.matrix * self._minutes_per(times.unit)
        np.fill_diagonal(matrix, 0)
        return matrix

    def _check_speed(self, speed: float | None) -> float:
        network = self.network
        if self.durations is not None:
            return math.nan
        pace = self._minutes_per(network.unit)
        if speed is not None:
            pace = 60 / checks.number("speed", speed, 1e-100, 1e100)
        elif network.metric in ON_THE_GLOBE or length_unit(network.unit or ""):
            if self.has_times:
                raise ValueError(
                    f"these costs are distances in {network.unit}, not times: give speed= "
                    f"(--speed) in {network.unit} an hour, with all times in minutes, or durations="
                )
            return math.nan
        if network.survey and network.survey.lowest < 0:
            if self.has_times:
                raise ValueError("some costs are negative, so they are no times: give durations=")
            return math.nan
        return pace

    def _minutes_per(self, unit: str | None) -> float:
        """Travel times that are known to be seconds or hours are converted to go with a clock."""
        return MINUTES_PER.get(unit or "min", 1.0) if self.clock_times else 1.0
