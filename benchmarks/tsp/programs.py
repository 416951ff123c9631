"""The compiled peers, run as black boxes and timed by the wall clock as they print."""

import re
import time
from pathlib import Path

import numpy as np

from benchmarks.tsp import instances
from benchmarks.tsp.results import Outcome
from fastga.comparison.peers import programs
from fastga.comparison.peers.programs import scratch


def peak_megabytes(pid="self"):
    """The most memory that a process has held; 0 once it has ended."""
    match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) * 1024 / 1e6 if match else 0.0


class Memory:
    """Looks at a program's peak memory ten times a second, as it prints."""

    megabytes, _looked = 0.0, -1.0

    def __call__(self, pid, line):
        if (now := time.perf_counter()) > self._looked + 0.1:
            self.megabytes, self._looked = max(self.megabytes, peak_megabytes(pid)), now


def _outcome(run, output, memory):
    if output.tour is None:
        return Outcome(None, output.seconds, memory.megabytes)
    problem = instances.problem(run.instance)
    length = instances.checked_length(problem, output.tour, output.trace[-1][1])
    return Outcome(length, output.seconds, memory.megabytes, output.trace)


def linkern(run):
    path, memory = instances.path(run.instance), Memory()
    with scratch() as folder:
        return _outcome(run, programs.linkern(path, folder, run.seed, run.budget, memory), memory)


def lkh_output(run, path, folder, observe=None, **settings):
    settings |= {"OPTIMUM": int(run.target)} if run.target else {}
    return programs.lkh(path, folder, run.seed, run.budget, observe, **settings)


def lkh(run, candidates):
    path, memory = instances.path(run.instance), Memory()
    with scratch() as folder:
        output = lkh_output(run, path, folder, memory, CANDIDATE_SET_TYPE=candidates)
        return _outcome(run, output, memory)


def ga_eax(run, tours):
    """Nagata's program, to its end, with 30 children. It takes no seed."""
    with scratch() as folder:
        # Its reader wants a space before each colon, which many TSPLIB files lack.
        text, memory = instances.path(run.instance).read_text(), Memory()
        (folder / "in.tsp").write_text(re.sub(r"\s*:", " :", text))
        command = ["GA-EAX", 1, "out", tours, 30, "in.tsp"]
        output = programs.watch(command, folder, r"^\d+: (\d+)", observe=memory)
        tour = np.loadtxt(folder / "out_BestSol", int, skiprows=1) - 1
        return _outcome(run, output._replace(tour=tour), memory)
