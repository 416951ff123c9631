"""Times of day, which are counted in minutes after midnight."""

import datetime
import math
import re
from numbers import Real

_CLOCK = re.compile(
    r"\s*(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?\s*", re.I
)
MINUTES_PER = {"s": 1 / 60, "min": 1.0, "h": 60.0}


def clock_minutes(value: object) -> float | None:
    """The minutes of "08:30", "8:30:15 pm", a time or a timedelta; None for anything else."""
    if isinstance(value, datetime.timedelta):
        return value.total_seconds() / 60
    if not isinstance(value, str | datetime.time) or not (match := _CLOCK.fullmatch(str(value))):
        return None
    hours = int(match[1])
    if match[4]:
        if not 1 <= hours <= 12:
            return None
        hours = hours % 12 + 12 * (match[4].lower() == "p")
    return 60 * hours + int(match[2]) + float(match[3] or 0) / 60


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
