"""Points and costs from pandas DataFrames, structured arrays and dicts of rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from fastga.checks import RowError
from fastga.problem.arrays import Names, Unpacked, looks_like_matrix
from fastga.problem.columns import (
    SAMPLE_ROWS,
    Doubt,
    Sample,
    Table,
    Wanted,
    choose_coordinates,
    choose_names,
)
from fastga.problem.degrees import interpret
from fastga.problem.headings import WIDEST_PAIRS
from fastga.problem.joined import halves, may_have_coordinates, split_joined
from fastga.problem.labels import align_columns, refuse_margins
from fastga.problem.pairs import Pairs, choose_cost, find_ends, pair_matrix
from fastga.problem.places import Places


def frame_points(data: Any, metric: str | None, wanted: Wanted = None) -> Unpacked:
    """The coordinates and names in a table with a row per city."""
    frame = _frame(data)
    headed = not _is_default(frame.columns)
    if wanted is None and headed and len(frame) > 1 and _same_labels(frame):
        raise ValueError("this table has the same labels on both sides: pass distances as matrix=")
    sample = _sample(frame, is_file=wanted is not None)
    bare = not (headed or metric or wanted) and all(sample.numeric)
    if bare and looks_like_matrix(_numbers(frame)):
        raise sample.doubt("this table is square")
    if not (metric or wanted) and find_ends(sample, stated=False):
        raise ValueError("this table is a list of pairs of places: pass it as matrix=")
    sample = split_joined(sample)
    coordinates = choose_coordinates(sample, metric, wanted)
    cells = frame
    if sample.joined is not None:
        split = zip(*halves(frame.iloc[:, sample.joined].tolist()), strict=True)
        cells = pd.concat([frame, pd.DataFrame(split, frame.index)], axis=1)
    numbers = _numbers(cells.iloc[:, coordinates.columns])
    points, metric, used = interpret(numbers, sample, coordinates)
    return Unpacked(points, _names(frame, sample, coordinates.columns), metric, Table(frame, used))


def frame_places(data: Any, metric: str | None) -> tuple[Places, str | None]:
    """Stops whose costs are given elsewhere, so that they need no coordinates; and their metric."""
    frame = _frame(data)
    sample = _sample(frame)
    if metric or may_have_coordinates(sample):
        try:
            values, names, metric, table = frame_points(frame, metric)
        except Doubt:
            if metric:
                raise
        else:
            points = np.array(values, np.float64, order="C")
            return Places(len(frame), names, points, table), metric
    return Places(len(frame), _names(frame, sample, []), None, Table(frame, ())), None


def frame_matrix(data: Any, zeros: str | None = None) -> Unpacked:
    """The costs from each row's city to each column's, with the columns put in the rows' order.

    A table with a row for each pair gives a sparse matrix.
    """
    if isinstance(data, Mapping):
        if not all(isinstance(row, Mapping) or np.ndim(row) == 1 for row in data.values()):
            raise TypeError("a dict of costs must map each city to its row: {a: {b: cost}}")
        frame = pd.DataFrame(list(data.values()), index=pd.Index(list(data), tupleize_cols=False))
    else:
        frame = pd.DataFrame(data)
        if len(frame) and frame.shape[1] <= WIDEST_PAIRS and not _same_labels(frame):
            sample = _sample(frame)
            if ends := find_ends(sample, stated=frame.shape[1] - len(frame) not in (0, 1)):
                return _pairs(frame, choose_cost(sample, ends, None), zeros)
    if frame.shape[1] == len(frame) + 1 and not is_numeric_dtype(frame.dtypes.iloc[0]):
        frame = frame.set_index(frame.columns[0])
    rows, columns = _labels(frame.index), _labels(frame.columns)
    costs, names = _numbers(frame), rows or columns
    if rows != columns and ((rows and columns) or _same_labels(frame)):
        costs = align_columns(costs, frame.index.tolist(), frame.columns.tolist())
    refuse_margins(costs, names)
    return Unpacked(costs, names)


def _pairs(frame: pd.DataFrame, pairs: Pairs, zeros: str | None) -> Unpacked:
    ends = (frame.iloc[:, column].astype(object) for column in pairs[:2])
    origins, destinations = (cells.where(cells.notna(), "").tolist() for cells in ends)
    costs = _numbers(frame.iloc[:, [pairs.cost]]).ravel()
    return Unpacked(*pair_matrix(origins, destinations, costs, zeros))


def _frame(data: Any) -> pd.DataFrame:
    frame = pd.DataFrame(list(data) if isinstance(data, tuple) else data).copy()
    if not len(frame):
        raise ValueError("there are no cities")
    return frame


def _sample(frame: pd.DataFrame, is_file: bool = False) -> Sample:
    first = [cells for _, cells in frame.head(SAMPLE_ROWS).items()]
    headings = [""] * len(first) if _is_default(frame.columns) else list(map(str, frame.columns))
    numeric = list(map(_holds_numbers, first))
    return Sample(headings, [cells.tolist() for cells in first], numeric, is_file)


def _names(frame: pd.DataFrame, sample: Sample, coordinates: list[int]) -> Names | None:
    column, names = choose_names(sample, coordinates), _labels(frame.index)
    if column is not None and (names is None or is_numeric_dtype(frame.index)):
        return tuple(frame.iloc[:, column].tolist())
    return names


def _is_default(labels: pd.Index) -> bool:
    return labels.equals(pd.RangeIndex(len(labels)))


def _holds_numbers(cells: pd.Series) -> bool:
    """One bad cell must not hide a column of coordinates, so numbers in text count too."""
    if cells.dtype.kind == "O" and not is_numeric_dtype(cells):
        numbers = pd.to_numeric(cells.astype(str), errors="coerce")
        return 2 * int(numbers.count()) >= max(1, cells.count())
    return is_numeric_dtype(cells) and not is_bool_dtype(cells)


def _labels(labels: pd.Index) -> Names | None:
    return None if _is_default(labels) else tuple(labels.tolist())


def _same_labels(frame: pd.DataFrame) -> bool:
    if frame.shape[0] != frame.shape[1]:
        return False
    return set(map(str, frame.index.tolist())) == set(map(str, frame.columns.tolist()))


def _numbers(frame: pd.DataFrame) -> np.ndarray:
    if all(isinstance(kind, np.dtype) and kind.kind in "biufc" for kind in set(frame.dtypes)):
        return frame.to_numpy()
    values = np.empty(frame.shape)
    for column, (label, cells) in enumerate(frame.items()):
        if cells.dtype.kind in "mM":
            raise TypeError(f"column {label!r} must hold numbers, not {cells.dtype}")
        numbers = pd.to_numeric(cells, errors="coerce")
        for row in np.flatnonzero(numbers.isna() & cells.notna()):
            raise RowError(int(row), f"{cells.iloc[row]!r} in column {label!r} is not a number")
        values[:, column] = numbers.to_numpy(np.float64, na_value=np.nan)
    return values
