"""`minimize`, `maximize` and `pareto`."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from difflib import get_close_matches
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np

from fastga.ga.evolution import Evolution
from fastga.ga.fitness import Objective, evaluator
from fastga.ga.fitness.cache import cache_for
from fastga.ga.fitness.objective import Evaluate
from fastga.ga.loop import begin, evolve
from fastga.ga.mixed import SpaceLike, as_space
from fastga.ga.result import OptimizeResult, ParetoResult, result_of
from fastga.ga.scheme import FRUGAL, Scheme, SchemeOptions
from fastga.ga.stopping import LimitOptions, Limits
from fastga.ga.task import Task, TaskOptions, objective_signs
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


class Options(RunOptions, LimitOptions, SchemeOptions, TaskOptions, total=False):
    executor: Executor | None
    cache: bool | None


def minimize(
    func: Callable[..., Any],
    space: SpaceLike,
    *,
    constraints: Any = None,
    args: Any = (),
    vectorized: bool = False,
    **options: Unpack[Options],
) -> OptimizeResult:
    """Find the point of `space` with the lowest `func(x, *args)`.

    `func` gets a 1-D array and returns a number. With `vectorized=True` it gets a row for each
    individual and returns a number for each. An `@njit` function is called from compiled code, on
    all cores. With no options the search picks its method, restarts when stuck and ends itself.
    If `space` is a dict of spaces, `func` gets a dict.

    `constraints` are functions whose values must be at most 0, or SciPy's `LinearConstraint` and
    `NonlinearConstraint`: one, or a list. See also `equality_tolerance` and `repair`.

    Stopping: `generations`, `evaluations`, `time_limit`, `target`, `patience` (generations without
    improvement), `unchanged` (generations with the same best), their `tolerance`, `early_stop`,
    and `callback`.

    Running: `seed`, `threads`, `progress`, `checkpoint`, `executor`, `cache`, `backend`.

    Breeding: `method`, `population`, `initial_population`, `restarts`. Naming a `selection`,
    `survival`, `crossover` or `mutation` selects `method="classic"`, which also takes `elitism`,
    `selection_size`, `crossover_rate`, `cuts`, `mutation_rate` and `step`.
    docs/optimisation.md describes each.

    >>> from fastga import Real
    >>> found = minimize(lambda x: (x[0] - 1) ** 2 + (x[1] + 2) ** 2, Real([(-5, 5)] * 2), seed=1)
    >>> found.x.round(6).tolist()
    [1.0, -2.0]
    """
    return _optimize(func, space, constraints, args, vectorized, options, maximize=False)


def maximize(
    func: Callable[..., Any],
    space: SpaceLike,
    *,
    constraints: Any = None,
    args: Any = (),
    vectorized: bool = False,
    **options: Unpack[Options],
) -> OptimizeResult:
    """Find the point of `space` with the highest `func(x, *args)`. The options are `minimize`'s.

    >>> from fastga import Binary
    >>> maximize(sum, Binary(20), seed=1).fun
    20.0
    """
    return _optimize(func, space, constraints, args, vectorized, options, maximize=True)


def pareto(
    func: Callable[..., Any],
    space: SpaceLike,
    *,
    constraints: Any = None,
    maximize: bool | Sequence[bool] = False,
    args: Any = (),
    vectorized: bool = False,
    **options: Unpack[Options],
) -> ParetoResult:
    """Find the points of `space` that no other beats in all the objectives that `func` returns.

    They are minimised, but for those that `maximize` marks. `method` is "nsga2", the default for
    two objectives, or "nsga3". The other options are `minimize`'s, except those that need one
    score: `target`, `patience`, `unchanged` and `tolerance`.

    >>> from fastga import Integer
    >>> front = pareto(lambda x: (x[0] ** 2, (x[0] - 2) ** 2), Integer([(-9, 9)]), seed=1)
    >>> front.x.tolist(), front.fun.tolist()
    ([[0], [1], [2]], [[0.0, 4.0], [1.0, 1.0], [4.0, 0.0]])
    """
    for name in ("target", "patience", "unchanged", "tolerance"):
        if options.get(name) is not None:
            raise ValueError(f"{name} needs one score; give generations, evaluations or time_limit")
    signs = objective_signs(maximize)
    found = _optimize(func, space, constraints, args, vectorized, options, signs[0] < 0, signs)
    assert isinstance(found, ParetoResult)
    return found


def those_of(group: type, options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in group.__annotations__}


def check_names(options: Mapping[str, Any], group: type, *named: str) -> None:
    """Refuse options that are not in the `group`. The `named` parameters may be what was meant."""
    known = [*named, *group.__annotations__]
    for name in options.keys() - known:
        near = get_close_matches(SYNONYMS.get(name, name), known, 1, cutoff=0.7)
        advice = f"did you mean {near[0]}?" if near else f"the options are {', '.join(known)}"
        raise TypeError(f"there is no option {name!r}; {advice}")


def _optimize(
    func: Any,
    given: SpaceLike,
    constraints: Any,
    args: Any,
    vectorized: bool,
    options: Options,
    maximize: bool,
    signs: np.ndarray | None = None,
) -> OptimizeResult:
    check_names(options, Options, "constraints", "args", "vectorized")
    monitor = Monitor(**those_of(RunOptions, options), maximize=maximize)
    if not callable(func):
        raise TypeError(f"func must be a function, not {func!r}")
    space, args = as_space(given), args if isinstance(args, tuple) else (args,)
    objective = Objective(func, args, vectorized, "" if signs is None else "the function")
    task = Task.of(
        space,
        signs,
        constraints,
        monitor.threads,
        args,
        vectorized,
        **those_of(TaskOptions, options),
    )
    limits = Limits(monitor, **those_of(LimitOptions, options))
    frugal = limits.evaluations <= FRUGAL * space.genes
    scheme = Scheme(space, task, frugal, **those_of(SchemeOptions, options))
    functions, executor = [objective, *task.functions], options.get("executor")
    evaluate = evaluator(functions, space, monitor, executor, scheme.backend == "numba")
    cache = cache_for(space, wanted := options.get("cache"))
    with monitor:
        search = begin(scheme, monitor, limits, "optimize", cache=cache)
        if search.generation >= 0:
            _check_same_function(search, evaluate, monitor)
        if cache:  # a call of plain Python never costs less than a look-up
            evaluate = cache.around(evaluate, wanted or not (vectorized or objective.compiled))
        evolve(search, evaluate, monitor, limits, cache=cache)
    return result_of(search, monitor, partial(objective.at, space), cache.repeats if cache else 0)


def _check_same_function(search: Evolution, evaluate: Evaluate, monitor: Monitor) -> None:
    """Refuse a checkpoint whose values the functions do not give.

    A function has no reliable identity, so two saved points are scored again. One that also
    disagrees with itself is noisy, and cannot be checked.
    """

    def values(genome: np.ndarray) -> np.ndarray:
        tables, done = evaluate(genomes := np.array([genome]))
        return search.ranking.values_of(genomes, tables) if done else np.array([math.nan])

    def differ(found: np.ndarray, saved: np.ndarray, slack: float) -> bool:
        return found.shape != saved.shape or not np.allclose(found, saved, slack, slack**2, True)

    for genome, saved in search.ranking.witnesses(
        search.population, search.best_genome, search.best
    ):
        if differ(first := values(genome), saved, 1e-9):
            if not differ(first, values(genome), 0) and not monitor.stopped():
                raise ValueError(
                    f"{monitor.checkpoint} is the checkpoint of another problem: "
                    "the function does not give the scores that it holds"
                )
            return
