"""Run the trials of a comparison."""

import dataclasses
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, nullcontext
from typing import Any

import numpy as np

from fastga import __version__, checks
from fastga.comparison.gaps import Run
from fastga.comparison.instances import known_lengths, sources_of, unique
from fastga.comparison.journal import Journal, key_of
from fastga.comparison.kinds.base import Instance, Options
from fastga.comparison.kinds.choosing import kind_of
from fastga.comparison.kinds.tours import Tour, grid
from fastga.comparison.peers.protocol import Peer
from fastga.comparison.report import Comparison
from fastga.comparison.solvers import Solver, name_solvers
from fastga.comparison.trials import Trial, is_late
from fastga.jit.threads import available_cores
from fastga.run import BatchError, Monitor
from fastga.run.progress import ProgressBar

MAX_SEEDS = 1_000_000
BUDGET = ("time_limit", "evaluations", "target", "threads")  # offered to every solver


def compare(
    problems: Any,
    solvers: Any = None,
    *,
    crossovers: Iterable[str] | None = None,
    mutations: Iterable[str] | None = None,
    backends: Iterable[str] | None = None,
    seeds: int | Iterable[int] = 5,
    best_known: float | Iterable[float] | Mapping[str, float] | None = None,
    progress: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Comparison:
    """Run each solver on each problem with each seed, one run at a time.

    `problems` is a Problem, points, a path or a dataset's name; a RoutingProblem; a function with
    its space, as a tuple; or a list or a dict of those. A .npy or .npz file may hold a batch.
    `solvers` is a list, or a dict by label, of names ("eax", "swap", "ox+inversion"), installed
    peers ("lkh", "concorde", "linkern", "fast-tsp", "elkai", "ortools", "pyvrp"), dicts of options,
    and functions from a problem to its solution.
    `crossovers`, `mutations` and `backends` add every combination of theirs. With none of the four,
    the solvers of tours are each mutation alone, each crossover with each mutation, and EAX.
    `seeds` is a count or the seeds themselves. Other options go to `solve`, `solve_vrp` or
    `minimize`. The same call resumes from its `checkpoint` file.
    If any run fails, the others are done and then a `BatchError` holds their Comparison.

    >>> print(compare("berlin52", ["eax", "lkh"], time_limit=1).ranking())  # doctest: +SKIP
    """
    sources = sources_of(problems, options.get("metric"))
    kind = kind_of([source for _, source in sources], options)
    rules = {name: options.pop(name) for name in kind.problem_options if name in options}
    seeds, budget = _seeds(seeds), _budget(kind, options)
    made = [kind(source, **rules) for _, source in sources]
    names = (i.name if key is None else str(key) for (key, _), i in zip(sources, made, strict=True))
    instances = dict(zip(unique(names), made, strict=True))
    given = known_lengths(best_known, instances)
    known = {label: given.get(label, instances[label].best_known()) for label in instances}
    named = _solvers(kind, made, solvers, (crossovers, mutations, backends), options)
    journal = None if checkpoint is None else Journal(checkpoint)
    if journal:
        settings = {name: key_of(name, solver, budget) for name, solver in named.items()}
        identities = {name: key_of(name, instances[name].identity) for name in instances}

    def trial_of(label: str, name: str, seed: int) -> Trial:
        key = key_of(__version__, identities[label], settings[name], seed) if journal else ""
        if not (trial := journal.trials.get(key) if journal else None):
            trial = _trial((label, name, seed), instances[label], named[name], budget)
            if journal:
                journal.add(key, trial)
        return dataclasses.replace(trial, best_known=known[label])

    total, interrupted = len(instances) * len(seeds) * len(named), False
    trials: list[Trial] = []
    errors: dict[Run, BaseException] = {}
    with closing(ProgressBar()) if progress else nullcontext() as bar:
        try:
            for solver in named.values():
                if isinstance(solver, Mapping):
                    kind.warm_up(made, solver)
            # Solvers take turns, so that a drift in the machine's speed affects all alike.
            for done, (label, seed, name) in enumerate(itertools.product(instances, seeds, named)):
                if bar:
                    bar.show(done / total, f"{label} {name}")
                try:
                    trials.append(trial_of(label, name, seed))
                except (Exception, SystemExit) as error:
                    errors[label, name, seed] = error
        except KeyboardInterrupt:
            interrupted = True
    unknown = {label: instances[label] for label in known if kind is Tour and known[label] is None}
    comparison = Comparison(trials, interrupted, errors, kind.measure, unknown)
    if errors:
        raise BatchError(comparison, errors, "{0[1]} on {0[0]}, seed {0[2]}")
    return comparison


def _solvers(
    kind: type[Instance], made: Sequence[Instance], solvers: Any, axes: Any, shared: Options
) -> dict[str, Solver]:
    if any(axis is not None for axis in axes):
        if kind is not Tour:
            raise TypeError("crossovers=, mutations= and backends= are for tours; give solvers=")
        names = grid(*axes)
    else:
        names = kind.default_solvers(made) if solvers is None else []
    named = name_solvers(kind, names, solvers)
    own = kind.share({n: s for n, s in named.items() if isinstance(s, Mapping)}, shared)
    for options in (shared, *own.values()):
        if "seed" in options:
            raise TypeError("compare takes seeds=, a count or a list, in place of seed=")
        if "checkpoint" in options:
            raise TypeError("a solver takes no checkpoint=: one run would resume another")
        for name in set(kind.problem_options) & set(options):
            raise TypeError(f"{name}= changes the problem, so it must be given for all the solvers")
    if not own and shared.keys() - BUDGET:  # no solver would report an option that is misspelt
        kind.warm_up(made, shared)
    return named | own


def _seeds(seeds: Any) -> list[int]:
    if not np.iterable(seeds):
        return list(range(checks.whole("seeds", seeds, 1, MAX_SEEDS)))
    chosen = [checks.whole("a seed", seed, 0, 2**64 - 1) for seed in seeds]
    if not chosen:
        raise ValueError("there are no seeds")
    if len(set(chosen)) < len(chosen):
        raise ValueError("a seed is listed twice, so one run would count as two")
    return chosen


def _budget(kind: type[Instance], options: Options) -> dict[str, Any]:
    budget = {name: options.get(name) for name in BUDGET}
    if budget["evaluations"] is not None:
        if kind.measure != "score":
            raise TypeError("evaluations= is for functions; give time_limit=")
        budget["evaluations"] = int(checks.number("evaluations", budget["evaluations"], 1, 1e18))
    Monitor(time_limit=budget["time_limit"], target=budget["target"], threads=budget["threads"])
    budget["time_limit"] = None if budget["time_limit"] == np.inf else budget["time_limit"]
    return budget | {"threads": budget["threads"] or available_cores()}


def _trial(run: Run, instance: Instance, solver: Solver, budget: Options) -> Trial:
    offered = {**budget, "seed": run[2]}
    if isinstance(solver, Mapping):
        answer, budget = instance.solve({**solver, "seed": run[2]}), solver
    elif isinstance(solver, Peer):
        answer = instance.run_peer(solver, offered)
    else:
        answer = instance.run_function(solver, offered)
    length = instance.score(answer.solution)
    return Trial(
        *run,
        length,
        answer.seconds,
        history=answer.history,
        threads=answer.threads,
        evaluations=answer.evaluations,
        overran=is_late(answer, budget.get("time_limit"), budget.get("evaluations")),
        bound=length if answer.proved else answer.bound,
        maximize=instance.maximize,
    )
