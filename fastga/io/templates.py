"""Text with a line for each row of some columns."""

from collections.abc import Iterable, Sequence


def fill(template: str, first: Sequence[object], *others: Iterable[object]) -> str:
    """`template % row` for each row, joined. One `%` for all the rows keeps the loop in C."""
    width = 1 + len(others)
    values: list[object] = [None] * (len(first) * width)
    for k, column in enumerate((first, *others)):
        values[k::width] = column
    return template * len(first) % tuple(values)
