"""What a column's heading says about it: an axis, a name, an id or a unit."""

import itertools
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
_LATITUDE = re.compile("lat(?:itude)?")
_NAME = re.compile(r"name|city|label|title|place|location|stop|town|address|site|station|customer")
_ID = re.compile(r"id|index|idx|no|nr|number|node|point|unnamed|code")
_ORIGIN = {"from", "source", "src", "origin", "orig", "start", "input"}
_DESTINATION = {"to", "destination", "dest", "dst", "target", "end"}
_LENGTH_UNITS = ("m", "km", "cm", "mm", "um", "nm", "ft", "mi", "px")
_TIME_UNITS = ("s", "min", "h")
_SPELLED_UNITS = re.compile(
    r"(?P<m>m|met(?:er|re)s)|(?P<km>kms?|kilomet(?:er|re)s)|(?P<mi>mi|miles)|(?P<ft>ft|feet)"
    r"|(?P<s>s|secs?|seconds)|(?P<min>mins?|minutes)|(?P<h>h|hrs|hours)"
)
_NUMBER = re.compile(r"stop_number(_\d+)?")
_SUMS = re.compile(r"leg_to_next(_[a-z]+)?(_\d+)?,running_(distance|time)(_[a-z]+)?(_\d+)?")
WIDEST_PAIRS = 50  # columns; a wider table is a matrix, and is spared a look at each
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
        for lat in _LATITUDE.finditer(heading):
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


def is_label(heading: str) -> bool:
    """Whether a heading says "name" or "id" in all its words, as no place's name does."""
    said = words(heading)
    return bool(said) and all(_NAME.fullmatch(word) or _ID.fullmatch(word) for word in said)


def end_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    """The origin and the destination, if these are the headings of a row for each pair."""
    said = [set(words(heading[:_LONGEST])) for heading in headings[:WIDEST_PAIRS]]
    origins = [c for c, found in enumerate(said) if found & _ORIGIN]
    destinations = [c for c, found in enumerate(said) if found & _DESTINATION]
    for a, b in itertools.product(origins, destinations):
        rest = said[a] - _ORIGIN
        if rest == said[b] - _DESTINATION and (not rest or is_label(" ".join(rest))):
            # Beside one pair of coordinates, "from" and "to" are opening hours.
            others = [h for c, h in enumerate(headings) if c not in origins + destinations]
            return None if has_coordinates(others) else (a, b)
    return None


def joined_axes(heading: str) -> list[str] | None:
    """The two axes that a heading such as "lat_long", "LngLat" or "xy" names, in its order."""
    text = "".join(words(heading))
    if (lat := text.find("lat")) >= 0 and (lon := re.search("lo?ng|lon", text)):
        return ["lat", "lon"] if lat < lon.start() else ["lon", "lat"]
    return ["x", "y"] if text == "xy" else None


def unit_of(heading: str) -> str | None:
    """The unit of a column of costs, if its heading ends with one."""
    match = _SPELLED_UNITS.fullmatch("".join(words(heading)[-1:]))
    return match.lastgroup if match else None


def length_unit(heading: str) -> str | None:
    return next((word for word in words(heading) if word in _LENGTH_UNITS), None)


def route_headings(unit: str | None) -> list[str]:
    """The headings that a route sheet adds: one before the user's, and two after them."""
    suffix, sum_of = f"_{unit}" if unit else "", "time" if unit in _TIME_UNITS else "distance"
    return ["stop_number", f"leg_to_next{suffix}", f"running_{sum_of}{suffix}"]


def route_columns(headings: Sequence[str]) -> list[int]:
    """The columns that fastga added, if this table is a route sheet."""
    width = len(headings)
    if width < 3 or not _SUMS.fullmatch(",".join(headings[-2:])):
        return []
    numbers = [column for column in (0, 1) if _NUMBER.fullmatch(headings[column])]
    return [*numbers[:1], width - 2, width - 1]


def choose_part(parts: Sequence[str], wanted: str | None, noun: str, option: str) -> str:
    """The sheet, table or column that `option` names, or else the only one."""
    if not parts:
        raise ValueError(f"there is no {noun} to read")
    key = str(wanted).strip().casefold()
    named = [p for p in parts if wanted is None or p.strip().casefold() in (key, f"{key}s")]
    if len(named) == 1 or wanted in named:
        return wanted if wanted in named else named[0]
    doubt = f"several {noun}s could be meant" if named else f"no {noun} is called {wanted!r}"
    listed = ", ".join(repr(part[:40]) for part in parts[:12]) + ", ..." * (len(parts) > 12)
    raise ValueError(f"{doubt}: name one with {option}= (--{option.replace('_', '-')}): {listed}")


def _axis(heading: str) -> str | None:
    if not _AXIS.search(heading.casefold()):  # as for most cells, of which a matrix has many
        return None
    matches = map(_AXIS.fullmatch, [*words(heading), heading.strip().casefold()])
    axes = {match.lastgroup for match in matches if match}
    axes = axes & {"lat", "lon"} or axes  # as in "Longitude (East)"
    return axes.pop() if len(axes) == 1 else None
