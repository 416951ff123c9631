"""What a search ranges over, and how its points are stored as genomes."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastga.checks import whole
from fastga.ops.arguments.bounds import MAX_BITS, as_bounds, check_inside
from fastga.ops.arguments.genes import as_bits, as_genomes
from fastga.ops.arguments.tours import as_tours, check_permutations
from fastga.reference.genes import decoded

MAX_GENES = 2**31 - 2
WIDE = 1e3  # a wider range says nothing of the scale of a variable
_EXCHANGES = ("uniform", "one_cut", "multi_cut")
REAL, WHOLE, UNORDERED = range(3)  # what a floating-point gene stands for


class Space(ABC):
    n: int
    """The number of variables that the function gets."""
    genes: int
    """The length of a genome."""
    dtype: type[np.generic]
    """The type of a gene."""
    limits: np.ndarray = np.empty((2, 0))
    """The lower and the upper bounds of the variables as they are searched, as two rows."""
    kinds: np.ndarray = np.empty(0, np.int64)
    """What each gene stands for, if the genes are floating-point numbers."""
    bits: int | None = None
    direct = True
    """Whether a point is its genome, or the numbers that its bits code."""
    numeric = True
    """Whether a point is an array of numbers."""
    identity: tuple[object, ...] = ()
    """What tells this space from another of the same type and limits."""
    wide = False
    """Whether some variable's range is so large that it may stand for "unbounded"."""
    resolution: float | np.ndarray = 0.0
    """For each gene, a difference that is as good as none."""
    crossovers: tuple[str, ...]
    mutations: tuple[str, ...]
    """The operators that fit. The first is the default."""

    def __init__(self, n: int) -> None:
        self.n = self.genes = whole("n", n, 1, MAX_GENES)

    def __len__(self) -> int:
        return self.n

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.n})"

    @abstractmethod
    def sample(self, rng: np.random.Generator, size: int) -> np.ndarray:
        """Genomes drawn uniformly."""

    def sample_multiscale(self, rng: np.random.Generator, size: int) -> np.ndarray:
        """Genomes at log-uniform distances from zero, the centre, or the low or high corner."""
        return self.sample(rng, size)

    @abstractmethod
    def _as_genomes(self, name: str, rows: np.ndarray) -> np.ndarray: ...

    def check(self, name: str, genomes: ArrayLike) -> np.ndarray:
        """Genomes in their stored type, or an error that says what is wrong with them."""
        return self._as_genomes(name, _rows(name, genomes, self.genes))

    def encode(self, name: str, points: ArrayLike) -> np.ndarray:
        """The genomes of points such as the function gets."""
        return self.check(name, points)

    def decode(self, genomes: np.ndarray) -> Any:
        """New points for the function. Integers are int64, so that its sums do not overflow."""
        return genomes.astype(np.int64)

    def columns(self, genomes: np.ndarray) -> Any:
        """The points as a vectorized function gets them."""
        return self.decode(genomes)

    def records(self, genomes: np.ndarray) -> np.ndarray:
        """The points as an array whose items an `@njit` function can take."""
        return self.decode(genomes)  # type: ignore[no-any-return]

    def numbers(self, genomes: np.ndarray) -> np.ndarray:
        """The points as the rows that a linear constraint multiplies."""
        return self.decode(genomes)  # type: ignore[no-any-return]

    def canonical(self, genomes: np.ndarray) -> np.ndarray:
        """Rows that are equal exactly if the points are."""
        return genomes

    @property
    def real_genes(self) -> np.ndarray:
        """The positions of the genes that vary continuously. A discrete space has none."""
        genes = np.flatnonzero(self.kinds == REAL)
        return genes[self.limits[0, genes] < self.limits[1, genes]]


def _rows(name: str, values: ArrayLike, width: int) -> np.ndarray:
    rows = np.atleast_2d(as_genomes(name, values))
    if rows.shape[1] != width:
        raise ValueError(f"each row of {name} must hold {width} values, not {rows.shape[1]}")
    return rows


class Binary(Space):
    """Strings of `n` zeros and ones."""

    dtype = np.uint8
    crossovers, mutations = _EXCHANGES, ("flip",)

    def sample(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return rng.integers(2, size=(size, self.genes), dtype=np.uint8)

    def sample_multiscale(self, rng: np.random.Generator, size: int) -> np.ndarray:
        flips = rng.random((size, self.n)) < 0.5 * self.n ** -rng.random((size, 1))
        return flips ^ rng.integers(2, size=(size, 1), dtype=np.uint8)

    def _as_genomes(self, name: str, rows: np.ndarray) -> np.ndarray:
        return as_bits(name, rows)


class Permutation(Space):
    """The orders of 0..n-1."""

    dtype = np.int32
    crossovers, mutations = ("ox", "pmx", "cx"), ("inversion", "swap")

    def sample(self, rng: np.random.Generator, size: int) -> np.ndarray:
        tours = np.tile(np.arange(self.n, dtype=np.int32), (size, 1))
        return rng.permuted(tours, axis=1, out=tours)

    def _as_genomes(self, name: str, rows: np.ndarray) -> np.ndarray:
        tours = as_tours(name, rows)
        check_permutations(name, tours)
        return tours


class _Box(Space):
    def __init__(self, bounds: Any, integers: bool) -> None:
        self._bounds = self.limits = as_bounds(bounds, integers)
        super().__init__(self.limits.shape[1])
        self._measure()

    def _measure(self) -> None:
        self._span = self.limits[1] - self.limits[0]
        self.wide = self._span.max() > 100 * WIDE

    def sample_multiscale(self, rng: np.random.Generator, size: int) -> np.ndarray:
        low, high = self.limits
        anchors = np.array([np.clip(0, low, high), (low + high) / 2, low, high])
        anchors = anchors[rng.choice(4, size, p=[0.4, 0.2, 0.2, 0.2])]
        scales = np.maximum(self._span, WIDE) ** -rng.random((size, 1))
        points = anchors + scales * (rng.uniform(low, high, (size, self.n)) - anchors)
        points = points.round() if self.dtype is np.int64 else points
        return self._code("the sample", points.clip(low, high))

    def _code(self, name: str, rows: np.ndarray) -> np.ndarray:
        """The genomes of rows within `limits`."""
        return self.check(name, rows)

    @property
    def bounds(self) -> np.ndarray:
        """A (low, high) row for each variable."""
        return self._bounds.T.copy()

    def __repr__(self) -> str:
        pairs = [f"({low:g}, {high:g})" for low, high in self.bounds[:4]] + ["..."] * (self.n > 4)
        coding = (f", bits={self.bits}" if self.bits else "") + ", log=True" * (not self.direct)
        return f"{type(self).__name__}([{', '.join(pairs)}]{coding})"


class Integer(_Box):
    """Whole numbers, with a (low, high) pair for each variable. Both ends are included."""

    dtype = np.int64
    crossovers, mutations = (*_EXCHANGES, "differential"), ("step",)

    def __init__(self, bounds: Any) -> None:
        super().__init__(bounds, integers=True)

    def sample(self, rng: np.random.Generator, size: int) -> np.ndarray:
        low, high = self.limits.astype(np.int64)
        return rng.integers(low, high, (size, self.n), endpoint=True)

    def _as_genomes(self, name: str, rows: np.ndarray) -> np.ndarray:
        check_inside(name, rows, self.limits)
        genomes = rows.astype(np.int64)
        if (genomes != rows).any():
            row, i = np.argwhere(genomes != rows)[0]
            raise ValueError(f"variable {i} is {rows[row, i]} in row {row} of {name}, not whole")
        return genomes


class Real(_Box):
    """Real numbers, with a (low, high) pair for each variable.

    With `bits`, each variable is coded in that many binary genes, the most significant first.
    With `log=True` the logarithms are searched, so that each decade gets equal attention.
    """

    def __init__(self, bounds: Any, bits: int | None = None, *, log: bool = False) -> None:
        super().__init__(bounds, integers=False)
        if not isinstance(log, bool | np.bool_):
            raise TypeError(f"log must be True or False, not {log!r:.80}; a dict can mix the two")
        if log:
            if self.limits[0, i := self.limits[0].argmin()] <= 0:
                low, high = self.bounds[i]
                raise ValueError(f"log=True needs bounds above 0; variable {i} has ({low}, {high})")
            self.limits, self.direct, self.identity = np.log(self.limits), False, ("log",)
            self._measure()
        if bits is None:
            self.kinds = np.full(self.n, REAL)
            self.dtype, self.resolution = np.float64, 1e-18 * np.minimum(self._span, WIDE)
            self.crossovers, self.mutations = (*_EXCHANGES, "arithmetic", "differential"), ("step",)
        else:
            self.bits = whole("bits", bits, 1, MAX_BITS)
            self.genes, self.dtype = self.n * self.bits, Binary.dtype
            self.crossovers, self.mutations = Binary.crossovers, Binary.mutations

    def sample(self, rng: np.random.Generator, size: int) -> np.ndarray:
        if self.bits:
            return Binary(self.genes).sample(rng, size)
        low, high = self.limits
        points = rng.random((size, self.n))
        points *= high - low
        points += low
        return np.minimum(points, high, out=points)

    def _as_genomes(self, name: str, rows: np.ndarray) -> np.ndarray:
        if self.bits:
            return as_bits(name, rows)
        check_inside(name, rows, self.limits)
        return rows.astype(np.float64, copy=False)

    def encode(self, name: str, points: ArrayLike) -> np.ndarray:
        rows = _rows(name, points, self.n)
        check_inside(name, rows, self._bounds)
        return self._code(name, rows if self.direct else np.log(rows).clip(*self.limits))

    def _code(self, name: str, rows: np.ndarray) -> np.ndarray:
        if not self.bits:
            return rows.astype(np.float64, copy=False)
        low, high = self.limits
        shares = (rows - low) / np.where(high > low, high - low, 1.0)
        levels = np.rint(shares * (2**self.bits - 1)).astype(np.int64)
        digits = levels[:, :, None] >> np.arange(self.bits)[::-1] & 1
        return digits.reshape(len(rows), self.genes).astype(np.uint8)

    def decode(self, genomes: np.ndarray) -> np.ndarray:
        rows = decoded(genomes, self.limits) if self.bits else genomes.copy()
        return rows if self.direct else np.exp(rows).clip(*self._bounds)
