"""What all the pictures share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
lazy from matplotlib import pyplot

from fastga.text import one_line

# Users' text is shown as it is, never set as mathematics or passed to TeX.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}
BLUE, RED = "#1f4e8c", "#d1342f"


def axes(ax: Axes | None, **kind: Any) -> Axes:
    """`ax`, or the Axes of a new pyplot figure."""
    if ax is None:
        return pyplot.subplots(figsize=(7, 5.5), layout="constrained", subplot_kw=kind)[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be a matplotlib Axes, not {type(ax).__name__}")
    return ax


def number_text(value: float, digits: int = 6) -> str:
    """A length or a score, short enough for a title."""
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:,.{digits}g}"


def shorten(text: object, most: int) -> str:
    line = one_line(text)
    return line if len(line) <= most else line[: most - 1] + "…"


def finite(values: Any) -> np.ndarray:
    """`values` as floats, with NaN, which is not drawn, in place of infinities."""
    values = np.asarray(values, np.float64)
    return np.where(np.isfinite(values), values, np.nan)
