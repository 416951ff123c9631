"""The rows and cells of a delimited text."""

import csv
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fastga.io.numerals import Numerals, is_number

SPACES = " "  # as a delimiter: any run of white space

Record = tuple[int, list[str]]  # a row's last line, counted from 1, and its cells

_BLOCK_CELLS = 30_000
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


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
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
    except csv.Error as error:
        raise ValueError(f"line {line + 1}: {error}; is a quotation mark not closed?") from None


def _swallows_rows(lines: Sequence[str], delimiter: str) -> bool:
    """Whether the lines of a quoted cell look like rows in their own right."""
    inside = [lines[0].rpartition('"')[2], *(line.partition('"')[0] for line in lines[1:])]
    return any(sum(map(is_number, text.split(delimiter))) >= 2 for text in inside)


def is_comment(cells: list[str]) -> bool:
    """A remark or an end mark. A name such as "#1" makes none: its row has numbers."""
    first = cells[0]
    if first == "#" or first.startswith("# ") or (first == "EOF" and len(cells) == 1):
        return True
    return first.startswith("#") and first[1:2] not in "0123456789" and len(cells) == 1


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
    marked: bool  # the file began with a byte order mark

    def rows(self) -> Iterator[Record]:
        """Each row, with a cell for each column."""
        return self._rows(self.text.split("\n"), self.first)

    def blocks(self) -> Iterator[list[Sequence[str]]]:
        """The cells column by column, some hundreds of rows at a time."""
        rows = (cells for _, cells in self.rows())
        while block := list(itertools.islice(rows, 500)):
            yield list(zip(*block, strict=True))

    def number(self, cells: list[str], column: int, hemispheres: str = "") -> float:
        """The value of one cell of a row."""
        try:
            return self.numerals.parse(cells[column], hemispheres)
        except ValueError as error:
            heading = self.headings[column][:40] or column + 1
            raise ValueError(f"column {heading}: {error}") from None

    def read(
        self, columns: list[int], label: int | None, parse: Callable[[list[str], int], list[float]]
    ) -> tuple[np.ndarray, list[str]]:
        """The numbers in `columns` and the text in the column `label`.

        NumPy reads each regular block of lines at speed. The rows of any other block go to
        `parse`, with their positions, and what it cannot read is reported with its line.
        """
        lines, at = self.text.split("\n"), self.first
        size = 1 + _BLOCK_CELLS // len(self.headings)
        blocks: list[np.ndarray] = [np.empty((0, len(columns)))]
        labels: list[str] = []
        count = 0
        while at < len(lines):
            stop = at + size
            if regular := self._regular(lines[at:stop], columns, label):
                block, texts = regular
            else:
                numbers: list[list[float]] = []
                texts = []
                for line, cells in self._rows(lines, at):
                    try:
                        numbers.append(parse(cells, count + len(numbers)))
                    except ValueError as error:
                        raise ValueError(f"line {line}: {error}") from None
                    texts += [] if label is None else [cells[label]]
                    if line >= stop:
                        stop = line
                        break
                else:
                    stop = len(lines)
                block = np.array(numbers).reshape(-1, len(columns))
            blocks.append(block)
            labels += texts
            at, count = stop, count + len(block)
        return np.concatenate(blocks), labels

    def _rows(self, lines: list[str], first: int) -> Iterator[Record]:
        width = len(self.headings)
        spaced = self.delimiter == SPACES
        for line, cells in records(lines, self.delimiter, first):
            if is_comment(cells) and (spaced or sum(map(is_number, cells)) < 2):
                continue
            if spaced and len(cells) > width:
                cells = join_words(cells)
            if any(cells[width:]) or (spaced and len(cells) < width):
                raise ValueError(f"line {line}: expected {width} cells, found {len(cells)}")
            yield line, cells if len(cells) == width else (cells + [""] * width)[:width]

    def _regular(
        self, lines: list[str], columns: list[int], label: int | None
    ) -> tuple[np.ndarray, list[str]] | None:
        """A block with one full row to a line and plain numbers; None for any other."""
        padding = self.delimiter + " \t"
        lines = [line for line in lines if line.strip(padding)]
        if not lines or lines[-1].count('"') % 2:
            return None
        text = "\n".join(lines)
        # NumPy takes a quotation mark after a space for text, and a comment for a row.
        if self.delimiter == SPACES:
            if "#" in text:
                return None
        elif f'{self.delimiter} "' in text:
            return None
        swap = self.numerals.decimal == ","
        if self.numerals.decimal is None or (swap and self.delimiter == ","):
            return None
        wanted = set(columns)
        kinds = [
            "f8" if c in wanted else "O" if c == label else "U1" for c in range(len(self.headings))
        ]
        runs = [(kind, len(list(run))) for kind, run in itertools.groupby(kinds)]
        try:
            table = np.loadtxt(
                _swapped(text).split("\n") if swap else lines,
                [(f"{kind}:{k}", kind, (size,)) for k, (kind, size) in enumerate(runs)],
                comments=None,
                delimiter=None if self.delimiter == SPACES else self.delimiter,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            return None
        if len(table) != len(lines):
            return None
        fields = table.dtype.names or ()
        numbers = np.hstack([table[field] for field in fields if field.startswith("f8")])
        texts = [text.strip() for field in fields if field[0] == "O" for text in table[field][:, 0]]
        if swap and texts:
            texts = _swapped("\n".join(texts)).split("\n")
        return numbers[:, np.argsort(np.argsort(columns))], texts


def _swapped(text: str) -> str:
    """The text with its points and commas exchanged."""
    return text.encode().translate(_SWAP_MARKS).decode()
