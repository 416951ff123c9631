"""`fastga compare`"""

import argparse
import json
import os
import pkgutil
import sys
from typing import Any

from fastga.cli import inputs, pictures
from fastga.cli.arguments import SEARCH, given
from fastga.cli.terminal import INTERRUPTED, shows_progress
from fastga.comparison.running import compare
from fastga.io import check_destination


def run(options: argparse.Namespace) -> int:
    problems = [inputs.problem(file, options) for file in options.files]
    read = inputs.files_read(problems, options)
    if options.output is not None:
        if not options.output.lower().endswith(".csv"):
            raise ValueError(f"--output writes CSV, so {options.output} must end in .csv")
        check_destination(options.output, read)
    if options.plot is not None:
        pictures.check(options.plot, read, animated=False)

    chosen: dict[str, Any] = {
        option: [name for word in words for name in word.split(",")]
        for option, words in given(
            options, "solvers", "crossovers", "mutations", "backends"
        ).items()
    }
    if "solvers" in chosen:
        chosen["solvers"] = {name: _solver(name) for name in chosen["solvers"]}
    shared = given(options, *SEARCH, "seeds")
    comparison = compare(problems, **chosen, **shared, progress=shows_progress(options))

    print(json.dumps(comparison.rows()) if options.json else comparison, flush=True)
    if options.output and comparison.trials:
        comparison.to_csv(options.output)
    if options.plot and comparison.trials:
        pictures.draw_comparison(options.plot, comparison)
    return INTERRUPTED if comparison.interrupted else 0


def _solver(name: str) -> Any:
    """The function that MODULE:FUNCTION names, or else the name itself."""
    if ":" not in name:
        return name
    sys.path.append(os.getcwd())
    try:
        return pkgutil.resolve_name(name)
    except AttributeError as error:
        raise ImportError(error) from None
