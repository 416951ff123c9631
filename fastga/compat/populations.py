"""What every plug-in needs around `fastga.ops`: random cuts, and costs that are given once."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastga import ops
from fastga.ops.arguments.costs import check_one_source

type Uniform = Callable[[Any], np.ndarray]  # the host's generator: a shape gives floats in [0, 1)


class Lengths:
    """`ops.tour_lengths` for one matrix or one set of points."""

    def __init__(
        self,
        matrix: ArrayLike | None = None,
        *,
        points: ArrayLike | None = None,
        metric: str = "euclidean",
    ) -> None:
        check_one_source(matrix, points, metric)
        costs = np.asarray(points if matrix is None else matrix)
        self.cities = len(costs)
        self._costs: dict[str, Any] = {"points" if matrix is None else "matrix": costs}
        self._metric = metric
        self.measure(np.arange(self.cities))  # bad costs fail here, not inside the host's loop

    def measure(self, tours: ArrayLike) -> Any:
        return ops.tour_lengths(whole_numbers(tours), metric=self._metric, **self._costs)


def whole_numbers(genes: ArrayLike) -> np.ndarray:
    """Several hosts keep cities as floats or objects unless told otherwise."""
    array = np.asarray(genes)
    if array.dtype.kind not in "fO":
        return array
    with np.errstate(invalid="ignore"):
        cities = array.astype(np.int64)
    if (fractional := cities != array).any():
        raise ValueError(f"a tour must hold whole numbers, not {array[fractional][0]}")
    return cities


def cut(n: int, u: Any, v: Any) -> tuple[Any, Any]:
    """Two uniform draws, or arrays of them, as positions lo < hi; both 0 if there is one city."""
    i, j = u * n // 1, v * (n - 1) // 1
    j = (j + (j >= i)) % n
    gap = abs(i - j)  # gives the lesser and the greater of arrays and of plain floats alike
    return (i + j - gap) / 2, (i + j + gap) / 2


def random_cuts(tours: np.ndarray, uniform: Uniform) -> np.ndarray:
    """A pair of positions for each tour, every pair being as likely."""
    return np.array(cut(tours.shape[-1], *uniform((2, *tours.shape[:-1]))), np.int64).T


def cross(operator: Callable[..., Any], a: ArrayLike, b: ArrayLike, uniform: Uniform) -> Any:
    """The children of `ops.pmx`, `ops.ox` or `ops.cx`, at random cuts."""
    x, y = whole_numbers(a), whole_numbers(b)
    return ops.cx(x, y) if operator is ops.cx else operator(x, y, random_cuts(x, uniform))


def mutate(
    operator: Callable[..., Any], tours: np.ndarray, uniform: Uniform, rate: float = 1.0
) -> np.ndarray:
    """A population of the same type, in which each tour has had `ops.invert` or `ops.swap` with
    probability `rate`."""
    cuts = random_cuts(tours, uniform)
    cuts[uniform(len(tours)) >= rate] = 0  # from 0 to 0, neither changes anything
    return operator(whole_numbers(tours), cuts).astype(tours.dtype)
