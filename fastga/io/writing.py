"""Write a tour in the format that a file's extension asks for."""

import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from fastga.atomic import atomic_write
from fastga.io import maps, tables, tsplib
from fastga.problem import Problem
from fastga.problem.columns import ON_THE_GLOBE

PathLike = str | os.PathLike[str]

_FORMATS: dict[str, Callable[[Problem, np.ndarray], str]] = {
    ".tour": tsplib.format_tour,
    ".csv": tables.format_csv,
    ".geojson": maps.format_geojson,
    ".gpx": maps.format_gpx,
}


def write(path: PathLike, problem: Any, tour: Any = None) -> None:
    """Write a tour of a `Problem`, or a solver's result, as .tour, .csv, .geojson or .gpx.

    The file appears whole or not at all.
    """
    if tour is None:
        if not hasattr(problem, "tour"):
            raise TypeError("write needs a result, or a Problem and a tour")
        problem, tour = problem.problem, problem.tour
    check_output(path, problem)
    order = problem.check_tour(tour)
    with atomic_write(path) as file:
        file.write(_FORMATS[Path(path).suffix.lower()](problem, order).encode(errors="replace"))


def check_output(path: PathLike, problem: Problem, inputs: Iterable[PathLike | None] = ()) -> None:
    """Raise what `write` would, so that no search is spent on a tour that cannot be saved.

    Neither the problem's own file nor any of `inputs` may be overwritten.
    """
    suffix = Path(path).suffix.lower()
    check_destination(path, [problem.path, *inputs])
    if suffix not in _FORMATS:
        raise ValueError(f"{path}: the extension must be one of {', '.join(_FORMATS)}")
    if suffix in (".geojson", ".gpx") and problem.metric not in ON_THE_GLOBE:
        instead = f"{problem.metric} points" if problem.metric else "a matrix"
        raise ValueError(
            f"{path}: {suffix} needs latitudes and longitudes, and this problem has {instead}; "
            "write .csv or .tour"
        )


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
