"""The rows and cells of a delimited text."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastga.checks import RowError
from fastga.io.tables.numerals import Numerals, is_number
from fastga.io.tables.source import Source
from fastga.problem.headings import route_columns
from fastga.problem.joined import halves
from fastga.problem.labels import as_typed
from fastga.text import one_line

SPACES = " "  # as a delimiter: any run of white space

type Record = tuple[int, list[str]]  # a row's last line, counted from 1, and its cells

_BLOCK_CELLS = 30_000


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


def _swap_marks(text: str) -> str:
    """Points for commas and commas for points, in a text that has no \\r."""
    return text.replace(".", "\r").replace(",", ".").replace("\r", ",")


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

    def columns(self, wanted: Sequence[int] = ()) -> list[list[str]]:
        """The cells of the `wanted` columns, or of all."""
        columns: dict[int, list[str]] = {c: [] for c in wanted or range(self.width)}
        for block in self.blocks(["O"] * self.width):
            for column, cells in columns.items():
                cells += block[column]
        return list(columns.values())

    def points(
        self, columns: list[int], label: int | None, angles: bool, joined: int | None
    ) -> tuple[np.ndarray, list[str] | None]:
        """The coordinates in `columns`, and the names in the column `label` if it has any.

        The two halves of the column `joined` count as two more columns, after the last.
        """
        number = "f8" if self._has_plain_fractions else "O"
        kinds = [
            number if c in columns else "O" if c in (label, joined) else "U1"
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
            row += len(cells[0])
        return np.concatenate(blocks), names if any(names) else None

    def grid(self, columns: list[int], label: int | None) -> tuple[np.ndarray, list[str]] | None:
        """The numbers in `columns` and the labels, if NumPy can load all the rows at once."""
        first, count = columns[0], len(columns)
        if self.numerals.clock is not None or columns[-1] - first >= count:
            return None
        lines = self.source.body.split("\n")[self.first :]
        for number in ("i8", "f8") if self._has_plain_fractions else ("i8",):  # the faster first
            kinds = ["O"] * first + [f"({count},){number}"] + ["O"] * (self.width - first - count)
            if (cells := self._load(lines, kinds)) is not None:
                numbers = cells[first].astype(np.float64)
                if label is None:
                    return numbers, [""] * len(numbers)
                return numbers, cells[label if label < first else label - count + 1]
        return None

    def number(self, cell: str, row: int, column: int, hemispheres: str = "") -> float:
        return cell_number(self.numerals, cell, row, self.headings, column, hemispheres)

    def locate(self, error: RowError) -> str:
        """The fault, after the line of its row."""
        line, _ = next(itertools.islice(self.rows(), error.row, None))
        return f"line {line}: {error.fault}"

    def blocks(self, kinds: list[str]) -> Iterator[list[Any]]:
        """Blocks of columns: in the dtypes `kinds` if NumPy can load the block, or else as text."""
        lines, at = self.source.body.split("\n"), self.first
        while at < len(lines):
            stop = at + 1 + _BLOCK_CELLS // self.width
            if (columns := self._load(lines[at:stop], kinds)) is None:
                rows = []
                for line, cells in self._rows(lines, at):
                    rows.append(cells)
                    if line >= stop:  # a quoted cell may have run past the block
                        break
                else:
                    line = len(lines)
                columns, stop = list(zip(*rows, strict=True)), line
            if route_columns(self.headings):
                columns = [c if isinstance(c, np.ndarray) else [*map(as_typed, c)] for c in columns]
            if columns:
                yield columns
            at = stop

    @property
    def _has_plain_fractions(self) -> bool:
        """Whether the decimal mark is known, and is not the delimiter too."""
        return self.numerals.decimal not in (None, self.delimiter)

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

    def _load(self, lines: list[str], kinds: list[str]) -> list[Any] | None:
        """The columns as NumPy reads them, if each line is one full row."""
        lines = list(filter(str.strip, lines))
        if not lines or lines[-1].count('"') % 2:
            return None
        # NumPy takes a comment for a row, and a quotation mark after a space for text.
        text, spaced = "\n".join(lines), self.delimiter == SPACES
        if "\r" in text:
            return None
        if "#" in text and (spaced or re.search(r'(?m)^[\s"]*+#(?![0-9])', text)):
            return None
        if not spaced and '"' in text and f'{self.delimiter} "' in text:
            return None
        delimiter, dtype = None if spaced else self.delimiter, [("", kind) for kind in kinds]
        has_floats = any(kind.endswith("f8") for kind in kinds)
        if swapped := has_floats and self.numerals.decimal == ",":  # NumPy knows only points
            lines = _swap_marks(text).split("\n")
        try:
            table = np.loadtxt(lines, dtype, None, delimiter, quotechar='"', ndmin=1)
        except ValueError:
            return None
        fields = (table[name] for name in table.dtype.names or ())
        columns = [list(map(str.strip, f.tolist())) if f.dtype == object else f for f in fields]
        texts = [c for c in columns if isinstance(c, list)]
        for cells in texts if swapped else ():
            cells[:] = _swap_marks("\n".join(cells)).split("\n")
        doubtful = not has_floats and texts and "" in texts[0]
        has_empty_row = doubtful and not all(map(any, zip(*texts, strict=True)))
        return None if has_empty_row or len(table) != len(lines) else columns
