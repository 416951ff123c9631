"""How reliably and how soon the defaults solve small problems."""

from time import perf_counter

import numpy as np
from scipy.optimize import differential_evolution

import fastga
from benchmarks.ga import functions

TARGET = 1e-8


def reliability(settings):
    seeds = range(5 if settings.quick else 100)
    yield ["With no options", "Seeds solved", "Median evaluations"]
    for name, search, func, space, best in (
        ("10-bit wave", fastga.maximize, functions.wave, fastga.Real([(0, 5)], bits=10), 6.43582),
        ("100-bit OneMax", fastga.maximize, functions.total, fastga.Binary(100), 100),
        ("12 queens", fastga.minimize, functions.attacks, fastga.Permutation(12), 0),
    ):
        runs = [search(func, space, seed=seed) for seed in seeds]
        yield [
            name,
            f"{np.mean([abs(run.fun - best) < 1e-5 for run in runs]):.0%}",
            f"{np.median([run.nfev for run in runs]):,.0f}",
        ]


def _fastga(func, bounds, seed):
    return fastga.minimize(func, fastga.Real(bounds), target=TARGET, seed=seed).fun


def _scipy(func, bounds, seed):
    """With its defaults, but stopped as soon as it has the target."""

    def reached(intermediate_result):
        return intermediate_result.fun <= TARGET

    return differential_evolution(func, bounds, rng=seed, callback=reached, polish=False).fun


def _trials(search, func, bounds, count):
    """The share of seeds that reach the target, and the median seconds of a run."""
    search(func, bounds, 0)
    solved, seconds = [], []
    for seed in range(count):
        began = perf_counter()
        solved.append(search(func, bounds, seed) <= TARGET)
        seconds.append(perf_counter() - began)
    return np.mean(solved), np.median(seconds)


def time_to_target(settings):
    yield ["Function", "fastga", "Seeds solved", "SciPy", "Seeds solved"]
    for func, half in functions.HALF_WIDTHS.items():
        bounds, row = [(-half, half)] * 2, [func.__name__]
        for search, seeds in ((_fastga, 200), (_scipy, 40)):
            seeds //= 10 if settings.quick else 1
            solved, seconds = _trials(search, func, bounds, seeds)
            row += [f"{1e3 * seconds:.1f} ms", f"{solved:.0%}"]
        yield row
