"""A GIF of a tour or a population as it evolves."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
lazy from IPython import display
lazy from matplotlib import pyplot

from fastga import checks
from fastga.atomic import atomic_write
from fastga.io import check_destination
from fastga.plot import landscapes, tours
from fastga.plot.axes import number_text
from fastga.run import Status

LAST_FRAME_MS = 2000

type DrawStep = Callable[[Status | None], None]
"""Adds the lines and the title of a step or, given None, of the result."""


class Recorder:
    """A callback that keeps at most `frames` of a run's steps, spread evenly over it.

    A step with no population counts only if it has a better solution than the one before.
    """

    def __init__(self, frames: int = 60) -> None:
        self._most = checks.whole("frames", frames, 2)
        self.frames: list[Status] = []
        self._steps, self._stride = 0, 1
        self._previous: Status | None = None

    def __call__(self, status: Status) -> None:
        previous, self._previous = self._previous, status
        if previous and status.generation <= previous.generation:  # another run has begun
            self.frames, self._steps, self._stride = [], 0, 1
        elif previous and status.best == previous.best and not _shows_population(status):
            return
        if self._steps % self._stride == 0:
            self.frames.append(status)
            if len(self.frames) > self._most:
                self.frames, self._stride = self.frames[::2], 2 * self._stride
        self._steps += 1


def _shows_population(status: Status) -> bool:
    return status.population is not None and len(status.x) in landscapes.MOST_SAMPLES


def animate(
    result: Any,
    recorder: Recorder,
    path: str | os.PathLike[str],
    ax: Axes | None = None,
    *,
    fps: float = 8,
) -> Axes:
    """Save as a GIF the run that `recorder` was the callback of. The Axes keeps the last frame.

    Without `ax`, a notebook also plays it.

    >>> recorder = Recorder()
    >>> result = fastga.solve(points, callback=recorder)  # doctest: +SKIP
    >>> animate(result, recorder, "tour.gif")  # doctest: +SKIP
    """
    milliseconds = round(1000 / checks.number("fps", fps, 0.1, 50))
    if Path(path).suffix.lower() != ".gif":
        raise ValueError(f"an animation is a GIF, so {path} must end in .gif")
    if not isinstance(recorder, Recorder):
        raise TypeError(f"recorder must be the Recorder that the run was given, not {recorder!r}")
    check_destination(path)
    in_notebook = ax is None and "inline" in matplotlib.get_backend()
    ax, draw_step = (_tour_scene if hasattr(result, "tour") else _population_scene)(result, ax)
    first, *rest = _images(ax, draw_step, [*recorder.frames, None])
    durations = [milliseconds] * len(rest) + [LAST_FRAME_MS]
    with atomic_write(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    if in_notebook:
        _play_in_notebook(path, ax)
    return ax


def _tour_scene(result: Any, ax: Axes | None) -> tuple[Axes, DrawStep]:
    before = [] if ax is None else list(ax.lines)
    ax = tours.tour(result, ax=ax, names=False if tours.is_on_a_line(result.problem) else None)
    for line in ax.lines[len(before) :]:
        line.remove()

    def draw_step(status: Status | None) -> None:
        tours.draw_route(ax, result.problem, status.x if status else result.tour)

    return ax, draw_step


def _population_scene(result: Any, ax: Axes | None) -> tuple[Axes, DrawStep]:
    ax = landscapes.background(result, ax)

    def draw_step(status: Status | None) -> None:
        generation, best = (status.generation, status.best) if status else (result.nit, result.fun)
        shown: Any = status or result
        landscapes.scatter(ax, result, shown.population, shown.x)
        ax.set_title(f"generation {generation:,}: best {number_text(best)}")

    return ax, draw_step


def _images(ax: Axes, draw_step: DrawStep, steps: list[Status | None]) -> Iterator[Image.Image]:
    """A picture of each step. Only the lines and the title are drawn again for each."""
    ax.autoscale_view()
    ax.set_autoscale_on(False)
    still = len(ax.lines)
    with _pixels(ax) as canvas:
        ax.set_title("room for the title", alpha=0)
        canvas.draw()
        ax.title.set_alpha(None)
        background = canvas.copy_from_bbox(canvas.figure.bbox)
        for step in steps:
            for line in ax.lines[still:]:
                line.remove()
            draw_step(step)
            canvas.restore_region(background)
            for artist in sorted([*ax.lines[still:], ax.title], key=Artist.get_zorder):
                ax.draw_artist(artist)
            image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
            yield image.quantize(method=Image.Quantize.FASTOCTREE)


@contextmanager
def _pixels(ax: Axes) -> Iterator[FigureCanvasAgg]:
    """Give the figure an Agg canvas for a while, so that its pixels can be read."""
    figure: Any = ax.figure.figure
    own = figure.canvas
    try:
        yield FigureCanvasAgg(figure)
    finally:
        figure.set_canvas(own)


def _play_in_notebook(path: str | os.PathLike[str], ax: Axes) -> None:
    """Show the GIF in place of its last frame."""
    pyplot.close(ax.figure.figure)
    display.display(display.Image(Path(path).read_bytes(), format="gif"))
