"""Points and matrices, from whatever container holds them."""

import dataclasses
import math
import sys
from collections.abc import Collection, Iterator, KeysView, Mapping, Set, Sized
from numbers import Real
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from scipy.spatial.distance import squareform

from fastga.limits import check_matrix_size, check_points_size
from fastga.problem.arrays import Unpacked, as_array, looks_like_matrix
from fastga.problem.headings import has_coordinates
from fastga.problem.places import Places
lazy from fastga.problem.frames import frame_matrix, frame_places, frame_points

_ONE_PER_ROW = "if they really are cities, give Problem their names="


def unpack_points(points: Any, metric: str | None, one_per_row: bool) -> Unpacked:
    """A new float64 array with a row per city. `one_per_row` says that no row is an axis."""
    points = list(points) if isinstance(points, Iterator) else points
    if isinstance(points, Mapping) and not _holds_columns(points, one_per_row):
        found = Unpacked(as_array(list(points.values()), "points"), tuple(points))
    elif isinstance(points, Mapping) or _is_table(points) or _are_records(points):
        found = frame_points(points, metric)
    else:
        found = Unpacked(as_array(points, "points"))
    values = found.values
    if values.ndim == 1 and values.dtype.kind == "c":
        values = np.column_stack([values.real, values.imag])
    values = _checked(values, "points")
    if values.ndim != 2 or not values.shape[1]:
        raise ValueError(
            f"points must have a row of coordinates per city, not the shape {values.shape}; "
            "pass distances, square or condensed, as matrix="
        )
    metric = metric or found.metric
    if metric is None and looks_like_matrix(values):
        raise ValueError(
            f"these points are a {len(values)} x {len(values)} square: pass distances as matrix=, "
            "or give metric= if they really are coordinates"
        )
    check_points_size(*values.shape)
    if not one_per_row and len(values) in (2, 3) and values.shape[1] > 3:
        raise ValueError(
            f"these are {len(values)} rows of {values.shape[1]:,} coordinates: if each row is an "
            f"axis, as in [xs, ys], transpose them; {_ONE_PER_ROW}"
        )
    values = np.array(values, np.float64, order="C")
    return Unpacked(values, found.names, metric, found.table)


def unpack_stops(stops: Any, metric: str | None) -> Places:
    """Stops whose costs come from a matrix, so that they need no coordinates."""
    stops = list(stops) if isinstance(stops, Iterator | KeysView) else stops
    if _is_table(stops) or _are_records(stops):
        places, metric = frame_places(stops, metric)
        return dataclasses.replace(places, metric=metric)
    if _are_names(stops):
        return Places(len(stops), tuple(stops.tolist() if hasattr(stops, "tolist") else stops))
    found = unpack_points(stops, metric, one_per_row=False)
    return Places(len(found.values), found.names, found.values, None, found.metric or "euclidean")


def _are_names(stops: Any) -> bool:
    if isinstance(stops, str | Mapping | Set) or not isinstance(stops, Collection):
        return False
    return len(stops) > 0 and all(isinstance(stop, str | Real) for stop in stops)


def is_sparse(matrix: Any) -> bool:
    sparse = sys.modules.get("scipy.sparse")  # whoever holds such a matrix has imported it
    return sparse is not None and sparse.issparse(matrix)


def unpack_matrix(matrix: Any, zeros: str | None) -> Unpacked:
    """A SciPy sparse matrix, or a square array of any real type, not copied unless it has to be."""
    if is_sparse(matrix):  # its dictionary form is a Mapping too
        found = Unpacked(matrix)
    elif isinstance(matrix, Mapping) or _is_table(matrix):
        found = frame_matrix(_as_pair_table(matrix) if _has_pair_keys(matrix) else matrix, zeros)
    else:
        found = Unpacked(as_array(matrix, "matrix"))
    if is_sparse(found.values):
        return found
    values = _checked(found.values, "matrix")
    if values.ndim == 1:
        values = _expand_condensed(values)
    if values.ndim != 2 or values.shape[0] != values.shape[1]:
        raise ValueError(f"matrix must be square, not of shape {values.shape}")
    check_matrix_size(len(values))
    return Unpacked(values, found.names)


def _has_pair_keys(matrix: Any) -> bool:
    """Whether this is a dict {(origin, destination): cost}."""
    items = matrix.items() if isinstance(matrix, Mapping) else ()
    return bool(items) and all(
        isinstance(key, tuple) and len(key) == 2 and not isinstance(cost, Sized)
        for key, cost in items
    )


def _as_pair_table(costs: Mapping[Any, Any]) -> Any:
    rows = [(*pair, cost) for pair, cost in costs.items()]
    return pd.DataFrame(rows, columns=["from", "to", "cost"])


def _holds_columns(points: Mapping[Any, Any], one_per_row: bool) -> bool:
    """Whether a dict is {"x": xs, "y": ys}; an error if its keys could be headings or names."""
    first = next(iter(points.values()), ())
    long = isinstance(first, Sized) and len(first) > 3  # for a point
    axes = (long or len(points) == 2) and has_coordinates(list(map(str, points)))
    if not (axes or (long and points.keys() & {"id", "name"})):
        return False
    if axes and long and len(points) <= 3:
        return True
    if one_per_row:
        return False
    raise ValueError(
        "the keys of this dict could be headings or cities: if they are headings, pass "
        f"pandas.DataFrame(...) of it; {_ONE_PER_ROW}"
    )


def _are_records(rows: Any) -> bool:
    """Whether rows are named tuples whose fields say more than that they are x, y and z."""
    fields = getattr(rows[0], "_fields", ()) if isinstance(rows, list | tuple) and rows else ()
    return "".join(fields).casefold() not in "xyz" and has_coordinates(fields)


def _is_table(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    # Nobody holds a DataFrame without having imported pandas, which takes long.
    return "pandas" in sys.modules and isinstance(data, pd.DataFrame)


def _checked(values: np.ndarray, what: str) -> np.ndarray:
    if values.dtype.kind == "c":
        raise TypeError(f"{what} must hold real numbers, not complex ones")
    if values.ndim and not len(values):
        raise ValueError("there are no cities")
    return values


def _expand_condensed(distances: np.ndarray) -> np.ndarray:
    n = (1 + math.isqrt(1 + 8 * len(distances))) // 2
    if n * (n - 1) // 2 != len(distances):
        raise ValueError(
            "matrix must be square, or condensed to n(n-1)/2 distances; "
            f"no n gives {len(distances):,}"
        )
    side = math.isqrt(len(distances))
    if side > 1 and side * side == len(distances):
        same = distances == distances[0]
        if same[:: side + 1].all() and not same.all():  # a diagonal
            raise ValueError(
                f"these {len(distances):,} costs could be a flattened matrix of {side} cities or "
                f"the condensed distances of {n}: reshape them, or use SciPy's squareform"
            )
    check_matrix_size(n)
    return squareform(distances)
