"""The one generation loop, behind `minimize`, `maximize`, `pareto` and the classic TSP run."""

import math
from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np

from fastga.ga import checkpoint
from fastga.ga.evolution import Evolution
from fastga.ga.fitness.cache import Cache
from fastga.ga.fitness.objective import Evaluate
from fastga.ga.scheme import Scheme
from fastga.ga.stopping import Limits
from fastga.run import Monitor

REPORT_SECONDS = 0.01  # between reports to the monitor, each as costly as several generations


def begin(
    scheme: Scheme, monitor: Monitor, limits: Limits, *problem: object, cache: Cache | None = None
) -> Evolution:
    """A new search, or the one in the monitor's checkpoint, which `problem` helps to identify."""
    state = monitor.resume([*problem, *checkpoint.identity(scheme, limits, monitor.sign < 0)])
    scheme = scheme if state is None else checkpoint.scheme_of(state, scheme)
    search = Evolution(scheme, monitor, limits.tolerance if limits.early_stop else 0.0)
    if state is not None:
        checkpoint.restore(state, search, limits, cache)
    return search


def evolve(
    search: Evolution,
    evaluate: Evaluate,
    monitor: Monitor,
    limits: Limits,
    *,
    watch: Callable[[np.ndarray], object] | None = None,
    ceiling: float = math.inf,
    cache: Cache | None = None,
) -> None:
    """Run the search until the monitor or the limits stop it.

    `watch` is shown the costs of each generation's survivors, in an array that will be reused.
    Costs above `ceiling` are penalties: they guide the search, and are reported as infinite.
    A `cache` is saved with the checkpoint.
    """
    target = math.nan if monitor.target is None else monitor.target
    goal = min(monitor.sign * target, ceiling)
    unreported: list[float] = []
    state = partial(checkpoint.state_of, search, limits, cache)

    def report() -> None:
        if unreported:
            costs = np.array(unreported).reshape(-1, 3)
            unreported.clear()
            costs[costs > ceiling] = math.inf
            record(search, monitor, costs, limits.fraction(search))

    def finish(reason: str | None) -> bool:
        if reason := "target" if search.best <= goal else reason:
            monitor.stop(reason)
        report()
        return monitor.stopped()

    stopped = search.generation >= 0 and finish(limits.reached(search, None))
    due, cut_short = 0.0, False
    while not stopped:
        offspring = search.breed()
        genomes = offspring.children
        if (budget := limits.evaluations - search.evaluations) < offspring.size:
            genomes = genomes[: int(budget)]
        tables, done = evaluate(genomes)
        if cut_short := done < offspring.size:
            # Part of a generation counts towards the result, but a resumed run must redo it whole.
            report()
            if search.generation >= 0:
                monitor.save(state, final=True)
            if not done:
                break
        summary = search.accept(offspring, tables, done)
        unreported += summary
        if watch:
            watch(offspring.costs)
        reason = limits.reached(search, summary[0])
        if cut_short:
            finish(reason)
            break
        if reason or search.best <= goal or perf_counter() >= due:
            if not (stopped := finish(reason)):
                monitor.save(state)
            pause = 0.0 if monitor.callback else min(REPORT_SECONDS, monitor.remaining)
            due = perf_counter() + pause
    if not cut_short:
        monitor.save(state, final=True)


def record(
    search: Evolution, monitor: Monitor, costs: np.ndarray, fraction: float | None = None
) -> None:
    """Tell the monitor the lowest, mean and highest costs of some generations, as scores."""
    scores = np.negative(costs)[..., ::-1] if monitor.sign < 0 else costs
    monitor.record(scores, search.solution, search.points, fraction)
