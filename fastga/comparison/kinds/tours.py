"""Tours and paths in a comparison."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fastga.comparison.gaps import BOUND, PROOF, Reference
from fastga.comparison.instances import best_known, locate
from fastga.comparison.kinds.base import Instance, Options
from fastga.comparison.peers.tours import PEERS
from fastga.comparison.solvers import listed
from fastga.problem import Problem
from fastga.tsp.batch import ROUTE_OPTIONS, finished
from fastga.tsp.inputs import as_problem
from fastga.tsp.method import CLASSIC_CROSSOVERS as CROSSOVERS
from fastga.tsp.method import METHODS, choose_method
from fastga.tsp.reduction import obeys

MUTATIONS = ("swap", "inversion")
BACKENDS = ("numba", "numpy")
DEFAULT = "eax"
FOR_CLASSIC = ("crossover", "mutation", "population", "generations", "crossover_rate", "backend")
WARM_UP_SECONDS = 0.02
PROVED_CITIES = 200  # up to here a proof is quick enough to be tried unasked
PROOF_SECONDS = {None: 5, PROOF: 600}  # after which the bound that it has reached is used
_WORDS = {
    **dict.fromkeys(CROSSOVERS, "crossover"),
    **dict.fromkeys(MUTATIONS, "mutation"),
    **dict.fromkeys(BACKENDS, "backend"),
}


class Tour(Instance):
    measure, problem_options, peers = "length", ROUTE_OPTIONS, PEERS
    problem: Problem

    def __init__(self, source: Any, **route: Any) -> None:
        self.problem = as_problem(locate(source), **route)
        self.name = self.problem.name or f"{len(self.problem)} cities"

    @classmethod
    def options_of(cls, name: str) -> dict[str, Any]:
        """Such as "eax", "swap", "ox+inversion" or "pmx+swap+numpy"."""
        words = name.split("+")
        if name in METHODS:
            return {"method": name}
        options: dict[str, Any] = {_WORDS.get(word, ""): word for word in words}
        if "" in options or len(options) < len(words):
            raise ValueError(
                f"there is no solver {name!r}: give eax, classic or a peer ({', '.join(PEERS)}); "
                f"or join with + a crossover ({', '.join(CROSSOVERS)}), a mutation "
                f"({', '.join(MUTATIONS)}) and a back end ({', '.join(BACKENDS)})"
            )
        if "mutation" in options and "crossover" not in options:
            options["crossover_rate"] = 0.0
        return options | {"method": "classic"}

    @classmethod
    def default_solvers(cls, instances: Sequence[Any]) -> list[str]:
        return [*MUTATIONS, *grid(None, None, None), DEFAULT]

    @classmethod
    def share(cls, own: Mapping[str, Options], shared: Options) -> dict[str, Options]:
        """In a mix, FOR_CLASSIC options do not reach EAX."""
        methods = {n: choose_method({"method": shared.get("method"), **own[n]}) for n in own}
        common = {k: v for k, v in shared.items() if k not in FOR_CLASSIC}
        mixed = "classic" in methods.values()
        return {
            name: {**(common if mixed and methods[name] == DEFAULT else shared), **own[name]}
            for name in own
        }

    @classmethod
    def warm_up(cls, instances: Sequence[Tour], options: Options) -> None:
        brief = {**options, "time_limit": WARM_UP_SECONDS, "callback": None}
        try:
            finished(min((instance.problem for instance in instances), key=len), **brief)
        except Exception:  # the options are at fault only if they fail on an easy problem too
            finished(Problem(np.eye(3)), **brief | {"initial_tour": None})

    def search(self, **options: Any) -> Any:
        return finished(self.problem, **options)

    def score(self, solution: Any) -> float:
        try:
            tour = self.problem.check_tour(getattr(solution, "tour", solution))
        except (TypeError, ValueError) as error:
            raise ValueError(f"the solver gave no valid tour: {error}") from None
        if not obeys(self.problem, tour):
            raise ValueError("the solver gave no valid tour: it ignores start, end or a fixed edge")
        if (length := self.problem.length(tour)) == np.inf:
            raise ValueError("the solver gave no valid tour: it uses a forbidden edge")
        return length

    def best_known(self) -> float | None:
        return best_known(self.problem)

    def reference(self, wanted: str | None) -> Reference | None:
        if wanted is None and self.problem.costs.lazy:  # every pair would have to be priced
            return None
        prove = wanted == PROOF or (wanted is None and len(self.problem) <= PROVED_CITIES)
        seconds = PROOF_SECONDS[wanted] if prove else None
        result = finished(self.problem, prove=prove, bound=True, seed=0, time_limit=seconds)
        if result.stop_reason == "optimal":
            return Reference(result.length, PROOF)
        return None if result.bound is None else Reference(result.bound, BOUND)


def grid(crossovers: Any, mutations: Any, backends: Any) -> list[str]:
    """The name of each combination."""
    crossovers = CROSSOVERS if crossovers is None else listed(crossovers)
    axes: list[Any] = [[crossover for crossover in crossovers if crossover != DEFAULT]]
    axes += [MUTATIONS if mutations is None else listed(mutations)]
    axes += [] if backends is None else [listed(backends)]
    return [*map("+".join, itertools.product(*axes)), *[DEFAULT] * (DEFAULT in crossovers)]
