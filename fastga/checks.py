"""Checks of scalar options, and the error for a row of data, shared by every entry point."""

import math
from collections.abc import Collection
from concurrent.futures import Executor
from numbers import Integral, Real
from typing import Any

import numpy as np

from fastga.text import one_line


class RowError(ValueError):
    """A fault in one city's row. A file reader can tell the line from it.

    Compiled code cannot format text, so it passes the `values` for the fault's fields.
    """

    def __init__(self, row: int, fault: str, *values: object) -> None:
        self.row, self.fault = row, fault.format(*values) if values else fault
        super().__init__(row, self.fault)

    def __str__(self) -> str:
        return f"row {self.row}: {self.fault}"


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """`value` as an int in low..high, or an error that names the option."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        limits = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {limits}, not {int(value):,}")
    return int(value)


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a float in [low, high], or an error that names the option."""
    if isinstance(value, bool) or not isinstance(value, Real) or math.isnan(value):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not low <= float(value) <= high:
        limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {limits}, not {value}")
    return float(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def executor(value: Any) -> None:
    if value is not None and not isinstance(value, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {type(value).__name__} "
            "(for a Dask client, pass client.get_executor())"
        )


def choice(name: str, value: Any, choices: Collection[str]) -> str:
    """`value` if it is one of `choices`, or an error that lists them."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {one_line(', '.join(choices))}; not {value!r}")
    return value
