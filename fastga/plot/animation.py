"""A GIF of a tour or a population as it evolves."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from fastga import checks
from fastga.atomic import atomic_write
from fastga.io import check_destination
from fastga.plot import landscapes, tours
from fastga.plot.axes import figure_text
from fastga.run import Status

LAST_FRAME_MS = 2000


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
    ax, draw = (_tour_painter if hasattr(result, "tour") else _population_painter)(result, ax)
    first, *rest = _images(ax, draw, [*recorder.frames, None])
    durations = [milliseconds] * len(rest) + [LAST_FRAME_MS]
    with atomic_write(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return ax


Painter = Callable[[Status | None], None]
"""Replaces the frame on the Axes with that of a step or, given None, of the result."""


def _tour_painter(result: Any, ax: Axes | None) -> tuple[Axes, Painter]:
    before = set() if ax is None else {*ax.lines, *ax.texts}
    canvas = tours.tour(result, ax=ax)

    def draw(status: Status | None) -> None:
        for artist in {*canvas.lines, *canvas.texts} - before:
            artist.remove()
        tours.tour(result, status.x if status else None, canvas)

    return canvas, draw


def _population_painter(result: Any, ax: Axes | None) -> tuple[Axes, Painter]:
    canvas = landscapes.backdrop(result, ax)
    canvas.set(xlim=canvas.get_xlim(), ylim=canvas.get_ylim())
    marks: list[Any] = []

    def draw(status: Status | None) -> None:
        while marks:
            marks.pop().remove()
        generation, best = (status.generation, status.best) if status else (result.nit, result.fun)
        shown: Any = status or result
        marks.extend(landscapes.scatter(canvas, result, shown.population, shown.x))
        canvas.set_title(f"generation {generation:,}: best {figure_text(best)}")

    return canvas, draw


def _images(ax: Axes, draw: Painter, steps: list[Status | None]) -> Iterator[Image.Image]:
    figure: Any = ax.figure.figure
    own_canvas, engine = figure.canvas, figure.get_layout_engine()
    canvas = FigureCanvasAgg(figure)
    try:
        for step in steps:
            draw(step)
            canvas.draw()
            figure.set_layout_engine("none")  # laid out once, or the picture would shake
            yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    finally:
        figure.set_canvas(own_canvas)
        figure.set_layout_engine(engine)
