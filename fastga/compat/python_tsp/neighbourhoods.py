"""python-tsp's perturbation schemes, for programs that use them. fastga's solver does not.

Each yields a tour's neighbours in random order, with the first city in its place.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial

type Tour = list[int]


def _shuffled(low: int, high: int) -> list[int]:
    return random.sample(range(low, high), max(high - low, 0))


def _stretches(x: Tour, longest: int | None = None) -> Iterator[tuple[int, int]]:
    """The first and last positions of each stretch of two cities or more."""
    for i in _shuffled(1, len(x)):
        yield from ((i, j) for j in _shuffled(i + 1, min(i + (longest or len(x)), len(x))))


def _swaps(x: Tour, longest: int | None = None) -> Iterator[Tour]:
    return ([*x[:i], x[j], *x[i + 1 : j], x[i], *x[j + 1 :]] for i, j in _stretches(x, longest))


def _reversals(x: Tour) -> Iterator[Tour]:
    return (x[:i] + x[i : j + 1][::-1] + x[j + 1 :] for i, j in _stretches(x))


def _city_moves(x: Tour) -> Iterator[Tour]:
    for i in _shuffled(1, len(x)):
        rest = x[:i] + x[i + 1 :]
        yield from ([*rest[:k], x[i], *rest[k:]] for k in _shuffled(1, len(x)) if k != i)


def _stretch_moves(x: Tour, step: int) -> Iterator[Tour]:
    for i, j in _stretches(x):
        rest, moved = x[:i] + x[j + 1 :], x[i : j + 1][::step]
        for k in _shuffled(0, len(rest) + 1):
            cut = k or len(rest)  # in a round trip, before the first city is after the last
            yield rest[:cut] + moved + rest[cut:]


neighborhood_gen: dict[str, Callable[[Tour], Iterator[Tour]]] = {
    "ps1": (ps1_gen := partial(_swaps, longest=2)),
    "ps2": (ps2_gen := partial(_swaps)),
    "ps3": (ps3_gen := partial(_city_moves)),
    "ps4": (ps4_gen := partial(_stretch_moves, step=1)),
    "ps5": (ps5_gen := partial(_reversals)),
    "ps6": (ps6_gen := partial(_stretch_moves, step=-1)),
    "two_opt": (two_opt_gen := partial(_reversals)),
}
