"""All the columns of the table that a problem came from, whatever its format."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fastga.checks import RowError
from fastga.io.tables.numerals import Numerals
from fastga.io.tables.sheet import Sheet, cell_number
from fastga.problem import Problem


class Cells(NamedTuple):
    """A row for each city, as text."""

    headings: list[str]
    columns: list[list[str]]
    problem: Problem
    sheet: Sheet | None = None  # if they are from a file

    @property
    def numerals(self) -> Numerals:
        return self.sheet.numerals if self.sheet else Numerals(".")

    def numbers(self, column: int, skip: Callable[[str], bool] | None = None) -> np.ndarray:
        """A column's values, with NaN for an empty cell and for those to `skip`."""
        values = np.full(len(self.problem), math.nan)
        try:
            for row, cell in enumerate(self.columns[column]):
                if cell and not (skip and skip(cell)):
                    values[row] = cell_number(self.numerals, cell, row, self.headings, column)
        except RowError as error:
            if self.sheet:
                fault = self.sheet.source.reword(self.sheet.locate(error))
                raise ValueError(f"{self.problem.sources[0].name}: {fault}") from None
            raise
        return values


def cells_of(problem: Problem) -> Cells:
    """The rows of a file or a DataFrame, or else what is known of each city."""
    if table := problem.table:
        sheet = table.rows if isinstance(table.rows, Sheet) else None
        headings = table.headings()
        if sheet and not any(headings):
            axes = dict(zip(table.columns, _axis_names(problem), strict=True))
            headings = [axes.get(c, f"column_{c + 1}" if c else "id") for c in range(sheet.width)]
        return Cells(headings, table.texts(), problem, sheet)
    columns: dict[str, Sequence[object]] = {"city": range(len(problem))}
    if problem.names is not None:
        columns["name"] = problem.names
    if problem.points is not None:
        columns.update(zip(_axis_names(problem), problem.points.T.tolist(), strict=True))
    return Cells(list(columns), [list(map(str, values)) for values in columns.values()], problem)


def _axis_names(problem: Problem) -> list[str]:
    width = 0 if problem.points is None else problem.points.shape[1]
    if problem.geometry == "haversine":
        return ["lat", "lon"]
    return list("xyz"[:width]) if width <= 3 else [f"x{k + 1}" for k in range(width)]
