"""The genetic-algorithm functions of Mingyang Lu's course *numericalR*, part 09C.

Cities are 0..n-1, `d` is the n × n matrix of costs, and `xrange` has a (low, high) row for each
variable. `np.random.seed` repeats every result.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastga import ops
from fastga.checks import whole
from fastga.compat.populations import cross, random_cuts, whole_numbers
from fastga.ga import fitness
from fastga.ga.evolution import Evolution
from fastga.ga.fitness.objective import Evaluate
from fastga.ga.loop import evolve
from fastga.ga.scheme import Scheme
from fastga.ga.spaces import Permutation, Real
from fastga.ga.stopping import Limits
from fastga.ops.arguments.costs import as_matrix
from fastga.ops.permutation_rows import Pair
from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp.classic import tour_evaluator


def _row(n: int, values: ArrayLike) -> np.ndarray:
    row = np.ravel(values)  # tsp_ga's own result has shape (1, n)
    if len(row) != n:
        raise ValueError(f"a tour or a vector must have n = {n} entries, not {len(row)}")
    return row


def _box(n: int, xrange: ArrayLike) -> Real:
    if np.shape(xrange) not in ((n, 2), (2,)):
        raise ValueError(f"xrange must have shape ({n}, 2), not {np.shape(xrange)}")
    return Real(np.broadcast_to(xrange, (n, 2)))


def _mutant(operator: Callable[..., np.ndarray], n: int, z: ArrayLike) -> np.ndarray:
    tour = whole_numbers(_row(n, z))
    return operator(tour, random_cuts(tour, np.random.random)).astype(int)


def _children(operator: Callable[..., Pair], n: int, z1: ArrayLike, z2: ArrayLike) -> Pair:
    first, second = cross(operator, _row(n, z1), _row(n, z2), np.random.random)
    return first.astype(int), second.astype(int)


def cal_s(n: int, d: ArrayLike, z: ArrayLike) -> float:
    """The length of the tour `z`, with the leg from its last city to its first."""
    return ops.tour_lengths(whole_numbers(_row(n, z)), d)


def mut_point(n: int, z: ArrayLike) -> np.ndarray:
    """A new tour, with two random cities exchanged."""
    return _mutant(ops.swap, n, z)


def mut_inverse(n: int, z: ArrayLike) -> np.ndarray:
    """A new tour, with a random stretch reversed."""
    return _mutant(ops.invert, n, z)


def pmx(n: int, z1: ArrayLike, z2: ArrayLike) -> Pair:
    """The two children of partially mapped crossover."""
    return _children(ops.pmx, n, z1, z2)


def ox(n: int, z1: ArrayLike, z2: ArrayLike) -> Pair:
    """The two children of order crossover."""
    return _children(ops.ox, n, z1, z2)


def cx(n: int, z1: ArrayLike, z2: ArrayLike) -> Pair:
    """The two children of cycle crossover."""
    return _children(ops.cx, n, z1, z2)


def crossover_opt(n: int, x1: ArrayLike, x2: ArrayLike) -> np.ndarray:
    """Two children as rows, each variable having been exchanged with probability ½."""
    return np.array(ops.uniform(_row(n, x1), _row(n, x2), np.random.random(n) < 0.5), float)


def mutation_opt(n: int, x: ArrayLike, xrange: ArrayLike, dx_max: ArrayLike) -> np.ndarray:
    """A new vector, with one variable moved by at most its `dx_max` and clipped to its range."""
    bounds, site = _box(n, xrange).bounds, np.random.randint(n)
    move = np.random.uniform(-1, 1) * np.broadcast_to(dx_max, n)[site]
    share = move / (np.ptp(bounds[site]) or 1.0)
    return ops.step(_row(n, x).astype(float), site, np.clip(share, -1, 1), bounds)


def _cross_each(func_x: Callable[..., Any], a: np.ndarray, b: np.ndarray, rng: object) -> Any:
    pairs = zip(a.astype(int), b.astype(int), strict=True)
    return whole_numbers([func_x(len(z1), z1, z2) for z1, z2 in pairs]).swapaxes(0, 1)


def _mutate_each(func_m: Callable[..., Any], tours: np.ndarray, rng: object) -> np.ndarray:
    return whole_numbers([func_m(len(z), z) for z in tours.astype(int)])


def _operator(name: str, function: Any, row_by_row: Callable[..., Any]) -> Any:
    """The loop's own name for one of the functions above; any other is called on each row."""
    if not callable(function):
        raise TypeError(f"{name} must be a function, not {function!r}")
    compiled = {"pmx": pmx, "ox": ox, "cx": cx, "swap": mut_point, "inversion": mut_inverse}
    names = (key for key, known in compiled.items() if known is function)
    return next(names, partial(row_by_row, function))


def _compete(
    scheme: Scheme, evaluator: Callable[[Monitor], Evaluate], ngen: int
) -> tuple[Evolution, np.ndarray]:
    """Run the course's scheme. Also returns each generation's scores, the best first."""
    monitor = Monitor(seed=int(np.random.randint(2**63 - 1, dtype=np.int64)))
    limits = Limits(monitor, generations=whole("ngen", ngen, 0))
    search, scores = Evolution(scheme, monitor), []
    evolve(search, evaluator(monitor), monitor, limits, watch=lambda c: scores.append(c.copy()))
    search.check_found()
    return search, np.sort(scores)[1:]


def tsp_ga(
    n: int,
    d: ArrayLike,
    nparent: int,
    rate_x: float,
    ngen: int,
    func_x: Callable[..., Any],
    func_m: Callable[..., Any],
) -> dict[str, np.ndarray]:
    """Evolve `nparent` tours (rounded up to even) for `ngen` generations.

    Returns the best tour `z` of shape (1, n), its length `s` of shape (1,), and all lengths in
    `s_keep`, of shape (ngen, nparent). With the operators above, every step is compiled.
    """
    problem = Problem(matrix=as_matrix(d, n), zeros="free")
    scheme = Scheme(
        Permutation(n),
        population=nparent,
        crossover_rate=rate_x,
        crossover=_operator("func_x", func_x, _cross_each),
        mutation=_operator("func_m", func_m, _mutate_each),
    )
    search, lengths = _compete(
        scheme, partial(tour_evaluator, problem, problem.matrix, scheme), ngen
    )
    return {"z": search.solution()[None], "s": np.array([search.best]), "s_keep": lengths}


def ga_opt(
    n: int,
    func: Callable[[np.ndarray], float],
    nparents: int,
    rate_x: float,
    ngen: int,
    xrange: ArrayLike,
    dx_ratio: float,
) -> dict[str, Any]:
    """Minimise `func(x)`, with mutations of at most `dx_ratio` of a variable's range.

    Returns the best point `x`, its score `s`, the last population `x_parent` (the best first), and
    all scores in `s_keep`, of shape (ngen, nparents).
    """
    space, objective = _box(n, xrange), fitness.Objective(func, (), False)
    scheme = Scheme(
        space, method="classic", population=nparents, crossover_rate=rate_x, step=dx_ratio
    )
    search, scores = _compete(scheme, partial(fitness.evaluator, [objective], space), ngen)
    parents = search.points()[search.population.costs.argsort()]
    return {"x": search.solution(), "s": search.best, "x_parent": parents, "s_keep": scores}
