"""The solvers of a comparison: their progress, their profiles and their times to a target."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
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
        lines += ax.plot(seconds, y, marker="o", markevery=[-1], **_style(index))
    ax.set(xscale="log", xlabel="seconds", ylabel=source.measure)
    if excess is not None:
        ax.set_yscale("symlog", linthresh=1, linscale=0.5)
        ax.set_ylim(min(-0.1, 1.5 * ax.dataLim.ymin), max(1, 1.5 * ax.dataLim.ymax))
        ax.set_ylabel(f"excess over the best known {source.measure}, %")
    ax.yaxis.set_major_formatter("{x:,.10g}")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_title(shorten(instance, 60), **PLAIN)
    ax.grid(alpha=0.3)
    _legend(ax, lines, curves)
    return ax


def performance_profile(source: Any, ax: Axes | None = None, *, by: str = "gap") -> Axes:
    """Draw the share of the instances on which each solver is within so much of the best one.

    That is by its mean "gap", or as a factor of its mean "seconds" (Dolan and Moré 2002). A solver
    that failed on an instance never reaches 1.
    """
    samples, ax = source.profile(by), axes(ax)
    if by == "seconds":
        _distributions(ax, samples, 1.0)
        ax.set(xscale="log", xlabel="time, as a multiple of the quickest solver's")
    else:
        values = _distributions(ax, samples, 0.0)
        least = max(values[values > 0].min(initial=1), 1e-6 * values.max(initial=0))
        ax.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(least)), linscale=0.5)
        ax.set_xlim(left=0)
        ax.set_xlabel(f"gap above the best solver's{_unit(source, ', percentage points')}")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set(ylabel="share of the instances", title="Performance profile")
    return ax


def time_to_target(source: Any, ax: Axes | None = None, *, within: float = 1.0) -> Axes:
    """Draw the share of each solver's runs that had come `within` this gap, against time.

    The gap is to the best known or else the best found: in percent, or for functions a difference.
    """
    samples, ax = source.times_to_target(within), axes(ax)
    times = np.concatenate([[1.0], *samples.values()])
    _distributions(ax, samples, max(times.min() / 2, 1e-7))
    ax.set(xscale="log", xlabel="seconds", ylabel="share of the runs")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_title(f"Time to within {within:g}{_unit(source, '%')} of the best")
    return ax


def _unit(source: Any, percent: str) -> str:
    return percent if source.gaps("best found").relative else ""


def _distributions(ax: Axes, samples: Mapping[str, np.ndarray], start: float) -> np.ndarray:
    """Draw the share of each sample that is at most x. Returns all the finite values."""
    values, lines = np.concatenate([[], *samples.values()]), []
    if not len(values):
        raise ValueError("the comparison has no finished trials to draw")
    values = values[np.isfinite(values)]
    end = 2 * values.max(initial=start) or 1.0
    for index, sample in enumerate(samples.values()):
        x = np.unique([start, *sample[np.isfinite(sample)], end])
        shares = np.searchsorted(np.sort(sample), x, "right") / len(sample)
        lines += ax.step(x, shares, where="post", **_style(index))
    ax.set_ylim(-0.02, 1.02)
    ax.grid(alpha=0.3)
    _legend(ax, lines, samples)
    return values


def _style(index: int) -> dict[str, Any]:
    return {"color": f"C{index}", "linestyle": DASHES[index // 10 % len(DASHES)]}


def _legend(ax: Axes, lines: list[Line2D], names: Iterable[str]) -> None:
    # The names go in afterwards: a legend would drop those that begin with an underscore.
    legend = ax.legend(lines, ["-"] * len(lines), loc="upper left", bbox_to_anchor=(1, 1))
    legend.set_frame_on(False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=shorten(name, 30), **PLAIN)
