"""`fastga.solve` for callers that get only a tour back."""

from typing import Any

import fastga


def finished(source: Any = None, **options: Any) -> Any:
    """These callers cannot see `stop_reason`, so Ctrl-C stops their program too."""
    result = fastga.solve(source, **options)
    if result.stop_reason == "interrupted":
        raise KeyboardInterrupt
    return result
