"""`fastga solve`"""

import argparse
import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from fastga import io
from fastga.cli import inputs, pictures, summary
from fastga.cli.arguments import SEARCH, given
from fastga.cli.jobs import Job, gather
from fastga.cli.terminal import INTERRUPTED, Failures, shows_progress
from fastga.tsp import batch
from fastga.tsp.result import Result
lazy from fastga.cli import vehicles

CONNECT_SECONDS = 10
BATCH_CITIES = 1000  # at most, for files to be solved side by side


def run(options: argparse.Namespace) -> int:
    if inputs.has_vehicles(options):
        return vehicles.run(options)
    names = "seed", "method", "crossover", "mutation", "backend", "checkpoint", "prove", "bound"
    shared = given(options, *SEARCH, *names) | {"progress": shows_progress(options)}
    batch.check_options(shared)
    failures, interrupted = Failures(), False
    jobs = gather(options, failures)
    with _cluster(options.scheduler) as executor:
        for job, outcome in _outcomes(jobs, shared | {"executor": executor}, len(options.files)):
            if isinstance(outcome, BaseException):
                failures.report(job.file, outcome)
                continue
            interrupted |= outcome is None or outcome.stop_reason == "interrupted"
            if outcome is not None:
                with failures.of(job.file):
                    _deliver(job, outcome, options)
    return INTERRUPTED if interrupted else failures.status


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise ImportError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
        yield client.get_executor()


def _outcomes(
    jobs: dict[int, Job], shared: dict[str, Any], files: int
) -> Iterator[tuple[Job, batch.Outcome | None]]:
    """Solve small or remote jobs as a batch, and others in turn, each on all threads."""
    problems = {index: job.problem for index, job in jobs.items()}
    small = all(len(p) <= BATCH_CITIES for p in problems.values()) and "time_limit" not in shared
    if files > 1 and not any(job.own for job in jobs.values()) and (small or shared["executor"]):
        outcomes = batch.solve_each(problems, **shared)
        yield from ((job, outcomes.get(index)) for index, job in jobs.items())
        return
    if (folder := shared.get("checkpoint") if files > 1 else None) is not None:
        os.makedirs(folder, exist_ok=True)
    for index, job in jobs.items():
        checkpoint = batch.checkpoint_file(folder, index) or shared.get("checkpoint")
        outcome = batch.outcome_of(job.problem, shared | job.own, checkpoint)
        yield job, outcome
        if isinstance(outcome, Result) and outcome.stop_reason == "interrupted":
            return


def _deliver(job: Job, result: Result, options: argparse.Namespace) -> None:
    """Write, print and then draw. A tour that cannot be written is printed in full."""
    saved = []
    try:
        for path in job.outputs:
            io.write(path, result.problem, result.tour)
            saved.append(path)
    finally:
        if options.json:
            print(summary.as_json(job.file, result), flush=True)
        else:
            at_risk = not saved and (bool(job.outputs) or result.stop_reason == "interrupted")
            print(summary.as_text(job.file, result, saved, in_full=at_risk), flush=True)
    for path in job.plots:
        pictures.draw_result(path, result, job.own.get("callback"), options.bare)
