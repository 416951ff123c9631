"""The work that `fastga solve` is given, read and checked before any of it starts."""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fastga
from fastga import io
from fastga.cli import inputs, pictures
from fastga.cli.terminal import Failures
from fastga.problem import Problem


@dataclass(frozen=True)
class Job:
    """One file, and where its results go."""

    file: str
    problem: Problem
    outputs: list[str]
    plots: list[str]
    own: dict[str, Any]
    """The options of `fastga.solve` that apply to this job only."""


def gather(options: argparse.Namespace, failures: Failures) -> dict[int, Job]:
    """The jobs by their files' positions. A file that cannot be used is reported and left out."""
    check_paths(options)
    jobs = {}
    for index, file in enumerate(options.files):
        with failures.of(file):
            jobs[index] = _job(file, options)
    return jobs


def check_paths(options: argparse.Namespace) -> None:
    if options.bare and not options.plot:
        raise ValueError("--bare is a way to draw, so it needs --plot")
    tour_files = [] if options.initial_tour is None else [options.initial_tour]
    flags = {"--output": options.output, "--plot": options.plot, "--initial-tour": tour_files}
    for flag, patterns in flags.items():
        if len(options.files) > 1 and any("{name}" not in pattern for pattern in patterns):
            raise ValueError(f"with several files, {flag} needs {{name}} in its path")
    for pattern in options.plot:
        pictures.check(pattern, or_gif=not options.bare)
    read = [path for file in options.files for path in (file, *paths(file, tour_files))]
    written = [path for f in options.files for path in paths(f, options.output + options.plot)]
    inputs.protect(
        [*read, options.costs, options.durations, *options.fixed_edges, *options.pairs], written
    )
    inputs.check_distinct([options.checkpoint, *written] if options.checkpoint else written)


def paths(file: str, patterns: list[str]) -> list[str]:
    stem = Path(Path(file).name.removesuffix(".gz")).stem if os.path.exists(file) else file
    return [pattern.replace("{name}", stem) for pattern in patterns]


def _job(file: str, options: argparse.Namespace) -> Job:
    problem, own = inputs.problem(file, options), {}
    outputs, plots = paths(file, options.output), paths(file, options.plot)
    for path in outputs:
        io.check_output(path, problem)
    if options.initial_tour is not None:
        own["initial_tour"] = inputs.initial_tour(paths(file, [options.initial_tour])[0], problem)
    animated = any(map(pictures.is_animation, plots))
    if problem.points is None and (options.bare or animated):
        raise ValueError("a matrix has no coordinates to draw; a plain .png shows its convergence")
    if animated:
        own["callback"] = fastga.plot.Recorder()
    return Job(file, problem, outputs, plots, own)
