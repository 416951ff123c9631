"""Problems and tours, from the words on the command line."""

import argparse
import csv
import json
import os
from pathlib import Path
from typing import Any

from fastga.cli.arguments import given
from fastga.comparison.instances import locate
from fastga.io import read, read_tour
from fastga.problem import Problem


def problem(file: str, options: argparse.Namespace) -> Problem:
    """A file or a dataset, with the route that the options ask for."""
    reading = given(options, "metric", "columns", "matrix", "decimal", "encoding")
    found = read(locate(file), **reading)
    city = _CityFinder(found)
    try:
        edges = options.fixed_edges and [(city(a), city(b)) for a, b in _pairs(options.fixed_edges)]
        if edges:  # those that the file itself fixes stay fixed
            edges += found.fixed_edges.tolist()
        return found.replace(
            closed=False if options.open else None,
            start=city(options.start),
            end=city(options.end),
            fixed_edges=edges or None,
        )
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


def files_read(problems: list[Problem], options: argparse.Namespace) -> list[Any]:
    """The files that no output may replace, apart from the initial tours."""
    return [*(each.path for each in problems), options.fixed_edges]


class _CityFinder:
    """Turns a word into what Problem takes: a name if a city has it, otherwise a position."""

    def __init__(self, problem: Problem) -> None:
        self.names = problem.names or ()
        self.texts: set[str] = set()

    def __call__(self, word: str | None) -> str | int | None:
        if word is None or not word.removeprefix("-").isdecimal():
            return word
        self.texts = self.texts or set(map(str, self.names))
        return word if word in self.texts else int(word)


def _pairs(text: str) -> list[list[str]]:
    if os.path.exists(text):
        lines = Path(text).read_text("utf-8-sig").splitlines()
        rows = [next(csv.reader([line])) if "," in line else line.split() for line in lines]
        wrong = "line {number} of {text} does not hold two cities"
    else:
        rows = [pair.split(":" if ":" in pair else "-") for pair in text.split(",")]
        wrong = "--fixed-edges takes pairs such as 0-1,4-7 or Bern:Lyon, or a file; not {text!r}"
    for number, row in enumerate(rows, 1):
        if len(row) not in (0, 2):
            raise ValueError(wrong.format(number=number, text=text))
    return [[word.strip() for word in row] for row in rows if row]


def initial_tour(path: str, problem: Problem) -> Any:
    """The tour in a TSPLIB tour file, or in what --json printed."""
    if not path.lower().endswith(".json"):
        tour = read_tour(path)
    else:
        try:
            tour = json.loads(Path(path).read_bytes())["tour"]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f'{path} is not a JSON object with a "tour"') from None
    try:
        return problem.check_tour(tour)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
