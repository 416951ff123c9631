"""Find the delimiter that makes the most sense of a table's first lines."""

import csv
import itertools
import re

from fastga.io.scanning import SPACES
from fastga.io.tables.clocks import minutes_of
from fastga.io.tables.numerals import is_number
from fastga.problem.headings import end_columns, has_coordinates
from fastga.problem.joined import is_joined

DELIMITERS = ("\t", ";", "|", ",", SPACES)  # in order of preference: cells seldom hold the first
BLANK = "".join(DELIMITERS)
TOP_LINES = 20  # among which a header stands
_JOINING_MARK = re.compile(r"[,(\[]")


def count_numbers(cells: list[str]) -> int:
    return sum(is_number(cell) or 2 * is_joined(cell) for cell in cells)


def has_numbers(cells: list[str]) -> bool:
    """Whether a row has the two numbers that a city needs. It stops there, as rows can be long."""
    return any(itertools.islice(filter(is_number, cells), 1, None)) or any(map(is_joined, cells))


def names_axes(cells: list[str]) -> bool:
    return not any(map(is_number, cells)) and has_coordinates(cells)


def names_ends(cells: list[str]) -> bool:
    return len(trimmed(cells)) > 2 and end_columns(cells) is not None and not count_numbers(cells)


def find_delimiter(lines: list[str]) -> str:
    """The delimiter under which the header names axes, or else the rows hold numbers."""
    lines = [line[:1000] for line in lines if line.strip(BLANK)]
    top = lines[:TOP_LINES]
    for delimiter in DELIMITERS[:-1]:  # rows that may not have two cells of numbers
        cut = [line for line in top if delimiter in line]
        unusual = sum(_has_joined_cell_or_times(line, delimiter) for line in cut)
        if 2 * unusual >= len(top) > 0 or any(names_ends(line.split(delimiter)) for line in cut):
            return delimiter
    numbers: dict[str, list[list[str]]] = {delimiter: [] for delimiter in DELIMITERS}
    headers: dict[str, int] = {}
    for delimiter in DELIMITERS:
        if delimiter != SPACES and not any(delimiter in line for line in lines):
            continue
        split = (line.split(None if delimiter == SPACES else delimiter) for line in lines)
        rows = [[cell.strip(' "') for cell in cells] for cells in split]
        found = (list(filter(is_number, cells)) for cells in rows)
        numbers[delimiter] = [cells for cells in found if len(cells) > 1]
        for index, cells in enumerate(rows[:TOP_LINES]):
            if names_axes(cells):
                headers[delimiter] = index
    most = max(map(len, numbers.values()))
    if not most:
        return max(DELIMITERS, key=lambda d: sum(d in line for line in lines))
    likely = [d for d in DELIMITERS if 2 * len(numbers[d]) > most]
    named = [d for d in DELIMITERS if d in headers and numbers[d]]
    delimiter = max(named, key=headers.__getitem__) if named else likely[0]
    if delimiter == "\t" and _tabs_align(lines, bool(named)):
        return SPACES
    if delimiter == "," and not named:  # commas may be decimal marks between spaces
        return max("," + SPACES, key=lambda d: sum(len(n) for row in numbers[d] for n in row))
    return delimiter


def _has_joined_cell_or_times(line: str, delimiter: str) -> bool:
    """Whether most of a line's cells are times, or one holds both coordinates.

    A space alone between two numbers is likelier to separate two cells.
    """
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    if ":" in line and 2 * sum(minutes_of(cell) is not None for cell in cells) > len(cells):
        return True
    return any(map(is_joined, filter(_JOINING_MARK.search, cells)))


def _tabs_align(lines: list[str], named: bool) -> bool:
    """Whether tabs are padding, so that two in a row do not enclose an empty cell."""
    rows = [line for line in lines if has_numbers(line.split())]
    if len({len(line.split()) for line in rows}) > 1:
        return False
    cells = [] if named else [cell.split() for line in rows for cell in line.split("\t")]
    uneven = len({line.count("\t") for line in rows}) > 1
    return uneven or any(len(cell) > 1 and all(map(is_number, cell)) for cell in cells)


def trimmed(cells: list[str]) -> list[str]:
    return cells[: max((k + 1 for k, cell in enumerate(cells) if cell), default=0)]
