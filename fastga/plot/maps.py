"""The axes of a map."""

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter


def label_axes(ax: Axes) -> None:
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: _degrees((x + 180) % 360 - 180, "WE")))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: _degrees(y, "SN") * int(abs(y) <= 90)))
    ax.set(xlabel=ax.get_xlabel() or "longitude", ylabel="latitude")


def _degrees(value: float, sides: str) -> str:
    value = round(value, 9)
    return f"{abs(value):.9g}°{sides[int(value > 0)] if value % 180 else ''}"
