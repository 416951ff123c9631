"""Ten generations of the default search, with a vectorized function: on n genomes of 10 genes
("many"), and on 10 genomes of n genes ("long")."""

from functools import partial

import numpy as np
from scipy.optimize import differential_evolution

import fastga
from benchmarks.wide.measure import Case

SIZES = (10, 1000, 10_000)
GENERATIONS = 10
EVALUATIONS = 3000
SPACES = {
    "Real": lambda n: fastga.Real([(-5, 5)] * n),
    "Real, 10 bits": lambda n: fastga.Real([(-5, 5)] * n, bits=10),
    "Integer": lambda n: fastga.Integer([(-50, 50)] * n),
    "Binary": fastga.Binary,
    "Permutation": fastga.Permutation,
}


def _score(x):
    return (x[..., 0] - 1.0) ** 2 + x[..., -1] ** 2 + x[..., 1]


def _search(search, space, size, **options):
    search(
        _score, space, vectorized=True, population=size, generations=GENERATIONS, seed=1, **options
    )


def _ask_and_tell(space, size, **options):
    optimizer = fastga.Optimizer(space, population=size, seed=1, **options)
    for _ in range(1 + GENERATIONS):
        optimizer.tell(_score(optimizer.ask()))
    optimizer.result()


def _shapes(names, kind, run):
    make = SPACES[kind]
    peer = () if kind in ("Real", "Integer") else ("NumPy", partial(run, backend="numpy"))
    yield Case(names, f"{kind}, many", SIZES, lambda n: (make(10), n), run, *peer)
    yield Case(names, f"{kind}, long", SIZES, lambda n: (make(n), 10), run, *peer)


def _bowl(x):
    return 1 + np.dot(x, x)


def _by_fastga(bounds):
    return fastga.minimize(_bowl, fastga.Real(bounds), evaluations=EVALUATIONS, seed=1).fun


def _by_scipy(bounds):
    steps = EVALUATIONS // (15 * len(bounds)) - 1
    return differential_evolution(_bowl, bounds, maxiter=steps, tol=0, polish=False, seed=1).fun


CASES = [
    *(
        case
        for kind in SPACES
        for case in _shapes(
            f"minimize OptimizeResult {kind.partition(',')[0]}",
            kind,
            partial(_search, fastga.minimize),
        )
    ),
    *_shapes("maximize", "Binary", partial(_search, fastga.maximize)),
    *_shapes("Optimizer", "Real", _ask_and_tell),
    Case(
        "minimize",
        f"{EVALUATIONS:,} calls of a plain function of n reals",
        (2, 10, 100),
        lambda n: [[(-5, 5)] * n],
        _by_fastga,
        "SciPy",
        _by_scipy,
    ),
]
