"""Instances in the formats of the literature: VRPLIB, Solomon's, and Li and Lim's."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
lazy from vrplib.parse import parse_solomon, parse_vrplib

from fastga.io.instances import instance_format
from fastga.limits import check_file_size
from fastga.ops.distances import distance_matrix
from fastga.problem import Position, Problem
from fastga.vrp.definition import RoutingProblem
from fastga.vrp.vehicle import Vehicle

_DESCRIPTIVE = {"name", "comment", "type", "dimension", "display_data", "display_data_type"}
_DESCRIPTIVE |= {"edge_weight_format", "node_coord_type"}


def read_instance(path: str | os.PathLike[str], truncated: bool = False) -> RoutingProblem:
    """A VRPLIB file has the distances that it names; the others have unrounded ones.

    `truncated` cuts them to one decimal instead, as the records with time windows assume.
    """
    size = os.path.getsize(path)
    check_file_size(size, 60 * size)
    text = Path(path).read_text("utf-8-sig", "replace")
    try:
        if (kind := instance_format(path)) == "Li and Lim":
            return _li_lim(text, path)
        fields = _solomon(text) if kind == "Solomon" else _vrplib(text)
        if truncated:
            tenths = np.floor(10 * distance_matrix(fields["node_coord"], "euclidean"))
            fields |= {"edge_weight_type": "EXPLICIT", "edge_weight": tenths / 10}
        return _from_fields(fields, path)
    except KeyError as error:
        raise ValueError(f"{path}: its {str(error.args[0]).upper()} is missing") from None
    except (ValueError, TypeError, IndexError, RuntimeError) as error:
        raise ValueError(f"{path}: {error}") from None


def _li_lim(text: str, path: str | os.PathLike[str]) -> RoutingProblem:
    head, *lines = text.strip().splitlines()
    (count, capacity, _), rows = head.split(), np.loadtxt(lines, ndmin=2)
    _check_numbering(rows[:, 0], 0)
    pickups = np.flatnonzero(rows[:, 8])
    return RoutingProblem(
        Problem(rows[:, 1:3], path=path),
        vehicles=int(count),
        capacity=float(capacity),
        demand=rows[:, 3],
        windows=rows[:, 4:6],
        service=rows[:, 6],
        pairs=np.column_stack((pickups, rows[pickups, 8].astype(int))),
    )


def _solomon(text: str) -> dict[str, Any]:
    fields = parse_solomon(text, compute_edge_weights=False)
    # vrplib reads each cell as an integer, and one that is not as -1.
    rows = np.loadtxt([line for line in text.splitlines() if line.strip()][6:], ndmin=2)
    _check_numbering(rows[:, 0], 0)
    columns = {"node_coord": rows[:, 1:3], "time_window": rows[:, 4:6], "service_time": rows[:, 6]}
    return fields | columns | {"demand": rows[:, 3], "edge_weight_type": "euclidean"}


def _vrplib(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = parse_vrplib(text, compute_edge_weights=False)
    # vrplib takes rows in the order in which they stand, however many there are.
    for name, body in re.findall(
        r"^\s*(\w+)_SECTION.*\n([-+\d.eE\s]*\n)", text + "\n", re.MULTILINE
    ):
        if name not in ("EDGE_WEIGHT", "DEPOT"):
            numbers = np.array(re.findall(r"^\s*(\S+)", body, re.MULTILINE), float)
            _check_numbering(numbers, 1)
            if (
                not name.startswith(("VEHICLES", "CAPACITY"))
                and len(numbers) != fields["dimension"]
            ):
                raise ValueError(
                    f"its {name}_SECTION has {len(numbers):,} rows of numbers, "
                    f"but its DIMENSION is {fields['dimension']}"
                )
    return fields


def _check_numbering(numbers: np.ndarray, first: int) -> None:
    if len(wrong := np.flatnonzero(numbers != np.arange(len(numbers)) + first)):
        raise ValueError(f"row {numbers[wrong[0]]:g} stands where row {wrong[0] + first} should")


def _from_fields(fields: dict[str, Any], path: str | os.PathLike[str]) -> RoutingProblem:
    """Every field is used or refused: one that was ignored could be a rule."""
    take, metric = fields.pop, fields.pop("edge_weight_type")
    if metric == "EXPLICIT":
        points = take("node_coord", fields.get("display_data"))
        network = Problem(points, matrix=take("edge_weight"), zeros="free", path=path)
    else:
        network = Problem(take("node_coord"), metric=metric, path=path)
    rules = {
        "demand": take("demand", None),
        "windows": take("time_window", None),
        "service": take("service_time", None),
        "prize": take("prize", None),
        "closed": False if fields.get("type") == "OVRP" else None,
    }
    depots = [Position(int(depot)) for depot in take("depot", [0])] or [Position(0)]
    count = take("vehicles", 1 if fields.get("type") == "TSPTW" else None)
    capacity, fixed = take("capacity", None), take("vehicles_fixed_cost", 0)
    homes = take("vehicles_depot", None)
    if unknown := sorted(fields.keys() - _DESCRIPTIVE):
        raise ValueError(f"its {unknown[0].upper()} is a rule that fastga does not have")
    if homes is None and len(depots) > 1:
        if count is not None or np.ndim(capacity) or np.ndim(fixed):
            raise ValueError("it has several depots, but no VEHICLES_DEPOT_SECTION")
        vehicles: Any = [Vehicle(None, start=depot, fixed_cost=fixed) for depot in depots]
    elif homes is not None or np.ndim(capacity) or np.any(fixed):
        homes = depots[0].value + 1 if homes is None else homes
        columns = np.broadcast_arrays(np.inf if capacity is None else capacity, homes, fixed)
        kinds, counts = np.unique(np.column_stack(columns), axis=0, return_counts=True)
        numbers = counts.tolist() if columns[0].ndim else [count]
        vehicles = [
            Vehicle(number, None if capacity is None else size, Position(home - 1), fixed_cost=fee)
            for (size, home, fee), number in zip(kinds.tolist(), numbers, strict=True)
        ]
        capacity = None
    else:
        vehicles = count
    return RoutingProblem(network, vehicles=vehicles, capacity=capacity, depot=depots[0], **rules)
