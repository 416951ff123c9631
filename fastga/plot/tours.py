"""The picture of a tour."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from fastga.plot import maps
from fastga.plot.axes import ACCENT, INK, PLAIN, axes, figure_text, shorten
from fastga.tsp.inputs import as_problem
from fastga.tsp.problem import Problem

MOST_NAMES = 40
MOST_DOTS = 2_000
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
    named = ax.name != "3d" and (len(order) <= MOST_NAMES if names is None else names)
    if named and (problem.names is not None or names):
        _draw_names(ax, stops, [(problem.names or range(len(order)))[city] for city in order])
    if problem.points.shape[1] == 1:
        ax.set_ylabel("place in the tour")
    else:
        _frame(ax, stops, margin=0.14 if ax.texts else 0.04)
    if geographic:
        maps.dress(ax, stops)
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
    width = np.clip(45 / np.sqrt(len(path)), 0.25, 1.6)
    graded = color is None and len(path) > MOST_IN_ONE_COLOUR
    piece = min(PIECE, len(path) // 100) if graded else PIECE
    for first in range(0, len(path), piece):
        shade = colormaps["turbo"](first / len(path)) if graded else INK if color is None else color
        ax.plot(*path[first : first + piece + 1].T, color=shade, linewidth=width, snap=False)


def _draw_stops(ax: Axes, stops: np.ndarray, closed: bool, color: Any) -> None:
    if len(stops) <= MOST_DOTS:
        ax.plot(*stops.T, "o", color=color, markersize=min(5, 55 / np.sqrt(len(stops))), mew=0)
    marked: dict[str, Any] = {"color": ACCENT, "markeredgecolor": "white", "markersize": 9}
    ax.plot(*stops[:1].T, "o", label="start", zorder=4, **marked)
    if not closed:
        ax.plot(*stops[-1:].T, "s", label="end", zorder=3, **marked)


def _draw_names(ax: Axes, stops: np.ndarray, names: list[Any]) -> None:
    """Put each name on the side of its city that faces away from the two legs."""
    places = stops[:, 0] + 1j * stops[:, 1]
    legs = [np.exp(1j * np.angle(np.roll(places, step) - places)) for step in (1, -1)]
    away = -(legs[0] + legs[1])
    away = np.exp(1j * np.angle(np.where(abs(away) < 0.1, legs[0] * 1j, away)))
    for (x, y), side, name in zip(stops, away, names, strict=True):
        ax.annotate(
            shorten(name, 24),
            (x, y),
            (7 * side.real, 7 * side.imag),
            textcoords="offset points",
            ha=("right", "center", "left")[1 + round(1.3 * side.real)],
            va=("top", "center", "bottom")[1 + round(1.3 * side.imag)],
            fontsize=8,
            **PLAIN,
        )


def _frame(ax: Axes, stops: np.ndarray, margin: float) -> None:
    """Fit the view to the cities. A thin strip of them gets room, as its aspect stays true."""
    low, high = stops.min(axis=0), stops.max(axis=0)
    longest = (high - low).max() or max(1.0, abs(high).max() * 1e-6)
    reach = np.maximum(high - low, longest / 4) / 2 + margin * np.maximum(high - low, longest / 2)
    middle = (low + high) / 2
    ax.set(**{f"{a}lim": (m - r, m + r) for a, m, r in zip("xyz", middle, reach, strict=False)})
    ax.set_aspect("equal")
