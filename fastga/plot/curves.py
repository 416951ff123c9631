"""Scores against generations or time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from fastga.checks import choice
from fastga.plot.axes import BLUE, RED, axes, finite
from fastga.run import History

LOG_RANGE = 100  # scores from 0 up that span more than this factor get a logarithmic scale
BAND_POINTS = 1000  # a filled outline, unlike a line, is not simplified when it is drawn


def convergence(source: Any, ax: Axes | None = None, *, against: str = "generations") -> Axes:
    """Draw the minimum, mean and maximum of a result or a History, against generations or time."""
    choice("against", against, ("generations", "time"))
    history = getattr(source, "history", source)
    if not isinstance(history, History):
        raise TypeError(f"convergence needs a result or a History, not {type(source).__name__}")
    ax = axes(ax)
    x = history.seconds if against == "time" else history.generation
    scores = finite([history.minimum, history.mean, history.maximum])
    _shade(ax, x, scores[0], scores[2])
    marker = "o" if len(history) <= 30 else ""
    lines = zip(scores, ("minimum", "mean", "maximum"), (BLUE, "#e69f00", RED), strict=True)
    for rank, (y, label, color) in enumerate(lines):
        ax.plot(x, y, color=color, label=label, marker=marker, markersize=3, zorder=4 - rank / 2)
    _scale(ax, scores[~np.isnan(scores)])
    if against == "generations":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    ax.set_xlabel("seconds" if against == "time" else "generation")
    ax.set_ylabel("length" if hasattr(source, "tour") else "score")
    rising = len(history) > 0 and history.best[-1] > history.best[0]
    ax.legend(loc="lower right" if rising else "upper right")
    ax.grid(alpha=0.3)
    return ax


def _shade(ax: Axes, x: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    """Fill between two curves. In a long history, a point is the extreme of several entries."""
    firsts = np.arange(0, len(x), 1 + len(x) // BAND_POINTS)
    low, high = np.fmin.reduceat(low, firsts), np.fmax.reduceat(high, firsts)
    ax.fill_between(x[firsts], low, high, color=BLUE, alpha=0.1, linewidth=0)


def _scale(ax: Axes, scores: np.ndarray) -> None:
    positive = scores[scores > 0]
    if not len(positive) or scores.min() < 0 or positive.min() > positive.max() / LOG_RANGE:
        ax.yaxis.set_major_formatter("{x:,.10g}")
        return
    if scores.min() > 0:
        ax.set_yscale("log")
    else:
        smallest = max(positive.min(), positive.max() * 1e-100)
        ax.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(smallest)))
        ax.set_ylim(bottom=0)
        ax.locator_params(axis="y", numticks=8)
    ax.yaxis.set_major_formatter("{x:g}")  # typesetting powers would take longer than all the rest
    ax.yaxis.set_minor_locator(NullLocator())
