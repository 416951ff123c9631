"""The picture of a tour."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from fastga.io import geography
from fastga.plot import maps
from fastga.plot.axes import BLUE, PLAIN, RED, axes, number_text, shorten
from fastga.plot.labels import write_names
from fastga.problem import Problem
from fastga.tsp.inputs import as_problem

MOST_NAMES = 40
MOST_DOTS = 500
MOST_IN_ONE_COLOUR = 200_000  # more fill the picture evenly, and only colour shows their order
LONGEST_LINE = 10_000  # in widths of the picture; a longer one fills it solid, and is slow
PIECE = 10_000  # cities in one line: the renderer slows down, and then fails, on far longer ones


def tour(
    source: Any,
    tour: Any = None,
    ax: Axes | None = None,
    *,
    names: bool | None = None,
    color: Any = None,
    bare: bool = False,
) -> Axes:
    """Draw a result's tour, or `tour` through a problem, a file or points.

    The start is a red dot, and the end of an open path a red square. Names are shown for up to 40
    cities unless `names` says otherwise. Three coordinates get a 3-D Axes, if none is given.
    `bare` leaves only the line, as for a drawing.
    """
    if ax is None and isinstance(tour, Axes):
        tour, ax = None, tour
    problem, order = _problem_and_order(source, tour)
    ax = axes(ax, **projection(problem))
    if names is None:
        names = problem.names is not None and len(order) <= MOST_NAMES and not bare
    stops, path = positions(ax, problem, order), _path(ax, problem, order)
    if bare:
        _draw_path(ax, problem, path, "black" if color is None else color)
        ax.set_axis_off()
    else:
        draw_route(ax, problem, order, color)
    frame(ax, problem, np.concatenate([stops, path[~np.isnan(path[:, 0])]]), room_for_names=names)
    if names and ax.name != "3d":
        write_names(ax, stops, [(problem.names or range(len(order)))[city] for city in order])
    return ax


def draw_route(ax: Axes, problem: Problem, order: np.ndarray, color: Any = None) -> None:
    """Draw all that changes from one tour of the cities to the next."""
    stops = positions(ax, problem, order)
    _draw_path(ax, problem, _path(ax, problem, order), color)
    if problem.strokes is not None:
        _draw_travel(ax, problem, order)
    _draw_stops(
        ax,
        stops if problem.strokes is None else stops[[0, -1]],
        problem.closed,
        BLUE if color is None else color,
    )
    ax.set_title(_title(problem, order), **PLAIN)


def projection(problem: Problem) -> dict[str, str]:
    """The keywords for an Axes that suits the problem's points."""
    solid = problem.points is not None and problem.points.shape[1] == 3
    return {"projection": "3d"} if solid else {}


def is_on_a_line(problem: Problem) -> bool:
    """Whether the cities have one coordinate, which is drawn against their place in the tour."""
    return problem.points is not None and problem.points.shape[1] == 1


def _problem_and_order(source: Any, tour: Any) -> tuple[Problem, np.ndarray]:
    problem = as_problem(getattr(source, "problem", source))
    if tour is None and not hasattr(source, "tour"):
        raise TypeError("give a result, or cities and a tour through them")
    order = problem.check_tour(source.tour if tour is None else tour)
    if problem.points is None:
        raise ValueError(
            "a matrix has no coordinates to draw; give some with fastga.plot.tour(points, tour)"
        )
    return problem, order


def positions(ax: Axes, problem: Problem, order: np.ndarray) -> np.ndarray:
    """Where on the Axes each city lies, in tour order."""
    return _placed(ax, problem, np.asarray(problem.points).take(order, axis=0))


def _placed(ax: Axes, problem: Problem, points: np.ndarray) -> np.ndarray:
    if geography.is_geographic(problem):
        return geography.map_places(problem, points)
    if is_on_a_line(problem):
        return np.column_stack([points, np.arange(len(points))])
    return points[:, : 3 if ax.name == "3d" else 2]


def _path(ax: Axes, problem: Problem, order: np.ndarray) -> np.ndarray:
    """The line to draw, with NaN where the pen is lifted."""
    if (strokes := problem.drawing(order)) is not None:
        lift = np.full((1, 2), np.nan)
        return np.concatenate([part for stroke in strokes for part in (lift, stroke)][1:])
    if (track := problem.track(order)) is not None:
        return _placed(ax, problem, track)
    stops = positions(ax, problem, order)
    return np.concatenate([stops, stops[:1]]) if problem.closed else stops


def _title(problem: Problem, order: np.ndarray) -> str:
    name = f"{shorten(problem.name, 30)}: " if problem.name else ""
    cities = f"{len(order):,} {'city' if len(order) == 1 else 'cities'}"
    length = number_text(problem.length(order))
    if problem.strokes is not None:
        return f"{name}{len(problem.strokes):,} strokes, {length} with the pen up"
    known = problem.unit and problem.metric != "GEO"
    return f"{name}{cities}, " + (f"{length} {problem.unit}" if known else f"length {length}")


def _draw_travel(ax: Axes, problem: Problem, order: np.ndarray) -> None:
    """The moves between a drawing's strokes."""
    visits = np.resize(order, len(order) + problem.closed)
    moves = np.column_stack([visits[:-1], visits[1:]])[problem.legs(order) > 0]
    ends = np.insert(np.asarray(problem.points)[moves], 2, np.nan, axis=1).reshape(-1, 2)
    ax.plot(*ends.T, color=RED, linewidth=0.5, label="pen up")


def _draw_path(ax: Axes, problem: Problem, path: np.ndarray, color: Any) -> None:
    if geography.is_geographic(problem):
        path = geography.wrap_at_edges(path)
    width = np.clip(55 / np.sqrt(len(path)), 0.35, 1.6)
    graded = color is None and len(path) > MOST_IN_ONE_COLOUR
    path = _thinned(path)
    piece = min(PIECE, len(path) // 100) if graded else PIECE
    for first in range(0, len(path), piece):
        shade = (
            colormaps["turbo"](first / len(path)) if graded else BLUE if color is None else color
        )
        ax.plot(*path[first : first + piece + 1].T, color=shade, linewidth=width, snap=False)
    if graded:
        ax.set_xlabel("coloured in the order of travel, from blue to red")


def _thinned(path: np.ndarray) -> np.ndarray:
    """`path`, or if it is too long to draw, its short legs and an even sample of the others."""
    side = max(np.nanmax(column) - np.nanmin(column) for column in path.T)
    legs = np.nan_to_num(np.hypot(np.diff(path[:, 0]), np.diff(path[:, 1])))
    if legs.sum() <= LONGEST_LINE * side:
        return path
    allowance = LONGEST_LINE * side / 2
    long = np.flatnonzero(legs > allowance / len(legs))
    dropped = np.delete(long, slice(None, None, int(np.ceil(legs[long].sum() / allowance))))
    return np.insert(path, dropped + 1, np.nan, axis=0)


def _draw_stops(ax: Axes, stops: np.ndarray, closed: bool, color: Any) -> None:
    if len(stops) <= MOST_DOTS:
        ax.plot(*stops.T, "o", color=color, markersize=min(5, 55 / np.sqrt(len(stops))), mew=0)
    marked: dict[str, Any] = {"color": RED, "markeredgecolor": "white", "markersize": 9}
    ax.plot(*stops[:1].T, "o", label="start", zorder=4, **marked)
    if not closed:
        ax.plot(*stops[-1:].T, "s", label="end", zorder=3, **marked)


def frame(ax: Axes, problem: Problem, stops: np.ndarray, room_for_names: bool) -> None:
    if is_on_a_line(problem):
        ax.set_ylabel("place in the tour")
    elif geography.is_geographic(problem):
        _fit(ax, stops, geography.stretch(stops), room_for_names)
        maps.label_axes(ax)
    else:
        _fit(ax, stops, 1, room_for_names)


def _fit(ax: Axes, stops: np.ndarray, stretch: float, room_for_names: bool) -> None:
    """Fit the view to the cities, with y `stretch` times as long as x. A thin strip gets room."""
    scale = np.array([1, stretch, 1])[: stops.shape[1]]
    margins = np.array([0.2, 0.07, 0.07] if room_for_names else [0.03] * 3)[: stops.shape[1]]
    low, high = np.transpose([(column.min(), column.max()) for column in stops.T])
    sides = (high - low) * scale
    longest = sides.max() or max(1.0, abs(high).max() * 1e-6)
    reach = (np.maximum(sides, longest / 4) / 2 + margins * longest) / scale
    middle = (low + high) / 2
    ax.set(**{f"{a}lim": (m - r, m + r) for a, m, r in zip("xyz", middle, reach, strict=False)})
    ax.set_aspect("equal" if stretch == 1 else stretch)
    ax.locator_params(nbins=6)
