"""`minimize` and `maximize`."""

import math
import os
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Executor
from difflib import get_close_matches
from typing import Any, TypedDict, Unpack

import numpy as np

from fastga.ga.evolution import Evolution
from fastga.ga.fitness import Objective, evaluator
from fastga.ga.loop import Evaluate, begin, evolve
from fastga.ga.result import OptimizeResult
from fastga.ga.scheme import Scheme, SchemeOptions
from fastga.ga.spaces import Space
from fastga.ga.stopping import LimitOptions, Limits
from fastga.run import Monitor, Status

SYNONYMS = {  # what SciPy calls them
    "x0": "initial_population",
    "init": "initial_population",
    "maxiter": "generations",
    "maxfev": "evaluations",
    "popsize": "population",
    "workers": "executor",
    "rng": "seed",
    "tol": "tolerance",
    "disp": "progress",
}


class RunOptions(TypedDict, total=False):
    time_limit: float | None
    target: float | None
    seed: int | None
    threads: int | None
    callback: Callable[[Status], object] | None
    progress: bool
    checkpoint: str | os.PathLike[str] | None


class Options(RunOptions, LimitOptions, SchemeOptions, total=False):
    executor: Executor | None


def minimize(
    func: Callable[..., Any],
    space: Space,
    *,
    args: Any = (),
    vectorized: bool = False,
    **options: Unpack[Options],
) -> OptimizeResult:
    """Find the point of `space` with the lowest `func(x, *args)`.

    `func` gets a 1-D array and returns a number. With `vectorized=True` it gets a row for each
    individual and returns a number for each. An `@njit` function is called from compiled code, on
    all cores. With no options the search picks its method, restarts when stuck and ends itself.

    Stopping: `generations`, `evaluations`, `time_limit`, `target`, `patience` (generations without
    improvement), `unchanged` (generations with the same best), their `tolerance`, `early_stop`,
    and `callback`.

    Running: `seed`, `threads`, `progress`, `checkpoint`, `executor`, `backend`.

    Breeding: `method`, `population`, `initial_population`, `restarts`. Naming a `selection`,
    `survival`, `crossover` or `mutation` selects `method="classic"`, which also takes `elitism`,
    `selection_size`, `crossover_rate`, `cuts`, `mutation_rate` and `step`.
    docs/optimisation.md describes each.

    >>> from fastga import Real
    >>> found = minimize(lambda x: (x[0] - 1) ** 2 + (x[1] + 2) ** 2, Real([(-5, 5)] * 2), seed=1)
    >>> found.x.round(6).tolist()
    [1.0, -2.0]
    """
    return _optimize(func, space, args, vectorized, options, maximize=False)


def maximize(
    func: Callable[..., Any],
    space: Space,
    *,
    args: Any = (),
    vectorized: bool = False,
    **options: Unpack[Options],
) -> OptimizeResult:
    """Find the point of `space` with the highest `func(x, *args)`. The options are `minimize`'s.

    >>> from fastga import Binary
    >>> maximize(sum, Binary(20), seed=1).fun
    20.0
    """
    return _optimize(func, space, args, vectorized, options, maximize=True)


def check_names(options: Mapping[str, Any], known: Collection[str]) -> None:
    for name in options.keys() - known:
        near = get_close_matches(SYNONYMS.get(name, name), known, 1, cutoff=0.7)
        advice = f"did you mean {near[0]}?" if near else f"the options are {', '.join(known)}"
        raise TypeError(f"there is no option {name!r}; {advice}")


def _optimize(
    func: Any, space: Space, args: Any, vectorized: bool, options: Options, maximize: bool
) -> OptimizeResult:
    def those_of(group: type) -> dict[str, Any]:
        return {name: value for name, value in options.items() if name in group.__annotations__}

    check_names(options, Options.__annotations__)
    monitor = Monitor(**those_of(RunOptions), maximize=maximize)
    if not callable(func):
        raise TypeError(f"func must be a function, not {func!r}")
    objective = Objective(func, args if isinstance(args, tuple) else (args,), vectorized)
    scheme = Scheme(space, **those_of(SchemeOptions))
    limits = Limits(monitor, **those_of(LimitOptions))
    evaluate = evaluator(objective, scheme, monitor, options.get("executor"))
    with monitor:
        search = begin(scheme, monitor, limits, "optimize")
        if search.generation >= 0:
            _check_same_function(search, evaluate, monitor)
        evolve(search, evaluate, monitor, limits)
    return OptimizeResult.of(search, monitor, objective)


def _check_same_function(search: Evolution, evaluate: Evaluate, monitor: Monitor) -> None:
    """Refuse a checkpoint whose scores the function does not give.

    A function has no reliable identity, so two saved points are scored again. One that also
    disagrees with itself is noisy, and cannot be checked.
    """

    def cost(genome: np.ndarray) -> float:
        evaluate(np.array([genome]), out := np.empty(1))
        return float(out[0])

    population = search.population
    worst = np.nan_to_num(population.costs, nan=-math.inf).argmax()
    best = search.best_genome if search.best == search.best else population.parents[worst]
    worst_saved = population.parents[worst], population.costs[worst]
    for genome, saved in (best, search.best), worst_saved:
        if not np.isclose(first := cost(genome), saved, 1e-9, 0, equal_nan=True):
            if np.array_equal(first, cost(genome), equal_nan=True) and not monitor.stopped():
                raise ValueError(
                    f"{monitor.checkpoint} is the checkpoint of another problem: "
                    "the function does not give the scores that it holds"
                )
            return
