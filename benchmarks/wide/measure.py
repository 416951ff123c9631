"""What a case is, how it is measured, and the table that a group of them makes."""

import ctypes
import multiprocessing
import random
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks.tsp.figures import TOLERANCE
from benchmarks.tsp.programs import peak_megabytes
from benchmarks.tsp.results import Outcome
from fastga.comparison.peers.programs import scratch
from fastga.jit.compiling import clock

REPEAT_FOR = 0.1  # seconds
SLOWER = 0.9  # a gain below this is more than noise
STEEPER = 2  # and so is a time that grows this many times faster than the job


def once(call):
    """A call that returns an `Outcome` has measured itself. A float is its result's score."""
    began = clock()
    found = call()
    seconds = clock() - began
    if isinstance(found, Outcome):
        return found
    return Outcome(found if isinstance(found, float) else None, seconds)


def measure(call):
    """The first score, the best time without compilation, and the memory that the call adds."""
    random.seed(1)
    np.random.seed(1)
    ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse freed memory unseen
    Path("/proc/self/clear_refs").write_text("5")  # forget earlier peaks
    held, began = peak_megabytes(), clock()
    first = once(call)
    megabytes, seconds = first.megabytes or peak_megabytes() - held, first.seconds
    while clock() - began < REPEAT_FOR:
        seconds = min(seconds, once(call).seconds)
    return replace(first, seconds=seconds, megabytes=megabytes)


def gain(peer, ours):
    """How many times longer the peer takes, and how much higher fastga's score is, if any."""
    theirs = measure(peer)
    ratio = theirs.seconds / ours.seconds
    text = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×"
    change = round(100 * (ours.length / theirs.length - 1)) if ours.length and theirs.length else 0
    return f"{text} ({change:+}%)" if change else text, ratio < SLOWER and change >= 0


def lead(race, ours):
    """How much longer the best of the peers' results is, given twice fastga's time."""
    lengths = race(2 * ours.seconds)
    if not lengths:
        return "no result", False
    best = min(lengths, key=lengths.get)
    percent = 100 * (lengths[best] / ours.length - 1)
    return f"{percent:+.2f}% ({best})" if percent else "equal", percent < -TOLERANCE


@dataclass(frozen=True)
class Case:
    """A row of a table. `ours` and `peer` are both called with the arguments `given(size)`."""

    names: str
    """The public names that it times, the first of which is shown. A command is `fastga:NAME`."""
    note: str
    sizes: tuple[int, ...]
    """Tiny, usual, and ten times the usual."""
    given: Callable
    ours: Callable
    peer_name: str = "–"
    peer: Callable | None = None
    peer_up_to: float = np.inf
    power: int = 1
    """The job grows as this power of the size."""
    versus: Callable = gain

    @property
    def label(self):
        name = self.names.split()[0].removeprefix("compat.").replace(":", " ")
        return f"`{name}` {self.note}".strip()


def name_of(module, name):
    return f"{module.__name__.removeprefix('fastga.')}.{name}"


def _duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.2g}'):g} {unit}"


def _steps(case, sizes):
    """At each size: fastga's outcome, its one-off seconds, and the verdict beside the peer."""
    for size in sizes:
        arguments = case.given(size)
        ours, compiled = partial(case.ours, *arguments), time.perf_counter() - clock()
        first = once(ours) if size == sizes[0] else None  # imports, and fills caches
        outcome = measure(ours)
        extra = time.perf_counter() - clock() - compiled
        extra += max(0, first.seconds - outcome.seconds) if first else 0
        verdict = "–", False
        if case.peer and size <= case.peer_up_to:
            verdict = case.versus(partial(case.peer, *arguments), outcome)
        yield outcome, extra, *verdict


def row(case, scale=1):
    tiny, *larger = case.sizes
    sizes = [tiny, *(round(size * scale ** (1 / case.power)) for size in larger)]
    outcomes, extra, verdicts, behind = zip(*_steps(case, sizes), strict=True)
    flags = ["behind"] if any(behind[1:]) else ["behind when tiny"] if behind[0] else []
    if larger and outcomes[2].seconds / outcomes[1].seconds > STEEPER * 10**case.power:
        flags.append("steep")
    return {
        "Call": case.label + "".join(f" **{flag}**" for flag in flags),
        "n": " / ".join(f"{size:,}" for size in sizes),
        "Time": " / ".join(_duration(outcome.seconds) for outcome in outcomes),
        "MB": f"{outcomes[-1].megabytes:.0f}",
        "First call, s": f"{sum(extra):z.1f}",
        "Peer": case.peer_name if case.peer else "–",
        "Against it": " / ".join(verdicts) if case.peer else "–",
    }


def report(name, options):
    multiprocessing.set_start_method(None, force=True)  # scikit-opt sets it when imported
    group, rows = import_module(f"benchmarks.wide.{name}"), []
    with scratch() as folder, chdir(folder):  # cases write their files here
        for case in group.CASES:
            if any(text in case.label for text in options.only):
                rows.append(row(case, options.scale))
                print(*rows[-1].values(), sep=" | ", file=sys.stderr, flush=True)
    if rows:
        header = [key for key in rows[0] if not (options.warm and key.startswith("First"))]
        lines = [header, ["---"] * len(header), *([cells[key] for key in header] for cells in rows)]
        table = "".join(f"| {' | '.join(line)} |\n" for line in lines)  # the cells are Markdown
        print(f"{group.__doc__.strip()}\n\n{table}", flush=True)
