"""Calls that reach the readers' kernel, to compile it ahead of time."""

from fastga.io.scanning import NUMBER, scan


def warmup() -> None:
    scan("1", ",", ".", [NUMBER])
