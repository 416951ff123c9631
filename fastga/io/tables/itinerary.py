"""The route sheet: the user's own rows in order, numbered, with leg and running costs."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fastga.io.routes import Route, cost_unit
from fastga.io.tables.cells import cells_of
from fastga.io.tables.numerals import is_number
from fastga.io.templates import fill
from fastga.problem import Problem
from fastga.problem.headings import route_columns, route_headings
from fastga.problem.labels import FORMULA

_DIGITS = 5  # of a typical leg


class Itinerary:
    """The columns: the stop's number, the user's own, the routes' own, the leg and the sum.

    Each row's leg is the one to the next stop, so the last sum is the route's length.
    """

    def __init__(self, problem: Problem, routes: Sequence[Route]) -> None:
        self.cells, unit = cells_of(problem), cost_unit(problem)
        earlier = route_columns(self.cells.headings)
        kept = [c for c in range(len(self.cells.headings)) if c not in earlier]
        self.own: list[Sequence[Any]] = [self.cells.columns[c] for c in kept]
        self.extra = list(dict.fromkeys(heading for route in routes for heading in route.columns))
        self.decimals = 3 if unit == "km" else _decimals(routes)
        self.headings = [self.cells.headings[c] for c in kept]
        number, *sums = route_headings(unit)
        self.headings.insert(0, self.unused(number))
        for heading in self.extra + sums:
            self.headings.append(self.unused(heading))

    def unused(self, heading: str) -> str:
        """`heading`, with a number if it is taken."""
        names = (f"{heading}_{k}" if k > 1 else heading for k in itertools.count(1))
        return next(name for name in names if name not in self.headings)

    def rows(self, route: Route) -> Iterator[tuple[Any, ...]]:
        """A value under each heading, or None."""
        cities = route.stops.tolist()
        own = (map(column.__getitem__, cities) for column in self.own)
        return zip(route.numbers, *own, *self.added(route), strict=True)

    def added(self, route: Route) -> list[Sequence[Any]]:
        """The columns that follow the user's."""
        empty = [None] * len(route.stops)
        extra = [route.columns.get(heading, empty) for heading in self.extra]
        if route.legs is None:
            return [*extra, empty, empty]
        legs = [*route.legs, 0][: len(route.stops)]
        sums = list(itertools.accumulate(legs))
        if sums and not isinstance(sums[-1], int):
            legs, sums = np.round([legs, sums], self.decimals).tolist()
        return [*extra, legs, sums]


def _decimals(routes: Sequence[Route]) -> int:
    legs = np.abs(np.array([leg for route in routes for leg in route.legs or ()], float))
    legs = legs[(legs > 0) & (legs < math.inf)]
    return max(0, _DIGITS - 1 - math.floor(math.log10(np.median(legs)))) if len(legs) else 0


def format_csv(problem: Problem, routes: Sequence[Route]) -> Iterator[str]:
    """One table. If the routes have names, the first column holds them."""
    table = Itinerary(problem, routes)
    sheet = table.cells.sheet
    # A spreadsheet that saves semicolons, decimal commas or a BOM needs them to read the file back.
    decimal = "," if table.cells.numerals.decimal == "," else "."
    delimiter = ";" if decimal == "," or (sheet and sheet.delimiter == ";") else ","
    named = any(route.name for route in routes)
    headings = [table.unused("route")] * named + table.headings
    bom = "\ufeff" if sheet and sheet.source.bom else ""
    yield bom + delimiter.join(csv_cells(headings, delimiter)) + "\r\n"
    rows = zip(*(csv_cells(cells, delimiter) for cells in table.own), strict=True)
    own = np.fromiter(map(delimiter.join, rows), object, len(problem))
    for route in routes:
        columns = [[route.name] * len(route.stops)] * named + [route.numbers, *table.added(route)]
        fields = [_field(values, delimiter, decimal) for values in columns]
        fields.insert(named + 1, ("%s", own[route.stops].tolist()))
        formats, values = zip(*fields, strict=True)
        yield from fill(delimiter.join(formats) + "\r\n", *values)


def _field(values: Sequence[Any], delimiter: str, decimal: str) -> tuple[str, Sequence[Any]]:
    """The format of a column's cells, and what to fill it with."""
    kinds = {int} if isinstance(values, range) else set(map(type, values))
    if kinds == {int}:
        return "%d", values
    if kinds == {float} and decimal == ".":
        return "%.14g", values  # they are rounded already, and more digits take a slower method
    texts = [
        "" if v is None else str(v).replace(".", decimal) if isinstance(v, float) else str(v)
        for v in values
    ]
    return "%s", csv_cells(texts, delimiter)


def csv_cells(texts: Sequence[str], delimiter: str) -> Sequence[str]:
    """A column's cells, quoted where CSV needs it, and never taken for formulas."""
    joined = "\0" + "\0".join(texts)
    if re.search(r"\0(?:[\s=@+]|-(?![\d.]+(?:\0|\Z)))", joined):
        texts = [
            f"'{text}" if FORMULA.match(text) and not is_number(text) else text for text in texts
        ]
    special = '";\t\r\n' + delimiter
    if any(mark in joined for mark in special):
        needs_quotes = re.compile(f"[{special}]").search
        texts = ['"' + t.replace('"', '""') + '"' if needs_quotes(t) else t for t in texts]
    return texts
