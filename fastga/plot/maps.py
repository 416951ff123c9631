"""Lay latitudes and longitudes out as a map."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from fastga.metrics import METRICS, Norm

POLAR_LATITUDE = 80  # beyond it, a true aspect would squeeze the map into a line
WORLD_SPAN = 240  # degrees of longitude from which a map is the usual one of the world


def is_geographic(metric: str | None) -> bool:
    return metric is not None and METRICS[metric].norm in (Norm.HAVERSINE, Norm.GEO)


def places(points: np.ndarray, metric: str) -> np.ndarray:
    """(lon, lat) in degrees, with longitudes past 180 where that keeps the cities together."""
    if METRICS[metric].norm == Norm.GEO:
        points = np.trunc(points) + (points - np.trunc(points)) * 5 / 3
    lat, lon = points.T
    lon = np.where(abs(lon) > 180, (lon + 180) % 360 - 180, lon)
    if np.ptp(lon) > 180:
        ordered = np.sort(lon)
        widest = np.diff(ordered).argmax()
        if ordered[widest + 1] - ordered[widest] > max(360 - WORLD_SPAN, 360 - np.ptp(lon)):
            lon = np.where(lon <= ordered[widest], lon + 360, lon)
    return np.column_stack([lon, lat])


def wrap_at_edges(path: np.ndarray) -> np.ndarray:
    """Split each leg of over 180 degrees, so that it leaves the map and enters on the far side."""
    jumps = np.flatnonzero(abs(np.diff(path[:, 0])) > 180)
    turn = np.sign(path[jumps + 1, :1] - path[jumps, :1]) * [360, 0]
    detours = np.stack([path[jumps + 1] - turn, turn * np.nan, path[jumps] + turn], axis=1)
    return np.insert(path, np.repeat(jumps + 1, 3), detours.reshape(-1, 2), axis=0)


def _degrees(value: float, sides: str) -> str:
    value = round(value, 9)
    return f"{abs(value):.9g}°{sides[int(value > 0)] if value % 180 else ''}"


def stretch(lon_lat: np.ndarray) -> float:
    """The aspect that gives a kilometre the same length both ways at the middle latitude."""
    middle = (lon_lat[:, 1].min() + lon_lat[:, 1].max()) / 2
    return 1 / np.cos(np.radians(min(abs(middle), POLAR_LATITUDE)))


def label_axes(ax: Axes) -> None:
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: _degrees((x + 180) % 360 - 180, "WE")))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: _degrees(y, "SN") * int(abs(y) <= 90)))
    ax.set(xlabel=ax.get_xlabel() or "longitude", ylabel="latitude")
