"""The instances of a comparison or a command, and their best known lengths."""

import difflib
import hashlib
import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from fastga import checks, datasets
from fastga.io import read
from fastga.io.batches import read_batch
from fastga.problem import Problem

VEHICLE_OPTIONS = (
    *("durations", "speed", "vehicles", "capacity", "depot", "demand", "windows", "service"),
    *("prize", "pairs", "objective"),
)


def locate(source: Any) -> Any:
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


def sources_of(problems: Any, metric: Any = None) -> list[tuple[Any, Any]]:
    """(label or None, source) pairs. A file that holds a batch gives a pair for each member."""
    pairs: list[tuple[Any, Any]] = []
    for key, source in _listed(problems):
        if isinstance(source, str | os.PathLike) and (batch := read_batch(source, metric=metric)):
            pairs += [(None if key is None else f"{key}[{i}]", p) for i, p in enumerate(batch)]
        else:
            pairs.append((key, source))
    if not pairs:
        raise ValueError("there are no problems to compare on")
    return pairs


def is_function(source: Any) -> bool:
    """Whether it is a function, or a tuple of one with its space."""
    if isinstance(source, tuple) and len(source) > 1:
        return callable(source[0]) and not (callable(source[1]) or is_function(source[1]))
    return callable(source)


def _listed(problems: Any) -> list[tuple[Any, Any]]:
    """A list or dict of single points is one problem."""
    if _is_whole(problems) or not np.iterable(problems) or getattr(problems, "ndim", 3) < 3:
        return [(None, problems)]
    if isinstance(problems, Mapping):
        pairs = list(problems.items())
    else:
        problems = list(problems)
        pairs = [(None, problem) for problem in problems]
    first = pairs[0][1] if pairs else ""
    if not (_is_whole(first) or isinstance(first, Mapping)) and np.ndim(first) < 2:
        return [(None, problems)]
    return pairs


def _is_whole(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike)
    return is_path or isinstance(getattr(source, "network", source), Problem) or is_function(source)


def unique(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that is a repeat."""
    labels: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for name in names:
        label = name
        while label in labels:
            copies[name] += 1
            label = f"{name} ({copies[name] + 1})"
        labels[label] = None
    return list(labels)


def known_lengths(known: Any, labels: Collection[str]) -> Mapping[str, float]:
    """`known` is the user's best length, a list with one for each label, or a dict by label."""
    if known is None:
        return {}
    keys = known.keys() if hasattr(known, "keys") else ()
    if isinstance(known, Mapping) or any(isinstance(key, str) for key in keys):  # as in a Series
        known = {str(label): length for label, length in known.items()}
    else:
        lengths = list(known) if np.iterable(known) else [known]
        if len(lengths) != len(labels):
            raise TypeError(
                f"best_known must be a dict by the problems' labels, or a list of {len(labels):,}"
            )
        known = dict(zip(labels, lengths, strict=True))
    for label, length in known.items():
        checks.choice("a key of best_known", label, labels)
        if abs(checks.number("best_known", length)) == np.inf:
            raise ValueError(f"best_known must be finite, not {length}")
    return known
