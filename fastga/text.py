"""Users' text, made safe to show in a terminal, a picture or a file."""

import re

JOINERS = "\u200c\u200d"  # invisible, but part of the spelling of Persian and Indic names
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def one_line(text: object) -> str:
    """`text` on one line, with ? for each character that a terminal acts on or XML forbids."""
    line = " ".join(str(text).split())
    return "".join(c if c.isprintable() or c in JOINERS else "?" for c in line)


def xml_safe(text: str) -> str:
    """`text` with U+FFFD for each character that XML 1.0 cannot hold, even escaped."""
    return re.sub(_NOT_XML, "\ufffd", text)


def cause(error: BaseException) -> str:
    """An exception as a message. Its type is named unless it is one that reports bad input."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, OSError | ValueError | TypeError | ImportError) and str(error):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")
