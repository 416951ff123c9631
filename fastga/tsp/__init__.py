"""The travelling salesman problem: its description and its solvers."""

from fastga.tsp.warm import warmup

__all__ = ["warmup"]
