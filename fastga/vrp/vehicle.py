"""A kind of vehicle: as a user describes it, and checked against a problem."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fastga import checks
from fastga.problem.places import Places
from fastga.vrp.times import as_time

MAX_KINDS = 10_000


@dataclass(frozen=True)
class Vehicle:
    """`count` vehicles that are alike; None is as many as are needed.

    `capacity` is a number, or one for each dimension of the demand. `start` and `end` are places,
    by position or name. By default a vehicle starts at the depot and ends where it started; with
    None it starts at its first stop, or ends at its last. `shift` is the earliest start and the
    latest end or, if there are no windows, just the longest time on the road. `fixed_cost` is paid
    for each vehicle that is used.

    >>> van = Vehicle(count=3, capacity=100, shift=("08:00", "17:00"))
    """

    count: int | None = 1
    capacity: float | Sequence[float] | None = None
    start: Hashable = ...
    end: Hashable = ...
    shift: Any = None
    fixed_cost: float = 0

    def __post_init__(self) -> None:
        if self.count is not None:
            checks.whole("count", self.count, 0)
        checks.number("fixed_cost", self.fixed_cost, 0, 1e100)
        _capacities(self.capacity)
        _shift(self.shift)


class Kind(NamedTuple):
    """A checked Vehicle."""

    number: float
    """Of vehicles; it may be infinite."""
    capacity: tuple[float, ...]
    start: int | None
    end: int | None
    earliest: float
    """The departure from its start, after the service there."""
    latest: float
    fixed_cost: float


def as_vehicles(vehicles: Any) -> list[Vehicle]:
    if vehicles is None:
        return [Vehicle(None)]
    if isinstance(vehicles, Vehicle):
        return [vehicles]
    if not isinstance(vehicles, list | tuple):
        return [Vehicle(checks.whole("vehicles", vehicles, 1))]
    if len(vehicles) > MAX_KINDS:
        raise ValueError(f"the limit is {MAX_KINDS:,} kinds of vehicle; give alike ones a count=")
    return [
        v if isinstance(v, Vehicle) else Vehicle(checks.whole("each of vehicles", v, 0))
        for v in vehicles
    ]


def ends_of(vehicle: Vehicle, places: Places, depot: Hashable, closed: bool) -> list[int | None]:
    """The positions of a vehicle's start and end."""
    start, what = (depot, "depot") if vehicle.start is ... else (vehicle.start, "start")
    first = None if start is None else places.find(start, what)
    if vehicle.end is ...:
        return [first, first if closed else None]
    return [first, None if vehicle.end is None else places.find(vehicle.end, "end")]


def check_vehicle(
    vehicle: Vehicle,
    ends: list[int | None],
    capacity: Any,
    dimensions: int | None,
    windows: np.ndarray,
    service: np.ndarray,
) -> Kind:
    """`capacity` is for a vehicle that has none. `dimensions` are the demand's, if there is any."""
    limits = _capacities(capacity if vehicle.capacity is None else vehicle.capacity)
    if limits and dimensions is None:
        raise ValueError(
            "there is a capacity but no demand: give demand=, or a column headed demand "
            "(demand=1 counts stops)"
        )
    if limits and len(limits) != dimensions:
        raise ValueError(
            f"the demand has {dimensions} dimensions, but a capacity has {len(limits)}"
        )
    (start, end), (earliest, latest) = ends, _shift(vehicle.shift)
    if earliest is None:
        if latest < math.inf and (windows != (0, math.inf)).any():
            raise ValueError(
                f"shift={vehicle.shift!r} does not say when the shift starts, which matters "
                "where there are windows: give its start and end, as in shift=('08:00', '16:00')"
            )
        earliest = float(windows[:, 0].min(initial=0))
    if start is not None:
        earliest = max(earliest, windows[start, 0]) + service[start]
    if end is not None:
        latest = min(latest, windows[end, 1])
    count = math.inf if vehicle.count is None else int(vehicle.count)
    limits = limits or (math.inf,) * (dimensions or 1)
    return Kind(
        count, limits, start, end, float(earliest), float(latest), float(vehicle.fixed_cost)
    )


def _capacities(capacity: Any) -> tuple[float, ...]:
    if capacity is None:
        return ()
    values = capacity if np.iterable(capacity) and not isinstance(capacity, str) else [capacity]
    return tuple(checks.number("capacity", value, 0) for value in values)


def _shift(shift: Any) -> tuple[float | None, float]:
    """Its start, if it has one, and its end."""
    if shift is None:
        return None, math.inf
    if isinstance(shift, str) or not np.iterable(shift):
        return None, checks.number("shift", as_time(shift, "shift"), 0)
    if len(shift := tuple(shift)) != 2:
        raise ValueError(f"shift must be a start and an end, not {shift!r}")
    earliest, latest = (as_time(time, "shift") for time in shift)
    if latest < earliest or math.isinf(earliest):
        raise ValueError(f"the shift {shift!r} ends before it starts; 02:00 the next day is 26:00")
    return 0.0 if math.isnan(earliest) else earliest, math.inf if math.isnan(latest) else latest
