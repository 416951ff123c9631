"""Problems and tours, from the words on the command line."""

import argparse
import csv
import json
import os
import re
from collections.abc import Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from fastga.cli.arguments import VEHICLES, given
from fastga.comparison.instances import locate
from fastga.comparison.kinds.choosing import is_routing
from fastga.io import check_destination, read, read_tour
from fastga.problem import Position, Problem
from fastga.tsp.inputs import with_costs


def has_vehicles(options: argparse.Namespace) -> bool:
    asked = any(getattr(options, name) not in (None, []) for name in VEHICLES)
    return asked or any(map(is_routing, options.files))


def places_and_costs(file: str, options: argparse.Namespace) -> Problem:
    text = given(options, "decimal", "encoding")
    stops = text | given(options, "metric", "columns", "sheet")
    costs = text | given(options, "zeros", "costs_in")
    if options.costs is None:
        return read(locate(file), matrix=options.matrix, **stops | costs)
    if options.matrix:
        raise ValueError("with --costs, FILE holds the stops; leave out --matrix")
    if "matrix_of_costs" not in options:  # one matrix may serve many files
        options.matrix_of_costs = read(options.costs, matrix=True, **costs)
    return with_costs(locate(file), options.matrix_of_costs, **stops)


def problem(file: str, options: argparse.Namespace) -> Problem:
    """A file or a dataset, with the route that the options ask for."""
    return with_route(places_and_costs(file, options), options)


def with_route(found: Problem, options: argparse.Namespace) -> Problem:
    city = partial(as_city, by=options.by)
    edges = [(city(a), city(b)) for text in options.fixed_edges for a, b in pairs(text)]
    if edges:  # those that the file itself fixes stay fixed
        edges += [(Position(a), Position(b)) for a, b in found.fixed_edges.tolist()]
    ends: dict[str, Any] = {"start": city(options.start), "end": city(options.end)}
    return found.replace(closed=False if options.open else None, fixed_edges=edges or None, **ends)


def protect(read: Iterable[Any], written: Iterable[str]) -> None:
    """Raise now, not after the search, if a path cannot be written or is one that was read."""
    by_file = {_file(path): path for path in read if path and os.path.exists(path)}
    for path in written:
        check_destination(path, [by_file.get(_file(path))] if os.path.exists(path) else [])


def check_distinct(written: Iterable[str]) -> None:
    taken = set()
    for path in written:
        if os.path.realpath(path) in taken:
            raise ValueError(f"two results would be written to {path}")
        taken.add(os.path.realpath(path))


def _file(path: str) -> tuple[int, int]:
    """What all the paths to one file have in common."""
    status = os.stat(path)
    return status.st_dev, status.st_ino


def as_city(word: str | None, by: str | None) -> Hashable:
    """A word as Problem takes it. Problem refuses a bare number that could mean two cities."""
    if word is None or by == "name" or not re.fullmatch(r"0|-?[1-9]\d{0,99}", word):
        return word
    return Position(int(word)) if by == "position" else int(word)


def pairs(text: str, flag: str = "--fixed-edges") -> list[list[str]]:
    if os.path.exists(text) or text.lower().endswith((".txt", ".csv", ".tsv")):
        lines = Path(text).read_text("utf-8-sig").splitlines()
        rows = list(map(_cells, lines))
        wrong = "line {number} of {text} does not hold two cities"
    else:
        rows = [pair.split(":" if ":" in pair else "-") for pair in text.split(",")]
        wrong = flag + " takes pairs such as 0-1,4-7 or Bern:Lyon, or a file; not {text!r}"
    for number, row in enumerate(rows, 1):
        if len(row) not in (0, 2):
            raise ValueError(wrong.format(number=number, text=text))
    return [[word.strip() for word in row] for row in rows if row]


def _cells(line: str) -> list[str]:
    delimiter = next((mark for mark in ",\t" if mark in line.strip()), " ")
    cells = next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True))
    return [cell for cell in cells if cell.strip()]


def initial_tour(path: str, problem: Problem) -> Any:
    """The tour in a TSPLIB tour file, a route sheet, or what --json printed."""
    if not path.lower().endswith(".json"):
        tour = read_tour(path, problem)
    else:
        try:
            tour = json.loads(Path(path).read_bytes())["tour"]
        except ValueError, KeyError, TypeError:
            raise ValueError(f'{path} is not a JSON object with a "tour"') from None
    try:
        return problem.check_tour(Position(tour))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
