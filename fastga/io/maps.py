"""Routes for maps and navigation: GeoJSON (RFC 7946) and GPX 1.1."""

import html
import json
import math
from collections.abc import Sequence

import numpy as np

from fastga.io.geography import lon_lat
from fastga.io.routes import Route, cost_unit
from fastga.problem import Problem
from fastga.text import xml_safe

_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


def format_geojson(problem: Problem, routes: Sequence[Route]) -> str:
    """Each route as a line, followed by its stops as points."""
    everywhere, features = lon_lat(problem), []
    for route in routes:
        path = everywhere.take(route.path, 0)
        places = [f"[{x!r},{y!r}]" for x, y in zip(*path.T.tolist(), strict=True)]
        if route.legs is not None:
            features.append(_line(problem, route, path, places))
        features += (
            f'{{"type":"Feature","properties":{{{properties}}},'
            f'"geometry":{{"type":"Point","coordinates":{place}}}}}'
            for properties, place in zip(_properties(problem, route), places, strict=False)
        )
    return '{"type":"FeatureCollection","features":[\n' + ",\n".join(features) + "\n]}\n"


def format_gpx(problem: Problem, routes: Sequence[Route]) -> str:
    """A route for each. A closed one ends with its first stop again."""
    everywhere = lon_lat(problem)
    everywhere[everywhere[:, 0] > 180 - 1e-9, 0] = -180  # GPX longitudes are below 180, rounded too
    names = _xml_texts(problem.names or range(len(problem)))
    parts = []
    for route in sorted(routes, key=lambda route: route.legs is not None):  # waypoints come first
        tag, path = "wpt" if route.legs is None else "rtept", route.path
        stops = "".join(  # with no exponents
            f'<{tag} lat="{lat:.9f}" lon="{lon:.9f}"><name>{names[city]}</name></{tag}>\n'
            for lon, lat, city in zip(*everywhere[path].T.tolist(), path.tolist(), strict=True)
        )
        name = route.name or problem.name
        title = f"<name>{_xml_texts([name])[0]}</name>\n" if name else ""
        parts.append(stops if route.legs is None else f"<rte>\n{title}{stops}</rte>\n")
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gpx version="1.1" creator="fastga" xmlns="http://www.topografix.com/GPX/1/1">\n'
        f"{''.join(parts)}</gpx>\n"
    )


def _xml_texts(values: Sequence[object]) -> list[str]:
    texts = list(map(str, values))
    joined = "".join(texts)
    if html.escape(xml_safe(joined), quote=False) == joined:
        return texts
    return [html.escape(xml_safe(text), quote=False) for text in texts]


def _properties(problem: Problem, route: Route) -> list[str]:
    """The members of each stop's JSON object."""
    cities = route.stops.tolist()
    stops = zip(route.numbers, cities, strict=True)
    members = [f'"stop":{"null" if k is None else k},"city":{city}' for k, city in stops]
    columns = {"route": [route.name] * len(cities)} if route.name else {}
    if names := problem.names:
        columns["name"] = [str(names[city]) for city in cities]
    for heading, values in {**columns, **route.columns}.items():
        key, texts = _json(heading), map(_json, values)
        members = [f"{start},{key}:{text}" for start, text in zip(members, texts, strict=True)]
    return members


def _line(problem: Problem, route: Route, path: np.ndarray, places: list[str]) -> str:
    lines = [f"[{','.join(part)}]" for part in _cut_at_antimeridian(path, places)]
    kind, coordinates = (
        ("LineString", lines[0]) if len(lines) == 1 else ("MultiLineString", f"[{','.join(lines)}]")
    )
    length = f"length_{unit}" if (unit := cost_unit(problem)) else "length"
    total = sum(route.legs or ()) if problem.integral else math.fsum(route.legs or ())
    facts = {"name": route.name or problem.name, length: total, "closed": route.closed}
    geometry = f'{{"type":"{kind}","coordinates":{coordinates}}}'
    return f'{{"type":"Feature","properties":{_json(facts)},"geometry":{geometry}}}'


def _cut_at_antimeridian(path: np.ndarray, places: list[str]) -> list[list[str]]:
    """`places` in parts, so that no map draws a short leg across the whole world."""
    parts: list[list[str]] = [[]]
    done = 0
    for leg in np.flatnonzero(np.abs(np.diff(path[:, 0])) > 180).tolist():
        (lon, lat), (next_lon, next_lat) = path[leg : leg + 2].tolist()
        edge = 180 if lon > 0 else -180
        span = next_lon + 2 * edge - lon
        crossing = lat + (next_lat - lat) * ((edge - lon) / span if span else 0)
        parts[-1] += [*places[done : leg + 1], _json([edge, crossing])]
        parts.append([_json([-edge, crossing])])
        done = leg + 1
    parts[-1] += places[done:] * (2 if len(places) == 1 else 1)  # a line needs two positions
    return parts
