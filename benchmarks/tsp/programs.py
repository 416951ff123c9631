"""The compiled peers, run as black boxes and timed by the wall clock as they print."""

import math
import re
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.tsp import instances
from benchmarks.tsp.results import Outcome
from fastga.io import read_tour

ENDLESS = 2_000_000_000  # kicks or trials


def peak_megabytes(pid="self"):
    """The most memory that a process has held; 0 once it has ended."""
    match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) * 1024 / 1e6 if match else 0.0


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def _watch(command, folder, improvement, kill_after=None):
    """Run a program to its end: its improvements, its seconds and its peak memory."""
    trace, best, megabytes, looked = [], math.inf, 0.0, -1.0
    command = ["stdbuf", "-oL", *map(str, command)]
    began = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        timer = threading.Timer(kill_after, process.kill)
        if kill_after:
            timer.start()
        line = ""
        try:
            for line in process.stdout:
                now = time.perf_counter() - began
                if (match := re.search(improvement, line)) and int(match[1]) < best:
                    best = int(match[1])
                    trace.append((round(now, 5), best))
                if now > looked + 0.1:
                    megabytes, looked = max(megabytes, peak_megabytes(process.pid)), now
            process.wait()
        finally:
            timer.cancel()
            process.kill()
    seconds = time.perf_counter() - began
    if process.returncode and not (kill_after and seconds >= kill_after):
        raise RuntimeError(f"{command[2]} ended with status {process.returncode}: {line.strip()}")
    return trace, seconds, megabytes


def _outcome(run, tour, trace, seconds, megabytes):
    length = instances.checked_length(instances.problem(run.instance), tour, trace[-1][1])
    return Outcome(length, seconds, megabytes, trace)


def linkern(run):
    """Concorde's chained Lin-Kernighan. Its own limit leaves set-up out, so it ends late."""
    command = ["linkern", "-s", run.seed, "-t", run.budget, "-R", ENDLESS, "-o", "edges"]
    with scratch() as folder:
        command.append(instances.path(run.instance))
        watched = _watch(command, folder, r"(?:Best|Cycle): (\d+)", 3 * run.budget + 20)
        if not (folder / "edges").exists():  # it can loop for ever on duplicate points
            return Outcome(None, *watched[1:])
        return _outcome(run, np.loadtxt(folder / "edges", int, skiprows=1, usecols=0), *watched)


def lkh_command(folder, **settings):
    settings = {"INITIAL_PERIOD": 100, "RUNS": 1, "MAX_TRIALS": ENDLESS} | settings
    (folder / "par").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
    return ["LKH", folder / "par"]


def lkh_trace(run, folder, **settings):
    """LKH's own limit leaves set-up out, so it is killed once its last tour is surely written."""
    settings |= {"SEED": run.seed, "OUTPUT_TOUR_FILE": "$.tour"}  # $ stands for the length
    command = lkh_command(
        folder, **settings, **({"OPTIMUM": int(run.target)} if run.target else {})
    )
    trace, *used = _watch(command, folder, r"^\* \d+: Cost = (\d+)", 1.005 * run.budget + 0.1)
    return [(at, length) for at, length in trace if at <= run.budget], *used


def lkh(run, candidates):
    with scratch() as folder:
        path = instances.path(run.instance)
        trace, *used = lkh_trace(run, folder, PROBLEM_FILE=path, CANDIDATE_SET_TYPE=candidates)
        if not trace:
            return Outcome(None, *used)
        return _outcome(run, read_tour(folder / f"{trace[-1][1]}.tour"), trace, *used)


def ga_eax(run, tours):
    """Nagata's program, to its end, with 30 children. It takes no seed."""
    with scratch() as folder:
        # Its reader wants a space before each colon, which many TSPLIB files lack.
        text = instances.path(run.instance).read_text()
        (folder / "in.tsp").write_text(re.sub(r"\s*:", " :", text))
        watched = _watch(["GA-EAX", 1, "out", tours, 30, "in.tsp"], folder, r"^\d+: (\d+)")
        return _outcome(run, np.loadtxt(folder / "out_BestSol", int, skiprows=1) - 1, *watched)
