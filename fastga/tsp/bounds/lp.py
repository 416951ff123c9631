"""A linear program on some edges and cuts, held by HiGHS. Nothing that it returns is trusted."""

from collections.abc import Callable
from typing import Any, NamedTuple

import highspy
import numpy as np

from fastga.jit import kernel
from fastga.tsp.bounds import params
from fastga.tsp.bounds.cuts import NO_CUTS, Cuts, join, label_set, lengths
from fastga.tsp.bounds.duals import Duals, checked_duals, exact_sum
from fastga.tsp.bounds.model import TOUR_BITS, Edges
from fastga.tsp.bounds.network import EPSILON, Network, new_network
from fastga.tsp.engine.arrays import Flags, Floats, Ints, Longs

UNIT = 2.0 ** (TOUR_BITS - 20)  # of the model's costs in one of the LP's, whose tolerance is 1e-7
OPTIONS: dict[str, Any] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_scale_strategy": 0,  # all coefficients are small whole numbers
    "simplex_dual_edge_weight_strategy": 1,  # Devex: steepest edge starts afresh after each change
}
Status = highspy.HighsModelStatus


class Snapshot(NamedTuple):
    edges: Edges
    cuts: Cuts = NO_CUTS
    basis: Any = None


class Rows(NamedTuple):
    starts: Ints
    columns: Ints
    values: Floats


class Relaxation:
    """Two edges at each node, and the cuts. Costs are taken relative to the nodes' `base` values.

    In a region, node 0 stands for all the nodes outside it, and has any number of edges.
    """

    def __init__(
        self, base: Longs, start: Snapshot, stopped: Callable[[], bool], in_region: bool = False
    ) -> None:
        self.base, self.n, self.in_region, self.stopped = base, len(base), in_region, stopped
        self.edges, self.cuts = start.edges.take(np.empty(0, np.int64)), NO_CUTS
        self.x, self.value = np.empty(0), 0.0
        self._offset, self._idle = 2 * exact_sum(base), np.empty(0, np.int64)
        self._highs: Any = highspy._core._Highs()  # its subclass takes far longer to make
        highs = self._highs
        for option in OPTIONS.items():
            highs.setOptionValue(*option)

        def ask(kind: Any, message: str, output: Any, answer: Any, data: Any) -> None:
            answer.user_interrupt = stopped()

        highs.setCallback(ask, None)
        highs.startCallback(highspy.cb.HighsCallbackType.kCallbackSimplexInterrupt)
        low, high, none = np.full(self.n, 2.0), np.full(self.n, 2.0), np.empty(0, np.int32)
        if in_region:
            low[0], high[0] = -np.inf, np.inf
        highs.addRows(self.n, low, high, 0, none, none, np.empty(0))
        self.add_edges(start.edges)
        self.add_cuts(start.cuts)
        if start.basis is not None:
            highs.setBasis(start.basis)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.edges, self.cuts, self._highs.getBasis())

    def add_edges(self, edges: Edges, at_one: bool = False) -> None:
        """Edges of negative reduced cost that enter `at_one` leave the basis dual feasible.

        Otherwise HiGHS needs hundreds of iterations for even one new edge if many costs are tied.
        This makes the subtour LP of fl3795 four times as fast; with combs it gains little.
        """
        if not (m := len(edges.cost)):
            return
        rows = _rows(new_network(self.n, edges.ends), self.cuts, False)
        columns = np.append(np.arange(m).repeat(2), rows.columns)
        numbers = np.arange(len(self.cuts.rhs)).repeat(lengths(rows.starts)) + self.n
        order = columns.argsort(kind="stable")
        starts = columns[order].searchsorted(np.arange(m)).astype(np.int32)
        index = np.append(edges.ends, numbers)[order].astype(np.int32)
        values = np.append(np.ones(2 * m), rows.values)[order]
        costs = (edges.cost - self.base[edges.ends].sum(axis=1)) / UNIT
        low, high = edges.fixed.astype(np.float64), np.ones(m)
        entering = np.full(m, -np.inf) if at_one else low  # they start at a finite bound
        self._highs.addCols(m, costs, entering, high, len(index), starts, index, values)
        if at_one:
            self._highs.changeColsBounds(m, np.arange(m, dtype=np.int32) + len(self.x), low, high)
        self._set_edges(self.edges.plus(edges))
        self.x = np.append(self.x, np.zeros(m))

    def _set_edges(self, edges: Edges) -> None:
        self.edges, self.network = edges, new_network(self.n, edges.ends)

    def drop_edges(self, dropped: Flags) -> None:
        if len(columns := dropped.nonzero()[0].astype(np.int32)):
            self._highs.deleteCols(len(columns), columns)
            self._set_edges(self.edges.take(~dropped))
            self.x = self.x[~dropped]

    def fix_edges(self, fixed: Flags) -> None:
        if len(columns := (fixed & ~self.edges.fixed).nonzero()[0].astype(np.int32)):
            self._highs.changeColsBounds(len(columns), columns, *np.ones((2, len(columns))))
            self.edges = self.edges._replace(fixed=self.edges.fixed | fixed)

    def add_cuts(self, cuts: Cuts) -> None:
        if not (k := len(cuts.rhs)):
            return
        cuts = cuts._replace(inner=cuts.inner.copy())
        starts, columns, values = _rows(self.network, cuts, True)
        side = np.abs(cuts.rhs) - _shifts(cuts)
        low, high = np.where(cuts.rhs > 0, side, -np.inf), np.where(cuts.rhs > 0, np.inf, side)
        self._highs.addRows(k, low, high, len(columns), starts[:-1], columns, values)
        self.cuts, self._idle = join(self.cuts, cuts), np.append(self._idle, np.zeros(k, np.int64))

    def drop_idle_cuts(self, solves: int) -> Cuts:
        """Take out and return the cuts that have been in the basis for so many solves."""
        dropped = (self._idle >= solves) & ~self.cuts.is_branch()
        if not len(rows := dropped.nonzero()[0]):
            return NO_CUTS
        self._highs.deleteRows(len(rows), (rows + self.n).astype(np.int32))
        gone = self.cuts.take(rows)
        self.cuts, self._idle = self.cuts.where(~dropped), self._idle[~dropped]
        return gone

    def solve(self) -> bool:
        """Whether an optimum was found. It is then in `x`, and its cost in `value`."""
        highs = self._highs
        highs.run()
        if highs.getModelStatus() not in (Status.kOptimal, Status.kInfeasible, Status.kInterrupt):
            highs.clearSolver()  # numerical trouble, which a new start usually avoids
            highs.run()
        if highs.getModelStatus() != Status.kOptimal:
            return False
        solution, basic = highs.getSolution(), highs.getBasicVariables()[1]
        self.x, self._duals = np.array(solution.col_value), np.array(solution.row_dual)
        self.value = highs.getObjectiveValue() * UNIT + self._offset
        idle = np.zeros(len(self._duals), np.bool_)
        idle[~basic[basic < 0]] = True
        self._idle = (self._idle + 1) * idle[self.n :]
        return True

    def duals(self) -> Duals:
        """Of the optimum that was just found."""
        return self._translate(self._duals * UNIT)

    def duals_along_ray(self, distances: list[float]) -> list[Duals]:
        """If the LP is infeasible, values that lie so far in a direction of unbounded gain."""
        if self._highs.getModelStatus() != Status.kInfeasible:
            return []
        start = np.array(self._highs.getSolution().row_dual) * UNIT
        _, found, ray = self._highs.getDualRay()
        if not found or len(start) != len(ray):
            return []
        return [self._translate(start + ray * (far / np.abs(ray).max())) for far in distances]

    def _translate(self, rows: Floats) -> Duals:
        """A row on a set's inner edges is its row on the border, less its nodes' rows."""
        cuts, values = self.cuts, rows[self.n :]
        amounts = (cuts.for_sets(values) * cuts.inner).repeat(lengths(cuts.bounds))
        offsets = rows[: self.n] - np.bincount(cuts.nodes, amounts, self.n)
        return checked_duals(self.base, offsets, cuts, values)

    def support(self) -> Network:
        used = self.x > EPSILON
        return new_network(self.n, self.edges.ends[used], self.x[used])

    def try_branches(self, sets: Cuts) -> Floats:
        """Estimate the value with each set crossed twice, and four times. It spoils the LP."""
        highs, first = self._highs, self.n + len(self.cuts.rhs)
        self.add_cuts(sets)  # as subtour cuts, which hold already
        shifts = _shifts(self.cuts)[first - self.n :].tolist()
        basis, values = highs.getBasis(), np.zeros((len(shifts), 2))
        highs.setOptionValue("simplex_iteration_limit", params.TRIAL_ITERATIONS)
        for i, shift in enumerate(shifts):
            if self.stopped():
                break
            for side, (low, high) in enumerate(((-np.inf, 2), (4, np.inf))):
                highs.changeRowBounds(first + i, low - shift, high - shift)
                highs.setBasis(basis)
                highs.run()
                feasible = highs.getModelStatus() != Status.kInfeasible
                values[i, side] = highs.getObjectiveValue() if feasible else np.inf
            highs.changeRowBounds(first + i, -np.inf, np.inf)
        return values * UNIT + self._offset


def _shifts(cuts: Cuts) -> Longs:
    """A set's crossings are twice its size, less twice its inner edges."""
    return cuts.sum_by_cut(2 * lengths(cuts.bounds) * cuts.inner)


def _rows(network: Network, cuts: Cuts, choose: bool) -> Rows:
    """The cuts' coefficients on these edges. With `choose`, `cuts.inner` is set to suit them."""
    room = int(lengths(network.first)[cuts.nodes].sum())
    rows = Rows(np.zeros(len(cuts.rhs) + 1, np.int32), np.empty(room, np.int32), np.empty(room))
    space = np.full(len(network.first), -1), np.full(len(network.head), -1)
    _fill_rows(network, cuts, choose, rows, *space)
    return Rows(rows.starts, rows.columns[: rows.starts[-1]], rows.values[: rows.starts[-1]])


@kernel
def _fill_rows(
    network: Network, cuts: Cuts, choose: bool, rows: Rows, label: Longs, place: Longs
) -> None:
    size = 0
    for c in range(len(cuts.rhs)):
        for s in range(cuts.sets[c], cuts.sets[c + 1]):
            label_set(cuts, s, label)
            if choose:
                surplus = 0
                for v in cuts.nodes[cuts.bounds[s] : cuts.bounds[s + 1]]:
                    for arc in range(network.first[v], network.first[v + 1]):
                        surplus += 1 if label[network.head[arc]] == s else -2
                cuts.inner[s] = surplus < 0
            for v in cuts.nodes[cuts.bounds[s] : cuts.bounds[s + 1]]:
                for arc in range(network.first[v], network.first[v + 1]):
                    if (label[network.head[arc]] == s) == cuts.inner[s]:
                        e = network.edge[arc]
                        if place[e] < rows.starts[c]:
                            place[e], rows.columns[size], rows.values[size] = size, e, 0.0
                            size += 1
                        rows.values[place[e]] += -1.0 if cuts.inner[s] else 1.0
        rows.starts[c + 1] = size
