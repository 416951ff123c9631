"""Which columns of a table state rules, by their headings and their cells."""

import re
from collections.abc import Callable, Collection

from fastga.io.tables.cells import Cells
from fastga.problem.headings import route_columns, unit_of, words
from fastga.problem.rule_headings import SPAN, SPELLINGS, rule_named, says
from fastga.vrp.entries import label
from fastga.vrp.times import MINUTES_PER, clock_minutes, is_clock_time

_NEUTRAL = r"times?|date|at|of|in|duration|arrival|arrive|start|stop|visit|customer"
_NEUTRAL += rf"|deliver|hh?|mm|{SPAN}"
_DURATION = r"duration|minutes|mins|(stop|visit|handling|loading) time|time (min|s|h)"
_MOMENT = r"appointment|(start|end|delivery) time"
_AMOUNT = r"weight|kgs?|lbs?|tonnes|tons|volume|pallets?|load|quantity|qty|units|parcels|packages"
_AMOUNT += r"|boxes|cases|crates|cartons|items|litres|liters|passengers"
_RULES = {"open": "windows", "close": "windows", "window": "windows"}
_DASH = re.compile(r"\s*(?:[-\u2013\u2014~]|\bto\b)\s*")
_SCHEDULE = {"arrival", "departure"}  # as in a plan that fastga wrote


def rule_columns(
    cells: Cells, skipped: Collection[object], given: Collection[str], has_capacity: bool
) -> tuple[Cells, dict[str, list[int]]]:
    """The columns of "demand", "open", "close", "service" and "prize", but for the rules `given`.

    A column of whole windows is split into two, which are added to the cells.
    """
    found: dict[str, list[int]] = {}
    others, added = [], route_columns(cells.headings)
    for k, heading in enumerate(cells.headings):
        if heading not in skipped and k not in added:
            column = _column(heading, cells.columns[k])
            if column is None:
                others.append(k)
            elif _RULES.get(column, column) not in given:
                found.setdefault(column, []).append(k)
    for k in found.pop("window", []):
        for column, half in zip(("open", "close"), _halves(cells, k), strict=True):
            found.setdefault(column, []).append(len(cells.columns))
            cells = cells._replace(
                headings=[*cells.headings, cells.headings[k]], columns=[*cells.columns, half]
            )
    if has_capacity and "demand" not in {*found, *given}:
        found |= _amount(cells, others)
    known = {*found, *given, *(("open", "close") if "windows" in given else ())}
    for k in others:
        _check_not_a_rule(cells, k, known)
    return cells, found


def _says_only(pattern: str, heading: str) -> bool:
    """Whether a heading has no word that changes the meaning, as "level" does after "service"."""
    rest = re.sub(rf"\b({pattern}|{_NEUTRAL})\b", "", " ".join(words(heading)))
    return all(unit_of(word) in MINUTES_PER for word in rest.split())


def _mostly(test: Callable[[str], object], texts: list[str]) -> bool:
    filled = [text for text in texts if text][:100]
    return 2 * sum(bool(test(text)) for text in filled) > len(filled)


def _is_number(text: str) -> bool:
    return re.fullmatch(r"[-+]?[\d.,]*\d[\d.,]*", text) is not None


def _is_time_of_day(text: str) -> bool:
    return clock_minutes(text) is not None


def _is_window(text: str) -> bool:
    ends = _DASH.split(text)  # a date has dashes too, and so has a time zone
    return len(ends) > 1 and any(map(_is_time_of_day, ends)) and not is_clock_time(text)


def _column(heading: str, texts: list[str]) -> str | None:
    """What a column holds, if that is beyond doubt."""
    column = rule_named(heading)
    if column in ("demand", "prize"):
        return column
    if _mostly(_is_window, texts):
        is_plain = column in ("open", "window") or _says_only("available", heading)
        return "window" if is_plain else None
    if column and _says_only(SPELLINGS[column], heading):
        return column
    if column in ("open", "close") and _mostly(_is_time_of_day, texts):
        return column
    if _mostly(is_clock_time, texts):
        return {"from": "open", "to": "close"}.get(" ".join(words(heading)).removesuffix(" time"))
    return None


def _halves(cells: Cells, column: int) -> tuple[list[str], list[str]]:
    """The opening and the closing times of cells such as 08:00-12:00."""
    heading, ends = cells.headings[column], []
    for row, text in enumerate(cells.columns[column]):
        both = _DASH.split(text) if text else ["", ""]
        numbers = [int(end) for end in both if end.isdecimal()]
        are_hours = numbers and max(numbers) <= 24 and unit_of(heading) not in MINUTES_PER
        are_times = all(not end or end.isdecimal() or _is_time_of_day(end) for end in both)
        if len(both) != 2 or are_hours or not are_times:
            raise ValueError(
                f"{label(cells.problem.places, row)}: {text!r} under {heading!r} is not one "
                "window; write it as in 08:00-12:00, or leave the cell empty"
            )
        ends.append(both)
    return [both[0] for both in ends], [both[1] for both in ends]


def _amount(cells: Cells, columns: list[int]) -> dict[str, list[int]]:
    """Where no column is headed demand, the only one that a capacity could limit."""
    amounts = [
        k
        for k in columns
        if says(_AMOUNT, cells.headings[k]) and _mostly(_is_number, cells.columns[k])
    ]
    if len(amounts) > 1:
        raise ValueError(
            f"the columns {' and '.join(repr(cells.headings[k]) for k in amounts)} could each be "
            "what the capacity limits: add the word demand to the heading of each that is, and "
            "give a capacity for each of those, in their order"
        )
    return {"demand": amounts} if amounts else {}


def _check_not_a_rule(cells: Cells, column: int, known: set[str]) -> None:
    """Ask about a column that could hold times which are not `known` from elsewhere."""
    heading, texts = cells.headings[column], cells.columns[column]
    named = rule_named(heading)
    in_schedule = heading in _SCHEDULE and _SCHEDULE.issubset(cells.headings)
    if in_schedule or says("notes?", heading):
        return
    timed = _mostly(lambda text: _is_number(text) or is_clock_time(text), texts)
    on_a_clock = _mostly(lambda text: _is_time_of_day(text) or _is_window(text), texts)
    if timed and (named == "service" or says(_DURATION, heading)):
        meant, meaning, names = {"service"}, "the time spent at each stop", "service"
    elif on_a_clock or (timed and (named or says(_MOMENT, heading))):
        meant, meaning, names = {"open", "close"}, "when stops are served", "open, close or window"
    else:
        return
    if not meant <= known:
        raise ValueError(
            f"the column {heading!r} could say {meaning}. If it does, head it {names}; "
            "if not, add the word note to its heading"
        )
