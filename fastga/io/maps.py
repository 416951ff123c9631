"""A tour for maps and navigation: GeoJSON (RFC 7946) and GPX 1.1."""

import json
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from fastga.problem import Problem

# XML 1.0 cannot hold these characters, even escaped, and ElementTree does not check for them.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def format_geojson(problem: Problem, tour: np.ndarray) -> str:
    """The route as a line, then each stop as a point."""
    path = _path(problem, tour)[:, ::-1].tolist()
    parts = list(_cut_at_antimeridian(path))
    facts = {"name": problem.name, "length_km": problem.length(tour), "closed": problem.closed}
    line = ("LineString", parts[0]) if len(parts) == 1 else ("MultiLineString", parts)

    def stop(index: np.integer) -> object:
        city = int(tour[index])
        name = {"name": str(problem.names[city])} if problem.names else {}
        return _feature({"stop": int(index) + 1, "city": city, **name}, "Point", path[index])

    # json calls `stop` on each NumPy integer, so that only one stop's dicts exist at a time.
    features = [_feature(facts, *line), *np.arange(len(tour))]
    collection = {"type": "FeatureCollection", "features": features}
    return json.dumps(collection, default=stop, ensure_ascii=False, separators=(",", ":")) + "\n"


def format_gpx(problem: Problem, tour: np.ndarray) -> str:
    """One route. A closed one ends with its first stop again."""
    path = _path(problem, tour)
    path[path[:, 1] > 180 - 1e-9, 1] = -180  # GPX longitudes are below 180, after rounding too
    gpx = Element("gpx", version="1.1", creator="fastga", xmlns="http://www.topografix.com/GPX/1/1")
    route = SubElement(gpx, "rte")
    if problem.name:
        _add_name(route, problem.name)
    for city, (lat, lon) in zip(np.resize(tour, len(path)).tolist(), path.tolist(), strict=True):
        point = SubElement(route, "rtept", lat=f"{lat:.9f}", lon=f"{lon:.9f}")  # no exponents
        _add_name(point, problem.names[city] if problem.names else city)
        point.tail = "\n"
    return tostring(gpx, "unicode", xml_declaration=True) + "\n"


def _feature(properties: object, kind: str, coordinates: object) -> dict[str, object]:
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def _add_name(element: Element, name: object) -> None:
    SubElement(element, "name").text = _NOT_XML.sub("\ufffd", str(name))


def _path(problem: Problem, tour: np.ndarray) -> np.ndarray:
    """Latitude and longitude in degrees along the route, and home again if it is closed."""
    assert problem.points is not None
    path = problem.points.take(np.resize(tour, len(tour) + problem.closed), 0)
    if problem.metric == "GEO":  # minutes follow the point
        path = np.trunc(path) + (path - np.trunc(path)) * 5 / 3
        path[:, 0] = path[:, 0].clip(-90, 90)
    beyond = np.abs(path[:, 1]) > 180
    path[beyond, 1] = (path[beyond, 1] + 180) % 360 - 180
    return path


def _cut_at_antimeridian(path: list[list[float]]) -> Iterator[list[list[float]]]:
    """The line in parts, so that no map draws a short leg across the whole world."""
    part = path[:1]
    for place in path[1:] or path:  # a line needs two positions
        (lon, lat), (next_lon, next_lat) = part[-1], place
        if abs(next_lon - lon) > 180:
            edge = 180 if lon > 0 else -180
            span = next_lon + 2 * edge - lon
            crossing = lat + (next_lat - lat) * ((edge - lon) / span if span else 0)
            yield [*part, [edge, crossing]]
            part = [[-edge, crossing]]
        part.append(place)
    yield part
