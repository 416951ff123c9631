"""The error of a batch in which some runs failed."""

from collections.abc import Mapping
from typing import Any

from fastga.text import cause, one_line

MOST_LISTED = 20  # failures in the message; `errors` has all


class BatchError(ValueError):
    """Some runs of `solve_many` or `compare` failed, and all the others were done.

    `results` is what the call would have returned. `errors` has the exception of each failure: by
    index for `solve_many`, and by (instance, solver, seed) for `compare`.
    """

    def __init__(self, results: Any, errors: Mapping[Any, BaseException], label: str) -> None:
        super().__init__(results, errors, label)
        self.results, self.errors, self._label = results, errors, label
        self.__cause__ = next(iter(errors.values()))

    def label(self, key: Any) -> str:
        """The name of the run with this key in `errors`."""
        return self._label.format(key)

    def __str__(self) -> str:
        listed = list(self.errors.items())[:MOST_LISTED]
        lines = [one_line(f"{self.label(key)}: {cause(error)}") for key, error in listed]
        count = f"{len(self.errors):,} failed; the other results are in this error's .results"
        return "\n  ".join([count, *lines])

    def __repr__(self) -> str:
        return f"BatchError({str(self)!r})"
