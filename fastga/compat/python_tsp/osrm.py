"""python-tsp's road distances, from the table service of the user's OSRM server."""

import itertools

import numpy as np
from numpy.typing import ArrayLike
lazy import requests

from fastga.checks import choice, whole


def osrm_distance_matrix(
    sources: ArrayLike,
    destinations: ArrayLike | None = None,
    osrm_server_address: str = "http://localhost:5000",
    osrm_batch_size: int = 500,
    cost_type: str = "distances",
) -> np.ndarray:
    """Metres, or seconds for "durations", between rows of (lat, lon). NaN is no road."""
    choice("cost_type", cost_type, ("distances", "durations"))
    size = whole("osrm_batch_size", osrm_batch_size, 1)
    origins = _waypoints(sources)
    ends = origins if destinations is None else _waypoints(destinations)
    costs = np.empty((len(origins), len(ends)))
    for row, column in itertools.product(range(0, len(origins), size), range(0, len(ends), size)):
        query = _query(origins[row : row + size], ends[column : column + size])
        url = f"{osrm_server_address}/table/v1/driving/{query}annotations={cost_type[:-1]}"
        (response := requests.get(url)).raise_for_status()
        costs[row : row + size, column : column + size] = response.json()[cost_type]
    return costs


def _waypoints(places: ArrayLike) -> list[str]:
    return [f"{lon},{lat}" for lat, lon, *_ in np.atleast_2d(places).tolist()]


def _query(origins: list[str], ends: list[str]) -> str:
    if origins == ends and len(ends) > 1:  # OSRM wants two waypoints at least
        return f"{';'.join(origins)}?"
    numbers = list(map(str, range(len(origins) + len(ends))))
    first, second = ";".join(numbers[: len(origins)]), ";".join(numbers[len(origins) :])
    return f"{';'.join(origins + ends)}?sources={first}&destinations={second}&"
