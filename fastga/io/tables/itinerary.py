"""A tour as CSV: the user's own rows in order, with leg and running distances."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from fastga.io.tables.numerals import is_number
from fastga.io.tables.sheet import Sheet
from fastga.problem import Problem
from fastga.problem.columns import ROUTE_HEADINGS

_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")


def format_csv(problem: Problem, tour: np.ndarray) -> str:
    """Each row's leg is the one to the next city, so the last running distance is the length."""
    sheet = problem.table.rows if problem.table and isinstance(problem.table.rows, Sheet) else None
    # A spreadsheet that saves semicolons, decimal commas or a BOM needs them to read the file back.
    commas = sheet is not None and sheet.numerals.decimal == ","
    delimiter = ";" if commas or (sheet and sheet.delimiter == ";") else ","
    headings, rows = _sheet_rows(problem, sheet, delimiter) if sheet else _own_rows(problem)
    for heading in ROUTE_HEADINGS:
        taken = (f"{heading}_{k}" if k > 1 else heading for k in itertools.count(1))
        headings.append(next(name for name in taken if name not in headings))
    header = "\ufeff" * bool(sheet and sheet.bom) + delimiter.join(csv_cells(headings, delimiter))

    legs = problem.leg_costs(tour) + [0] * (not problem.closed)
    sums = (f"{a}{delimiter}{b}" for a, b in zip(legs, itertools.accumulate(legs), strict=True))
    lines = (
        f"{rows[city]}{delimiter}{text.replace('.', ',') if commas else text}"
        for city, text in zip(tour.tolist(), sums, strict=True)
    )
    return "\r\n".join([header, *lines, ""])


def _sheet_rows(problem: Problem, sheet: Sheet, delimiter: str) -> tuple[list[str], list[str]]:
    """The rows of a file, less the distances along an earlier route if fastga wrote it."""
    solved = sheet.headings[-2:] == ROUTE_HEADINGS and sheet.width > 2
    width = sheet.width - len(ROUTE_HEADINGS) * solved
    rows: list[str] = []
    for columns in sheet.blocks(["O"] * sheet.width):
        cells = (csv_cells(column, delimiter) for column in columns[:width])
        rows += map(delimiter.join, zip(*cells, strict=True))
    if any(sheet.headings):
        return sheet.headings[:width], rows
    axes = dict(zip(problem.table.columns, _axis_names(problem), strict=True))
    return [axes.get(c, f"column_{c + 1}" if c else "id") for c in range(width)], rows


def _axis_names(problem: Problem) -> list[str]:
    width = 0 if problem.points is None else problem.points.shape[1]
    if problem.metric == "haversine":
        return ["lat", "lon"]
    return list("xyz"[:width]) if width <= 3 else [f"x{k + 1}" for k in range(width)]


def _own_rows(problem: Problem) -> tuple[list[str], list[str]]:
    """The rows of a DataFrame, or else what is known of each city."""
    columns: list[tuple[str, Sequence[object]]] = []
    if problem.table:
        frame = problem.table.rows
        if frame.index.tolist() != list(range(len(frame))):
            columns.append((str(frame.index.name or "index"), frame.index.tolist()))
        for label, cells in frame.items():
            columns.append((str(label), cells.astype(object).where(cells.notna(), "").tolist()))
    else:
        columns.append(("city", range(len(problem))))
        if problem.names is not None:
            columns.append(("name", problem.names))
        if problem.points is not None:
            columns += zip(_axis_names(problem), problem.points.T.tolist(), strict=True)
    cells = (csv_cells(list(map(str, values)), ",") for _, values in columns)
    return [heading for heading, _ in columns], list(map(",".join, zip(*cells, strict=True)))


def csv_cells(texts: Sequence[str], delimiter: str) -> Sequence[str]:
    """A column's cells, quoted where CSV needs it, and never taken for formulas."""
    joined = "\0" + "\0".join(texts)
    if re.search(r"\0(?:[\s=@+]|-(?![\d.]+(?:\0|\Z)))", joined):
        texts = [
            f"'{text}" if _FORMULA.match(text) and not is_number(text) else text for text in texts
        ]
    special = '";\t\r\n' + delimiter
    if any(mark in joined for mark in special):
        needs_quotes = re.compile(f"[{special}]").search
        texts = ['"' + t.replace('"', '""') + '"' if needs_quotes(t) else t for t in texts]
    return texts
