"""A user's `repair` function, applied to a generation's children before they are scored."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fastga.ga.fitness.compiled import CompiledLoop
from fastga.ga.fitness.objective import Objective
from fastga.ga.spaces import Space

NAME = "the result of repair"


class Repair:
    def __init__(self, function: Objective, space: Space, threads: int) -> None:
        self.function, self.space, self.threads = function, space, threads
        self._loop: CompiledLoop | None = None

    def __call__(self, genomes: np.ndarray) -> None:
        """Replace the genomes by those of their repaired points."""
        repaired = self.space.encode(NAME, (self._loop or self._in_python)(genomes))
        if len(repaired) != len(genomes):
            raise ValueError(f"repair must return {len(genomes)} points, not {len(repaired)}")
        genomes[:] = repaired
        if self._loop is None and self.function.compiled and self.space.numeric:
            # Not before now, as the first call has shown with a clear error that it gives points.
            self._loop = CompiledLoop(
                replace(self.function, several=NAME), self.space, self.threads
            )

    def _in_python(self, genomes: np.ndarray) -> Any:
        func, args = self.function.func, self.function.args
        points = self.function.points(self.space, genomes)
        if self.function.vectorized:
            repaired = _by_rows(func(points, *args))
        else:
            repaired = [func(x, *args) for x in points]
        if repaired is None or (self.space.numeric and repaired[0] is None):
            raise TypeError("repair must return the point, even if it changes it in place")
        return repaired


def _by_rows(points: Any) -> Any:
    """A dict of columns as a list of dicts."""
    if not isinstance(points, Mapping):
        return points
    rows = zip(*map(_by_rows, points.values()), strict=True)
    return [dict(zip(points, row, strict=True)) for row in rows]
