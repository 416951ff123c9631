"""The instances of a comparison or a command, and their best known lengths."""

import difflib
import hashlib
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from fastga import checks, datasets
from fastga.io import read
from fastga.problem import Problem
from fastga.tsp.inputs import as_problem


class Instance(NamedTuple):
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


def best_known(problem: Problem) -> int | None:
    """The catalogued length, if the problem is a dataset's very file, read with no changes."""
    path = problem.path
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


def gather(problems: Any, known: Any, route: Mapping[str, Any]) -> dict[str, Instance]:
    """The instances by label. `known` is the user's best length, or a dict of them by label."""
    labelled: dict[str, Problem] = {}
    for key, source in _sources(problems):
        is_path = isinstance(source, str | os.PathLike)
        problem = as_problem(locate(source) if is_path else source, **route)
        label = stem = str(key) if key is not None else problem.name or f"{len(problem)} cities"
        copies = 1
        while label in labelled:
            copies += 1
            label = f"{stem} ({copies})"
        labelled[label] = problem
    if not labelled:
        raise ValueError("there are no problems to compare on")
    if known is not None and not isinstance(known, Mapping):
        if len(labelled) > 1:
            raise TypeError("with several problems, best_known must be a dict by their labels")
        known = dict.fromkeys(labelled, known)
    known = known or {}
    for label, length in known.items():
        checks.choice("a key of best_known", label, labelled)
        if not 0 < abs(checks.number("best_known", length)) < np.inf:
            raise ValueError(f"an excess cannot be a percentage of a best_known of {length}")
    return {k: Instance(p, known.get(k) or best_known(p)) for k, p in labelled.items()}


def _sources(problems: Any) -> list[tuple[Any, Any]]:
    """(label or None, source) pairs. A list or dict of single points is one problem."""
    alone = isinstance(problems, str | os.PathLike | Problem) or not np.iterable(problems)
    if alone or (hasattr(problems, "ndim") and problems.ndim < 3):
        return [(None, problems)]
    if not isinstance(problems, Mapping):
        problems = list(problems)
    pairs = (
        list(problems.items()) if isinstance(problems, Mapping) else [(None, p) for p in problems]
    )
    first = pairs[0][1] if pairs else ""
    if not isinstance(first, str | os.PathLike | Problem | Mapping) and np.ndim(first) < 2:
        return [(None, problems)]
    return pairs
