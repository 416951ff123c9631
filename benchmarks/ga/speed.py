"""The cost of a generation."""

import timeit
from functools import partial

import numpy as np

import fastga
from benchmarks.ga import functions
from benchmarks.ga.same_algorithm import PEERS, in_fastga
from fastga import datasets


def _best(call, repeat):
    return min(timeit.repeat(call, number=1, repeat=repeat))


def _per_generation(run, seconds):
    """Seconds for a generation, from runs of about `seconds`, less their set-up."""
    run(1)
    count, setup = 2, _best(partial(run, 1), 1)
    while (took := _best(partial(run, count), 1)) < 2 * setup or took < seconds / 2:
        count *= 2
    return (min(took, _best(partial(run, count), 2)) - setup) / (count - 1)


def generations(settings):
    yield ["Genome", "fastga", "The fastest of the others", "Ratio"]
    seconds = 0.03 if settings.quick else 0.15
    for kind, func in (
        ("permutation", functions.tour_length),
        ("bits", functions.total),
        ("reals", functions.sphere),
    ):
        for n in (30,) if settings.quick else (100, 1000):
            args = (np.random.default_rng(0).random((n, n)),) if kind == "permutation" else ()
            runs = [build(kind, n, func, args) for build in (in_fastga, *PEERS.values())]
            times = [_per_generation(run, seconds) if run else np.inf for run in runs]
            ours, (theirs, peer) = times[0], min(zip(times[1:], PEERS, strict=True))
            genome = f"permutation of {n:,}" if kind == "permutation" else f"{n:,} {kind}"
            cells = f"{1e3 * ours:.2g} ms", f"{1e3 * theirs:.2g} ms ({peer})"
            yield [genome, *cells, f"{theirs / ours:.0f}×"]


def overhead(settings):
    """All the time that is not the function's own, with the default settings."""
    yield ["Plain Python function on", "Overhead an evaluation"]
    count = 25_000 if settings.quick else 200_000  # fewer would be a small budget for 100 genes
    for name, space in (
        *((f"{n} reals", fastga.Real([(-5, 5)] * n)) for n in (2, 10, 30, 100)),
        ("10 integers", fastga.Integer([(-50, 50)] * 10)),
        ("100 bits", fastga.Binary(100)),
        ("a permutation of 100", fastga.Permutation(100)),
    ):

        def func(x):
            return (x[0] - 1) ** 2 + x[1] ** 2

        run = partial(fastga.minimize, func, space, evaluations=count, seed=1)
        points = [run().x] * count
        own = _best(lambda: list(map(func, points)), 5)  # noqa: B023 (called at once)
        yield [name, f"{1e6 * (_best(run, 5) - own) / count:.2f} µs"]


def classic(settings):
    yield ["Operators", "Length", "Numba", "NumPy"]
    points = datasets.load("berlin52").points
    for crossover, rate, mutation in (
        ("pmx", 0.7, "swap"),
        ("pmx", 0.6, "inversion"),
        ("ox", 0.7, "inversion"),
        ("cx", 0.7, "inversion"),
    ):
        scheme = {"crossover": crossover, "crossover_rate": rate, "mutation": mutation}
        run = partial(fastga.solve, points, population=40, generations=2000, **scheme)
        lengths = [run(seed=seed).length for seed in range(3 if settings.quick else 101)]
        compiled = _best(partial(run, seed=1), 10)
        plain = _best(partial(run, seed=1, backend="numpy"), 1 if settings.quick else 2)
        yield [
            f"{crossover.upper()} at {rate}, {mutation}",
            f"{np.median(lengths):,.0f}",
            f"{1e3 * compiled:.0f} ms",
            f"{plain:.2g} s",
        ]
