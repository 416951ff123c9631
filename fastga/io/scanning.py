"""Split regular lines into numbers and text, in bulk. Callers read any others cell by cell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastga.io.decimals import byte, read_number
from fastga.jit import inline, kernel

SKIP, TEXT, NUMBER = range(3)  # the kinds of column
SPACES = " "  # as a delimiter: any run of white space
LEAST_SCANNED = 1 << 15  # characters: a shorter file is not worth loading or compiling a kernel

_SPACE, _TAB, _NEWLINE, _QUOTE = b' \t\n"'
_NO_MARK = -1


class Scan(NamedTuple):
    numbers: np.ndarray  # a column for each NUMBER, with NaN for the cells that are `unread`
    unread: list[str]  # row by row: whatever `read_number` declines
    texts: list[list[str]]  # the cells of each TEXT column


def scan(text: str, delimiter: str, decimal: str | None, kinds: Sequence[int]) -> Scan | None:
    """The cells, if each line is empty or has one for each of `kinds`, quoted as in a CSV."""
    data = np.frombuffer(bytearray(f"{text}\n", "utf-8", "surrogatepass"), np.uint8)
    width, texts = kinds.count(NUMBER), kinds.count(TEXT)
    lines = np.count_nonzero(data == _NEWLINE)
    numbers = np.empty(min(int(lines) * width, len(data)))
    words, unread = np.empty_like(data), np.empty_like(data)
    mark = _NO_MARK if decimal is None or decimal == delimiter else ord(decimal)
    rows, words_end, unread_end = _scan(
        data, ord(delimiter), mark, np.array(kinds, np.uint8), numbers, words, unread
    )
    if rows < 0:
        return None
    cells = _cells(words[:words_end])
    return Scan(
        numbers[: rows * width].reshape(rows, width),
        _cells(unread[:unread_end]),
        [cells[column::texts] for column in range(texts)],
    )


def _cells(lines: np.ndarray) -> list[str]:
    cells = str(lines.data, "utf-8", "surrogatepass").split("\n")
    cells.pop()
    return list(map(str.strip, cells))


@kernel
def _scan(
    data: np.ndarray,
    delimiter: int,
    mark: int,
    kinds: np.ndarray,
    numbers: np.ndarray,
    words: np.ndarray,
    unread: np.ndarray,
) -> tuple[int, int, int]:
    """The number of rows, or -1; and the bytes used of `words` and `unread`, a line for a cell.

    `data` ends with a line break, which stops every loop.
    """
    at = rows = count = words_end = unread_end = 0
    spaced = delimiter == _SPACE
    while at < len(data):
        at = _skip_spaces(data, at, spaced)
        if byte(data, at) == _NEWLINE:
            at += 1
            continue
        for column in range(len(kinds)):
            if column:
                if byte(data, at) == _NEWLINE:
                    return -1, 0, 0
                at = _skip_spaces(data, at + 1, spaced)
                if spaced and byte(data, at) == _NEWLINE:
                    return -1, 0, 0
            if kinds[column] == NUMBER:
                value, end = read_number(data, at, mark)
                if np.isnan(value) or not _ends_cell(byte(data, end), delimiter):
                    value = np.nan
                    end, unread_end = _copy_cell(data, at, delimiter, unread, unread_end)
                numbers[count], count = value, count + 1
            else:
                end, used = _copy_cell(data, at, delimiter, words, words_end)
                words_end = used if kinds[column] == TEXT else words_end
            at = end
            if not _ends_cell(byte(data, at), delimiter):
                return -1, 0, 0
        at = _skip_spaces(data, at, spaced)
        if byte(data, at) != _NEWLINE:
            return -1, 0, 0
        at, rows = at + 1, rows + 1
    return rows, words_end, unread_end


@inline
def _skip_spaces(data: np.ndarray, at: int, tabs_too: bool) -> int:
    while byte(data, at) == _SPACE or (tabs_too and byte(data, at) == _TAB):
        at += 1
    return at


@inline
def _ends_cell(code: int, delimiter: int) -> bool:
    return (code == delimiter) | (code == _NEWLINE) | ((code == _TAB) & (delimiter == _SPACE))


@inline
def _copy_cell(
    data: np.ndarray, start: int, delimiter: int, out: np.ndarray, used: int
) -> tuple[int, int]:
    """Append a cell to `out` as a line. Where it ends in `data`, and in `out`.

    The copy stops short of the cell's end at a control character, or if a quote is not closed.
    """
    quoted = byte(data, start) == _QUOTE
    at, last = start + quoted, _QUOTE if quoted else delimiter
    while True:
        code = byte(data, at)
        if quoted and code == _QUOTE == byte(data, at + 1):
            at += 1
        elif code == last or code < _SPACE:
            break
        out[np.uint64(used)] = code
        at, used = at + 1, used + 1
    out[used] = _NEWLINE
    return at + quoted if code == last or not quoted else start, used + 1
