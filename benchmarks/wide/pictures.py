"""Pictures, drawn and saved. The peer is a bare `plot` of the same line."""

import matplotlib
from matplotlib import pyplot

import fastga
from benchmarks.wide.inputs import places, points, tour
from benchmarks.wide.measure import Case
from fastga import plot

matplotlib.use("agg")
CITIES = (10, 1000, 10_000)


def _saved(draw):
    def save(*arguments):
        draw(*arguments).figure.savefig("picture.png")
        pyplot.close("all")

    return save


@_saved
def _bare_tour(problem, order):
    return pyplot.plot(*problem.points[order].T)[0]


@_saved
def _bare_curve(result):
    return pyplot.plot(result.history.minimum)[0]


def _search(**options):
    return [fastga.minimize(lambda x: x @ x, fastga.Real([(-5, 5)] * 2), seed=1, **options)]


def _recorded(n):
    recorder = plot.Recorder(frames=5)
    return fastga.solve(
        points(n), method="classic", generations=20, seed=1, callback=recorder
    ), recorder


def _animate(result, recorder):
    plot.animate(result, recorder, "search.gif")
    pyplot.close("all")


def _compared(n):
    return [fastga.compare(points(20), ["swap", "inversion"], seeds=3, generations=n)]


def _compared_on(n):
    batch = points(20 * n).reshape(n, 20, 2)
    return [fastga.compare(batch, ["swap", "inversion", "ox"], seeds=2, generations=5)]


def _tour(note, make):
    return Case(
        "plot.tour",
        note,
        CITIES,
        lambda n: (make(n), tour(n)),
        _saved(plot.tour),
        "matplotlib",
        _bare_tour,
    )


CASES = [
    _tour("n cities in random order", lambda n: fastga.Problem(points(n))),
    _tour("the same on the globe", places),
    Case(
        "plot.result",
        "n cities",
        CITIES,
        lambda n: [fastga.improve(points(n), tour(n))],
        _saved(plot.result),
    ),
    Case(
        "plot.routes",
        "n stops, 50 to a vehicle",
        (10, 1000, 10_000),
        lambda n: [fastga.solve_vrp(points(n), demand=1, capacity=50, time_limit=0)],
        _saved(plot.routes),
    ),
    Case(
        "plot.front",
        "n points",
        CITIES,
        lambda n: [points(n)],
        _saved(plot.front),
    ),
    Case(
        "plot.convergence",
        "n generations",
        CITIES,
        lambda n: _search(generations=n),
        _saved(plot.convergence),
        "matplotlib",
        _bare_curve,
    ),
    Case(
        "plot.landscape",
        "a population of n",
        CITIES,
        lambda n: _search(generations=2, population=n),
        _saved(plot.landscape),
    ),
    Case("plot.comparison", "n generations", CITIES, _compared, _saved(plot.comparison)),
    *(
        Case(f"plot.{draw.__name__}", "n instances", (10, 100, 1000), _compared_on, _saved(draw))
        for draw in (plot.performance_profile, plot.time_to_target)
    ),
    Case(
        "plot.animate plot.Recorder", "5 frames of n cities", (10, 100, 1000), _recorded, _animate
    ),
]
