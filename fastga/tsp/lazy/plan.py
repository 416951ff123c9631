"""Which round of a lazy search comes next, and what it may spend."""

import math
from collections.abc import Callable
from typing import NamedTuple

from fastga.tsp.budget import Request
from fastga.tsp.lazy import params
from fastga.tsp.lazy.best import Best
from fastga.tsp.lazy.guessing import Guesser


class Round(NamedTuple):
    """Its fields are keys of the checkpoint format."""

    kind: str
    """tabulated; or explore, symmetrised, main and mend, in that order."""
    number: int = 0
    repeats: int = 0
    """How many rounds of this kind came just before it."""
    offset: float = 0.0
    """Added to each guess."""
    seconds: float = math.inf
    reason: str = "converged"
    """Why the main round ended."""
    length: float = math.inf
    """That of the tour with which the round before it ended."""

    @property
    def quick(self) -> bool:
        """Whether it is only a descent and the long-edge subproblem."""
        return self.kind in ("explore", "mend")

    @property
    def stretch(self) -> float:
        """Guesses are taken at face value to explore, and later made ever dearer."""
        return params.STRETCH ** {"explore": 0, "mend": 2 + self.repeats}.get(self.kind, 1)


class Planner:
    """With no time limit, no plan depends on the clock."""

    def __init__(self, best: Best, request: Request) -> None:
        self.best, self.monitor, self.scout, self.request = best, best.monitor, best.scout, request
        self.pricing_seconds = self.quick_seconds = 0.0
        """What the first tour took to price, and the last quick round to run."""
        self._exploring_until = math.inf

    @property
    def left(self) -> float:
        return max(0.0, self.monitor.remaining)

    def after(self, share: float) -> Callable[[], bool]:
        """Tells when this share of the time now left has passed, or the search must stop."""
        deadline = self.monitor.seconds + share * self.left
        return lambda: self.monitor.seconds > deadline or self.best.stopped()

    def tabulates(self) -> bool:
        """Whether to price every pair. Under a time limit, one row tells how long that takes."""
        n, began = len(self.scout.cities), self.monitor.seconds
        if n > max(params.FEW_CITIES, self.scout.tabulated):
            return False
        if n < params.FEWEST_LEARNT or self.left == math.inf:
            return True
        self.scout.distances(0, self.best.stopped)
        return (self.monitor.seconds - began) * n < params.TABULATING_SHARE * self.left

    def first_round(self) -> Round:
        self._exploring_until = self.monitor.seconds + params.EXPLORING_SHARE * self.left
        return Round("explore")

    def next_round(self, last: Round, guesser: Guesser, unsure: bool) -> Round | None:
        """`unsure` says that the last round changed the tour, and left more to be learnt."""
        complete, again = self.scout.complete, last.repeats + 1
        if last.kind == "explore":
            affordable = self.monitor.seconds + self.quick_seconds < self._exploring_until
            reversible = not (len(self.best.problem.fixed_edges) or self.request.local_only)
            if unsure and again < params.EXPLORING_ROUNDS and affordable and not complete:
                kind = "explore"
            elif reversible and guesser.symmetry_helps(finite=last.length < math.inf):
                kind = "symmetrised"
            else:
                kind = "main"
        elif last.kind == "symmetrised":
            kind = "main"
        else:
            kind = "main" if complete else "mend"  # with nothing to learn, only luck can change
            spent = kind == last.kind and again >= params.MENDING_ROUNDS
            if not unsure or spent or self.left < self.quick_seconds / 2:
                return None
        repeats = again if kind == last.kind else 0
        return last._replace(kind=kind, number=last.number + 1, repeats=repeats)

    def seconds(self, current: Round) -> float:
        """A round's time limit. It leaves time to price its tour, and for the rounds after it."""
        if current.quick:
            return self.left - min(self.pricing_seconds, self.left / 3)
        left = self.left - min(self.quick_seconds, self.left / 10)
        return left / 2 if current.kind == "symmetrised" else left

    def request_for(self, current: Round, guesser: Guesser) -> Request:
        request = self.request._replace(whole=not guesser.is_local())
        if current.quick:
            return Request(generations=0, whole=request.whole)
        if request.population or request.local_only or self.left < math.inf:
            return request
        sizes: dict[float, int | None] = params.POPULATIONS
        if guesser.lacks_geometry():
            sizes = params.SLOW_POPULATIONS
        elif current.kind == "main" and not self.scout.ledger.symmetric:
            sizes = params.DIRECTED_POPULATIONS
        size = next(size for most, size in sizes.items() if len(self.scout.cities) <= most)
        if size is None or self.monitor.target is not None:
            return request
        return request._replace(population=size) if size else request._replace(generations=0)
