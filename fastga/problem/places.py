"""The cities of a problem, and how a user refers to them: by position or by name."""

import difflib
import itertools
import re
from collections.abc import Hashable, Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from fastga.ops.arguments.tours import permutation_fault
from fastga.problem.arrays import Names
from fastga.problem.columns import Table
from fastga.problem.labels import label_key
from fastga.text import one_line

_SHARED = -1  # stands for the position of a name that several cities have
_MOST_COMPARED = 20_000  # names, in search of a misspelling
WHOLE_NUMBER = re.compile(r"\s*([+-]?\d{1,99})(?:\.0*)?\s*")


@dataclass(frozen=True, eq=False)
class Position:
    """Says that a number, a tour or a list of pairs counts cities from 0, whatever their names."""

    value: Any


@dataclass(eq=False)
class Places:
    """The cities 0..count-1, and what is known of each."""

    count: int
    names: Names | None = None
    points: np.ndarray | None = None  # float64 (count, dimensions)
    table: Table | None = None
    metric: str | None = None  # how to read the points, whether or not it gives the costs

    def __post_init__(self) -> None:
        if self.names is not None and len(self.names) != self.count:
            raise ValueError(f"there are {len(self.names):,} names for {self.count:,} cities")

    def label(self, city: int) -> str:
        """How a message refers to a city."""
        return f"city {city} ({one_line(self.names[city])})" if self.names else f"city {city}"

    def find(self, city: Any, what: str) -> int:
        """The position of one city, given as the option `what`."""
        if isinstance(city, Position):
            return Places(self.count).find(city.value, what)
        if isinstance(city, bool | np.bool_) or not isinstance(city, Hashable):
            raise TypeError(f"{what} must be a city's position or name, not {city!r}")
        number: Any = city if isinstance(city, Real) else None
        if number is not None and 0 <= number < self.count and number == int(number):
            position = int(number)
            if self._by_number.get(position, position) != position:
                raise self._ambiguity(position, what)
            return position
        named = self._by_name.get(city) if number is None else self._by_number.get(number)
        if (named := self._by_name.get(city) if named is None else named) == _SHARED:
            names = enumerate(self.names or ())
            alike = [str(k) for k, name in names if name == city or str(name) == str(city)]
            raise ValueError(
                f"{what}: several cities are called {city!r}; "
                f"give its position, such as {' or '.join(alike[:5])}"
            )
        if named is not None:
            return named
        if number is not None:
            raise ValueError(
                f"{what}: there is no city {city}; positions run from 0 to {self.count - 1}"
            )
        raise ValueError(f"{what}: no city is called {city!r}{self._advice(str(city))}")

    def find_all(self, cities: Any, what: str) -> np.ndarray:
        """The positions of a sequence of cities."""
        values = cities = _sequence(cities, what)
        if isinstance(cities, list):
            kinds = set(map(type, cities))
            if kinds == {str}:
                found = np.array(list(map(self._by_name.get, cities)))
                if self._are_positions(found):
                    return found.astype(np.int32)
            values = np.array(cities if kinds <= {int, np.int32, np.int64} else [])
        if self._are_positions(values) and not (len(values) and self._by_number):
            return values.astype(np.int32)
        return np.array([self.find(city, what) for city in cities], np.int32)

    def tour(self, tour: Any) -> np.ndarray:
        """A new int32 array that has each city once."""
        if isinstance(tour, Position):
            return Places(self.count).tour(tour.value)
        cities, order = _sequence(tour, "tour"), None
        if self._keys and len(cities) and isinstance(cities[0], Real):
            order = self._read_numbers(cities)
        order = self.find_all(cities, "tour") if order is None else order
        if len(order) == self.count + 1 and order[0] == order[-1]:
            order = order[:-1]
        if fault := permutation_fault(order, self.count, self.label):
            raise ValueError(f"the tour {fault}")
        return order

    def _read_numbers(self, numbers: Any) -> np.ndarray | None:
        """A tour as all positions or as all names, whichever fits; None if neither does.

        Both fit only if the names are 0..n-1. An int32 array, the form in which fastga returns
        tours, is then positions.
        """
        positions = None
        with suppress(ValueError):
            positions = Places(self.count).find_all(numbers, "tour")
        is_int32 = getattr(numbers, "dtype", None) == np.int32
        if positions is not None and (is_int32 or 0 not in self._by_number):
            return positions
        if not all(map(self._by_number.__contains__, numbers)):
            return positions
        named = np.array(list(map(self._by_number.get, numbers)), np.int32)
        if positions is not None and (differ := positions != named).any():
            raise self._ambiguity(int(positions[differ.argmax()]), "tour")
        return None if _SHARED in named else named

    def _are_positions(self, values: np.ndarray) -> bool:
        # Seen as unsigned, a negative number is too large.
        whole = values.dtype.kind in "iu"
        return whole and int(values.astype(np.uint64).max(initial=0)) < self.count

    def _ambiguity(self, number: int, what: str) -> ValueError:
        named = self._by_number[number]
        name = str(number if named == _SHARED else self._keys[named])
        return ValueError(
            f"{what}: {number} is the name of one city and the position of another, "
            f"called {self._keys[number]!r}; give names as text, such as {name!r} (--by name), "
            "or positions in fastga.Position(...) (--by position)"
        )

    def _advice(self, unknown: str) -> str:
        if not self.names:
            return "; these cities have positions only"
        known = {label_key(name): name for name in self.names[:_MOST_COMPARED]}
        close = difflib.get_close_matches(label_key(unknown), known, 1)
        return f"; did you mean {known[close[0]]!r}?" if close else ""

    @property
    def _keys(self) -> Sequence[Hashable]:
        return self.names or ()

    @cached_property
    def _by_name(self) -> dict[Hashable, int]:
        """Each name's city. A name that is not text can be given as text too."""
        names = self._keys
        positions = dict(zip(names, itertools.count()))
        if len(positions) == len(names) and set(map(type, names)) <= {str}:
            return positions
        return _index((key, city) for city, name in enumerate(names) for key in {name, str(name)})

    @cached_property
    def _by_number(self) -> dict[Hashable, int]:
        """The city of each name that reads as a whole number: 7, 7.0, "7" or "007"."""
        matches = enumerate(map(WHOLE_NUMBER.fullmatch, map(str, self._keys)))
        return _index((int(match[1]), city) for city, match in matches if match)


def _index(entries: Iterable[tuple[Hashable, int]]) -> dict[Hashable, int]:
    cities: dict[Hashable, int] = {}
    for key, city in entries:
        cities[key] = _SHARED if key in cities else city
    return cities


def _sequence(cities: Any, what: str) -> Any:
    """A flat array or a list."""
    if isinstance(cities, np.ndarray):
        if cities.ndim != 1:
            raise ValueError(f"{what} must be a flat sequence, not of shape {cities.shape}")
        return cities
    if isinstance(cities, str | bytes | Set) or not np.iterable(cities):
        raise TypeError(f"{what} must be a sequence of cities, not {type(cities).__name__}")
    return cities if type(cities) is list else list(cities)
