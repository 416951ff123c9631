"""Outcomes over seeds, boiled down to the cells of a table. None is a figure not measured."""

import math
from statistics import fmean

from benchmarks.tsp import instances
from fastga.comparison.tables import markdown
from fastga.comparison.trials import excess

TOLERANCE = 0.005  # percentage points within which two results count as equal


def mean(values):
    values = list(values)
    return fmean(values) if values and None not in values else None


def mean_excess(outcomes, instance, at=math.inf):
    length = mean(outcome.length_at(at) for outcome in outcomes)
    return None if length is None else excess(length, instances.best_length(instance))


def mean_seconds(outcomes):
    return mean(outcome.seconds for outcome in outcomes)


def peak(outcomes):
    return max((outcome.megabytes for outcome in outcomes), default=None)


def ratio(a, b):
    return None if a is None or not b else a / b


def show(value, form=".3g"):
    return "–" if value is None else format(value, form)


def show_excess(outcomes, run, rival=None, tolerance=TOLERANCE):
    """A run's excess. It is marked if it is behind a rival's, or if the run overran its budget."""
    ours, seconds = mean_excess(outcomes, run.instance), mean_seconds(outcomes)
    text = show(ours, ".4f")
    if ours is not None and rival is not None and ours > rival + tolerance:
        text += " (behind)"
    if ours is not None and run.budget and seconds > 1.05 * run.budget + 0.05:
        text += f" (took {seconds:.3g} s)"
    return text


def count_level(pairs):
    """In how many (our excess, the rival's) pairs ours is level or ahead."""
    level = [ours <= rival + TOLERANCE for ours, rival in pairs if None not in (ours, rival)]
    return f"{sum(level)} of {len(level)}"


def table(title, header, rows):
    print(f"{title}\n\n{markdown(header, rows)}\n", flush=True)
