"""fastga and fast-tsp, called in this process."""

import functools
import time
from pathlib import Path

import numpy as np

import fastga
from benchmarks.tsp import instances
from benchmarks.tsp.programs import peak_megabytes
from benchmarks.tsp.results import Outcome
from fastga.comparison.peers import libraries


@functools.cache
def warm_up():
    fastga.tsp.warmup()


def _timed(search):
    """What `search` returns, its seconds, and the peak memory of the process meanwhile."""
    Path("/proc/self/clear_refs").write_text("5")  # forget earlier peaks
    began = time.perf_counter()
    found = search()
    return found, time.perf_counter() - began, peak_megabytes()


def _solve(run, source, **route):
    warm_up()
    options = {"seed": run.seed, "threads": run.threads, "target": run.target}
    result, *used = _timed(lambda: fastga.solve(source, time_limit=run.budget, **options, **route))
    if result.stop_reason == "interrupted":
        raise KeyboardInterrupt
    length = instances.checked_length(result.problem, result.tour, result.length)
    lengths, first = np.unique(result.history.best, return_index=True)
    history = np.c_[result.history.seconds[first], lengths][::-1].tolist()
    return Outcome(length, *used, history=history)


def from_file(run):
    """As for the compiled peers, the time includes reading the file."""
    return _solve(run, instances.path(run.instance))


def from_matrix(run):
    return _solve(run, None, matrix=instances.matrix(instances.problem(run.instance)))


def from_points(run, **route):
    return _solve(run, instances.problem(run.instance).points, **route)


def fast_tsp(run):
    """It takes no seed. Making its matrix is not timed."""
    problem = instances.problem(run.instance)
    matrix = instances.matrix(problem)
    (tour, seconds), _, peak = _timed(lambda: libraries.fast_tsp(matrix, run.budget, run.threads))
    return Outcome(instances.checked_length(problem, tour), seconds, peak)
