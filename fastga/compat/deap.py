"""Operators for a DEAP toolbox. `accelerate(toolbox)` puts them in the place of DEAP's own.

Individuals may be lists, `array.array`s or NumPy arrays; to be crossed or measured they must be
permutations of 0..n-1. As in DEAP, operators change their arguments in place, return tuples, and
draw from the `random` module. DEAP calls them for one individual at a time, so what counts here is
the cost of a call.
"""

import array
import builtins
import copy
import math
import random
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import starmap
from operator import attrgetter
from typing import Any

import numpy as np
lazy from deap import tools

from fastga.compat.populations import Lengths, cut, whole_numbers
from fastga.jit.decorators import allocating_kernel
from fastga.ops.arguments.tours import as_tours, check_permutations
from fastga.ops.permutation_rows import CX, OX, PMX, cross_rows, scratch_size

__all__ = [
    "TourLength",
    "accelerate",
    "clone",
    "cxCycle",
    "cxOrdered",
    "cxPartialyMatched",
    "map",
    "mutInversion",
    "mutShuffleIndexes",
    "mutSwap",
    "selTournament",
]

_INT32, _NUMBERS = np.dtype(np.int32), (int, float, np.number)


def accelerate(toolbox: Any) -> None:
    """Replace each of DEAP's own functions in a toolbox that has a counterpart here.

    Call it after the last `register`. Keyword arguments are kept, and all else is left as it is.
    """
    ours = cxOrdered, cxPartialyMatched, mutInversion, mutShuffleIndexes, selTournament
    pairs = [(copy.deepcopy, clone), (builtins.map, map)]
    pairs += [(getattr(tools, function.__name__), function) for function in ours]  # type: ignore
    for alias, registered in vars(toolbox).items():
        for theirs, function in pairs:
            if isinstance(registered, partial) and registered.func is theirs:
                toolbox.register(alias, function, *registered.args, **registered.keywords)


def _cuts(individual: Any) -> tuple[int, int]:
    lo, hi = cut(len(individual) or 1, random.random(), random.random())
    return int(lo), int(hi)


@cache
def _packer(n: int) -> Callable[..., bytes]:
    return struct.Struct(f"{n}i").pack


def _rows(individuals: Sequence[Any]) -> np.ndarray:
    """The individuals as a new int32 array. `struct` reads lists several times as fast as NumPy."""
    shape = len(individuals), len(individuals[0])
    if isinstance(individuals[0], list) and individuals[0]:
        try:
            return np.ndarray(
                shape, _INT32, bytearray().join(starmap(_packer(shape[1]), individuals))
            )
        except struct.error:  # other genes, or unequal lengths
            pass
    return as_tours("the individuals", whole_numbers(np.array(individuals)))


@allocating_kernel
def _cross_pair(kind: int, pair: np.ndarray, lo: int, hi: int) -> bool:
    """Replace two parents by their children, if both are permutations."""
    n = pair.shape[1]
    a, b, scratch = pair[0].copy(), pair[1].copy(), np.empty(scratch_size(n), np.int32)
    return cross_rows(kind, a, b, lo, hi, pair[0], pair[1], scratch)


def _mate(kind: int, ind1: Any, ind2: Any) -> tuple[Any, Any]:
    if len(ind1) != len(ind2):
        raise ValueError(f"mates must be equally long, not {len(ind1)} and {len(ind2)}")
    pair = _rows((ind1, ind2))
    if not _cross_pair(kind, pair, *_cuts(ind1)):
        check_permutations("the mates", pair)
    for individual, child in ((ind1, pair[0]), (ind2, pair[1])):
        if isinstance(individual, list):
            individual[:] = child.tolist()
        else:
            np.asarray(individual, copy=False)[:] = child
    return ind1, ind2


def cxPartialyMatched(ind1: Any, ind2: Any) -> tuple[Any, Any]:
    """Partially mapped crossover, spelt as DEAP spells it."""
    return _mate(PMX, ind1, ind2)


def cxOrdered(ind1: Any, ind2: Any) -> tuple[Any, Any]:
    """Order crossover."""
    return _mate(OX, ind1, ind2)


def cxCycle(ind1: Any, ind2: Any) -> tuple[Any, Any]:
    """Cycle crossover."""
    return _mate(CX, ind1, ind2)


def mutInversion(individual: Any) -> tuple[Any]:
    """Reverse a random stretch."""
    lo, hi = _cuts(individual)
    individual[lo : hi + 1] = individual[lo : hi + 1][::-1]
    return (individual,)


def mutSwap(individual: Any) -> tuple[Any]:
    """Exchange two random genes."""
    i, j = _cuts(individual)
    individual[i], individual[j] = individual[j], individual[i]
    return (individual,)


def mutShuffleIndexes(individual: Any, indpb: float) -> tuple[Any]:
    """Exchange each gene, with probability `indpb`, for another."""
    n = len(individual)
    if indpb > 0 and n > 1:
        # The gaps between chosen genes are geometric, so the others cost no draw.
        rate = -math.log1p(-indpb) if indpb < 1 else math.inf
        i = -1
        while (gap := random.expovariate(rate)) < n - 1 - i:
            i += 1 + int(gap)
            j = (i + 1 + int(random.random() * (n - 1))) % n
            individual[i], individual[j] = individual[j], individual[i]
    return (individual,)


def selTournament(
    individuals: Sequence[Any], k: int, tournsize: int, fit_attr: str = "fitness"
) -> list[Any]:
    """The fittest of `tournsize` random individuals, `k` times."""
    entrants, fitness = random.choices(individuals, k=k * tournsize), attrgetter(fit_attr)
    return [max(entrants[i::k], key=fitness) for i in range(k)]


class TourLength(Lengths):
    """A toolbox's `evaluate`, from a `matrix`, or from `points` and a `metric`."""

    def __call__(self, individual: Any) -> tuple[float]:
        return (np.asarray(self.measure(_rows([individual])[0])).item(),)


def map(function: Callable[..., Any], *iterables: Iterable[Any]) -> list[Any]:
    """A toolbox's `map`: one kernel call for a `TourLength`, and the ordinary map otherwise."""
    evaluate = function
    if isinstance(function, partial) and not function.args and not function.keywords:
        evaluate = function.func  # Toolbox.register wraps everything
    if type(evaluate) is not TourLength:
        return list(builtins.map(function, *iterables, strict=False))
    (individuals,) = builtins.map(list, iterables)
    return list(zip(evaluate.measure(_rows(individuals)).tolist())) if individuals else []


def _holds_numbers(genes: list[Any]) -> bool:
    try:
        return isinstance(sum(genes), _NUMBERS)  # far quicker than asking each for its type
    except TypeError:
        return False


def clone(individual: Any) -> Any:
    """A toolbox's `clone`. A deep copy of a list visits every gene, and would dominate the run."""
    attributes = getattr(individual, "__dict__", None)
    twin: Any
    if attributes and isinstance(individual, list) and _holds_numbers(individual):
        twin = list.__new__(type(individual))
        twin.extend(individual)
    elif attributes and isinstance(individual, array.array):
        twin = array.array.__new__(type(individual), individual.typecode, individual)
    else:
        return copy.deepcopy(individual)
    fitness = attributes.get("fitness")
    if len(attributes) == 1 and [*getattr(fitness, "__dict__", ())] == ["wvalues"]:
        twin.fitness = object.__new__(type(fitness))  # a plain Fitness, whose state is one tuple
        twin.fitness.wvalues = fitness.wvalues
    else:
        vars(twin).update(copy.deepcopy(attributes, {id(individual): twin}))
    return twin
