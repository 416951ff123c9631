"""The scores of each generation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """One entry for each generation; the first describes the starting population.

    `table` has the columns seconds, best, minimum, mean and maximum.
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

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<History of {len(self):,} generations>"
