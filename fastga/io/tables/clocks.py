"""Times as on a clock, such as 8:30, and costs that are written so."""

import re
from collections.abc import Iterable

_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?", re.ASCII)


def minutes_of(text: str) -> float | None:
    """The minutes of h:mm or h:mm:ss; None for any other text."""
    match = _CLOCK.fullmatch(text)
    return 60 * int(match[1]) + int(match[2]) + float(match[3] or 0) / 60 if match else None


def masked(cells: list[str]) -> list[str]:
    """A row with its times as plain digits, so that they pass for numbers in finding its layout."""
    if ":" not in "".join(cells):
        return cells
    return [cell if minutes_of(cell) is None else cell.replace(":", "") for cell in cells]


def clock_format(cells: Iterable[str], heading: str, typed: bool) -> str | None:
    """The form "h:mm" or "mm:ss" if most cells are times, or "" if nothing says which; else None.

    A workbook's times are `typed`, and so their text begins with the hours.
    """
    are_times = [minutes_of(cell) is not None for cell in cells if cell not in ("", "0")]
    if 2 * sum(are_times) <= len(are_times):
        return None
    stated = re.search("h:mm|mm:ss", heading.casefold())
    return "h:mm" if typed else stated[0] if stated else ""


def duration(cell: str, form: str) -> float:
    """The minutes of a cost in a table whose `clock_format` is `form`."""
    if (minutes := minutes_of(cell)) is None:
        if cell not in ("0", "inf"):
            raise ValueError(f"{cell[:40]!r} is not a time such as 0:25:00, as the other costs are")
        return float(cell)
    if cell.count(":") == 2 or form == "h:mm":
        return minutes
    if not form:
        raise ValueError(
            f"{cell!r} could be hours and minutes, or minutes and seconds: "
            "put h:mm or mm:ss in the matrix's corner or the column's heading"
        )
    return minutes / 60
