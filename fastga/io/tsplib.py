"""TSPLIB problems and tours (G. Reinelt, "TSPLIB 95")."""

import itertools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fastga.checks import RowError
from fastga.io.scanning import LEAST_SCANNED, NUMBER, SPACES, scan
from fastga.limits import MAX_TSPLIB_KEYWORDS, check_matrix_size
from fastga.metrics import METRICS
from fastga.problem import Position, Problem
from fastga.problem.columns import Coordinates, Sample, Wanted, choose_coordinates
from fastga.problem.degrees import interpret

_SIGNATURE = re.compile(
    r"\n(?![0-9])[ \t]*(?:(?:NODE_COORD|EDGE_WEIGHT|TOUR)_SECTION|EDGE_WEIGHT_TYPE"
    r"|(?-i:DIMENSION)[ \t]*:|TYPE[ \t]*:[ \t]*(?:A?TSP|TOUR)\b)",
    re.IGNORECASE,
)
# A line that starts with a word. Starting at the line break makes the search a fast scan.
_KEYWORD = re.compile(r"\n(?![0-9])[ \t]*+(?!(?i:inf|infinity|nan)\b)([A-Za-z_]\w*)[ \t]*:?")
_SECTIONS = ("NODE_COORD", "EDGE_WEIGHT", "FIXED_EDGES", "DISPLAY_DATA", "TOUR")

_TRIANGLE = re.compile(r"(UPPER|LOWER)(_DIAG)?_(ROW|COL)")
_CHUNK = 1 << 18  # characters parsed at a time
_LINE_END, _SPACE = re.compile(r"\n|\Z"), re.compile(r"\s|\Z")


class _Entry(NamedTuple):
    """What follows a keyword, up to the next one."""

    keyword: str
    line: int
    text: str

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for line, row in enumerate(self.text.split("\n"), self.line):
            if words := row.split():
                yield line, words

    def numbers(self, width: int = 0) -> np.ndarray:
        """All the numbers: `width` on each line, or by default however they are spread."""
        parts, start = [np.empty(0)], 0
        while start < len(self.text):
            stop = next((_LINE_END if width else _SPACE).finditer(self.text, start + _CHUNK)).end()
            chunk = self.text[start:stop]
            if len(chunk) > 2 * _CHUNK or (part := _parse(chunk, width)) is None:
                line = self.line + self.text.count("\n", 0, start)
                raise ValueError(_Entry(self.keyword, line, chunk).fault(width))
            parts.append(part)
            start = stop
        return np.concatenate(parts)

    def fault(self, width: int) -> str:
        if len(self.text) > 2 * _CHUNK:
            line = self.line + self.text.count("\n", 0, _CHUNK)
            return f"line {line} has a number or a node over {_CHUNK:,} bytes long"
        for line, words in self.rows():
            if width not in (0, len(words)):
                return f"line {line}: expected {width} numbers, found {len(words)}"
            if _parse(" ".join(words)) is None:
                word = next(word for word in words if _parse(word) is None)
                return f"line {line}: {word[:40]!r} is not a number"
        return f"line {self.line}: {self.keyword} must hold numbers only"


def _parse(text: str, width: int = 0) -> np.ndarray | None:
    """The numbers in `text`, or None if it holds more, or a line does not have `width` of them."""
    if text.isspace():
        return np.empty(0)
    if len(text) >= LEAST_SCANNED:
        rows = text if width else text.replace(" ", "\n").replace("\t", "\n")
        if (found := scan(rows, SPACES, ".", [NUMBER] * (width or 1))) and not found.unread:
            return found.numbers.ravel()
    lines = text.split("\n") if width else [text.replace("\n", " ")]
    try:
        table = np.loadtxt(lines, comments=None, ndmin=2)
    except ValueError:
        return None
    return table.ravel() if width in (0, table.shape[1]) else None


def is_tsplib(head: str) -> bool:
    """Whether a file that begins with `head` is in this format."""
    return _SIGNATURE.search("\n" + head.removeprefix("\ufeff")) is not None


def parse_problem(
    text: str, path: str | os.PathLike[str], metric: str | None, columns: Wanted, zeros: str | None
) -> Problem:
    """The problem in a TSP or ATSP file, measured by `metric` if that is given."""
    entries = _entries(text)
    _check_supported(entries)
    weights = _word(entries, "EDGE_WEIGHT_TYPE")
    if weights == "EXPLICIT" or (weights is None and "EDGE_WEIGHT_SECTION" in entries):
        if columns is not None:
            raise ValueError("columns= names coordinates, and this file holds a matrix")
        if zeros is None and _word(entries, "TYPE") == "ATSP":  # it declares each direction
            zeros = "free"
        problem = Problem(matrix=_matrix(entries), metric=metric, zeros=zeros, path=path)
        first_id = 1
    else:
        problem, first_id = _node_problem(entries, weights, metric, columns, path)
    if "FIXED_EDGES_SECTION" in entries:
        ends = _node_list(entries["FIXED_EDGES_SECTION"], len(problem), first_id)
        if len(ends) % 2:
            raise ValueError("FIXED_EDGES_SECTION must hold pairs of nodes")
        problem = problem.replace(fixed_edges=Position(ends.reshape(-1, 2)))
    return problem


def parse_tour(text: str) -> np.ndarray:
    """The first tour of a TOUR file, or a bare list of nodes, counted from 0."""
    entries = _entries(text)
    section = (
        _need(entries, "TOUR_SECTION") if entries else _Entry("the tour", 1, text.lstrip("\ufeff"))
    )
    tour = _node_list(section, None, None)
    if len(tour) > 1 and tour[0] == tour[-1]:
        tour = tour[:-1]
    n = _dimension(entries) or len(tour)
    if n != len(tour):
        raise ValueError(f"DIMENSION is {n}, but the tour has {len(tour)} nodes")
    if not n:
        raise ValueError("the tour is empty")
    _check_numbering(np.sort(tour) + 1, 1, "the tour")
    return tour


def format_tour(problem: Problem, tour: np.ndarray) -> str:
    """A TOUR file, whose nodes count from 1."""
    name = " ".join((problem.name or "route").split())
    shape = "" if problem.closed else " as an open path"
    nodes = "\n".join(map(str, (tour + 1).tolist()))
    return (
        f"NAME : {name}.tour\nCOMMENT : Length {problem.length(tour)}{shape}\n"
        f"TYPE : TOUR\nDIMENSION : {len(tour)}\nTOUR_SECTION\n{nodes}\n-1\nEOF\n"
    )


def _entries(text: str) -> dict[str, _Entry]:
    text = "\n" + text.removeprefix("\ufeff")
    matches = list(itertools.islice(_KEYWORD.finditer(text), MAX_TSPLIB_KEYWORDS + 1))
    if len(matches) > MAX_TSPLIB_KEYWORDS:
        raise ValueError(f"too many lines begin with a word: the limit is {MAX_TSPLIB_KEYWORDS:,}")
    stops = [match.start() for match in matches[1:]] + [len(text)]
    entries: dict[str, _Entry] = {}
    line, counted = 0, 0
    for match, stop in zip(matches, stops, strict=False):
        line += text.count("\n", counted, match.end())
        counted = match.end()
        keyword = match[1].upper()
        if keyword == "EOF":
            break
        body = text[match.end() : stop]
        if not keyword.endswith("_SECTION"):
            body, _, rest = body.partition("\n")
            in_data = ":" not in match[0] and next(reversed(entries), "").endswith("_SECTION")
            if in_data or (re.search(r"(?m)^[ \t]*[-+.\d]", rest) and keyword != "COMMENT"):
                raise ValueError(f"line {line}: {match[1][:40]!r} is not a number or a section")
        if keyword in entries and re.match(r"DIMENSION|EDGE_WEIGHT|\w+_SECTION", keyword):
            raise ValueError(f"line {line}: a second {keyword}")
        entries[keyword] = _Entry(keyword, line, body)
    return entries


def _need(entries: dict[str, _Entry], keyword: str) -> _Entry:
    if keyword not in entries:
        raise ValueError(f"there is no {keyword}")
    return entries[keyword]


def _word(entries: dict[str, _Entry], keyword: str) -> str | None:
    words = entries[keyword].text.split() if keyword in entries else []
    return words[0].upper() if words else None


def _dimension(entries: dict[str, _Entry]) -> int | None:
    word = _word(entries, "DIMENSION")
    if word is None:
        return None
    if not re.fullmatch(r"0*[1-9][0-9]{0,99}", word):
        line = entries["DIMENSION"].line
        raise ValueError(f"line {line}: DIMENSION must be a count of cities, not {word[:40]!r}")
    return int(word)


def _check_supported(entries: dict[str, _Entry]) -> None:
    kind = _word(entries, "TYPE") or "TSP"
    if kind == "TOUR":
        raise ValueError("the TYPE is TOUR: read it with fastga.io.read_tour (--initial-tour)")
    if kind not in ("TSP", "ATSP"):
        raise ValueError(f"the TYPE is {kind}: this reads TSP and ATSP, and solve_vrp vehicles")
    for keyword, entry in entries.items():
        if keyword.endswith("_SECTION") and keyword.removesuffix("_SECTION") not in _SECTIONS:
            raise ValueError(f"line {entry.line}: {keyword} is not supported")


def _node_problem(
    entries: dict[str, _Entry],
    weights: str | None,
    metric: str | None,
    columns: Wanted,
    path: str | os.PathLike[str],
) -> tuple[Problem, int]:
    """The problem on the nodes' coordinates, and the number of the first node."""
    section = _need(entries, "NODE_COORD_SECTION")
    if metric is None and weights not in METRICS:
        known = ", ".join(key for key in METRICS if key.isupper())
        raise ValueError(
            f"the EDGE_WEIGHT_TYPE is {weights or 'missing'}; "
            f"it must be EXPLICIT or one of {known}, unless metric= (--metric) is given"
        )
    spatial = (weights or "").endswith("3D") or _word(entries, "NODE_COORD_TYPE") == "THREED_COORDS"
    width = 4 if spatial else 3
    rows = section.numbers(width).reshape(-1, width)
    if (n := _dimension(entries)) not in (None, len(rows)):
        raise ValueError(f"DIMENSION is {n}, but {section.keyword} has {len(rows)} rows")
    if not len(rows):
        raise ValueError("there are no cities")
    order = np.argsort(rows[:, 0], kind="stable")
    rows = rows.take(order, axis=0)
    first_id = 0 if rows[0, 0] == 0 else 1
    _check_numbering(rows[:, 0], first_id, section.keyword)
    points, metric = rows[:, 1:], metric or weights
    if columns is not None or (metric == "haversine" and weights != "GEO"):
        # Only GEO says which column is latitude, so treat the nodes as a table with no header.
        sample = Sample([""] * width, rows[:1].T.tolist(), [True] * width)
        chosen = Coordinates([1, 2], metric, latitude_first=False, certain=True)
        chosen = chosen if columns is None else choose_coordinates(sample, metric, columns)
        points, _, _ = interpret(rows[:, chosen.columns], sample, chosen)
    try:
        return Problem(points, metric=metric, path=path), first_id
    except RowError as error:
        line, _ = list(section.rows())[order[error.row]]
        raise ValueError(f"line {line}: {error.fault}") from None


def _check_numbering(ids: np.ndarray, first: int, what: str) -> None:
    """Refuse sorted ids that do not count up from `first`."""
    expected = np.arange(first, first + len(ids))
    if not np.array_equal(ids, expected):
        raise ValueError(
            f"{what} must have each node from {first} to {expected[-1]} once, "
            f"but lacks node {np.setdiff1d(expected, ids)[0]}"
        )


def _node_list(section: _Entry, n: int | None, first: int | None) -> np.ndarray:
    """The nodes up to the closing -1, counted from 0."""
    nodes = section.numbers()
    stop = np.argmax(np.append(nodes, -1) == -1)
    if section.keyword == "FIXED_EDGES_SECTION" and stop < len(nodes) - 1:
        raise ValueError("FIXED_EDGES_SECTION goes on after its closing -1")
    nodes = nodes[:stop]
    if first is None:
        first = 0 if 0 in nodes else 1
    last = first + (n or 2**30) - 1
    for node in nodes[~((nodes >= first) & (nodes <= last) & (nodes == np.floor(nodes)))]:
        raise ValueError(f"{section.keyword} refers to node {node:g}, which does not exist")
    return nodes.astype(np.int32) - first


def _matrix(entries: dict[str, _Entry]) -> np.ndarray:
    section = _need(entries, "EDGE_WEIGHT_SECTION")
    n, layout = _dimension(entries), _word(entries, "EDGE_WEIGHT_FORMAT")
    if n is None:
        raise ValueError("there is no DIMENSION")
    sides = _TRIANGLE.fullmatch(layout or "")
    if not sides and layout != "FULL_MATRIX":
        raise ValueError(
            f"the EDGE_WEIGHT_FORMAT is {layout or 'missing'}; "
            "it must be FULL_MATRIX or a triangle, such as UPPER_ROW or LOWER_DIAG_COL"
        )
    diagonal = bool(sides and sides[2])
    needed = n * (n - 1) // 2 + n * diagonal if sides else n * n
    if needed <= len(section.text):  # else the counts below name the true cause
        check_matrix_size(n)
    weights = section.numbers()
    if len(weights) != needed:
        raise ValueError(
            f"DIMENSION is {n}, so {layout} needs {needed} weights, but there are {len(weights)}"
        )
    if not sides:
        return weights.reshape(n, n)
    # A triangle listed by columns is the opposite triangle listed by rows.
    upper = (sides[1] == "UPPER") == (sides[3] == "ROW")
    lower, matrix = np.tri(n, k=diagonal - 1, dtype=bool), np.zeros((n, n))
    triangle = lower.T if upper else lower
    matrix[triangle] = matrix.T[triangle] = weights
    return matrix
