"""A problem and operators for pymoo, on permutations of 0..n-1.

`TourProblem`, `PartiallyMappedCrossover`, `OrderCrossover`, `CycleCrossover`, `InversionMutation`
and `SwapMutation` derive from pymoo's classes, so they are made when one is first asked for.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from pymoo.core.crossover import Crossover
lazy from pymoo.core.mutation import Mutation
lazy from pymoo.core.problem import Problem

from fastga import ops
from fastga.compat.populations import Lengths, cross, mutate

_CROSSOVERS: dict[str, Callable[..., Any]] = {
    "PartiallyMappedCrossover": ops.pmx,
    "OrderCrossover": ops.ox,
    "CycleCrossover": ops.cx,
}
_MUTATIONS: dict[str, Callable[..., Any]] = {
    "InversionMutation": ops.invert,
    "SwapMutation": ops.swap,
}

__all__ = ["TourProblem", *_CROSSOVERS, *_MUTATIONS]  # noqa: F822


def _problem() -> type:
    class TourProblem(Problem):
        """Minimise the tour length, from a `matrix`, or from `points` and a `metric`."""

        def __init__(self, matrix: ArrayLike | None = None, **points: Any) -> None:
            self.lengths = Lengths(matrix, **points)
            n = self.lengths.cities
            super().__init__(n_var=n, n_obj=1, xl=0, xu=n - 1, vtype=int)

        def _evaluate(self, x: np.ndarray, out: Any, *args: Any, **kwargs: Any) -> None:
            out["F"] = self.lengths.measure(x)

    return TourProblem


def _crossover(operator: Callable[..., Any]) -> type:
    class TourCrossover(Crossover):
        """Two children from two parents, with probability `prob`."""

        def __init__(self, **kwargs: Any) -> None:
            super().__init__(2, 2, **kwargs)

        def _do(self, problem: Any, X: Any, *args: Any, random_state: Any, **_: Any) -> Any:
            return np.array(cross(operator, X[0], X[1], random_state.random), X.dtype)

    return TourCrossover


def _mutation(operator: Callable[..., Any]) -> type:
    class TourMutation(Mutation):
        """One change to a tour, with probability `prob`."""

        def _do(self, problem: Any, X: Any, *args: Any, random_state: Any, **_: Any) -> Any:
            return mutate(operator, X, random_state.random)

    return TourMutation


@cache
def __getattr__(name: str) -> type:
    if name in _CROSSOVERS:
        made = _crossover(_CROSSOVERS[name])
    elif name in _MUTATIONS:
        made = _mutation(_MUTATIONS[name])
    elif name == "TourProblem":
        made = _problem()
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    made.__name__ = made.__qualname__ = name  # where pickle will look for it
    return made
