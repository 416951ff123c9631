"""fastga and fast-tsp, called in this process, and the fastga command."""

import functools
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import fastga
from benchmarks.tsp import instances
from benchmarks.tsp.programs import peak_megabytes, scratch
from benchmarks.tsp.results import Outcome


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
    return Outcome(instances.checked_length(result.problem, result.tour, result.length), *used)


def from_file(run):
    """As for the compiled peers, the time includes reading the file."""
    return _solve(run, instances.path(run.instance))


def from_matrix(run):
    return _solve(run, None, matrix=instances.matrix(instances.problem(run.instance)))


def from_points(run, **route):
    return _solve(run, instances.problem(run.instance).points, **route)


def fast_tsp(run):
    """It takes no seed. Making its matrix is not timed."""
    from fast_tsp import find_tour

    problem = instances.problem(run.instance)
    rows = instances.matrix(problem).tolist()
    tour, *used = _timed(lambda: find_tour(rows, run.budget, run.threads))
    return Outcome(instances.checked_length(problem, tour), *used)


def command(run, cold):
    """`fastga solve FILE` from start to exit, with an empty compile cache or a full one."""
    path = instances.path(run.instance)
    words = [sys.executable, "-m", "fastga", "solve", path, "--json", f"--seed={run.seed}"]
    with scratch() as folder:
        environment = os.environ | ({"NUMBA_CACHE_DIR": str(folder)} if cold else {})
        if not cold:
            warm_up()
        began = time.perf_counter()
        printed = subprocess.run(words, env=environment, capture_output=True, check=True).stdout
        seconds = time.perf_counter() - began
    answer = json.loads(printed)
    problem = instances.problem(run.instance)
    return Outcome(instances.checked_length(problem, answer["tour"], answer["length"]), seconds)
