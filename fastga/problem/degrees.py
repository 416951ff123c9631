"""Decide whether a table's coordinates are degrees, and if so their order and signs."""

import numpy as np

from fastga.problem.columns import ON_THE_GLOBE, Coordinates, Doubt, Sample
from fastga.problem.headings import has_coordinates, length_unit, words

# No land lies within this many degrees of latitude 0, longitude 0 along both axes.
_OPEN_SEA = 4
_NEGLIGIBLE = 1e-4  # a coordinate that a computed layout meant to be 0
# Whole numbers below this may be postcodes or counts. Map grids in metres are mostly above it.
_SMALLEST_PROJECTED = 100_000


def interpret(
    points: np.ndarray, sample: Sample, coordinates: Coordinates
) -> tuple[np.ndarray, str, tuple[str | int, ...]]:
    """The points, their metric, and the labels of their columns in the order of their axes."""
    columns, metric = coordinates.columns, coordinates.metric
    # Any other points are on a line, or have a fault that Problem will report.
    if points.shape[1] > 1 and points.dtype.kind != "c" and np.isfinite(points).all():
        if metric is None:
            _require_plane(points[:, :2].astype(float), sample, coordinates)
        elif metric in ON_THE_GLOBE and len(columns) == 2:
            points = points.astype(float)
            if not coordinates.latitude_first and _is_longitude_first(points, sample, columns):
                points, columns = points[:, ::-1], columns[::-1]
            _apply_hemispheres(points, sample, columns)
    return points, metric or "euclidean", tuple(map(sample.label, columns))


def _require_plane(points: np.ndarray, sample: Sample, coordinates: Coordinates) -> None:
    """Ask for the metric unless the points are plainly on a plane."""
    headings = [sample.headings[column] for column in coordinates.columns[:2]]
    if all(map(length_unit, headings)):
        return
    both = "columns {!r} and {!r}".format(*map(sample.label, coordinates.columns[:2]))
    plane = 'metric="euclidean"' + " (--metric euclidean)" * sample.is_file
    # A single letter, as in "a" or "V1", says no more than an empty heading does.
    unknown = any(len(word) > 1 for word in words(" ".join(headings)))
    unknown = unknown and not has_coordinates(headings)
    whole = np.array_equal(points, np.round(points))
    # Whole numbers are a grid, unless their headings call them something else.
    if (unknown or not whole or "deg" in " ".join(headings).casefold()) and _could_be_degrees(
        points
    ):
        globe = 'metric="haversine"' + " (--metric haversine)" * sample.is_file
        raise Doubt(f"{both} could be degrees: give {globe} if they are, or {plane} if not")
    if unknown and not coordinates.certain and sample.joined is None:
        for axis in points.T:
            if np.array_equal(axis, np.round(axis)) and np.abs(axis).min() < _SMALLEST_PROJECTED:
                raise Doubt(
                    f"no columns are called lat and lon, or x and y, and {both} could be counts "
                    f"or codes: if they are coordinates, give {plane}"
                )


def _could_be_degrees(points: np.ndarray) -> bool:
    """Whether the points fit on the globe in either order, and look like places on it."""
    # A layout in standard position starts at its origin, and goes on along an axis.
    if (np.abs(points[:2]) < _NEGLIGIBLE).sum(axis=1).tolist() == [2, 1]:
        return False
    # A few wild values, such as -9999 for "unknown", do not make the others planar.
    possible = np.maximum(*np.abs(points.T)) <= 360
    if 4 * np.count_nonzero(possible) < 3 * len(points):
        return False
    extents = [np.abs(axis[possible]).max() for axis in points.T]
    return min(extents) <= 90 and max(extents) > _OPEN_SEA


def _is_longitude_first(points: np.ndarray, sample: Sample, columns: list[int]) -> bool:
    beyond = np.abs(points).max(axis=0) > 90
    if beyond.any():
        return not beyond[1]
    a, b = columns
    advice = (
        f'give columns="{a},{b}" (--columns {a},{b}) if it is the first, or "{b},{a}" if the second'
        if sample.is_file
        else "call them lat and lon"
    )
    raise ValueError(
        f"either of columns {sample.label(a)!r} and {sample.label(b)!r} could be latitude: {advice}"
    )


def _apply_hemispheres(points: np.ndarray, sample: Sample, columns: list[int]) -> None:
    """Negate a column headed as south or west, and refuse signs that stand in other columns."""
    letters = [{str(cell).strip().upper() for cell in cells} for cells in sample.cells]
    apart = [[c for c, found in enumerate(letters) if found <= set(pair)] for pair in ("NS", "EW")]
    said = [set(words(sample.headings[column])) for column in columns]
    for axis, (plus, minus) in enumerate((("north", "south"), ("east", "west"))):
        angles, column = points[:, axis], columns[axis]
        if said[axis] & {"rad", "radian", "radians"}:
            raise ValueError(
                f"column {sample.label(column)!r} is in radians; convert it to degrees"
            )
        own = said[axis] - said[1 - axis]  # the "s" of lat_s and lon_s is not south
        if own & {minus, minus[0]} and not own & {plus, plus[0]}:
            if angles.min() < 0 < angles.max():
                raise ValueError(
                    f"column {sample.label(column)!r} has both signs, so either could mean "
                    f"{minus}: make {minus} negative, and take it out of the heading"
                )
            angles[:] = -np.abs(angles)
        # A lone column of letters may be a size or a direction, unless it follows its angle.
        if (all(apart) or column + 1 in apart[axis]) and angles.min() >= 0:
            seen = any(minus[0].upper() in letters[c] for c in apart[axis])
            if seen or (len(points) > len(sample.cells[0]) and points.min() >= 0):
                raise ValueError("N/S and E/W have columns of their own; write 33.9 S as -33.9")
