"""A broken run resumes to the very result of the unbroken one."""

import errno
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import fastga


def scatter(n):
    """Points that do not depend on NumPy's generators, since a stored checkpoint is about them."""
    i = np.arange(n)
    return np.c_[i * i * 7919 % 10007, i * i * i % 9973]


POINTS = scatter(600)
STORED = Path(__file__).with_name("checkpoints")
FIXTURE = STORED / "v1-population.npz"


@pytest.fixture(scope="module")
def unbroken():
    return fastga.solve(POINTS, seed=4)


def stop_at(generation):
    return lambda status: status.generation >= generation


@pytest.mark.parametrize("generation", [0, 1, 3, 20, 50])
def test_resume_is_exact(tmp_path, unbroken, generation):
    path = tmp_path / "run.npz"
    fastga.solve(POINTS, seed=4, checkpoint=path, callback=stop_at(generation))
    for _ in range(2):  # the second time, the run is already over
        resumed = fastga.solve(POINTS, checkpoint=path, threads=1)
        assert np.array_equal(resumed.tour, unbroken.tour)
        assert np.array_equal(resumed.history.mean, unbroken.history.mean)


def test_resume_is_exact_across_regions(tmp_path, monkeypatch):
    monkeypatch.setattr("fastga.tsp.budget.CELL_NODES", (300, 300))
    points, options = scatter(4000), {"seed": 1, "population": 6}
    whole, path = fastga.solve(points, **options), tmp_path / "run.npz"
    for generation in range(1, len(whole.history) - 1, 2):
        fastga.solve(points, checkpoint=path, callback=stop_at(generation), **options)
    assert np.array_equal(fastga.solve(points, checkpoint=path, **options).tour, whole.tour)


def test_resume_is_exact_from_regions_to_the_whole_tour(tmp_path, monkeypatch):
    monkeypatch.setattr("fastga.tsp.budget.CELL_NODES", (200, 200))
    monkeypatch.setattr("fastga.tsp.budget.GROUPED_POINTS", 1000)
    monkeypatch.setattr("fastga.tsp.budget.DEFAULT_POPULATIONS", {2000: 64})
    points, path = scatter(1200), tmp_path / "run.npz"
    whole, kinds = fastga.solve(points, seed=1), set()
    for generation in range(1, len(whole.history) - 1, 3):
        fastga.solve(points, seed=1, checkpoint=path, callback=stop_at(generation))
        kinds.add(str(np.load(path)["plan.kind"]))
    resumed = fastga.solve(points, checkpoint=path)
    assert np.array_equal(resumed.history.table[:, 1:], whole.history.table[:, 1:])
    assert kinds >= {"eax", "grouped_eax"}


def test_resume_is_exact_on_nearly_symmetric_costs(tmp_path):
    points, path = scatter(150), tmp_path / "run.npz"
    matrix = np.linalg.norm(points[:, None] - points, axis=2) * (1 + np.tri(150) / 50)
    whole = fastga.solve(matrix=matrix, seed=2)
    for generation in range(1, len(whole.history) - 1, 3):
        fastga.solve(matrix=matrix, seed=2, checkpoint=path, callback=stop_at(generation))
    assert np.array_equal(fastga.solve(matrix=matrix, checkpoint=path).tour, whole.tour)


def test_time_limit_counts_the_time_already_spent(tmp_path):
    first = fastga.solve(POINTS, time_limit=0.3, checkpoint=tmp_path / "run")
    again = fastga.solve(POINTS, time_limit=0.3, checkpoint=tmp_path / "run")
    assert again.length == first.length and again.history.seconds[0] == first.history.seconds[0]
    longer = fastga.solve(POINTS, time_limit=0.6, checkpoint=tmp_path / "run")
    assert longer.length <= first.length and len(longer.history) > len(first.history)


CHILD = """
import sys, time, fastga, fastga.run.monitor as monitor
from tests.tsp.test_checkpoints import POINTS
monitor.SAVE_INTERVAL, monitor.SAVE_SHARE = 0, 1  # save all the time, so that kills hit saves
def slow(status):
    print(flush=True)
    time.sleep(0.01)
fastga.solve(POINTS, seed=4, checkpoint=sys.argv[1], callback=slow)
"""


@pytest.mark.parametrize("kill", [signal.SIGKILL, signal.SIGTERM])
def test_killed_at_any_moment(tmp_path, unbroken, kill):
    path, root = tmp_path / "run.npz", Path(__file__).parents[2]
    for delay in np.random.default_rng(0).uniform(0, 0.1, 3):
        command = [sys.executable, "-c", CHILD, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=root) as child:
            assert child.stdout.readline() and child.stdout.readline()
            time.sleep(delay)
            child.send_signal(kill)
            assert child.wait() == -kill
        assert path.exists()
    assert np.array_equal(fastga.solve(POINTS, checkpoint=path).tour, unbroken.tour)


def test_a_full_disk_keeps_the_last_checkpoint(tmp_path, monkeypatch):
    path = tmp_path / "run.npz"
    fastga.solve(POINTS, seed=4, checkpoint=path, callback=stop_at(5))
    good = path.read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        fastga.solve(POINTS, checkpoint=path)
    assert path.read_bytes() == good and list(tmp_path.iterdir()) == [path]


def distances(points):
    return np.rint(np.linalg.norm(points[:, None] - points, axis=2))


CALLS = {
    "descent": {"source": scatter(450), "population": 8},
    "long-edges": {"source": scatter(450) % 97 + scatter(450) % 5 * 900, "population": 8},
    "population": {"source": scatter(60)},
    "kicks": {"source": scatter(30)},
    "regions": {"source": scatter(1000), "population": 6},
    "symmetrised": {"matrix": distances(scatter(60)) * (1 + np.tri(60) / 50), "population": 8},
    "equal-rows": {
        "matrix": distances(scatter(40)[np.arange(80) % 40]) + np.arange(80) % 40,
        "closed": False,
        "population": 8,
    },
}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", CALLS)
def test_stored_checkpoints_open_whole(tmp_path, version, name):
    """The files were written by the release of each format, and are never to be regenerated."""
    path = shutil.copy(STORED / f"v{version}-{name}.npz", tmp_path)
    old = dict(np.load(path))
    if (population := old.get("orders", old.get("phase.orders"))) is not None:
        saves = []
        with mock.patch("fastga.run.checkpoint.save", lambda *call: saves.append(call[-1])):
            fastga.solve(**CALLS[name], checkpoint=path, generations=0)
        assert np.array_equal(saves[0]["phase.orders"], population)
    resumed = fastga.solve(**CALLS[name], checkpoint=path)
    assert np.array_equal(resumed.history.table[: len(old["history"])], old["history"])
    assert resumed.length <= old["history"][-1, 1]
    assert resumed.length < 1.01 * fastga.solve(**CALLS[name], seed=0).length


def test_a_cap_on_generations_can_be_raised(tmp_path):
    options = {"seed": 4, "checkpoint": tmp_path / "run.npz"}
    capped = fastga.solve(POINTS, generations=3, **options)
    assert capped.stop_reason == "generations"
    resumed = fastga.solve(POINTS, **options)
    assert resumed.stop_reason == "converged" and resumed.length < capped.length


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (bytes, {"closed": False}, "another problem"),
        (bytes, {"seed": 99}, "seed"),
        (lambda data: data[: len(data) // 2], {}, "damaged"),
        (lambda data: data[:300] + bytes([data[300] ^ 1]) + data[301:], {}, "damaged"),
        (lambda data: b"my shopping list", {}, "not a fastga checkpoint"),
        (lambda data: b"", {}, "not a fastga checkpoint"),
    ],
)
def test_wrong_files_are_refused_and_left_alone(tmp_path, spoil, options, message):
    path, data = tmp_path / "run.npz", spoil(FIXTURE.read_bytes())
    path.write_bytes(data)
    with pytest.raises(ValueError, match=message):
        fastga.solve(scatter(60), checkpoint=path, **options)
    assert path.read_bytes() == data


def test_a_checkpoint_must_be_a_path():
    with pytest.raises(TypeError, match="checkpoint must be a path, not True"):
        fastga.solve([(0, 0), (1, 1)], checkpoint=True)
