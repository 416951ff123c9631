"""The solvers of a comparison, from the ways in which a user can name them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fastga.comparison.kinds.base import Instance, Options
from fastga.comparison.peers.protocol import Peer

type Solver = Options | Peer | Callable[..., Any]
"""Options for fastga's own solver, another program or library, or a user's function."""

OURS = "fastga"  # its default solver, whatever is compared


def listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or callable(value) else list(value)


def name_solvers(kind: type[Instance], names: Sequence[str], solvers: Any) -> dict[str, Solver]:
    """By label: those that `names` lists, and then `solvers`."""
    pairs: list[tuple[str, Any]] = [(name, name) for name in names]
    if isinstance(solvers, Mapping):
        pairs += [(str(name), solver) for name, solver in solvers.items()]
    elif solvers is not None:
        pairs += [(_name(kind, solver), solver) for solver in listed(solvers)]
    named: dict[str, Solver] = {}
    for name, solver in pairs:
        if name in named:
            raise ValueError(f"two solvers are called {name!r}; a dict of solvers can name them")
        if not (isinstance(solver, str | Mapping) or callable(solver)):
            raise TypeError(f"a solver is a name, a dict of options or a function, not {solver!r}")
        named[name] = _look_up(kind, solver.lower()) if isinstance(solver, str) else solver
    if not named:
        raise ValueError("there are no solvers to compare")
    return named


def _look_up(kind: type[Instance], name: str) -> Solver:
    if name not in kind.peers:
        return {} if name == OURS else kind.options_of(name)
    kind.peers[name].require(name)
    return kind.peers[name]


def _name(kind: type[Instance], solver: Any) -> str:
    if isinstance(solver, Mapping):
        plain = "eax" if kind.measure == "length" else OURS
        return ", ".join(f"{option}={value}" for option, value in solver.items()) or plain
    return solver if isinstance(solver, str) else getattr(solver, "__name__", type(solver).__name__)
