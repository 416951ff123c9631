"""A stand-in for python-tsp 0.5, with the same four modules.

There, each is a package with a module for each function. Here those names lead to the one module,
as `os.path` leads to `posixpath`.
"""

import sys
from types import ModuleType

from fastga.compat.python_tsp import distances, exact, heuristics, neighbourhoods, osrm, utils

__all__ = ["distances", "exact", "heuristics", "utils"]


def _register(package: ModuleType, names: str, module: ModuleType | None = None) -> None:
    for name in names.split():
        sys.modules[f"{package.__name__}.{name}"] = module or package
        vars(package).setdefault(name, module or package)  # a function may have the name too


_register(distances, "data_processing euclidean_distance great_circle_distance tsplib_distance")
_register(distances, "osrm_distance", osrm)
_register(exact, "branch_and_bound brute_force dynamic_programming")
_register(heuristics, "lin_kernighan local_search record_to_record simulated_annealing")
_register(heuristics, "perturbation_schemes", neighbourhoods)
_register(utils, "permutation_distance setup_initial_solution")
