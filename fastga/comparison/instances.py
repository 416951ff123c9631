"""The instances of a comparison or a command, and their best known lengths."""

import difflib
import hashlib
import os
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from fastga import checks, datasets
from fastga.io import read
from fastga.problem import Problem
from fastga.tsp.inputs import as_problem


class Instance(NamedTuple):
    label: str
    problem: Problem
    best_known: float | None


def locate(source: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """A file's own path, or that of the dataset with this name if there is no such file."""
    if not isinstance(source, str) or (os.path.exists(source) and not os.path.isdir(source)):
        return source
    if source in datasets.names():
        return datasets.path(source)
    if os.path.isdir(source):
        return source
    close = difflib.get_close_matches(source, datasets.names(), n=1, cutoff=0.7)
    advice = f"; there is a dataset called {close[0]}" if close else ""
    raise FileNotFoundError(f"{source}: no such file or dataset{advice}")


def best_known(problem: Problem) -> float | None:
    """The catalogued length, if the problem is a dataset's file, with nothing changed."""
    path = problem.path if len(problem.sources) == 1 else None
    sized = [row for row in datasets.catalog().values() if int(row["cities"]) == len(problem)]
    if not (sized and path and path.is_file() and problem.closed and problem.end is None):
        return None
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    for row in sized:
        if row["sha256"] == digest:
            original = read(path)
            fields = ("metric", "points", "fixed_edges")
            if all(np.array_equal(getattr(problem, f), getattr(original, f)) for f in fields):
                return datasets.best_length(row["name"]) or None
    return None


def gather(problems: Any, known: Any, route: Mapping[str, Any]) -> list[Instance]:
    """`known` is the user's best length, or a dict of them by label."""
    labelled = _labelled(problems, route)
    lengths = _known_lengths(known, labelled)
    return [
        Instance(label, problem, lengths.get(label) or best_known(problem))
        for label, problem in labelled.items()
    ]


def _labelled(problems: Any, route: Mapping[str, Any]) -> dict[str, Problem]:
    labelled: dict[str, Problem] = {}
    copies: Counter[str] = Counter()
    for key, source in _sources(problems):
        is_path = isinstance(source, str | os.PathLike)
        problem = as_problem(locate(source) if is_path else source, **route)
        label = stem = str(key) if key is not None else problem.name or f"{len(problem)} cities"
        while label in labelled:
            copies[stem] += 1
            label = f"{stem} ({copies[stem] + 1})"
        labelled[label] = problem
    if not labelled:
        raise ValueError("there are no problems to compare on")
    return labelled


def _known_lengths(known: Any, labels: Collection[str]) -> Mapping[str, float]:
    if known is None:
        return {}
    if not isinstance(known, Mapping):
        if len(labels) > 1:
            raise TypeError("with several problems, best_known must be a dict by their labels")
        known = dict.fromkeys(labels, known)
    for label, length in known.items():
        checks.choice("a key of best_known", label, labels)
        if not 0 < abs(checks.number("best_known", length)) < np.inf:
            raise ValueError(f"an excess cannot be a percentage of a best_known of {length}")
    return known


def _sources(problems: Any) -> list[tuple[Any, Any]]:
    """(label or None, source) pairs. A list or dict of single points is one problem."""
    alone = isinstance(problems, str | os.PathLike | Problem) or not np.iterable(problems)
    if alone or (hasattr(problems, "ndim") and problems.ndim < 3):
        return [(None, problems)]
    if isinstance(problems, Mapping):
        pairs = list(problems.items())
    else:
        problems = list(problems)
        pairs = [(None, problem) for problem in problems]
    first = pairs[0][1] if pairs else ""
    if not isinstance(first, str | os.PathLike | Problem | Mapping) and np.ndim(first) < 2:
        return [(None, problems)]
    return pairs
