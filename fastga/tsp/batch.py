"""Solve many problems at once, one to a core or to a worker."""

import dataclasses
import inspect
import os
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from itertools import batched
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any

from fastga import checks
from fastga.atomic import atomic_write
from fastga.jit.threads import Team
from fastga.problem import Problem
from fastga.problem.costs import METRIC_NAMES
from fastga.run import BatchError, Monitor
from fastga.run.remote import run_remotely
from fastga.tsp.inputs import as_problem
from fastga.tsp.method import choose_method
from fastga.tsp.result import Result
from fastga.tsp.solve import as_request, solve
lazy from fastga.tsp.classic import check_classic

ROUTE_OPTIONS = ("metric", "closed", "start", "end", "fixed_edges")
CLASSIC_OPTIONS = "crossover", "mutation", "crossover_rate", "backend", "population", "generations"
MOST_JOBS = 256  # sent to an executor; each holds several problems if there are more

type Outcome = Result | BaseException


def solve_many(
    problems: Iterable[Any] | None = None, *, matrix: Iterable[Any] | None = None, **options: Any
) -> list[Any]:
    """`solve` each of `problems`, or each of the matrices in `matrix`, with the same options.

    Result i is what `solve(problems[i], **options)` gives; a `time_limit` is for each problem.
    `checkpoint` names a folder, which gets a file for each. After Ctrl-C, the problems that
    were under way here have "interrupted" results, and all others that were unfinished have None.
    If any problem fails, the others are solved and then a `BatchError` holds their results.
    """
    if (problems is None) == (matrix is None):
        raise ValueError("give either problems or matrix=, and not both")
    kind, sources = ("matrix", matrix) if problems is None else ("source", problems)
    if isinstance(sources, str | os.PathLike | Mapping) or not isinstance(sources, Iterable):
        raise TypeError(f"solve_many takes a list of problems, not a {type(sources).__name__}")
    check_options(options)
    route = {name: options.pop(name) for name in ROUTE_OPTIONS if name in options}
    given = [{kind: source, "threads": options.get("threads")} for source in sources]
    loaded = [_load(source | route, options.get("initial_tour")) for source in given]
    checked = {i: found for i, found in enumerate(loaded) if isinstance(found, Problem)}
    outcomes: dict[int, Outcome] = {i: e for i, e in enumerate(loaded) if isinstance(e, Exception)}
    if not checked and (route or options.get("initial_tour") is not None):
        _blame_options([outcomes[i] for i, s in enumerate(given) if isinstance(_load(s), Problem)])
    indices = range(len(given))
    outcomes |= solve_each(checked, **options)
    errors = {i: found for i in indices if isinstance(found := outcomes.get(i), BaseException)}
    results = [None if i in errors else outcomes.get(i) for i in indices]
    if errors:
        raise BatchError(results, errors, "problem {}")
    return results


def _load(arguments: dict[str, Any], initial_tour: Any = None) -> Problem | Exception:
    try:
        problem = as_problem(**arguments)
        if initial_tour is not None:
            problem.check_tour(initial_tour)
    except Exception as error:
        return error
    return problem


def _blame_options(errors: list[Any]) -> None:
    """Raise once an error that all sound problems gave alike, and only with the shared options."""
    if len({str(error) for error in errors}) == 1:
        raise errors[0]


def check_options(options: Mapping[str, Any]) -> None:
    """Report a bad option of `solve` once, and not as the failure of each problem."""
    inspect.signature(solve).bind(**options)
    checks.executor(options.get("executor"))
    for name in options.keys() & {"prove", "bound"}:
        checks.flag(name, options[name])
    if isinstance(options.get("metric"), str):
        checks.choice("metric", options["metric"], METRIC_NAMES)
    shared = {k: options[k] for k in inspect.signature(Monitor).parameters if k in options}
    monitor = Monitor(**shared)
    if choose_method(options) == "eax":
        as_request(options.get("population"), options.get("generations"))
    else:
        check_classic(monitor, **{name: options.get(name) for name in CLASSIC_OPTIONS})


def checkpoint_file(folder: Any, index: int) -> Path | None:
    return None if folder is None else Path(folder, f"{index}.npz")


def solve_each(
    problems: Mapping[int, Problem],
    *,
    threads: int | None = None,
    progress: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> dict[int, Outcome]:
    """The result or the exception of each problem, by its index. Ctrl-C leaves some out."""
    monitor, items = Monitor(threads=threads, progress=progress), list(problems.items())
    outcomes: dict[int, Outcome] = {}
    if checkpoint is not None:
        os.makedirs(checkpoint, exist_ok=True)

    def keep(i: int, outcome: Outcome) -> None:
        if isinstance(outcome, Result):  # a worker returns a copy of the problem
            outcome = dataclasses.replace(outcome, problem=problems[i])
        outcomes[i] = outcome
        if monitor.bar:
            monitor.bar.show(len(outcomes) / len(items), f"{len(outcomes):,} done")

    def solve_here(job: int, member: int) -> None:
        if monitor.stopped():
            return
        (i, problem), callback = items[job], options.get("callback")
        own = options | {
            "threads": max(1, monitor.threads // len(items)),
            "callback": lambda status: monitor.stopped() or (callback and callback(status)),
        }
        try:
            outcome = outcome_of(problem, own, checkpoint_file(checkpoint, i))
        except BaseException:  # a second Ctrl-C; the other threads must end too
            monitor.stop("interrupted")
            raise
        if isinstance(outcome, Result):
            if outcome.stop_reason == "callback" and monitor.stopped():
                outcome = dataclasses.replace(outcome, stop_reason="interrupted")
        elif monitor.stopped():  # it may only have had too little time to find a finite tour
            return
        keep(i, outcome)

    def solve_remotely(executor: Executor, marker: str | None) -> None:
        size = 1 + len(items) // MOST_JOBS
        groups = [dict(group) for group in batched(items, size, strict=False)]
        jobs = [(group, options, marker, _read_all(checkpoint, group)) for group in groups]
        for job, answer in run_remotely(executor, _work, jobs, monitor.stopped, keep_going=True):
            failed = isinstance(answer, Exception)
            found, files = (dict.fromkeys(groups[job], answer), {}) if failed else answer
            try:
                _write_all(checkpoint, files)
            except OSError as error:  # the results are worth more than their checkpoints
                warnings.warn(f"a checkpoint was not saved: {error}", stacklevel=4)
            for i, outcome in found.items():
                keep(i, outcome)

    with monitor, Team(monitor.threads) as team:
        if executor is None:
            team.share(solve_here, len(items))
        elif checkpoint is None:
            solve_remotely(executor, None)
        else:
            with NamedTemporaryFile(prefix=".fastga", dir=os.path.abspath(checkpoint)) as marker:
                solve_remotely(executor, marker.name)
    return outcomes


def finished(problem: Problem, **options: Any) -> Result:
    """`solve`, for a caller that shows no `stop_reason`. Ctrl-C then stops the caller too."""
    result = solve(problem, **options)
    if result.stop_reason == "interrupted":
        raise KeyboardInterrupt
    return result


def outcome_of(problem: Problem, options: dict[str, Any], checkpoint: Any) -> Outcome:
    try:
        return solve(problem, **options | {"checkpoint": checkpoint})
    except Exception as error:
        return error


def _work(
    problems: dict[int, Problem], options: dict[str, Any], marker: Any, files: dict[int, bytes]
) -> tuple[dict[int, Outcome], dict[int, bytes]]:
    """A worker's job. `marker` is a file in the caller's checkpoint folder, if there is one.

    A worker that cannot see it keeps the checkpoints in a folder of its own, and returns them.
    """

    def solve_in(folder: Any) -> dict[int, Outcome]:
        own = options | {"threads": 1}
        return {i: outcome_of(p, own, checkpoint_file(folder, i)) for i, p in problems.items()}

    if marker is None or os.access(marker, os.W_OK):
        return solve_in(marker and os.path.dirname(marker)), {}
    with TemporaryDirectory(prefix="fastga") as folder:
        _write_all(folder, files)
        return solve_in(folder), _read_all(folder, problems)


def _read_all(folder: Any, indices: Iterable[int]) -> dict[int, bytes]:
    paths = {i: checkpoint_file(folder, i) for i in indices}
    return {i: path.read_bytes() for i, path in paths.items() if path and path.is_file()}


def _write_all(folder: Any, files: Mapping[int, bytes]) -> None:
    for i, content in files.items():
        if path := checkpoint_file(folder, i):
            with atomic_write(path) as file:
                file.write(content)
