"""Run the trials of a comparison."""

import itertools
from collections.abc import Iterable, Mapping
from contextlib import closing, nullcontext
from typing import Any

import numpy as np

from fastga import checks
from fastga.comparison import instances
from fastga.comparison.instances import Instance
from fastga.comparison.report import Comparison
from fastga.comparison.solvers import Solver, call, name_solvers, with_shared
from fastga.comparison.trials import Trial
from fastga.jit.compiling import clock
from fastga.problem import Problem
from fastga.run import BatchError, History
from fastga.run.progress import ProgressBar
from fastga.tsp.batch import ROUTE_OPTIONS, finished
from fastga.tsp.reduction import obeys

MAX_SEEDS = 1_000_000
WARM_UP_SECONDS = 0.02


def compare(
    problems: Any,
    solvers: Any = None,
    *,
    crossovers: Iterable[str] | None = None,
    mutations: Iterable[str] | None = None,
    backends: Iterable[str] | None = None,
    seeds: int | Iterable[int] = 5,
    best_known: float | Mapping[str, float] | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Run each solver on each problem with each seed, one run at a time.

    `problems` is a Problem, points, a path or a dataset's name; or a list or a dict of those.
    `solvers` is a list, or a dict by label, of names ("eax", "swap", "ox+inversion",
    "pmx+swap+numpy"), dicts of options for `solve`, and functions from a Problem to a tour.
    `crossovers`, `mutations` and `backends` add every combination of theirs. With none of the four,
    the solvers are each mutation alone, each crossover with each mutation, and EAX.
    `seeds` is a count or the seeds themselves. Other options go to `solve`.
    If any run fails, the others are done and then a `BatchError` holds their Comparison.

    >>> print(compare("berlin52", ["eax", "ox+inversion"], seeds=3))  # doctest: +SKIP
    """
    route = {name: options.pop(name) for name in ROUTE_OPTIONS if name in options}
    named = with_shared(name_solvers(solvers, crossovers, mutations, backends), options)
    built_in = [_checked(solver) for solver in named.values() if isinstance(solver, Mapping)]
    seeds = _seeds(seeds)
    if (time_limit := options.get("time_limit")) is not None:
        checks.number("time_limit", time_limit, 0)
    cases = instances.gather(problems, best_known, route)

    total, interrupted = len(cases) * len(seeds) * len(named), False
    trials: list[Trial] = []
    errors: dict[tuple[str, str, int], BaseException] = {}
    with closing(ProgressBar()) if progress else nullcontext() as bar:
        try:
            for own in built_in:
                _warm_up(min((case.problem for case in cases), key=len), own)
            # Solvers take turns, so that a drift in the machine's speed affects all alike.
            for done, (case, seed, name) in enumerate(itertools.product(cases, seeds, named)):
                if bar:
                    bar.show(done / total, f"{case.label} {name}")
                try:
                    trials.append(_trial(case, name, named[name], seed, time_limit))
                except (Exception, SystemExit) as error:
                    errors[case.label, name, seed] = error
        except KeyboardInterrupt:
            interrupted = True
    if errors:
        raise BatchError(Comparison(trials, interrupted), errors, "{0[1]} on {0[0]}, seed {0[2]}")
    return Comparison(trials, interrupted)


def _checked(options: Mapping[str, Any]) -> Mapping[str, Any]:
    if "seed" in options:
        raise TypeError("compare takes seeds=, a count or a list, in place of seed=")
    if "checkpoint" in options:
        raise TypeError("compare takes no checkpoint=: one run would resume another")
    for name in set(ROUTE_OPTIONS) & set(options):
        raise TypeError(f"{name}= changes the problem, so it must be given for all the solvers")
    return options


def _seeds(seeds: Any) -> list[int]:
    if not np.iterable(seeds):
        return list(range(checks.whole("seeds", seeds, 1, MAX_SEEDS)))
    chosen = [checks.whole("a seed", seed, 0, 2**64 - 1) for seed in seeds]
    if not chosen:
        raise ValueError("there are no seeds")
    return chosen


def _warm_up(problem: Problem, options: Mapping[str, Any]) -> None:
    """Report bad options before any long run, and keep first-use imports out of the times."""
    brief = {**options, "time_limit": WARM_UP_SECONDS, "callback": None}
    try:
        finished(problem, **brief)
    except Exception:  # the options are at fault only if they fail on an easy problem too
        finished(Problem(np.eye(3)), **brief | {"initial_tour": None})


def _trial(case: Instance, name: str, solver: Solver, seed: int, time_limit: Any) -> Trial:
    began = clock()
    if isinstance(solver, Mapping):
        answer = finished(case.problem, **solver, seed=seed)
    else:
        answer = call(solver, case.problem, seed=seed, time_limit=time_limit)
    seconds = clock() - began
    length = _length(answer, case.problem)
    history = getattr(answer, "history", None)
    history = history if isinstance(history, History) else None
    return Trial(case.label, name, seed, length, seconds, case.best_known, history)


def _length(answer: Any, problem: Problem) -> float:
    """The length of a tour, or of a result's. One that broke the rules could be unfairly short."""
    try:
        tour = problem.check_tour(getattr(answer, "tour", answer))
    except (TypeError, ValueError) as error:
        raise ValueError(f"the solver gave no valid tour: {error}") from None
    if not obeys(problem, tour):
        raise ValueError("the solver gave no valid tour: it ignores start, end or a fixed edge")
    return problem.length(tour)
