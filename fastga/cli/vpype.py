"""The `fastga` command of vpype, which finds it through an entry point."""

import math

import click
import numpy as np
import vpype
import vpype_cli

# vpype loads its plug-ins for every command.
lazy from fastga.problem import Problem
lazy from fastga.tsp.batch import finished


@click.command()
@click.option(
    "-t",
    "--time-limit",
    type=vpype_cli.FloatRangeType(min=0),
    metavar="SECONDS",
    help="For each layer. Without it, the search stops when it has converged.",
)
@click.option(
    "--home", type=vpype_cli.LengthType(), nargs=2, metavar="X Y", help="Where the pen starts."
)
@click.option("--closed", is_flag=True, help="Count the way back to the start as well.")
@click.option("--no-flip", is_flag=True, help="Keep the direction of each line.")
@click.option("--seed", type=vpype_cli.IntRangeType(min=0), default=0, help="0 by default.")
@vpype_cli.layer_processor
def fastga(
    lines: vpype.LineCollection,
    time_limit: float | None,
    home: tuple[float, float] | None,
    closed: bool,
    no_flip: bool,
    seed: int,
) -> vpype.LineCollection:
    """Order and turn the lines of each layer for the least pen-up travel.

    Use it in place of `linesort`. A layer that it cannot improve is left as it is.
    """
    if not len(lines):
        return lines
    if no_flip:  # a line is one city, which is entered at one point and left at another
        ends = [(line[0], line[-1]) for line in lines] + ([(complex(*home),) * 2] if home else [])
        cities, start = np.array(ends).view(np.float64), len(lines) if home else None
        problem = Problem(
            cities, metric=_pen_up, names=range(len(ends)), closed=closed, start=start
        )
    else:
        problem = Problem.from_strokes(lines, home=home, closed=closed)
    result = finished(problem, time_limit=time_limit, seed=seed)
    if problem.length(np.roll(np.arange(len(problem)), int(home is not None))) <= result.length:
        return lines
    if no_flip:
        return lines.clone([lines[city] for city in result.tour.tolist() if city < len(lines)])
    return lines.clone([stroke[:, 0] + 1j * stroke[:, 1] for stroke in result.strokes or ()])


def _pen_up(before: np.ndarray, after: np.ndarray) -> float:
    return math.hypot(after[0] - before[2], after[1] - before[3])


fastga.help_group = "Plugins"  # type: ignore[attr-defined]
