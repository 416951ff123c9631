"""What a search is asked for, besides its space: the objectives, constraints and repair."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypedDict, Unpack

import numpy as np

from fastga.ga.constraints import Constraints, with_args
from fastga.ga.fitness.objective import Objective
from fastga.ga.fitness.repair import Repair
from fastga.ga.spaces import Space


class TaskOptions(TypedDict, total=False):
    equality_tolerance: float | None
    repair: Callable[..., Any] | None


@dataclass(frozen=True)
class Task:
    signs: np.ndarray | None = None
    """With several objectives, -1 if maximised and otherwise 1: for each, or for all."""
    constraints: Constraints | None = None
    repair: Repair | None = None

    @classmethod
    def of(
        cls,
        space: Space,
        signs: np.ndarray | None,
        constraints: Any,
        threads: int,
        args: tuple[Any, ...] = (),
        vectorized: bool = False,
        told: bool = False,
        **options: Unpack[TaskOptions],
    ) -> Self:
        """If `told`, values of further constraints will come with the scores."""
        given = [] if constraints is None else constraints
        checked = Constraints(given, space, options.get("equality_tolerance"), args, vectorized)
        if told:
            checked.expect_told_values()
        if (func := options.get("repair")) is not None and not callable(func):
            raise TypeError(f"repair must be a function, not {func!r}")
        repair = func and Repair(Objective(func, with_args(func, args), vectorized), space, threads)
        return cls(signs, checked if checked else None, repair)

    @property
    def functions(self) -> list[Objective]:
        """Those of the constraints."""
        return self.constraints.functions if self.constraints else []

    @property
    def identity(self) -> list[object]:
        """Nothing for one score alone, as in the first checkpoints."""
        parts: list[object] = [] if self.signs is None else ["objectives", self.signs]
        parts += self.constraints.identity if self.constraints else []
        return parts + ["repair"] * bool(self.repair)


def objective_signs(maximize: Any) -> np.ndarray:
    flags = np.array(maximize, ndmin=1)
    if flags.dtype != bool or flags.ndim != 1 or not flags.size:
        raise TypeError(
            f"maximize must be True, False, or one of them for each objective, not {maximize!r}"
        )
    return np.where(flags, -1.0, 1.0)
