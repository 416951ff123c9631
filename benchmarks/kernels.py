"""The population kernels against their NumPy reference, and the memory limit, as Markdown tables.

python -m benchmarks.kernels
"""

import argparse
import timeit
from collections.abc import Callable
from functools import cache, partial
from statistics import geometric_mean
from types import ModuleType

import numpy as np
from numba import get_num_threads, njit, prange

from fastga import ops, reference

CITIES = (50, 200, 1_000, 10_000)
KERNELS = ("length, matrix", "length, points", "pmx", "ox", "cx", "invert", "swap")
TOURS = 1_000


@cache
def costs(cities: int) -> np.ndarray:
    return np.random.default_rng(cities).random((cities, cities))


@cache
def inputs(cities: int, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two populations, and their cuts."""
    rng = np.random.default_rng(cities)
    a, b = rng.permuted(np.tile(np.arange(cities, dtype=np.int32), (2, size, 1)), axis=2)
    return a, b, np.sort(rng.integers(cities, size=(size, 2)))


def call(library: ModuleType, kernel: str, cities: int, size: int = TOURS) -> Callable[[], object]:
    """One kernel with its random input, the same for both libraries."""
    (a, b, cuts), rng = inputs(cities, size), np.random.default_rng(cities)
    if kernel == "length, matrix":
        matrix = costs(cities)
        return lambda: library.tour_lengths(a, matrix)
    if kernel == "length, points":
        points = rng.random((cities, 2))
        return lambda: library.tour_lengths(a, points=points)
    arguments = {"pmx": (a, b, cuts), "ox": (a, b, cuts), "cx": (a, b)}.get(kernel, (a, cuts))
    return lambda: getattr(library, kernel)(*arguments)


def best_seconds(function: Callable[[], object], budget: float) -> float:
    """The quickest of the calls that fit in the budget, and of two at least."""
    function()  # compiles
    times = timeit.repeat(function, number=1, repeat=2)
    return min(times + timeit.repeat(function, number=1, repeat=int(budget / min(times))))


def gather(values: np.ndarray, places: np.ndarray) -> float:
    total = 0.0
    for i in prange(len(places)):
        total += values[places[i]]
    return total


def copy(sources: tuple[np.ndarray, ...], out: np.ndarray) -> None:
    for row in prange(out.shape[1]):
        for k in range(len(sources)):
            source, target = sources[k][row], out[k, row]
            for i in range(len(source)):
                target[i] = source[i]


GATHERS, COPIES = (
    [njit(loop, parallel=parallel, fastmath=True) for parallel in (False, True)]
    for loop in (gather, copy)
)


def memory_limits(kernel: str, cities: int, size: int) -> list[Callable[[], object]]:
    """The kernel's traffic with memory and none of its work: on one core, and on all."""
    a, b, _ = inputs(cities, size)
    if kernel == "length, matrix":
        places = (a * np.int64(cities) + np.roll(a, -1, 1)).astype(np.uint32).ravel()
        return [partial(form, costs(cities).ravel(), places) for form in GATHERS]
    parents = (a,) if kernel in ("invert", "swap") else (a, b)
    shape = len(parents), size, cities
    return [lambda form=form: form(parents, np.empty(shape, np.int32)) for form in COPIES]


def numpy_user(tours: np.ndarray, matrix: np.ndarray) -> Callable[[], object]:
    """The one line that a NumPy user would write. It checks nothing."""
    return lambda: matrix[tours, np.roll(tours, -1, 1)].sum(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cities", type=int, nargs="+", default=CITIES)
    parser.add_argument("--tours", type=int, default=TOURS)
    parser.add_argument("--budget", type=float, default=0.25, help="seconds for each figure")
    options = parser.parse_args()
    sizes, size = options.cities, options.tours

    def seconds(function: Callable[[], object]) -> float:
        return best_seconds(function, options.budget)

    def header(title: str) -> None:
        print(f"\n| {title} |", " | ".join(f"{n:,} cities" for n in sizes), "|")
        print("|---|" + "--:|" * len(sizes))

    def row(title: str, ratios: list[float]) -> list[float]:
        print(f"| {title} |", " | ".join(f"{ratio:.1f}" for ratio in ratios), "|", flush=True)
        return ratios

    best_seconds(call(ops, "pmx", 1_000), 1)  # starts the threads, and lets them settle
    ours = {(k, n): seconds(call(ops, k, n, size)) for k in KERNELS for n in sizes}
    header(f"Times as fast, {size:,} tours, {get_num_threads()} threads")
    gains = []
    for k in KERNELS:
        gains += row(k, [seconds(call(reference, k, n, size)) / ours[k, n] for n in sizes])
    lines = {n: seconds(numpy_user(inputs(n, size)[0], costs(n))) for n in sizes}
    row("length, matrix, against the line", [lines[n] / ours["length, matrix", n] for n in sizes])
    print(f"\nThe geometric mean against the reference is {geometric_mean(gains):.1f}.")
    header("Time over the memory limit")
    for k in KERNELS:
        if k != "length, points":  # its limit is the square roots
            row(k, [ours[k, n] / min(map(seconds, memory_limits(k, n, size))) for n in sizes])


if __name__ == "__main__":
    main()
