"""Routes for maps and navigation: GeoJSON (RFC 7946) and GPX 1.1."""

import html
import json
import math
from collections.abc import Iterator, Sequence
from json.encoder import encode_basestring

import numpy as np

from fastga.io.geography import lon_lat
from fastga.io.routes import Route, cost_unit
from fastga.io.templates import Column, fill
from fastga.problem import Problem
from fastga.text import xml_safe

_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


def format_geojson(problem: Problem, routes: Sequence[Route]) -> Iterator[str]:
    """Each route as a line, followed by its stops as points."""
    features = _features(problem, routes)
    yield '{"type":"FeatureCollection","features":[' + next(features, "").removeprefix(",")
    yield from features
    yield "\n]}\n"


def format_gpx(problem: Problem, routes: Sequence[Route]) -> Iterator[str]:
    """A closed route ends with its first stop again. The roads taken are a track."""
    everywhere = _gpx_places(problem)
    names = np.fromiter(_xml_texts(problem.names or range(len(problem))), object)

    def points(tag: str, route: Route) -> Iterator[str]:
        line = f'<{tag} lat="%.9f" lon="%.9f"><name>%s</name></{tag}>\n'  # with no exponents
        return fill(line, *everywhere.take(route.path, 0).T, names[route.path])

    def title(route: Route) -> str:
        name = route.name or problem.name
        return f"<name>{_xml_texts([name])[0]}</name>\n" if name else ""

    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<gpx version="1.1" creator="fastga" xmlns="http://www.topografix.com/GPX/1/1">\n'
    for route in routes:  # GPX lists waypoints, then routes, then tracks
        if route.legs is None:
            yield from points("wpt", route)
    for route in routes:
        if route.legs is not None:
            yield f"<rte>\n{title(route)}"
            yield from points("rtept", route)
            yield "</rte>\n"
    for route in routes:
        if route.track is not None:
            yield f"<trk>\n{title(route)}<trkseg>\n"
            yield from fill(
                '<trkpt lat="%.9f" lon="%.9f"/>\n', *_gpx_places(problem, route.track).T
            )
            yield "</trkseg>\n</trk>\n"
    yield "</gpx>\n"


def _features(problem: Problem, routes: Sequence[Route]) -> Iterator[str]:
    """Each begins with a comma."""
    everywhere = lon_lat(problem)
    names = np.fromiter(map(encode_basestring, map(str, problem.names or ())), object)
    for route in routes:
        path = everywhere.take(route.path, 0)
        places = _positions(path)
        if route.track is not None:
            track = lon_lat(problem, route.track)
            yield _line(problem, route, track, _positions(track))
        elif route.legs is not None:
            yield _line(problem, route, path, places)
        yield from _points(route, names, places)


def _positions(path: np.ndarray) -> list[str]:
    return [place for block in fill("[%r,%r] ", *path.T) for place in block.split()]


def _gpx_places(problem: Problem, points: np.ndarray | None = None) -> np.ndarray:
    places = lon_lat(problem, points)[:, ::-1]
    places[places[:, 1] > 180 - 1e-9, 1] = -180  # GPX longitudes are below 180, rounded too
    return places


def _xml_texts(values: Sequence[object]) -> list[str]:
    texts = list(map(str, values))
    joined = "".join(texts)
    if html.escape(xml_safe(joined), quote=False) == joined:
        return texts
    return [html.escape(xml_safe(text), quote=False) for text in texts]


def _points(route: Route, names: np.ndarray, places: list[str]) -> Iterator[str]:
    """A feature for each stop. The cities' `names` and the stops' `places` are JSON already."""
    count = len(route.stops)
    numbers = ["null"] * count if route.legs is None else route.numbers
    columns: dict[str, Column] = {"stop": numbers, "city": route.stops}
    columns |= {"route": [_json(route.name)] * count} if route.name else {}
    columns |= {"name": names[route.stops]} if len(names) else {}
    columns |= {heading: list(map(_json, values)) for heading, values in route.columns.items()}
    members = ",".join(f"{_json(heading).replace('%', '%%')}:%s" for heading in columns)
    geometry = '{"type":"Point","coordinates":%s}'
    feature = f',\n{{"type":"Feature","properties":{{{members}}},"geometry":{geometry}}}'
    return fill(feature, *columns.values(), places)


def _line(problem: Problem, route: Route, path: np.ndarray, places: list[str]) -> str:
    lines = [f"[{','.join(part)}]" for part in _cut_at_antimeridian(path, places)]
    kind, coordinates = (
        ("LineString", lines[0]) if len(lines) == 1 else ("MultiLineString", f"[{','.join(lines)}]")
    )
    length = f"length_{unit}" if (unit := cost_unit(problem)) else "length"
    total = sum(route.legs or ()) if problem.integral else math.fsum(route.legs or ())
    facts = {"name": route.name or problem.name, length: total, "closed": route.closed}
    geometry = f'{{"type":"{kind}","coordinates":{coordinates}}}'
    return f',\n{{"type":"Feature","properties":{_json(facts)},"geometry":{geometry}}}'


def _cut_at_antimeridian(path: np.ndarray, places: list[str]) -> list[list[str]]:
    """`places` in parts, so that no map draws a short leg across the whole world."""
    parts: list[list[str]] = [[]]
    done = 0
    for leg in np.flatnonzero(np.abs(np.diff(path[:, 0])) > 180).tolist():
        (lon, lat), (next_lon, next_lat) = path[leg : leg + 2].tolist()
        edge = 180 if lon > 0 else -180
        span = next_lon + 2 * edge - lon
        crossing = lat + (next_lat - lat) * ((edge - lon) / span if span else 0)
        parts[-1] += [*places[done : leg + 1], f"[{edge},{crossing}]"]
        parts.append([f"[{-edge},{crossing}]"])
        done = leg + 1
    parts[-1] += places[done:] * (2 if len(places) == 1 else 1)  # a line needs two positions
    return parts
