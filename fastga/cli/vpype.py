"""The `fastga` command of vpype, which finds it through an entry point."""

import click
import vpype
import vpype_cli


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
@click.option("--seed", type=vpype_cli.IntRangeType(min=0), default=0, help="0 by default.")
@vpype_cli.layer_processor
def fastga(
    lines: vpype.LineCollection,
    time_limit: float | None,
    home: tuple[float, float] | None,
    closed: bool,
    seed: int,
) -> vpype.LineCollection:
    """Order and turn the lines of each layer for the least pen-up travel.

    Use it in place of `linesort`. A layer that it cannot improve is left as it is.
    """
    from fastga.problem import Problem  # vpype loads its plug-ins for every command
    from fastga.tsp.batch import finished

    if not len(lines):
        return lines
    problem = Problem.from_strokes(lines, home=home, closed=closed)
    result = finished(problem, time_limit=time_limit, seed=seed)
    ends = list(range(2 * len(lines)))
    if problem.length(ends if home is None else [len(ends), *ends]) <= result.length:
        return lines
    return lines.clone([stroke[:, 0] + 1j * stroke[:, 1] for stroke in result.strokes or ()])


fastga.help_group = "Plugins"  # type: ignore[attr-defined]
