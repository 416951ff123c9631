"""The response of OSRM's table service. Mapbox and openrouteservice answer in the same form."""

from typing import Any, NamedTuple

from fastga.problem.headings import choose_part
from fastga.text import one_line

_UNITS = {"durations": "s", "distances": "m"}


class CostTable(NamedTuple):
    rows: list[list[float | None]]  # None is no road
    unit: str | None


def is_response(document: dict[str, Any]) -> bool:
    return bool(document.keys() & {"code", *_UNITS})


def read_response(document: dict[str, Any], costs_in: str | None) -> CostTable:
    tables = [key for key in _UNITS if document.get(key) is not None]
    if document.get("code", "Ok") != "Ok" or not tables:
        said = one_line(f"{document.get('code', '')} {document.get('message', '')}")[:200]
        raise ValueError(f"this response has no table of durations or distances ({said})")
    name = choose_part(tables, costs_in, "table", "costs_in")
    rows = document[name]
    kinds = {int, float, type(None)}
    if type(rows) is not list or not all(
        type(r) is list and {*map(type, r)} <= kinds for r in rows
    ):
        raise ValueError(f"{name} must be rows of numbers and nulls")
    sources, destinations = (_locations(document.get(key)) for key in ("sources", "destinations"))
    if sources and destinations and sources != destinations:
        raise ValueError(
            "the sources are not the destinations; ask for a table among all the stops"
        )
    # openrouteservice lets the query choose the unit of distance.
    unit = None if name == "distances" and "metadata" in document else _UNITS[name]
    return CostTable(rows, unit)


def _locations(waypoints: object) -> list[object]:
    listed = waypoints if isinstance(waypoints, list) else []
    return [point.get("location") if isinstance(point, dict) else None for point in listed]
