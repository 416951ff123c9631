"""A tour for maps and navigation: GeoJSON (RFC 7946) and GPX 1.1."""

import html
import json
import re
from collections.abc import Iterator

import numpy as np

from fastga.problem import Problem

GEOGRAPHIC = ("haversine", "GEO")

_BLOCK = 20_000
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def format_geojson(problem: Problem, tour: np.ndarray) -> Iterator[str]:
    """The route as a line, then each stop as a point."""
    path = _path(problem, tour)
    places = [f"[{lon},{lat}]" for lat, lon in path.tolist()]
    parts = [f"[{','.join(part)}]" for part in _cut_at_antimeridian(path, places)]
    kind, line = (
        ("LineString", parts[0]) if len(parts) == 1 else ("MultiLineString", f"[{','.join(parts)}]")
    )
    facts = {"name": problem.name, "length_km": problem.length(tour), "closed": problem.closed}
    yield '{"type":"FeatureCollection","features":[\n'
    yield f'{{"type":"Feature","properties":{json.dumps(facts)},'
    yield f'"geometry":{{"type":"{kind}","coordinates":{line}}}}}'
    quote = json.JSONEncoder(ensure_ascii=False).encode
    names = problem.names
    for at in range(0, len(tour), _BLOCK):
        yield "".join(
            f',\n{{"type":"Feature","properties":{{"stop":{stop + 1},"city":{city}'
            + (f',"name":{quote(str(names[city]))}' if names else "")
            + f'}},"geometry":{{"type":"Point","coordinates":{places[stop]}}}}}'
            for stop, city in enumerate(tour[at : at + _BLOCK].tolist(), at)
        )
    yield "\n]}\n"


def format_gpx(problem: Problem, tour: np.ndarray) -> Iterator[str]:
    """One route. A closed one ends with its first stop again."""
    path = _path(problem, tour)
    path[path[:, 1] == 180, 1] = -180  # GPX stops short of 180
    cities, names = np.resize(tour, len(path)), problem.names
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<gpx version="1.1" creator="fastga" xmlns="http://www.topografix.com/GPX/1/1">\n<rte>\n'
    if problem.name:
        yield f"<name>{_xml(problem.name)}</name>\n"
    for at in range(0, len(path), _BLOCK):
        block = zip(cities[at : at + _BLOCK].tolist(), path[at : at + _BLOCK].tolist(), strict=True)
        yield "".join(
            f'<rtept lat="{lat:.9f}" lon="{lon:.9f}">'  # GPX allows no exponents
            f"<name>{_xml(str(names[city])) if names else city}</name></rtept>\n"
            for city, (lat, lon) in block
        )
    yield "</rte>\n</gpx>\n"


def _xml(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text), quote=False)


def _path(problem: Problem, tour: np.ndarray) -> np.ndarray:
    """Latitude and longitude in degrees along the route, and home again if it is closed."""
    assert problem.points is not None
    path = problem.points[np.resize(tour, len(tour) + problem.closed)]
    if problem.metric == "GEO":  # degrees.minutes
        path = np.trunc(path) + (path - np.trunc(path)) * 5 / 3
    beyond = np.abs(path[:, 1]) > 180
    path[beyond, 1] = (path[beyond, 1] + 180) % 360 - 180
    return path


def _cut_at_antimeridian(path: np.ndarray, places: list[str]) -> Iterator[list[str]]:
    """The line in parts, so that no map draws a short leg across the whole world."""
    entry: list[str] = []
    first = 0
    for leg in np.flatnonzero(np.abs(np.diff(path[:, 1])) > 180).tolist():
        (lat, lon), (next_lat, next_lon) = path[leg : leg + 2].tolist()
        edge = 180 if lon > 0 else -180
        span = next_lon + 2 * edge - lon
        crossing = lat + (next_lat - lat) * ((edge - lon) / span if span else 0)
        yield [*entry, *places[first : leg + 1], f"[{edge},{crossing}]"]
        entry, first = [f"[{-edge},{crossing}]"], leg + 1
    yield entry + places[first:] if len(places) > 1 else places * 2  # a line needs two positions
