"""Scores against generations or time."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from fastga.checks import choice
from fastga.comparison.trials import Trial, excess
from fastga.plot.axes import ACCENT, INK, PLAIN, axes, finite, shorten
from fastga.run import History

if TYPE_CHECKING:
    from fastga.comparison import Comparison

LOG_RANGE = 100  # scores from 0 up that span more than this factor get a logarithmic scale
DASHES = ("-", "--", ":", "-.")


def convergence(source: Any, ax: Axes | None = None, *, against: str = "generations") -> Axes:
    """Draw the minimum, mean and maximum of a result or a History, against generations or time."""
    choice("against", against, ("generations", "time"))
    history = getattr(source, "history", source)
    if not isinstance(history, History):
        raise TypeError(f"convergence needs a result or a History, not {type(source).__name__}")
    ax = axes(ax)
    x = history.seconds if against == "time" else history.generation
    scores = finite([history.minimum, history.mean, history.maximum])
    ax.fill_between(x, scores[0], scores[2], color=INK, alpha=0.1, linewidth=0)
    marker = "o" if len(history) <= 30 else ""
    lines = zip(scores, ("minimum", "mean", "maximum"), (INK, "#e69f00", ACCENT), strict=True)
    for rank, (y, label, color) in enumerate(lines):
        ax.plot(x, y, color=color, label=label, marker=marker, markersize=3, zorder=4 - rank / 2)
    seen = scores[~np.isnan(scores)]
    positive = seen[seen > 0]
    if not len(positive) or seen.min() < 0 or positive.min() > positive.max() / LOG_RANGE:
        ax.yaxis.set_major_formatter("{x:,.10g}")
    elif seen.min() > 0:
        ax.set_yscale("log")
    else:
        smallest = max(positive.min(), positive.max() * 1e-100)
        ax.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(smallest)))
        ax.set_ylim(bottom=0)
        ax.locator_params(axis="y", numticks=8)
    if against == "generations":
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    ax.set_xlabel("seconds" if against == "time" else "generation")
    ax.set_ylabel("length" if hasattr(source, "tour") else "score")
    rising = len(history) > 0 and history.best[-1] > history.best[0]
    ax.legend(loc="lower right" if rising else "upper right")
    ax.grid(alpha=0.3)
    return ax


def comparison(
    source: "Comparison", ax: Axes | None = None, *, instance: str | None = None
) -> Axes:
    """Draw each solver's best tour so far against time, as the median over its seeds.

    A dot marks where it ends. The instance is the first, unless another is named.
    """
    groups = source.groups()
    if not groups:
        raise ValueError("the comparison has no finished trials to draw")
    instance = next(iter(groups)) if instance is None else choice("instance", instance, groups)
    solvers, ax, lines = groups[instance], axes(ax), []
    best_known = next(iter(solvers.values()))[0].best_known
    for index, trials in enumerate(solvers.values()):
        seconds, lengths = _median_curve(trials)
        y = finite(lengths if best_known is None else excess(lengths, best_known))
        style = {"color": f"C{index}", "linestyle": DASHES[index // 10 % len(DASHES)]}
        lines += ax.plot(seconds, y, marker="o", markevery=[-1], **style)  # type: ignore[arg-type]
    ax.set(xscale="log", xlabel="seconds", ylabel="length")
    if best_known is not None:
        ax.set_yscale("symlog", linthresh=1, linscale=0.5)
        ax.set_ylim(min(-0.1, 1.5 * ax.dataLim.ymin), max(1, 1.5 * ax.dataLim.ymax))
        ax.set_ylabel("excess over the best known length, %")
    ax.yaxis.set_major_formatter("{x:,.10g}")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_title(shorten(instance, 60), **PLAIN)
    ax.grid(alpha=0.3)
    # The names go in afterwards: a legend would drop those that begin with an underscore.
    legend = ax.legend(lines, ["-"] * len(lines), loc="upper left", bbox_to_anchor=(1, 1))
    legend.set_frame_on(False)
    for text, name in zip(legend.get_texts(), solvers, strict=True):
        text.set(text=shorten(name, 30), **PLAIN)
    return ax


def _median_curve(trials: Sequence[Trial]) -> tuple[np.ndarray, np.ndarray]:
    """The median length from when most trials have a tour until the median trial ends."""
    traces = []
    for trial in trials:
        history = trial.history or History(np.empty((0, 6)))
        traces.append(
            (np.append(history.seconds, trial.seconds), np.append(history.best, trial.length))
        )
    first = sorted(seconds[0] for seconds, _ in traces)[len(traces) // 2]
    last = float(np.median([trial.seconds for trial in trials]))
    times = np.geomspace(max(min(first, last), 1e-7), max(last, 1e-7), 200)
    steps = [np.append(np.inf, best)[np.searchsorted(at, times, "right")] for at, best in traces]
    medians = np.median(steps, axis=0)
    medians[-1] = np.median([trial.length for trial in trials])
    return times, medians
