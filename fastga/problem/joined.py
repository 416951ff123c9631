"""Both coordinates in one cell."""

import re
from collections.abc import Sequence

from fastga.checks import RowError
from fastga.problem.columns import Sample, axes_of
from fastga.problem.headings import has_coordinates, joined_axes

_LONGEST = 200  # characters
_HALF = r"""[-+\u2212]?(?:\d+\.\d+(?:e-?\d+)?°?|\d+°[\d.'\u2032"\u2033 ]{,30}?)(?: ?[NSEW])?"""
_NUMBER = r"[-+]?\d+(?:\.\d*)?(?:e[-+]?\d+)?"
# Two coordinates in one cell. Without brackets, a whole number could be half of 1,5.
_JOINED = re.compile(
    rf" *(?:({_HALF}) *[,; ] *({_HALF})|({_NUMBER}), ({_NUMBER})"
    rf"|(?:SRID=\d+;)?(?i:POINT ?Z? ?)?"
    rf"[(\[] *({_NUMBER}) *[,; ] *({_NUMBER})(?:,? {_NUMBER})? *[)\]]) *"
)
_WHOLE = re.compile(rf"({_NUMBER}) *[,; ] *({_NUMBER})")  # in a column that is known to hold pairs


def is_joined(cell: str) -> bool:
    """Whether a cell holds two coordinates, as "(48.85, 2.35)" and "POINT (2.35 48.85)" do."""
    return len(cell) < _LONGEST and _JOINED.fullmatch(cell) is not None


def halves(cells: Sequence[object], first_row: int = 0) -> list[list[str]]:
    """The first and the second coordinate of each cell."""
    columns: list[list[str]] = [[], []]
    for row, cell in enumerate(map(str, cells), first_row):
        if len(cell) >= _LONGEST or not (
            match := _JOINED.fullmatch(cell) or _WHOLE.fullmatch(cell)
        ):
            raise RowError(row, f"{cell[:40]!r} is not a pair of coordinates")
        for column, half in zip(columns, filter(None, match.groups()), strict=True):
            column.append(half)
    return columns


def split_joined(sample: Sample) -> Sample:
    """The sample with two more columns, if its coordinates share a cell and stand nowhere else."""
    texts = [c for c, numeric in enumerate(sample.numeric) if not numeric]
    if not texts or has_coordinates(sample.headings):
        return sample
    pairs = {c: list(filter(is_joined, map(str, sample.cells[c]))) for c in texts}
    joined = [c for c in texts if 2 * len(pairs[c]) > len(sample.cells[c])]
    if len(joined) > 1:
        raise sample.doubt(f"{len(joined)} columns hold pairs of coordinates. Keep one, or else")
    if not joined:
        return sample
    heading, cells = sample.headings[joined[0]], pairs[joined[0]]
    unknown = [heading and f"{heading} {k}" for k in (1, 2)]
    axes = ["x", "y"] if "POINT" in cells[0].upper() else joined_axes(heading) or unknown
    return sample._replace(
        headings=sample.headings + axes,
        cells=[*sample.cells, *halves(cells)],
        numeric=[*sample.numeric, True, True],
        joined=joined[0],
    )


def may_have_coordinates(sample: Sample) -> bool:
    return has_coordinates([axis or "" for axis in axes_of(sample)]) or any(
        is_joined(str(cells[0])) for cells in sample.cells
    )
