"""`fastga compare`"""

import argparse
import json
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any

from fastga.cli import inputs, pictures
from fastga.cli.arguments import SEARCH, given
from fastga.cli.terminal import INTERRUPTED, Failures, shows_progress
from fastga.comparison.running import compare
from fastga.io.batches import read_batch
from fastga.run import BatchError
lazy from fastga.cli import vehicles

WRITERS = {".csv": "to_csv", ".md": "to_markdown", ".tex": "to_latex"}


def run(options: argparse.Namespace) -> int:
    tables = options.output + options.output_ranking
    plots = options.plot + options.plot_profile + options.plot_target
    for path in tables:
        if Path(path).suffix.lower() not in WRITERS:
            raise ValueError(f"the table {path} must end in one of {', '.join(WRITERS)}")
    for path in plots:
        pictures.check(path)
    failures, problems, with_vehicles = Failures(), [], inputs.has_vehicles(options)
    for file in options.files:
        with failures.of(file):
            problems += _problems(file, options, with_vehicles)
    if not problems:
        return failures.status
    read = [*options.files, *(path for p in problems for path in p.sources)]
    written = [path for path in (*tables, *plots, options.checkpoint) if path]
    inputs.protect(read + options.fixed_edges + options.pairs, written)
    inputs.check_distinct(written)

    shared = given(options, *SEARCH, "seeds", "checkpoint") | _solvers(options)
    try:
        comparison = compare(problems, **shared, progress=shows_progress(options))
    except BatchError as batch:
        comparison = batch.results
        for key, error in batch.errors.items():
            failures.report(batch.label(key), error)

    def write(table: Any, paths: list[str]) -> None:
        for path in paths if comparison.trials else ():
            with failures.of(path):
                getattr(table, WRITERS[Path(path).suffix.lower()])(path)

    write(comparison, options.output)  # before the ranking, whose bounds may take a while
    shown: Any = comparison
    if options.ranking or options.output_ranking:
        ranking = comparison.ranking(gaps_to=options.gaps_to and options.gaps_to.replace("-", " "))
        write(ranking, options.output_ranking)
        shown = ranking if options.ranking else shown
    print(json.dumps(shown.rows()) if options.json else shown, flush=True)
    if comparison.trials:
        for path in options.plot:
            pictures.draw_comparison(path, comparison)
        for path in options.plot_profile:
            pictures.draw_one(path, comparison.plot_profile)
        for path in options.plot_target:
            pictures.draw_one(path, comparison.plot_time_to_target)
    return INTERRUPTED if comparison.interrupted else failures.status


def _problems(file: str, options: argparse.Namespace, with_vehicles: bool) -> list[Any]:
    if with_vehicles:
        vehicles.check_options(options)
        return [vehicles.problem_of(file, options)[0]]
    if not (batch := read_batch(file, matrix=options.matrix, **given(options, "metric", "zeros"))):
        return [inputs.problem(file, options)]
    for name in given(options, "costs", "columns"):
        raise ValueError(f"--{name} does not apply to a batch")
    return [inputs.with_route(problem, options) for problem in batch]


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
