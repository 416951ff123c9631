"""The one way from `solve_vrp`'s arguments to a RoutingProblem."""

from typing import Any

import numpy as np

from fastga.io.instances import instance_format
from fastga.io.tables.cells import Cells, cells_of
from fastga.problem import Problem
from fastga.problem.headings import unit_of
from fastga.tsp.inputs import as_problem
from fastga.vrp.columns import rule_columns
from fastga.vrp.definition import RoutingProblem, with_durations
from fastga.vrp.entries import has_clock_times, label
from fastga.vrp.reading import read_instance
from fastga.vrp.times import MINUTES_PER, is_clock_time
from fastga.vrp.vehicle import as_vehicles

_YEAR_2000 = 36_526  # in days, as a spreadsheet counts them


def as_routing_problem(
    source: Any = None,
    *,
    matrix: Any = None,
    metric: str | None = None,
    threads: int | None = None,
    **rules: Any,
) -> RoutingProblem:
    """Each of the `rules` that is not None takes the place of the source's own."""
    given = {name: value for name, value in rules.items() if value is not None}
    if instance_format(source):
        source = read_instance(source)
    if isinstance(source, RoutingProblem):
        if not given and matrix is None and metric is None:
            return source
        network = as_problem(source.network, matrix=matrix, metric=metric, threads=threads)
        return RoutingProblem(network, **source.options | given)
    network = as_problem(source, matrix=matrix, metric=metric, threads=threads)
    return RoutingProblem(network, **table_rules(network, given) | given)


def table_rules(network: Problem, given: dict[str, Any]) -> dict[str, Any]:
    """The rules in the columns of the table that the places came from, but for those `given`."""
    if network.table is None:
        return {}
    capacities = [given.get("capacity"), *(v.capacity for v in as_vehicles(given.get("vehicles")))]
    has_capacity = any(capacity is not None for capacity in capacities)
    cells, found = rule_columns(cells_of(network), network.table.columns, given, has_capacity)
    timed = [k for column in ("open", "close", "service") for k in found.get(column, [])]
    units = {unit_of(cells.headings[k]) for k in timed} & set(MINUTES_PER)
    common = _time_unit(network, [cells.columns[k] for k in timed], given) if units else ""
    if len(units) > 1 and common not in MINUTES_PER:
        headings = " and ".join(repr(cells.headings[k]) for k in timed)
        raise ValueError(
            f"the columns {headings} differ in their units, and the travel times name none: "
            "give all in the unit of the travel times"
        )
    rules: dict[str, Any] = {}
    for column, ks in found.items():
        if column != "demand" and len(ks) > 1:
            headings = " and ".join(repr(cells.headings[k]) for k in ks)
            raise ValueError(f"the columns {headings} could each be the {column}: rename one")
        if column in ("demand", "prize"):
            rules[column] = np.column_stack([cells.numbers(k) for k in ks])
            continue
        own = unit_of(cells.headings[ks[0]]) or ""
        scale = MINUTES_PER[own] / MINUTES_PER[common] if {own, common} <= set(MINUTES_PER) else 1
        numbers = (scale * _plain_times(cells, ks[0])).tolist()
        # Times of day stay as they were written, which tells that they are in minutes.
        texts = zip(cells.columns[ks[0]], numbers, strict=True)
        rules[column] = [text if is_clock_time(text) else number for text, number in texts]
    if "open" in rules or "close" in rules:
        _check_plain_windows(cells, found.get("open", []) + found.get("close", []))
        ends = (rules.pop(column, [None] * len(network)) for column in ("open", "close"))
        rules["windows"] = list(zip(*ends, strict=True))
    return rules


def _plain_times(cells: Cells, column: int) -> np.ndarray:
    """The numbers in a column of times, with NaN for a time of day and for an empty cell."""
    try:
        return cells.numbers(column, skip=is_clock_time)
    except ValueError as error:
        advice = "; write a time as in 08:30, or leave the cell empty"
        raise ValueError(f"{error}{advice * str(error).endswith('not a number')}") from None


def _check_plain_windows(cells: Cells, columns: list[int]) -> None:
    """Refuse numbers that are likely to be hours, or a spreadsheet's days, and name no unit."""
    beside_clock = has_clock_times([cells.columns[k] for k in columns])
    for k in columns:
        numbers = _plain_times(cells, k)
        rows = np.flatnonzero((numbers > 0) & (numbers < np.inf))
        if not len(rows) or unit_of(cells.headings[k]) in MINUTES_PER:
            continue
        if beside_clock or _are_days(numbers[rows]):
            units = "hours" if beside_clock else "a spreadsheet's days"
            raise ValueError(
                f"{label(cells.problem.places, rows[0])}: {cells.columns[k][rows[0]]!r} under "
                f"{cells.headings[k]!r} could be {units} or minutes; write it as in 08:30, "
                "or put its unit in the heading"
            )


def _are_days(numbers: np.ndarray) -> bool:
    """Whether these are whole minutes as long fractions of a day, as 0.354167 is 08:30."""
    minutes, is_long = numbers % 1 * 1440, not np.allclose(numbers, numbers.round(3), 0, 1e-9)
    in_range = (numbers < 1) | (numbers > _YEAR_2000)
    return bool(is_long and in_range.all() and np.allclose(minutes, minutes.round(), 0, 0.01))


def _time_unit(network: Problem, columns: list[list[str]], given: dict[str, Any]) -> str:
    """The unit in which the problem counts time, or "" if nothing says."""
    shifts = [vehicle.shift for vehicle in as_vehicles(given.get("vehicles"))]
    times = [columns, shifts, given.get("windows"), given.get("service")]
    if "speed" in given or has_clock_times(times):
        return "min"
    travel = with_durations(network, given["durations"]) if "durations" in given else network
    return travel.unit or ""
