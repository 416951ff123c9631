"""Batches, checkpoints, vehicle routes and functions."""

import json
import time
from pathlib import Path

import numpy as np
import pytest

import fastga
from fastga import Real, Vehicle
from fastga.cli import main

BATCH = np.random.default_rng(0).random((3, 12, 2))
LINE = [(0, 0), (1, 0), (2, 0), (3, 0)]
BOX = Real([(-5, 5)] * 2)


def in_order(problem):
    return range(len(problem))


def sphere(x):
    return float(x @ x)


def lengths(comparison):
    return [trial.length for trial in comparison.trials]


def test_a_batch_is_one_array(tmp_path):
    matrices = np.linalg.norm(BATCH[:, None] - BATCH[:, :, None], axis=3)
    np.save(tmp_path / "a.npy", BATCH)
    np.savez_compressed(tmp_path / "b.npz", matrices)
    np.savez(tmp_path / "c.npz", **dict(zip("xyz", BATCH, strict=True)))
    expected = lengths(fastga.compare(BATCH, in_order, seeds=1))
    for name, first in (("a.npy", "a[0]"), ("b.npz", "b[0]"), ("c.npz", "x")):
        comparison = fastga.compare(tmp_path / name, in_order, seeds=1, best_known=expected)
        assert lengths(comparison) == pytest.approx(expected)
        assert comparison.trials[0].instance == first
    np.savez(tmp_path / "d.npz", points=BATCH, tours=np.zeros((3, 12)))
    (tmp_path / "e.npz").write_bytes((tmp_path / "b.npz").read_bytes()[:-30])
    for name, message in (("d.npz", r"tours \(3, 12\)"), ("e.npz", "e.npz")):
        with pytest.raises(ValueError, match=message):
            fastga.compare(tmp_path / name, in_order)


def test_an_interrupted_comparison_resumes(tmp_path):
    calls, path = [], tmp_path / "runs.jsonl"

    def counted(problem, seed):
        calls.append(seed)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return np.random.default_rng(seed).permutation(len(problem))

    def run(batch=BATCH, **options):
        return fastga.compare(batch, ["ox", counted], seeds=2, generations=5, **options)

    first = run(checkpoint=path)
    path.write_bytes(path.read_bytes() + b'{"instance": "cut sh')
    second, again = run(checkpoint=path), run(checkpoint=path)
    assert first.interrupted and len(calls) == 7 and again.rows() == second.rows()
    assert second.rows()[:7] == first.rows() and lengths(second) == lengths(run())
    assert again.trials[0].history.best[-1] == pytest.approx(again.trials[0].length)
    assert lengths(run(BATCH * 2, checkpoint=path)) == pytest.approx(
        np.multiply(lengths(second), 2)
    )


def test_a_checkpoint_never_answers_for_other_code_or_data(tmp_path):
    options = {"seeds": 1, "checkpoint": tmp_path / "runs"}
    for centre, solver, score in [
        (0, lambda f, space: [1, 1], 2),
        (0, lambda f, space: [2, 2], 8),
        (1, lambda f, space: [2, 2], 2),
    ]:
        data = {"centre": centre}
        problem = lambda x: sphere(x - data["centre"]), BOX  # noqa: B023
        assert lengths(fastga.compare(problem, solver, **options)) == [score]
    (tmp_path / "runs").write_text("my notes")
    with pytest.raises(ValueError, match="not the checkpoint"):
        fastga.compare(LINE, in_order, **options)
    assert (tmp_path / "runs").read_text() == "my notes"


def test_a_checkpoint_tells_solvers_apart_by_the_numbers_that_they_read(tmp_path):
    calls = 0

    def solver_at(place):
        def solver(func, space):
            nonlocal calls
            calls += 1
            return [place, 0]

        return solver

    options = {"seeds": 1, "checkpoint": tmp_path / "runs"}
    found = [lengths(fastga.compare((sphere, BOX), solver_at(x), **options)) for x in (1, 2, 1)]
    assert found == [[1], [4], [1]] and calls == 2


def test_a_late_run_is_marked():
    def slow(problem):
        time.sleep(0.1)
        return in_order(problem)

    ranking = fastga.compare(LINE, [slow, in_order], seeds=1, time_limit=0.03).ranking()
    assert [row["overran"] for row in ranking] == [0, 1] and "overran 1 of 1" in str(ranking)


@pytest.mark.parametrize(
    ("rules", "good", "bad", "fault"),
    [
        ({"demand": 1, "capacity": 2}, [[1], [2, 3]], [[1, 2, 3]], "overloaded"),
        ({"vehicles": 1}, [[1, 2, 3], []], [[1], [2, 3]], "more vehicles"),
        ({"vehicles": 2}, [[1, 2, 3]], [[1, 2]], "misses"),
        ({"vehicles": 2}, [[1, 2, 3]], [[1, 2, 3], [1]], "repeats"),
        ({"vehicles": 2}, [[1, 2, 3]], [[0, 1, 2, 3]], "without depots"),
        ({"pairs": [(3, 1)]}, [[2, 3, 1]], [[1, 2, 3]], "pair"),
        ({"pairs": [(3, 1)]}, [[2, 3, 1]], [[3], [1, 2]], "pair"),
        ({"windows": [(0, 9), (0, 1), (0, 9), (0, 9)]}, [[1, 2, 3]], [[3, 2, 1]], "window"),
        ({"vehicles": Vehicle(2, shift=6)}, [[1, 2, 3]], [[2, 1, 3]], "too late"),
    ],
)
def test_a_plan_must_keep_the_rules(rules, good, bad, fault):
    solvers = {"fastga": "fastga", "good": lambda _: good, "bad": lambda _: bad}
    with pytest.raises(fastga.BatchError, match=f"bad on .*{fault}") as caught:
        fastga.compare(LINE, solvers, seeds=1, time_limit=0.01, **rules)
    ours, theirs = lengths(caught.value.results)
    assert ours == theirs


def test_optimisers_are_judged_by_the_function_itself():
    def boastful(func, space, evaluations):
        for _ in range(2 * evaluations):
            func(np.ones(2))
        return type("Result", (), {"x": [1, 2], "fun": 0})

    solvers = ["fastga", "scipy-de", "scipy-annealing", boastful]
    comparison = fastga.compare((sphere, BOX), solvers, seeds=1, evaluations=300, best_known=0)
    ours, *peers, last = comparison.trials
    assert ours.length == fastga.minimize(sphere, BOX, seed=0, evaluations=300).fun
    assert [(t.evaluations, t.overran, t.length < 0.1) for t in peers] == [(300, False, True)] * 2
    assert (last.length, last.overran) == (5, True) and comparison.ranking()[3]["gap"] == 5


def test_maximising_under_constraints():
    solvers = {"fastga": "fastga", "de": "scipy-de", "low": lambda *_: [0, -1]}
    solvers |= {"outside": lambda *_: [9, 0], "infeasible": lambda *_: [4, 4]}
    task = {"space": BOX, "maximize": True, "constraints": lambda x: x @ x - 2}
    with pytest.raises(fastga.BatchError) as caught:
        fastga.compare([sum], solvers, seeds=2, evaluations=400, best_known=2, **task)
    assert {solver for _, solver, _ in caught.value.errors} == {"outside", "infeasible"}
    gaps = {row["solver"]: row["gap"] for row in caught.value.results.ranking()}
    assert 0 <= gaps["fastga"] < 0.1 and 0 <= gaps["de"] < 0.1 and gaps["low"] == 3
    assert np.isfinite(caught.value.results.times_to_target(0.1)["de"]).all()


def test_functions_come_with_their_own_spaces():
    problems = {"bits": (sum, fastga.Binary(8), {"maximize": True})}
    problems["mixed"] = (
        lambda x: x["k"] == "a",
        {"k": fastga.Choice(["a", "b"]), "x": Real([(0, 1)])},
    )
    comparison = fastga.compare(problems, seeds=1, generations=30)
    assert [(t.solver, t.length) for t in comparison.trials] == [("classic", 8), ("classic", 0)]
    with pytest.raises(TypeError, match="all tours"):
        fastga.compare([(sphere, BOX), LINE])


def test_the_command_ranks_a_batch_and_vehicles(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.save("batch.npy", BATCH)
    written = "-o t.tex --output-ranking r.md --plot-profile p.png --plot-target t.svg"
    line = f"compare batch.npy --open --solvers eax swap --seeds 2 --checkpoint c {written}"
    assert main([*line.split(), "--ranking", "--json", "--generations", "3"]) == 0
    best, _ = json.loads(capsys.readouterr().out)
    assert (best["solver"], best["gap"], best["runs"], best["reference"]) == ("eax", 0, 6, "proof")
    assert all(Path(name).stat().st_size for name in ["c", *written.split()[1::2]])
    assert main(["compare", "batch.npy", "--checkpoint", "batch.npy"]) == 1
    Path("s.csv").write_text("x,y,demand\n0,0,0\n1,0,1\n2,0,1\n")
    assert (
        main(
            ["compare", "s.csv", "--capacity", "1", "--solvers", "fastga", "--seeds", "1", "--json"]
        )
        == 0
    )
    assert json.loads(capsys.readouterr().out)[0]["length"] == 6
