"""Times of day, which are counted in minutes after midnight."""

import datetime
import math
import re
from collections.abc import Sequence
from numbers import Real

from fastga.io.tables.clocks import minutes_of

_TWELVE_HOURS = re.compile(r"(?i)(0?[1-9]|1[0-2])(:[\d:.]+)?\s*([ap])\.?m\.?")
_DATED = re.compile(
    r"(?P<date>\d{1,4}([-/.])\d\d?\2\d{1,4})(?:(?:T|,? +)(?P<time>\d.*?) ?(?P<zone>Z|[-+][\d:]+)?)?"
)
MINUTES_PER = {"s": 1 / 60, "min": 1.0, "h": 60.0}


def clock_minutes(value: object) -> float | None:
    """The minutes of "08:30", "8:30:15 pm", "8am", a time or a timedelta; else None."""
    if isinstance(value, datetime.timedelta):
        return value.total_seconds() / 60
    if not isinstance(value, str | datetime.time):
        return None
    text = str(value).strip()
    if match := _TWELVE_HOURS.fullmatch(text):
        text = f"{int(match[1]) % 12 + 12 * (match[3].lower() == 'p')}{match[2] or ':00'}"
    return minutes_of(text)


def is_clock_time(value: object) -> bool:
    """Whether a value is a time of day or a date, and so is known to be in minutes."""
    return clock_minutes(value) is not None or _dated(value) is not None


def without_dates(values: Sequence[object]) -> list[object]:
    """Each date with a time, as the time since the midnight at which the first date begins."""
    matches = list(map(_dated, values))
    dated = [match for match in matches if match]
    for match in dated:
        if clock_minutes(match["time"]) is None:
            raise ValueError(
                f"the window's {match[0]!r} has no time of day; write it as in 2027-01-31 08:30"
            )
    if len({match["zone"] for match in dated}) > 1:
        raise ValueError("the windows are in several time zones; give all in one")
    days = _days(list(dict.fromkeys(match["date"] for match in dated)))
    for value in values if len(days) > 1 else ():
        if clock_minutes(value) is not None:
            raise ValueError(f"the windows are on several days, so {str(value)!r} needs its date")
    return [
        datetime.timedelta(days[match["date"]], minutes=as_time(match["time"], "a window"))
        if match
        else value
        for value, match in zip(values, matches, strict=True)
    ]


def _dated(value: object) -> re.Match[str] | None:
    return _DATED.fullmatch(str(value).strip()) if isinstance(value, str | datetime.date) else None


def _days(dates: list[str]) -> dict[str, int]:
    """The days from the first date to each. One date alone may be written in any order."""
    if len(dates) < 2:
        return dict.fromkeys(dates, 0)
    try:
        days = [datetime.date.fromisoformat(date).toordinal() for date in dates]
    except ValueError:
        raise ValueError(
            f"the windows are on several days, such as {dates[0]} and {dates[1]}; write those "
            "as in 2027-01-31, which tells the day from the month"
        ) from None
    first = min(days)
    return {date: day - first for date, day in zip(dates, days, strict=True)}


def as_time(value: object, what: str) -> float:
    """A number, or a time of day in minutes. None is NaN."""
    if value is None:
        return math.nan
    if isinstance(value, Real):
        return float(value)
    if (minutes := clock_minutes(value)) is None:
        raise ValueError(f"{what} must be a number or a time such as '08:30', not {value!r}")
    return minutes


def clock_text(minutes: float) -> str:
    """To the nearest minute. The hours go on past 24."""
    return "{:02}:{:02}".format(*divmod(round(minutes), 60))
