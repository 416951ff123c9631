"""The TSP solvers."""

lazy from fastga.tsp.warm import warmup

__all__ = ["warmup"]
