"""Numbers as people and spreadsheets spell them."""

import functools
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fastga.io.tables.clocks import duration

GAP = re.compile(r"(?i)|nan|null|none|n/?a")  # in place of a cost: no road
_EXPONENT = r"(?:[eE][-+]?\d+)?"
_POINTED = re.compile(rf"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+){_EXPONENT}|(?i:inf|infinity))", re.ASCII)
_COMMAED = re.compile(rf"[-+]?\d*,\d+{_EXPONENT}", re.ASCII)
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", re.ASCII)
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)  # 1.234 and 1,234
_SURELY_POINTED = re.compile(r"-?\d+\.(?:\d{4,}|\d\d?)", re.ASCII)
_PART = r"(\d+(?:[.,]\d+)?)"
_ANGLE = re.compile(
    rf"(?P<before>[-+NSEW]?) ?{_PART} ?(?:° ?(?:{_PART} ?' ?(?:{_PART} ?(?:\"|'') ?)?)?)?"
    r"(?P<after>[NSEW]?)",
    re.ASCII,
)
_TYPOGRAPHY = str.maketrans("\u2212\u2013\xba\u2019\u2032\u2033", "--°''\"")


class Numerals(NamedTuple):
    """How one file writes its numbers."""

    decimal: str | None  # its decimal mark; None if the cells do not show which
    grouped: bool = False  # whether the other mark is known to separate thousands
    clock: str | None = None  # the `clock_format`, if they are times

    @classmethod
    def infer(cls, cells: Iterable[str], delimiter: str, angles: bool) -> Numerals:
        """The convention that a sample of cells follows. It matters only for 1.234 and 1,234."""
        marks: set[str] = set()
        doubtful: set[str] = set()
        whole = False
        for cell in map(_tidy, cells):
            if _SURELY_POINTED.fullmatch(cell):  # as most are, which spares the tests below
                marks.add(".")
            elif either := _EITHER.fullmatch(cell):
                doubtful.add(either[1])
            elif (grouped := _GROUPED.fullmatch(cell)) and grouped[2] in ".,":
                return cls("," if grouped[2] == "." else ".", True)
            elif is_number(cell):
                marks.update(mark for mark in ".," if mark in cell)
                whole |= cell.isdecimal() and len(cell) < 4 and cell != "0"
        if "," in marks or (not marks and "," in doubtful and (angles or delimiter == ";")):
            return cls(",")
        # In a spreadsheet's export, 1.565 beside 575 may well be a whole number.
        unsure = delimiter in ";\t" and doubtful and whole and not (marks or angles)
        return cls(None if unsure else ".")

    def parse(self, cell: str, hemispheres: str = "") -> float:
        """The value of a cell. An angle may have minutes, seconds and one of `hemispheres`."""
        text = _tidy(cell)
        if self.clock is not None:
            return duration(text, self.clock)
        if (either := _EITHER.fullmatch(text)) and not hemispheres:
            if either[1] == self.decimal:
                return float(text.replace(",", "."))
            if not self.grouped:
                raise ValueError(
                    f"{cell!r} could be {text.replace(',', '.')} or {text.replace(either[1], '')}; "
                    "give the decimal mark with decimal= (--decimal)"
                )
        elif _POINTED.fullmatch(text) or _COMMAED.fullmatch(text):
            return float(text.replace(",", "."))
        if grouped := _GROUPED.fullmatch(text):
            return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
        if hemispheres and (angle := _ANGLE.fullmatch(text)):
            sign = angle["before"] + angle["after"]
            degrees, minutes, seconds = (
                float((part or "0").replace(",", ".")) for part in angle.groups()[1:4]
            )
            if sign in ("", "+", "-", *hemispheres) and max(minutes, seconds) < 60:
                value = degrees + minutes / 60 + seconds / 3600
                return -value if sign in ("-", "S", "W") else value
        elif is_number(text):
            raise ValueError(f'{cell[:40]!r} is an angle: give metric="haversine" (--metric)')
        raise ValueError(f"{cell[:40]!r} is not a number" if text else "the cell is empty")

    def cost(self, cell: str) -> float:
        """As `parse`, with NaN for no road."""
        return math.nan if GAP.fullmatch(cell) else self.parse(cell)

    def parse_plain(self, cells: Sequence[str]) -> np.ndarray | None:
        """The values in bulk, with NaN for an empty cell; None if any cell needs `parse`."""
        text = "".join(cells)
        foreign = (mark for mark in ".,_" if mark != self.decimal)  # float() takes 1_000
        if self.clock is not None or any(mark in text for mark in foreign):
            return None
        if "," in text or "" in cells:
            cells = [cell.replace(",", ".") or "nan" for cell in cells]
        try:
            return np.fromiter(map(float, cells), np.float64, len(cells))
        except ValueError:
            return None


@functools.lru_cache(4096)  # the layout is found by asking about the same cells again and again
def is_number(cell: str) -> bool:
    """Whether a cell is a number or an angle in some spelling."""
    if _POINTED.fullmatch(cell):
        return True
    text = _tidy(cell)
    if _POINTED.fullmatch(text) or _COMMAED.fullmatch(text) or _GROUPED.fullmatch(text):
        return True
    # Without a mark, N1 and 4E are likelier to be labels than angles.
    return _ANGLE.fullmatch(text) is not None and any(mark in text for mark in "°.,")


def _tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell.translate(_TYPOGRAPHY))
    return cell.strip()
