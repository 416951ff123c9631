"""The solvers of a comparison, from the ways in which a user can name them."""

import inspect
import itertools
from collections.abc import Callable, Mapping
from typing import Any

from fastga.tsp.method import CLASSIC_CROSSOVERS as CROSSOVERS
from fastga.tsp.method import METHODS, choose_method

Solver = Mapping[str, Any] | Callable[..., Any]
"""Options for `fastga.solve`, or a user's function."""

MUTATIONS = ("swap", "inversion")
BACKENDS = ("numba", "numpy")
DEFAULT = "eax"
FOR_CLASSIC = ("crossover", "mutation", "population", "generations", "crossover_rate", "backend")
_WORDS = {
    **dict.fromkeys(CROSSOVERS, "crossover"),
    **dict.fromkeys(MUTATIONS, "mutation"),
    **dict.fromkeys(BACKENDS, "backend"),
}


def options_of(name: str) -> dict[str, Any]:
    """The options that a name such as "eax", "swap", "ox+inversion" or "pmx+swap+numpy" means."""
    words = name.lower().split("+")
    if name.lower() in METHODS:
        return {"method": name.lower()}
    options: dict[str, Any] = {_WORDS.get(word, ""): word for word in words}
    if "" in options or len(options) < len(words):
        raise ValueError(
            f"there is no solver {name!r}: give eax or classic, or join with + a crossover "
            f"({', '.join(CROSSOVERS)}), a mutation ({', '.join(MUTATIONS)}) and a back end "
            f"({', '.join(BACKENDS)})"
        )
    if "mutation" in options and "crossover" not in options:
        options["crossover_rate"] = 0.0
    return options | {"method": "classic"}


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or callable(value) else list(value)


def _grid(crossovers: Any, mutations: Any, backends: Any) -> list[str]:
    crossovers = CROSSOVERS if crossovers is None else _listed(crossovers)
    axes: list[Any] = [[crossover for crossover in crossovers if crossover != DEFAULT]]
    axes += [MUTATIONS if mutations is None else _listed(mutations)]
    axes += [] if backends is None else [_listed(backends)]
    return [*map("+".join, itertools.product(*axes)), *[DEFAULT] * (DEFAULT in crossovers)]


def _name(solver: Any) -> str:
    if isinstance(solver, Mapping):
        return ", ".join(f"{option}={value}" for option, value in solver.items()) or DEFAULT
    return solver if isinstance(solver, str) else getattr(solver, "__name__", type(solver).__name__)


def name_solvers(solvers: Any, *grid: Any) -> dict[str, Solver]:
    """By name: each combination of any (crossovers, mutations, backends), and then `solvers`."""
    pairs: list[tuple[str, Any]] = []
    if any(axis is not None for axis in grid):
        pairs += [(name, name) for name in _grid(*grid)]
    elif solvers is None:
        solvers = [*MUTATIONS, *_grid(*grid), DEFAULT]
    if isinstance(solvers, Mapping):
        pairs += [(str(name), solver) for name, solver in solvers.items()]
    elif solvers is not None:
        pairs += [(_name(solver), solver) for solver in _listed(solvers)]
    named: dict[str, Solver] = {}
    for name, solver in pairs:
        if name in named:
            raise ValueError(f"two solvers are called {name!r}; a dict of solvers can name them")
        if not (isinstance(solver, str | Mapping) or callable(solver)):
            raise TypeError(f"a solver is a name, a dict of options or a function, not {solver!r}")
        named[name] = options_of(solver) if isinstance(solver, str) else solver
    if not named:
        raise ValueError("there are no solvers to compare")
    return named


def with_shared(named: Mapping[str, Solver], shared: Mapping[str, Any]) -> dict[str, Solver]:
    """The solvers with the shared options. In a mix, FOR_CLASSIC ones do not reach EAX."""
    own = {name: options for name, options in named.items() if isinstance(options, Mapping)}
    methods = {name: choose_method({"method": shared.get("method"), **own[name]}) for name in own}
    common = {k: v for k, v in shared.items() if k not in FOR_CLASSIC}
    mixed = "classic" in methods.values()
    return dict(named) | {
        name: {**(common if mixed and methods[name] == DEFAULT else shared), **own[name]}
        for name in own
    }


def call(function: Callable[..., Any], problem: Any, **offered: Any) -> Any:
    """Call a user's solver with those of the offered options that it has a parameter for."""
    wanted = inspect.signature(function).parameters
    return function(problem, **{k: v for k, v in offered.items() if k in wanted and v is not None})
