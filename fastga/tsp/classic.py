"""The textbook genetic algorithm for the TSP: PMX, OX or CX, and parents against children."""

import math
from functools import partial
from typing import Any

import numpy as np

from fastga import reference
from fastga.ga.loop import Evaluate, begin, evolve
from fastga.ga.scheme import Scheme
from fastga.ga.spaces import Permutation
from fastga.ga.stopping import Limits
from fastga.metrics import METRICS
from fastga.ops.distances import distance_matrix, pair_distances
from fastga.ops.lengths import matrix_lengths, points_lengths
from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp.classic_chains import Layout, repair, repair_in_numpy, straighten

POPULATION = 40
GENERATIONS = 2000  # unless there is a time limit
MAX_TABULATED = 1000  # points whose distances are worked out once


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
    problem: Problem,
    monitor: Monitor,
    initial_tour: np.ndarray | None,
    *,
    crossover: Any = None,
    mutation: Any = None,
    population: int | None = None,
    generations: int | None = None,
    crossover_rate: float | None = None,
    backend: str | None = None,
) -> np.ndarray:
    """The best tour found, in the order of travel."""
    space, layout = Tours(problem), Layout.of(problem)
    start = None if initial_tour is None else straighten(problem, layout, initial_tour)
    scheme = Scheme.of(
        space,
        population=POPULATION if population is None else population,
        initial_population=start,
        survival="compete",
        crossover=crossover,
        crossover_rate=crossover_rate,
        mutation=mutation,
        backend=backend,
    )
    if generations is None and monitor.time_limit == math.inf:
        generations = GENERATIONS
    limits = Limits(monitor, generations=generations)
    search = begin(space, scheme, monitor, limits, ("classic", *problem.identity))

    compiled = scheme.backend == "numba"
    matrix, ceiling = _costs(problem)
    evaluate = _measure(problem, matrix, scheme.size, compiled, monitor.threads)
    if layout is not None:
        evaluate = _after_repair(evaluate, layout, compiled)
    evolve(search, evaluate, monitor, limits, ceiling=ceiling)
    best = search.solution()
    # The search adds legs in its own order and precision, so it may misjudge a near tie.
    return start if start is not None and problem.length(start) < problem.length(best) else best


def _costs(problem: Problem) -> tuple[np.ndarray | None, float]:
    """The matrix to search on, if any, and the length beyond which a tour has a forbidden edge.

    Such an edge costs more than any legal tour, so that tours with fewer of them rank higher.
    """
    n, matrix = len(problem), problem.matrix
    if n == 1:
        return np.zeros((1, 1)), math.inf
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


def _lengths_in_numpy(
    problem: Any, matrix: np.ndarray | None, tours: np.ndarray, out: np.ndarray
) -> int:
    if matrix is not None and problem.closed:
        out[:] = reference.tour_lengths(tours, matrix)
    else:
        stops = np.hstack([tours, tours[:, :1]]) if problem.closed else tours
        a, b = stops[:, :-1], stops[:, 1:]
        # NumPy's sines differ from the kernels' in the last bit, which would part the two runs.
        legs = (
            pair_distances(problem.points, problem.metric, a, b) if matrix is None else matrix[a, b]
        )
        out[:] = legs.cumsum(axis=1)[:, -1] if legs.size else 0.0
    return len(out)


def _measure(
    problem: Problem, matrix: np.ndarray | None, size: int, compiled: bool, threads: int
) -> Evaluate:
    """Measures populations of `size` valid tours, on `matrix` or else on the problem's points."""
    if not compiled:
        return partial(_lengths_in_numpy, problem, matrix)
    work, closed = size * len(problem), problem.closed
    if matrix is not None:
        lengths = partial(matrix_lengths, work, matrix)
    else:
        norm, rounding = map(int, METRICS[str(problem.metric)])
        lengths = partial(points_lengths, 2 * work, problem.points, norm, rounding)

    def evaluate(tours: np.ndarray, out: np.ndarray) -> int:
        lengths(closed, True, tours, out, threads=threads)
        return len(out)

    return evaluate


def _after_repair(measure: Evaluate, layout: Layout, compiled: bool) -> Evaluate:
    scratch = np.empty((2, len(layout.cities)), np.int32)
    mend = partial(repair if compiled else repair_in_numpy, layout, scratch)

    def evaluate(tours: np.ndarray, out: np.ndarray) -> int:
        mend(tours)
        return measure(tours, out)

    return evaluate
