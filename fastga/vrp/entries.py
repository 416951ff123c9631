"""The options that have an entry for each place: demand, windows, service and prize."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fastga.limits import MAX_COORDINATE
from fastga.problem.places import Places
from fastga.vrp.times import as_time, is_clock_time, without_dates


def entries(value: Any, what: str, places: Places, is_stop: np.ndarray) -> np.ndarray:
    """A row of numbers for each place, NaN where none is given.

    `value` has them in order, or by name or position in a mapping; or it is one for all stops.
    """
    values = _in_order(value, what, places)
    if values.ndim == 0:
        values = np.where(is_stop, values, np.nan)
    if len(values) != places.count or values.ndim > 2 or not values.size:
        raise ValueError(
            f"{what} needs an entry for each of the {places.count:,} places, depots included; "
            f"its shape is {values.shape}"
        )
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "m")
    elif values.dtype.kind not in "iuf":
        values = values.astype("datetime64[s]") if values.dtype.kind == "M" else values
        cells = values.astype(object).ravel().tolist()
        cells = without_dates(cells) if what == "windows" else cells
        values = np.reshape([_number(cell, what) for cell in cells], values.shape)
    return values.astype(np.float64).reshape(places.count, -1)


def has_clock_times(value: Any) -> bool:
    if isinstance(value, Mapping) or hasattr(value, "to_numpy"):
        value = list(value.values()) if isinstance(value, Mapping) else value.to_numpy()
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "iufmM":
        return value.dtype.kind in "mM"
    if np.iterable(value) and not isinstance(value, str):
        return any(map(has_clock_times, value))
    return is_clock_time(value)


def refuse(wrong: np.ndarray, places: Places, fault: str) -> None:
    """An error that names the first place with a `wrong` entry."""
    if wrong.any():
        raise ValueError(f"{label(places, int(np.argwhere(wrong)[0, 0]))}: {fault}")


def amounts(values: np.ndarray, what: str, places: Places) -> np.ndarray:
    """Entries that must be finite and not negative, with 0 where none is given."""
    refuse(values < 0, places, f"its {what} is negative")
    refuse(values > MAX_COORDINATE, places, f"its {what} is infinite, or too large")
    return np.nan_to_num(values)


def label(places: Places, place: int) -> str:
    return places.label(place).replace("city", "stop", 1)


def _in_order(value: Any, what: str, places: Places) -> np.ndarray:
    index = value.index if hasattr(value, "loc") else None
    if index is not None and not (index.dtype.kind in "iu" and len(index) == places.count):
        rows = value.astype(object).to_numpy().tolist()  # a duration stays one
        value = dict(zip(index, rows, strict=True))  # labelled, as a dict is
    if isinstance(value, Mapping):
        rows = [None] * places.count
        for place, entry in value.items():
            rows[places.find(place, what)] = entry
        value = rows
    elif hasattr(value, "to_numpy"):
        names = list(places.names or ())
        if hasattr(value, "loc") and value.index.is_unique and set(value.index) == set(names):
            value = value.loc[names]
        value = value.to_numpy()
    if isinstance(value, list | tuple):
        width = max((len(row) for row in value if isinstance(row, list | tuple)), default=0)
        if width:  # None stands for a whole row
            value = [[None] * width if row is None else row for row in value]
    try:
        values = np.asarray(value)
    except ValueError:
        raise ValueError(f"the entries of {what} differ in length") from None
    return np.array(value, object) if values.dtype.kind == "U" else values


def _number(cell: object, what: str) -> float:
    if type(cell).__name__ in ("NAType", "NaTType"):
        return np.nan
    if what in ("windows", "service"):
        return as_time(cell, f"each entry of {what}")
    try:
        return np.nan if cell is None else float(cell)  # type: ignore[arg-type]
    except TypeError, ValueError:
        raise ValueError(f"{what} must hold numbers, not {cell!r}") from None
