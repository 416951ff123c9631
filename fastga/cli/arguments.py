"""The commands and their options."""

import argparse
from typing import Any, NoReturn

from fastga import __version__
from fastga.cli.terminal import MISUSED, say

SEARCH = ("time_limit", "target", "threads", "population", "generations", "crossover_rate")
VEHICLES = (
    *("vehicles", "capacity", "depot", "objective", "shift", "fixed_cost"),
    *("service", "speed", "durations", "pairs"),
)
FILES = (
    "stops or costs as CSV, .xlsx, GeoJSON, GPX, KML, OSRM's JSON, TSPLIB or .npy; "
    "or a dataset such as europe or pr1002"
)
REPEATABLE: dict[str, Any] = {"action": "append", "default": []}
EXAMPLES = """examples:
  fastga solve europe --plot tour.png
  fastga solve stops.csv --open --start Depot --output route.gpx
  fastga solve stops.xlsx --vehicles 3 --capacity 100 --output plan.xlsx
  fastga solve pr1002 --time-limit 1
  fastga compare berlin52 --plot convergence.png

For a command's options: fastga solve --help
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"error: {message} (see {self.prog} --help)")
        self.exit(MISUSED)


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="fastga",
        description="Find short tours and paths with genetic algorithms.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"fastga {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str, files: bool = True) -> argparse.ArgumentParser:
        usage = f"fastga {name} FILE [FILE ...] [options]" if files else None
        made = commands.add_parser(
            name, help=text, description=f"{text.capitalize()}.", usage=usage
        )
        if files:
            made.add_argument("files", nargs="+", metavar="FILE", help=FILES)
        return made

    _solve(command("solve", "find a short tour of each file"))
    _compare(command("compare", "run several solvers over files and seeds, and tabulate them"))
    command("warmup", "compile everything now, so that no later run has to", files=False)
    return top


def _solve(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "results", "With several files, these paths need {name}, which stands for a file's name."
    ).add_argument
    _outputs(
        add,
        output="write the tour as .csv, .xlsx, .html (a map), .geojson, .gpx, .svg or .tour",
        plot="draw it as .png, .svg or .pdf, or its search as .gif",
    )
    add("--bare", action="store_true", help="draw only the line: no axes, title or marks")
    add("--json", action="store_true", help="print an object with length and tour, a line a file")

    add = _search(command)
    add("--bound", action="store_true", help="also say how far from the optimum it can be")
    add("--prove", action="store_true", help="go on until it is proved optimal, or the time is up")
    add("--seed", type=int, metavar="N", help="make the run repeatable")
    add(
        "--initial-tour", metavar="PATH", help="start from a route that -o wrote, or a saved --json"
    )
    add(
        "--checkpoint",
        metavar="PATH",
        help="save the run here (a folder, for several files); the same command resumes it",
    )
    add("--scheduler", metavar="ADDRESS", help="share the work out over a Dask cluster")
    _problem(command)
    _vehicles(command)

    add = _method(command, "A classic operator, a rate or --backend numpy selects classic.")
    add("--method", metavar="NAME", help="eax (the default), or classic for the textbook algorithm")
    add("--crossover", metavar="NAME", help="pmx, ox or cx")
    add("--mutation", metavar="NAME", help="swap or inversion")
    add("--backend", metavar="NAME", help="numba, or numpy for the reference operators")


def _vehicles(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "vehicles",
        "Any of these plans routes for vehicles, by the columns demand, open, close, service and "
        "prize. So does a VRPLIB or Solomon file. --output also takes .sol.",
    ).add_argument
    add("--vehicles", type=int, metavar="N", help="at most this many; by default, any number")
    add("--capacity", type=float, action="append", metavar="Q", help="once for each demand column")
    add("--depot", metavar="CITY", help="where they start; the first row by default")
    add("--objective", metavar="NAME", help="total (the default), or longest to share work evenly")
    add("--shift", metavar="FROM-TO", help="such as 08:00-17:00")
    add("--fixed-cost", type=float, metavar="COST", help="of each vehicle that is used")
    add("--service", metavar="TIME", help="at every stop")
    add("--speed", type=float, metavar="V", help="such as km an hour; times are then in minutes")
    add("--durations", metavar="FILE", help="a matrix of travel times, if those are not the costs")
    text = "pickups and their deliveries, written as for --fixed-edges"
    add("--pairs", metavar="PAIRS", help=text, **REPEATABLE)


def _compare(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "solvers", "By default: each mutation alone, each crossover with each mutation, and EAX."
    ).add_argument
    listed: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    peers = "lkh, concorde, linkern, fast-tsp, elkai, ortools, pyvrp"
    add("--solvers", help=f"fastga, swap, ox+inversion; {peers}; or MODULE:FUNCTION", **listed)
    add("--crossovers", help="pair these with the mutations: pmx, ox, cx; or eax", **listed)
    add("--mutations", help="swap, inversion", **listed)
    add("--backends", help="numba, numpy", **listed)
    add("--seeds", type=int, metavar="N", help="runs of each solver on each file (5)")

    add = command.add_argument_group("results").add_argument
    _outputs(
        add,
        output="write a row for each run as .csv, or the table as .md or .tex",
        plot="draw the convergence as .png, .svg or .pdf",
    )
    add("--json", action="store_true", help="print a list with an object for each run")
    add("--ranking", action="store_true", help="print a row for each solver, with statistics")
    for flag, text in {
        "--output-ranking": "write the ranking as .csv, .md or .tex",
        "--plot-profile": "draw a performance profile",
        "--plot-target": "draw the time to come within 1%% of the best",
    }.items():
        add(flag, metavar="PATH", help=f"{text}; may be repeated", **REPEATABLE)
    text = "where no best length is known; by default a proof if it is quick, or else a bound"
    add("--gaps-to", choices=("proof", "bound", "best-found"), help=text)
    add = _search(command)
    add("--checkpoint", metavar="PATH", help="save each run here; the same command resumes")
    _problem(command)
    _vehicles(command)
    _method(command, "If there are classic solvers, these apply to them alone.")


def _outputs(add: Any, output: str, plot: str) -> None:
    add("-o", "--output", metavar="PATH", help=f"{output}; may be repeated", **REPEATABLE)
    add("--plot", metavar="PATH", help=f"{plot}; may be repeated", **REPEATABLE)
    text = "show a progress bar (the default on a terminal)"
    add("--progress", action=argparse.BooleanOptionalAction, help=text)


def _search(command: argparse.ArgumentParser) -> Any:
    add = command.add_argument_group("search").add_argument
    text = "for each search; without it, a search stops when it has converged"
    add("-t", "--time-limit", type=float, metavar="SECONDS", help=text)
    add("--target", type=float, metavar="LENGTH", help="stop at a tour this short")
    add("--threads", type=int, metavar="N", help="all available cores by default")
    return add


def _method(command: argparse.ArgumentParser, text: str) -> Any:
    add = command.add_argument_group("method", text).add_argument
    add("--population", type=int, metavar="N", help="the number of tours")
    add("--generations", type=int, metavar="N", help="stop after this many")
    add("--crossover-rate", type=float, metavar="P", help="the share of pairs that are crossed")
    return add


def _problem(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group(
        "route", "A CITY is a name in the file, or a position counted from 0."
    ).add_argument
    add("--open", action="store_true", help="do not return to the start")
    add("--start", metavar="CITY", help="begin here")
    add("--end", metavar="CITY", help="finish here")
    add(
        "--fixed-edges",
        metavar="PAIRS",
        help="keep these: 0-1,4-7 or Bern:Lyon, or a file of pairs",
        **REPEATABLE,
    )
    add("--by", choices=("name", "position"), help="how to read a number that could be either")

    add = command.add_argument_group("reading files").add_argument
    add(
        "--metric",
        metavar="NAME",
        help="such as euclidean, manhattan, cosine, haversine (lat, lon)",
    )
    add(
        "--columns", metavar="A,B", help="coordinates by heading or position from 0; latitude first"
    )
    add("--matrix", action="store_true", help="the table holds costs, not points")
    add("--costs", metavar="FILE", help="a matrix of the stops' costs, matched by name or by order")
    add("--sheet", metavar="NAME", help="of a workbook that has several tables")
    add("--costs-in", metavar="NAME", help="the column, sheet or OSRM table that holds the costs")
    add("--zeros", metavar="MEANING", help="what a cost of 0 means: free, mirror or forbidden")
    add("--decimal", metavar="MARK", help="the decimal mark: a point or a comma")
    add("--encoding", metavar="NAME", help="of the text, if it is not UTF-8")


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The named options that were given on the command line."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}
