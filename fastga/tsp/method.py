"""Which algorithm a call of `solve` asks for."""

from collections.abc import Mapping
from typing import Any

from fastga import checks

METHODS = "eax", "classic"
CLASSIC_CROSSOVERS = "pmx", "ox", "cx"


def choose_method(options: Mapping[str, Any]) -> str:
    """One of METHODS, for these options of `solve`. `population` and `generations` play no part."""
    method, crossover = options.get("method"), options.get("crossover")
    if method is not None:
        checks.choice("method", method, METHODS)
    if isinstance(crossover, str):
        checks.choice("crossover", crossover, ("eax", *CLASSIC_CROSSOVERS))
    shared = {"crossover": "eax", "mutation": None, "crossover_rate": None, "backend": "numba"}
    classic = [name for name, value in shared.items() if options.get(name) not in (None, value)]
    if method == "classic" and crossover == "eax":
        raise ValueError("method='classic' takes crossover='pmx', 'ox' or 'cx', not 'eax'")
    if classic and "eax" in (method, crossover):
        given = ", ".join(f"{name}={options[name]!r}" for name in classic)
        raise ValueError(f"the method 'eax' does not take {given}; method='classic' does")
    return method or ("classic" if classic else "eax")
