"""The operators and rates of a genetic algorithm, checked against a space and given defaults."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from fastga.checks import choice, number, whole
from fastga.ga.codes import SELECTIONS
from fastga.ga.spaces import Permutation, Space

Operator = str | Callable[..., Any]
Mix = dict[Operator, float]

MAX_CUTS = MAX_ENTRANTS = 10_000


@dataclass(frozen=True)
class Operators:
    selection: Operator
    selection_size: int
    survival: str
    elitism: int
    crossover: Mix
    crossover_rate: float
    cuts: int
    mutation: Mix
    mutation_rate: float | None  # None: one mutation for each child that was not crossed
    step: float

    @classmethod
    def of(cls, space: Space, size: int, given: dict[str, Any]) -> Self:
        get = given.get
        survival = get("survival", "replace" if get("elitism") else "compete")
        replacing = choice("survival", survival, ("compete", "replace")) == "replace"
        selection = get("selection", "tournament" if replacing else "pairing")
        if not callable(selection):
            choice("selection", selection, SELECTIONS)
        usual, most = (size // 2, size) if selection == "top" else (3, MAX_ENTRANTS)
        rate = get("mutation_rate", _one_gene(space) if replacing else None)
        elitism = get("elitism", 0)
        return cls(
            selection,
            whole("selection_size", get("selection_size", usual), 1, most),
            survival,
            whole("elitism", int(elitism) if isinstance(elitism, bool) else elitism, 0, size - 1),
            _mix("crossover", get("crossover", space.crossovers[0]), space.crossovers, space),
            number("crossover_rate", get("crossover_rate", 0.7), 0, 1),
            whole("cuts", get("cuts", 2), 1, MAX_CUTS),
            _mix("mutation", get("mutation", space.mutations[0]), space.mutations, space),
            None if rate is None else number("mutation_rate", rate, 0, 1),
            number("step", get("step", 0.1), 0, 1),
        )


def tuned_options(space: Space) -> dict[str, Any]:
    """What sets the "genetic" method apart from the "classic" one, besides its restarts."""
    if isinstance(space, Permutation):
        mixes = {"crossover": {"ox": 1, "pmx": 1}, "mutation": {"inversion": 1, "swap": 1}}
        return {**mixes, "crossover_rate": 0.3}
    return {"crossover": {"uniform": 2, "multi_cut": 1}, "mutation_rate": _one_gene(space)}


def _one_gene(space: Space) -> float:
    """The mutation rate that changes one gene of a genome, on average."""
    return 1 / max(2, space.genes)


def _mix(role: str, chosen: Any, fitting: tuple[str, ...], space: Space) -> Mix:
    weights = dict(chosen) if isinstance(chosen, Mapping) else None
    for operator in [chosen] if weights is None else weights:
        if not callable(operator) and (not isinstance(operator, str) or operator not in fitting):
            raise ValueError(
                f"the {role} {operator!r} does not fit {space}; use {', '.join(fitting)}, "
                "a function, or a dict that gives several of them weights"
            )
        if operator == "differential":
            raise ValueError("differential evolution is a method, not an operator of a mix")
    if weights is None:
        return {chosen: 1.0}
    mix = {key: number(f"a weight of {role}", value, 0, 1e100) for key, value in weights.items()}
    if not any(mix.values()):
        raise ValueError(f"{role} needs an operator with a weight above 0")
    return mix
