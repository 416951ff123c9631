"""Work out from its first lines how a table is laid out: its delimiter, header and body."""

import itertools
import re
from collections import Counter
from typing import NamedTuple

from fastga.io.scanning import SPACES
from fastga.io.tables.delimiters import (
    BLANK,
    DELIMITERS,
    TOP_LINES,
    count_numbers,
    find_delimiter,
    has_numbers,
    names_axes,
    names_ends,
    trimmed,
)
from fastga.io.tables.numerals import GAP, is_number
from fastga.io.tables.sheet import Record, is_comment, join_words, records
from fastga.io.tables.source import Source
from fastga.limits import MAX_TABLE_COLUMNS
from fastga.problem.columns import SAMPLE_ROWS
from fastga.problem.headings import has_coordinates, is_label
from fastga.problem.joined import is_joined

# Past this many characters, a sample of long lines ends after its top lines.
_SAMPLE_CHARACTERS = 50_000
_MISSING = re.compile(r"(?i)nan|#?n/?a|null|none|-+|\?+|#[a-z/0]+[!?]")


class Layout(NamedTuple):
    delimiter: str
    first: int  # the number of lines above the body
    headings: list[str]  # one for each column, empty where there is none
    sample: list[list[str]]  # the first rows of the body, with a cell for each column
    height: int  # the rows of the body, counted only as far as a matrix could reach
    declared: int | None  # a number of cities that stands alone above the body
    numeric: list[bool]  # which columns hold mostly numbers
    title: list[str]  # the cells of the last line above a body that has no header


def first_rows(source: Source) -> tuple[str, list[Record]]:
    """The delimiter, and the rows from which the layout is found."""
    lines = _head(source.body)
    delimiter = source.delimiter or find_delimiter(lines)
    complete = sum(map(len, lines)) + len(lines) > len(source.body)
    return delimiter, _sample(lines, delimiter, complete)


def labelled_layout(source: Source) -> Layout | None:
    """The layout of a table that may hold no numbers, if it has a heading such as "name"."""
    if source.headings is not None:
        return find_layout(source, *first_rows(source))
    lines = _head(source.body)
    for index, line in enumerate(lines[:TOP_LINES]):
        delimiter = source.delimiter or next((d for d in DELIMITERS[:-1] if d in line), "\t")
        if any(is_label(cell.strip('"')) for cell in line[:1000].split(delimiter)):
            (_, headings), *rows = records(lines, delimiter, index)
            body = [cells for _, cells in rows if not is_comment(cells)]
            if body and len(trimmed(body[0])) <= len(headings):
                return _layout(source, delimiter, index + 1, headings, body)
    return None


def find_layout(source: Source, delimiter: str, rows: list[Record]) -> Layout:
    if not rows:
        raise ValueError("there are no cities")
    if source.headings is not None:
        return _layout(source, delimiter, 0, source.headings, [cells for _, cells in rows])
    text = source.body
    widest = max(len(cells) for _, cells in rows)
    # A matrix may stand under its shape, as in "6 6", which counts the cities as "6" does.
    if len(rows) > 3 and trimmed(rows[0][1]) == [str(widest)] * 2 and widest > 2:
        rows[0] = rows[0][0], [str(widest)]
    header = _header(rows, delimiter, text)
    top = _first_data(rows) if header is None else header + 1
    spaced = delimiter == SPACES
    body = [c for _, c in rows[top:] if not is_comment(c) or (not spaced and has_numbers(c))]
    if not body:
        raise ValueError("there are no cities: no row has two numbers in cells of their own")
    steps = {b - a for a, b in itertools.pairwise(count_numbers(cells) for cells in body[:5])}
    if steps in ({1}, {-1}) and len(set(map(len, body))) == len(body) > 2:
        raise ValueError("the rows form a ragged triangle, which holds costs and not points")
    headings = [] if header is None else _headings(rows[header][1], body, delimiter)
    # Rows of two words and one number can only be pairs of places, so the words stay apart.
    if spaced and not all(len(cells) == 3 and _shape(cells) == (2,) for cells in body):
        body = [cells if len(cells) == len(headings) else join_words(cells) for cells in body]
    width = len(headings) or Counter(map(len, body)).most_common(1)[0][0]
    first = rows[top - 1][0] if top else 0
    layout = _layout(source, delimiter, first, headings or [""] * width, body)
    if header is not None:
        return layout
    title = rows[top - 1][1] if top else []
    return layout._replace(declared=_declared(rows[:top], layout.sample[0]), title=title)


def _layout(
    source: Source, delimiter: str, first: int, headings: list[str], body: list[list[str]]
) -> Layout:
    width = len(headings)
    sample = [(cells + [""] * width)[:width] for cells in body]
    height = _count(source.body, delimiter, first, max(width, *map(len, body)) + 2)
    filled = (list(filter(None, cells)) for cells in zip(*sample, strict=True))
    numeric = [bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells) for cells in filled]
    return Layout(delimiter, first, headings, sample, height, None, numeric, [])


def _declared(above: list[Record], model: list[str]) -> int | None:
    """The city count above a table with no header. A faulty city there is an error."""
    declared = None
    for line, cells in above:
        if len(filled := [cell for cell in cells if cell]) == 1 and filled[0].isdecimal():
            declared = int(filled[0][:18])
        elif not is_comment(cells) and _could_be_city(cells, model):
            raise ValueError(f"line {line}: a coordinate is empty or not a number")
    return declared


def _head(text: str) -> list[str]:
    lines: list[str] = []
    filled = 0
    for line in re.finditer(r"(?m)^.*$", text):
        lines.append(line[0])
        filled += bool(line[0].strip(BLANK))
        if filled >= (SAMPLE_ROWS if line.end() < _SAMPLE_CHARACTERS else TOP_LINES):
            break
    return lines


def _sample(lines: list[str], delimiter: str, complete: bool) -> list[Record]:
    rows = []
    for line, cells in records(lines, delimiter):
        if len(cells) > MAX_TABLE_COLUMNS:
            raise ValueError(f"line {line} has too many cells: the limit is {MAX_TABLE_COLUMNS:,}")
        rows.append((line, cells))
    return rows if complete or len(rows) < 2 else rows[:-1]  # the last may be cut within a cell


def _first_data(rows: list[Record]) -> int:
    """The first row that has the numbers of a city. A title may have some too, among words."""
    shapes = Counter(_shape(cells) for _, cells in rows if has_numbers(cells))
    usual = shapes.most_common(1)[0][0] if shapes else None
    for index, (_, cells) in enumerate(rows):
        numbers = count_numbers(cells)
        if numbers > 1 and not is_comment(cells):
            if _shape(cells) == usual or 2 * numbers > sum(not GAP.fullmatch(c) for c in cells):
                return index
            if usual and all(is_number(cells[c]) for c in usual[-2:] if c < len(cells)):
                return index
    return next(
        (index for index, (_, cells) in enumerate(rows) if count_numbers(cells[1:])), len(rows)
    )


def _shape(cells: list[str]) -> tuple[int, ...]:
    """Which of a row's first cells are numbers."""
    return tuple([c for c, cell in enumerate(cells[:8]) if is_number(cell) or is_joined(cell)])


def _header(rows: list[Record], delimiter: str, text: str) -> int | None:
    top = _first_data(rows)
    for index, (_, cells) in enumerate(rows[top : min(TOP_LINES, len(rows) - 1)], top):
        if names_axes(cells):
            # Numbers above such a header are a title, unless they are in the same columns as below.
            if all(_shape(title) != _shape(rows[index + 1][1]) for _, title in rows[:index]):
                top = index + 1
            break
    # A header that names the axes is certain, even if the rows below it are faulty.
    named = [
        index
        for index, (_, cells) in enumerate(rows[: top + 1])
        if (index < top or count_numbers(cells) < len(cells) - 1) and has_coordinates(cells)
    ]
    body = rows[top][1] if top < len(rows) else []
    fitting = [index for index in named if _fits(rows[index][1], body, delimiter)]
    if fitting or (named and delimiter != SPACES):
        return (fitting or named)[-1]
    for index, (_, cells) in enumerate(rows[: min(top, TOP_LINES)]):
        if names_ends(cells) and _fits(cells, body, delimiter):
            return index
    if top < len(rows) and _has_numeric_labels(rows[top:], delimiter, text):
        return top
    for index in reversed(range(top)):
        cells = rows[index][1]
        words = not count_numbers(cells) and not any(map(_MISSING.fullmatch, cells))
        heads = words or _heads_labels(cells, rows[index + 1 :])
        if heads and sum(map(bool, cells)) > 1 and _fits(cells, body, delimiter):
            return index
    return None


def _heads_labels(cells: list[str], below: list[Record]) -> bool:
    """Whether `cells` repeat, in any order, the labels with which the rows below them begin."""
    labels = [row[0] for _, row in below[:10]]
    return len(labels) > 1 and set(labels) <= set(cells[1:])


def _fits(cells: list[str], body: list[str], delimiter: str) -> bool:
    """Whether `cells` are as many as a header of `body` needs; its corner may be left out."""
    if delimiter == SPACES:
        cells = cells[1:] if cells[0] == "#" else cells
        return not body or len(cells) in (len(body), len(body) - 1, len(join_words(body)))
    return len(cells) >= len(trimmed(body)) - 1


def _has_numeric_labels(rows: list[Record], delimiter: str, text: str) -> bool:
    """Whether the first row numbers the columns, as the header of a matrix may."""
    line, cells = rows[0][0], trimmed(rows[0][1])
    if not is_number(cells[0]):
        labels = [row[0] for _, row in rows[1:]]
        if _heads_labels(cells, rows[1:]):
            if not all(is_number(cell) or GAP.fullmatch(cell) for cell in cells[1:]):
                return True
            # A bare symmetric matrix mirrors its first row too; its corner is on the diagonal.
            if _MISSING.fullmatch(cells[0]) or len(set(cells)) < len(cells):
                return False
            return _is_numbering(cells[1:], 0, 1) or rows[1][1][1:2] != cells[:1]
        if len(cells) > 4 and (not cells[0] or is_label(cells[0])) and _is_numbering(cells[1:], 0):
            return True
        return cells[0] == "" and _is_numbering(cells[1:], 0) and labels[:1] == ["0"]
    numbered = len(cells) > 3 and _is_numbering(cells, 0, 1)
    below = _count(text, delimiter, line, len(cells) + 1) if numbered else 0
    # Above rows of fractions that it does not make square, it is the header of vectors.
    fractions = len(rows) > 1 and not any(cell.lstrip("-").isdecimal() for cell in rows[1][1])
    return numbered and (below == len(cells) or (bool(fractions) and below != len(cells) - 1))


def _is_numbering(cells: list[str], *firsts: int) -> bool:
    return any(cells == [str(first + k) for k in range(len(cells))] for first in firsts)


def _headings(cells: list[str], body: list[list[str]], delimiter: str) -> list[str]:
    if delimiter == SPACES and cells[0] == "#" and len(cells) > len(join_words(body[0])):
        cells = cells[1:]
    # The heading of the row labels is often left out, as by R's write.table.
    labels = [row[0] for row in body]
    if all(len(trimmed(row)) == len(cells) + 1 for row in body):
        numbered = delimiter in " \t" and len(labels) > 1 and _is_numbering(labels, 1)
        split_names = delimiter == SPACES and len(join_words(body[0])) == len(cells)
        if numbered or not (split_names or any(map(is_number, labels))):
            return ["", *cells]
    return cells


def _could_be_city(cells: list[str], model: list[str]) -> bool:
    """Whether a line above a table without a header may be a faulty row rather than a title."""
    filled = [cell for cell in cells if cell]
    if len(cells) == len(model) and not is_number(model[0]) and model[0]:
        return True
    if all(map(_MISSING.fullmatch, filled)):
        return True
    return len(filled) <= len(model) and any(
        is_number(cell) and is_number(like) for cell, like in zip(cells, model, strict=False)
    )


def _count(text: str, delimiter: str, first: int, limit: int) -> int:
    lines = (line[0] for line in itertools.islice(re.finditer(r"(?m)^.*$", text), first, None))
    rows = (line for line in lines if line.strip(delimiter + ' \t"') not in ("", "EOF"))
    return sum(1 for _ in itertools.islice((row for row in rows if row[:2] != "# "), limit))
