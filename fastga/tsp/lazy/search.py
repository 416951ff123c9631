"""Price each city's neighbours and guess the rest; search; price the guesses that the tour used.

Quick rounds of that learn the long edges. The main round then gets the caller's budget, and more
quick ones mend its tour if it used a guess. A small problem is one round on its whole matrix.
"""

import math
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np

from fastga.jit.random import subkey
from fastga.jit.threads import Team
from fastga.limits import require_memory
from fastga.problem import Problem
from fastga.problem.connectivity import check_connected
from fastga.problem.costs import Costs, MatrixCosts
from fastga.problem.functions import FunctionCosts
from fastga.problem.lazy import LazyCosts, tabulate
from fastga.problem.vectors import VectorCosts
from fastga.run import Monitor
from fastga.run.checkpoint import State
from fastga.tsp.budget import Request
from fastga.tsp.classic_chains import Layout, straighten
from fastga.tsp.engine.arrays import Ints
from fastga.tsp.lazy import params
from fastga.tsp.lazy.best import Best, RoundMonitor, distinct_cities
from fastga.tsp.lazy.guessing import Guesser
from fastga.tsp.lazy.ledger import Book, Ledger
from fastga.tsp.lazy.scouts import FunctionScout, Scout, VectorScout
from fastga.tsp.reduction import obeys, orient
from fastga.tsp.search import search

CITY_BYTES = 3000  # that the ledger, the table and the search need for each


class Round(NamedTuple):
    kind: str
    """tabulated; or explore, symmetrised, main and mend, in that order."""
    number: int = 0
    repeats: int = 0
    """How many rounds of this kind came just before it."""
    offset: float = 0.0
    seconds: float = math.inf
    reason: str = "converged"
    """Why the main round ended."""
    length: float = math.inf
    """That of the tour with which the round before it ended."""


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
    state = monitor.resume(
        ("eax", *problem.identity, initial, request.population, request.local_only)
    )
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
    from fastga.tsp.lazy.graph_scouts import RoadScout, SparseScout  # SciPy is slow to import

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
        self._quick_seconds, self._exploring_until = 0.0, math.inf

    def run(self) -> str:
        """Leave the best tour in `best`. Returns why the search ended, unless it was stopped."""
        best, state = self.best, self._resumed
        if state is not None and "lazy.kind" not in state:  # long vectors, saved by version 0.2
            return self._search(
                Round("tabulated", seconds=self._left()), self.problem, self.request
            )[1]
        current: Round | None = self._load(state) if state else self._prepare()
        if current and current.kind == "tabulated":
            return self._search_matrix(current)
        reason = "converged"
        while current and (self._resumed or not best.stopped()):
            current, reason = self._search_guesses(current)
        return "time_limit" if current else reason

    def _prepare(self) -> Round:
        scout, monitor, n = self.scout, self.monitor, len(self.scout.cities)
        small = n <= max(params.FEW_CITIES, scout.tabulated)
        if n < params.FEWEST_LEARNT or (small and self._can_tabulate()):
            return Round("tabulated")
        self._offer_rough_tour()
        needed = 2 if scout.bounding and self.initial is not None else 0  # to dismiss a poor one
        scout.place_landmarks(self._after(params.LANDMARK_SHARE), needed)
        self._offer_initial_tour()
        self.best.record()
        if not self.best.stopped():
            scout.survey(self.best.stopped, self._after(params.NEIGHBOUR_SHARE))
            self.ledger.settle()
        self._exploring_until = monitor.seconds + params.EXPLORING_SHARE * monitor.remaining
        return Round("explore")

    def _after(self, share: float) -> Any:
        """Tells when this share of the time now left has passed, or the search must stop."""
        deadline = self.monitor.seconds + share * self.monitor.remaining
        return lambda: self.monitor.seconds > deadline or self.best.stopped()

    def _can_tabulate(self) -> bool:
        monitor, cities = self.monitor, self.scout.cities
        if monitor.time_limit == math.inf:
            return True
        began = monitor.seconds
        self.scout.distances(0, self.best.stopped)
        return (monitor.seconds - began) * len(cities) < params.TABULATING_SHARE * monitor.remaining

    def _offer_rough_tour(self) -> None:
        """So that there is a result however soon the search must stop."""
        seconds = params.ROUGH_SHARE * self._left() if self._left() < math.inf else 0
        problem, tour = self.problem, self.best.to_tour(self.scout.rough_order(seconds))
        tour = straighten(problem, Layout.of(problem), tour)
        self.best.offer(orient(problem, tour) if problem.closed else tour)

    def _offer_initial_tour(self) -> None:
        problem, tour = self.problem, self.initial
        if tour is not None and obeys(problem, tour):
            self.best.offer(orient(problem, tour) if problem.closed else tour)

    def _search_matrix(self, current: Round) -> str:
        best, ledger = self.best, self.ledger
        stopped = bool if self._resumed else best.stopped
        matrix = tabulate(ledger.costs, ledger.cities, ledger.team, stopped)
        self._offer_initial_tour()
        if matrix is None:
            self._offer_rough_tour()
            best.record()
            return "time_limit"
        problem = self._priced(MatrixCosts(matrix, "free", 1, directed=not self.problem.symmetric))
        merged = len(problem) < len(self.problem)
        if not merged:
            check_connected(problem)
        current = current if self._resumed else current._replace(seconds=self._left())
        reason = self._search(current, problem, self.request)[1]
        return "converged" if reason == "optimal" and merged else reason

    def _search_guesses(self, current: Round) -> tuple[Round | None, str]:
        """Carry out a round. Returns the next, if any, and the reason for the search to end."""
        best, ledger, monitor, began = self.best, self.ledger, self.monitor, self.monitor.seconds
        guesser = Guesser(self.scout)
        if best.stopped() and not self._resumed:
            return current, "time_limit"
        # Fixed edges have a direction only if the problem was known to have one.
        undirected = self.problem.symmetric and len(self.problem.fixed_edges) > 0
        symmetric = ledger.symmetric or undirected or current.kind == "symmetrised"
        power = {"explore": 0, "mend": 2 + current.repeats}.get(current.kind, 1)
        costs = guesser.costs(params.STRETCH**power, current.offset, symmetric)
        if not self._resumed:
            current = current._replace(seconds=self._seconds(current, monitor.seconds - began))
        order, reason = self._search(current, self._priced(costs), self._request(current, guesser))
        self.start = order = self._turned(order) if current.kind == "symmetrised" else order
        known = len(ledger)
        guesses, shortfall = guesser.learn(*best.edges(order), costs, self._after(0.25))
        if best.stopped():
            return current, reason
        length = float(ledger.price(*best.edges(order), best.stopped).sum())
        still = math.isclose(length, current.length, rel_tol=params.LEAST_CHANGE)
        unsure = length == math.inf or ((guesses > 0 or len(ledger) > known) and not still)
        ledger.settle()
        ledger.check_symmetry(best.stopped)
        if current.kind in ("explore", "mend"):
            self._quick_seconds = monitor.seconds - began
        current = current._replace(offset=current.offset + shortfall, length=length)
        current = current._replace(reason=reason) if current.kind == "main" else current
        kind = self._next_kind(current, guesser, unsure)
        repeats = current.repeats + 1 if kind == current.kind else 0
        following = current._replace(kind=kind, number=current.number + 1, repeats=repeats)
        return following if kind else None, current.reason

    def _next_kind(self, last: Round, guesser: Guesser, unsure: bool) -> str:
        """`unsure` says that the last round changed the tour, and left more to be learnt."""
        monitor, again, complete = self.monitor, last.repeats + 1, self.scout.complete
        if last.kind == "explore":
            affordable = monitor.seconds + self._quick_seconds < self._exploring_until
            if unsure and again < params.EXPLORING_ROUNDS and affordable and not complete:
                return "explore"
            undirected = not len(self.problem.fixed_edges) and not self.request.local_only
            helps = undirected and guesser.symmetry_helps(last.length < math.inf)
            return "symmetrised" if helps else "main"
        if last.kind == "symmetrised":
            return "main"
        kind = "main" if complete else "mend"  # there is nothing to learn, but luck may change
        again = again if last.kind == kind else 0
        affordable = monitor.remaining > self._quick_seconds / 2
        return kind if unsure and again < params.MENDING_ROUNDS and affordable else ""

    def _left(self) -> float:
        return max(0.0, self.monitor.remaining)

    def _seconds(self, current: Round, set_up: float) -> float:
        """A round's time limit. It leaves time to price its tour, and for the rounds after it."""
        left = max(0.0, self._left() - set_up / 4)
        if current.kind in ("explore", "mend"):
            return left
        left -= min(self._quick_seconds, left / 10)
        return left / 2 if current.kind == "symmetrised" else left

    def _request(self, current: Round, guesser: Guesser) -> Request:
        request = self.request._replace(whole=not guesser.is_local())
        if current.kind in ("explore", "mend"):
            return Request(generations=0, whole=request.whole)
        monitor = self.monitor
        if request.population or request.local_only or monitor.time_limit < math.inf:
            return request
        sizes: dict[float, int | None] = params.POPULATIONS
        if guesser.lacks_geometry():
            sizes = params.SLOW_POPULATIONS
        elif current.kind == "main" and not self.ledger.symmetric:
            sizes = params.DIRECTED_POPULATIONS
        size = next(size for most, size in sizes.items() if len(self.scout.cities) <= most)
        if size is None or monitor.target is not None:
            return request
        return request._replace(population=size) if size else request._replace(generations=0)

    def _priced(self, costs: Costs) -> Problem:
        return self.problem.priced(costs, self.ledger.cities)

    def _turned(self, order: Ints) -> Ints:
        """The order or its reverse, whichever is the shorter."""
        if self.problem.end is not None or not (self.problem.closed or self.problem.start is None):
            return order
        ways = order, order[::-1].copy()
        costs = [self.ledger.price(*self.best.edges(way), self.best.stopped).sum() for way in ways]
        return ways[int(costs[1] < costs[0])]

    def _search(self, current: Round, problem: Problem, request: Request) -> tuple[Ints, str]:
        """One round's best order by its own costs, and why it ended."""
        outer, quick = self.monitor, current.kind in ("explore", "mend")
        tabulated = current.kind == "tabulated"
        monitor = RoundMonitor(
            self.best,
            lambda: self._state(current),
            self._resumed,
            time_limit=current.seconds,
            target=None if quick else outer.target,
            seed=outer.seed if tabulated else int(subkey(outer.seed, current.number)),
        )
        self._resumed = None
        order = search(problem, monitor, request, self.start, self.executor)
        self.best.offer(
            self.best.to_tour(order), self.best.overdue if len(self.best.tour) else bool
        )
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
        ledger.settled = Book(own["keys"], own["costs"])
        ledger.symmetric, self.scout.landmarks = bool(own["symmetric"]), own["landmarks"]
        self.best.offer(own["tour"])
        return Round(*(own[field].tolist() for field in Round._fields))
