"""`fastga solve`"""

import argparse
import json
import os
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import fastga
from fastga import io
from fastga.cli import inputs, pictures
from fastga.cli.arguments import SEARCH, given
from fastga.cli.terminal import INTERRUPTED, one_line, shows_progress
from fastga.comparison.instances import best_known
from fastga.comparison.trials import excess
from fastga.problem import Problem

if TYPE_CHECKING:
    from fastga.tsp.result import Result

MOST_PRINTED = 100  # cities; a longer tour is printed only if it would otherwise be lost
CONNECT_SECONDS = 10
BATCH_CITIES = 1000  # at most, for files to be solved side by side


@dataclass
class Job:
    """One file, and where its results go."""

    file: str
    problem: Problem
    output: str | None
    plot: str | None
    own: dict[str, Any] = field(default_factory=dict)
    """The options of `fastga.solve` that are this job's alone."""
    read: list[str] = field(default_factory=list)


def run(options: argparse.Namespace) -> int:
    jobs = [_job(file, options) for file in options.files]
    _check_paths(jobs, options)
    shared = given(options, *SEARCH, "seed", "crossover", "mutation", "backend", "checkpoint")
    interrupted = False
    with _cluster(options.scheduler) as executor:
        shared |= {"progress": shows_progress(options), "executor": executor}
        for job, result in zip(jobs, _results(jobs, shared), strict=False):
            interrupted |= result is None or result.stop_reason == "interrupted"
            if result is not None:
                _deliver(job, result, options)
    return INTERRUPTED if interrupted else 0


def _job(file: str, options: argparse.Namespace) -> Job:
    def path(option: str) -> str | None:
        pattern = getattr(options, option)
        if pattern is None:
            return None
        if len(options.files) > 1 and "{name}" not in pattern:
            flag = option.replace("_", "-")
            raise ValueError(f"with several files, --{flag} needs {{name}} in its path")
        stem = Path(Path(file).name.removesuffix(".gz")).stem if os.path.exists(file) else file
        return pattern.replace("{name}", stem)

    job = Job(file, inputs.problem(file, options), path("output"), path("plot"))
    if (tour := path("initial_tour")) is not None:
        job.own["initial_tour"] = inputs.initial_tour(tour, job.problem)
        job.read.append(tour)
    if job.plot and pictures.is_animation(job.plot):
        job.own["callback"] = pictures.recorder(job.problem)
    return job


def _check_paths(jobs: list[Job], options: argparse.Namespace) -> None:
    """Fail now, not after the search."""
    read = inputs.files_read([job.problem for job in jobs], options)
    read += [path for job in jobs for path in job.read]
    written = {os.path.realpath(options.checkpoint)} if options.checkpoint else set()
    for job in jobs:
        if job.output is not None:
            io.check_output(job.output, job.problem, read)
        if job.plot is not None:
            pictures.check(job.plot, read, animated=True)
        for path in filter(None, (job.output, job.plot)):
            if os.path.realpath(path) in written:
                raise ValueError(f"two results would be written to {path}")
            written.add(os.path.realpath(path))


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ModuleNotFoundError:
        raise ImportError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
        try:
            yield client.get_executor()
        except (KilledWorker, CancelledError) as error:
            raise ConnectionError(f"the cluster at {address} gave up a task: {error}") from None


def _results(jobs: list[Job], shared: dict[str, Any]) -> Iterator["Result | None"]:
    """Solve small or remote jobs as a batch, and others in turn, each on all threads."""
    problems = [job.problem for job in jobs]
    small = max(map(len, problems)) <= BATCH_CITIES and "time_limit" not in shared
    if len(jobs) > 1 and not any(job.own for job in jobs) and (small or shared["executor"]):
        yield from fastga.solve_many(problems, **shared)
        return
    folder = shared.get("checkpoint") if len(jobs) > 1 else None
    if folder is not None:
        os.makedirs(folder, exist_ok=True)
    for index, job in enumerate(jobs):
        options = shared | job.own
        if folder is not None:
            options["checkpoint"] = Path(folder, f"{index}.npz")
        result = fastga.solve(job.problem, **options)
        yield result
        if result.stop_reason == "interrupted":
            return


def _deliver(job: Job, result: "Result", options: argparse.Namespace) -> None:
    """Write, print and draw, in the order in which a failure loses least."""
    unsaved = result.stop_reason == "interrupted"
    try:
        if job.output:
            unsaved = True
            io.write(job.output, result.problem, result.tour)
            unsaved = False
    finally:
        print(_json(job, result) if options.json else _text(job, result, unsaved), flush=True)
    if job.plot:
        pictures.draw_result(job.plot, result, job.own.get("callback"))


def _json(job: Job, result: "Result") -> str:
    best = best_known(job.problem)
    facts = {
        "file": job.file,
        "length": result.length,
        "best_known": best,
        "excess": excess(result.length, best),
        "seconds": round(result.seconds, 6),
        "stop_reason": result.stop_reason,
        "closed": result.problem.closed,
        "tour": result.tour.tolist(),
        "names": None if result.names is None else list(result.names),
    }
    return json.dumps({k: value for k, value in facts.items() if value is not None}, default=str)


def _text(job: Job, result: "Result", unsaved: bool) -> str:
    problem, best = job.problem, best_known(job.problem)
    length = str(result.length) if problem.integral else f"{result.length:.10g}"
    facts = {"length": length + " km" * (problem.metric == "haversine")}
    if best is not None:
        facts["excess"] = f"{excess(result.length, best):.3f}% over the best known, {best}"
    facts["time"] = f"{result.seconds:.2f} s ({result.stop_reason.replace('_', ' ')})"
    kind = "tour" if problem.closed else "path"
    if len(problem) <= MOST_PRINTED or unsaved:
        names = result.names
        facts[kind] = (
            " ".join(map(str, result.tour)) if names is None else " > ".join(map(str, names))
        )
    elif not job.output:
        facts[kind] = "too long to show; get it with --output or --json"
    cities = f"{len(problem):,} {'city' if len(problem) == 1 else 'cities'}"
    lines = [f"  {label:8}{one_line(text)}" for label, text in facts.items()]
    return "\n".join([f"{one_line(job.file)}: {cities}", *lines])
