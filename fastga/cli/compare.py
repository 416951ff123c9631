"""`fastga compare`"""

import argparse
import json
import os
import pkgutil
import sys
from typing import Any

from fastga.cli import inputs, pictures
from fastga.cli.arguments import SEARCH, given
from fastga.cli.terminal import INTERRUPTED, Failures, shows_progress
from fastga.comparison.running import compare
from fastga.run import BatchError


def run(options: argparse.Namespace) -> int:
    for path in options.output:
        if not path.lower().endswith(".csv"):
            raise ValueError(f"--output writes CSV, so {path} must end in .csv")
    for path in options.plot:
        pictures.check(path)
    failures, problems = Failures(), []
    for file in options.files:
        with failures.of(file):
            problems.append(inputs.problem(file, options))
    if not problems:
        return failures.status
    read = options.files + [path for p in problems for path in p.sources] + options.fixed_edges
    inputs.protect(read, options.output + options.plot)

    shared = given(options, *SEARCH, "seeds") | _solvers(options)
    try:
        comparison = compare(problems, **shared, progress=shows_progress(options))
    except BatchError as batch:
        comparison = batch.results
        for key, error in batch.errors.items():
            failures.report(batch.label(key), error)
    print(json.dumps(comparison.rows()) if options.json else comparison, flush=True)
    if comparison.trials:
        for path in options.output:
            with failures.of(path):
                comparison.to_csv(path)
        for path in options.plot:
            pictures.draw_comparison(path, comparison)
    return INTERRUPTED if comparison.interrupted else failures.status


def _solvers(options: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `compare` that choose the solvers. Commas separate names as spaces do."""
    listed = given(options, "solvers", "crossovers", "mutations", "backends")
    chosen: dict[str, Any] = {key: ",".join(words).split(",") for key, words in listed.items()}
    if "solvers" in chosen:
        chosen["solvers"] = {name: _solver(name) for name in chosen["solvers"]}
    return chosen


def _solver(name: str) -> Any:
    """The function that MODULE:FUNCTION names, or else the name itself."""
    if ":" not in name:
        return name
    sys.path.append(os.getcwd())
    try:
        return pkgutil.resolve_name(name)
    except AttributeError as error:
        raise ImportError(error) from None
