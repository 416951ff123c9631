"""Carry out the runs that a suite asks for and that the results file lacks."""

import datetime
import multiprocessing
import os
import queue
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

from benchmarks.tsp.results import Results
from benchmarks.tsp.solvers import SOLVERS, family, installed


def say(text):
    print(text, file=sys.stderr, flush=True)


def _measure(run, cores):
    os.sched_setaffinity(0, cores)
    return SOLVERS[run.solver](run)


def _commit():
    if not shutil.which("git"):
        return None
    described = subprocess.run(["git", "describe", "--always", "--dirty"], capture_output=True)
    return described.stdout.decode().strip()


class Bench:
    """The command's options, and the outcomes so far."""

    def __init__(self, options):
        self.options = options
        self.seeds = range(1, options.seeds + 1)
        self.skipped = set()
        self.failures = []
        options.results.parent.mkdir(parents=True, exist_ok=True)
        self._results = Results(options.results)
        self._repeated = set()

    def instances(self, usual):
        return self.options.instances or list(usual)

    def budgets(self, usual):
        return [b for b in self.options.budgets or usual if b <= self.options.up_to]

    def threads(self, usual):
        return self.options.threads or list(usual)

    def shares(self, usual=(0.5, 0.25)):
        return self.options.shares or list(usual)

    def outcomes(self, run):
        """What the run gave with each seed that has been measured."""
        found = (self._results.find(each) for each in self._seeded(run))
        return [outcome for outcome in found if outcome]

    def measure(self, runs, seeds=None):
        """Carry out these runs with each seed: first those of one thread, `jobs` at a time."""
        seeded = dict.fromkeys(each for run in runs for each in self._seeded(run, seeds))
        due = [run for run in seeded if self._is_due(run)]
        if not due:
            return
        unlimited = sum(run.budget is None for run in due)
        budgets = sum((r.budget or 0) / (self.options.jobs if r.threads == 1 else 1) for r in due)
        say(f"{len(due)} runs due: {budgets:,.0f} s of budgets, and {unlimited} runs without one")
        if self.options.no_run:
            return
        self._repeated.update(due)
        cores = sorted(os.sched_getaffinity(0))
        singles = [{core} for core in cores[-self.options.jobs :]]
        self._share([run for run in due if run.threads == 1], singles)
        self._share([run for run in due if run.threads > 1], [set(cores)])

    def _seeded(self, run, seeds=None):
        return [replace(run, seed=seed) for seed in seeds or self.seeds]

    def _is_due(self, run):
        names = {run.solver, family(run.solver), "" if family(run.solver) == "fastga" else "peers"}
        if self.options.solvers and not names & set(self.options.solvers):
            return False
        if self._results.find(run) and (not self.options.again or run in self._repeated):
            return False
        if not installed(run.solver):
            self.skipped.add(family(run.solver))
        return installed(run.solver)

    def _share(self, runs, core_sets):
        waiting = queue.SimpleQueue()
        for run in [*runs, *[None] * len(core_sets)]:
            waiting.put(run)
        with ThreadPoolExecutor(len(core_sets)) as threads:
            list(threads.map(lambda cores: self._drain(waiting, cores), core_sets))

    def _drain(self, waiting, cores):
        """Take runs until none is left."""
        run = waiting.get()
        while run:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
                while run:
                    outcome = self._record(run, worker.submit(_measure, run, cores))
                    last, run = run, waiting.get()
                    if not outcome:
                        break
                    # What a long run leaves in memory must not count against another instance.
                    heavy = outcome.megabytes and outcome.seconds > 1
                    if heavy and run and run.instance != last.instance:
                        break

    def _record(self, run, future):
        try:
            outcome = future.result()
        except Exception as error:  # one failed run must not cost the rest
            self.failures.append(f"{run}: {error!r}")
            say(f"failed: {self.failures[-1]}")
            return None
        now = datetime.datetime.now().isoformat(timespec="seconds")
        self._results.add(run, outcome, date=now, commit=_commit(), jobs=self.options.jobs)
        what = f"{run.instance} {run.solver} ×{run.threads}"
        say(f"{what}: length {outcome.length} in {outcome.seconds:.4g} s")
        return outcome
