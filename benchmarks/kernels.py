"""The population kernels against their NumPy reference, as a Markdown table.

python -m benchmarks.kernels
"""

import argparse
import timeit
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from types import ModuleType

import numpy as np
from numba import get_num_threads, njit, prange

from fastga import ops, reference

CITIES = (50, 200, 1_000, 10_000)
KERNELS = ("length, matrix", "length, points", "pmx", "ox", "cx", "invert", "swap")
TOURS = 1_000


def inputs(cities: int, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two populations, and their cuts."""
    rng = np.random.default_rng(cities)
    a, b = rng.permuted(np.tile(np.arange(cities, dtype=np.int32), (2, size, 1)), axis=2)
    return a, b, np.sort(rng.integers(cities, size=(size, 2)))


def call(library: ModuleType, kernel: str, cities: int, size: int = TOURS) -> Callable[[], object]:
    """One kernel with its random input, the same for both libraries."""
    (a, b, cuts), rng = inputs(cities, size), np.random.default_rng(cities)
    if kernel == "length, matrix":
        matrix = rng.random((cities, cities))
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


GATHERS = [njit(gather, parallel=parallel, fastmath=True) for parallel in (False, True)]


def memory_limits(tours: np.ndarray, matrix: np.ndarray) -> list[Callable[[], object]]:
    """Merely reading the entries that the tours use, from a list: on one core, and on all."""
    places = (tours * np.int64(len(matrix)) + np.roll(tours, -1, 1)).astype(np.uint32).ravel()
    return [partial(form, matrix.ravel(), places) for form in GATHERS]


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

    def nanoseconds(function: Callable[[], object], cities: int) -> float:
        return best_seconds(function, options.budget) * 1e9 / size / cities

    def row(title: str, pairs: list[tuple[float, float]]) -> float:
        mean = geometric_mean(slow / fast for slow, fast in pairs)
        cells = (f"{slow / fast:.1f}× ({slow:.2f} / {fast:.2f})" for slow, fast in pairs)
        print(f"| {title} |", " | ".join(cells), f"| {mean:.1f}× |", flush=True)
        return mean

    print(f"Speed-up (ns a city: NumPy / kernel), {size:,} tours, {get_num_threads()} threads\n")
    print("| Kernel |", " | ".join(f"{n:,} cities" for n in sizes), "| Geometric mean |")
    print("|---|" + "--:|" * (len(sizes) + 1))
    means = []
    for kernel in KERNELS:
        calls = ((n, [call(lib, kernel, n, size) for lib in (reference, ops)]) for n in sizes)
        means.append(row(kernel, [(nanoseconds(a, n), nanoseconds(b, n)) for n, (a, b) in calls]))
    times = []
    for n in sizes:
        tours, matrix = inputs(n, size)[0], np.random.default_rng(n).random((n, n))
        ours = partial(ops.tour_lengths, tours, matrix)
        ways = numpy_user(tours, matrix), ours, *memory_limits(tours, matrix)
        times.append([nanoseconds(way, n) for way in ways])
    row("length, matrix: one line of NumPy / kernel", [(line, ours) for line, ours, *_ in times])
    row("length, matrix: kernel / memory limit", [(ours, min(each)) for _, ours, *each in times])
    print(f"\nAgainst the reference, over all kernels and sizes: {geometric_mean(means):.1f}×.")


if __name__ == "__main__":
    main()
