"""What the loop of a comparison needs from a problem of any kind."""

import inspect
from abc import ABC, abstractmethod
from annotationlib import Format
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from fastga.comparison.gaps import Reference
from fastga.comparison.peers.protocol import Peer
from fastga.comparison.trials import Answer
from fastga.jit.compiling import clock
from fastga.jit.threads import available_cores
from fastga.run import History

type Options = Mapping[str, Any]


class Instance(ABC):
    """A checked problem. It runs solvers, and judges their solutions from its own data."""

    measure: ClassVar[str]
    """What a solution is judged by."""
    problem_options: ClassVar[Sequence[str]]
    """The options that change the problem, and so cannot differ between solvers."""
    peers: ClassVar[Mapping[str, Peer]]
    maximize = False
    problem: Any
    name: str
    """Its label, unless the user gives one."""

    @abstractmethod
    def __init__(self, source: Any, **options: Any) -> None: ...

    @property
    def identity(self) -> object:
        """All that a checkpoint's run must share with this instance."""
        return self.problem.identity

    @classmethod
    @abstractmethod
    def options_of(cls, name: str) -> dict[str, Any]:
        """The options that the name of one of fastga's own solvers stands for."""

    @classmethod
    @abstractmethod
    def default_solvers(cls, instances: Sequence[Any]) -> list[str]: ...

    @classmethod
    def share(cls, own: Mapping[str, Options], shared: Options) -> dict[str, Options]:
        """The options of each of fastga's own solvers, with those that all were given."""
        return {name: {**shared, **options} for name, options in own.items()}

    @classmethod
    @abstractmethod
    def warm_up(cls, instances: Sequence[Any], options: Options) -> None:
        """Report bad options before any long run, and keep first-use imports out of the times."""

    @abstractmethod
    def search(self, **options: Any) -> Any:
        """The result of fastga's own solver."""

    @abstractmethod
    def score(self, solution: Any) -> float:
        """The measure of a solution or a result. One that breaks a rule is a ValueError."""

    def best_known(self) -> float | None:
        return None

    def reference(self, wanted: str | None) -> Reference | None:
        """The optimum or a bound, worked out now: a "proof", a "bound", or whichever is quick."""
        return None

    def solve(self, options: Options) -> Answer:
        began = clock()
        result = self.search(**options)
        seconds = clock() - began
        if result.stop_reason == "interrupted":
            raise KeyboardInterrupt
        threads = options.get("threads") or available_cores()
        evaluations, bound = (getattr(result, name, None) for name in ("nfev", "bound"))
        proved = result.stop_reason == "optimal"
        return Answer(result, seconds, result.history, threads, evaluations, bound, proved)

    def run_peer(self, peer: Peer, offered: Options) -> Answer:
        return peer.run(self.problem, **wanted_by(peer.run, offered))

    def run_function(self, function: Callable[..., Any], offered: Options) -> Answer:
        return call(function, [self.problem], offered)


def wanted_by(function: Callable[..., Any], offered: Options) -> dict[str, Any]:
    """Those of the offered options that a function has a parameter for."""
    wanted = inspect.signature(function, annotation_format=Format.STRING).parameters
    return {name: value for name, value in offered.items() if name in wanted and value is not None}


def call(function: Callable[..., Any], arguments: Sequence[Any], offered: Options) -> Answer:
    """Run a user's solver."""
    options, began = wanted_by(function, offered), clock()
    solution = function(*arguments, **options)
    seconds, history = clock() - began, getattr(solution, "history", None)
    if getattr(solution, "stop_reason", None) == "interrupted":
        raise KeyboardInterrupt
    history = history if isinstance(history, History) else None
    return Answer(solution, seconds, history, options.get("threads"))
