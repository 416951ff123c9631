"""A function of one or two variables, with a population on it."""

import timeit
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm
from matplotlib.ticker import FuncFormatter

from fastga.checks import whole
from fastga.plot.axes import BLUE, RED, axes, finite, number_text

MOST_SAMPLES = {1: 1000, 2: 120}  # along each axis, by the number of variables
FEWEST_SAMPLES = 30
SAMPLING_SECONDS = 2.0  # of evaluation for a picture, unless `samples` is given
LEVELS = 16


def is_drawable(result: Any) -> bool:
    known = getattr(result, "func", None) is not None and not np.ndim(result.fun)
    return known and len(getattr(result.space, "bounds", ())) in MOST_SAMPLES


def is_quick(result: Any) -> bool:
    return _sample_budget(result) >= FEWEST_SAMPLES


def _sample_budget(result: Any) -> int:
    """The samples along each axis that there is time for."""
    seconds = result.seconds / max(result.nfev, 1)
    if seconds < SAMPLING_SECONDS / FEWEST_SAMPLES:  # perhaps vectorized, so time a single call
        seconds = min(timeit.repeat(lambda: result.func(result.x), number=1, repeat=3))
    return int((SAMPLING_SECONDS / max(seconds, 1e-9)) ** (1 / len(result.space)))


def landscape(result: Any, ax: Axes | None = None, *, samples: int | None = None) -> Axes:
    """Draw the curve or the contours of a result's function, its last population and its best.

    The function is evaluated at `samples` values of each variable: by default, as many as look
    smooth, and fewer if it is slow.
    """
    ax = background(result, ax, samples)
    scatter(ax, result, result.population, result.x)
    ax.legend(loc="best", framealpha=0.9)
    place = ", ".join(f"{value:.5g}" for value in result.x)
    ax.set_title(f"best: f({place}) = {number_text(result.fun)}")
    return ax


def background(result: Any, ax: Axes | None, samples: int | None = None) -> Axes:
    """Draw the function alone."""
    if not is_drawable(result):
        raise ValueError("a landscape needs a function of one or two real or integer variables")
    if samples is None:
        samples = min(max(_sample_budget(result), FEWEST_SAMPLES), MOST_SAMPLES[len(result.space)])
    ticks = _ticks(result, whole("samples", samples, 2, 10_000))
    grid = np.stack(np.meshgrid(*ticks), axis=-1)
    values = _evaluate(result, grid.reshape(-1, len(ticks))).reshape(grid.shape[:-1])
    ax = axes(ax)
    if len(ticks) == 1:
        ax.plot(ticks[0], values, color=BLUE)
        ax.set(xlabel="x", ylabel="f(x)")
        ax.grid(alpha=0.3)
    else:
        _contours(ax, ticks, values)
        ax.set(xlabel="x[0]", ylabel="x[1]")
    return ax


def scatter(ax: Axes, result: Any, population: np.ndarray, best: np.ndarray) -> None:
    """Draw a population and the best point on the background."""

    def places(points: np.ndarray) -> Any:
        return points.T if points.shape[1] == 2 else (points[:, 0], _evaluate(result, points))

    dots: dict[str, Any] = {"color": "white", "markeredgecolor": "black", "markersize": 5}
    star: dict[str, Any] = {"color": RED, "markeredgecolor": "white", "markersize": 16}
    ax.plot(*places(np.unique(population, axis=0)), "o", label="population", zorder=4, **dots)
    ax.plot(*places(best[None]), "*", label="best", zorder=5, clip_on=False, **star)


def _ticks(result: Any, samples: int) -> list[np.ndarray]:
    """The values of each variable to try: within its bounds, and whole if it is."""
    ticks = [np.linspace(low, high, samples) for low, high in result.space.bounds]
    whole_numbers = result.x.dtype.kind == "i"
    return [np.unique(np.rint(t).astype(np.int64) if whole_numbers else t) for t in ticks]


def _evaluate(result: Any, points: np.ndarray) -> np.ndarray:
    def score(point: np.ndarray) -> float:
        try:
            return result.func(point)
        except ArithmeticError, ValueError:  # such as log(0) on a bound that the run never met
            return np.nan

    with np.errstate(all="ignore"):
        return finite([score(point) for point in points])


def _contours(ax: Axes, ticks: list[np.ndarray], values: np.ndarray) -> None:
    """Levels at quantiles show narrow valleys and peaks that even levels would flatten."""
    seen = values[~np.isnan(values)]
    if not len(seen):
        return
    shares = (1 - np.cos(np.linspace(0, np.pi, LEVELS + 1))) / 2
    levels = np.unique(np.quantile(seen, shares))
    if len(levels) == 1:
        levels = levels + np.array([-1, 1]) * max(1, abs(levels[0]))
    style: dict[str, Any] = {"cmap": "viridis", "norm": BoundaryNorm(levels, 256)}
    if min(values.shape) < FEWEST_SAMPLES:  # few whole numbers, or a fixed variable
        edges = [_edges(t) for t in ticks]
        image: Any = ax.pcolormesh(*edges, values, **style)
    else:
        image = ax.contourf(*ticks, values, levels, **style)
    ax.figure.colorbar(
        image, ax=ax, label="f(x)", format=FuncFormatter(lambda f, _: number_text(f, 4))
    )


def _edges(centres: np.ndarray) -> np.ndarray:
    middles = (centres[1:] + centres[:-1]) / 2
    half = middles[0] - centres[0] if len(middles) else 0.5
    return np.r_[centres[0] - half, middles, centres[-1] + half]
