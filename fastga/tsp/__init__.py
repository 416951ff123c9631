"""The TSP solvers."""

from fastga.tsp.warm import warmup

__all__ = ["warmup"]
