"""Tell a vehicle routing instance by how its file starts. `fastga.vrp` reads it."""

import os
import re
from pathlib import Path

_HEAD = 4096  # bytes
_MARKS = {
    "Li and Lim": r"\A\s*\d+([ \t]+[\d.]+){2}[ \t]*\n\s*0([ \t]+-?[\d.]+){8}[ \t]*\n",
    "Solomon": r"^[ \t]*VEHICLE\s+NUMBER\s+CAPACITY\s",
    "VRPLIB": r"^[ \t]*TYPE\s*:\s*\w*(VRP|TSPTW|PDPTW)",
}


def instance_format(path: object) -> str | None:
    """A key of `_MARKS`, or None for any other file and for what is no file."""
    if not (isinstance(path, str | os.PathLike) and os.path.isfile(path)):
        return None
    with open(path, "rb") as file:
        head = file.read(_HEAD).decode("utf-8-sig", "replace")
    head = re.sub("\r\n?", "\n", head)
    found = (name for name, mark in _MARKS.items() if re.search(mark, head, re.MULTILINE))
    return next(found, "VRPLIB" if Path(path).suffix.lower() == ".vrp" else None)
