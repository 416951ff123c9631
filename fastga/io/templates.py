"""Text with a line for each row of some columns."""

from collections.abc import Iterator, Sequence

import numpy as np

_BLOCK_ROWS = 2000  # their text stays in the processor's cache until it is written

type Column = Sequence[object] | np.ndarray


def fill(template: str, *columns: Column) -> Iterator[str]:
    """`template % row` for each row, in blocks. One `%` for many rows keeps the loop in C."""
    width, height = len(columns), len(columns[0])
    for first in range(0, height, _BLOCK_ROWS):
        rows = min(_BLOCK_ROWS, height - first)
        values: list[object] = [None] * (rows * width)
        for k, column in enumerate(columns):
            block = column[first : first + rows]
            values[k::width] = block.tolist() if isinstance(block, np.ndarray) else block
        yield template * rows % tuple(values)
