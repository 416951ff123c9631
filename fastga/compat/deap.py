"""Operators for a DEAP toolbox, on individuals that are permutations of 0..n-1.

Individuals may be lists, `array.array`s or NumPy arrays. As in DEAP, operators change their
arguments in place, return tuples, and draw from the `random` module.
"""

import builtins
import copy
import random
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from fastga import ops
from fastga.compat.populations import Lengths, cut, whole_numbers


def _cuts(individual: Any) -> tuple[int, int]:
    lo, hi = cut(max(len(individual), 1), random.random(), random.random())
    return int(lo), int(hi)


def _apply(operator: Callable[..., Any], individuals: tuple[Any, ...], *cuts: Any) -> Any:
    result = operator(*builtins.map(whole_numbers, individuals), *cuts)
    for individual, tour in zip(
        individuals, result if len(individuals) == 2 else [result], strict=True
    ):
        if isinstance(individual, list):
            individual[:] = tour.tolist()
        else:
            np.asarray(individual, copy=False)[:] = tour
    return individuals


def cxPartialyMatched(ind1: Any, ind2: Any) -> tuple[Any, Any]:
    """Partially mapped crossover, spelt as DEAP spells it."""
    return _apply(ops.pmx, (ind1, ind2), _cuts(ind1))


def cxOrdered(ind1: Any, ind2: Any) -> tuple[Any, Any]:
    """Order crossover."""
    return _apply(ops.ox, (ind1, ind2), _cuts(ind1))


def cxCycle(ind1: Any, ind2: Any) -> tuple[Any, Any]:
    """Cycle crossover."""
    return _apply(ops.cx, (ind1, ind2))


def mutInversion(individual: Any) -> tuple[Any]:
    """Reverse a random stretch."""
    return _apply(ops.invert, (individual,), _cuts(individual))


def mutSwap(individual: Any) -> tuple[Any]:
    """Exchange two random cities."""
    return _apply(ops.swap, (individual,), _cuts(individual))


class TourLength(Lengths):
    """A toolbox's `evaluate`, from a `matrix`, or from `points` and a `metric`."""

    def __call__(self, individual: Any) -> tuple[float]:
        return (np.asarray(self.measure(individual)).item(),)


def map(function: Callable[..., Any], *iterables: Iterable[Any]) -> list[Any]:
    """A toolbox's `map`: one kernel call for a `TourLength`, and the ordinary map otherwise."""
    evaluate = function
    if isinstance(function, partial) and not function.args and not function.keywords:
        evaluate = function.func  # Toolbox.register wraps everything
    if type(evaluate) is not TourLength:
        return list(builtins.map(function, *iterables))
    (individuals,) = builtins.map(list, iterables)
    return [(length,) for length in evaluate.measure(individuals).tolist()] if individuals else []


def clone(individual: Any) -> Any:
    """A toolbox's `clone`. A deep copy of a list visits every city, and would dominate the run."""
    if not isinstance(individual, list):
        return copy.deepcopy(individual)
    twin = list.__new__(type(individual))
    twin.extend(individual)
    vars(twin).update(copy.deepcopy(vars(individual)))
    return twin
