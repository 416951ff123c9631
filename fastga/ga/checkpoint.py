"""What a checkpoint holds of a search, and what identifies its run.

Every string here is part of the file format, and stays as it is when an attribute is renamed.
"""

from typing import Any

import numpy as np

from fastga.ga.evolution import Evolution
from fastga.ga.fitness.cache import Cache
from fastga.ga.methods import NUMBERS
from fastga.ga.populations.cma_es.population import CmaPopulation
from fastga.ga.populations.memetic.population import MemeticPopulation
from fastga.ga.populations.shade.population import ShadePopulation
from fastga.ga.rankings.dominance import ByDominance
from fastga.ga.scheme import Scheme
from fastga.ga.stopping import Limits
from fastga.run.checkpoint import State

KINDS = {"cma_es": "covariance", "shade": "differential", "genetic": "pairs", "mixture": "mix"}
SCALARS = {  # key: attribute of `Evolution`
    "generation": "generation",
    "evaluations": "evaluations",
    "best": "best",
    "spent": "finished",
    "fruitless": "failed_restarts",
    "confirmed": "confirmed",
    "restarts": "restarts",
    "age": "age",
    "idle": "idle",
    "mark": "population_best",
    "before": "incumbent",
}
# Attributes that are replaced rather than filled. Each is saved under its owner's prefix.
RANKING, FRONT = "scales least", "count archive archived marker"
DESCENTS = (
    "stage iteration cuts slope fraction points genome values jacobian hessian scale step moved "
    "multipliers weights count failures began due before"
)


def _attributes(search: Evolution) -> dict[str, tuple[object, str]]:
    """The owner and the name of each, by its key."""
    groups: list[tuple[str, object, str]] = []
    if not search.ranking.scalar:
        groups += [("search", search, "violation"), ("population", search.population, "values")]
        groups.append(("ranking", search.ranking, RANKING))
    if isinstance(search.ranking, ByDominance):
        groups.append(("front", search.ranking, FRONT))
    if search.descents:
        groups.append(("descent", search.descents, DESCENTS))
    return {
        f"{key}_{name}": (owner, name) for key, owner, names in groups for name in names.split()
    }


def _arrays(search: Evolution) -> dict[str, np.ndarray]:
    population = search.population
    arrays = {"best_genome": search.best_genome, "incumbent_genome": search.incumbent_genome}
    arrays["costs"] = population.costs
    if isinstance(population, ShadePopulation):
        arrays |= {"pool": population.pool, "memory": population.memory, "basis": population.basis}
        return arrays | {"success": population.success, "covariance": population.covariance}
    if isinstance(population, CmaPopulation):
        arrays |= {"vectors": population.vectors, "sigma": population.sigma}
        arrays |= {"covariance": population.covariance, "factor": population.factor}
    if isinstance(population, MemeticPopulation):
        arrays |= {f"walk_{name}": array for name, array in population.walk._asdict().items()}
        arrays |= {"elites": population.elites, "elite_values": population.elite_values}
        arrays["tally"] = population.tally
    return arrays | {"parents": population.parents}


def state_of(search: Evolution, limits: Limits | None = None, cache: Cache | None = None) -> State:
    state = {key: getattr(search, attribute) for key, attribute in SCALARS.items()}
    state |= _arrays(search) | {"method": search.scheme.method}
    state |= {key: getattr(*attribute) for key, attribute in _attributes(search).items()}
    state |= {"frugal": True} if search.scheme.frugal else {}
    state |= cache.state() if cache else {}
    return state | {"limits": limits.marks} if limits else state


def scheme_of(state: State, scheme: Scheme) -> Scheme:
    """The scheme with which the saved run began, if the same options now give another."""
    options: dict[str, Any] = scheme.given
    if scheme.method == "memetic" and str(state.get("method", "genetic")) == "genetic":
        options = {"method": "genetic"} | options  # the default before there was a memetic search
    return Scheme(scheme.space, scheme.task, "frugal" in state, **options)


def restore(
    state: State, search: Evolution, limits: Limits | None = None, cache: Cache | None = None
) -> None:
    """Load a state into a new search with the same scheme."""
    not_in_format_1 = {"confirmed": False, "incumbent_genome": state["best_genome"]}
    state = not_in_format_1 | state
    if (method := str(state.get("method", search.scheme.method))) != search.scheme.method:
        raise ValueError(f"this is the checkpoint of a run with method={method!r}")
    for key, attribute in SCALARS.items():
        setattr(search, attribute, np.asarray(state[key]).item())
    search.population = search.new_population(search.restarts, len(state["costs"]))
    for key, array in _arrays(search).items():
        array[:] = state[key]
    search.violation = 0.0 if search.best < np.inf else np.inf
    for key, (owner, name) in _attributes(search).items():
        saved = np.array(state[key])
        setattr(owner, name, saved if saved.ndim else saved.item())
    search.space.check("the checkpoint", search.population.parents)  # kernels trust their genomes
    if isinstance(search.population, MemeticPopulation):
        search.population.check("the checkpoint")
    if cache:
        cache.restore(state)
    if limits:
        limits.marks = tuple(state["limits"].tolist())


def identity(scheme: Scheme, limits: Limits, maximize: bool) -> list[object]:
    """What a resumed run must share with the first. The back end and most limits may change."""
    space, task = scheme.space, scheme.task
    options: dict[str, Any] = dict(scheme.given)
    # Format 1 identifies these calls as those of other methods. The key "method" tells them apart.
    if scheme.method == "genetic" and scheme.given.keys() & NUMBERS:
        options["method"] = "classic"
    elif scheme.method == "memetic":
        options["method"] = "genetic"
    scheme = Scheme(space, task, **options)  # never frugal, as the budget may change
    settings: list[Any] = []
    if rules := scheme.operators:
        settings += [rules.selection, rules.selection_size, rules.survival, rules.elitism]
        settings += [rules.crossover, rules.crossover_rate, rules.cuts]
        settings += [rules.mutation, rules.mutation_rate, rules.step]
    cycle = tuple(KINDS[kind] for kind in scheme.cycle)
    sizes = None if scheme.grows else {KINDS[kind]: size for kind, size in scheme.sizes.items()}
    return [
        *(type(space).__name__, space.genes, space.limits, maximize),
        *(cycle, sizes, scheme.initial, scheme.restarts, list(map(_plain, settings))),
        *(limits.watching, limits.tolerance, *space.identity, *task.identity),
    ]


def _plain(setting: Any) -> object:
    """The setting without the addresses that functions have in their `repr`."""
    if isinstance(setting, dict):
        return [(_plain(operator), weight) for operator, weight in setting.items()]
    return getattr(setting, "__name__", "function") if callable(setting) else setting
