"""The scores of each generation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MAX_ROWS = 200_000
COLUMNS = 6


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """One entry for each generation; the first describes the starting population.

    A run of more than `MAX_ROWS` generations keeps every 2nd, 4th, 8th... and the last.
    `table` has the columns seconds, best, minimum, mean, maximum and generation.
    """

    table: NDArray[np.float64]

    @property
    def seconds(self) -> NDArray[np.float64]:
        """When the generation ended."""
        return self.table[:, 0]

    @property
    def best(self) -> NDArray[np.float64]:
        """The best score seen so far."""
        return self.table[:, 1]

    @property
    def minimum(self) -> NDArray[np.float64]:
        return self.table[:, 2]

    @property
    def mean(self) -> NDArray[np.float64]:
        return self.table[:, 3]

    @property
    def maximum(self) -> NDArray[np.float64]:
        return self.table[:, 4]

    @property
    def generation(self) -> NDArray[np.int64]:
        """The number of the generation that each entry describes."""
        return self.table[:, 5].astype(np.int64)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<History of {len(self):,} generations>"


class Log:
    """A history as it grows. What it keeps does not depend on how the rows were batched."""

    def __init__(self, table: NDArray[np.float64] | None = None) -> None:
        self._rows = np.empty((0, COLUMNS)) if table is None else table
        self._count = len(self._rows)

    @property
    def table(self) -> NDArray[np.float64]:
        return self._rows[: self._count]

    def extend(self, rows: NDArray[np.float64]) -> None:
        """Add the generations that follow the last."""
        if (stride := _stride(rows[-1, 5])) > 1:
            # Unless the stride has just grown, only the last of the old rows can be off the stride.
            settled = self._count - 1 if stride == _stride(rows[0, 5] - 1) else 0
            rows, self._count = np.concatenate((self.table[settled:], rows)), settled
            kept = rows[:, 5] % stride == 0
            kept[-1] = True
            rows = rows[kept]
        end = self._count + len(rows)
        if end > len(self._rows):
            self._rows = np.resize(self._rows, (min(2 * end + 64, MAX_ROWS), COLUMNS))
        self._rows[self._count : end], self._count = rows, end


def _stride(last: float) -> int:
    """The least power of two whose multiples, with generation `last`, fit in `MAX_ROWS`."""
    return 1 << (max(0, int(last) - 1) // (MAX_ROWS - 1)).bit_length()
