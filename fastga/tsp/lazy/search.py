"""Price each city's neighbours and guess the rest; search; price the guesses that the tour used.

Quick rounds of that learn the long edges. The main round then gets the caller's budget, and more
quick ones mend its tour if it used a guess. A small problem is one round on its whole matrix.
"""

import math
from concurrent.futures import Executor
from typing import Any

import numpy as np

from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.limits import require_memory
from fastga.problem import Problem
from fastga.problem.connectivity import check_connected
from fastga.problem.costs import MatrixCosts
from fastga.problem.functions import FunctionCosts
from fastga.problem.lazy import LazyCosts, tabulate
from fastga.problem.vectors import VectorCosts
from fastga.run import Monitor
from fastga.run.checkpoint import State
from fastga.tsp.budget import Request
from fastga.tsp.checkpoint import identity
from fastga.tsp.engine.arrays import Ints
from fastga.tsp.lazy import params
from fastga.tsp.lazy.best import Best, RoundMonitor, distinct_cities
from fastga.tsp.lazy.guessing import Guesser
from fastga.tsp.lazy.ledger import Ledger, PairCosts
from fastga.tsp.lazy.plan import Planner, Round
from fastga.tsp.lazy.scouts import FunctionScout, Scout, VectorScout
from fastga.tsp.repair import Layout, straighten
from fastga.tsp.search import search
lazy from fastga.tsp.lazy.graph_scouts import RoadScout, SparseScout

CITY_BYTES = 3000  # that the ledger, the table and the search need for each


def search_lazily(
    problem: Problem,
    monitor: Monitor,
    request: Request,
    initial: Ints | None = None,
    executor: Executor | None = None,
) -> Ints:
    """As `search`, for lazy costs. Every length that it reports is exact."""
    costs = problem.costs
    assert isinstance(costs, LazyCosts)
    require_memory(CITY_BYTES * len(problem), f"solving {len(problem):,} cities")
    state = monitor.resume(identity(problem, request, initial))
    cities = stand_in = np.arange(len(problem), dtype=np.int32)
    if state is None or "lazy.kind" in state:
        cities, stand_in = distinct_cities(problem, costs)
    with Team(monitor.threads) as team:
        best = Best(problem, monitor, _scout(Ledger(costs, cities, team)), stand_in)
        monitor.stop(Rounds(best, request, initial, executor, state).run())
    costs.remember(best.tour, best.legs)
    return best.tour


def _scout(ledger: Ledger) -> Scout:
    costs: Any = ledger.costs
    if isinstance(costs, VectorCosts):
        return VectorScout(ledger, costs)
    if isinstance(costs, FunctionCosts):
        return FunctionScout(ledger, costs)
    return (RoadScout if costs.kind == "road network" else SparseScout)(ledger, costs)


class Rounds:
    def __init__(
        self,
        best: Best,
        request: Request,
        initial: Ints | None,
        executor: Executor | None,
        state: State | None,
    ) -> None:
        self.best, self.request, self.initial, self.executor = best, request, initial, executor
        self.problem, self.monitor, self.scout = best.problem, best.monitor, best.scout
        self.ledger, self._resumed = best.scout.ledger, state
        self.start = None if initial is None else best.to_order(initial)
        """The order from which the current round began."""
        self.planner = Planner(best, request)

    def run(self) -> str:
        """Leave the best tour in `best`. Returns why the search ended, unless it was stopped."""
        state = self._resumed
        if state is not None and "lazy.kind" not in state:  # long vectors, saved by version 0.1
            return self._search(Round("tabulated"), self.problem, self.request)[1]
        current: Round | None = self._load(state) if state else self._prepare()
        if current and current.kind == "tabulated":
            return self._search_matrix(current)
        reason = "time_limit"
        while current and (self._resumed or not self.best.stopped()):
            current, reason = self._search_guesses(current)
        return "time_limit" if current else reason

    def _prepare(self) -> Round:
        best, scout, planner = self.best, self.scout, self.planner
        if planner.tabulates():
            return Round("tabulated")
        self._offer_rough_tour()
        needed = 2 if scout.bounding and self.initial is not None else 0  # to dismiss a poor one
        scout.place_landmarks(planner.after(params.LANDMARK_SHARE), needed)
        best.consider(self.initial)
        best.record()
        if not best.stopped():
            scout.survey(best.stopped, planner.after(params.NEIGHBOUR_SHARE))
            self.ledger.settle()
        return planner.first_round()

    def _offer_rough_tour(self) -> None:
        """So that there is a result however soon the search must stop."""
        left = self.planner.left
        order = self.scout.rough_order(params.ROUGH_SHARE * left if left < math.inf else 0)
        tour = straighten(self.problem, Layout.of(self.problem), self.best.to_tour(order))
        began = self.monitor.seconds
        self.best.consider(tour)
        self.planner.pricing_seconds = self.monitor.seconds - began

    def _search_matrix(self, current: Round) -> str:
        best, ledger = self.best, self.ledger
        stopped = bool if self._resumed else best.stopped
        matrix = tabulate(ledger.costs, ledger.cities, ledger.team, stopped)
        best.consider(self.initial)
        if matrix is None:
            self._offer_rough_tour()
            best.record()
            return "time_limit"
        costs = MatrixCosts(matrix, "free", 1, directed=not self.problem.symmetric)
        problem = self.problem.priced(costs, ledger.cities)
        merged = len(problem) < len(self.problem)
        if not merged:
            check_connected(problem)
        reason = self._search(current, problem, self.request)[1]
        return "converged" if reason == "optimal" and merged else reason

    def _search_guesses(self, current: Round) -> tuple[Round | None, str]:
        """Carry out a round. Returns the next, if any, and the reason for the search to end."""
        best, ledger, planner, began = self.best, self.ledger, self.planner, self.monitor.seconds
        guesser = Guesser(self.scout)
        if best.stopped() and not self._resumed:
            return current, "time_limit"
        # Fixed edges have a direction only if the problem was known to have one.
        undirected = self.problem.symmetric and len(self.problem.fixed_edges) > 0
        symmetric = ledger.symmetric or undirected or current.kind == "symmetrised"
        costs = guesser.costs(current.stretch, current.offset, symmetric)
        problem = self.problem.priced(costs, ledger.cities)
        order, reason = self._search(current, problem, planner.request_for(current, guesser))
        self.start = order = self._turned(order) if current.kind == "symmetrised" else order

        known, edges = len(ledger), best.edges(order)
        guesses, shortfall = guesser.learn(*edges, costs, planner.after(params.LEARNING_SHARE))
        if best.stopped():
            return current, reason
        length = float(ledger.price(*edges, best.stopped).sum())
        still = math.isclose(length, current.length, rel_tol=params.LEAST_CHANGE)
        unsure = length == math.inf or ((guesses > 0 or len(ledger) > known) and not still)
        ledger.settle()
        ledger.check_symmetry(best.stopped)
        if current.quick:
            planner.quick_seconds = self.monitor.seconds - began
        reason = reason if current.kind == "main" else current.reason
        ended = current._replace(offset=current.offset + shortfall, length=length, reason=reason)
        return planner.next_round(ended, guesser, unsure), reason

    def _turned(self, order: Ints) -> Ints:
        """The order or its reverse, whichever is the shorter, if the ends allow both."""
        if self.problem.end is not None or not (self.problem.closed or self.problem.start is None):
            return order
        ways = order, order[::-1].copy()
        costs = [self.ledger.price(*self.best.edges(way), self.best.stopped).sum() for way in ways]
        return ways[int(costs[1] < costs[0])]

    def _search(self, current: Round, problem: Problem, request: Request) -> tuple[Ints, str]:
        """One round's best order by its own costs, and why it ended."""
        best, outer, tabulated = self.best, self.monitor, current.kind == "tabulated"
        if self._resumed is None or "lazy.kind" not in self._resumed:
            current = current._replace(seconds=self.planner.seconds(current))
        monitor = RoundMonitor(
            best,
            lambda: self._state(current),
            self._resumed,
            current.quick,
            time_limit=current.seconds,
            target=None if current.quick else outer.target,
            seed=outer.seed if tabulated else subkey(outer.seed, current.number),
        )
        self._resumed = None
        order = search(problem, monitor, request, self.start, self.executor)
        best.offer(best.to_tour(order), best.overdue)
        if best.length < outer.best:
            best.record()
        reason = monitor.own_reason or "converged"
        capped = reason == "generations" and request.generations != self.request.generations
        return order, "converged" if capped or (reason == "optimal" and not tabulated) else reason

    def _state(self, current: Round) -> State:
        ledger, start = self.ledger, () if self.start is None else self.start
        own = current._asdict() | {
            "tour": self.best.tour,
            "start": np.array(start, np.int32),
            "landmarks": self.scout.landmarks,
            "symmetric": ledger.symmetric,
            "keys": ledger.settled.keys,
            "costs": ledger.settled.costs,
        }
        return {f"lazy.{key}": value for key, value in own.items()}

    def _load(self, state: State) -> Round:
        own = {key.removeprefix("lazy."): state[key] for key in state if key.startswith("lazy.")}
        ledger, self.start = self.ledger, own["start"] if len(own["start"]) else None
        ledger.settled = PairCosts(own["keys"], own["costs"])
        ledger.symmetric, self.scout.landmarks = bool(own["symmetric"]), own["landmarks"]
        self.best.offer(own["tour"])
        return Round(*(own[field].tolist() for field in Round._fields))
