"""The kernels on n genomes of 10 genes ("many"), and on 10 genomes of n genes ("long")."""

from functools import partial

import moocore
import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.wide.inputs import globe, points, tours
from benchmarks.wide.measure import Case
from fastga import ops, reference
from fastga.ops import distances

SIZES = (10, 10_000, 100_000)
OPERATORS = {
    "pmx": "tours others pairs",
    "ox": "tours others pairs",
    "cx": "tours others",
    "invert": "tours pairs",
    "swap": "tours pairs",
    "one_cut": "reals reals sites",
    "multi_cut": "reals reals pairs",
    "uniform": "reals reals bits",
    "arithmetic": "reals reals draws",
    "flip": "bits bits",
    "step": "reals sites draws bounds",
    "differential": "reals reals reals reals draws bits bounds",
    "decode": "bits tenth_of_bounds",
}
SELECTIONS = {
    "pairing": "draws",
    "roulette": "draws draws",
    "top": "draws half",
    "tournament": "draws entrants",
}


def _arguments(names, size, genes):
    rng = np.random.default_rng(0)
    makers = {
        "tours": lambda: tours(size, genes),
        "others": lambda: tours(size, genes)[::-1].copy(),
        "pairs": lambda: np.sort(rng.integers(genes, size=(size, 2))),
        "sites": lambda: rng.integers(genes, size=size),
        "reals": lambda: rng.random((size, genes)),
        "bits": lambda: rng.integers(2, size=(size, genes), dtype=np.uint8),
        "draws": lambda: rng.random(size),
        "bounds": lambda: np.tile([0.0, 1.0], (genes, 1)),
        "tenth_of_bounds": lambda: np.tile([0.0, 1.0], (genes // 10, 1)),
        "half": lambda: size // 2,
        "entrants": lambda: rng.integers(size, size=(size, 3)),
    }
    return [makers[name]() for name in names.split()]


def _many(names, n):
    return _arguments(names, n, 10)


def _long(names, n):
    return _arguments(names, 10, n)


def _twins(name, note, given, call=lambda function, *arguments: function(*arguments), sizes=SIZES):
    ours, theirs = (partial(call, getattr(library, name)) for library in (ops, reference))
    return Case(f"ops.{name}", note, sizes, given, ours, "NumPy", theirs)


def _on_points(note, given, metric="euclidean"):
    return _twins("tour_lengths", note, given, lambda f, t, p: f(t, points=p, metric=metric))


CASES = [
    _twins("tour_lengths", "matrix, many", lambda n: (tours(n, 10), points(10, 10))),
    _twins(
        "tour_lengths",
        "matrix, long",
        lambda n: (tours(10, n), points(n, n)),
        sizes=(10, 200, 2000),
    ),
    _on_points("points, many", lambda n: (tours(n, 10), points(10))),
    _on_points("3-D, long", lambda n: (tours(10, n), points(n, 3))),
    _on_points("globe, long", lambda n: (tours(10, n), globe(n)), "haversine"),
    *(
        _twins(name, note, partial(shape, names))
        for name, names in OPERATORS.items()
        for note, shape in (("many", _many), ("long", _long))
    ),
    *(_twins(name, "many", partial(_many, names)) for name, names in SELECTIONS.items()),
    *(
        Case(
            "ops.nondominated_sort",
            f"n points, {m} objectives",
            SIZES,
            lambda n, m=m: [points(n, m)],
            ops.nondominated_sort,
            "moocore",
            moocore.pareto_rank,
        )
        for m in (2, 3)
    ),
    Case(
        "ops.crowding_distance",
        "n points in one front",
        SIZES,
        lambda n: (points(n), np.zeros(n, int)),
        ops.crowding_distance,
    ),
    Case(
        "ops.distances.distance_matrix",
        "n points",
        (10, 200, 2000),
        lambda n: [points(n)],
        partial(distances.distance_matrix, metric="euclidean"),
        "SciPy",
        lambda cities: cdist(cities, cities),
        power=2,
    ),
    Case(
        "ops.distances.pair_distances",
        "n pairs",
        SIZES,
        lambda n: (points(n), *tours(2, n)),
        lambda cities, a, b: distances.pair_distances(cities, "euclidean", a, b),
        "NumPy",
        lambda cities, a, b: np.linalg.norm(cities[a] - cities[b], axis=1),
    ),
]
