"""Rows of text as a table, for a terminal, a Markdown page or a notebook."""

import re
from collections.abc import Sequence
from html import escape

from fastga.text import one_line

Row = Sequence[str]


def _numeric(header: Row, rows: Sequence[Row]) -> list[bool]:
    """Which columns hold figures, and so line up on the right."""
    return [all(re.match(r"-?\d|–|$", row[i]) for row in rows) for i in range(len(header))]


def markdown(header: Row, rows: Sequence[Row]) -> str:
    right = _numeric(header, rows)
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
    sides = ["right" if flush else "left" for flush in _numeric(header, rows)]

    def line(tag: str, row: Row) -> str:
        cells = zip(map(one_line, row), sides, strict=True)
        text = "".join(f'<{tag} style="text-align: {s}">{escape(c)}</{tag}>' for c, s in cells)
        return f"<tr>{text}</tr>"

    body = "".join(line("td", row) for row in rows)
    # The classes keep a notebook from setting text between dollar signs as mathematics.
    return (
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    )
