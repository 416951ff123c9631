"""What a checkpoint holds of a search, and what identifies its run.

Every string here is part of the file format, and stays as it is when an attribute is renamed.
"""

from typing import Any

import numpy as np

from fastga.ga.evolution import Evolution
from fastga.ga.methods import NUMBERS
from fastga.ga.populations.cma_es.population import CmaPopulation
from fastga.ga.populations.shade.population import ShadePopulation
from fastga.ga.scheme import Scheme
from fastga.ga.stopping import Limits
from fastga.run.checkpoint import State

KINDS = {"cma_es": "covariance", "shade": "differential", "genetic": "pairs"}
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
    return arrays | {"parents": population.parents}


def state_of(search: Evolution, limits: Limits | None = None) -> State:
    state = {key: getattr(search, attribute) for key, attribute in SCALARS.items()}
    state |= _arrays(search) | {"method": search.scheme.method}
    return state | {"limits": limits.marks} if limits else state


def restore(state: State, search: Evolution, limits: Limits | None = None) -> None:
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
    search.space.check("the checkpoint", search.population.parents)  # kernels trust their genomes
    if limits:
        limits.marks = tuple(state["limits"].tolist())


def identity(scheme: Scheme, limits: Limits, maximize: bool) -> list[object]:
    """What a resumed run must share with the first. The back end and most limits may change."""
    space = scheme.space
    if scheme.method == "genetic" and scheme.given.keys() & NUMBERS:
        # Format 1 identifies such a call as classic. The key "method" tells the two apart.
        options: dict[str, Any] = scheme.given | {"method": "classic"}
        scheme = Scheme(space, **options)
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
        *(limits.watching, limits.tolerance),
    ]


def _plain(setting: Any) -> object:
    """The setting without the addresses that functions have in their `repr`."""
    if isinstance(setting, dict):
        return [(_plain(operator), weight) for operator, weight in setting.items()]
    return getattr(setting, "__name__", "function") if callable(setting) else setting
