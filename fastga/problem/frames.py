"""Points and costs from pandas DataFrames, structured arrays and dicts of rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from fastga.problem.arrays import Names, RowError, Unpacked, looks_like_matrix
from fastga.problem.columns import (
    SAMPLE_ROWS,
    Sample,
    Table,
    Wanted,
    choose_coordinates,
    choose_names,
)
from fastga.problem.degrees import interpret
from fastga.problem.labels import align_columns, refuse_margins


def frame_points(data: Any, metric: str | None, wanted: Wanted = None) -> Unpacked:
    """The coordinates and names in a table with a row per city."""
    frame = pd.DataFrame(list(data) if isinstance(data, tuple) else data).copy()
    if not len(frame):
        raise ValueError("there are no cities")
    headed = not _is_default(frame.columns)
    if wanted is None and headed and len(frame) > 1 and _same_labels(frame):
        raise ValueError("this table has the same labels on both sides: pass distances as matrix=")
    first = [cells for _, cells in frame.head(SAMPLE_ROWS).items()]
    sample = Sample(
        headings=[str(label) if headed else "" for label in frame.columns],
        cells=[cells.tolist() for cells in first],
        numeric=list(map(_holds_numbers, first)),
        is_file=wanted is not None,
    )
    bare = not (headed or metric or wanted) and all(sample.numeric)
    if bare and looks_like_matrix(_numbers(frame)):
        raise sample.doubt("this table is square")
    coordinates = choose_coordinates(sample, metric, wanted)
    column, names = choose_names(sample, coordinates.columns), _labels(frame.index)
    if column is not None and (names is None or is_numeric_dtype(frame.index)):
        names = tuple(frame.iloc[:, column].tolist())
    numbers = _numbers(frame.iloc[:, coordinates.columns])
    points, metric, used = interpret(numbers, sample, coordinates)
    return Unpacked(points, names, metric, Table(frame, used))


def frame_matrix(data: Any) -> Unpacked:
    """The costs from each row's city to each column's, with the columns put in the rows' order."""
    if isinstance(data, Mapping):
        if not all(isinstance(row, Mapping) or np.ndim(row) == 1 for row in data.values()):
            raise TypeError("a dict of costs must map each city to its row: {a: {b: cost}}")
        frame = pd.DataFrame(list(data.values()), index=pd.Index(list(data), tupleize_cols=False))
    else:
        frame = pd.DataFrame(data)
    if frame.shape[1] == len(frame) + 1 and not is_numeric_dtype(frame.dtypes.iloc[0]):
        frame = frame.set_index(frame.columns[0])
    rows, columns = _labels(frame.index), _labels(frame.columns)
    costs, names = _numbers(frame), rows or columns
    if rows != columns and ((rows and columns) or _same_labels(frame)):
        costs = align_columns(costs, frame.index.tolist(), frame.columns.tolist())
    refuse_margins(costs, names)
    return Unpacked(costs, names)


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
