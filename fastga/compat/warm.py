"""Calls that reach the adapters' own kernels, to compile them ahead of time."""

from fastga.compat import deap


def adapters() -> None:
    deap.cxOrdered([0, 1, 2], [2, 1, 0])
