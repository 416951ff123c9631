"""What the table reader is given: delimited text. The rows of other formats are turned into it."""

import csv
import datetime
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from fastga import limits
from fastga.problem.columns import Wanted, duration_text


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
    file, widths = io.StringIO(), []
    write = csv.writer(file, lineterminator="\n").writerow
    size = widest = 0
    for row in rows:
        widest = max(widest, len(row), 1)
        limits.check_cells(widest * (len(lines) + 1))
        write([None if value is None else _text(value, decimal) for value in row])
        size += file.tell()
        limits.check_document_size(size, memory_per_byte=5)
        lines.append(file.getvalue()[:-1].replace("\n", "\r"))
        widths.append(max(len(row), 1))
        file.seek(file.truncate(0))
    padded = (line + "," * (widest - width) for line, width in zip(lines, widths, strict=True))
    return Source("\n".join(padded), "row")


def from_records(records: Sequence[Mapping[str, Any]], decimal: str | None) -> Source:
    """A column for each key that any record has."""
    headings = list(dict.fromkeys(key for record in records for key in record))
    limits.check_cells(len(headings) * len(records))
    rows = (list(map(record.get, headings)) for record in records)
    return Source(from_rows(rows, decimal).text, "item", headings)


def _text(value: object, decimal: str | None) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, float):
        return repr(value).replace(".", decimal or ".")
    if isinstance(value, datetime.timedelta):
        return duration_text(value)
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
