"""A user's constraints, in SciPy's forms or as functions, as values that must be at most 0."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fastga.checks import number
from fastga.ga.fitness.objective import Objective, Tables, tabulate
from fastga.ga.spaces import Space

EQUALITY_TOLERANCE = 1e-6
NAME = "a constraint"


def with_args(func: Callable[..., Any], args: tuple[Any, ...]) -> tuple[Any, ...]:
    """The objective's `args` if `func` needs more than the point or has `*args` after it."""
    try:
        signature = inspect.signature(func, annotation_format=Format.STRING)
        signature.bind(None)
    except TypeError:
        return args
    except ValueError:  # a built-in function without a signature
        return ()
    kinds = [parameter.kind for parameter in signature.parameters.values()]
    return args if inspect.Parameter.VAR_POSITIONAL in kinds[1:] else ()


class Constraints:
    """Values that must lie within bounds: first those of `functions`, then any linear ones."""

    def __init__(
        self,
        given: Any,
        space: Space,
        tolerance: float | None = None,
        args: tuple[Any, ...] = (),
        vectorized: bool = False,
    ) -> None:
        tolerance = EQUALITY_TOLERANCE if tolerance is None else tolerance
        self.space, self.tolerance = space, number("equality_tolerance", tolerance, 0)
        self.functions: list[Objective] = []
        self._matrices: list[np.ndarray] = []
        self._bounds: list[np.ndarray] = []
        linear = []
        for one in given if isinstance(given, list | tuple) else [given]:
            if hasattr(one, "A"):
                self._matrices.append(matrix := _matrix(one.A, space))
                linear.append(_spread(_bounds(one.lb, one.ub), len(matrix)))
                continue
            func, own_args, low, high = _function(one, args)
            self.functions.append(Objective(func, own_args, vectorized and func is one, NAME))
            self._bounds.append(_bounds(low, high))
        self._bounds += linear
        self.identity = [*self._matrices, *self._bounds, self.tolerance]
        self._widths: list[int] = []
        curves = zip(self.functions, self._bounds, strict=False)
        self._curves = [(function, ends) for function, ends in curves if (ends[0] == ends[1]).any()]
        self._planes = [
            (matrix[low == high], low[low == high])
            for matrix, (low, high) in zip(self._matrices, linear, strict=True)
            if (low == high).any()
        ]

    def __len__(self) -> int:
        return len(self._bounds)

    def expect_told_values(self) -> None:
        """Take one more table, after those of `functions`, whose values must be at most 0."""
        self._bounds.insert(len(self.functions), _bounds(-np.inf, 0))

    def excess(self, genomes: np.ndarray, tables: Tables) -> np.ndarray:
        """By how much each genome exceeds each finite bound, from the tables of `functions`."""
        if self._matrices:
            points = self.space.numbers(genomes)
            tables = tables + [_product(points, matrix) for matrix in self._matrices]
        if (widths := [table.shape[1] for table in tables]) != self._widths:
            self._lay_out(widths)
        values = tables[0] if len(tables) == 1 else np.concatenate(tables, axis=1)
        return values.take(self._columns, axis=1) * self._signs - self._limits  # type: ignore[no-any-return]

    def _lay_out(self, widths: list[int]) -> None:
        if self._widths:
            raise ValueError("a constraint must return equally many values for every point")
        low, high = np.hstack(list(map(_spread, self._bounds, widths, strict=True)))
        limits = np.array([-low, high]) + self.tolerance * (low == high)
        sides, self._columns = np.nonzero(limits < np.inf)
        self._signs, self._limits = 2.0 * sides - 1, limits[sides, self._columns]
        self._widths = widths

    def gaps(self, genomes: np.ndarray, curved: bool) -> np.ndarray:
        """How far each genome is from each linear equality and, if `curved`, each other one."""
        columns = [np.empty((len(genomes), 0))]
        for function, bounds in self._curves if curved else []:
            table = tabulate([function], self.space, genomes)[0]
            low, high = _spread(bounds, table.shape[1])
            columns.append((table - low)[:, low == high])
        for matrix, goal in self._planes:
            columns.append(_product(self.space.numbers(genomes), matrix) - goal)
        return np.hstack(columns)

    def has_equalities(self, curved: bool) -> bool:
        """Whether there are nonlinear ones, if `curved`, and otherwise linear ones."""
        return bool(self._curves if curved else self._planes)


def _product(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Unlike BLAS, this starts no threads."""
    return np.einsum("ij,kj->ik", points.astype(np.float64, copy=False), matrix)  # type: ignore[no-any-return]


def _spread(bounds: np.ndarray, width: int) -> np.ndarray:
    if bounds.shape[1] not in (1, width):
        raise ValueError(f"a constraint has {bounds.shape[1]} bounds, but {width} values")
    return np.broadcast_to(bounds, (2, width))


def _function(
    given: Any, args: tuple[Any, ...]
) -> tuple[Callable[..., Any], tuple[Any, ...], Any, Any]:
    """A function, its further arguments, and the bounds of its values."""
    if isinstance(given, Mapping) and given.get("type") in ("eq", "ineq") and "fun" in given:
        return given["fun"], tuple(given.get("args", ())), 0, 0 if given["type"] == "eq" else np.inf
    if callable(given):
        return given, with_args(given, args), -np.inf, 0
    if callable(getattr(given, "fun", None)):
        return given.fun, with_args(given.fun, args), given.lb, given.ub
    raise TypeError(
        "a constraint must be a function whose values are at most 0, or SciPy's LinearConstraint, "
        f"NonlinearConstraint or dict with a type and a fun; not {given!r:.80}"
    )


def _matrix(given: Any, space: Space) -> np.ndarray:
    matrix = np.array(given.toarray() if hasattr(given, "toarray") else given, np.float64, ndmin=2)
    n = space.numbers(space.sample(np.random.default_rng(0), 1)).shape[1]
    if matrix.shape[1:] != (n,) or not np.isfinite(matrix).all():
        raise ValueError(
            f"a LinearConstraint needs a finite number for each of {n} variables in each row; "
            f"its matrix has shape {matrix.shape}"
        )
    return matrix


def _bounds(low: Any, high: Any) -> np.ndarray:
    bounds = np.array(np.broadcast_arrays(np.ravel(low), np.ravel(high)), np.float64)
    if not ((bounds[0] <= bounds[1]) & (bounds[0] < np.inf) & (bounds[1] > -np.inf)).all():
        raise ValueError(f"no value lies between a constraint's lb={low} and ub={high}")
    return bounds
