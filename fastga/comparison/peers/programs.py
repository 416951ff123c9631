"""LKH, linkern and Concorde on a TSPLIB file, timed by the wall clock as they print."""

import math
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from fastga.io import read_tour

ENDLESS = 2_000_000_000  # kicks or trials
LKH_LARGEST = 2 * 10**8  # cost times precision, which LKH holds in 32 bits

type Observer = Callable[[int, str], object] | None
"""It is told the process's id and each line that it prints."""


class Output(NamedTuple):
    trace: list[tuple[float, int]]
    """The seconds and the length of each improvement that it printed."""
    seconds: float
    killed: bool
    tour: np.ndarray | None = None
    """None if it had none in time."""


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="fastga") as folder:
        yield Path(folder)


def watch(
    command: Sequence[Any],
    folder: Path,
    improvement: str,
    kill_after: float | None = None,
    observe: Observer = None,
    goal: float = -math.inf,
) -> Output:
    """Run a program to its end, or until it has had time to write a tour that meets the `goal`.

    The pattern `improvement` captures a length that it prints.
    """
    trace: list[tuple[float, int]] = []
    # Without stdbuf, a program that writes to a pipe keeps its lines back.
    words = ["stdbuf", "-oL"] * bool(shutil.which("stdbuf")) + list(map(str, command))
    pipes: Any = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "errors": "replace"}
    began, last = time.perf_counter(), ""
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.STDOUT, **pipes) as process:
        timer = threading.Timer(kill_after or 0, process.kill)
        try:
            if kill_after is not None:
                timer.start()
            for line in process.stdout or ():
                match, last = re.search(improvement, line), line.strip() or last
                if match and int(match[1]) < (trace[-1][1] if trace else math.inf):
                    trace.append((round(time.perf_counter() - began, 5), int(match[1])))
                    if trace[-1][1] <= goal:
                        timer.cancel()
                        goal, kill_after = -math.inf, trace[-1][0]
                        timer = threading.Timer(_writing_seconds(kill_after), process.kill)
                        timer.start()
                if observe:
                    observe(process.pid, line)
            process.wait()
        finally:
            timer.cancel()
            process.kill()
    seconds = time.perf_counter() - began
    killed = bool(process.returncode) and kill_after is not None and seconds >= kill_after
    if process.returncode and not killed:
        raise RuntimeError(f"{command[0]} ended with status {process.returncode}: {last}")
    return Output(trace, seconds, killed)


def _writing_seconds(elapsed: float) -> float:
    """How long a program may need to write the tour that it found after so many seconds."""
    return 0.1 + 0.005 * elapsed


def linkern(
    path: Path,
    folder: Path,
    seed: int,
    time_limit: float | None,
    observe: Observer = None,
    goal: float = -math.inf,
) -> Output:
    """Concorde's chained Lin-Kernighan. Its limit is in CPU time after set-up, so it ends late."""
    # It takes a limit of 0 for none, and can loop for ever on duplicate points.
    effort = [] if time_limit is None else ["-t", max(time_limit, 1e-3), "-R", ENDLESS]
    effort += ["-h", goal] if goal > 0 else []
    patience = None if time_limit is None else 3 * time_limit + 20
    command = ["linkern", "-s", seed, *effort, "-o", "edges", path]
    output = watch(command, folder, r"(?:Best|Cycle): (\d+)", patience, observe)
    if not (folder / "edges").exists():
        return output
    return output._replace(tour=np.loadtxt(folder / "edges", int, skiprows=1, usecols=0))


def concorde(
    path: Path,
    folder: Path,
    seed: int,
    time_limit: float | None,
    observe: Observer = None,
    flags: Sequence[str] = (),
) -> Output:
    """Its tour is optimal unless it was killed. It has no limit, but saves each tour it finds."""
    command = ["concorde", "-s", seed, "-o", "best.sol", *flags, path]
    improvement = r"(?:Set initial upperbound to|New upperbound.*:|Optimal Solution:) +(\d+)"
    output = watch(command, folder, improvement, time_limit, observe)
    for file in (folder / "best.sol", folder / f"{path.stem}.sol"):
        numbers = np.array(file.read_text().split() if file.exists() else [], int)
        if len(numbers) and numbers[0] == len(numbers) - 1:
            return output._replace(tour=numbers[1:])
    return output


def lkh_command(folder: Path, **settings: Any) -> list[Any]:
    """The default of INITIAL_PERIOD spends most of a short run on preparing."""
    settings = {"INITIAL_PERIOD": 100, "RUNS": 1} | settings
    (folder / "par").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
    return ["LKH", "par"]


def lkh(
    path: Path,
    folder: Path,
    seed: int,
    time_limit: float | None,
    observe: Observer = None,
    goal: float = -math.inf,
    **settings: Any,
) -> Output:
    """It leaves each tour of the trace in the folder, as LENGTH.tour.

    Its own limit leaves set-up out, so it is killed once its last tour in time is surely written.
    So it is at the `goal`, since its own OPTIMUM stops it only at exactly that length.
    """
    settings |= {"PROBLEM_FILE": path, "SEED": seed, "OUTPUT_TOUR_FILE": "$.tour"}
    settings |= {} if time_limit is None else {"MAX_TRIALS": ENDLESS}
    limit = math.inf if time_limit is None else time_limit
    patience = None if time_limit is None else time_limit + _writing_seconds(time_limit)
    command = lkh_command(folder, **settings)
    output = watch(command, folder, r"^\* \d+: Cost = (\d+)", patience, observe, goal)
    limit = min([limit, *(at for at, length in output.trace if length <= goal)])
    trace = [(at, length) for at, length in output.trace if at <= limit]
    if not output.trace and not output.killed:  # its lower bound was a tour, so it made no trials
        trace = [(output.seconds, int(file.stem)) for file in folder.glob("*.tour")]
    tour = read_tour(folder / f"{trace[-1][1]}.tour") if trace else None
    return output._replace(trace=trace, tour=tour)


def lkh_for_matrix(costs: np.ndarray) -> dict[str, Any]:
    """Its settings, with the cycle-patching moves that are meant for hard instances."""
    precision = int(np.clip(LKH_LARGEST // max(costs.max(), 1), 1, 100))
    return {"PRECISION": precision, "PATCHING_C": 3, "PATCHING_A": 2}


def format_matrix(costs: np.ndarray) -> bytes:
    kind = "TSP" if np.array_equal(costs, costs.T) else "ATSP"
    layout = "EXPLICIT\nEDGE_WEIGHT_FORMAT : FULL_MATRIX\nEDGE_WEIGHT_SECTION"
    return _tsplib(kind, layout, (row.tolist() for row in costs))


def format_points(points: np.ndarray, metric: str = "EUC_2D") -> bytes:
    rows = ((node, *point) for node, point in enumerate(points.tolist(), 1))
    return _tsplib("TSP", f"{metric}\nNODE_COORD_SECTION", rows)


def _tsplib(kind: str, layout: str, rows: Iterable[Sequence[Any]]) -> bytes:
    lines = [" ".join(map(str, row)) for row in rows]
    header = f"TYPE : {kind}\nDIMENSION : {len(lines)}\nEDGE_WEIGHT_TYPE : {layout}"
    return "\n".join([header, *lines, "EOF\n"]).encode()
