"""A search whose loop belongs to the user."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from fastga.checks import whole
from fastga.ga import checkpoint
from fastga.ga.evolution import Evolution
from fastga.ga.fitness.cache import cache_for
from fastga.ga.fitness.objective import Tables, as_scores, as_table, tabulate
from fastga.ga.loop import REPORT_SECONDS, record
from fastga.ga.mixed import SpaceLike, as_space
from fastga.ga.optimize import check_names, those_of
from fastga.ga.populations.base import Population
from fastga.ga.result import OptimizeResult, result_of
from fastga.ga.scheme import Scheme, SchemeOptions
from fastga.ga.task import Task, TaskOptions, objective_signs
from fastga.run import Monitor


class Options(SchemeOptions, TaskOptions, total=False):
    pass


class Optimizer:
    """Ask for points, score them any way you like, and tell the scores.

    It takes the breeding options of `minimize`, and for the same seed it gives the same run. It can
    be copied or pickled at any point. With two or more `objectives` it gives the run of `pareto`.

    `constraints` are those of `minimize`, or the number of values that `tell` will be given for
    each point. With `cache=True`, `ask` leaves out the points that were told before.

    >>> from fastga import Real
    >>> optimizer = Optimizer(Real([(-5, 5)]), seed=1)
    >>> for _ in range(60):
    ...     points = optimizer.ask()
    ...     optimizer.tell((points[:, 0] - 2) ** 2)
    >>> optimizer.result().x.round(4).tolist()
    [2.0]
    """

    def __init__(
        self,
        space: SpaceLike,
        *,
        objectives: int = 1,
        constraints: Any = None,
        maximize: bool | Sequence[bool] = False,
        cache: bool = False,
        seed: int | None = None,
        **options: Unpack[Options],
    ) -> None:
        check_names(options, Options, "objectives", "constraints", "maximize", "cache", "seed")
        space, self._objectives = as_space(space), whole("objectives", objectives, 1)
        signs = objective_signs(maximize if np.ndim(maximize) else bool(maximize))
        if len(signs) not in (1, objectives):
            raise ValueError(f"maximize has {len(signs)} entries, but objectives={objectives}")
        self._monitor = Monitor(seed=seed, maximize=signs[0] < 0)
        counted = isinstance(constraints, int | np.integer)
        self._told = whole("constraints", constraints, 0) if counted else 0
        task = Task.of(
            space,
            signs if objectives > 1 else None,
            None if counted else constraints,
            self._monitor.threads,
            told=bool(self._told),
            **those_of(TaskOptions, options),
        )
        scheme = Scheme(space, task, **those_of(SchemeOptions, options))
        self._search = Evolution(scheme, self._monitor)
        self._cache = cache_for(space, bool(cache))
        self._asked = False
        self._offspring: Population | None = None
        self._unreported: list[float] = []
        self._due = 0.0

    def ask(self) -> Any:
        """The points to score next, one in each row. They stay the same until `tell`."""
        self._asked = True
        genomes = self._children().children
        return self._search.space.decode(
            genomes[self._cache.missing(genomes)[1]] if self._cache else genomes
        )

    def tell(self, scores: ArrayLike, constraints: ArrayLike | None = None) -> None:
        """Give the score of each row of the last `ask`. NaN marks a failure, and ranks last.

        Several objectives, and the values of `constraints`, have a row for each point.
        """
        if not self._asked:
            raise RuntimeError("each tell() needs an ask() before it")
        offspring = self._children()
        if self._cache:
            keys, new = self._cache.missing(offspring.children)
            tables = self._tables(offspring.children[new], scores, constraints) if new else []
            tables = self._cache.complete(keys, new, tables, len(new))[0]
        else:
            tables = self._tables(offspring.children, scores, constraints)
        self._unreported += self._search.accept(offspring, tables, offspring.size)
        self._asked, self._offspring = False, None
        if self._monitor.seconds >= self._due:
            self._report()

    def result(self) -> OptimizeResult:
        """The best point so far, with the population and the history."""
        if self._search.generation < 0:
            raise RuntimeError("there is no result before the first tell()")
        self._report()
        return result_of(
            self._search, self._monitor, None, self._cache.repeats if self._cache else 0
        )

    def __getstate__(self) -> dict[str, Any]:
        """A population's arrays share memory with its steps, which a plain copy would undo."""
        search, state = copy(self._search), None
        if search.generation >= 0:
            state = checkpoint.state_of(search)
            del search.population
        return vars(self) | {"_search": search, "_offspring": None, "state": state}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        state = fields.pop("state")
        vars(self).update(fields)
        if state:
            checkpoint.restore(state, self._search)

    def _tables(self, genomes: np.ndarray, scores: Any, constraints: Any) -> Tables:
        size, search = len(genomes), self._search
        if (constraints is None) == bool(self._told):
            raise ValueError("tell() takes constraints if, and only if, Optimizer got their number")
        tables = [
            as_scores(scores, size)
            if self._objectives == 1
            else _rows("scores", scores, size, self._objectives)
        ]
        if self._told:
            tables.append(_rows("constraints", constraints, size, self._told))
        functions = search.scheme.task.functions
        return tables + tabulate(functions, search.space, genomes) if functions else tables

    def _children(self) -> Population:
        self._offspring = self._offspring or self._search.breed()
        return self._offspring

    def _report(self) -> None:
        if self._unreported:
            record(self._search, self._monitor, np.reshape(self._unreported, (-1, 3)))
            self._unreported.clear()
        self._due = self._monitor.seconds + REPORT_SECONDS


def _rows(name: str, values: Any, size: int, width: int) -> np.ndarray:
    table = as_table(name, values, size)
    if table.shape[1] != width:
        raise ValueError(f"{name} must have {width} values for each point, not {table.shape[1]}")
    return table
