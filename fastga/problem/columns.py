"""Decide which columns of a table hold the coordinates and the names.

Files and DataFrames share these rules. Where a table could be read in two ways, they raise an error
that names the option that settles it.
"""

import itertools
import re
from collections.abc import Sequence
from datetime import timedelta
from numbers import Integral
from typing import Any, NamedTuple

from fastga.problem.costs import ANGULAR
from fastga.problem.headings import (
    find_axes,
    has_coordinates,
    is_bare_axis,
    is_id,
    is_name,
    route_columns,
    words,
)

SAMPLE_ROWS = 300
_LONG_VECTOR = 16  # columns; fewer could be a place and its demand, hours and the like
ON_THE_GLOBE = ("haversine", "GEO")  # the metrics whose points are latitudes and longitudes

type Wanted = str | Sequence[str | int] | None  # the option columns=

_HEMISPHERES = {
    axis: re.compile(rf"^[{letters}] ?\d|[^a-zA-Z][{letters}]$")
    for axis, letters in (("lat", "NS"), ("lon", "EW"))
}


class Doubt(ValueError):
    """The question of where a table's coordinates are, or what they measure."""


class Table(NamedTuple):
    """The table that a problem's points came from."""

    rows: Any  # to write back in tour order: a DataFrame, or the file reader's Sheet
    columns: tuple[str | int, ...]  # of the points' axes: each heading, or else the position

    def headings(self) -> list[str]:
        if not hasattr(self.rows, "iloc"):
            return self.rows.headings
        return [str(label) for label in self._frame().columns]

    def texts(self) -> list[list[str]]:
        """Each column's cells."""
        if not hasattr(self.rows, "iloc"):
            return self.rows.columns()
        columns = (
            cells.astype(object).where(cells.notna(), "") for _, cells in self._frame().items()
        )
        return [
            [duration_text(c) if isinstance(c, timedelta) else str(c) for c in cells.tolist()]
            for cells in columns
        ]

    def _frame(self) -> Any:
        """The DataFrame, with its index as a column unless that just counts the rows."""
        counts = self.rows.index.tolist() == list(range(len(self.rows)))
        return self.rows if counts else self.rows.reset_index(allow_duplicates=True)


def duration_text(duration: timedelta) -> str:
    """As a spreadsheet shows it, such as "26:00"."""
    total = round(duration.total_seconds())
    sign, (minutes, seconds) = "-" * (total < 0), divmod(abs(total), 60)
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")


class Sample(NamedTuple):
    """The headings and first rows of a table, by column."""

    headings: list[str]  # empty where a column has none
    cells: Sequence[Sequence[object]]
    numeric: list[bool]  # whether a column holds mostly numbers
    is_file: bool = True  # a DataFrame takes no columns=, so it needs other advice
    joined: int | None = None  # a column with both coordinates, whose halves are the last two

    def label(self, column: int) -> str | int:
        return self.headings[column] or column

    def doubt(self, reason: str) -> Doubt:
        """The error that asks where the coordinates are."""
        if not self.is_file:
            return Doubt(
                f"{reason}: select the coordinates, as in frame[['a', 'b']].to_numpy(), or call "
                "just them lat and lon, or x and y; or pass distances as matrix="
            )
        listed = ", ".join(repr(heading[:30]) for heading in self.headings[:12])
        listed += ", ..." if len(self.headings) > 12 else ""
        among = f"by heading or position from 0, among {listed}"
        if not any(self.headings):
            among = f"by position from 0 to {len(self.headings) - 1}"
        return Doubt(f"{reason}: name the coordinates with columns= (--columns), {among}")


class Coordinates(NamedTuple):
    """The columns that hold the points."""

    columns: list[int]
    metric: str | None  # the user's, or the one that the headings imply
    latitude_first: bool  # known to be so, if the numbers are degrees
    certain: bool  # the headings or the user say that these are coordinates


def choose_coordinates(sample: Sample, metric: str | None, wanted: Wanted = None) -> Coordinates:
    """The `wanted` columns, else those headed as axes, else the only two that are possible."""
    if wanted is None and metric and (vector := _vector(sample, metric)):
        return Coordinates(vector, metric, False, True)
    axes = axes_of(sample)
    wanted = wanted.split(",") if isinstance(wanted, str) else wanted
    chosen = _headed(sample, axes, metric) if wanted is None else _requested(sample, wanted)
    columns = chosen or _remaining(sample)
    found = [axes[column] for column in columns]
    if found in (["lat", "lon"], ["lon", "lat"]):
        columns = columns if found[0] == "lat" else columns[::-1]
        return Coordinates(columns, metric or "haversine", True, True)
    if wanted is None:
        if chosen and metric in ON_THE_GLOBE:  # as in a GIS: x is longitude, and z is height
            columns = [columns[1], columns[0]]
        return Coordinates(columns, metric, bool(chosen), bool(chosen))
    # columns= lists latitude first, but one who writes "x,y" may mean that x is longitude.
    by_position = all(str(item).strip().isdecimal() for item in wanted)
    return Coordinates(columns, metric, by_position or found != ["x", "y"], True)


def choose_names(sample: Sample, coordinates: Sequence[int]) -> int | None:
    """The column that says most about what each city is called."""

    def rank(column: int) -> list[bool]:
        heading, cells = sample.headings[column], sample.cells[column]
        texts = {cell for cell in cells if isinstance(cell, str) and cell}
        distinct = not sample.numeric[column] and 2 * len(texts) > len(cells)
        exact, last = heading.strip().casefold() == "name", words(heading)[-1:] == ["name"]
        return [exact, last, is_name(heading), distinct, is_id(heading)]

    taken = {*coordinates, sample.joined, *route_columns(sample.headings)}
    others = [column for column in range(len(sample.headings)) if column not in taken]
    best = max(others, key=rank, default=None)
    return best if best is not None and any(rank(best)) else None


def _vector(sample: Sample, metric: str) -> list[int]:
    """The columns of a long vector: those headed alike, as dim_0 and dim_1 are.

    With a metric that is meant for vectors, they may be few, or be all the numbers but the ids.
    """
    headings, angular = sample.headings, metric in ANGULAR
    numbers = [c for c, numeric in enumerate(sample.numeric) if numeric]
    if len(numbers) < (1 if angular else _LONG_VECTOR) or metric in ON_THE_GLOBE:
        return []
    first, added = numbers[0], route_columns(headings)
    unheaded_ids = not headings[first] and (any(headings) or _are_ids(sample.cells[first]))
    numbers = [c for c in numbers[unheaded_ids:] if not is_id(headings[c]) and c not in added]
    families: dict[str, list[int]] = {}
    for column in numbers:
        families.setdefault(" ".join(words(headings[column])), []).append(column)
    alike = max(families.values(), key=len, default=[])
    if len(alike) >= (3 if angular else _LONG_VECTOR):
        return alike if 2 * len(alike) > len(numbers) else []
    return numbers if angular and not has_coordinates(headings) else []


def axes_of(sample: Sample) -> list[str | None]:
    """Each column's axis, by its heading, or failing that by a cell such as "48.85 N"."""
    axes = find_axes(sample.headings)
    for axis, letter in _HEMISPHERES.items():
        for column, cells in enumerate(sample.cells if axis not in axes else ()):
            if sample.numeric[column] and letter.search(str(cells[0])):
                axes[column] = axis
    return axes


def _headed(sample: Sample, axes: list[str | None], metric: str | None) -> list[int]:
    """The columns of a pair of axes, or none if no heading mentions an axis."""

    def candidates(axis: str) -> list[int]:
        mentions = [column for column, found in enumerate(axes) if found == axis]
        bare = [column for column in mentions if is_bare_axis(sample.headings[column])]
        return bare or [column for column in mentions if sample.numeric[column]]

    found = {axis: candidates(axis) for axis in ("lat", "lon", "x", "y", "z")}
    geographic, planar = found["lat"] and found["lon"], found["x"] and found["y"]
    if geographic and planar and metric != "haversine":
        raise sample.doubt("there are both latitude/longitude and x/y columns")
    if not geographic and not planar:
        for axis, partner in (("lat", "lon"), ("lon", "lat"), ("x", "y"), ("y", "x")):
            if found[axis]:
                raise sample.doubt(f"there is a column for {axis} but none for {partner}")
        return []
    used = ("lat", "lon") if geographic else ("x", "y", "z")
    for axis in used:
        if len(found[axis]) > 1:
            raise sample.doubt(f"{len(found[axis])} columns could be {axis}")
    return [column for axis in used for column in found[axis]]


def _remaining(sample: Sample) -> list[int]:
    """The two columns of numbers that are left beside at most one id and one name."""
    headings, cells = sample.headings, sample.cells
    if sample.joined is not None:
        return [len(headings) - 2, len(headings) - 1]
    filled = [c for c, h in enumerate(headings) if h or any(map(str, cells[c]))]
    numbers = [c for c in filled if sample.numeric[c] and c not in route_columns(headings)]
    ids = [c for c in numbers if is_id(headings[c]) or is_name(headings[c])]
    if len(numbers) > 2 and not words(headings[numbers[0]]) and _are_ids(cells[numbers[0]]):
        ids.append(numbers[0])
    others = [column for column in numbers if column not in ids]
    texts = [column for column in filled if not sample.numeric[column]]
    # Beside further columns, two numbers are as likely to be a postcode and a weight.
    adjacent = others in map(list, itertools.pairwise(filled))
    if adjacent and len(ids) < 2 and len(texts) < 2:
        return others
    if len(filled) > 2 and are_pairs(cells[filled[0]], cells[filled[1]]):
        advice = "give matrix=True (--matrix)" if sample.is_file else "pass it as matrix="
        raise sample.doubt(f"this looks like a list of pairs of places: {advice}. If it is not")
    if any(headings):
        raise sample.doubt("no columns are called lat and lon, or x and y")
    if len(others) == 3:
        raise sample.doubt("with no header, a third number could be z, an id or a weight")
    raise sample.doubt(
        "with no header, the numbers are neither plainly x and y nor a square matrix"
    )


def _are_ids(cells: Sequence[object]) -> bool:
    """Whether a column numbers its rows: upwards, or from 0 or 1 in any order."""
    texts = list(map(str, cells))
    numbers = [float(text) for text in texts if text.replace(".", "", 1).isdecimal()]
    if all(map(str.isdecimal, texts)) and all(a < b for a, b in itertools.pairwise(numbers)):
        return True
    return sorted(numbers) in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def are_pairs(origins: Sequence[object], destinations: Sequence[object]) -> bool:
    """Whether two columns repeat the same labels, with no pair twice."""
    pairs = {(str(a), str(b)) for a, b in zip(origins, destinations, strict=True)}
    starts, ends = {a for a, _ in pairs}, {b for _, b in pairs}
    return len(starts) < len(pairs) == len(origins) and 2 * len(starts & ends) >= len(starts)


def _requested(sample: Sample, wanted: Sequence[str | int]) -> list[int]:
    folded = [heading.strip().casefold() for heading in sample.headings]
    chosen = []
    for item in wanted:
        key = str(item).strip().casefold()
        if not isinstance(item, Integral) and folded.count(key) == 1:
            chosen.append(folded.index(key))
        elif key.isdecimal() and int(key) < len(folded):
            chosen.append(int(key))
        else:
            count = "several columns are" if key in folded else "no column is"
            raise sample.doubt(f"{count} called {item!r}")
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"columns= (--columns) must name each coordinate once, not {wanted!r}")
    return chosen
