"""Write routes in the format that a file's extension asks for."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from fastga.atomic import atomic_write
from fastga.io import maps, street_map, svg, tsplib
from fastga.io.geography import is_geographic
from fastga.io.routes import Route, tour_route
from fastga.io.tables.itinerary import format_csv
from fastga.problem import Problem
lazy from fastga.io.route_book import format_xlsx

type PathLike = str | os.PathLike[str]

_MOST_ROWS = 2**20 - 1  # under the headings of an Excel sheet


def _format_tour(problem: Problem, routes: Sequence[Route]) -> str:
    if len(routes) != 1 or routes[0].name:
        raise ValueError("a .tour file holds one tour of all the cities")
    return tsplib.format_tour(problem, routes[0].stops)


_FORMATS: dict[str, Callable[[Problem, Sequence[Route]], str | bytes | Iterator[str]]] = {
    ".tour": _format_tour,
    ".csv": format_csv,
    ".xlsx": lambda problem, routes: format_xlsx(problem, routes),  # imports openpyxl when called
    ".html": street_map.format_html,
    ".geojson": maps.format_geojson,
    ".gpx": maps.format_gpx,
    ".svg": svg.format_svg,
}


def write(path: PathLike, problem: Any, tour: Any = None) -> None:
    """Write a solver's result, or a tour of a `Problem`, in the format of the path's extension.

    That is .csv or .xlsx for a route sheet; .html, .geojson or .gpx for a map; .svg for a drawing;
    or .tour. The file appears whole or not at all.
    """
    if tour is None:
        if hasattr(problem, "write"):  # a result with several routes
            return problem.write(path)
        if not hasattr(problem, "tour"):
            raise TypeError("write needs a result, or a Problem and a tour")
        problem, tour = problem.problem, problem.tour
    write_routes(path, problem, [tour_route(problem, problem.check_tour(tour))])


def write_routes(path: PathLike, problem: Problem, routes: Sequence[Route]) -> None:
    """Write several routes through the problem's places, or one."""
    check_output(path, problem)
    content = _FORMATS[Path(path).suffix.lower()](problem, routes)
    with atomic_write(path) as file:
        for part in content if isinstance(content, Iterator) else [content]:
            file.write(part if isinstance(part, bytes) else part.encode(errors="replace"))


def check_output(path: PathLike, problem: Problem, inputs: Iterable[PathLike | None] = ()) -> None:
    """Raise what `write` would, so that no search is spent on a tour that cannot be saved.

    Neither the problem's own file nor any of `inputs` may be overwritten.
    """
    suffix = Path(path).suffix.lower()
    check_destination(path, [*problem.sources, *inputs])
    if suffix not in _FORMATS:
        raise ValueError(f"{path}: the extension must be one of {', '.join(_FORMATS)}")
    drawable = problem.points is not None and problem.points.shape[1] > 1
    if suffix in (".html", ".geojson", ".gpx") and not is_geographic(problem):
        instead = "no coordinates" if problem.points is None else "points on a plane"
        if problem.points is None and problem.table:
            instead += " (if its table has some, give metric= or columns=)"
        raise ValueError(
            f"{path}: {suffix} needs latitudes and longitudes, and this problem has {instead}; "
            f"write .csv, .xlsx{', .svg' * drawable} or .tour"
        )
    if suffix == ".svg" and not drawable:
        raise ValueError(
            f"{path}: .svg needs x and y, and this problem has no coordinates for both"
        )
    if suffix == ".xlsx" and len(problem) > _MOST_ROWS:
        raise ValueError(f"{path}: a sheet holds at most {_MOST_ROWS:,} stops; write .csv")


def check_destination(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> None:
    """Raise unless a file of any format can be written to `path`, and it is none of `inputs`."""
    final = Path(os.path.realpath(path))
    if final.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(f"{path} is a folder; give the name of a file")
    if not final.parent.is_dir():
        raise FileNotFoundError(f"{path} cannot be written: there is no folder {final.parent}")
    if os.path.lexists(final):
        if any(other and os.path.exists(other) and final.samefile(other) for other in inputs):
            raise ValueError(f"{path} is an input and will not be overwritten; choose another name")
        if not final.is_file() or not os.access(final, os.W_OK):
            raise PermissionError(f"{path} exists and is not a file that can be replaced")
    try:
        with tempfile.TemporaryDirectory(prefix=".fastga", dir=final.parent) as folder:
            Path(folder, final.name).touch()
    except OSError as error:
        raise type(error)(f"{path} cannot be written: {error.strerror}") from None
