"""Choose the kind of costs that suits what a user gives, and the places that go with them."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from fastga.checks import choice
from fastga.metrics import METRICS
from fastga.problem.columns import ON_THE_GLOBE
from fastga.problem.containers import is_sparse, unpack_matrix, unpack_points
from fastga.problem.costs import ANGULAR, METRIC_NAMES, Costs, MatrixCosts, PointCosts
from fastga.problem.functions import FunctionCosts
from fastga.problem.headings import find_axes
from fastga.problem.matching import match_rows
from fastga.problem.places import Places
from fastga.problem.strokes import StrokeCosts
from fastga.problem.vectors import VectorCosts
lazy from fastga.problem.sparse import sparse_costs

type Metric = str | Callable[[np.ndarray, np.ndarray], float]


def from_points(points: Any, metric: Metric | None, one_per_row: bool) -> tuple[Places, Costs]:
    """`one_per_row` says that no row is an axis. So does a metric meant for long vectors."""
    named = "euclidean" if callable(metric) else metric
    found = unpack_points(points, named, one_per_row or metric in ANGULAR)
    places = Places(len(found.values), found.names, found.values, found.table)
    return measured(places, metric or found.metric or "euclidean")


def measured(
    places: Places, metric: Metric, strokes: tuple[np.ndarray, ...] | None = None
) -> tuple[Places, Costs]:
    """The costs that a metric gives among places, which may be the ends of `strokes`."""
    points, costs = places.points, Costs()
    assert points is not None
    if strokes is not None:
        costs = StrokeCosts(points, choice("metric", metric, METRICS), strokes)
    elif callable(metric):
        costs = FunctionCosts(points, metric)
    elif choice("metric", metric, METRIC_NAMES) in ANGULAR or points.shape[1] > 3:
        costs = VectorCosts(points, metric)
    else:
        costs = PointCosts(points, metric)
    return dataclasses.replace(places, metric=costs.metric or _geometry(places)), costs


def _geometry(places: Places) -> str:
    """How to read points whose costs a function gives."""
    if places.metric in ON_THE_GLOBE:
        return str(places.metric)
    axes = find_axes(list(map(str, places.table.columns))) if places.table else []
    return "haversine" if axes == ["lat", "lon"] else "euclidean"


def from_matrix(matrix: Any, zeros: str | None, threads: int | None) -> tuple[Places, Costs]:
    found = unpack_matrix(matrix, zeros)
    if is_sparse(found.values):
        costs = sparse_costs(found.values, zeros, threads)
    else:
        costs = MatrixCosts(found.values, zeros, threads)
    return Places(found.values.shape[0], found.names), costs


def joined(stops: Places, labels: Places, costs: Costs) -> tuple[Places, Costs]:
    """Stops with their own part of a matrix. If they have no names, they take its labels."""
    if stops.points is not None:  # they are only drawn, but must be fit for that
        PointCosts(stops.points, stops.metric if stops.metric in METRICS else "euclidean")
    rows, names = match_rows(stops, labels), labels.names
    if rows is not None:
        costs, names = costs.take(rows), names and tuple(names[row] for row in rows.tolist())
    return dataclasses.replace(stops, names=stops.names or names), costs
