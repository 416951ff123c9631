"""Tables for a terminal, a Markdown page, a spreadsheet, a paper or a notebook."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import compress
from typing import Any

lazy import pandas

from fastga.atomic import atomic_write
from fastga.io import check_destination
from fastga.io.tables.itinerary import csv_cells
from fastga.text import one_line

type Row = Sequence[str]
type Cells = tuple[Row, Sequence[Row]]
"""A header and rows, as people read them."""
type Destination = str | os.PathLike[str] | None

MISSING = "–"
# An underscore within a word, and a lone bracket, mean nothing in Markdown.
_MARKUP = re.compile(r"[\\|*`<&$~]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]")
_LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # these two would be options of the \\ that ends the row before
    "*": "{*}",
    MISSING: "--",
}


class Table(ABC):
    """Rows of data, and the table that shows them. Each `to_` method saves to a `path` if given."""

    columns: Sequence[str]

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]: ...

    @abstractmethod
    def _cells(self) -> Cells: ...

    def notes(self) -> list[str]:
        """The sentences under the table."""
        return []

    def to_pandas(self) -> pandas.DataFrame:
        return pandas.DataFrame(self.rows(), columns=list(self.columns))

    def to_csv(self, path: Destination = None) -> str:
        """`rows()`. A name that a spreadsheet would take for a formula stays text."""
        rows = [["" if v is None else str(v) for v in row.values()] for row in self.rows()]
        lines = (",".join(csv_cells(row, ",")) for row in (self.columns, *rows))
        return _saved("".join(f"{line}\r\n" for line in lines), path)

    def to_markdown(self, path: Destination = None) -> str:
        notes = "".join(f"\n{note}" for note in self.notes())
        return _saved(f"{markdown(*self._cells())}\n{notes}".rstrip() + "\n", path)

    def to_latex(self, path: Destination = None) -> str:
        """A `tabular` that needs no package. The notes follow as comments, for the caption."""
        notes = "".join(f"% {note}\n" for note in self.notes())
        return _saved(f"{latex(*self._cells())}\n{notes}", path)

    def __repr__(self) -> str:
        return self.to_markdown().rstrip()

    def _repr_html_(self) -> str:
        return html(*self._cells()) + "".join(f"<p>{note}</p>" for note in self.notes())


def marks(failed: int, overran: int, total: int) -> str:
    """The cell that says how many of a row's runs went wrong."""
    counts = {"failed": failed, "overran": overran}
    return ", ".join(f"{mark} {count:,} of {total:,}" for mark, count in counts.items() if count)


def without_blank_columns(header: Row, rows: Sequence[Row], *optional: str) -> Cells:
    """The table without those of the `optional` columns that say nothing."""
    kept = [
        name not in optional or any(row[i] not in ("", MISSING) for row in rows)
        for i, name in enumerate(header)
    ]
    return list(compress(header, kept)), [list(compress(row, kept)) for row in rows]


def _saved(text: str, path: Destination) -> str:
    if path is not None:
        check_destination(path)
        with atomic_write(path) as file:
            file.write(text.encode(errors="replace"))
    return text


def _numeric(header: Row, rows: Sequence[Row]) -> list[bool]:
    """Which columns hold numbers, and so are aligned on the right."""
    return [all(re.match(rf"-?\d|{MISSING}|$", row[i]) for row in rows) for i in range(len(header))]


def markdown(header: Row, rows: Sequence[Row]) -> str:
    cells = [[_MARKUP.sub(r"\\\g<0>", one_line(c)) for c in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    columns = list(zip(widths, _numeric(header, rows), strict=True))
    cells.insert(1, ["-" * (width - 1) + (":" if flush else "-") for width, flush in columns])
    lines = [
        [c.rjust(w) if flush else c.ljust(w) for c, (w, flush) in zip(row, columns, strict=True)]
        for row in cells
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def latex(header: Row, rows: Sequence[Row]) -> str:
    escapes = str.maketrans(_LATEX)
    top, *body = (
        " & ".join(one_line(cell).translate(escapes) for cell in row) + r" \\"
        for row in (header, *rows)
    )
    sides = "".join("r" if flush else "l" for flush in _numeric(header, rows))
    lines = rf"\begin{{tabular}}{{{sides}}}", r"\hline", top, r"\hline", *body, r"\hline"
    return "\n".join([*lines, r"\end{tabular}"])


def html(header: Row, rows: Sequence[Row]) -> str:
    frame = pandas.DataFrame(rows, columns=list(header)).map(one_line)
    # The classes keep a notebook from setting text between dollar signs as mathematics.
    return frame.to_html(index=False, border=0, classes=["tex2jax_ignore", "mathjax_ignore"])
