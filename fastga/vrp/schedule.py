"""The times and loads along a route."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from fastga.vrp.definition import RoutingProblem


class Trip(NamedTuple):
    """A route with its depots. Its vehicle leaves as early as it may."""

    kind: int
    places: np.ndarray
    legs: np.ndarray
    """The cost from each place to the next."""
    arrival: np.ndarray
    wait: np.ndarray
    departure: np.ndarray
    load: np.ndarray
    """(places, dimensions), on leaving."""


def trip(problem: RoutingProblem, k: int, stops: Sequence[int]) -> Trip:
    kind = problem.kinds[k]
    places = np.array([place for place in (kind.start, *stops, kind.end) if place is not None])
    is_stop, tails, heads = problem.is_stop[places], places[:-1], places[1:]
    opening = np.where(is_stop, problem.windows[places, 0], -np.inf).tolist()
    service = np.where(is_stop, problem.service[places], 0).tolist()
    drives = [0.0, *problem.travel_times(tails, heads).tolist()]
    times, now = [], kind.earliest
    for drive, opens, stay in zip(drives, opening, service, strict=True):
        arrival = now + drive
        now = max(arrival, opens) + stay
        times.append((arrival, max(opens - arrival, 0.0), now))
    boarding = problem.boarding[places]
    # Counted back from the end, where the vehicle is empty.
    load = (boarding - np.cumsum(boarding[::-1], axis=0)[::-1]).clip(0) + 0.0
    arrivals, waits, departures = np.array(times).T
    return Trip(k, places, problem.costs(tails, heads), arrivals, waits, departures, load)


def load_headings(problem: RoutingProblem) -> list[str]:
    dimensions = problem.demand.shape[1]
    return ["load"] if dimensions == 1 else [f"load_{d}" for d in range(dimensions)]


def schedule_frame(problem: RoutingProblem, trips: Sequence[Trip]) -> Any:
    def column(field: str) -> np.ndarray:
        return np.concatenate([getattr(t, field) for t in trips] or [np.empty(0, int)])

    sizes, places = [len(t.places) for t in trips], column("places")
    table: dict[str, Any] = {"route": np.repeat(np.arange(len(trips)), sizes), "stop": places}
    if names := problem.network.names:
        table["name"] = [names[place] for place in places]
    table |= {field: column(field) for field in ("arrival", "wait", "departure")}
    loads = column("load").reshape(len(places), problem.demand.shape[1]).T
    return pd.DataFrame(table | dict(zip(load_headings(problem), loads, strict=True)))
