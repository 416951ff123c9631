"""The labels above and beside a matrix, and rows that sum up the others rather than hold a city."""

import re
import unicodedata
from collections.abc import Hashable, Sequence

import numpy as np

from fastga.checks import RowError

TOTAL = re.compile(r"(?i)\b(totals?|summe|sum|average|mean)\b")
FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")  # how a cell that a spreadsheet would run begins


def as_typed(cell: str) -> str:
    """A cell without the apostrophe that a written CSV puts before a `FORMULA`."""
    return cell[1:].strip() if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def label_key(label: object) -> str:
    """What a matrix's row and column must share: people type case and accents in several ways."""
    return unicodedata.normalize("NFKC", str(label)).casefold()


def align_columns(
    costs: np.ndarray, rows: Sequence[Hashable], columns: Sequence[Hashable]
) -> np.ndarray:
    """`costs` with its columns in the order of its rows, unless their labels are unrelated."""
    keys, headings = list(map(label_key, rows)), list(map(label_key, columns))
    unused = {heading: column for column, heading in enumerate(headings)}
    if keys == headings or not any(key and key in unused for key in keys):
        return costs
    order = []
    for row, key in enumerate(keys):
        if key not in unused:
            label = str(rows[row])[:40]
            raise RowError(row, f"the label {label!r} must head one row and one column")
        order.append(unused.pop(key))
    for column in sorted(set(range(len(columns))) - set(order)):
        raise ValueError(f"the matrix has a column for {str(columns[column])[:40]!r}, but no row")
    return costs.take(order, axis=1)


def refuse_totals(rows: np.ndarray, *counts: int, also: str = "") -> None:
    """Refuse a last row that is the sum of the others, or their mean over one of `counts`."""
    with np.errstate(all="ignore"):
        sums = np.nansum(rows[:-1], axis=0)
        if len(rows) > 2 and any(np.allclose(rows[-1], sums / k, 1e-4, 0) for k in (1, *counts)):
            raise RowError(len(rows) - 1, f"this row sums up the others; delete it{also}")


def refuse_margins(costs: np.ndarray, names: Sequence[Hashable] | None) -> None:
    """Refuse a square matrix whose last city is the sums or the means of a pivot table."""
    n, label = len(costs), str(names[-1]) if names else ""
    if costs.shape == (n, n) and (TOTAL.search(label) or label == "All"):
        # A mean may leave the diagonal out.
        refuse_totals(costs[:, :-1], n - 1, n - 2, also=" and its column")
