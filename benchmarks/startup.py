"""A wheel's build, first calls, and the speed of shipped code: `python -m benchmarks.startup`."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.tsp import instances
from benchmarks.tsp.figures import table

ROOT = Path(__file__).parents[1]
FIRST_CALLS = {
    "`solve`, 8 points": "fastga.solve([(i, i * i) for i in range(8)])",
    "`minimize`": "fastga.minimize(lambda x: x @ x, fastga.Real([(-5, 5)] * 3), seed=1)",
    "`ops.pmx`": "fastga.ops.pmx([0, 1, 2], [2, 1, 0], (0, 1))",
}
WARM_CALLS = {
    "`solve`, 250 points": "fastga.solve(points[:250], seed=1).tour",
    "`improve`, 1,500 points": "fastga.improve(points, np.arange(1500)).tour",
    "Classic algorithm": "fastga.solve(points[:200], crossover='ox', generations=99, seed=1).tour",
    "`minimize`, 30 reals": "minimize(fastga.Real([(-5, 5)] * 30))",
    "`minimize`, 1,000 bits": "minimize(fastga.Binary(1000))",
    "`ops.pmx`": "fastga.ops.pmx(tours, others, cuts)[0]",
    "`ops.ox`": "fastga.ops.ox(tours, others, cuts)[0]",
    "`ops.tour_lengths`": "fastga.ops.tour_lengths(tours, points=points[:300])",
}
# Times each call that it is sent, on one core.
TIMER = """
import hashlib, os, sys, time
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
import numpy as np, fastga

rng = np.random.default_rng(0)
points, cuts = rng.random((1500, 2)), np.sort(rng.integers(0, 300, (1000, 2)))
tours, others = rng.permuted(np.tile(np.arange(300, dtype=np.int32), (2, 1000, 1)), axis=2)
def minimize(space):
    return fastga.minimize(lambda x: x[:, 0], space, vectorized=True, generations=50, seed=1).x

for line in sys.stdin:
    call, began = compile(line, "", "eval"), time.process_time()
    result = eval(call)
    print(time.process_time() - began, hashlib.sha256(result.tobytes()).hexdigest(), flush=True)
"""


class Install:
    """A copy of the package, with a cache of its own."""

    def __init__(self, folder):
        self.cache = folder / "cache"
        own = {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": str(self.cache)}
        self.options = {"env": os.environ | own, "cwd": folder}

    def seconds(self, words, cold, repeats):
        def once():
            if cold:
                shutil.rmtree(self.cache, ignore_errors=True)
            return timed(words, **self.options)

        return f"{statistics.median(once() for _ in range(repeats)):.2f}"

    def timer(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", TIMER], **pipes, **self.options)


def timed(words, **options):
    began = time.perf_counter()
    subprocess.run([sys.executable, *words], capture_output=True, check=True, **options)
    return time.perf_counter() - began


def first_calls(shipped, plain, instance, repeats):
    solve = ["-m", "fastga", "solve", str(instances.path(instance))]
    calls = {name: ["-c", f"import fastga; {call}"] for name, call in FIRST_CALLS.items()}
    calls |= {"`fastga --help`": ["-m", "fastga", "--help"], f"`fastga solve {instance}`": solve}
    rows = [
        [
            name,
            shipped.seconds(words, True, repeats),
            plain.seconds(words, True, 1),
            plain.seconds(words, False, repeats),
        ]
        for name, words in calls.items()
    ]
    header = ["First call", "Wheel, empty cache", "No shipped code, empty cache", "Full cache"]
    table("Seconds from the start of a process to its exit.", header, rows)


def warm_speed(shipped, plain, pairs):
    def ask(timer, call):
        print(call, file=timer.stdin, flush=True)
        seconds, digest = timer.stdout.readline().split()
        return float(seconds), digest

    rows = []
    with shipped.timer() as ours, plain.timer() as native:
        for name, call in WARM_CALLS.items():
            runs = [(*ask(ours, call), *ask(native, call)) for _ in range(pairs + 1)][1:]
            ratio = statistics.median(a / b for a, _, b, _ in runs)
            rows.append([name, f"{ratio:.2f}", "yes" if runs[0][1] == runs[0][3] else "NO"])
    title = "The time of shipped code over that of code compiled for this CPU."
    table(title, ["Call", "Ratio", "Same result"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="use this one, and build none")
    parser.add_argument("--instance", default="berlin52")
    parser.add_argument("--repeats", type=int, default=5, help="of each short command")
    parser.add_argument("--pairs", type=int, default=50, help="of timings of each warm call")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, wheel = Path(name), options.wheel
        if wheel is None:
            seconds = timed(["-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT])
            (wheel,) = folder.glob("*.whl")
            row = ["`pip wheel`", f"{seconds:.0f}", f"{wheel.stat().st_size / 1e6:.1f}"]
            table("With pip's own work.", ["Build", "Seconds", "MB"], [row])
        for copy in ("shipped", "plain"):
            timed(["-m", "pip", "install", "--no-deps", "--target", folder / copy, wheel])
        shutil.rmtree(folder / "plain/fastga/jit/shipped")
        shipped, plain = Install(folder / "shipped"), Install(folder / "plain")
        first_calls(shipped, plain, options.instance, options.repeats)
        warm_speed(shipped, plain, options.pairs)


if __name__ == "__main__":
    main()
