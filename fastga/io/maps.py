"""A tour for maps and navigation: GeoJSON (RFC 7946) and GPX 1.1."""

import itertools
import json
import re

import numpy as np

from fastga.problem import Problem

# XML 1.0 cannot hold these characters, even escaped, and `escape` does not check for them.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_json = json.JSONEncoder(ensure_ascii=False).encode


def format_geojson(problem: Problem, tour: np.ndarray) -> str:
    """The route as a line, then each stop as a point."""
    path = _path(problem, tour)[:, ::-1]
    places = list(map("[{!r},{!r}]".format, *path.T.tolist()))  # slow, so done once for both uses
    lines = [f"[{','.join(part)}]" for part in _cut_at_antimeridian(path, places)]
    line = (
        ("LineString", lines[0]) if len(lines) == 1 else ("MultiLineString", f"[{','.join(lines)}]")
    )
    facts = {"name": problem.name, "length_km": problem.length(tour), "closed": problem.closed}
    features = [_feature(_json(facts), *line)]
    for stop, city in enumerate(tour.tolist()):
        name = f',"name":{_json(str(problem.names[city]))}' if problem.names else ""
        features.append(
            _feature(f'{{"stop":{stop + 1},"city":{city}{name}}}', "Point", places[stop])
        )
    return '{"type":"FeatureCollection","features":[\n' + ",\n".join(features) + "\n]}\n"


def format_gpx(problem: Problem, tour: np.ndarray) -> str:
    """One route. A closed one ends with its first stop again."""
    from xml.sax.saxutils import escape  # slow to import

    lat, lon = _path(problem, tour).T
    lon[lon > 180 - 1e-9] = -180  # GPX longitudes are below 180, after rounding too
    names = [escape(str(name)) for name in problem.names or range(len(tour))]
    stops = "".join(
        f'<rtept lat="{a:.9f}" lon="{b:.9f}"><name>{names[city]}</name></rtept>\n'  # no exponents
        for a, b, city in zip(lat.tolist(), lon.tolist(), itertools.cycle(tour.tolist()))
    )
    title = f"<name>{escape(str(problem.name))}</name>\n" if problem.name else ""
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gpx version="1.1" creator="fastga" xmlns="http://www.topografix.com/GPX/1/1">\n'
        "<rte>\n" + _NOT_XML.sub("\ufffd", title + stops) + "</rte>\n</gpx>\n"
    )


def _feature(properties: str, kind: str, coordinates: str) -> str:
    """A feature, from parts that are JSON already."""
    geometry = f'{{"type":"{kind}","coordinates":{coordinates}}}'
    return f'{{"type":"Feature","properties":{properties},"geometry":{geometry}}}'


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
