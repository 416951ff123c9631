"""Public benchmark instances by name, with their best known lengths, and one bundled example."""

import csv
import difflib
import functools
import hashlib
import os
import time
from pathlib import Path
from typing import Any

import platformdirs
lazy import requests

from fastga import checks
from fastga.atomic import atomic_write
from fastga.io import read
lazy from fastga.vrp.reading import read_instance

__all__ = ["best_length", "load", "names", "path"]

_EXAMPLE = "europe"
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
_RETRY_PAUSES = (0.5, 1.0, 2.0)  # seconds
_TIMEOUT = 30  # seconds of silence from the server


def names(kind: str | None = None) -> list[str]:
    """Every name that `load` knows, or those of one kind: "TSP", "CVRP", "VRPTW" and so on."""
    kinds = dict.fromkeys([_EXAMPLE, *catalog()], "TSP")
    kinds |= {name: entry["kind"] for name, entry in routing_catalog().items()}
    if kind is not None:
        checks.choice("kind", kind, dict.fromkeys(kinds.values()))
    return [name for name in kinds if kind in (None, kinds[name])]


def load(name: str) -> Any:
    """The Problem called `name`, such as "pr1002" or the bundled example "europe".

    An instance with vehicles is a RoutingProblem, with the distances that its records assume.
    """
    if name not in routing_catalog():
        return read(path(name))
    return read_instance(path(name), truncated="truncated" in _entry(name)["distances"])


def best_length(name: str) -> int | float | None:
    """The length of the shortest tour known or the cost of the best plan; None for the example."""
    if name in routing_catalog():
        return float(cost) if "." in (cost := _entry(name)["best_cost"]) else int(cost)
    return None if name == _EXAMPLE else int(_entry(name)["best_length"])


def path(name: str) -> Path:
    """The instance's file: in one of the folders in FASTGA_DATA, or else fetched into a cache."""
    if name == _EXAMPLE:
        # A wheel carries the example in this package; a clone has it in data/.
        here = Path(__file__).parent
        packaged = here / "europe.csv"
        return packaged if packaged.exists() else here.parents[1] / "data" / "europe.csv"
    entry = _entry(name)
    file = entry.get("file") or entry["url"].rpartition("/")[2]
    for folder in os.environ.get("FASTGA_DATA", "").split(os.pathsep):
        if folder and (local := Path(os.path.expanduser(folder), file)).is_file():
            return local
    return _cached(entry["url"], file, entry["sha256"])


@functools.cache
def catalog() -> dict[str, dict[str, str]]:
    return _rows("catalog.csv")


@functools.cache
def routing_catalog() -> dict[str, dict[str, str]]:
    return _rows("routing.csv")


def _rows(table: str) -> dict[str, dict[str, str]]:
    with open(Path(__file__).with_name(table), newline="", encoding="utf-8") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def _entry(name: str) -> dict[str, str]:
    if (entry := catalog().get(name) or routing_catalog().get(name)) is None:
        close = difflib.get_close_matches(str(name), names())
        advice = f"did you mean {' or '.join(close)}?" if close else "see fastga.datasets.names()"
        raise ValueError(f"there is no instance called {name!r}; {advice}")
    return entry


def _cached(url: str, file: str, sha256: str) -> Path:
    try:
        cached = platformdirs.user_cache_path("fastga") / "datasets" / file
        if not (cached.is_file() and hashlib.sha256(cached.read_bytes()).hexdigest() == sha256):
            content = _download(url)
            if hashlib.sha256(content).hexdigest() != sha256:
                raise OSError("its SHA256 is not the one in the catalogue")
            cached.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(cached) as copy:
                copy.write(content)
    except (OSError, RuntimeError) as error:  # from requests too, or with no home directory
        raise OSError(
            f"could not fetch {url} ({error}); put {file} in a folder and set FASTGA_DATA to it"
        ) from None
    return cached


def _download(url: str) -> bytes:
    """The content at `url`. A busy server or a broken connection is tried again."""
    pauses = iter(_RETRY_PAUSES)
    while True:
        try:
            response = requests.get(url, timeout=_TIMEOUT)
            response.raise_for_status()
            return response.content
        except requests.RequestException as error:
            transient = error.response is None or error.response.status_code in _TRANSIENT_STATUSES
            if not transient or (pause := next(pauses, None)) is None:
                raise
            time.sleep(pause)
