"""The tour that a table gives by the order of its rows, as a route sheet does."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress

import numpy as np

from fastga.io.tables.cells import cells_of
from fastga.io.tables.sheet import Sheet
from fastga.problem import Problem
from fastga.problem.headings import route_columns
from fastga.problem.labels import as_typed


def tour_of(sheet: Sheet, problem: Problem) -> np.ndarray:
    """Each row's city, known by the columns that it shares with the problem's own table.

    A column whose cells have been edited on either side is left out.
    """
    own, listed = cells_of(problem), sheet.columns()
    if len(listed[0]) != len(problem):
        raise ValueError(f"it has {len(listed[0]):,} stops, and the problem has {len(problem):,}")
    added = route_columns(sheet.headings)
    by_heading = {as_typed(h): listed[c] for c, h in enumerate(sheet.headings) if c not in added}
    shared = [
        pair
        for heading, cells in zip(own.headings, own.columns, strict=True)
        if heading in by_heading and (pair := _matched(cells, by_heading[heading]))
    ]
    if not shared:
        raise ValueError(
            "none of its columns has the heading and the cells of one of the problem's"
        )
    keys: defaultdict[Hashable, int] = defaultdict(itertools.count().__next__)
    ours, theirs = (
        np.fromiter(map(keys.__getitem__, zip(*side, strict=True)), np.int64)
        for side in zip(*shared, strict=True)
    )
    cities, rows = np.argsort(ours, stable=True), np.argsort(theirs, stable=True)
    # Rows that are alike may be taken in any order, if they are at one place.
    places = np.arange(len(problem)) if problem.points is None else problem.points
    alike = np.flatnonzero(np.diff(ours[cities]) == 0)
    told_apart = np.array_equal(places[cities[alike]], places[cities[alike + 1]])
    whole = len(shared) == len(own.headings) - len(route_columns(own.headings))
    if not (np.array_equal(ours[cities], theirs[rows]) and (told_apart or whole)):
        raise ValueError("its rows do not match the problem's stops one for one")
    return cities[np.argsort(rows)].astype(np.int32)


def _matched(ours: Sequence[str], theirs: Sequence[str]) -> list[Sequence[Hashable]] | None:
    """Both columns in a form in which they have the same cells, if there is one."""
    if _same_cells(ours, theirs):
        return [ours, theirs]
    values = [_values(ours), _values(theirs)]
    return values if _same_cells(*values) else None


def _same_cells(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> bool:
    return Counter(ours).items() == Counter(theirs).items()  # faster than comparing the counters


def _values(cells: Sequence[str]) -> Sequence[Hashable]:
    """Cells in a form that saving them from a spreadsheet does not change."""
    texts = [as_typed(cell.strip()) for cell in cells]
    with suppress(ValueError):
        return [text and f"{float(text.replace(',', '.')):.15g}" for text in texts]
    return texts
