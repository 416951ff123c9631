"""Excel workbooks."""

import io
import itertools
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import openpyxl

from fastga import limits
from fastga.io.tables.parsing import holds_table
from fastga.io.tables.source import Options, Source, from_rows
from fastga.problem.headings import choose_part
from fastga.text import cause, one_line

_PREVIEW_ROWS = 100
_LAST_ROW = 2**20


def read_workbook(data: bytes, options: Options) -> Source:
    """The sheet that is asked for, or the only one in view that holds a table."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it does not keep
        with _damage():
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {sheet.title: sheet for sheet in book.worksheets}
        name = options.costs_in if options.costs_in in sheets else options.sheet
        titles = list(sheets)
        if name is None and len(titles) > 1:
            shown = [title for title in titles if sheets[title].sheet_state == "visible"]
            titles = [title for title in shown if _holds_table(sheets[title], options)] or shown
        option = "costs_in" if options.matrix else "sheet"
        return from_rows(_rows(sheets[choose_part(titles, name, "sheet", option)]), options.decimal)


def _holds_table(sheet: Any, options: Options) -> bool:
    preview = from_rows(itertools.islice(_rows(sheet), _PREVIEW_ROWS), options.decimal)
    return holds_table(preview, options.matrix)


def _rows(sheet: Any) -> Iterator[list[object]]:
    sheet.reset_dimensions()  # some programs state too small a range
    cells = 0
    rows = sheet.iter_rows()
    for number in itertools.count(1):
        with _damage():
            if (row := next(rows, None)) is None:
                return
            values = [_padded(cell) if type(cell.value) is int else cell.value for cell in row]
        if number > _LAST_ROW:
            raise ValueError(f"the sheet has too many rows: the limit is {_LAST_ROW:,}")
        limits.check_cells(cells := cells + len(values))
        while values and values[-1] is None:  # they have only a style
            values.pop()
        yield values


def _padded(cell: Any) -> object:
    """A whole number, with the zeros that its format puts before it, as for a postcode."""
    form = cell.number_format
    return f"{cell.value:0{len(form)}}" if re.fullmatch("00+", form) else cell.value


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
