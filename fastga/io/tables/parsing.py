"""Tell a table of points from one of costs, and read it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from fastga.checks import RowError
from fastga.io.tables.clocks import clock_format, masked
from fastga.io.tables.costs import find_grid, read_costs, read_pairs
from fastga.io.tables.delimiters import TOP_LINES
from fastga.io.tables.layout import Layout, find_layout, first_rows, labelled_layout
from fastga.io.tables.numerals import Numerals, is_number
from fastga.io.tables.sheet import Record, Sheet, records
from fastga.io.tables.source import Options, Source
from fastga.io.tables.triangles import is_triangle, read_triangle
from fastga.problem import Problem
from fastga.problem.arrays import Unpacked
from fastga.problem.columns import (
    Doubt,
    Sample,
    Table,
    choose_coordinates,
    choose_names,
)
from fastga.problem.degrees import interpret
from fastga.problem.headings import WIDEST_PAIRS, end_columns, has_coordinates, unit_of
from fastga.problem.joined import may_have_coordinates, split_joined
from fastga.problem.labels import TOTAL, refuse_totals
from fastga.problem.pairs import Pairs, choose_cost, find_ends, pair_matrix
from fastga.problem.places import Places

_SAMPLE_COLUMNS = 50  # of a matrix, from which the spelling of its numbers is inferred


def parse_table(source: Source, path: str | os.PathLike[str], options: Options) -> Problem:
    """The problem in a table: a triangle, pairs, a square matrix, or else points."""
    has_points = options.columns is not None or source.coordinates is not None
    delimiter, rows = first_rows(source)
    undeclared = not (has_points or options.metric)
    if undeclared and not source.headings and is_triangle(rows, delimiter):
        rows = list(records(source.body.split("\n"), delimiter))
        costs, names = read_triangle(rows, delimiter, options.decimal)
        return Problem(matrix=costs, zeros=options.zeros or "free", names=names, path=path)
    cost_rows = _masked(rows) if undeclared and not _has_axes(rows) else rows
    layout = find_layout(source, delimiter, cost_rows)
    if not has_points and (problem := _parse_costs(source, layout, rows, path, options)):
        return problem
    if cost_rows != rows:
        layout = find_layout(source, delimiter, rows)
    with _points(source, layout, options) as (points, labels, metric, table):
        return Problem(points, metric=metric, names=labels, table=table, path=path)


def _parse_costs(
    source: Source,
    layout: Layout,
    rows: list[Record],
    path: str | os.PathLike[str],
    options: Options,
) -> Problem | None:
    """The problem in a table of pairs or a square matrix, whose first `rows` these are."""
    if pairs := _find_pairs(layout, options):
        columns, heading = [pairs.cost], layout.headings[pairs.cost]
    elif grid := find_grid(layout, options.matrix, options.metric):
        columns, heading = grid.columns, "" if grid.label is None else layout.headings[grid.label]
    else:
        return None
    body = [cells for line, cells in rows if line > layout.first]
    clock = clock_format(_cells(body, columns), heading, typed=source.line_name == "row")
    unit = unit_of(heading) if clock is None else "min"
    with _reading(source, layout, options, columns, clock=clock) as sheet:
        if pairs:
            costs, places = pair_matrix(*read_pairs(sheet, pairs), options.zeros)
            return Problem(matrix=costs, zeros="free", names=places, unit=unit, path=path)
        assert grid is not None
        costs, names = read_costs(sheet, grid)
        _check_count(layout, len(costs))
        metric, zeros = options.metric, options.zeros
        return Problem(matrix=costs, metric=metric, zeros=zeros, names=names, unit=unit, path=path)


def parse_places(source: Source, options: Options) -> tuple[Places, str | None]:
    """Stops whose costs are given elsewhere, so that they need no coordinates; and their metric."""
    asked = options.metric or options.columns is not None or source.coordinates is not None
    layout = labelled_layout(source)
    if layout is None or asked or may_have_coordinates(_sample(layout)):
        layout = find_layout(source, *first_rows(source))
        try:
            with _points(source, layout, options) as (points, labels, metric, table):
                return Problem(points, metric=metric, names=labels, table=table).places, metric
        except Doubt:
            if asked:
                raise
    with _reading(source, layout, options, []) as sheet:
        columns, label = sheet.columns(), choose_names(_sample(layout), [])
    names = None if label is None else tuple(columns[label])
    return Places(len(columns[0]), names, None, Table(sheet, ())), None


def parse_sheet(source: Source, options: Options) -> Sheet:
    """The cells of any table."""
    layout = labelled_layout(source) or find_layout(source, *first_rows(source))
    with _reading(source, layout, options, []) as sheet:
        return sheet


def holds_table(source: Source, of_costs: bool) -> bool:
    """Whether a sheet's first rows could be stops or costs, rather than notes."""
    _, rows = first_rows(source)
    numbered = sum(sum(map(is_number, cells)) > 1 for _, cells in _masked(rows)) > 1
    stops = _has_axes(rows)
    pairs = any(end_columns(cells) for _, cells in rows[:TOP_LINES])
    if of_costs:
        return pairs or (numbered and not stops)
    return numbered or stops or pairs or labelled_layout(source) is not None


def _has_axes(rows: list[Record]) -> bool:
    return any(has_coordinates(cells[:WIDEST_PAIRS]) for _, cells in rows[:TOP_LINES])


def _masked(rows: list[Record]) -> list[Record]:
    return [(line, masked(cells)) for line, cells in rows]


def _cells(rows: list[list[str]], columns: list[int]) -> Iterator[str]:
    return (row[c] for row in rows for c in columns[:_SAMPLE_COLUMNS] if c < len(row))


def _find_pairs(layout: Layout, options: Options) -> Pairs | None:
    width = len(layout.headings)
    if options.metric or width > WIDEST_PAIRS:
        return None
    sample, stated = _sample(layout), options.matrix or options.costs_in is not None
    ends = find_ends(sample, stated and width - layout.height not in (0, 1))
    return ends and choose_cost(sample, ends, options.costs_in)


def _sample(layout: Layout) -> Sample:
    return Sample(layout.headings, list(zip(*layout.sample, strict=True)), layout.numeric)


@contextmanager
def _reading(
    source: Source,
    layout: Layout,
    options: Options,
    columns: list[int],
    angles: bool = False,
    clock: str | None = None,
) -> Iterator[Sheet]:
    """The sheet, whose numbers are written as in `columns`. A fault in a row gains its line."""
    numerals = Numerals.infer(_cells(layout.sample, columns), layout.delimiter, angles)
    if options.decimal:
        numerals = Numerals(options.decimal, True)
    elif source.delimiter:  # beside text such as 1.234,5 may stand the true number 1.234
        numerals = numerals._replace(grouped=False)
    numerals = numerals._replace(clock=clock)
    sheet = Sheet(source, layout.delimiter, layout.first, layout.headings, numerals)
    try:
        yield sheet
    except RowError as error:
        raise ValueError(sheet.locate(error)) from None


@contextmanager
def _points(source: Source, layout: Layout, options: Options) -> Iterator[Unpacked]:
    """The points, names, metric and table. A fault that is then found in a row gains its line."""
    wanted = source.coordinates if options.columns is None else options.columns
    if wanted is None:
        _check_title(layout)
    sample = split_joined(_sample(layout))
    coordinates = choose_coordinates(sample, options.metric, wanted)
    columns, angles = coordinates.columns, coordinates.metric == "haversine"
    with _reading(source, layout, options, columns, angles) as sheet:
        label = choose_names(sample, columns)
        points, names = sheet.points(columns, label, angles, sample.joined)
        _check_count(layout, len(points))
        if source.headings is None:
            _check_first_and_last(layout, sheet, points)
        points, metric, used = interpret(points, sample, coordinates)
        yield Unpacked(points, (names and tuple(names)) or None, metric, Table(sheet, used))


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
    last = sheet.source.text[-1000:].rstrip(f"{sheet.delimiter} \t\n").rpartition("\n")[2]
    if TOTAL.search(last):
        refuse_totals(points, len(points) - 1)
