"""The tour that a table gives by the order of its rows, as a route sheet does."""

from collections import Counter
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
        (_values(cells), _values(by_heading[heading]))
        for heading, cells in zip(own.headings, own.columns, strict=True)
        if heading in by_heading
    ]
    shared = [(ours, theirs) for ours, theirs in shared if Counter(ours) == Counter(theirs)]
    if not shared:
        raise ValueError(
            "none of its columns has the heading and the cells of one of the problem's"
        )
    ours, theirs = (list(zip(*side, strict=True)) for side in zip(*shared, strict=True))
    cities: dict[Hashable, list[int]] = {}
    for city in reversed(range(len(problem))):
        cities.setdefault(ours[city], []).append(city)
    # Rows that are alike may be taken in any order, if they are at one place.
    places = range(len(problem)) if problem.points is None else map(bytes, problem.points)
    told_apart = len(set(zip(ours, places, strict=True))) == len(cities)
    whole = len(shared) == len(own.headings) - len(route_columns(own.headings))
    if Counter(ours) != Counter(theirs) or not (told_apart or whole):
        raise ValueError("its rows do not match the problem's stops one for one")
    return np.array([cities[key].pop() for key in theirs], np.int32)


def _values(cells: Sequence[str]) -> Sequence[Hashable]:
    """Cells in a form that saving them from a spreadsheet does not change."""
    texts = [as_typed(cell.strip()) for cell in cells]
    with suppress(ValueError):
        return [text and f"{float(text.replace(',', '.')):.15g}" for text in texts]
    return texts
