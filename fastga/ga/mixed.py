"""Choices, and dicts of spaces. Both are searched as a box of floating-point genes.

A whole number or a choice is its gene, rounded. A permutation is the order of its genes (random
keys; Bean 1994).
"""

from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Real as Number
from typing import Any

import numpy as np

from fastga.ga.spaces import UNORDERED, WHOLE, Permutation, Real, Space

type SpaceLike = Space | Mapping[str, Any]


def as_space(space: SpaceLike, name: str = "space") -> Space:
    if isinstance(space, Mapping):
        return Mixed(space)
    if not isinstance(space, Space):
        raise TypeError(
            f"{name} must be fastga.Real(bounds), Integer(bounds), Binary(n), Permutation(n), "
            f"Choice(values) or a dict of these, not {type(space).__name__}"
        )
    return space


class _Relaxed(Space):
    dtype = np.float64
    direct = numeric = False

    def __init__(self, limits: np.ndarray, kinds: np.ndarray) -> None:
        super().__init__(len(kinds))
        self._box = box = Real(limits.T)
        self.limits, self.kinds = box.limits, kinds
        self.wide, self.resolution = box.wide, box.resolution
        self.crossovers, self.mutations = box.crossovers, box.mutations

    def sample(self, rng: np.random.Generator, size: int) -> np.ndarray:
        return self._box.sample(rng, size)

    def sample_multiscale(self, rng: np.random.Generator, size: int) -> np.ndarray:
        scaled = self._box.sample_multiscale(rng, size)
        return np.where(self.kinds == UNORDERED, self.sample(rng, size), scaled)

    def _as_genomes(self, name: str, rows: np.ndarray) -> np.ndarray:
        return self._box.check(name, rows)


def _widened(limits: np.ndarray) -> np.ndarray:
    """Limits within which each whole number has an equal share."""
    return limits + np.array([[-0.5], [0.5]]) * (limits[0] < limits[1])  # type: ignore[no-any-return]


class Choice(_Relaxed):
    """One of some values, which may be any objects and have no order.

    >>> from fastga import minimize
    >>> minimize(len, Choice(["three", "four", "two"]), seed=1).x
    'two'
    """

    def __init__(self, values: Iterable[Any]) -> None:
        if isinstance(values, str | bytes | Set) or not isinstance(values, Iterable):
            raise TypeError(f"Choice takes a list of values, not a {type(values).__name__}")
        self.values = list(values)
        if not self.values:
            raise ValueError("Choice needs at least one value")
        super().__init__(_widened(np.array([[0], [len(self.values) - 1]])), np.array([UNORDERED]))
        self._objects = np.fromiter(self.values, object)
        alike = any(all(isinstance(v, kind) for v in self.values) for kind in (Number, str))
        self._array = np.array(self.values) if alike else self._objects
        # Another object's repr may hold its address, which differs from process to process.
        self.identity = tuple(v if isinstance(v, Number | str) else None for v in self.values)

    def __repr__(self) -> str:
        return f"Choice({self.values!r:.60})"

    def canonical(self, genomes: np.ndarray) -> np.ndarray:
        return np.rint(genomes).clip(0, len(self.values) - 1).astype(np.int64)

    def decode(self, genomes: np.ndarray) -> Any:
        chosen = self._objects[self.canonical(genomes)]
        return chosen[0] if genomes.ndim == 1 else chosen[:, 0].tolist()

    def columns(self, genomes: np.ndarray) -> np.ndarray:
        return self._array[self.canonical(genomes)[:, 0]]

    def records(self, genomes: np.ndarray) -> np.ndarray:
        if self._array.dtype == object:
            raise TypeError(f"for an @njit function, {self} must hold only numbers or only strings")
        return self.columns(genomes)

    def numbers(self, genomes: np.ndarray) -> np.ndarray:
        if self._array.dtype.kind not in "biuf":
            raise TypeError(f"a LinearConstraint cannot multiply {self}; use a function")
        return self.columns(genomes)[:, None]

    def encode(self, name: str, points: Any) -> np.ndarray:
        listed = points if isinstance(points, list | np.ndarray) else [points]
        return np.array([[self._position(name, point)] for point in listed], np.float64)

    def _position(self, name: str, point: Any) -> int:
        tests: tuple[Callable[[Any], bool], ...] = (
            lambda value: value is point,
            lambda value: np.array_equal(np.asarray(value, object), np.asarray(point, object)),
        )
        for test in tests:
            for position, value in enumerate(self.values):
                if test(value):
                    return position
        raise ValueError(f"{name} holds {point!r:.60}, which is not in {self}")


class _Member:
    """A space of a dict, and the way between its own genomes and floating-point genes."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._keys, self._floats = isinstance(space, Permutation), space.dtype is np.float64
        unit = np.tile([[0.0], [1.0]], space.genes)
        if self._floats:
            self.limits, self.kinds = space.limits, space.kinds
        elif self._keys:
            self.limits, self.kinds = unit, np.full(space.genes, UNORDERED)
        else:
            self._ends = space.limits if space.dtype is np.int64 else unit
            self.limits, self.kinds = _widened(self._ends), np.full(space.genes, WHOLE)

    def genomes(self, genes: np.ndarray) -> np.ndarray:
        if self._floats:
            return genes
        whole = genes.argsort(kind="stable") if self._keys else np.rint(genes).clip(*self._ends)
        return whole.astype(self.space.dtype)

    def genes(self, genomes: np.ndarray) -> np.ndarray:
        return (genomes.argsort() + 0.5) / self.space.n if self._keys else genomes


class Mixed(_Relaxed):
    """A dict of spaces. A point is a dict with the same keys."""

    def __init__(self, spaces: Mapping[str, Any]) -> None:
        if not spaces or not all(isinstance(key, str) and key for key in spaces):
            raise ValueError("a dict of spaces needs at least one, and strings as its keys")
        self.spaces = {key: as_space(space, f"space[{key!r}]") for key, space in spaces.items()}
        self._members = [_Member(space) for space in self.spaces.values()]
        limits = np.hstack([member.limits for member in self._members])
        super().__init__(limits, np.concatenate([member.kinds for member in self._members]))
        ends = np.cumsum([0, *(space.genes for space in self.spaces.values())]).tolist()
        self._slices = list(map(slice, ends, ends[1:], strict=False))
        self.identity = tuple(
            (key, type(space).__name__, space.limits.tolist(), space.genes, space.identity)
            for key, space in self.spaces.items()
        )

    def __repr__(self) -> str:
        return repr(self.spaces)

    def _each(self, form: str, genomes: np.ndarray) -> dict[str, Any]:
        """What the method named `form` makes of each space's share of the genomes."""
        return {
            key: getattr(member.space, form)(member.genomes(genomes[:, genes]))
            for key, member, genes in zip(self.spaces, self._members, self._slices, strict=True)
        }

    def decode(self, genomes: np.ndarray) -> Any:
        values = self._each("decode", np.atleast_2d(genomes)).values()
        points = [dict(zip(self.spaces, row, strict=True)) for row in zip(*values, strict=True)]
        return points[0] if genomes.ndim == 1 else points

    def columns(self, genomes: np.ndarray) -> dict[str, Any]:
        return self._each("columns", genomes)

    def records(self, genomes: np.ndarray) -> np.ndarray:
        fields = self._each("records", genomes)
        layout = [(key, field.dtype, field.shape[1:]) for key, field in fields.items()]
        records = np.empty(len(genomes), np.dtype(layout, align=True))
        for key, field in fields.items():
            records[key] = field
        return records

    def numbers(self, genomes: np.ndarray) -> np.ndarray:
        return np.hstack(list(self._each("numbers", genomes).values()))

    def canonical(self, genomes: np.ndarray) -> np.ndarray:
        return np.hstack(list(self._each("canonical", genomes).values()))

    def encode(self, name: str, points: Any) -> np.ndarray:
        listed = [points] if isinstance(points, Mapping) else points
        try:
            values = [[point[key] for point in listed] for key in self.spaces]
        except KeyError, IndexError, TypeError, ValueError:
            raise ValueError(f"{name} must hold dicts with the keys {list(self.spaces)}") from None
        genes = []
        for key, member, column in zip(self.spaces, self._members, values, strict=True):
            rows = [np.atleast_1d(value) for value in column] if member.space.numeric else column
            genes.append(member.genes(member.space.encode(f"{name}[{key!r}]", rows)))
        return np.hstack(genes, dtype=np.float64)
