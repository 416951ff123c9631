"""CSV, TSV and white-space tables, of points or of costs."""

import dataclasses
import itertools
import math
import os
from collections.abc import Sequence

import numpy as np

from fastga.io.layout import Layout, find_layout
from fastga.io.numerals import Numerals, is_number
from fastga.io.sheet import Sheet
from fastga.limits import check_matrix_size
from fastga.tsp.arrays import RowError
from fastga.tsp.columns import OPTION, Columns, choose_coordinates, choose_names, has_coordinates
from fastga.tsp.problem import Problem


def parse_table(
    text: str,
    path: str | os.PathLike[str],
    metric: str | None,
    columns: str | Sequence[str | int] | None,
    matrix: bool,
    decimal: str | None,
) -> Problem:
    """The problem in a table. See `fastga.read` for the options."""
    marked, text = text.startswith("\ufeff"), text.removeprefix("\ufeff")
    layout = find_layout(text)
    costs = None if columns is not None else _cost_columns(layout, matrix, metric)
    used, geographic = Columns(costs, False) if costs else _coordinates(layout, metric, columns)
    metric = metric or ("haversine" if geographic else None)
    cells = (row[column] for row in layout.sample for column in used[:50])
    numerals = Numerals.infer(cells, layout.delimiter, metric == "haversine")
    if decimal:
        numerals = Numerals(decimal, True)
    sheet = Sheet(text, layout.delimiter, layout.first, layout.headings, numerals, marked)
    try:
        if costs:
            values, names = _read_costs(sheet, layout, costs)
            problem = Problem(matrix=values, metric=metric, names=names, path=path)
        else:
            values, names = _read_points(sheet, layout, used, metric == "haversine")
            sheet = _with_headings(sheet, used, metric == "haversine")
            problem = Problem(
                values, metric=metric or "euclidean", names=names, table=sheet, path=path
            )
    except RowError as error:
        line, _ = next(itertools.islice(sheet.rows(), error.row, None))
        raise ValueError(f"line {line}: {error.fault}") from None
    if layout.declared not in (None, len(problem)):
        raise ValueError(
            f"the number above the rows promises {layout.declared} cities, "
            f"but there are {len(problem)}"
        )
    return problem


def _kinds(layout: Layout) -> tuple[list[bool], list[bool]]:
    """Which columns are mostly numbers, and which mostly text."""
    filled = [[cell for cell in cells if cell] for cells in zip(*layout.sample, strict=True)]
    numeric = [bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells) for cells in filled]
    return numeric, [bool(cells) and not yes for cells, yes in zip(filled, numeric, strict=True)]


def _coordinates(
    layout: Layout, metric: str | None, wanted: str | Sequence[str | int] | None
) -> Columns:
    numeric, textual = _kinds(layout)
    if wanted is not None or any(layout.headings):
        if wanted is None and layout.headings in (["", "0", "1"], ["", "0", "1", "2"]):
            return Columns(list(range(1, len(numeric))), False)  # pandas, without column names
        return choose_coordinates(layout.headings, numeric, metric, wanted)
    columns = [column for column, yes in enumerate(numeric) if yes]
    if len(columns) > 2:
        firsts = [row[columns[0]] for row in layout.sample]
        if len(columns) < 5 and _are_ids(firsts, layout.count):
            columns = columns[1:]
        elif len(columns) > 3 or all(cell.isdecimal() for cell in firsts):
            shape = "neither a square matrix nor id x y" if len(columns) > 3 else "x y z or id x y"
            raise ValueError(
                f"{len(columns)} columns of numbers without a header could be {shape}: "
                f"name the coordinates with {OPTION}, by position from 0"
            )
    if len(columns) < 2:
        raise ValueError(f"line {layout.first + 1}: expected at least two columns of numbers")
    if textual[-1] and len(columns) == 2 and columns[1] - columns[0] > 1:
        raise ValueError(f"the numbers are not side by side: name the coordinates with {OPTION}")
    return Columns(columns, False)


def _are_ids(cells: list[str], count: int) -> bool:
    """Whether a column numbers its rows: upwards, or from 0 or 1 in any order."""
    numbers = [float(cell) for cell in cells if cell.replace(".", "", 1).isdecimal()]
    if len(numbers) < len(cells) or not all(number.is_integer() for number in numbers):
        return False
    rising = all(a < b for a, b in itertools.pairwise(numbers))
    if rising and all(cell.isdecimal() for cell in cells):
        return True
    return sorted(numbers) in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def _read_points(
    sheet: Sheet, layout: Layout, columns: list[int], angles: bool
) -> tuple[np.ndarray, list[str] | None]:
    label = choose_names(layout.headings, _kinds(layout)[1], columns)
    hemispheres = dict(zip(columns, ("NS", "EW") if angles else (), strict=False))

    def parse(cells: list[str], position: int) -> list[float]:
        return [_number(sheet, cells, column, hemispheres.get(column, "")) for column in columns]

    points, names = sheet.read(columns, label, parse)
    return points, names or None


def _number(sheet: Sheet, cells: list[str], column: int, hemispheres: str = "") -> float:
    try:
        return sheet.numerals.parse(cells[column], hemispheres)
    except ValueError as error:
        raise ValueError(f"column {sheet.headings[column][:40] or column + 1}: {error}") from None


def _with_headings(sheet: Sheet, coordinates: list[int], angles: bool) -> Sheet:
    """The sheet with a heading over each column, to be written back with."""
    if any(sheet.headings):
        return sheet
    axes = dict(zip(coordinates, ("lat", "lon") if angles else "xyz", strict=False))
    headings = [axes.get(c, f"column_{c + 1}" if c else "id") for c in range(len(sheet.headings))]
    return dataclasses.replace(sheet, headings=headings)


def _cost_columns(layout: Layout, demanded: bool, metric: str | None) -> list[int] | None:
    """The columns of costs, if the table is a matrix. Any labels are in the column before."""
    n, headings, sample = layout.count, layout.headings, layout.sample
    filled = [c for c, heading in enumerate(headings) if heading or any(row[c] for row in sample)]
    if len(filled) not in (n, n + 1):
        if demanded:
            raise ValueError(f"a matrix must be square, but this has {len(filled)} columns")
        return None
    costs, labelled = filled[-n:], len(filled) > n
    if demanded or (
        labelled and {row[filled[0]] for row in sample} <= {headings[c] for c in costs}
    ):
        return costs
    if n < 2 or metric or has_coordinates(headings):
        return None
    diagonal = [row[column] for row, column in zip(sample, costs, strict=False)]
    if n > 3:
        plain = n > 4 and not labelled and not any(headings) and all(_kinds(layout)[0])
        return costs if plain or len({_magnitude(cell) for cell in diagonal}) == 1 else None
    # Two points in the plane and three in space are square too.
    pattern = [[0 < _magnitude(row[column]) < math.inf for column in costs] for row in sample]
    if not labelled or any(headings) or not is_number(sample[0][filled[0]]):
        return costs if np.array_equal(pattern, 1 - np.eye(n)) else None
    return None


def _magnitude(cell: str) -> float:
    try:
        return Numerals(".", True).parse(cell)
    except ValueError:
        return 0.0


def _read_costs(
    sheet: Sheet, layout: Layout, columns: list[int]
) -> tuple[np.ndarray, list[str] | None]:
    n = len(columns)
    check_matrix_size(n)
    before = [c for c in range(columns[0]) if any(row[c] for row in layout.sample)]
    headings = [layout.headings[column] for column in columns]

    def parse(cells: list[str], position: int) -> list[float]:
        own = cells[before[0]] if before else None
        diagonal = headings.index(own) if own and headings.count(own) == 1 else position
        return [
            _number(sheet, cells, column) if cells[column] and k != diagonal else math.nan
            for k, column in enumerate(columns)
        ]

    costs, labels = sheet.read(columns, before[0] if before else None, parse)
    if len(costs) != n:
        raise ValueError(f"a matrix must be square, but this has {len(costs)} rows of {n} costs")
    if labels and labels != headings and set(labels) & set(headings):
        for row, label in enumerate(labels):
            if headings.count(label) != 1 or labels.index(label) != row:
                raise RowError(row, f"the label {label[:40]!r} must head one row and one column")
        costs = costs[:, [headings.index(label) for label in labels]]
    if n > 2 and math.isnan(costs[0, 1] + costs[1, 0]):
        upper = ~np.tri(n, dtype=bool)
        for half in (costs, costs.T):
            if np.isnan(half[upper]).all():  # a mileage chart gives each distance once
                half[upper] = half.T[upper]
    return costs, labels or (headings if all(headings) else None)
