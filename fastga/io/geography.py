"""Latitudes and longitudes, as maps need them."""

import numpy as np

from fastga.problem import Problem
from fastga.problem.columns import ON_THE_GLOBE

POLAR_LATITUDE = 80  # beyond it, a true aspect would squeeze the map into a line
WORLD_SPAN = 240  # degrees of longitude from which a map is the usual one of the world


def is_geographic(problem: Problem) -> bool:
    return problem.geometry in ON_THE_GLOBE


def lon_lat(problem: Problem, points: np.ndarray | None = None) -> np.ndarray:
    """Longitudes and latitudes within ±180 and ±90: of the cities, or of points like theirs."""
    places = np.array(problem.points if points is None else points)[:, ::-1]
    if problem.geometry == "GEO":  # minutes follow the point
        places = np.trunc(places) + (places - np.trunc(places)) * 5 / 3
        places[:, 1] = places[:, 1].clip(-90, 90)
    beyond = np.abs(places[:, 0]) > 180
    places[beyond, 0] = (places[beyond, 0] + 180) % 360 - 180
    return places


def map_places(problem: Problem, points: np.ndarray | None = None) -> np.ndarray:
    """`lon_lat`, with longitudes past 180 where that keeps the cities together."""
    lon, places = lon_lat(problem)[:, 0], lon_lat(problem, points)
    if np.ptp(lon) > 180:
        ordered = np.sort(lon)
        west, east = ordered[np.diff(ordered).argmax() :][:2]
        if east - west > max(360 - WORLD_SPAN, 360 - np.ptp(lon)):
            places[places[:, 0] < (west + east) / 2, 0] += 360
    return places


def wrap_at_edges(path: np.ndarray) -> np.ndarray:
    """Split each leg of over 180 degrees, so that it leaves the map and enters on the far side."""
    jumps = np.flatnonzero(abs(np.diff(path[:, 0])) > 180)
    turn = np.sign(path[jumps + 1, :1] - path[jumps, :1]) * [360, 0]
    detours = np.stack([path[jumps + 1] - turn, turn * np.nan, path[jumps] + turn], axis=1)
    return np.insert(path, np.repeat(jumps + 1, 3), detours.reshape(-1, 2), axis=0)


def stretch(places: np.ndarray) -> float:
    """The aspect that gives a kilometre the same length both ways at the middle latitude."""
    middle = (places[:, 1].min() + places[:, 1].max()) / 2
    return 1 / np.cos(np.radians(min(abs(middle), POLAR_LATITUDE)))
