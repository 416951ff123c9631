"""Costs in a SciPy sparse matrix. A pair that it does not store is forbidden."""

from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from fastga.checks import RowError, choice
from fastga.limits import MAX_EXACT, check_matrix_size, check_points_size
from fastga.problem.costs import Costs, MatrixCosts
from fastga.problem.lazy import LazyCosts
from fastga.problem.zeros import MEANINGS, one_way_question

_DENSE_CITIES = 2000  # so few are held as a full matrix, which takes 32 MB at most
_DENSE_SHARE = 0.25  # and so is a matrix this full, which takes no more memory that way


class SparseCosts(LazyCosts):
    kind = "sparse matrix"

    def __init__(self, roads: Any) -> None:
        self.roads, self._keys = roads, _keys(*arcs(roads)[:2], roads.shape[0])
        self.symmetric = is_symmetric(roads)
        self.integral = bool((roads.data == np.floor(roads.data)).all())
        self.negative = bool(roads.data.min(initial=0) < 0)

    @property
    def identity(self) -> tuple[object, ...]:
        return self._keys, self.roads.data

    @property
    def gaps(self) -> int:
        return self.roads.shape[0] * (self.roads.shape[0] - 1) - self.roads.nnz

    def price_some(self, origins: np.ndarray, destinations: np.ndarray, costs: np.ndarray) -> int:
        keys = _keys(origins, destinations, self.roads.shape[0])
        at = self._keys.searchsorted(keys)
        stored = self._keys.searchsorted(keys, "right") > at
        costs[:], costs[stored] = np.inf, self.roads.data[at[stored]]
        return len(costs)

    def take(self, cities: np.ndarray) -> Costs:
        part = self.roads[cities][:, cities]
        # Cities that share a row are at one place.
        rows = csr_array((np.ones(len(cities)), (np.arange(len(cities)), cities)))
        (a, b, costs), (same_a, same_b, _) = arcs(part), arcs(rows @ rows.T)
        pairs = np.append(a, same_a), np.append(b, same_b)
        matrix = coo_array((np.append(costs, np.zeros(len(same_a))), pairs), part.shape)
        return sparse_costs(matrix, "free", 1)


def sparse_costs(matrix: Any, zeros: str | None, threads: int | None) -> Costs:
    """A stored 0 is a cost, as in `scipy.sparse.csgraph`, unless `zeros` forbids it."""
    n, (a, b, costs) = matrix.shape[0], checked_arcs(matrix, "matrix")
    if zeros is None and n > 2 and is_triangle(a, b):
        raise one_way_question()
    if zeros is not None and choice("zeros", zeros, MEANINGS) == "forbidden":
        a, b, costs = a[costs != 0], b[costs != 0], costs[costs != 0]
    if zeros == "mirror":
        alone = ~np.isin(_keys(b, a, n), _keys(a, b, n))
        a, b, costs = np.append(a, b[alone]), np.append(b, a[alone]), np.append(costs, costs[alone])
    if n > _DENSE_CITIES and len(costs) < _DENSE_SHARE * n * n:
        return SparseCosts(cheapest_arcs(a, b, costs, n))
    check_matrix_size(n)
    dense = np.full((n, n), np.inf)
    dense[a, b] = costs
    np.fill_diagonal(dense, 0)
    return MatrixCosts(dense, "free", threads)


def arcs(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, columns and values of a CSR matrix."""
    rows = np.arange(matrix.shape[0], dtype=np.int32).repeat(np.diff(matrix.indptr))
    return rows, matrix.indices, matrix.data


def checked_arcs(matrix: Any, what: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The finite entries off the diagonal. Repeated entries are added up, as SciPy does."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise ValueError(f"{what} must be square and not empty, not of shape {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise TypeError(f"{what} must hold real numbers, not {matrix.dtype}")
    check_points_size(matrix.shape[0], 1)
    rows = csr_array(matrix, copy=True)
    rows.sum_duplicates()
    if matrix.format == "bsr":  # its blocks are padded with zeros that nobody stored
        rows.eliminate_zeros()
    a, b, values = arcs(rows)
    costs = values.astype(np.float64)
    if values.dtype.kind in "iu" and np.abs(costs).max(initial=0) >= MAX_EXACT:
        raise ValueError(f"a sparse {what} would round costs of 2**53 or more; scale them down")
    for i in np.flatnonzero((costs == -np.inf) & (a != b)):
        raise RowError(int(a[i]), f"the cost in column {b[i]} (from 0) is -inf")
    kept = np.isfinite(costs) & (a != b)
    return a[kept], b[kept], costs[kept]


def cheapest_arcs(a: np.ndarray, b: np.ndarray, costs: np.ndarray, n: int) -> Any:
    """A sorted CSR matrix with the least cost that is given for each pair. Zeros stay stored."""
    keys = _keys(a, b, n)
    order = keys.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    costs, order = np.minimum.reduceat(costs[order], starts), order[starts]
    bounds = np.append(0, np.bincount(a[order], minlength=n).cumsum())
    return csr_array((costs, b[order].astype(np.int32), bounds.astype(np.int32)), (n, n))


def is_triangle(a: np.ndarray, b: np.ndarray) -> bool:
    return len(a) > 0 and bool((a < b).all() or (a > b).all())


def is_symmetric(matrix: Any) -> bool:
    """For a CSR matrix with sorted rows."""
    return all(map(np.array_equal, arcs(matrix), arcs(matrix.T.tocsr()), strict=True))


def ordered_components(roads: Any) -> np.ndarray:
    """The strong components of a CSR matrix, numbered so that no road leads to a lower one."""
    count, component = connected_components(roads, connection="strong")
    if count == 1:
        return component
    a, b, _ = arcs(roads)
    crossing = component[a] != component[b]
    earlier, later = component[a[crossing]].tolist(), component[b[crossing]].tolist()
    sorter = TopologicalSorter[int](dict.fromkeys(range(count), ()))
    for pair in dict.fromkeys(zip(later, earlier, strict=True)):
        sorter.add(*pair)
    return np.argsort(list(sorter.static_order()))[component]


def _keys(a: np.ndarray, b: np.ndarray, n: int) -> np.ndarray:
    return a.astype(np.int64) * n + b
