"""The non-dominated points of a search for several objectives."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from fastga.plot.axes import BLUE, axes, finite, number_text

MOST_LINES = 2000  # more would only hide each other


def front(source: Any, ax: Axes | None = None) -> Axes:
    """Draw the `fun` of a result of `pareto`, or an array like it.

    Two objectives are a scatter plot, and a third is its colour, unless `ax` has three dimensions.
    More are parallel coordinates, with a line for each point.
    """
    scores = finite(getattr(source, "fun", source))
    if scores.ndim != 2 or scores.shape[1] < 2:
        raise ValueError("a front needs a row of two or more objectives for each point")
    ax, names = axes(ax), [f"objective {k}" for k in range(scores.shape[1])]
    if len(names) > 3:
        _parallel(ax, scores, names)
    elif len(names) == 3 and ax.name == "3d":
        ax.plot(*scores.T, ".", color=BLUE)
        ax.set(xlabel=names[0], ylabel=names[1], zlabel=names[2])
    else:
        colours = scores[:, 2] if len(names) == 3 else BLUE
        dots = ax.scatter(scores[:, 0], scores[:, 1], s=12, c=colours)
        if len(names) == 3:
            ax.figure.colorbar(dots, ax=ax, label=names[2])
        ax.set(xlabel=names[0], ylabel=names[1])
        ax.grid(alpha=0.3)
    ax.set_title(f"{len(scores):,} non-dominated points" if len(scores) else "no feasible point")
    return ax


def _parallel(ax: Axes, scores: np.ndarray, names: list[str]) -> None:
    low, high = (kind.reduce(scores, initial=np.nan) for kind in (np.fmin, np.fmax))
    shares = (scores[:: 1 + len(scores) // MOST_LINES] - low) / np.where(high > low, high - low, 1)
    lines = np.stack(np.broadcast_arrays(np.arange(len(names)), shares), axis=-1)
    ax.add_collection(LineCollection(list(lines), array=shares[:, 0], linewidth=0.6, alpha=0.5))
    ranges = zip(names, low, high, strict=True)
    labels = [f"{name}\n{number_text(a, 3)} to {number_text(b, 3)}" for name, a, b in ranges]
    ax.set_xticks(range(len(names)), labels, rotation=90 * (len(names) > 5))
    ax.set(xlim=(-0.2, len(names) - 0.8), ylim=(-0.03, 1.03), ylabel="share of the range")
    ax.grid(axis="x")
