"""Half a symmetric matrix, in rows that grow or shrink by one cost: a mileage chart."""

import itertools
import re

import numpy as np

from fastga.io.scanning import SPACES
from fastga.io.tables.delimiters import trimmed
from fastga.io.tables.numerals import GAP, Numerals, is_number
from fastga.io.tables.sheet import Record, is_comment
from fastga.limits import check_matrix_size
from fastga.problem.headings import has_coordinates

_FEWEST_ROWS, _MOST_TITLES = 3, 5
_FILLER = re.compile(r"(?:0+|9{3,}|10{5,})(?:[.,]0*)?(?:e\+00)?|(?i:inf|nan|x)|[-*]+")


def is_triangle(rows: list[Record], delimiter: str) -> bool:
    """Whether these rows, or the first of a file, are a ragged triangle under a title or header."""
    # Most tables end with two rows of one length, which spares a look at the others.
    lengths = [len(cells) for _, cells in _tidied(rows[-4:], delimiter)]
    if len(lengths) < 2 or abs(lengths[-1] - lengths[-2]) != 1:
        return False
    above, body = _split(_tidied(rows, delimiter))
    if len(body) < _FEWEST_ROWS or any(has_coordinates(cells) for _, cells in above):
        return False
    first, last = (sum(map(is_number, cells)) for _, cells in (body[0], body[-1]))
    return 2 * abs(last - first) >= len(body) and len(above) <= _MOST_TITLES


def read_triangle(
    rows: list[Record], delimiter: str, decimal: str | None
) -> tuple[np.ndarray, list[str] | None]:
    """The whole matrix, and the names in the first column or the header."""
    above, body = _split(_tidied(rows, delimiter))
    uneven = f"line {body[0][0]}: each row of a triangle must have one cost more, or one less"
    if not is_triangle(rows, delimiter):
        raise ValueError(uneven)
    step = -1 if len(body[0][1]) > len(body[1][1]) else 1
    body = body[::step]  # an upper triangle is a lower one of the cities in reverse
    diagonal, shortest = _has_diagonal(body, step), body[0][1]
    implied = not diagonal and is_number(shortest[-1])  # the city that has no row
    labels = len(shortest) - (diagonal or implied)
    firsts = [cells[0] for _, cells in body][::step]
    numbered = firsts in ([str(k + first) for k in range(len(body))] for first in (0, 1))
    numeric_labels = any(map(is_number, shortest[:labels]))
    # Below a faulty row, the rest may pass for a smaller triangle.
    if (numeric_labels or step == -1) and not all(_is_title(cells, firsts) for _, cells in above):
        raise ValueError(uneven)
    if implied and (numeric_labels or (numbered and not labels)):
        raise ValueError("the triangle's first numbers could be labels or costs; add its diagonal")
    n = len(body) + implied
    check_matrix_size(n)
    _check_whole(above[-1][1] if above else [], firsts if labels and step == 1 else [], n)
    sample = itertools.islice((cell for _, cells in body for cell in cells[labels:]), 5000)
    numerals = Numerals(decimal, True) if decimal else Numerals.infer(sample, delimiter, False)
    costs = np.zeros((n, n))
    for city, (line, cells) in enumerate(body, implied):
        texts = cells[labels:][::step][:city]
        try:
            plain = numerals.parse_plain(texts)
            costs[city, :city] = list(map(numerals.cost, texts)) if plain is None else plain
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
    header = list(filter(None, above[-1][1]))[::step] if above else []
    header = header if len(header) >= len(body) else []
    if labels:
        names = (header[-len(body) :] if step == 1 else header)[:1] * implied + firsts[::step]
    else:
        names = header[-n:] if step == 1 else header[:n]
    return (costs + costs.T)[::step, ::step], names[::step] if len(names) == n else None


def _check_whole(above: list[str], labels: list[str], n: int) -> None:
    """Refuse a triangle that has lost its last rows, if the size or the header above shows that."""
    if len(above) == 1 and above[0].isdecimal() and float(above[0]) != n:
        raise ValueError(f"the number above the rows promises {above[0]} cities, but there are {n}")
    if labels and labels[-1] in above[:-1] and above[-1] not in labels:
        raise ValueError(f"the matrix has a column for {above[-1][:40]!r}, but no row")


def _tidied(rows: list[Record], delimiter: str) -> list[Record]:
    kept = ((line, trimmed(cells)) for line, cells in rows if not is_comment(cells))
    return [(line, _joined(cells) if delimiter == SPACES else cells) for line, cells in kept]


def _is_word(cell: str) -> bool:
    return not (is_number(cell) or cell == "-" or GAP.fullmatch(cell))


def _joined(cells: list[str]) -> list[str]:
    """A row with a name of several words as one cell. A header's words stay apart."""
    name = list(itertools.takewhile(_is_word, cells))
    is_header = len(name) == len(cells) > _FEWEST_ROWS
    return [" ".join(name), *cells[len(name) :]] if name and not is_header else cells


def _split(rows: list[Record]) -> tuple[list[Record], list[Record]]:
    """The rows above the triangle, and its own: each has one cell more than the last, or less."""
    steps = np.diff([len(cells) for _, cells in rows]).tolist()
    if not steps or abs(steps[-1]) != 1:
        return rows, rows[-1:]
    first = next((k + 1 for k in reversed(range(len(steps))) if steps[k] != steps[-1]), 0)
    cells, below = rows[first][1], rows[first + 1 :]
    # A header, a title or the size may happen to have the right length.
    if steps[-1] == -1:
        first += not any(map(is_number, cells))
    elif len(cells) <= (words := len(list(itertools.takewhile(_is_word, below[-1][1])))):
        first += len(cells) < words or any(map(is_number, cells)) or _has_diagonal(below, 1)
    elif len(cells) == 1 and _has_diagonal(below, 1):
        first += cells[0] != below[0][1][-1] and not _FILLER.fullmatch(cells[0])
    return rows[:first], rows[first:]


def _is_title(cells: list[str], labels: list[str]) -> bool:
    """Whether a row is words, the size, or the columns' labels, and so holds no cost."""
    numbers = [cell for cell in cells[1:] if is_number(cell)]
    counts = all(map(str.isdecimal, numbers)) and set(np.diff([*map(float, numbers)])) == {1}
    repeats_labels = len(set(numbers) & set(labels)) >= len(labels) - 1
    return not numbers or counts or repeats_labels or cells == numbers * 2


def _has_diagonal(body: list[Record], step: int) -> bool:
    """Whether most rows have a mark such as 0 or - where a city would meet itself."""
    marks = [cells[-1 if step == 1 else len(body[0][1]) - 1] for _, cells in body]
    return 2 * sum(bool(_FILLER.fullmatch(mark)) for mark in marks) > len(marks)
