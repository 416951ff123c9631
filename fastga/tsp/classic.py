"""The textbook genetic algorithm for the TSP: PMX, OX or CX, and parents against children."""

import math
from functools import partial
from typing import Any

import numpy as np

from fastga import reference
from fastga.ga.fitness.objective import Evaluate
from fastga.ga.loop import begin, evolve
from fastga.ga.scheme import Scheme
from fastga.ga.spaces import Permutation
from fastga.ga.stopping import Limits
from fastga.metrics import METRICS
from fastga.ops.distances import distance_matrix
from fastga.ops.lengths import matrix_lengths, points_lengths
from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp.repair import Layout, repair, straighten

POPULATION = 40
GENERATIONS = 2000  # unless there is a time limit
MAX_TABULATED = 1000  # points whose distances are worked out once
MAX_PRICED = 2000  # cities whose costs must be, as the kernels cannot compute them


class Tours(Permutation):
    """Orders of the cities, shown to a callback as the result will be."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(len(problem))
        self._home = (problem.start or 0) if problem.closed else None

    def decode(self, genomes: np.ndarray) -> np.ndarray:
        if self._home is None:
            return genomes.copy()
        shift = (genomes == self._home).argmax(axis=-1, keepdims=True)
        return np.take_along_axis(genomes, (shift + np.arange(self.n)) % self.n, axis=-1)


def solve_classic(
    problem: Problem, monitor: Monitor, initial_tour: np.ndarray | None, **options: Any
) -> np.ndarray:
    """The best tour found, in the order of travel. `options` are those of `solve`'s method."""
    layout, generations = Layout.of(problem), options.pop("generations", None)
    start = None if initial_tour is None else straighten(problem, layout, initial_tour)
    scheme = _scheme(Tours(problem), options | {"initial_population": start})
    if generations is None and monitor.time_limit == math.inf:
        generations = GENERATIONS
    limits = Limits(monitor, generations=generations)
    search = begin(scheme, monitor, limits, "classic", *problem.identity)
    matrix, ceiling = _costs(problem)
    evaluate = tour_evaluator(problem, matrix, scheme, monitor, layout)
    evolve(search, evaluate, monitor, limits, ceiling=ceiling)
    best = search.solution()
    # The search adds legs in its own order and precision, so it may misjudge a near tie.
    return start if start is not None and problem.length(start) < problem.length(best) else best


def check_classic(monitor: Monitor, **options: Any) -> None:
    """Raise what `solve_classic` would for these options, whatever the problem."""
    Limits(monitor, generations=options.pop("generations", None))
    _scheme(Permutation(4), options)


def _scheme(space: Permutation, options: dict[str, Any]) -> Scheme:
    if options.get("population") is None:
        options["population"] = POPULATION
    return Scheme(space, survival="compete", **options)


def _costs(problem: Problem) -> tuple[np.ndarray | None, float]:
    """The matrix to search on, if any, and the length beyond which a tour has a forbidden edge.

    Such an edge costs more than any legal tour, so that tours with fewer of them rank higher.
    """
    n, matrix = len(problem), problem.matrix
    if n == 1:
        return np.zeros((1, 1)), math.inf
    if matrix is None and (problem.metric not in METRICS or problem.strokes):
        if n > MAX_PRICED:
            raise ValueError(
                f'method="classic" needs a full matrix of these costs, and so takes at most '
                f"{MAX_PRICED:,} cities, not {n:,}; use the default method"
            )
        matrix = problem.tabulated().matrix
    if matrix is None:
        assert problem.points is not None and problem.metric is not None
        small = n <= MAX_TABULATED
        return distance_matrix(problem.points, problem.metric) if small else None, math.inf
    forbidden = matrix == math.inf
    np.fill_diagonal(forbidden, False)
    if not forbidden.any():
        return matrix, math.inf
    matrix = np.where(forbidden, 0.0, matrix)
    np.fill_diagonal(matrix, 0.0)
    longest = n * float(max(matrix.max(), -matrix.min()) or 1.0)
    matrix[forbidden] = 3 * longest
    return matrix, 1.5 * longest


def tour_evaluator(
    problem: Problem,
    matrix: np.ndarray | None,
    scheme: Scheme,
    monitor: Monitor,
    layout: Layout | None = None,
) -> Evaluate:
    """Repairs tours to fit a `layout`, and measures them on `matrix` or else on the points.

    The NumPy reference measures closed tours on a matrix only.
    """
    closed, scratch = problem.closed, np.empty((2, len(problem)), np.int32)
    size, in_numpy = scheme.sizes["genetic"], scheme.backend == "numpy" and closed
    if matrix is not None:
        lengths = partial(matrix_lengths, size * len(problem), matrix)
    else:
        norm, rounding = map(int, METRICS[str(problem.metric)])
        lengths = partial(points_lengths, 2 * size * len(problem), problem.points, norm, rounding)

    def evaluate(tours: np.ndarray) -> tuple[list[np.ndarray], int]:
        out = np.empty(len(tours))
        if layout is not None:
            repair(layout, scratch, tours)
        if in_numpy and matrix is not None:
            out[:] = reference.tour_lengths(tours, matrix)
        else:
            lengths(closed, True, tours, out, threads=monitor.threads)
        return [out], len(out)

    return evaluate
