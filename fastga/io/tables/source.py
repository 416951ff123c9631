"""What the table reader is given: delimited text. The rows of other formats are turned into it."""

import csv
import datetime
import itertools
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from types import NoneType, SimpleNamespace
from typing import Any, NamedTuple

from fastga import limits
from fastga.problem.columns import Wanted, duration_text

_CHECK_BYTES = 4096  # between checks of the free memory, each of which takes as long as a row


class Options(NamedTuple):
    """How to read a file. See `fastga.read`."""

    metric: str | None = None
    columns: Wanted = None
    matrix: bool = False
    zeros: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    costs_in: str | None = None


class Source(NamedTuple):
    """A table's text, and what its format says about it."""

    text: str  # lines end in \n. In text made from rows, each is one line, with \r inside a cell.
    line_name: str = "line"  # what a message calls a line; "row" or "item" if made from rows
    headings: list[str] | None = None  # if they are known, and so are not in the text
    coordinates: Wanted = None

    @property
    def delimiter(self) -> str | None:
        return None if self.line_name == "line" else ","

    @property
    def bom(self) -> bool:
        return self.text.startswith("\ufeff")

    @property
    def body(self) -> str:
        return self.text.removeprefix("\ufeff")

    def reword(self, message: object) -> str:
        return re.sub(r"^line(?= \d)", self.line_name, str(message))


def from_rows(rows: Iterable[Sequence[object]], decimal: str | None) -> Source:
    """A grid of values, in which the header is still to be found."""
    lines: list[str] = []
    write = csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n").writerow
    plain = {str, int, NoneType} if decimal == "," else {str, int, NoneType, float}  # for csv
    size, checked, widest, widths = 0, -_CHECK_BYTES, 1, []
    for row in rows:
        widths.append(width := len(row) or 1)
        widest = max(widest, width)
        limits.check_cells(widest * len(widths))
        if not plain.issuperset(map(type, row)):
            row = [value if type(value) in plain else _text(value, decimal) for value in row]
        write(row)
        size += len(lines[-1])
        if size >= checked + _CHECK_BYTES:
            limits.check_document_size(checked := size, memory_per_byte=5)
    padded = (
        line[:-2].replace("\r\n", "\r").replace("\n", "\r") + "," * (widest - width)
        for line, width in zip(lines, widths, strict=True)
    )
    return Source("\n".join(padded), "row")


def from_records(records: Sequence[Mapping[str, Any]], decimal: str | None) -> Source:
    """A column for each key that any record has."""
    headings = list(dict.fromkeys(itertools.chain.from_iterable(records)))
    limits.check_cells(len(headings) * len(records))
    rows = (list(map(record.get, headings)) for record in records)
    return Source(from_rows(rows, decimal).text, "item", headings)


def _text(value: object, decimal: str | None) -> str:
    if isinstance(value, float):
        return repr(value).replace(".", decimal or ".")
    if isinstance(value, datetime.timedelta):
        return duration_text(value)
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
