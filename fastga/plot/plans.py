"""The picture of several vehicles' routes."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from fastga.io import geography
from fastga.plot import tours
from fastga.plot.axes import PLAIN, axes, number_text, shorten
from fastga.plot.curves import convergence
from fastga.plot.labels import write_names

MOST_DEPOT_LEGS = 20  # routes; the legs to and from the depot of more would hide the rest


def routes(result: Any, ax: Axes | None = None) -> Axes:
    """Draw the result of `solve_vrp`, or its convergence if the stops have no points in a plane.

    Each route has a colour. Depots are black squares, and unserved stops grey crosses.
    """
    network, is_stop = result.problem.network, result.problem.is_stop
    if network.points is None or tours.is_on_a_line(network):
        return convergence(result, ax)
    ax = axes(ax, **tours.projection(network))
    places = tours.positions(ax, network, np.arange(len(network)))
    size = min(5, 55 / np.sqrt(len(places)))
    faint = 1.0 if len(result.trips) <= MOST_DEPOT_LEGS else 0.15
    for trip, color in zip(result.trips, cycle(colormaps["tab10"](np.delete(np.arange(10), 7)))):
        stops = places[trip.places[is_stop[trip.places]]]
        for path, alpha in ((places[trip.places], faint), (stops, 1.0)):
            path = geography.wrap_at_edges(path) if geography.is_geographic(network) else path
            ax.plot(*path.T, color=color, linewidth=max(0.35, size / 3), alpha=alpha)
        ax.plot(*stops.T, "o", color=color, markersize=size, mew=0)
    ax.plot(*places[result.unserved].T, "x", color="grey", markersize=size, label="unserved")
    ax.plot(*places[~is_stop].T, "s", color="black", mec="white", ms=9, zorder=4, label="depot")
    named = network.names is not None and len(network) <= tours.MOST_NAMES and ax.name != "3d"
    tours.frame(ax, network, places, room_for_names=named)
    if named:
        write_names(ax, places, network.names)
    name = f"{shorten(network.name, 30)}: " if network.name else ""
    count = f"{len(result.trips):,} route{'s' * (len(result.trips) != 1)}"
    cost = f"{result.problem.objective} {number_text(result.cost)} {network.unit or ''}"
    ax.set_title(f"{name}{count}, {cost}".strip(), **PLAIN)
    return ax
