import csv
import io
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import fastga
from fastga.comparison import Comparison, Trial
from fastga.comparison.instances import best_known

POINTS = np.random.default_rng(0).random((25, 2))
SQUARE = [(0, 0), (0, 1), (1, 1), (1, 0)]


def in_order(problem):
    return range(len(problem))


def solvers_of(comparison):
    return [row["solver"] for row in comparison.summary()]


def test_by_default_every_operator_and_eax_is_shown():
    comparison = fastga.compare(POINTS, seeds=2, generations=20)
    crossed = [f"{c}+{m}" for c in ("pmx", "ox", "cx") for m in ("swap", "inversion")]
    assert solvers_of(comparison) == ["swap", "inversion", *crossed, "eax"]
    *classic, eax = comparison.summary()
    assert all(eax["median"] < row["best"] for row in classic)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ox+inversion", {"crossover": "ox", "mutation": "inversion"}),
        ("swap", {"mutation": "swap", "crossover_rate": 0}),
        ("cx+swap+numpy", {"crossover": "cx", "mutation": "swap"}),
    ],
)
def test_a_trial_is_the_same_as_a_solve(name, options):
    trials = fastga.compare(POINTS, name, seeds=[7, 9], generations=15).trials
    solves = [fastga.solve(POINTS, seed=seed, generations=15, **options) for seed in (7, 9)]
    assert [trial.length for trial in trials] == [result.length for result in solves]


def test_a_grid_has_every_combination():
    grid = {"crossovers": ["ox", "eax"], "mutations": "swap", "backends": ["numba", "numpy"]}
    comparison = fastga.compare(POINTS, [in_order], **grid, seeds=1, generations=3)
    assert solvers_of(comparison) == ["ox+swap+numba", "ox+swap+numpy", "eax", "in_order"]


def test_the_summary_has_best_median_spread_and_excess():
    trials = [Trial("a", "s", i, length, i + 1.0, 100) for i, length in enumerate([130, 100, 110])]
    assert Comparison(trials).summary() == [
        {"instance": "a", "solver": "s", "runs": 3, "best": 100}
        | {"median": 110, "spread": 30, "excess": 10, "seconds": 2}
    ]
    cells = [cell.strip() for cell in str(Comparison(trials)).splitlines()[2].split("|")]
    assert cells[1:-1] == ["a", "s", "3", "100", "110", "30", "10.000", "2.000"]
    assert Comparison(trials).to_pandas()["excess"].tolist() == [30, 0, 10]


def test_names_stay_text_everywhere(tmp_path):
    names = ["=1+1", "<b>|", r"$\bad{$", "_mine"]
    comparison = fastga.compare({r"$\no{$": SQUARE}, dict.fromkeys(names, in_order), seeds=1)
    comparison.to_csv(tmp_path / "runs.csv")
    rows = csv.DictReader((tmp_path / "runs.csv").read_text().splitlines())
    assert [row["solver"] for row in rows] == ["'=1+1", *names[1:]]
    assert "&lt;b&gt;" in comparison._repr_html_() and r"\<b>\|" in str(comparison)
    ax = comparison.plot(Figure().add_subplot())
    ax.figure.savefig(io.BytesIO())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names


def test_control_characters_in_names_are_not_shown():
    name = "a\x00\x1b\x9b\ufffe\ud800b"
    comparison = fastga.compare({name: SQUARE}, {name: in_order}, seeds=1)
    assert str(comparison).count("a?????b") == comparison._repr_html_().count("a?????b") == 2
    named = fastga.Problem(SQUARE, names=[name, "b", "c", "d"], name=name)
    assert "a?????b" in repr(named)
    with pytest.raises(ValueError, match=r"city 0 \(a\?+b\)"):
        named.replace(fixed_edges=[(0, 0)])
    for draw in (comparison.plot, fastga.solve(named).plot):
        ax, svg = draw(Figure().add_subplot()), io.BytesIO()
        ax.figure.savefig(svg, format="svg")
        assert ElementTree.fromstring(svg.getvalue()).tag.endswith("svg")
        assert svg.getvalue().count(b"a?????b") == 2


def test_each_curve_falls_to_the_median_excess():
    comparison = fastga.compare(POINTS, ["eax", "ox"], seeds=3, generations=50, best_known=3)
    ax = comparison.plot(Figure().add_subplot())
    for line, row in zip(ax.lines, comparison.summary(), strict=True):
        assert line.get_xydata()[-1] == pytest.approx([row["seconds"], row["excess"]])
        assert not (np.diff(line.get_ydata()) > 1e-6).any()


@pytest.mark.parametrize(
    ("problems", "labels"),
    [
        (SQUARE, ["4 cities"]),
        (dict(zip("abcd", SQUARE, strict=True)), ["4 cities"]),
        ([SQUARE, POINTS, SQUARE], ["4 cities", "25 cities", "4 cities (2)"]),
        ({"mine": POINTS}, ["mine"]),
        (np.stack([POINTS, POINTS]), ["25 cities", "25 cities (2)"]),
        ("europe", ["europe"]),
    ],
)
def test_problems_come_singly_or_in_collections(problems, labels):
    assert list(fastga.compare(problems, in_order, seeds=1).groups()) == labels


def test_a_function_gets_the_options_that_it_names():
    seen = []

    def mine(problem, seed, time_limit=None):
        seen.append((seed, time_limit, problem.closed))
        return [0, 1, 2, 3]

    comparison = fastga.compare(SQUARE, mine, seeds=2, time_limit=5, closed=False)
    assert seen == [(0, 5, False), (1, 5, False)] and comparison.trials[0].length == 3


@pytest.mark.parametrize(
    ("route", "good", "bad"),
    [
        ({}, [0, 1, 2, 3, 0], [0, 1, 2]),
        ({"closed": False, "start": 1}, [1, 0, 2, 3], [0, 1, 2, 3]),
        ({"closed": False, "end": 1}, [0, 2, 3, 1], [0, 1, 2, 3]),
        ({"end": 2}, [1, 3, 2, 0], [0, 1, 2, 3]),
        ({"fixed_edges": [(0, 2)]}, [0, 1, 3, 2], [0, 1, 2, 3]),
        ({"fixed_edges": [(0, 2)], "closed": False}, [1, 2, 0, 3], [0, 1, 3, 2]),
    ],
)
def test_a_tour_must_keep_the_rules(route, good, bad):
    assert len(fastga.compare(SQUARE, lambda _: good, seeds=1, **route).trials) == 1
    with pytest.raises(ValueError, match="gave no valid tour"):
        fastga.compare(SQUARE, lambda _: bad, seeds=1, **route)


@pytest.mark.parametrize("failure", [RuntimeError("no\x1b"), SystemExit(3)])
def test_a_failure_costs_no_other_trial(failure):
    def flaky(problem, seed):
        if seed == 1:
            raise failure
        return in_order(problem)

    with pytest.raises(fastga.BatchError, match="flaky on 4 cities, seed 1: ") as caught:
        fastga.compare(SQUARE, [flaky, "eax"], seeds=3)
    assert caught.value.errors == {("4 cities", "flaky", 1): failure}
    assert [row["runs"] for row in caught.value.results.summary()] == [2, 3]
    assert "\x1b" not in str(caught.value)


def test_an_infeasible_problem_costs_no_other():
    split = fastga.Problem(matrix=np.where(np.eye(4)[[1, 0, 3, 2]], 1, np.inf))
    with pytest.raises(fastga.BatchError, match="eax on split") as caught:
        fastga.compare({"split": split, "good": POINTS}, "eax", seeds=1)
    assert list(caught.value.results.groups()) == ["good"]


@pytest.mark.parametrize(("solvers", "reaching"), [(["eax", "ox"], None), (["eax"], 4)])
def test_shared_sizes_reach_eax_only_if_no_solver_is_classic(solvers, reaching):
    points = np.random.default_rng(0).random((300, 2))
    trial = fastga.compare(points, solvers, seeds=1, population=4).trials[0]
    steps = {n: len(fastga.solve(points, seed=0, population=n).history) for n in (None, 4)}
    assert len(trial.history) == steps[reaching] and steps[4] != steps[None]


def test_ctrl_c_keeps_the_finished_trials():
    def impatient(problem, seed):
        if seed == 2:
            raise KeyboardInterrupt
        return in_order(problem)

    comparison = fastga.compare(SQUARE, impatient)
    assert comparison.interrupted and len(comparison.trials) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solvers": "ox+pmx"}, "no solver"),
        ({"crossovers": ["erx"]}, "no solver"),
        ({"solvers": [in_order, in_order]}, "two solvers"),
        ({"solvers": [3]}, "a solver is"),
        ({"solvers": []}, "no solvers"),
        ({"solvers": [{"closed": False}]}, "changes the problem"),
        ({"seeds": 0}, "seeds must be"),
        ({"seed": 1}, "seeds="),
        ({"solvers": [{"checkpoint": "run.npz"}]}, "checkpoint"),
        ({"solvers": in_order, "timelimit": 1}, "timelimit"),
        ({"seeds": [1, 1]}, "twice"),
        ({"evaluations": 9}, "for functions"),
        ({"best_known": {"other": 3}}, "4 cities"),
        ({"population": 1}, "^population"),
        ({"time_limit": -1}, "time_limit"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fastga.compare(SQUARE, **options)


def test_only_the_catalogued_problem_has_a_best_known_length(instances, tmp_path):
    problem = fastga.read(shutil.copy(instances / "berlin52.tsp", tmp_path / "copy.tsp"))
    assert best_known(problem) == best_known(problem.replace(start=3)) == 7542
    for change in (
        {"closed": False},
        {"end": 3},
        {"metric": "euclidean"},
        {"fixed_edges": [(0, 9)]},
    ):
        assert best_known(problem.replace(**change)) is None
    moved = (instances / "berlin52.tsp").read_text().replace("565.0", "566.0")
    (tmp_path / "berlin52.tsp").write_text(moved)
    assert best_known(fastga.read(tmp_path / "berlin52.tsp")) is None


def test_a_solver_may_have_annotations_that_only_a_type_checker_can_read():
    def annotated(problem: Unknown, seed: int):  # noqa: F821
        return np.roll(in_order(problem), seed)

    assert len(fastga.compare(SQUARE, annotated, seeds=1).trials) == 1


@pytest.mark.parametrize(
    ("labels", "known"),
    [
        ("ab", pd.Series({"b": 9, "a": 4})),
        ("ab", pd.Series([4, 9])),
        ((1, 2), {2: 9, 1: 4}),
    ],
)
def test_best_known_lengths_follow_their_labels(labels, known):
    comparison = fastga.compare(dict.fromkeys(labels, SQUARE), in_order, seeds=1, best_known=known)
    assert [trial.best_known for trial in comparison.trials] == [4, 9]


def test_the_table_marks_failed_and_late_runs():
    trials = [Trial("a", "s", 0, 5, 1.0, overran=True), Trial("a", "t", 0, 5, 1.0)]
    failures = dict.fromkeys([("a", "s", 1), ("b", "s", 0)], ValueError())
    lines = Comparison(trials, failures=failures).to_latex().splitlines()
    assert lines[4].endswith(r"1.000 & failed 1 of 2, overran 1 of 2 \\")
    assert lines[6] == r"b & s & 0 & -- & -- & -- & -- & failed 1 of 1 \\"
    assert "Marks" not in str(Comparison(trials[1:]))
