"""The rows and cells of a delimited text."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastga.checks import RowError
from fastga.io.scanning import LEAST_SCANNED, NUMBER, SKIP, SPACES, TEXT, Scan, scan
from fastga.io.tables.numerals import Numerals, is_number
from fastga.io.tables.source import Source
from fastga.problem.headings import route_columns
from fastga.problem.joined import halves
from fastga.problem.labels import as_typed
from fastga.text import one_line

type Record = tuple[int, list[str]]  # a row's last line, counted from 1, and its cells

_BLOCK = 1 << 18  # characters


def records(lines: Sequence[str], delimiter: str, first: int = 0) -> Iterator[Record]:
    """The rows from `lines[first]` on, leaving out empty ones."""
    source = (lines[index].replace("\r", "\n") + "\n" for index in range(first, len(lines)))
    if delimiter == SPACES:
        source = (" ".join(line.split()) + "\n" for line in source)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    line = first
    try:
        for row in reader:
            opened, line = line + 1, first + reader.line_num
            if line > opened and _holds_rows(lines[opened - 1 : line], delimiter):
                raise ValueError(f"line {opened}: a quotation mark is not closed")
            cells = list(map(str.strip, row))
            if any(cells):
                yield line, cells
    except csv.Error as error:
        raise ValueError(f"line {line + 1}: {error}; is a quotation mark not closed?") from None


def _holds_rows(lines: Sequence[str], delimiter: str) -> bool:
    """Whether a quoted cell's lines hold numbers as rows do, so that its quote is likely a slip."""
    inside = [lines[0].rpartition('"')[2], *(line.partition('"')[0] for line in lines[1:])]
    return any(sum(map(is_number, text.split(delimiter))) >= 2 for text in inside)


def is_comment(cells: list[str]) -> bool:
    """A remark or an end mark. A cell such as "#1" or "# 1" in a row of several is a name."""
    if len(cells) == 1:
        return re.match(r"EOF$|#(?![0-9])", cells[0]) is not None
    return re.match(r"#$|# (?![0-9])", cells[0]) is not None


def join_words(cells: list[str]) -> list[str]:
    """Cells split at white space, with each run of words as one name."""
    runs = itertools.groupby(cells, is_number)
    return [cell for numeric, run in runs for cell in (run if numeric else [" ".join(run)])]


def cell_number(
    numerals: Numerals, cell: str, row: int, headings: list[str], column: int, hemispheres: str = ""
) -> float:
    try:
        return numerals.parse(cell, hemispheres)
    except ValueError as error:
        heading = one_line("".join(headings[column : column + 1])[:40]) or column + 1
        raise RowError(row, f"column {heading}: {error}") from None


@dataclass(frozen=True, repr=False)
class Sheet:
    """The body of a table. It keeps the text, so that the rows can be written back as they came."""

    source: Source
    delimiter: str
    first: int  # the number of lines above the body
    headings: list[str]  # one for each column, empty where there is none
    numerals: Numerals

    @property
    def width(self) -> int:
        return len(self.headings)

    def rows(self, padding: Any = "") -> Iterator[Record]:
        """Each row, with a cell for each column: `padding` for those that it lacks."""
        return self._rows(self.source.body.split("\n"), self.first, padding)

    def columns(self) -> list[list[str]]:
        """The cells of each column."""
        columns: list[list[str]] = [[] for _ in self.headings]
        for block in self.blocks([TEXT] * self.width):
            for cells, more in zip(columns, block, strict=True):
                cells += more
        return columns

    def points(
        self, columns: list[int], label: int | None, angles: bool, joined: int | None
    ) -> tuple[np.ndarray, list[str] | None]:
        """The coordinates in `columns`, and the names in the column `label` if it has any.

        The two halves of the column `joined` count as two more columns, after the last.
        """
        kinds = [
            TEXT if c in (label, joined) else NUMBER if c in columns else SKIP
            for c in range(self.width)
        ]
        hemispheres = dict(zip(columns, ("NS", "EW") if angles else (), strict=False))
        names: list[str] = []
        blocks, row = [np.empty((0, len(columns)))], 0
        for cells in self.blocks(kinds):
            if joined is not None and max(columns) >= self.width:
                cells += halves(cells[joined], row)
            axes = [self._numbers(cells[c], row, c, hemispheres.get(c, "")) for c in columns]
            blocks.append(np.column_stack(axes))
            names += [] if label is None else cells[label]
            row += len(axes[0])
        return np.concatenate(blocks), names if any(names) else None

    def grid(self, columns: list[int], label: int | None) -> tuple[np.ndarray, list[str]] | None:
        """The numbers in `columns` and the labels, if all the rows can be scanned at once."""
        kinds = [TEXT if c == label else SKIP for c in range(self.width)]
        for column in columns:
            kinds[column] = NUMBER
        if (found := self._scan(self.source.body[self._start :], kinds)) is None:
            return None
        return found.numbers, [""] * len(found.numbers) if label is None else found.texts[0]

    def number(self, cell: str, row: int, column: int, hemispheres: str = "") -> float:
        return cell_number(self.numerals, cell, row, self.headings, column, hemispheres)

    def locate(self, error: RowError) -> str:
        """The fault, after the line of its row."""
        line, _ = next(itertools.islice(self.rows(), error.row, None))
        return f"line {line}: {error.fault}"

    def blocks(self, kinds: list[int], gaps: bool = False) -> Iterator[list[Any]]:
        """Blocks of columns: of these `kinds` if the block can be scanned, or else all as text.

        A column of numbers has NaN for an empty cell only if `gaps` are allowed.
        """
        text, start = self.source.body, self._start
        lines: list[str] = []  # split only when a block needs them
        at, counted = self.first, start  # a line, and where it starts
        while start < len(text):
            stop = text.find("\n", start + _BLOCK) + 1 or len(text)
            found = self._scan(text[start:stop], kinds)
            columns: list[Any]
            if found and (gaps or not found.unread or not np.isnan(found.numbers).any()):
                parts = {NUMBER: iter(found.numbers.T), TEXT: iter(found.texts)}
                columns = [() if kind == SKIP else next(parts[kind]) for kind in kinds]
            else:
                lines = lines or text.split("\n")
                at += text.count("\n", counted, start)
                rows, end = self._block_rows(lines, at, at + text.count("\n", start, stop))
                columns = list(zip(*rows, strict=True))
                at, stop = end, start + sum(map(len, lines[at:end])) + end - at
                counted = stop
            if route_columns(self.headings) and text.find("'", start, stop) >= 0:
                columns = [c if isinstance(c, np.ndarray) else [*map(as_typed, c)] for c in columns]
            if any(map(len, columns)):
                yield columns
            start = stop

    @property
    def _start(self) -> int:
        """Where the first row is in the text."""
        text, start = self.source.body, 0
        for _ in range(self.first):
            start = text.find("\n", start) + 1 or len(text)
        return start

    def _block_rows(self, lines: list[str], first: int, stop: int) -> tuple[list[list[str]], int]:
        """The rows up to line `stop`, and the line where they end: a quoted cell may run on."""
        rows = []
        for line, cells in self._rows(lines, first):
            rows.append(cells)
            if line > stop:
                return rows, line
        return rows, len(lines)

    def _numbers(self, cells: Any, first: int, column: int, hemispheres: str) -> Any:
        values = cells if isinstance(cells, np.ndarray) else self.numerals.parse_plain(cells)
        if values is cells or not (values is None or np.isnan(values).any()):
            return values
        return [
            self.number(cell, row, column, hemispheres) for row, cell in enumerate(cells, first)
        ]

    def _rows(self, lines: list[str], first: int, padding: Any = "") -> Iterator[Record]:
        width, spaced = self.width, self.delimiter == SPACES
        for line, cells in records(lines, self.delimiter, first):
            if self.source.headings is None and is_comment(cells):
                if spaced or not any(map(is_number, cells)):
                    continue
                if cells[0] != "#":
                    raise ValueError(f"line {line} could be a remark or a city; delete it or its #")
            if spaced and len(cells) > width:
                cells = join_words(cells)
            if any(cells[width:]) or (spaced and len(cells) < width):
                raise ValueError(f"line {line}: expected {width} cells, found {len(cells)}")
            yield line, cells if len(cells) == width else (cells + [padding] * width)[:width]

    def _scan(self, text: str, kinds: list[int]) -> Scan | None:
        """The cells that `_rows` would give, if each line is one full row with plain numbers."""
        if len(self.source.text) < LEAST_SCANNED or (self.numerals.clock and NUMBER in kinds):
            return None
        if "#" in text and re.search(r'(?m)^(?:[^\S\n]|")*+#(?![0-9])', text):  # maybe a comment
            return None
        if self.width == 1 and "EOF" in text:
            return None
        if self.delimiter == SPACES and ('"' in text or not text.isascii()):
            text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
        if (found := scan(text, self.delimiter, self.numerals.decimal, kinds)) is None:
            return None
        if found.unread:
            if (values := self.numerals.parse_plain(found.unread)) is None:
                return None
            found.numbers[np.isnan(found.numbers)] = values
        doubtful = (found.unread or NUMBER not in kinds) and all("" in c for c in found.texts)
        may_have_empty_row = doubtful and np.isnan(found.numbers).all(axis=1).any()
        return None if may_have_empty_row else found
