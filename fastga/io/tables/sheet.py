"""The rows and cells of a delimited text."""

import csv
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from fastga.io.tables.numerals import Numerals, is_number
from fastga.text import one_line

SPACES = " "  # as a delimiter: any run of white space

T = TypeVar("T")
Record = tuple[int, list[str]]  # a row's last line, counted from 1, and its cells

_BLOCK_CELLS = 30_000


def records(lines: Sequence[str], delimiter: str, first: int = 0) -> Iterator[Record]:
    """The rows from `lines[first]` on, leaving out empty ones."""
    source = (lines[index] + "\n" for index in range(first, len(lines)))
    if delimiter == SPACES:
        source = (" ".join(line.split()) + "\n" for line in source)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    line = first
    try:
        for row in reader:
            opened, line = line + 1, first + reader.line_num
            if line > opened and _swallows_rows(lines[opened - 1 : line], delimiter):
                raise ValueError(f"line {opened}: a quotation mark is not closed")
            cells = list(map(str.strip, row))
            if any(cells):
                yield line, cells
    except csv.Error as error:
        raise ValueError(f"line {line + 1}: {error}; is a quotation mark not closed?") from None


def _swallows_rows(lines: Sequence[str], delimiter: str) -> bool:
    """Whether the lines of a quoted cell look like rows in their own right."""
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


@dataclass(frozen=True, repr=False)
class Sheet:
    """The body of a table. It keeps the text, so that the rows can be written back as they came."""

    text: str
    delimiter: str
    first: int  # the number of lines above the body
    headings: list[str]  # one for each column, empty where there is none
    numerals: Numerals
    bom: bool  # the file began with a byte order mark

    @property
    def width(self) -> int:
        return len(self.headings)

    def rows(self) -> Iterator[Record]:
        """Each row, with a cell for each column."""
        return self._rows(self.text.split("\n"), self.first)

    def number(self, line: int, cells: list[str], column: int, hemispheres: str = "") -> float:
        """The value of one cell of a row."""
        try:
            return self.numerals.parse(cells[column], hemispheres)
        except ValueError as error:
            heading = one_line(self.headings[column][:40]) or column + 1
            raise ValueError(f"line {line}: column {heading}: {error}") from None

    def points(
        self, columns: list[int], label: int | None, angles: bool
    ) -> tuple[np.ndarray, list[str] | None]:
        """The coordinates in `columns`, and the names in the column `label` if it has any."""
        hemispheres = dict(zip(columns, ("NS", "EW") if angles else (), strict=False))
        axes = [(column, hemispheres.get(column, "")) for column in columns]
        blocks: list[np.ndarray] = [np.empty((0, len(columns)))]
        labels: list[str] = []
        for plain, rows in self._blocks(lambda lines: self._plain_numbers(lines, columns, label)):
            numbers, texts = plain or (
                np.array([self.number(*row, *axis) for row in rows for axis in axes]),
                [] if label is None else [cells[label] for _, cells in rows],
            )
            blocks.append(numbers.reshape(-1, len(columns)))
            labels += texts
        return np.concatenate(blocks), labels if any(labels) else None

    def cells(self) -> Iterator[Sequence[Sequence[str]]]:
        """The text of every cell: blocks of rows, each as a list of columns."""
        for plain, rows in self._blocks(self._plain_cells):
            yield plain or list(zip(*(cells for _, cells in rows), strict=True))

    def _blocks(
        self, load: Callable[[list[str]], T | None]
    ) -> Iterator[tuple[T | None, list[Record]]]:
        """For each block of lines, the result of the fast path `load`, or else its rows."""
        lines, at = self.text.split("\n"), self.first
        size = 1 + _BLOCK_CELLS // self.width
        while at < len(lines):
            stop, rows = at + size, []
            if (plain := load(lines[at:stop])) is None:
                for row in self._rows(lines, at):
                    rows.append(row)
                    if row[0] >= stop:
                        stop = row[0]
                        break
                else:
                    stop = len(lines)
            yield plain, rows
            at = stop

    def _rows(self, lines: list[str], first: int) -> Iterator[Record]:
        width, spaced = self.width, self.delimiter == SPACES
        for line, cells in records(lines, self.delimiter, first):
            if is_comment(cells):
                if spaced or not any(map(is_number, cells)):
                    continue
                if cells[0] != "#":
                    raise ValueError(f"line {line} could be a remark or a city; delete it or its #")
            if spaced and len(cells) > width:
                cells = join_words(cells)
            if any(cells[width:]) or (spaced and len(cells) < width):
                raise ValueError(f"line {line}: expected {width} cells, found {len(cells)}")
            yield line, cells if len(cells) == width else (cells + [""] * width)[:width]

    def _plain_numbers(
        self, lines: list[str], columns: list[int], label: int | None
    ) -> tuple[np.ndarray, list[str]] | None:
        number = "f8" if self.numerals.decimal == "." else "O"  # NumPy knows only decimal points
        kinds = [number if c in columns else "O" if c == label else "U1" for c in range(self.width)]
        if (table := self._load(lines, kinds)) is None:
            return None
        numbers = np.empty((len(table), len(columns)))
        for axis, column in enumerate(columns):
            cells = table[str(column)]
            values = cells if number == "f8" else self.numerals.parse_plain(cells.tolist())
            if values is None or np.isnan(values).any():
                return None
            numbers[:, axis] = values
        return numbers, [] if label is None else _stripped(table[str(label)])

    def _plain_cells(self, lines: list[str]) -> list[list[str]] | None:
        table = self._load(lines, ["O"] * self.width)
        if table is None:
            return None
        columns = [_stripped(table[str(column)]) for column in range(self.width)]
        # As text, even a comment or an empty row would pass for a city.
        firsts = "\n" + "\n".join(columns[0])
        empty = "" in columns[0] and not all(map(any, zip(*columns, strict=True)))
        return None if empty or "\n#" in firsts or "\nEOF" in firsts else columns

    def _load(self, lines: list[str], kinds: list[str]) -> np.ndarray | None:
        """The lines as NumPy reads them, if each is one full row."""
        lines = list(filter(str.strip, lines))
        if not lines or lines[-1].count('"') % 2:
            return None
        # NumPy takes a comment for a row, and a quotation mark after a space for text.
        text, spaced = "\n".join(lines), self.delimiter == SPACES
        if "#" in text and (spaced or "\n# " in f"\n{text}"):
            return None
        if not spaced and '"' in text and f'{self.delimiter} "' in text:
            return None
        try:
            table = np.loadtxt(
                lines,
                [(str(column), kind) for column, kind in enumerate(kinds)],
                comments=None,
                delimiter=None if spaced else self.delimiter,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            return None
        return table if len(table) == len(lines) else None


def _stripped(cells: np.ndarray) -> list[str]:
    return list(map(str.strip, cells.tolist()))
