"""The commands from start to exit, on n cities. Memory is that of the whole process."""

import os
import subprocess
import sys
import time
from pathlib import Path

import fastga
from benchmarks.tsp.programs import peak_megabytes
from benchmarks.tsp.results import Outcome
from benchmarks.wide.inputs import points, tsplib
from benchmarks.wide.measure import Case
from benchmarks.wide.vehicles import day

CITIES = (10, 100, 1000)


def _run(*words):
    environment = os.environ | {"PYTHONPATH": str(Path(fastga.__file__).parents[1])}
    command, megabytes = [sys.executable, "-m", "fastga", *words], 0
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            megabytes = max(megabytes, peak_megabytes(process.pid))
            time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Outcome(None, time.perf_counter() - began, megabytes)


def _cities(n):
    return tsplib(points(n) * 1e4)


def _case(command, options, sizes=CITIES, file=_cities):
    words = options.split()
    return Case(f"fastga:{command}", options, sizes, lambda n: (command, file(n), *words), _run)


CASES = [
    _case("solve", ""),
    _case("solve", "-o route.csv --plot route.png"),
    _case("solve", "--bound"),
    _case("solve", "--prove", (10, 20, 200)),
    _case("solve", "--capacity 120 --speed 50 -o plan.xlsx -o map.html", (10, 30, 300), day),
    _case("compare", "--seeds 1"),
    _case("compare", "--solvers swap ox+swap --ranking --plot-profile profile.png"),
    Case("fastga:warmup", "", (1,), lambda n: ["warmup"], _run),
]
