"""Many uniform instances of 100 cities. `batchN` names the first N of one endless series."""

import subprocess
import time

import numpy as np

import fastga
from benchmarks.tsp import instances
from benchmarks.tsp.libraries import warm_up
from benchmarks.tsp.results import Outcome
from fastga.comparison.peers import libraries
from fastga.comparison.peers.programs import format_points, lkh_command, scratch
from fastga.io import read_tour
from fastga.tsp.inputs import as_problem

CITIES = 100
SIDE = 46_000  # the diagonal fits fast-tsp's 16 bits
SAMPLE = 200  # the peers solve this many, and every solver's excess is taken on them


def _problems(run, most=None):
    count = int(run.instance.removeprefix("batch"))
    points = np.random.default_rng(0).integers(SIDE, size=(count, CITIES, 2))
    return [as_problem(cities, metric="EUC_2D") for cities in points[:most]]


def _outcome(problems, tours, seconds):
    """Its seconds are those of one instance."""
    lengths = list(map(instances.checked_length, problems, tours, strict=True))
    return Outcome(sum(lengths), seconds / len(problems), lengths=lengths[:SAMPLE])


def solve_many(run, most=None, **options):
    warm_up()
    problems = _problems(run, most)
    began = time.perf_counter()
    results = fastga.solve_many(problems, seed=run.seed, threads=run.threads, **options)
    return _outcome(problems, [result.tour for result in results], time.perf_counter() - began)


def fast_tsp(run, seconds):
    problems = _problems(run, SAMPLE)
    runs = [libraries.fast_tsp(instances.matrix(problem), seconds, 1) for problem in problems]
    return _outcome(problems, [tour for tour, _ in runs], sum(seconds for _, seconds in runs))


def lkh(run, candidates, trials):
    """Only LKH's process is timed, not the writing and reading of its files."""
    problems, tours, seconds = _problems(run, SAMPLE), [], 0.0
    with scratch() as folder:
        files = {"PROBLEM_FILE": "in.tsp", "TOUR_FILE": "out.tour"}
        effort = {"CANDIDATE_SET_TYPE": candidates.upper(), "MAX_TRIALS": trials}
        command = lkh_command(folder, SEED=run.seed, TRACE_LEVEL=0, **files, **effort)
        for problem in problems:
            (folder / "in.tsp").write_bytes(format_points(problem.points))
            began = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            seconds += time.perf_counter() - began
            tours.append(read_tour(folder / "out.tour"))
            (folder / "out.tour").unlink()
    return _outcome(problems, tours, seconds)
