"""Moving children on to the equality constraints, which breeding would all but never hit.

It is Newton's method with the shortest step. The slopes of a nonlinear equality come from finite
differences and then Broyden's updates, which costs calls of that constraint but none of the
objective (Chootinan and Chen 2006).
"""

import numpy as np

from fastga.ga.constraints import Constraints
from fastga.ga.descent import differences

ROUNDS = 12  # of stepping and clipping to the bounds, at most
MAX_EQUALITIES = 100  # a round costs their cube for each child


def projection_for(constraints: Constraints | None, descends: bool) -> Projection | None:
    """A search that `descends` reaches nonlinear equalities that way, with no uncounted calls."""
    if not constraints or not len(constraints.space.real_genes):
        return None
    curved = not descends and constraints.has_equalities(curved=True)
    wanted = curved or constraints.has_equalities(curved=False)
    return Projection(constraints, curved) if wanted else None


class Projection:
    """On to the linear equalities and, if `curved`, the nonlinear ones."""

    def __init__(self, constraints: Constraints, curved: bool) -> None:
        self._constraints, space = constraints, constraints.space
        self._genes = genes = space.real_genes
        self._low, self._high = space.limits[:, genes]
        self._curved = curved
        self._slopes = None  # if they are the same everywhere
        if not curved:
            ends = np.tile(space.limits[0], (3, 1))
            ends[1, genes], ends[2, genes] = self._high, (self._low + self._high) / 2
            numbers = space.numbers(ends)
            bend = abs(numbers[:2].mean(axis=0) - numbers[2])
            if (bend <= 1e-9 * np.ptp(numbers, axis=0)).all():  # no scale is logarithmic
                self._slopes = self._differentiate(ends[:1], (self._high - self._low)[None])

    def __call__(self, genomes: np.ndarray) -> None:
        constraints, genes = self._constraints, self._genes
        gaps = constraints.gaps(genomes, self._curved)
        if gaps.shape[1] > MAX_EQUALITIES:
            return
        x, span = genomes[:, genes], self._high - self._low
        if self._slopes is None:
            slopes = self._differentiate(genomes, differences(x, span, self._low, self._high))
        else:
            slopes = self._slopes.repeat(len(x), axis=0)
        freedom = np.tile((span / span.max()) ** 2, (len(x), 1))
        rows = np.arange(len(x))
        for _ in range(ROUNDS):
            usable = np.isfinite(slopes).all(axis=(1, 2)) & np.isfinite(gaps).all(axis=1)
            going = usable & (abs(gaps).max(axis=1) > constraints.tolerance / 2)
            if not going.any():
                return
            rows, x, gaps, slopes, freedom = (a[going] for a in (rows, x, gaps, slopes, freedom))
            with np.errstate(all="ignore"):
                free = x + np.nan_to_num(_step(slopes, freedom, gaps))
                moved = free.clip(self._low, self._high)
                freedom *= moved == free  # a gene that has met a bound stays there
                genomes[rows[:, None], genes], step = moved, moved - x
                expected = gaps + np.einsum("ikj,ij->ik", slopes, step)
                x, gaps = moved, constraints.gaps(genomes[rows], self._curved)
                along = step / (step * step).sum(axis=1, keepdims=True)
                slopes += (gaps - expected)[:, :, None] * along[:, None]

    def _differentiate(self, genomes: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """For each genome, a row of slopes for each equality."""
        here, columns = self._constraints.gaps(genomes, self._curved), []
        for gene, step in zip(self._genes, steps.T, strict=True):
            probes = genomes.copy()
            probes[:, gene] += step
            with np.errstate(all="ignore"):
                columns.append(
                    (self._constraints.gaps(probes, self._curved) - here) / step[:, None]
                )
        return np.stack(columns, axis=2)


def _step(slopes: np.ndarray, freedom: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    moves = slopes * freedom[:, None]
    system = np.einsum("ikj,ilj->ikl", moves, slopes)
    system += np.eye(gaps.shape[1]) * (1e-13 * system + 1e-100)  # equalities may be redundant
    return -(np.linalg.solve(system, gaps[..., None]) * moves).sum(axis=1)  # type: ignore[no-any-return]
