"""What a column's heading says about it: an axis, a name or an id."""

import re
from collections.abc import Sequence

_AXES = {
    "lat": r"lat|latt?itud[a-z]*|breite|breitengrad",
    "lon": r"lon|lng|long|longt?itud[a-z]*|länge|längengrad",
    "x": r"x|xcoord[a-z]*|xpos|east|easting",
    "y": r"y|ycoord[a-z]*|ypos|north|northing",
    "z": r"z|zcoord[a-z]*|zpos",
}
_AXIS = re.compile("|".join(f"(?P<{axis}>{names})" for axis, names in _AXES.items()))
_NAME = re.compile(r"name|city|label|title|place|location|stop|town|address|site|station|customer")
_ID = re.compile(r"id|index|idx|no|nr|number|node|point|unnamed|code")
_LONGEST = 60  # characters; a longer cell is a sentence in a title


def words(heading: str) -> list[str]:
    """The words of "stop_lat", "GPSLatitude" or "Longitude (W)", in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", heading)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def find_axes(headings: Sequence[str]) -> list[str | None]:
    """The axis that each heading mentions: "lat", "lon", "x", "y", "z" or None."""
    axes = [_axis(heading) if len(heading) < _LONGEST else None for heading in headings]
    # Within a word, "lat" counts only if another heading has "lon" in its place: lats and lngs.
    columns = {h.strip().casefold(): c for c, h in enumerate(headings) if len(h) < _LONGEST}
    for heading, column in columns.items():
        for lat in re.finditer("lat(?:itude)?", heading):
            for lon in ("lon", "lng", "long", "longitude"):
                if (twin := heading[: lat.start()] + lon + heading[lat.end() :]) in columns:
                    axes[column], axes[columns[twin]] = "lat", "lon"
    return axes


def has_coordinates(headings: Sequence[str]) -> bool:
    """Whether these cells name a pair of axes."""
    axes = set(find_axes(headings))
    return axes >= {"lat", "lon"} or axes >= {"x", "y"}


def is_bare_axis(heading: str) -> bool:
    """Whether a heading is an axis and nothing more, unlike "lat_error"."""
    return _AXIS.fullmatch(heading.strip().casefold()) is not None


def is_on_the_sky(headings: Sequence[object]) -> bool:
    """Whether one of these is a right ascension, so that a length is an angle."""
    return any({"ra", "radeg", "raj", "ascension"} & set(words(str(h))) for h in headings)


def is_name(heading: str) -> bool:
    return any(map(_NAME.fullmatch, words(heading)[-1:]))


def is_id(heading: str) -> bool:
    return any(map(_ID.fullmatch, words(heading)[-1:]))


def _axis(heading: str) -> str | None:
    matches = map(_AXIS.fullmatch, [*words(heading), heading.strip().casefold()])
    axes = {match.lastgroup for match in matches if match}
    axes = axes & {"lat", "lon"} or axes  # as in "Longitude (East)"
    return axes.pop() if len(axes) == 1 else None
