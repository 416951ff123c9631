"""`fastga solve`, for several vehicles."""

import argparse
import json
import os
from typing import Any

from fastga import datasets
from fastga.cli import inputs, pictures
from fastga.cli.arguments import given
from fastga.cli.jobs import check_paths, paths
from fastga.cli.summary import MOST_PRINTED
from fastga.cli.terminal import INTERRUPTED, Failures, shows_progress
from fastga.comparison.trials import excess
from fastga.io.instances import instance_format
from fastga.text import one_line
from fastga.tsp.batch import checkpoint_file
from fastga.vrp import InfeasibleError, RoutingProblem, RoutingResult, Vehicle, solve_vrp
from fastga.vrp.definition import read_durations
from fastga.vrp.inputs import as_routing_problem
from fastga.vrp.times import clock_minutes
from fastga.vrp.writing import check_plan_output

FOR_ONE_TOUR = (
    *("initial_tour", "fixed_edges", "scheduler", "bare", "method", "crossover", "mutation"),
    *("backend", "population", "generations", "crossover_rate", "bound", "prove"),
)


def check_options(options: argparse.Namespace) -> None:
    for name in FOR_ONE_TOUR:
        if (value := getattr(options, name, None)) not in (None, []) and value is not False:
            raise ValueError(f"--{name.replace('_', '-')} is for one tour, not for vehicles")


def run(options: argparse.Namespace) -> int:
    check_options(options)
    if any(map(pictures.is_animation, options.plot)):
        raise ValueError("a .gif shows the search for one tour; draw the routes as .png")
    check_paths(options)
    budget = given(options, "time_limit", "target", "threads", "seed", "checkpoint")
    if folder := options.checkpoint if len(options.files) > 1 else None:
        os.makedirs(folder, exist_ok=True)
    failures = Failures()
    for index, file in enumerate(options.files):
        budget["checkpoint"] = checkpoint_file(folder, index) or options.checkpoint
        with failures.of(file):
            if _solve(file, options, budget).stop_reason == "interrupted":
                return INTERRUPTED
    return failures.status


def _solve(file: str, options: argparse.Namespace, budget: dict[str, Any]) -> RoutingResult:
    """A plan that leaves stops out is shown with its error, but not saved as if it were whole."""
    problem, best = problem_of(file, options)
    outputs, saved = paths(file, options.output), []
    for path in outputs:
        check_plan_output(path, problem)
    try:
        result = solve_vrp(problem, progress=shows_progress(options), **budget)
    except InfeasibleError as error:
        if error.result is not None:
            _show(file, error.result, None, [], options)
        raise
    try:
        for path in outputs:
            result.write(path)
            saved.append(path)
    finally:
        _show(file, result, best, saved, options)
    for path in paths(file, options.plot):
        pictures.draw_plan(path, result)
    return result


def problem_of(file: str, options: argparse.Namespace) -> tuple[RoutingProblem, float | None]:
    """With the best known cost, if it is a dataset and no option changes it."""
    rules = given(options, "vehicles", "capacity", "speed", "objective")
    if options.durations is not None:
        text = given(options, "decimal", "encoding")
        rules["durations"] = read_durations(options.durations, **text)
    if options.depot is not None and options.start is not None:
        raise ValueError("--depot and --start are the same for vehicles: give one")
    if (depot := options.start if options.depot is None else options.depot) is not None:
        rules["depot"] = inputs.as_city(depot, options.by)
    rules |= {"closed": False} if options.open and options.end is None else {}
    if options.service is not None:
        rules["service"] = _time(options.service)
    if options.pairs:
        pairs = (pair for text in options.pairs for pair in inputs.pairs(text, "--pairs"))
        rules["pairs"] = [[inputs.as_city(word, options.by) for word in pair] for pair in pairs]
    named = not os.path.isfile(file) and file in datasets.routing_catalog()
    if named or instance_format(file):
        rules |= given(options, "metric") | ({"matrix": options.costs} if options.costs else {})
        source = datasets.load(file) if named else file
    else:
        source = inputs.places_and_costs(file, options)
    own: dict[str, Any] = {} if options.shift is None else {"shift": _shift(options.shift)}
    own |= {} if options.end is None else {"end": inputs.as_city(options.end, options.by)}
    own |= given(options, "fixed_cost")
    problem = as_routing_problem(source, **rules)
    if own:
        rules["vehicles"] = [Vehicle(**vars(vehicle) | own) for vehicle in problem.vehicles]
        problem = as_routing_problem(source, **rules)
    return problem, datasets.best_length(file) if named and not rules and not own else None


def _time(word: str) -> str | float:
    if clock_minutes(word) is not None:
        return word
    try:
        return float(word)
    except ValueError:
        raise ValueError(f"{word!r} is neither a number nor a time such as 08:30") from None


def _shift(text: str) -> Any:
    times = tuple(map(_time, text.split("-")))
    return times[0] if len(times) == 1 else times


def _show(
    file: str,
    result: RoutingResult,
    best: float | None,
    saved: list[str],
    options: argparse.Namespace,
) -> None:
    problem = result.problem
    if options.json:
        names = "cost", "route_costs", "stop_reason", "routes", "names", "unserved"
        facts = {"file": file, "objective": problem.objective, "best_known": best}
        facts |= {"excess": excess(result.cost, best), "seconds": round(result.seconds, 6)}
        facts |= {name: getattr(result, name) for name in names}
        print(
            json.dumps({k: v for k, v in facts.items() if v is not None}, default=str), flush=True
        )
        return
    unit, labels = problem.network.unit or "", problem.network.names or range(len(problem))
    lines = {"cost": f"{result.cost:.10g} {unit}", "aim": f"minimise {result.aim}"}
    if result.uneven:
        lines["aim"] += "; --objective longest shares the work evenly"
    if best is not None:
        lines["excess"] = f"{excess(result.cost, best):.3f}% over the best known, {best}"
    lines["rules"] = ", ".join(problem.rules) or "none"
    lines["time"] = f"{result.seconds:.2f} s ({result.stop_reason.replace('_', ' ')})"
    lines["routes"] = result.spread
    at_risk = not saved and (bool(options.output) or result.stop_reason == "interrupted")
    between = " > " if problem.network.names else " "
    if problem.is_stop.sum() <= MOST_PRINTED or at_risk:
        for number, (trip, cost) in enumerate(
            zip(result.trips, result.route_costs, strict=True), 1
        ):
            stops = between.join(str(labels[place]) for place in trip.places)
            lines[str(number)] = f"{stops} ({f'{cost:.7g} {unit}'.strip()})"
    elif not saved:
        lines["routes"] += "; get them with --output or --json"
    if unserved := result.unserved:
        named = ", ".join(str(labels[stop]) for stop in unserved)
        lines["omitted"] = named if len(unserved) <= MOST_PRINTED else f"{len(unserved):,} stops"
    if saved:
        lines["saved"] = ", ".join(saved)
    print(f"{one_line(file)}: {problem.is_stop.sum():,} stops")
    print("\n".join(f"  {label:8}{one_line(text)}" for label, text in lines.items()), flush=True)
