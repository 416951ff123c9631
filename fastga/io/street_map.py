"""Routes on a street map, as one HTML page. `street_map.js` draws them in the browser."""

import html
import json
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
lazy import folium

from fastga.io.geography import map_places
from fastga.io.routes import Route, cost_unit
from fastga.io.tables.itinerary import Itinerary
from fastga.problem import Problem

_DATA = "FASTGA_ROUTES"  # filled in last, as folium runs what it has rendered through Jinja again


def format_html(problem: Problem, routes: Sequence[Route]) -> str:
    """Users' text is in the page only as JSON strings, which the script shows as text."""
    places, sheet = _lat_lon(problem, None), Itinerary(problem, routes)
    names = list(map(str, problem.names or [""] * len(problem)))
    listed = [
        [
            _caption(problem, route),
            route.legs is not None,
            route.closed,
            places[route.stops].tolist(),
            None if route.track is None else _lat_lon(problem, route.track).tolist(),
            [names[city] for city in route.stops.tolist()],
            [["" if cell is None else str(cell) for cell in row] for row in sheet.rows(route)],
        ]
        for route in routes
    ]
    data = json.dumps([sheet.headings, listed], separators=(",", ":"))
    for mark in "<>&":
        data = data.replace(mark, f"\\u{ord(mark):04x}")

    page = folium.Map(control_scale=True, prefer_canvas=True)
    page.default_js = [link for link in page.default_js if link[0] == "leaflet"]
    page.default_css = [link for link in page.default_css if link[0] == "leaflet_css"]
    drawing = folium.MacroElement().add_to(page)
    drawing._template = folium.template.Template(
        "{% macro header(this, kwargs) %}<style>{{ this.style }}</style>{% endmacro %}"
        "{% macro script(this, kwargs) %}{{ this.script }}{% endmacro %}"
    )
    script, style = (
        (files("fastga.io") / f"street_map.{kind}").read_text("utf-8") for kind in ("js", "css")
    )
    vars(drawing).update(style=style, script=f"{script}drawRoutes({page.get_name()}, ...{_DATA});")
    figure = page.get_root()
    vars(figure).update(title=html.escape(problem.name or "Route"))
    before, _, after = figure.render().rpartition(_DATA)  # the title comes earlier
    return before + data + after


def _lat_lon(problem: Problem, points: np.ndarray | None) -> np.ndarray:
    return map_places(problem, points)[:, ::-1].round(7)


def _caption(problem: Problem, route: Route) -> str:
    count = len(set(route.stops.tolist())) - (route.first == 0)  # stop 0 is a depot
    facts = [f"{count:,} stop{'s' * (count != 1)}"]
    if route.legs is not None:
        total, unit = sum(route.legs), cost_unit(problem)
        length = f"{total:,.0f}" if abs(total) >= 1000 else f"{total:.4g}"
        facts.append(f"{length} {unit}" if unit else f"length {length}")
    return f"{route.name or problem.name or 'Route'}: {', '.join(facts)}"
