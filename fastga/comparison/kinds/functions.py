"""A user's functions in a comparison of optimisers."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from fastga import checks
from fastga.comparison.kinds.base import Instance, Options, call
from fastga.comparison.peers.optimisers import PEERS, Spent
from fastga.comparison.peers.protocol import Peer
from fastga.comparison.solvers import OURS
from fastga.comparison.trials import Answer, history_of
from fastga.ga import Real, maximize, minimize
from fastga.ga.constraints import Constraints
from fastga.ga.fitness.objective import Objective, tabulate
from fastga.ga.methods import METHODS, fitting_methods
from fastga.ga.mixed import as_space
from fastga.jit.compiling import clock

SLACK = 1e-9  # by which a constraint may be exceeded, as others' optima lie on either side of it


class Function(Instance):
    measure, peers = "score", PEERS
    problem_options = "space", "maximize", "args", "vectorized", "constraints", "equality_tolerance"

    def __init__(self, source: Any, **shared: Any) -> None:
        """`source` is a function, with its space and perhaps a dict of its own options."""
        func, *rest = source if isinstance(source, tuple) else (source,)
        if len(rest) > 2 or not all(isinstance(own, Mapping) for own in rest[1:]):
            raise TypeError("a problem is (function, space), or (function, space, options)")
        options = shared | dict(zip(["space"], rest, strict=False)) | dict(*rest[1:])
        for name in options:
            checks.choice("an option of a function", name, self.problem_options)
        self.problem, self.name = func, getattr(func, "__name__", type(func).__name__)
        self.space = as_space(options.pop("space", None))
        self.maximize = checks.flag("maximize", options.pop("maximize", False))
        self._options, args = options, options.get("args", ())
        args, vectorized = args if isinstance(args, tuple) else (args,), options.get("vectorized")
        self._objective = Objective(func, args, bool(vectorized))
        given, tolerance = options.get("constraints"), options.get("equality_tolerance")
        given = [] if given is None else given
        self.constraints = Constraints(given, self.space, tolerance, args, bool(vectorized))

    @property
    def identity(self) -> object:
        """A function's code does not show the data that it reads, so its values are added."""
        genomes = self.space.sample(np.random.default_rng(0), 2)
        functions, values = [self._objective, *self.constraints.functions], None
        with suppress(Exception):  # its runs will report that
            first, again = (tabulate(functions, self.space, genomes) for _ in range(2))
            steady = all(np.array_equal(a, b, True) for a, b in zip(first, again, strict=True))
            values = first if steady else None
        task = self._options, self.constraints.identity, self.maximize
        return self.problem, repr(self.space), genomes, task, values

    @classmethod
    def options_of(cls, name: str) -> dict[str, Any]:
        if name not in METHODS:
            known = ", ".join([OURS, *METHODS, *PEERS])
            raise ValueError(f"there is no solver {name!r} for functions: give {known}")
        return {"method": name}

    @classmethod
    def default_solvers(cls, instances: Sequence[Function]) -> list[str]:
        return [m for m in METHODS if all(m in fitting_methods(i.space) for i in instances)]

    @classmethod
    def warm_up(cls, instances: Sequence[Function], options: Options) -> None:
        """On a constant, since a call of the user's function may be dear."""
        easy = cls((lambda x: 0.0, instances[0].space))
        easy.solve({**options, "generations": 1, "callback": None, "executor": None})

    def search(self, **options: Any) -> Any:
        optimize = maximize if self.maximize else minimize
        return optimize(self.problem, self.space, **self._options, **options)

    def score(self, solution: Any) -> float:
        try:
            genomes = self.space.encode("x", [getattr(solution, "x", solution)])
        except (TypeError, ValueError) as error:
            raise ValueError(f"the solver gave no valid point: {error}") from None
        if not (violation := self.excess(genomes).max(initial=0)) <= SLACK:
            raise ValueError(f"the solver gave no feasible point: it is {violation:.3g} outside")
        score = float(tabulate([self._objective], self.space, genomes)[0][0])
        if not math.isfinite(score):
            raise ValueError(f"the solver gave a point whose score is {score}")
        return score

    def excess(self, genomes: np.ndarray) -> np.ndarray:
        """By how much one genome exceeds each bound of the constraints."""
        if not self.constraints:
            return np.empty(0)
        tables = tabulate(self.constraints.functions, self.space, genomes)
        return self.constraints.excess(genomes, tables)[0]

    def value(self, x: Any) -> float:
        return float(self._objective.at(self.space, x))

    def run_peer(self, peer: Peer, offered: Options) -> Answer:
        """It is stopped at its budget, and started afresh if it ends before that."""
        if not (isinstance(self.space, Real) and self.space.genes == len(self.space.bounds)):
            raise ValueError(f"this solver searches real variables only, not {self.space}")
        minimise = peer.run(self.space.bounds, self._limits if self.constraints else None)
        rng, watch = np.random.default_rng(offered["seed"]), _Watch(self, offered, strict=True)
        with suppress(Spent):
            minimise(watch, int(rng.integers(1, 2**31)))
            while watch.limited and watch.calls:
                minimise(watch, int(rng.integers(1, 2**31)))
        seconds = clock() - watch.began
        if watch.x is None:
            raise ValueError("the solver found no feasible point with a finite score")
        return Answer(watch.x, seconds, history_of(watch.trace), 1, watch.calls)

    def run_function(self, function: Callable[..., Any], offered: Options) -> Answer:
        watch = _Watch(self, offered, strict=False)
        offered = {**offered, "constraints": self._options.get("constraints")}
        offered["target"] = offered["target"] and watch.sign * offered["target"]
        answer = call(function, [watch, self.space], offered)
        return answer._replace(history=history_of(watch.trace), evaluations=watch.calls)

    def _limits(self, x: np.ndarray) -> np.ndarray:
        return self.excess(np.array(x, float, ndmin=2))


class _Watch:
    """The function as another solver gets it: of one point, and always to be minimised.

    It counts the calls and notes each improvement. If `strict`, it ends the run at its budget.
    """

    def __init__(self, function: Function, budget: Options, strict: bool) -> None:
        self._function, self._strict, self.sign = function, strict, -1 if function.maximize else 1
        self._seconds, self._most = (
            math.inf if budget[name] is None else budget[name]
            for name in ("time_limit", "evaluations")
        )
        self._target = -math.inf if budget["target"] is None else self.sign * budget["target"]
        self.limited = min(self._seconds, self._most) < math.inf
        self.calls, self.began, self._best = 0, clock(), math.inf
        self.trace: list[tuple[float, float]] = []
        self.x: Any = None

    def __call__(self, x: Any) -> float:
        if self._strict and self.calls:
            late = self.calls >= self._most or clock() - self.began > self._seconds
            if late or self._best <= self._target:
                raise Spent
        self.calls += 1
        cost = self.sign * self._function.value(x)
        if cost < self._best and self._is_feasible(x):
            self._best, self.x = cost, np.array(x) if self._strict else None
            self.trace.append((clock() - self.began, self.sign * cost))
        return cost

    def _is_feasible(self, x: Any) -> bool:
        try:
            genomes = self._function.space.encode("x", [x])
        except ValueError:  # some solvers try points outside the space
            return False
        return bool((self._function.excess(genomes) <= SLACK).all())
