"""Which algorithm a call runs. A name decides that, and a number never does."""

from typing import Any

from fastga.checks import choice
from fastga.ga.spaces import Permutation, Real, Space

METHODS = ("hybrid", "differential", "genetic", "classic")
OPERATORS = ("selection", "survival", "crossover", "mutation")  # naming one selects "classic"
NUMBERS = ("selection_size", "elitism", "crossover_rate", "cuts", "mutation_rate", "step")
HYBRID_BY_DEFAULT = range(7, 41)  # variables; CMA-ES gains nothing on fewer, and costs n² a child
HYBRID_ON_REQUEST = range(2, 1001)


def choose_method(space: Space, given: dict[str, Any]) -> str:
    """The method that the `given` options select. Options that it cannot use are refused."""
    named = [name for name in OPERATORS + NUMBERS if name in given]
    if "method" in given:
        method = choice("method", given["method"], METHODS)
    elif given.get("crossover") == "differential":
        method = "differential"
    elif any(name in OPERATORS for name in named):
        method = "classic"
    elif "differential" not in space.crossovers:
        method = "genetic"
    elif free_variables(space) in HYBRID_BY_DEFAULT and given.get("restarts", True):
        method = "hybrid"
    else:
        method = "differential"

    if method not in (fitting := _fitting_methods(space)):
        raise ValueError(f"{method!r} does not fit {space}; use method {' or '.join(fitting)}")
    if method == "differential" and given.get("crossover") == "differential":
        named.remove("crossover")
    if refused := [name for name in named if name not in _options_of(method, space)]:
        raise ValueError(
            f"the {method} search takes no {refused[0]}. Leave it out, or pass method='classic' "
            "for the textbook genetic algorithm, which takes it but is usually weaker"
        )
    if method in ("hybrid", "differential") and given.get("backend") == "numpy":
        raise ValueError(
            f"the {method} search is compiled only. Leave out backend='numpy', or pass "
            "method='classic' for the textbook genetic algorithm, which is usually weaker"
        )
    if method == "hybrid" and not given.get("restarts", True):
        raise ValueError("the hybrid search changes algorithm at its restarts, so it needs them")
    return method


def free_variables(space: Space) -> int:
    """The number of floating-point genes that are not fixed."""
    floats = isinstance(space, Real) and not space.bits
    return int((space.limits[0] < space.limits[1]).sum()) if floats else 0


def _fitting_methods(space: Space) -> list[str]:
    if "differential" not in space.crossovers:
        return ["genetic", "classic"]
    return ["hybrid"] * (free_variables(space) in HYBRID_ON_REQUEST) + ["differential", "classic"]


def _options_of(method: str, space: Space) -> tuple[str, ...]:
    if method == "genetic":
        rates = "crossover_rate", "mutation_rate"
        return rates if isinstance(space, Permutation) else (*rates, "cuts")
    return OPERATORS + NUMBERS if method == "classic" else ()
