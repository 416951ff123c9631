"""The picture of a tour."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from fastga.plot import maps
from fastga.plot.axes import ACCENT, INK, PLAIN, axes, figure_text, shorten
from fastga.plot.labels import write_names
from fastga.problem import Problem
from fastga.tsp.inputs import as_problem

MOST_NAMES = 40
MOST_DOTS = 500
MOST_IN_ONE_COLOUR = 200_000  # more fill the picture evenly, and only colour shows their order
PIECE = 10_000  # cities in one line: the renderer slows down, and then fails, on far longer ones


def tour(
    source: Any,
    tour: Any = None,
    ax: Axes | None = None,
    *,
    names: bool | None = None,
    color: Any = None,
) -> Axes:
    """Draw a result's tour, or `tour` through a problem, a file or points.

    The start is a red dot, and the end of an open path a red square. Names are shown for up to 40
    cities unless `names` says otherwise. Three coordinates get a 3-D Axes, if none is given.
    """
    if ax is None and isinstance(tour, Axes):
        tour, ax = None, tour
    problem = as_problem(getattr(source, "problem", source))
    if tour is None and not hasattr(source, "tour"):
        raise TypeError("give a result, or cities and a tour through them")
    order = problem.check_tour(source.tour if tour is None else tour)
    if problem.points is None:
        raise ValueError(
            "a matrix has no coordinates to draw; give some with fastga.plot.tour(points, tour)"
        )
    ax = axes(ax, **projection(problem))
    stops = _stops(problem, problem.points, order, 3 if ax.name == "3d" else 2)
    geographic = maps.is_geographic(problem.metric)
    path = np.concatenate([stops, stops[:1]]) if problem.closed else stops
    _draw_path(ax, maps.round_the_back(path) if geographic else path, color)
    _draw_stops(ax, stops, problem.closed, INK if color is None else color)
    if names is None:
        names = problem.names is not None and len(order) <= MOST_NAMES
    if problem.points.shape[1] == 1:
        ax.set_ylabel("place in the tour")
    else:
        _frame(ax, stops, maps.stretch(stops) if geographic else 1, room_for_names=names)
    if geographic:
        maps.dress(ax)
    if names and ax.name != "3d":
        write_names(ax, stops, [(problem.names or range(len(order)))[city] for city in order])
    ax.set_title(_title(problem, order), **PLAIN)
    return ax


def projection(problem: Problem) -> dict[str, str]:
    """The keywords for an Axes that suits the problem's points."""
    solid = problem.points is not None and problem.points.shape[1] == 3
    return {"projection": "3d"} if solid else {}


def _stops(problem: Problem, points: np.ndarray, order: np.ndarray, dimensions: int) -> np.ndarray:
    """Where on the Axes each city lies, in tour order."""
    if problem.metric and maps.is_geographic(problem.metric):
        return maps.places(points[order], problem.metric)
    if points.shape[1] == 1:
        return np.column_stack([points[order], np.arange(len(order))])
    return points[order, :dimensions]


def _title(problem: Problem, order: np.ndarray) -> str:
    name = f"{shorten(problem.name, 30)}: " if problem.name else ""
    cities = f"{len(order):,} {'city' if len(order) == 1 else 'cities'}"
    length = figure_text(problem.length(order))
    return f"{name}{cities}, " + (
        f"{length} km" if problem.metric == "haversine" else f"length {length}"
    )


def _draw_path(ax: Axes, path: np.ndarray, color: Any) -> None:
    width = np.clip(55 / np.sqrt(len(path)), 0.35, 1.6)
    graded = color is None and len(path) > MOST_IN_ONE_COLOUR
    piece = min(PIECE, len(path) // 100) if graded else PIECE
    for first in range(0, len(path), piece):
        shade = colormaps["turbo"](first / len(path)) if graded else INK if color is None else color
        ax.plot(*path[first : first + piece + 1].T, color=shade, linewidth=width, snap=False)
    if graded:
        ax.set_xlabel("coloured in the order of travel, from blue to red")


def _draw_stops(ax: Axes, stops: np.ndarray, closed: bool, color: Any) -> None:
    if len(stops) <= MOST_DOTS:
        ax.plot(*stops.T, "o", color=color, markersize=min(5, 55 / np.sqrt(len(stops))), mew=0)
    marked: dict[str, Any] = {"color": ACCENT, "markeredgecolor": "white", "markersize": 9}
    ax.plot(*stops[:1].T, "o", label="start", zorder=4, **marked)
    if not closed:
        ax.plot(*stops[-1:].T, "s", label="end", zorder=3, **marked)


def _frame(ax: Axes, stops: np.ndarray, stretch: float, room_for_names: bool) -> None:
    """Fit the view to the cities, with y `stretch` times as long as x. A thin strip gets room."""
    scale = np.array([1, stretch, 1])[: stops.shape[1]]
    margins = np.array([0.2, 0.07, 0.07] if room_for_names else [0.03] * 3)[: stops.shape[1]]
    low, high = stops.min(axis=0), stops.max(axis=0)
    sides = (high - low) * scale
    longest = sides.max() or max(1.0, abs(high).max() * 1e-6)
    reach = (np.maximum(sides, longest / 4) / 2 + margins * longest) / scale
    middle = (low + high) / 2
    ax.set(**{f"{a}lim": (m - r, m + r) for a, m, r in zip("xyz", middle, reach, strict=False)})
    ax.set_aspect("equal" if stretch == 1 else stretch)
    ax.locator_params(nbins=6)
