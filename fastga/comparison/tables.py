"""Rows of text as a table, for a terminal, a Markdown page or a notebook."""

import re
from collections.abc import Sequence

from fastga.text import one_line

Row = Sequence[str]


def markdown(header: Row, rows: Sequence[Row]) -> str:
    """Columns of numbers are aligned on the right."""
    right = [all(re.match(r"-?\d|–|$", row[i]) for row in rows) for i in range(len(header))]
    cells = [[one_line(c).replace("|", r"\|") for c in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    columns = list(zip(widths, right, strict=True))
    cells.insert(1, ["-" * (width - 1) + (":" if flush else "-") for width, flush in columns])
    lines = [
        [c.rjust(w) if flush else c.ljust(w) for c, (w, flush) in zip(row, columns, strict=True)]
        for row in cells
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def html(header: Row, rows: Sequence[Row]) -> str:
    import pandas

    frame = pandas.DataFrame(rows, columns=list(header)).map(one_line)
    # The classes keep a notebook from setting text between dollar signs as mathematics.
    return frame.to_html(index=False, border=0, classes=["tex2jax_ignore", "mathjax_ignore"])
