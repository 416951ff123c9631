"""Provably optimal tours of small matrices."""

from typing import Any

import numpy as np

from fastga.problem import Problem
from fastga.run import Monitor
from fastga.tsp.plan import Method
from fastga.tsp.search import search
from fastga.tsp.solve import conclude

MAX_CITIES = 22  # which takes 0.7 GB if the costs are asymmetric


def held_karp(matrix: Any) -> np.ndarray:
    """The optimal closed tour from city 0, by dynamic programming."""
    problem = Problem(matrix=matrix, zeros="free")
    if len(problem) > MAX_CITIES:
        raise ValueError(f"the exact method takes up to {MAX_CITIES} cities, not {len(problem):,}")
    monitor = Monitor(threads=1)
    tour = search(problem, monitor, Method(exact_stops=MAX_CITIES))
    return conclude(problem, tour, monitor, "eax").tour
