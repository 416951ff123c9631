"""Places with properties: GeoJSON (RFC 7946), GPX and KML; and plain JSON rows."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

lazy import defusedxml.ElementTree

from fastga import limits
from fastga.io.documents import osrm
from fastga.io.tables.source import Options, Source, from_records, from_rows
from fastga.problem.headings import choose_part

type Place = tuple[object, object, dict[str, Any]]  # longitude, latitude and properties

_LINES = ("LineString", "MultiLineString", "Track", "MultiTrack")  # routes, which hold no stops
_GPX_FIELDS = ("name", "desc", "cmt", "type", "ele")
_KML_FIELDS = ("name", "address", "phoneNumber", "description")


def read_json(text: str, options: Options) -> Source | osrm.CostTable:
    try:
        document = json.loads(text)
        if isinstance(document, dict) and "type" in document:
            system = re.search(r"CRS84|\b4326\b|^None$", str(document.get("crs")))
            return _table(list(_geojson_places(document)), options, in_degrees=bool(system))
        if isinstance(document, dict) and osrm.is_response(document):
            return osrm.read_response(document, options.costs_in)
        if {*map(type, document)} == {dict}:
            return from_records(document, options.decimal)
        if {*map(type, document)} == {list}:
            if len(set(map(len, document))) > 1:
                raise ValueError("the JSON rows differ in length")
            rows = (["null" if value is None else value for value in row] for row in document)
            return from_rows(rows, options.decimal)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: the JSON is damaged ({error.msg})") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    raise ValueError("this JSON is not GeoJSON, an OSRM table, or a list of rows or of objects")


def _geojson_places(document: dict[str, Any]) -> Iterator[Place]:
    features: Any = (
        document.get("features") if document["type"] == "FeatureCollection" else [document]
    )
    if not isinstance(features, list):
        raise ValueError("the FeatureCollection has no list of features")
    for number, feature in enumerate(features, 1):
        try:
            is_feature = feature["type"] == "Feature"
            properties = dict(feature.get("properties") or {}) if is_feature else {}
            if "id" in feature:
                properties.setdefault("id", feature["id"])
            geometry = (feature["geometry"] if is_feature else feature) or {"type": None}
            parts = [
                (g["type"], g.get("coordinates")) for g in geometry.get("geometries", [geometry])
            ]
            points = [at for kind, at in parts if kind == "Point"]
            points += [at for kind, many in parts if kind == "MultiPoint" for at in many]
            places = [(lon, lat, properties) for lon, lat, *_ in map(list.copy, points)]
        except TypeError, KeyError, AttributeError, ValueError:
            raise ValueError(f"feature {number} is not valid GeoJSON") from None
        if not places:
            _require_line(f"feature {number}", [kind for kind, _ in parts])
        yield from places


def _require_line(what: str, kinds: list[Any]) -> None:
    """Refuse a feature with no point, which may still be a stop, unless it is a line."""
    if not kinds or any(kind not in _LINES for kind in kinds):
        fault = "is an area" if "Polygon" in str(kinds) else "has no coordinates"
        raise ValueError(f"{what} {fault}; give it a point, or delete it")


def read_xml(data: bytes, options: Options) -> Source:
    try:
        root: Element = defusedxml.ElementTree.fromstring(data.lstrip())
    except defusedxml.EntitiesForbidden:
        raise ValueError("the XML declares entities, which could expand without limit") from None
    except (ParseError, LookupError) as error:
        raise ValueError(f"the XML is damaged ({error})") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in ("gpx", "kml"):
        raise ValueError("this XML is neither GPX nor KML; save its table as .xlsx or CSV")
    places = _gpx_places(root, options.sheet) if root.tag == "gpx" else list(_kml_places(root))
    return _table(places, options)


def _gpx_places(root: Element, part: str | None) -> list[Place]:
    """The waypoints, or the points of the routes. Tracks count only if there are neither."""

    def places(path: str) -> list[Place]:
        found = root.iterfind(path)
        return [(at.get("lon"), at.get("lat"), _fields(at, _GPX_FIELDS)) for at in found]

    waypoints, routes = places("wpt"), places("rte/rtept")
    if routes:  # a route returns to its start, and several may share it
        routes = list({repr(place): place for place in routes}.values())
    if part is None and {place[:2] for place in routes} <= {place[:2] for place in waypoints}:
        routes = []
    parts = {"waypoints": waypoints, "routes": routes}
    if part == "tracks" or not (waypoints or routes):
        parts["tracks"] = places("trk/trkseg/trkpt")
    filled = [name for name, found in parts.items() if found]
    return parts[choose_part(filled, part, "part", "sheet")] if filled else []


def _kml_places(root: Element) -> Iterator[Place]:
    for number, mark in enumerate(root.iter("Placemark"), 1):
        if len(list(mark.iter("Placemark"))) > 1:
            raise ValueError(f"placemark {number} holds another, which KML does not allow")
        properties = _fields(mark, _KML_FIELDS)
        for data in (*mark.iter("Data"), *mark.iter("SimpleData")):
            properties.setdefault(data.get("name", ""), data.findtext("value", data.text))
        points = [point.findtext("coordinates", "") for point in mark.iter("Point")]
        if not points:
            kinds = [part.tag for part in mark.iter() if part.tag in (*_LINES, "Polygon")]
            _require_line(f"placemark {number}", kinds)
        for text in points:
            lon, lat, *_ = [*text.split(","), ""]
            yield lon.strip(), lat.strip(), properties


def _fields(element: Element, tags: tuple[str, ...]) -> dict[str, Any]:
    return {child.tag: child.text for child in element if child.tag in tags}


def _table(places: list[Place], options: Options, in_degrees: bool = True) -> Source:
    """The places' properties, and then their coordinates, which replace any of the same name."""
    if not places:
        raise ValueError("there are no cities: the file has no points")
    limits.check_cells(sum(len(properties) for *_, properties in places))
    across, up = ("lon", "lat") if in_degrees else ("x", "y")
    keys = dict.fromkeys(key for *_, properties in places for key in properties)
    first = dict.fromkeys(key for key in keys if key not in (across, up))
    records = [{**properties, up: y, across: x} for x, y, properties in places]
    for number, (_, y, _) in enumerate(places, 1):
        if y is None or not str(y).strip():  # the table reader would skip an empty row
            raise ValueError(f"item {number} has no coordinates")
    records[0] = first | records[0]  # the order of the columns
    source = from_records(records, options.decimal)
    headings = source.headings or []
    axes = [headings.index(up), headings.index(across)]
    return source._replace(coordinates=axes if in_degrees else None)
