"""Tables that hold a cost matrix, bare or labelled."""

import math
from typing import NamedTuple

import numpy as np

from fastga.io.layout import Layout
from fastga.io.numerals import Numerals, is_number
from fastga.io.sheet import Sheet
from fastga.limits import check_matrix_size
from fastga.problem.arrays import RowError
from fastga.problem.columns import has_coordinates


class Grid(NamedTuple):
    """Where the costs are, and the rows' labels."""

    columns: list[int]
    label: int | None


def find_grid(layout: Layout, demanded: bool, metric: str | None) -> Grid | None:
    """The place of the matrix, or None if the table is likelier to hold points."""
    n, headings, sample = layout.height, layout.headings, layout.sample
    filled = [c for c, heading in enumerate(headings) if heading or any(row[c] for row in sample)]
    if grid := _labelled_grid(layout, filled):
        return grid
    if len(filled) not in (n, n + 1) or not n:
        if demanded:
            raise ValueError(f"a matrix must be square, but this has {len(filled)} columns")
        return None
    grid = Grid(filled[-n:], filled[0] if len(filled) > n else None)
    if demanded:
        return grid
    if n < 2 or metric or has_coordinates(headings):
        return None
    if n > 3:
        bare = grid.label is None and not any(headings) and layout.numeric()[filled[0]]
        diagonal = {_magnitude(row[c]) for row, c in zip(sample, grid.columns, strict=False)}
        return grid if (bare and n > 4) or len(diagonal) == 1 else None
    # Two points in the plane and three in space are square too.
    has_ids = grid.label is not None and not any(headings) and is_number(sample[0][grid.label])
    pattern = [[0 < _magnitude(row[c]) < math.inf for c in grid.columns] for row in sample]
    return grid if not has_ids and np.array_equal(pattern, 1 - np.eye(n)) else None


def _labelled_grid(layout: Layout, filled: list[int]) -> Grid | None:
    """The grid, if some column repeats the headings."""
    headings = set(layout.headings) - {""}
    for label in filled if headings else ():
        labels = {row[label] for row in layout.sample}
        if 2 * len(labels & (headings - {layout.headings[label]})) <= len(layout.sample):
            continue
        if has_coordinates(layout.headings) and not labels <= headings:
            continue
        numeric = layout.numeric()
        empty = [not any(row[c] for row in layout.sample) for c in range(len(numeric))]
        columns = [
            c
            for c in filled
            if c != label and (numeric[c] or empty[c] or layout.headings[c] in labels)
        ]
        return Grid(columns, label) if columns else None
    return None


def _magnitude(cell: str) -> float:
    try:
        return Numerals(".", True).parse(cell)
    except ValueError:
        return 0.0


def read_costs(sheet: Sheet, grid: Grid) -> tuple[np.ndarray, list[str] | None]:
    """The matrix, with its columns in the order of its rows, and the cities' names."""
    n = len(grid.columns)
    check_matrix_size(n)
    headings = [sheet.headings[column] for column in grid.columns]

    def parse(cells: list[str], position: int) -> list[float]:
        own = "" if grid.label is None else cells[grid.label]
        diagonal = headings.index(own) if own and headings.count(own) == 1 else position
        return [
            sheet.number(cells, column) if cells[column] and k != diagonal else math.nan
            for k, column in enumerate(grid.columns)
        ]

    costs, labels = sheet.read(grid.columns, grid.label, parse)
    if labels != headings and set(labels) & set(headings):
        costs = costs[:, _matching(labels, headings)]
    if len(costs) != n:
        raise ValueError(f"a matrix must be square, but this has {len(costs)} rows of {n} costs")
    np.fill_diagonal(costs, 0)
    if n > 2 and (math.isnan(costs[0, 1]) or math.isnan(costs[1, 0])):
        upper = ~np.tri(n, dtype=bool)
        for half in (costs, costs.T):
            if np.isnan(half[upper]).all():  # a mileage chart gives each distance once
                half[upper] = half.T[upper]
    return costs, labels or (headings if all(headings) else None)


def _matching(labels: list[str], headings: list[str]) -> list[int]:
    """The column of each row's city."""
    unused = {heading: column for column, heading in enumerate(headings)}
    order = []
    for row, label in enumerate(labels):
        if label not in unused:
            raise RowError(row, f"the label {label[:40]!r} must head one row and one column")
        order.append(unused.pop(label))
    if unused:
        raise ValueError(f"the matrix has a column for {next(iter(unused))[:40]!r}, but no row")
    return order
