"""Routes as SVG for a plotter or a cutter: a path for each, and nothing else."""

from collections.abc import Sequence

import numpy as np

from fastga.io import geography
from fastga.io.routes import Route, axes_unit, lines_of
from fastga.metrics import EARTH_RADIUS_KM
from fastga.problem import Problem

_UNITS = ("mm", "cm", "px")  # those of headings that SVG knows
_STROKE = 1 / 1000  # of the drawing's longer side
_VIEWABLE = (10, 20_000)  # pixels


def format_svg(problem: Problem, routes: Sequence[Route]) -> str:
    """The paths hold the points' own coordinates, and are flipped so that y runs upwards."""
    drawings = _drawings(problem, [route for route in routes if route.legs is not None])
    everything = np.concatenate(
        [line for lines in drawings for line in lines] or [np.zeros((1, 2))]
    )
    low, high = everything.min(axis=0), everything.max(axis=0)
    side = (high - low).max() or 1
    stroke = float(f"{side * _STROKE:.1g}")
    x, y, width, height = (f"{v:.12g}" for v in (*(low - stroke), *(high - low + 2 * stroke)))
    unit = axes_unit(problem) if axes_unit(problem) in _UNITS else ""
    # With no size, a browser fits the drawing to its window, and an editor keeps the coordinates.
    sized = unit or _VIEWABLE[0] <= side <= _VIEWABLE[1]
    size = f' width="{width}{unit}" height="{height}{unit}"' if sized else ""
    style = (
        f'fill="none" stroke="black" stroke-width="{stroke:g}" stroke-linejoin="round" '
        f'stroke-linecap="round" transform="matrix(1 0 0 -1 0 {float(low[1] + high[1])!r})"'
    )
    paths = "".join(f'<path {style} d="{"".join(map(_moves, lines))}"/>\n' for lines in drawings)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<svg xmlns="http://www.w3.org/2000/svg"{size} viewBox="{x} {y} {width} {height}">\n'
        f"{paths}</svg>\n"
    )


def _drawings(problem: Problem, routes: Sequence[Route]) -> list[list[np.ndarray]]:
    """For each route, the lines between which the pen is lifted. A map is in kilometres."""
    drawings = [lines_of(problem, route) for route in routes]
    if not geography.is_geographic(problem):
        return [[line[:, :2] for line in lines] for lines in drawings]
    stretch = geography.stretch(geography.map_places(problem))
    scale = np.radians([1 / stretch, 1]) * EARTH_RADIUS_KM
    return [
        [np.round(part * scale, 5) for line in lines for part in _on_the_map(problem, line)]
        for lines in drawings
    ]


def _on_the_map(problem: Problem, line: np.ndarray) -> list[np.ndarray]:
    path = geography.wrap_at_edges(geography.map_places(problem, line))
    first, *others = np.split(path, np.flatnonzero(np.isnan(path[:, 0])))
    return [first, *(part[1:] for part in others)]


def _moves(line: np.ndarray) -> str:
    line = line if len(line) > 1 else line.repeat(2, axis=0)  # a move alone makes no dot
    points = "\nL".join(f"{x!r} {y!r}" for x, y in zip(*line.T.tolist(), strict=True))
    return f"M{points}\n".replace(".0 ", " ").replace(".0\n", "\n")
