"""Public benchmark instances by name, with their best known lengths, and one bundled example."""

import csv
import difflib
import functools
import os
from pathlib import Path

from fastga.io import read
from fastga.problem import Problem

__all__ = ["best_length", "load", "names", "path"]

_EXAMPLE = "europe"


def names() -> list[str]:
    """Every name that `load` knows."""
    return [_EXAMPLE, *catalog()]


def load(name: str) -> Problem:
    """The instance called `name`, such as "pr1002", or the bundled example "europe"."""
    return read(path(name))


def best_length(name: str) -> int | None:
    """The length of the shortest tour known, or None for the example."""
    return None if name == _EXAMPLE else int(_entry(name)["best_length"])


def path(name: str) -> Path:
    """The instance's file: in the folder FASTGA_DATA if it is there, else fetched into a cache."""
    if name == _EXAMPLE:
        # A wheel carries the example in this package; a clone has it in data/.
        here = Path(__file__).parent
        packaged = here / "europe.csv"
        return packaged if packaged.exists() else here.parents[1] / "data" / "europe.csv"
    entry = _entry(name)
    file = entry["url"].rpartition("/")[2]
    folder = os.environ.get("FASTGA_DATA")
    if folder and (local := Path(folder, file).expanduser()).is_file():
        return local
    return _download(entry["url"], file, entry["sha256"])


@functools.cache
def catalog() -> dict[str, dict[str, str]]:
    with open(Path(__file__).with_name("catalog.csv"), newline="", encoding="utf-8") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def _entry(name: str) -> dict[str, str]:
    if name not in catalog():
        close = difflib.get_close_matches(str(name), names())
        advice = f"did you mean {' or '.join(close)}?" if close else "see fastga.datasets.names()"
        raise ValueError(f"there is no instance called {name!r}; {advice}")
    return catalog()[name]


def _download(url: str, file: str, sha256: str) -> Path:
    import pooch

    cache = pooch.os_cache("fastga") / "datasets"
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", file, cache))
    except (OSError, ValueError) as error:  # ValueError is how pooch reports a wrong checksum
        raise OSError(
            f"could not fetch {url} ({error}); put {file} in a folder and set FASTGA_DATA to it"
        ) from None
