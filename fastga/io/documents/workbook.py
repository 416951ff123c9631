"""Excel workbooks."""

import datetime
import io
import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.datetime import to_excel

from fastga import limits
from fastga.io.tables.parsing import holds_table
from fastga.io.tables.source import Options, Source, from_rows
from fastga.problem.headings import choose_part
from fastga.text import cause, one_line

_PREVIEW_ROWS = 100
_LAST_ROW = 2**20
_LONGEST_DURATION = 59  # days; Excel's calendar is wrong from the next one on

type Row = tuple[Any, ...]  # of openpyxl's cells


def read_workbook(data: bytes, options: Options) -> Source:
    """The sheet that is asked for, or the only one in view that holds a table."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it does not keep
        sheets = _sheets(data, values=True)
        name = options.costs_in if options.costs_in in sheets else options.sheet
        titles = list(sheets)
        if name is None and len(titles) > 1:
            shown = [title for title in titles if sheets[title].sheet_state == "visible"]
            titles = [title for title in shown if _holds_table(sheets[title], options)] or shown
        option = "costs_in" if options.matrix else "sheet"
        title = choose_part(titles, name, "sheet", option)
        rows = _with_saved_values(_rows(sheets[title]), data, title)
        return from_rows(map(_values, rows), options.decimal)


def _sheets(data: bytes, values: bool) -> dict[str, Any]:
    """By title, with either the saved `values` of formulas or the formulas themselves."""
    with _damage():
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
        return {sheet.title: sheet for sheet in book.worksheets}


def _holds_table(sheet: Any, options: Options) -> bool:
    rows = itertools.islice(_rows(sheet), _PREVIEW_ROWS)
    return holds_table(from_rows(map(_values, rows), options.decimal), options.matrix)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state too small a range
    cells = 0
    rows = sheet.iter_rows()
    for number in itertools.count(1):
        with _damage():
            if (row := next(rows, None)) is None:
                return
        if number > _LAST_ROW:
            raise ValueError(f"the sheet has too many rows: the limit is {_LAST_ROW:,}")
        limits.check_cells(cells := cells + len(row))
        yield row


def _with_saved_values(rows: Iterable[Row], data: bytes, title: str) -> Iterator[Row]:
    """Refuse a formula that was never calculated, which would pass for an empty cell.

    Only a second reading shows formulas, so it goes no further than there are cells in doubt.
    """
    written = None
    for index, row in enumerate(rows):
        # A formula whose saved value is "" has the type "str".
        blank = [c for c in row if c.value is None and c is not EMPTY_CELL and c.data_type != "str"]
        if blank:
            written = written or enumerate(_rows(_sheets(data, values=False)[title]))
            formulas = next(cells for k, cells in written if k == index)
            for cell in blank:
                if formulas[cell.column - 1].data_type == "f":
                    raise ValueError(
                        f"cell {cell.coordinate} has a formula with no saved value: "
                        "open the workbook in a spreadsheet program, and save it"
                    )
        yield row


def _values(row: Row) -> list[object]:
    with _damage():
        values = list(map(_value, row))
    while values and values[-1] is None:  # they have only a style
        values.pop()
    return values


def _value(cell: Any) -> object:
    """A cell's value, with what only its format says about it."""
    value = cell.value
    if type(value) is int and re.fullmatch("00+", form := cell.number_format):
        return f"{value:0{len(form)}}"  # as for a postcode
    if type(value) is datetime.datetime and "h" in cell.number_format.lower():
        days = to_excel(value, cell.parent.parent.epoch)
        if days < _LONGEST_DURATION:  # 26:00 is kept as 02:00 on the calendar's first day
            return datetime.timedelta(days)
        return str(value).removesuffix(":00")  # midnight too is a time
    return value


@contextmanager
def _damage() -> Iterator[None]:
    """openpyxl does not check a file, so damage comes out as any kind of error."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        reason = one_line(cause(error.__cause__ or error))[:200]
        raise ValueError(f"the workbook is damaged ({reason})") from None
