"""A search whose loop belongs to the user."""

from copy import copy
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from fastga.ga import checkpoint
from fastga.ga.evolution import Evolution
from fastga.ga.fitness.objective import as_scores
from fastga.ga.loop import REPORT_SECONDS, record
from fastga.ga.optimize import check_names
from fastga.ga.populations.base import Population
from fastga.ga.result import OptimizeResult
from fastga.ga.scheme import Scheme, SchemeOptions
from fastga.ga.spaces import Space
from fastga.run import Monitor


class Optimizer:
    """Ask for points, score them any way you like, and tell the scores.

    It takes the breeding options of `minimize`, and for the same seed it gives the same run. It can
    be copied or pickled at any point.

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
        space: Space,
        *,
        maximize: bool = False,
        seed: int | None = None,
        **options: Unpack[SchemeOptions],
    ) -> None:
        check_names(options, SchemeOptions.__annotations__)
        self._monitor = Monitor(seed=seed, maximize=maximize)
        self._search = Evolution(Scheme(space, **options), self._monitor)
        self._asked = False
        self._offspring: Population | None = None
        self._unreported: list[float] = []
        self._due = 0.0

    def ask(self) -> np.ndarray:
        """The points to score next, one in each row. They stay the same until `tell`."""
        self._asked = True
        return self._search.space.decode(self._children().children)

    def tell(self, scores: ArrayLike) -> None:
        """Give the score of each row of the last `ask`. NaN marks a failure, and ranks last."""
        if not self._asked:
            raise RuntimeError("each tell() needs an ask() before it")
        offspring = self._children()
        checked = as_scores(scores, offspring.size)
        self._asked, self._offspring = False, None
        offspring.child_costs[:] = self._monitor.sign * checked
        self._unreported += self._search.accept(offspring, offspring.size)
        if self._monitor.seconds >= self._due:
            self._report()

    def result(self) -> OptimizeResult:
        """The best point so far, with the population and the history."""
        if self._search.generation < 0:
            raise RuntimeError("there is no result before the first tell()")
        self._report()
        return OptimizeResult.of(self._search, self._monitor, None)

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

    def _children(self) -> Population:
        self._offspring = self._offspring or self._search.breed()
        return self._offspring

    def _report(self) -> None:
        if self._unreported:
            record(self._search, self._monitor, np.reshape(self._unreported, (-1, 3)))
            self._unreported.clear()
        self._due = self._monitor.seconds + REPORT_SECONDS
