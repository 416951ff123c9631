"""Costs that a user's function of two points gives, as for SciPy's `cdist`."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import is_jitted

from fastga.jit import calling_kernel
from fastga.problem.costs import PointCosts
from fastga.problem.lazy import ROUNDING, LazyCosts
from fastga.problem.vectors import equal_rows

_PROBES = 16  # pairs that are priced both ways, to see whether the direction matters
_STEP_SECONDS = 0.01
_STEP_CALLS = 2000  # of a compiled function


class FunctionCosts(LazyCosts):
    """`symmetric` holds for a sample. The search checks it again on each leg that it uses."""

    kind, integral, proven, negative = "function", False, False, True

    def __init__(self, points: np.ndarray, function: Callable[..., Any]) -> None:
        PointCosts(points, "euclidean")  # checks the coordinates
        self.points, self._function = points, function
        self.parallel = is_jitted(function)
        a, b = np.random.default_rng(0).integers(len(points), size=(2, _PROBES))
        a, b = a[a != b], b[a != b]
        there, back = self.price(a, b), self.price(b, a)
        self.symmetric = bool(np.allclose(there, back, ROUNDING, 0))
        self._probes = np.append(there, back)

    @property
    def identity(self) -> tuple[object, ...]:
        return (self._probes,)

    def price_some(self, origins: np.ndarray, destinations: np.ndarray, costs: np.ndarray) -> int:
        if self.parallel:
            count = min(len(costs), _STEP_CALLS)
            _call_compiled(self._function, self.points, origins, destinations, costs[:count])
        else:
            count = self._call(origins[:_STEP_CALLS], destinations[:_STEP_CALLS], costs)
        for i in np.flatnonzero(~(costs[:count] > -math.inf)):
            raise _bad_cost(float(costs[i]), origins[i], destinations[i])
        return count

    def _call(self, origins: np.ndarray, destinations: np.ndarray, costs: np.ndarray) -> int:
        # The function gets copies, which it may change.
        count = min(len(origins), 1 + 100_000 // self.points.shape[1])
        pairs = zip(self.points[origins[:count]], self.points[destinations[:count]], strict=True)
        deadline = time.perf_counter() + _STEP_SECONDS
        for i, (u, v) in enumerate(pairs):
            cost = self._function(u, v)
            try:
                costs[i] = cost if type(cost) is float else np.asarray(cost + 0.0).item()
            except TypeError, ValueError, OverflowError:
                raise _bad_cost(cost, origins[i], destinations[i]) from None
            if time.perf_counter() > deadline:
                break
        return i + 1

    def sites(self) -> np.ndarray | None:
        """Equal points belong together only if staying put is the cheapest move."""
        sites = equal_rows(self.points)
        twins = np.flatnonzero(sites != np.arange(len(sites)))[:_PROBES]
        staying = self.price(twins, sites[twins]).max(initial=-math.inf)
        return sites if staying <= self._probes.min(initial=math.inf) else None


def _bad_cost(cost: object, origin: int, destination: int) -> ValueError:
    return ValueError(
        f"the metric returned {cost!r:.60} from city {origin} to city {destination}; "
        "it must return one number, or inf to forbid the edge"
    )


@calling_kernel
def _call_compiled(
    function: Any, points: np.ndarray, a: np.ndarray, b: np.ndarray, costs: np.ndarray
) -> None:
    u, v = np.empty(points.shape[1]), np.empty(points.shape[1])
    for i in range(len(costs)):
        for k in range(len(u)):
            u[k], v[k] = points[a[i], k], points[b[i], k]
        costs[i] = function(u, v)
