"""Tell a table of points from one of costs, and read it."""

import itertools
import os

import numpy as np

from fastga.io.tables.costs import find_grid, read_costs
from fastga.io.tables.layout import Layout, find_layout
from fastga.io.tables.numerals import Numerals
from fastga.io.tables.sheet import Sheet
from fastga.problem import Problem
from fastga.problem.arrays import RowError
from fastga.problem.columns import Sample, Table, Wanted, choose_coordinates, choose_names
from fastga.problem.degrees import interpret
from fastga.problem.headings import has_coordinates
from fastga.problem.labels import TOTAL, refuse_totals


def parse_table(
    text: str,
    path: str | os.PathLike[str],
    metric: str | None,
    wanted: Wanted,
    matrix: bool,
    zeros: str | None,
    decimal: str | None,
) -> Problem:
    """The problem in a table. See `fastga.read` for the options."""
    bom, text = text.startswith("\ufeff"), text.removeprefix("\ufeff")
    layout = find_layout(text)
    if grid := None if wanted is not None else find_grid(layout, matrix, metric):
        columns, angles = grid.columns, False
    else:
        if wanted is None:
            _check_title(layout)
        sample = Sample(layout.headings, list(zip(*layout.sample, strict=True)), layout.numeric)
        coordinates = choose_coordinates(sample, metric, wanted)
        columns, angles = coordinates.columns, coordinates.metric == "haversine"
    cells = (row[column] for row in layout.sample for column in columns[:50])
    numerals = (
        Numerals(decimal, True) if decimal else Numerals.infer(cells, layout.delimiter, angles)
    )
    sheet = Sheet(text, layout.delimiter, layout.first, layout.headings, numerals, bom)
    try:
        if grid:
            costs, names = read_costs(sheet, grid)
            _check_count(layout, len(costs))
            return Problem(matrix=costs, metric=metric, zeros=zeros, names=names, path=path)
        points, names = sheet.points(columns, choose_names(sample, columns), angles)
        _check_count(layout, len(points))
        _check_first_and_last(layout, sheet, points)
        points, metric, used = interpret(points, sample, coordinates)
        return Problem(points, metric=metric, names=names, table=Table(sheet, used), path=path)
    except RowError as error:
        line, _ = next(itertools.islice(sheet.rows(), error.row, None))
        raise ValueError(f"line {line}: {error.fault}") from None


def _check_title(layout: Layout) -> None:
    """Refuse to take a header for a title because its words do not line up with the columns."""
    latitudes = any("lat" in cell.casefold() for cell in layout.title)
    if has_coordinates(layout.title) and (latitudes or sum(layout.numeric) > 3):
        raise ValueError(
            f"line {layout.first} names the coordinates, but does not have one word for each "
            "column; put each heading of several words in quotation marks"
        )


def _check_count(layout: Layout, cities: int) -> None:
    if layout.declared not in (None, cities):
        raise ValueError(
            f"the number above the rows promises {layout.declared} cities, but there are {cities}"
        )


def _check_first_and_last(layout: Layout, sheet: Sheet, points: np.ndarray) -> None:
    """Refuse rows of numbers that may be no cities: pandas' headings, the shape, or totals."""
    first, *others = layout.sample
    fractions = len(others) > 1 and not any(c.lstrip("-").isdecimal() for r in others for c in r)
    if fractions and not any(sheet.headings) and first in (["0", "1"], [str(len(points) - 1), "2"]):
        raise RowError(0, "this could be a header or a city; delete it, or put x and y above it")
    last = sheet.text[-1000:].rstrip(f"{sheet.delimiter} \t\n").rpartition("\n")[2]
    if TOTAL.search(last):
        refuse_totals(points, len(points) - 1)
