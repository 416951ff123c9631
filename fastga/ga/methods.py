"""Which algorithm a call runs."""

from typing import Any

from fastga.checks import choice
from fastga.ga.spaces import UNORDERED, Binary, Permutation, Space

METHODS = ("hybrid", "differential", "genetic", "classic", "memetic")
PARETO_METHODS = ("nsga2", "nsga3")
OPERATORS = ("selection", "survival", "crossover", "mutation")  # naming one selects "classic"
NUMBERS = ("selection_size", "elitism", "crossover_rate", "cuts", "mutation_rate", "step")
HYBRID_BY_DEFAULT = range(7, 41)  # variables; CMA-ES gains nothing on fewer, and costs n² a child
HYBRID_ON_REQUEST = range(2, 1001)


def choose_method(space: Space, given: dict[str, Any], frugal: bool = False) -> str:
    """The method that the `given` options select. Options that it cannot use are refused."""
    named = [name for name in OPERATORS + NUMBERS if name in given]
    restarts, compiled = given.get("restarts", True), given.get("backend") != "numpy"
    hybrid_sizes = range(2, HYBRID_BY_DEFAULT.stop) if frugal else HYBRID_BY_DEFAULT
    if "method" in given:
        method = choice("method", given["method"], METHODS)
    elif given.get("crossover") == "differential":
        method = "differential"
    elif any(name in OPERATORS for name in named):
        method = "classic"
    elif "differential" not in space.crossovers:
        memetic = "memetic" in fitting_methods(space) and restarts and compiled and not named
        method = "memetic" if memetic else "genetic"
    elif free_variables(space) in hybrid_sizes and restarts:
        method = "hybrid"
    else:
        method = "differential"

    if method not in (fitting := fitting_methods(space)):
        raise ValueError(f"{method!r} does not fit {space}; use method {' or '.join(fitting)}")
    if method == "differential" and given.get("crossover") == "differential":
        named.remove("crossover")
    if refused := [name for name in named if name not in _options_of(method, space)]:
        raise ValueError(
            f"the {method} search takes no {refused[0]}. Leave it out, or pass method='classic' "
            "for the textbook genetic algorithm, which takes it but is usually weaker"
        )
    if method not in ("genetic", "classic") and not compiled:
        raise ValueError(
            f"the {method} search is compiled only. Leave out backend='numpy', or pass "
            "method='classic' for the textbook genetic algorithm, which is usually weaker"
        )
    if method in ("hybrid", "memetic") and not restarts:
        raise ValueError(f"the {method} search goes from restart to restart, so it needs them")
    return method


def choose_pareto_method(space: Space, given: dict[str, Any]) -> tuple[str, bool]:
    """The ranking's name, and whether the classic operators breed."""
    method = choice("method", given["method"], PARETO_METHODS) if "method" in given else "nsga"
    for name in ("survival", "elitism", "restarts", "backend"):
        if name in given:
            raise ValueError(f"a search for several objectives takes no {name}")
    classic = "differential" not in space.crossovers or any(name in given for name in OPERATORS)
    if not classic and (named := [name for name in NUMBERS if name in given]):
        raise ValueError(
            f"{named[0]} tunes the classic operators; name a crossover or a mutation too"
        )
    return method, classic


def free_variables(space: Space) -> int:
    """The number of floating-point genes that are not fixed; 0 if CMA-ES cannot search them."""
    suitable = len(space.real_genes) and not (space.kinds == UNORDERED).any()
    return int((space.limits[0] < space.limits[1]).sum()) if suitable else 0


def fitting_methods(space: Space) -> list[str]:
    if "differential" not in space.crossovers:
        memetic = isinstance(space, Binary | Permutation) and space.n > 1
        return ["memetic"] * memetic + ["genetic", "classic"]
    return ["hybrid"] * (free_variables(space) in HYBRID_ON_REQUEST) + ["differential", "classic"]


def _options_of(method: str, space: Space) -> tuple[str, ...]:
    if method == "genetic":
        rates = "crossover_rate", "mutation_rate"
        return rates if isinstance(space, Permutation) else (*rates, "cuts")
    return OPERATORS + NUMBERS if method == "classic" else ()
