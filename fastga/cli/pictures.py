"""--plot. Figures are made without pyplot, so no display is needed or opened."""

from pathlib import Path
from typing import Any

from fastga.atomic import atomic_write
from fastga.comparison import Comparison
from fastga.io import check_destination
from fastga.problem import Problem

STILLS = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp", ".eps")
MANY_CITIES = 20_000  # these need more pixels


def is_animation(path: str) -> bool:
    return Path(path).suffix.lower() == ".gif"


def check(path: str, inputs: list[str], animated: bool) -> None:
    """Raise now if the picture could not be made."""
    kinds = STILLS + (".gif",) * animated
    if Path(path).suffix.lower() not in kinds:
        raise ValueError(f"the picture {path} must end in one of {', '.join(kinds)}")
    check_destination(path, inputs)
    import fastga.plot  # noqa: F401


def recorder(problem: Problem) -> Any:
    from fastga.plot import Recorder

    if problem.points is None:
        raise ValueError("a matrix has no coordinates to animate; a .png shows its convergence")
    return Recorder()


def draw_result(path: str, result: Any, frames: Any) -> None:
    from fastga import plot
    from fastga.plot.tours import projection

    figure = _figure(8, 7)
    ax = figure.add_subplot(**projection(result.problem))
    if frames is not None:
        plot.animate(result, frames, path, ax)
    else:
        plot.result(result, ax)
        _save(figure, path, dpi=300 if len(result.tour) > MANY_CITIES else 150)


def draw_comparison(path: str, comparison: Comparison) -> None:
    names = list(comparison.groups())
    columns = max(1, round((len(names) / 2) ** 0.5))
    rows = -(-len(names) // columns)
    figure = _figure(8.5 * columns, 4.8 * rows)
    for panel, name in enumerate(names, 1):
        comparison.plot(figure.add_subplot(rows, columns, panel), instance=name)
    _save(figure, path, dpi=130 / columns**0.5)


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def _save(figure: Any, path: str, dpi: float) -> None:
    with atomic_write(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=dpi, bbox_inches="tight")
