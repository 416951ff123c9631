"""The headings under which a table states a rule for vehicles."""

import re

from fastga.problem.headings import words

# Each of these is searched for among the words of a heading. The first to be found counts.
_WINDOW = r"windows?|timewindows?|tw|slots?|timeslots?"
SPAN = rf"{_WINDOW}|available|availability|opening|service|delivery"
SPELLINGS = {
    "demand": r"demands?",
    "prize": r"prizes?",
    "close": r"clos(es?|ing)|latest|due|deadline|until|till|not after|(?<!not )before"
    rf"|({SPAN}|open|time) (to|by)|({SPAN})( time)? end|deliver by",
    "open": rf"({SPAN})( time)? (start|begin|from)|open(s|ing)?|earliest|ready|not before|after"
    r"|time from",
    "window": _WINDOW,
    "service": r"service|servicetime|dwell|unload(ing)?|(stop|visit|job) duration|time on site",
}


def says(pattern: str, heading: str) -> bool:
    return re.search(rf"\b({pattern})\b", " ".join(words(heading))) is not None


def rule_named(heading: str) -> str | None:
    return next((name for name, pattern in SPELLINGS.items() if says(pattern, heading)), None)
