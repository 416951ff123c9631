"""Find each stop's row in a matrix of costs: by name if both have names, and else by order."""

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from fastga.problem.arrays import Names
from fastga.problem.headings import is_id, is_name
from fastga.problem.labels import as_typed, label_key
from fastga.problem.places import WHOLE_NUMBER, Places
from fastga.text import one_line

_MOST_NAMED = 4  # stops in a message


def match_rows(stops: Places, matrix: Places) -> np.ndarray | None:
    """The row of each stop, or None if they are in the same order. Stops may share a row."""
    if (labels := matrix.names) is None:
        return _in_order(stops, matrix)
    unmatched: Sequence[Hashable] = ()
    for names in _namings(stops):
        if list(map(str, names)) == list(map(str, labels)):
            return None
        for key in (str, _loosely):
            rows = _rows(names, labels, key)
            if (rows >= 0).all():
                return rows
        if (rows >= 0).any() and not unmatched:
            unmatched = [name for name, row in zip(names, rows, strict=True) if row < 0]
    if unmatched:
        raise ValueError(f"the matrix must have exactly one row for {_listed(unmatched)}")
    if stops.names is None or _only_numbers_rows(labels):
        return _in_order(stops, matrix)
    raise ValueError(
        f"the stops ({_listed(stops.names)}) and the matrix ({_listed(labels)}) share no name: "
        "use the same names in both, or leave out the matrix's labels to match them by order"
    )


def _in_order(stops: Places, matrix: Places) -> np.ndarray | None:
    if stops.count != matrix.count:
        raise ValueError(
            f"there are {stops.count:,} stops, but the matrix has {matrix.count:,} rows: "
            "to use a part of a matrix, give it and the stops the same names"
        )
    return None


def _namings(stops: Places) -> Iterator[Sequence[Hashable]]:
    """The stops' names, and then each other column that a matrix could be labelled with."""
    if stops.names is not None:
        yield stops.names
    if stops.table is not None:
        for heading, cells in zip(stops.table.headings(), stops.table.texts(), strict=True):
            numbers = all(cell.lstrip("-").replace(".", "", 1).isdigit() for cell in cells if cell)
            if is_id(heading) or is_name(heading) or not numbers:
                yield cells


def _rows(names: Sequence[Hashable], labels: Names, key: Callable[[Hashable], str]) -> np.ndarray:
    """The row with each name, or -1 if there is none or several."""
    row_of: dict[str, int] = {}
    for row, label in enumerate(map(key, labels)):
        row_of[label] = -1 if label in row_of else row
    return np.array([row_of.get(key(name), -1) for name in names], np.int32)


def _loosely(name: Hashable) -> str:
    """Case, spaces and the form of a number (7, 7.0, "007") change between programs."""
    number = WHOLE_NUMBER.fullmatch(str(name))
    return str(int(number[1])) if number else " ".join(label_key(as_typed(str(name))).split())


def _only_numbers_rows(labels: Names) -> bool:
    keys = list(map(_loosely, labels))
    return any(keys == list(map(str, range(first, first + len(keys)))) for first in (0, 1))


def _listed(names: Sequence[Hashable]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(repr(one_line(name)[:40]) for name in names[:_MOST_NAMED]) + more
