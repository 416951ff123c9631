"""The operators and rates of a genetic algorithm, checked against a space and given defaults."""

from collections.abc import Callable, Mapping
from typing import Any

from fastga.checks import choice, number, whole
from fastga.ga.codes import SELECTIONS
from fastga.ga.spaces import Permutation, Space

type Operator = str | Callable[..., Any]
type Mix = dict[Operator, float]

MAX_CUTS = MAX_ENTRANTS = 10_000


class Operators:
    def __init__(self, space: Space, size: int, given: dict[str, Any]) -> None:
        get = given.get
        survival = get("survival", "replace" if get("elitism") else "compete")
        self.survival = choice("survival", survival, ("compete", "replace"))
        replacing, elitism = survival == "replace", get("elitism", 0)
        elitism = int(elitism) if isinstance(elitism, bool) else elitism
        self.elitism = whole("elitism", elitism, 0, size - 1)

        self.selection: Operator = get("selection", "tournament" if replacing else "pairing")
        if not callable(self.selection):
            choice("selection", self.selection, SELECTIONS)
        usual, most = (size // 2, size) if self.selection == "top" else (3, MAX_ENTRANTS)
        self.selection_size = whole("selection_size", get("selection_size", usual), 1, most)

        self.crossover = _mix("crossover", given, space.crossovers, space)
        self.crossover_rate = number("crossover_rate", get("crossover_rate", 0.7), 0, 1)
        self.cuts = whole("cuts", get("cuts", 2), 1, MAX_CUTS)

        self.mutation = _mix("mutation", given, space.mutations, space)
        # With no rate, each child that was not crossed is mutated once.
        rate = get("mutation_rate", _one_gene(space) if replacing else None)
        self.mutation_rate = None if rate is None else number("mutation_rate", rate, 0, 1)
        self.step = number("step", get("step", 0.1), 0, 1)


def tuned_options(space: Space) -> dict[str, Any]:
    """What sets the "genetic" method apart from the "classic" one, besides its restarts."""
    if isinstance(space, Permutation):
        mixes = {"crossover": {"ox": 1, "pmx": 1}, "mutation": {"inversion": 1, "swap": 1}}
        return {**mixes, "crossover_rate": 0.3}
    return {"crossover": {"uniform": 2, "multi_cut": 1}, "mutation_rate": _one_gene(space)}


def _one_gene(space: Space) -> float:
    """The mutation rate that changes one gene of a genome, on average."""
    return 1 / max(2, space.genes)


def _mix(role: str, given: dict[str, Any], fitting: tuple[str, ...], space: Space) -> Mix:
    chosen = given.get(role, fitting[0])
    weighted = list(chosen.items()) if isinstance(chosen, Mapping) else [(chosen, 1)]
    for operator, _ in weighted:
        if not callable(operator) and (not isinstance(operator, str) or operator not in fitting):
            raise ValueError(
                f"the {role} {operator!r} does not fit {space}; use {', '.join(fitting)}, "
                "a function, or a dict that gives several of them weights"
            )
        if operator == "differential":
            raise ValueError("differential evolution is a method, not an operator of a mix")
    mix = {key: number(f"a weight of {role}", value, 0, 1e100) for key, value in weighted}
    if not any(mix.values()):
        raise ValueError(f"{role} needs an operator with a weight above 0")
    return mix
