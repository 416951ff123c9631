"""The steps of `kernels` on the NumPy reference. They make the same draws."""

from collections.abc import Callable

import numpy as np

from fastga.ga import codes
from fastga.ga.populations.base import Step, Summary, summarise_in_numpy
from fastga.ga.populations.genetic.population import GeneticPopulation
from fastga.ops.permutation_rows import CX, PMX
from fastga.reference import genes, permutation, selection
from fastga.reference.random import below, draw, unit


class ReferencePopulation(GeneticPopulation):
    def _built_in_steps(self) -> tuple[Step, Step, Step, Callable[[], Summary]]:
        return self._select, self._cross, self._mutate, self._survive

    def _select(self, key: int) -> None:
        kind, k, size = self._selection, self._rules.selection_size, self.size
        count = size * (k if kind == codes.TOURNAMENT else 1)
        bits = draw(draw(key, codes.SELECTING), np.arange(count))
        if kind == codes.PAIRING:
            self._picks[:] = selection.pairing(unit(bits))
        elif kind == codes.ROULETTE:
            self._picks[:] = selection.spin(self.costs, self._maximize, unit(bits))
        elif kind == codes.TOP:
            self._picks[:] = np.flatnonzero(selection.mark_best(self.costs, k))[below(bits, k)]
        else:
            self._picks[:] = selection.contest(self.costs, below(bits, size).reshape(size, k))

    def _cross(self, key: int) -> None:
        (shares, kinds), cuts = self._crossovers, self._rules.cuts
        streams = draw(draw(key, codes.CROSSING), np.arange(self.size // 2))
        self._crossed[:] = shares.searchsorted(unit(draw(streams, 0)), "right")
        self.children[:] = self.parents[self._picks]
        a, b = self.children[::2], self.children[1::2]
        for operator, kind in enumerate(kinds.tolist()):
            if kind != codes.UNCHANGED and len(rows := np.flatnonzero(self._crossed == operator)):
                a[rows], b[rows] = _children(kind, a[rows], b[rows], streams[rows], cuts)

    def _mutate(self, key: int) -> None:
        (shares, kinds), gaps, n = self._mutations, self._gaps, self.space.genes
        streams = draw(draw(key, codes.MUTATING), np.arange(self.size))
        self._mutated[:] = shares.searchsorted(unit(draw(streams, 0)), "right")
        if not len(gaps):
            self._mutated[self._crossed.repeat(2) != len(self._rules.crossover)] = codes.UNCHANGED
        for operator in np.flatnonzero(kinds != codes.UNCHANGED):
            rows = np.flatnonzero(self._mutated == operator)
            sites = np.full(len(rows), -1)
            for turn in range(n if len(gaps) else 1):  # each row's next mutation, all rows at once
                bits = draw(streams[rows], 1 + 2 * turn)
                sites += 1 + (
                    gaps.searchsorted(unit(bits), "right") if len(gaps) else below(bits, n)
                )
                rows, sites = rows[sites < n], sites[sites < n]
                if not len(rows):
                    break
                bits = draw(streams[rows], 2 + 2 * turn)
                self.children[rows] = self._mutants(kinds[operator], rows, sites, bits)

    def _mutants(
        self, kind: int, rows: np.ndarray, sites: np.ndarray, bits: np.ndarray
    ) -> np.ndarray:
        genomes, n = self.children[rows], self.space.genes
        if kind == codes.FLIP:
            return genomes ^ (sites[:, None] == np.arange(n))
        if kind == codes.STEP:
            moves = self._rules.step * (2 * unit(bits) - 1)
            return genes.stepped(genomes, sites, moves, self.space.limits)
        operator = permutation.swap if kind == codes.SWAP else permutation.invert
        return operator(genomes, _two_sites(sites, bits, n))

    def _survive(self) -> Summary:
        if self._elite == codes.COMPETE:
            arriving, staying = selection.mark_best(self.all_costs, self.size).reshape(2, -1)
        else:
            arriving = selection.mark_best(self.child_costs, self.size - self._elite)
            staying = selection.mark_best(self.costs, self._elite)
        self.parents[~staying] = self.children[arriving]
        self.costs[~staying] = self.child_costs[arriving]
        return summarise_in_numpy(self.costs)


def _two_sites(first: np.ndarray, bits: np.ndarray, n: int) -> np.ndarray:
    other = (first + 1 + below(bits, n - 1)) % n
    return np.column_stack([np.minimum(first, other), np.maximum(first, other)])


def _children(
    kind: int, a: np.ndarray, b: np.ndarray, streams: np.ndarray, cuts: int
) -> genes.Children:
    n = a.shape[1]
    if kind == CX:
        return permutation.cx(a, b)
    if kind == codes.ARITHMETIC:
        return genes.arithmetic(a, b, unit(draw(streams, 1)))
    if kind == codes.UNIFORM:
        words = draw(streams[:, None], np.arange(1, (n + 63) // 64 + 1)).astype("<u8")
        return genes.uniform(a, b, np.unpackbits(words.view(np.uint8), 1, n, "little").view(bool))
    if kind in (codes.ONE_CUT, codes.MULTI_CUT):
        bits = draw(streams[:, None], 1 + np.arange(1 if kind == codes.ONE_CUT else cuts))
        return genes.multi_cut(a, b, 1 + below(bits, n - 1))
    segments = _two_sites(below(draw(streams, 1), n), draw(streams, 2), n)
    return (permutation.pmx if kind == PMX else permutation.ox)(a, b, segments)
