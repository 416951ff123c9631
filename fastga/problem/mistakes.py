"""Data that is valid as it stands, but is unlikely to mean what it says."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

TOTAL = re.compile(r"(?i)\b(totals?|summe|sum|average|mean)\b")
SUMS_UP = "this row sums up the others; delete it"


def last_row_sums_up(rows: np.ndarray, *counts: int) -> bool:
    """Whether the last row is the sum of the others, or their mean over one of `counts`."""
    with np.errstate(all="ignore"):
        sums = np.nansum(rows[:-1], axis=0)
        return any(np.allclose(rows[-1], sums / k, 1e-4, 0) for k in (1, *counts))


def has_margins(costs: np.ndarray, names: Sequence[Hashable] | None) -> bool:
    """Whether the last city of a square matrix is the sums or the means of a pivot table."""
    n, label = len(costs), str(names[-1]) if names else ""
    if n < 3 or costs.shape != (n, n) or not (TOTAL.search(label) or label == "All"):
        return False
    return last_row_sums_up(costs[:, :-1], n - 1, n - 2)  # a mean may leave the diagonal out


def has_numbered_border(costs: np.ndarray) -> bool:
    """Whether the first row and column number the cities, rather than give distances to one."""
    border = costs[0, 1:]
    if len(costs) < 4 or border[0] not in (0, 1) or (np.diff(border) != 1).any():
        return False
    detours = (row[1:] > row[0] + border for row in costs[1:])
    return np.array_equal(border, costs[1:, 0]) and any(map(np.any, detours))
