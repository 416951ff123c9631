"""Drawings, against brute force and on vpype."""

import itertools
import pkgutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

import fastga
from fastga import Problem


def scribble(n, seed=0):
    rng = np.random.default_rng(seed)
    return [99 * rng.random(2) + 9 * rng.random((rng.integers(2, 5), 2)) for _ in range(n)]


def pen_up(strokes, home=None, closed=False):
    strokes = list(strokes) if home is None else [np.array([home]), *strokes]
    moves = itertools.pairwise(strokes + strokes[:closed])
    return sum(np.hypot(*(after[0] - before[-1])) for before, after in moves)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("home", [None, (3, 4)])
@pytest.mark.parametrize("n", [1, 2, 4])
def test_a_few_strokes_get_the_least_pen_up_travel(n, home, closed):
    strokes = scribble(n, seed=n)
    result = fastga.solve(Problem.from_strokes(strokes, home=home, closed=closed))
    least = min(
        pen_up([stroke[::way] for stroke, way in zip(order, ways, strict=True)], home, closed)
        for order in itertools.permutations(strokes)
        for ways in itertools.product((1, -1), repeat=n)
    )
    assert result.length == pytest.approx(least)
    assert pen_up(result.strokes, home, closed) == pytest.approx(least)


@pytest.mark.parametrize("options", [{}, {"closed": True}, {"fixed_edges": [(0, 5)]}])
@pytest.mark.parametrize("method", ["eax", "classic"])
def test_each_stroke_is_drawn_once_and_the_length_is_the_pen_up_travel(method, options):
    loop, dot = np.array([[0, 0], [5, 0], [5, 5], [0, 0.0]]), np.array([[7, 7.0]])
    strokes = [*scribble(40), loop, dot, dot]
    result = fastga.solve(Problem.from_strokes(strokes), method=method, generations=5, **options)

    def undirected(lines):
        return sorted(min(line.tolist(), line[::-1].tolist()) for line in lines)

    assert undirected(result.strokes) == undirected(strokes)
    travel = pytest.approx(pen_up(result.strokes, closed=result.problem.closed))
    assert result.length == travel and result.history.best[-1] == travel


@pytest.mark.parametrize(
    ("polylines", "message"),
    [
        ([], "no strokes"),
        ([[(0, 0)], []], "stroke 1"),
        ([[(0, 0)], [(0, 0), (1, np.nan), (2, 2)]], "stroke 1 .* not finite"),
        ([[(0, 0, 0)]], "stroke 0"),
        ([(0, 0), (1, 1)], "stroke 0"),
        ([[(0, "x")]], "stroke 0"),
    ],
)
def test_a_faulty_stroke_is_named(polylines, message):
    with pytest.raises(ValueError, match=message):
        Problem.from_strokes(polylines)


def test_the_plug_in_sorts_each_layer_in_vpype():
    vpype, vpype_cli = pytest.importorskip("vpype"), pytest.importorskip("vpype_cli")
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    [target] = project["project"]["entry-points"]["vpype.plugins"].values()
    vpype_cli.cli.add_command(pkgutil.resolve_name(target))

    def run(command):
        document = vpype.Document()
        for layer, n in enumerate((80, 1, 30), 1):
            document.add([stroke @ [1, 1j] for stroke in scribble(n)], layer)
        document.layers[1].set_property("vp_name", "ink")
        return vpype_cli.execute(command, document).layers

    ours, theirs, before = run("fastga"), run("linesort --two-opt"), run("")
    assert ours[1].pen_up_length()[0] < 0.97 * theirs[1].pen_up_length()[0]
    assert ours[1].property("vp_name") == "ink"
    for layer in before:
        assert len(ours[layer]) == len(before[layer])
        assert ours[layer].length() == pytest.approx(before[layer].length())
    homed = run("fastga --layer 3 --home 0 2in --closed -t 0.05")
    assert homed[1].pen_up_length() == before[1].pen_up_length()
    assert homed[3].pen_up_length() < before[3].pen_up_length()
    kept = run("fastga --no-flip --home 0 0 --closed")
    for layer in before:
        assert sorted(map(str, kept[layer])) == sorted(map(str, before[layer]))
    assert kept[1].pen_up_length()[0] < run("linesort --no-flip")[1].pen_up_length()[0]
