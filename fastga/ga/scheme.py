"""The options that say how a search breeds, checked against a space and given defaults."""

import math
from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

import numpy as np

from fastga.checks import choice, whole
from fastga.ga.descent import MAX_VARIABLES
from fastga.ga.methods import choose_method, choose_pareto_method, free_variables
from fastga.ga.operators import Operator, Operators, tuned_options
from fastga.ga.spaces import Space
from fastga.ga.task import Task
from fastga.limits import require_memory

MAX_CELLS = 2**31  # genes in a population
MAX_DEFAULT_CELLS = 2**24  # genes in a population whose size the user did not give
# A restart enlarges the population, which helps on rugged functions. CMA-ES needs even sizes.
GROWTH = {"shade": 1.4, "cma_es": 2}
MAX_GROWTH = 24
HYBRID_CYCLE = ("cma_es", "cma_es", "shade")
FIRST_KINDS = {"hybrid": "shade", "differential": "shade", "memetic": "memetic"}
FIRST_KINDS |= {"genetic": "genetic", "classic": "genetic"}
FRUGAL = 200  # evaluations a gene; with no more than that, populations start small
# The usual and the frugal size. Fewer members converge sooner, and explore less.
SIZES = {"genetic": (100, 20), "memetic": (50, 8), "mixture": (48, 24)}
MAX_PARETO_SIZE = 2**22  # ranks must stay exact as floats


class SchemeOptions(TypedDict, total=False):
    method: str | None
    population: int | None
    initial_population: Any
    selection: Operator | None
    selection_size: int | None
    survival: str | None
    elitism: int | None
    crossover: Operator | Mapping[Operator, float] | None
    crossover_rate: float | None
    cuts: int | None
    mutation: Operator | Mapping[Operator, float] | None
    mutation_rate: float | None
    step: float | None
    restarts: bool | None
    backend: str | None


class Scheme:
    """If `frugal`, there are few evaluations to spend, and populations start small."""

    def __init__(
        self,
        space: Space,
        task: Task | None = None,
        frugal: bool = False,
        **options: Unpack[SchemeOptions],
    ) -> None:
        given: dict[str, Any] = {k: v for k, v in options.items() if v is not None}
        self.space, self.given, self.task = space, given, task or Task()
        self.frugal = frugal = frugal and "population" not in given
        if several := self.task.signs is not None:
            self.method, classic = choose_pareto_method(space, given)
            kind = "genetic" if classic else "mixture"
            mating = (
                {} if "selection" in given else {"selection": "tournament", "selection_size": 2}
            )
            defaults = tuned_options(space) | mating
        else:
            self.method = choose_method(space, given, frugal)
            kind = FIRST_KINDS[self.method]
            defaults = tuned_options(space) if self.method == "genetic" else {}
        self.restarts = bool(given.get("restarts", self.method != "classic" and not several))
        self.backend = choice("backend", given.get("backend", "numba"), ("numba", "numpy"))
        self.initial = np.empty((0, space.genes), space.dtype)  # they open the first population
        if "initial_population" in given:
            self.initial = space.encode("initial_population", given["initial_population"])

        usual = _usual_size(space, kind, frugal and self.method != "classic")
        most = MAX_PARETO_SIZE if several else MAX_CELLS
        size = _first_size(space, given.get("population"), len(self.initial), usual, most)
        self.operators = Operators(space, size, defaults | given) if kind == "genetic" else None
        self.grows = kind == "shade" and "population" not in given  # at each restart
        self.undersized = kind == "shade" and size < usual
        self.descends = kind == "shade" and bool(self.task.constraints or frugal)
        self.descends &= 0 < len(space.real_genes) <= MAX_VARIABLES
        # The kinds of population, which alternate from restart to restart, and each's first size.
        self.cycle: tuple[str, ...] = (kind,)
        self.sizes = {self.cycle[0]: size}
        self._largest = max(_largest_default(space), size)
        if self.method == "hybrid":
            # SHADE keeps the user's points until it has better ones. CMA-ES keeps no parents.
            self.cycle = (
                HYBRID_CYCLE[::-1] if len(self.initial) or self.task.constraints else HYBRID_CYCLE
            )
            # Twice the tutorial's size: slower on smooth functions, better on rugged ones.
            tutorial = round(4 + 3 * math.log(free_variables(space)))
            usual = tutorial // 2 * 2 if frugal else 2 * tutorial
            self.sizes["cma_es"] = usual if self.grows else size

    def population(self, number: int) -> tuple[str, int]:
        """The kind and the size of the population after `number` restarts."""
        rounds, turn = divmod(number, len(self.cycle))
        kind = self.cycle[turn]
        size = self.sizes[kind]
        if self.grows:
            earlier = rounds * self.cycle.count(kind) + self.cycle[:turn].count(kind)
            growth = min(GROWTH[kind] ** min(earlier, MAX_GROWTH), MAX_GROWTH)
            size = min(round(size * growth), self._largest)
        return kind, size


def _usual_size(space: Space, kind: str, frugal: bool) -> int:
    if kind == "shade":
        size = min(6 + 2 * space.n, round(12 * math.sqrt(space.n)))
        return max(8, size // 2) if frugal else size
    return SIZES[kind][frugal]


def _first_size(space: Space, asked: int | None, given: int, usual: int, most: int) -> int:
    """The size of the first population, which is even and holds the `given` genomes."""
    most = min(most, max(2, MAX_CELLS // space.genes))
    usual = min(usual, _largest_default(space), most)
    size = whole("population", max(usual, given) if asked is None else asked, 2, most)
    size += size % 2
    if given > size:
        raise ValueError(f"initial_population has {given} rows; population is {size}")
    gene = 3 * np.dtype(space.dtype).itemsize + 8 / (space.bits or 1)  # three copies, and decoded
    purpose = f"a population of {size:,} with {space.genes:,} genes each"
    require_memory(size * space.genes * gene, purpose)
    return size


def _largest_default(space: Space) -> int:
    return max(100, MAX_DEFAULT_CELLS // space.genes // 2 * 2)
