"""Routes as an Excel workbook, with a sheet for each."""

import io
import itertools
import re
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from fastga.io.routes import Route
from fastga.io.tables.itinerary import Itinerary
from fastga.problem import Problem
from fastga.text import one_line, xml_safe

_LONGEST_CELL, _LONGEST_TITLE = 32_767, 31  # Excel's limits
_WIDEST_COLUMN = 50
# What a spreadsheet shows as it was typed: no leading zero or plus, and no long serial number.
_PLAIN = r"-?(?:0|[1-9][0-9]{{0,10}})(?:[{}][0-9]{{1,20}})?"


def format_xlsx(problem: Problem, routes: Sequence[Route]) -> bytes:
    table, book = Itinerary(problem, routes), Workbook(write_only=True)
    decimal = table.cells.numerals.decimal
    table.own = [_typed(column, decimal) for column in table.own]
    for route in routes:
        title = re.sub(r"[][:*?/\\']", " ", one_line(route.name)).strip() or "Route"
        sheet = book.create_sheet(title[: _LONGEST_TITLE - 3])  # a repeated title gains a number
        _lay_out(sheet, [table.headings, *itertools.islice(table.rows(route), 200)])
        header = [_text_cell(sheet, heading) for heading in table.headings]
        for cell in header:
            cell.font = Font(bold=True)
        sheet.append(header)
        for row in table.rows(route):
            sheet.append([_cell(sheet, value) for value in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


class _Number(str):
    """The text of a number, with a decimal point."""


def _typed(column: Sequence[str], decimal: str | None) -> Sequence[str]:
    """A column as numbers if all its cells are plain ones: the postcode 01067 keeps all text."""
    plain = re.compile(_PLAIN.format(decimal or "."))
    if all(map(plain.fullmatch, filter(None, column))):
        return [_Number(text.replace(",", ".")) if text else "" for text in column]
    return column


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, _Number):
        _, point, decimals = value.partition(".")
        if not decimals.endswith("0"):
            return float(value) if point else int(value)
        cell = WriteOnlyCell(sheet, float(value))
        cell.number_format = "0." + "0" * len(decimals)
        return cell
    if isinstance(value, str):
        return _text_cell(sheet, value) if value else None
    return str(value) if value in (float("inf"), -float("inf")) else value


def _text_cell(sheet: Any, text: str) -> Any:
    """A cell that is no formula, and does not become one or a number when it is edited."""
    if len(text) > _LONGEST_CELL:
        raise ValueError(f"a workbook's cell holds {_LONGEST_CELL:,} characters, not {len(text):,}")
    cell = WriteOnlyCell(sheet, xml_safe(text))
    cell.data_type = "s"
    if not text[:1].isalpha():
        cell.quotePrefix = True
    return cell


def _lay_out(sheet: Any, rows: list[Sequence[Any]]) -> None:
    """Make the columns wide enough to read, and keep the headings in view and on each page."""
    for column, values in enumerate(zip(*rows, strict=True), 1):
        width = min(max(len(str(value)) for value in values), _WIDEST_COLUMN)
        sheet.column_dimensions[get_column_letter(column)].width = width + 3
    sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
