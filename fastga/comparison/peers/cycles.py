"""Any route as the one problem that the peers solve: a cycle with integer costs."""

import math
from pathlib import Path

import numpy as np

from fastga.comparison.peers import programs
from fastga.problem import Problem
from fastga.tsp.reduction.routes import has_dummy, orient, required_edges

NATIVE = ("EUC_2D", "CEIL_2D", "ATT", "GEO")  # the metrics that every program computes itself
SPAN = 10**6  # of coordinates that have to be scaled, since the programs round each distance
DETOUR = 3  # times the dearest edge: more than any move that brings in a required edge can cost
FORBIDDEN = 200  # times the dearest edge, if the peer's integers allow it, and at least DETOUR


class Cycle:
    """No cost exceeds `largest`. A cycle costs `scale` times its route's length plus an offset.

    With `points_will_do`, a plain tour in a plane keeps its `points`, and has no `matrix`.
    """

    def __init__(self, problem: Problem, largest: int, points_will_do: bool = False) -> None:
        self.problem, self.scale, self.exact = problem, 1.0, problem.integral
        self._offset = 0.0
        self.points: np.ndarray | None = None
        points, plain = problem.points, problem.closed and not len(required_edges(problem))
        if points_will_do and plain and points is not None and points.shape[1] == 2:
            span = np.ptp(points, axis=0).max()
            if problem.metric in NATIVE and 2 * span < largest:
                self.points = points
            elif problem.metric == "euclidean":
                self.scale = SPAN / (span or 1)
                self.points = (points - points.min(axis=0)) * self.scale
        if self.points is None:
            self.matrix = self._tabulate(largest)

    def _tabulate(self, largest: int) -> np.ndarray:
        problem = self.problem
        costs = np.pad(np.array(problem.tabulated().matrix), (0, int(has_dummy(problem))))
        np.fill_diagonal(costs, 0)
        allowed, (tails, heads) = np.isfinite(costs), required_edges(problem).T
        detour = DETOUR * (np.ptp(costs[allowed]) or 1) if len(tails) else 0
        shift = detour - costs[allowed].min()
        legs = len(tails) if problem.closed else len(problem.fixed_edges)  # a path's tie is no leg
        self._offset = shift * (len(costs) - len(tails)) - costs[tails, heads][:legs].sum()
        costs += shift
        for a, b in [(tails, heads), (heads, tails)][: 1 + problem.symmetric]:
            costs[a, b], allowed[a, b] = 0, True
        top = costs[allowed].max() or 1
        room = largest if allowed.all() else largest // DETOUR
        if not (self.exact and top <= room):
            self.exact, self.scale = False, min(room, DETOUR * SPAN) / top
        costs = np.where(allowed, costs * self.scale, min(FORBIDDEN * top * self.scale, largest))
        np.fill_diagonal(costs, 0)
        return np.rint(costs).astype(np.int64)

    def goal(self, target: float | None) -> float:
        """The most that a cycle may cost if its route is to be no longer than `target`."""
        return -math.inf if target is None else (target + self._offset) * self.scale

    def write(self, folder: Path) -> Path:
        """The name of its TSPLIB file in the folder."""
        path, metric = Path("problem.tsp"), self.problem.metric
        if self.points is None:
            content = programs.format_matrix(self.matrix)
        else:
            content = programs.format_points(self.points, metric if metric in NATIVE else "EUC_2D")
        (folder / path).write_bytes(content)
        return path

    def tour(self, cycle: object) -> np.ndarray:
        """The problem's tour for a peer's."""
        if cycle is None:
            raise ValueError("the solver had no tour within the time limit")
        return orient(self.problem, np.array(cycle, np.int32))
