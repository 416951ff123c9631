"""The solvers of a comparison, each as a curve of its best tour against time."""

from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from fastga.checks import choice
from fastga.plot.axes import PLAIN, axes, finite, shorten

DASHES = ("-", "--", ":", "-.")


def comparison(source: Any, ax: Axes | None = None, *, instance: str | None = None) -> Axes:
    """Draw each solver's best tour so far against time, as the median over its seeds.

    A dot marks where it ends. The instance is the first, unless another is named.
    """
    groups = source.groups()
    if not groups:
        raise ValueError("the comparison has no finished trials to draw")
    instance = next(iter(groups)) if instance is None else choice("instance", instance, groups)
    curves, ax, lines = source.curves(instance), axes(ax), []
    for index, (seconds, lengths, excess) in enumerate(curves.values()):
        y = finite(lengths if excess is None else excess)
        style = {"color": f"C{index}", "linestyle": DASHES[index // 10 % len(DASHES)]}
        lines += ax.plot(seconds, y, marker="o", markevery=[-1], **style)  # type: ignore[arg-type]
    ax.set(xscale="log", xlabel="seconds", ylabel="length")
    if excess is not None:
        ax.set_yscale("symlog", linthresh=1, linscale=0.5)
        ax.set_ylim(min(-0.1, 1.5 * ax.dataLim.ymin), max(1, 1.5 * ax.dataLim.ymax))
        ax.set_ylabel("excess over the best known length, %")
    ax.yaxis.set_major_formatter("{x:,.10g}")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_title(shorten(instance, 60), **PLAIN)
    ax.grid(alpha=0.3)
    _legend(ax, lines, curves)
    return ax


def _legend(ax: Axes, lines: list[Line2D], names: Iterable[str]) -> None:
    # The names go in afterwards: a legend would drop those that begin with an underscore.
    legend = ax.legend(lines, ["-"] * len(lines), loc="upper left", bbox_to_anchor=(1, 1))
    legend.set_frame_on(False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=shorten(name, 30), **PLAIN)
