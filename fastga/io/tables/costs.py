"""Tables that hold costs: a matrix, bare or labelled, or a row for each pair."""

import math
from typing import NamedTuple

import numpy as np

from fastga.checks import RowError
from fastga.io.scanning import NUMBER, SKIP, TEXT
from fastga.io.tables.layout import Layout
from fastga.io.tables.numerals import GAP, Numerals, is_number
from fastga.io.tables.sheet import Sheet
from fastga.limits import check_matrix_size
from fastga.problem.arrays import looks_like_matrix
from fastga.problem.costs import ANGULAR
from fastga.problem.headings import has_coordinates
from fastga.problem.labels import align_columns, label_key, refuse_margins
from fastga.problem.pairs import Pairs


class Grid(NamedTuple):
    """Where the costs are, and the rows' labels."""

    columns: list[int]
    label: int | None


def find_grid(layout: Layout, required: bool, metric: str | None) -> Grid | None:
    """The place of the matrix, or None if the table is likelier to hold points."""
    n, headings, sample = layout.height, layout.headings, layout.sample
    filled = [c for c, heading in enumerate(headings) if heading or any(row[c] for row in sample)]
    if grid := _labelled_grid(layout, filled):
        # pandas numbers both the rows and the columns of a table of vectors.
        return None if metric and (metric in ANGULAR or n != len(grid.columns)) else grid
    more_labels = len(filled) > n and not any(layout.numeric[c] for c in filled[1:-n])
    if not n or not (len(filled) == n or more_labels):
        if required:
            raise ValueError(f"a matrix must be square, but this has {len(filled)} columns")
        return None
    grid = Grid(filled[-n:], filled[0] if len(filled) > n else None)
    if required:
        return grid
    if n < 2 or metric or has_coordinates(headings):
        return None
    if n > 3:
        bare = grid.label is None and not any(headings) and layout.numeric[filled[0]]
        diagonal = {_magnitude(row[c]) for row, c in zip(sample, grid.columns, strict=False)}
        return grid if (bare and n > 4) or len(diagonal) == 1 else None
    # Two points in the plane and three in space are square too.
    has_ids = grid.label is not None and not any(headings) and is_number(sample[0][grid.label])
    costs = np.array([[_magnitude(row[c]) for c in grid.columns] for row in sample])
    gaps = np.array([[bool(GAP.fullmatch(row[c])) for c in grid.columns] for row in sample])
    positive = 1 * ((costs > 0) & (costs < math.inf) | gaps & (np.eye(len(gaps), n) == 0))
    return grid if not has_ids and looks_like_matrix(positive) else None


def _labelled_grid(layout: Layout, filled: list[int]) -> Grid | None:
    """The grid, if some column repeats the headings."""
    keys = list(map(label_key, layout.headings))
    headings = set(keys) - {""}
    for label in filled if headings else ():
        labels = {label_key(row[label]) for row in layout.sample}
        if 2 * len((labels & headings) - {keys[label]}) <= len(layout.sample):
            continue
        if has_coordinates(layout.headings) and not labels <= headings:
            continue
        texts = {c for c in filled if not layout.numeric[c] and any(r[c] for r in layout.sample)}
        columns = [c for c in filled if c != label and (c not in texts or keys[c] in labels)]
        return Grid(columns, label) if columns else None
    return None


def _magnitude(cell: str) -> float:
    try:
        return Numerals(".", True).parse(cell)
    except ValueError:
        return 0.0


def read_costs(sheet: Sheet, grid: Grid) -> tuple[np.ndarray, list[str] | None]:
    """The matrix, with its columns in the order of its rows, and the cities' names."""
    n = len(grid.columns)
    check_matrix_size(n)
    headings = [sheet.headings[column] for column in grid.columns]
    plain = sheet.grid(grid.columns, grid.label)
    costs, labels, short = (*plain, []) if plain else _read_rows(sheet, grid)
    costs = align_columns(costs, labels, headings)
    if len(costs) != n:
        raise ValueError(f"a matrix must be square, but this has {len(costs)} rows of {n} costs")
    np.fill_diagonal(costs, 0)
    names = labels if any(labels) else headings if all(headings) else None
    refuse_margins(costs, names)
    if names is None and _has_numbered_border(costs):
        raise ValueError(
            "the first row and column could be labels or costs: if labels, empty the corner; "
            "if costs, give the cities names"
        )
    if names is None and _could_be_ids(costs) and not next(sheet.rows())[1][grid.columns[0]]:
        raise ValueError(
            "the first row and column could be labels or costs: if labels, put a word such as "
            "name in the corner; if costs, put 0 there"
        )
    _mirror_triangle(costs)
    for row in short:
        if np.isnan(costs[row]).any():  # a file that is cut short must not pass for one with gaps
            raise RowError(row, f"there are fewer than {n} costs; leave an empty cell for no road")
    return costs, names


def _read_rows(sheet: Sheet, grid: Grid) -> tuple[np.ndarray, list[str], list[int]]:
    """The costs, the rows' labels, and the rows that have too few cells."""
    n, headings = len(grid.columns), (sheet.headings[column] for column in grid.columns)
    places = {label_key(heading): k for k, heading in enumerate(headings) if heading}
    rows, labels, short = [], [], list[int]()
    for position, (_, cells) in enumerate(sheet.rows(padding=None)):
        if cells[-1] is None:
            short += [position] * (cells[grid.columns[-1]] is None)
            cells = [cell or "" for cell in cells]
        labels.append("" if grid.label is None else cells[grid.label])
        diagonal = places.get(label_key(labels[-1]), position) if len(places) == n else position
        if diagonal < n:  # the diagonal is ignored, so it need not be a number
            cells[grid.columns[diagonal]] = "0"
        rows.append(_row_costs(sheet, position, cells, grid.columns))
    return np.array(rows), labels, short


def _row_costs(sheet: Sheet, row: int, cells: list[str], columns: list[int]) -> np.ndarray:
    """The costs from one city, with NaN for no road."""
    span = cells[columns[0] : columns[-1] + 1]
    texts = span if len(span) == len(columns) else [cells[column] for column in columns]
    if (plain := sheet.numerals.parse_plain(texts)) is not None:
        return plain
    return np.array([_cost(sheet, cells[c], row, c) for c in columns])


def _cost(sheet: Sheet, cell: str, row: int, column: int) -> float:
    return math.nan if GAP.fullmatch(cell) else sheet.number(cell, row, column)


def read_pairs(sheet: Sheet, pairs: Pairs) -> tuple[list[str], list[str], np.ndarray]:
    """The origins, the destinations and the costs, with NaN for no road."""
    kinds = [SKIP] * sheet.width
    kinds[pairs.origin], kinds[pairs.destination], kinds[pairs.cost] = TEXT, TEXT, NUMBER
    origins, destinations, costs = list[str](), list[str](), [np.empty(0)]
    for block in sheet.blocks(kinds, gaps=True):
        cells = block[pairs.cost]
        values = cells if isinstance(cells, np.ndarray) else sheet.numerals.parse_plain(cells)
        if values is None:
            rows = enumerate(cells, len(origins))
            values = np.array([_cost(sheet, cell, row, pairs.cost) for row, cell in rows])
        costs.append(values)
        origins += block[pairs.origin]
        destinations += block[pairs.destination]
    return origins, destinations, np.concatenate(costs)


def _has_numbered_border(costs: np.ndarray) -> bool:
    """Whether the first row and column number the cities, rather than give distances to one."""
    border = costs[0, 1:]
    if len(costs) < 4 or border[0] not in (0, 1) or (np.diff(border) != 1).any():
        return False
    detours = (row[1:] > row[0] + border for row in costs[1:])
    return np.array_equal(border, costs[1:, 0]) and any(map(np.any, detours))


def _could_be_ids(costs: np.ndarray) -> bool:
    """Whether the first row is distinct and equals the first column, as ids would.

    Nothing tells whole ids from costs if the diagonal is as empty as the corner. Fractions are
    taken for costs, unless the rest of the matrix is one-way.
    """
    border, inner = costs[0, 1:], costs[1:11, 1:11]
    if not np.array_equal(border, costs[1:, 0]) or len(set(border)) < len(border):
        return False
    one_way = 2 * (np.abs(inner - inner.T) > 0).sum() > inner.size
    return bool(one_way or (len(border) > 2 and (border % 1 == 0).all()))


def _mirror_triangle(costs: np.ndarray) -> None:
    """Fill an empty triangle from the other: a mileage chart gives each distance once."""
    if len(costs) > 2 and (math.isnan(costs[0, 1]) or math.isnan(costs[1, 0])):
        upper = ~np.tri(len(costs), dtype=bool)
        for half in (costs, costs.T):
            if np.isnan(half[upper]).all():
                half[upper] = half.T[upper]
