"""The options that say how a search breeds, checked against a space and given defaults."""

import math
from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from fastga.checks import choice, whole
from fastga.ga.methods import choose_method, free_variables
from fastga.ga.operators import Operator, Operators, tuned_options
from fastga.ga.spaces import Space
from fastga.limits import require_memory

MAX_CELLS = 2**31  # genes in a population
MAX_DEFAULT_CELLS = 2**24  # genes in a population whose size the user did not give
# A restart enlarges the population, which helps on rugged functions. CMA-ES needs even sizes.
GROWTH = {"shade": 1.4, "cma_es": 2}
MAX_GROWTH = 24
HYBRID_CYCLE = ("cma_es", "cma_es", "shade")


class SchemeOptions(TypedDict, total=False):
    method: str | None
    population: int | None
    initial_population: ArrayLike | None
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
    def __init__(self, space: Space, **options: Unpack[SchemeOptions]) -> None:
        if not isinstance(space, Space):
            raise TypeError(
                "space must be fastga.Real(bounds), Integer(bounds), Binary(n) or Permutation(n), "
                f"not {type(space).__name__}"
            )
        given: dict[str, Any] = {k: v for k, v in options.items() if v is not None}
        self.space, self.given, self.method = space, given, choose_method(space, given)
        self.restarts = bool(given.get("restarts", self.method != "classic"))
        self.backend = choice("backend", given.get("backend", "numba"), ("numba", "numpy"))
        self.initial = np.empty((0, space.genes), space.dtype)  # they open the first population
        if "initial_population" in given:
            self.initial = space.encode("initial_population", given["initial_population"])

        adaptive = self.method in ("hybrid", "differential")
        size = _first_size(space, given.get("population"), len(self.initial), adaptive)
        defaults = tuned_options(space) if self.method == "genetic" else {}
        self.operators = None if adaptive else Operators(space, size, defaults | given)
        self.grows = adaptive and "population" not in given  # at each restart
        # The kinds of population, which alternate from restart to restart, and each's first size.
        self.cycle: tuple[str, ...] = ("shade" if adaptive else "genetic",)
        self.sizes = {self.cycle[0]: size}
        self._largest = max(_largest_default(space), size)
        if self.method == "hybrid":
            # SHADE keeps the user's points until it has better ones. CMA-ES keeps no parents.
            self.cycle = HYBRID_CYCLE[::-1] if len(self.initial) else HYBRID_CYCLE
            # Twice the tutorial's size: slower on smooth functions, better on rugged ones.
            usual = 2 * round(4 + 3 * math.log(free_variables(space)))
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


def _first_size(space: Space, asked: int | None, given: int, adaptive: bool) -> int:
    """The size of the first population, which is even and holds the `given` genomes."""
    n, most = space.n, max(2, MAX_CELLS // space.genes)
    usual = min(6 + 2 * n, round(12 * math.sqrt(n))) if adaptive else 100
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
