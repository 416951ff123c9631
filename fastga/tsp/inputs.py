"""The one way from a solver's arguments to a Problem."""

import dataclasses
import os
from collections.abc import Hashable
from typing import Any

from fastga.io import read
from fastga.io.reading import read_places
from fastga.problem import Problem
from fastga.problem.containers import unpack_stops
from fastga.problem.kinds import Metric


def as_problem(
    source: Any = None,
    *,
    matrix: Any = None,
    metric: Metric | None = None,
    closed: bool | None = None,
    start: Hashable = None,
    end: Hashable = None,
    fixed_edges: Any = None,
    threads: int | None = None,
) -> Problem:
    """Points, a path or a Problem; a `matrix`; or both. Options that are not None are applied."""
    route: dict[str, Any] = {"start": start, "end": end, "fixed_edges": fixed_edges}
    if source is not None and matrix is not None and not callable(metric):
        costs = (
            matrix if isinstance(matrix, Problem) else as_problem(matrix=matrix, threads=threads)
        )
        return with_costs(source, costs, metric=metric).replace(closed=closed, **route)
    if source is None and _is_path(matrix) and not callable(metric):
        return read(matrix, metric=metric, matrix=True, closed=closed, **route)
    if matrix is None and _is_path(source):
        if callable(metric):
            return read(source, metric="euclidean").replace(metric=metric, closed=closed, **route)
        return read(source, metric=metric, closed=closed, **route)
    if matrix is None and isinstance(source, Problem):
        return source.replace(metric=metric, closed=closed, **route)
    closed = True if closed is None else closed
    return Problem(source, matrix=matrix, metric=metric, closed=closed, threads=threads, **route)


def with_costs(stops: Any, costs: Problem, **reading: Any) -> Problem:
    """Stops in any form, with the matrix of `costs`. `reading` has the options for their file."""
    if _is_path(stops):
        places, metric = read_places(stops, **reading)
        return Problem.from_parts(dataclasses.replace(places, metric=metric), costs, stops)
    if not isinstance(stops, Problem):
        return Problem.from_parts(unpack_stops(stops, reading.get("metric")), costs)
    stops = stops.replace(metric=reading.get("metric"))
    return Problem.from_parts(stops.places, costs, stops.path).replace(**stops.route)


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)
