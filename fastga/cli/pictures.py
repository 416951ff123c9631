"""--plot. Figures are made without pyplot, so no display is needed or opened."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

lazy import matplotlib
lazy from matplotlib.figure import Figure

import fastga  # fastga.plot is imported on first use: most commands draw nothing
from fastga.atomic import atomic_write
from fastga.comparison import Comparison
lazy from fastga.plot.tours import is_on_a_line

STILLS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp", ".eps")
VECTORS = (".svg", ".pdf", ".eps")
MOST_PANELS = 50  # of a comparison, whose batch may have thousands of instances
MANY_CITIES = 20_000  # these need more pixels


def is_animation(path: str) -> bool:
    return Path(path).suffix.lower() == ".gif"


def check(path: str, or_gif: bool = False) -> None:
    """Raise now if the picture is of no known kind, or matplotlib is missing."""
    kinds = (*STILLS, ".gif") if or_gif else STILLS
    if Path(path).suffix.lower() not in kinds:
        raise ValueError(f"the picture {path} must end in one of {', '.join(kinds)}")
    import fastga.plot  # noqa: F401


def draw_result(path: str, result: Any, frames: Any, bare: bool) -> None:
    figure = _figure(8, 7)
    ax = figure.add_subplot(**fastga.plot.tours.projection(result.problem))
    dpi = 300 if len(result.tour) > MANY_CITIES else 150
    if is_animation(path):
        fastga.plot.animate(result, frames, path, ax)
    elif bare and Path(path).suffix.lower() == ".svg" and not is_on_a_line(result.problem):
        fastga.io.write(path, result)
    elif bare:
        figure.patch.set_visible(Path(path).suffix.lower() not in VECTORS)  # a plotter draws it
        with matplotlib.rc_context({"path.simplify": False}):  # a drawing may be enlarged
            _save(fastga.plot.tour(result, ax=ax, bare=True).figure, path, dpi)
    else:
        _save(result.plot(ax).figure, path, dpi)


def draw_plan(path: str, result: Any) -> None:
    ax = _figure(8, 7).add_subplot(**fastga.plot.tours.projection(result.problem.network))
    _save(result.plot(ax).figure, path, dpi=300 if len(result.problem) > MANY_CITIES else 150)


def draw_comparison(path: str, comparison: Comparison) -> None:
    names = list(comparison.groups())[:MOST_PANELS]
    columns = max(1, round((len(names) / 2) ** 0.5))
    rows = -(-len(names) // columns)
    figure = _figure(8.5 * columns, 4.8 * rows)
    for panel, name in enumerate(names, 1):
        comparison.plot(figure.add_subplot(rows, columns, panel), instance=name)
    _save(figure, path, dpi=130 / columns**0.5)


def draw_one(path: str, draw: Callable[[Any], Any]) -> None:
    _save(draw(_figure(8.5, 4.8).add_subplot()).figure, path, dpi=130)


def _figure(width: float, height: float) -> Any:
    return Figure(figsize=(width, height), layout="constrained")


def _save(figure: Any, path: str, dpi: float) -> None:
    with atomic_write(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=dpi, bbox_inches="tight")
