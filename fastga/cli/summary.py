"""A result as `fastga solve` prints it: for a person, or as JSON."""

import json
import math

from fastga.comparison.instances import best_known
from fastga.comparison.trials import excess
from fastga.metrics import EARTH_RADIUS_KM
from fastga.problem.headings import is_on_the_sky
from fastga.problem.rule_headings import rule_named
from fastga.text import one_line
from fastga.tsp.result import Result, verdict

MOST_PRINTED = 100  # cities; a longer tour is printed only if it would otherwise be lost


def as_json(file: str, result: Result) -> str:
    best = best_known(result.problem)
    facts = {
        "file": file,
        "length": result.length,
        "bound": None if result.bound == -math.inf else result.bound,
        "gap": None if result.gap == math.inf else result.gap,
        "best_known": best,
        "excess": excess(result.length, best),
        "method": result.method,
        "seconds": round(result.seconds, 6),
        "stop_reason": result.stop_reason,
        "metric": result.problem.costs.kind,
        "unit": result.problem.unit,
        "gaps": result.problem.gaps or None,
        "columns": (result.problem.table and result.problem.table.columns) or None,
        "closed": result.problem.closed,
        "tour": result.tour.tolist(),
        "names": result.names,
    }
    return json.dumps({k: value for k, value in facts.items() if value is not None}, default=str)


def as_text(file: str, result: Result, saved: list[str], in_full: bool) -> str:
    """`saved` are the files that hold the tour. `in_full` shows it however long it is."""
    problem, best = result.problem, best_known(result.problem)
    length = str(result.length) if problem.integral else f"{result.length:.10g}"
    facts = {
        "length": f"{length} {problem.unit}" if problem.unit and problem.metric != "GEO" else length
    }
    if problem.metric == "haversine" and problem.table and is_on_the_sky(problem.table.columns):
        degrees = math.degrees(result.length / EARTH_RADIUS_KM)
        facts["length"] = f"{degrees:.7g} degrees of arc ({length} km on the Earth)"
    if result.bound is not None:
        bound = result.bound if problem.integral else f"{result.bound:.10g}"
        facts["bound"] = f"{bound} ({verdict(result)})"
    if best is not None:
        facts["excess"] = f"{excess(result.length, best):.3f}% over the best known, {best}"
    facts["metric"] = problem.costs.kind
    if problem.gaps:
        pairs = "1 pair has" if problem.gaps == 1 else f"{problem.gaps:,} pairs have"
        facts["gaps"] = f"{pairs} no road, counting each direction"
    if problem.table and problem.table.columns:
        axes = " (latitude, longitude)" * (problem.geometry == "haversine")
        facts["columns"] = ", ".join(map(str, problem.table.columns)) + axes
    headings = problem.table.headings() if problem.table else []
    if rules := [h for h in headings if rule_named(h) in ("demand", "open", "close", "window")]:
        facts["unused"] = f"{', '.join(rules)}; for routes that obey them, add --vehicles"
    facts["time"] = f"{result.seconds:.2f} s ({result.stop_reason.replace('_', ' ')})"
    facts["method"] = result.method
    kind = "tour" if problem.closed else "path"
    if len(problem) <= MOST_PRINTED or in_full:
        facts[kind] = _stops(result)
    elif not saved:
        facts[kind] = "too long to show; get it with --output or --json"
    if saved:
        facts["saved"] = ", ".join(saved)
    cities = f"{len(problem):,} {'city' if len(problem) == 1 else 'cities'}"
    lines = [f"  {label:8}{one_line(text)}" for label, text in facts.items()]
    return "\n".join([f"{one_line(file)}: {cities}", *lines])


def _stops(result: Result) -> str:
    if (names := result.names) is not None:
        return " > ".join(map(str, names))
    return " ".join(map(str, result.tour.tolist()))
