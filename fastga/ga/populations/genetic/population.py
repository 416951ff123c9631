"""A population that breeds by selection, crossover and mutation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from fastga.ga import codes
from fastga.ga.operators import Mix, Operators
from fastga.ga.populations.base import Population, Step, Summary
from fastga.ga.populations.genetic import kernels
from fastga.ga.spaces import Permutation, Space


class GeneticPopulation(Population):
    def __init__(
        self, space: Space, size: int, rules: Operators, maximize: bool, threads: int
    ) -> None:
        super().__init__(space, np.empty((size, space.genes), space.dtype))
        n, rate = space.genes, rules.mutation_rate
        self.patience = max(100, (2 * n * n if isinstance(space, Permutation) else 20 * n) // size)
        self._rules, self._maximize, self._threads = rules, maximize, threads
        self._selection = codes.SELECTIONS.get(str(rules.selection), codes.UNCHANGED)
        self._crossovers = _coded(rules.crossover, codes.CROSSOVERS, rules.crossover_rate)
        self._mutations = _coded(rules.mutation, codes.MUTATIONS, 1.0)
        self._gaps = np.empty(0) if rate is None else 1 - np.full(n, 1 - rate).cumprod()
        self._elite = codes.COMPETE if rules.survival == "compete" else rules.elitism
        self._picks = np.empty(size, np.int64)
        # Which operator of its mix each pair, and each child, drew.
        self._crossed, self._mutated = np.empty(size // 2, np.int64), np.empty(size, np.int64)

        select, cross, mutate, self.survive = self._built_in_steps()
        if callable(rules.selection):
            select = partial(self._users_selection, rules.selection)
        self.steps = [select, cross]
        self._add_users(rules.crossover, self._users_crossover)
        if rate != 0:
            self.steps.append(mutate)
            self._add_users(rules.mutation, self._users_mutation)

    def _built_in_steps(self) -> tuple[Step, Step, Step, Callable[[], Summary]]:
        """Selection, crossover, mutation and survival."""
        size, n, rules = self.size, self.space.genes, self._rules
        workspace = np.empty(2 * size), np.empty((2, 2 * size), np.int64)
        if isinstance(self.space, Permutation):
            cross = partial(kernels.cross_tours, 2 * size * n, threads=self._threads)
        else:
            cuts, mask = np.empty(rules.cuts, np.int64), np.empty(n + 64, np.uint8)
            cross = partial(kernels.cross_genes, cuts, mask)
        selection = self._selection, rules.selection_size, self._maximize
        mutation = *self._mutations, self._gaps, rules.step, self.space.limits
        parents, children, crossed = self.parents, self.children, self._crossed
        return (
            partial(kernels.select, *selection, self.costs, *workspace, self._picks),
            partial(cross, parents, self._picks, *self._crossovers, crossed, children),
            partial(
                kernels.mutate, *mutation, crossed, len(rules.crossover), self._mutated, children
            ),
            partial(kernels.survive, self._elite, parents, children, self.all_costs, *workspace),
        )

    def _add_users(self, mix: Mix, apply: Callable[..., None]) -> None:
        self.steps += [partial(apply, own, i) for i, own in enumerate(mix) if callable(own)]

    def _users_selection(self, select: Callable[..., Any], key: int) -> None:
        rng = np.random.default_rng((key, codes.SELECTING))
        picks = np.asarray(select(self.costs * (-1 if self._maximize else 1), rng))
        if picks.shape != (self.size,) or picks.dtype.kind not in "iu":
            raise ValueError(f"selection must return {self.size} positions in the population")
        if picks.min() < 0 or picks.max() >= self.size:
            raise ValueError(f"selection must return positions in 0..{self.size - 1}")
        self._picks[:] = picks

    def _users_crossover(self, cross: Callable[..., Any], operator: int, key: int) -> None:
        rows = 2 * np.flatnonzero(self._crossed == operator)
        if len(rows):
            rng = np.random.default_rng((key, codes.CROSSING, operator))
            both = cross(self.children[rows], self.children[rows + 1], rng)
            if both is None or len(both) != 2:
                raise ValueError("crossover must return two arrays of children")
            self._take("crossover", rows, both[0])
            self._take("crossover", rows + 1, both[1])

    def _users_mutation(self, mutate: Callable[..., Any], operator: int, key: int) -> None:
        rows = np.flatnonzero(self._mutated == operator)
        if len(rows):
            rng = np.random.default_rng((key, codes.MUTATING, operator))
            self._take("mutation", rows, mutate(self.children[rows], rng))

    def _take(self, role: str, rows: np.ndarray, genomes: Any) -> None:
        shape = (len(rows), self.space.genes)
        if np.shape(genomes) != shape:
            raise ValueError(
                f"{role} must return genomes of shape {shape}, not {np.shape(genomes)}"
            )
        self.children[rows] = self.space.check(f"the {role}'s result", genomes)


def _coded(mix: Mix, names: dict[str, int], rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The cumulative chances of the operators, and their codes followed by that for none."""
    shares = np.cumsum(list(mix.values()))
    kinds = [names[operator] if isinstance(operator, str) else codes.UNCHANGED for operator in mix]
    return rate * (shares / shares[-1]), np.array([*kinds, codes.UNCHANGED], np.int64)
