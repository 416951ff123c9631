"""The warm-up leaves nothing to compile, whatever the cache held before."""

import ast
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from fastga.cli import main
from fastga.warmup import JOBS

ROOT = Path(__file__).parents[1]
ENTRIES, STEPS = {"kernel", "allocating_kernel", "parallel"}, {"helper", "inline"}

# Typical calls of each solver. Each prints what must not depend on how its kernels were compiled.
LATER_WORK = """
import numpy as np, fastga

points = np.random.default_rng(1).random((1500, 2))
print(fastga.solve(points[:100] * 80, metric="haversine", seed=1).tour)
print(fastga.solve(fastga.read("data/oneway40.atsp"), closed=False, seed=1).tour)
fastga.solve(fastga.datasets.load("europe"), time_limit=0.1)
print(fastga.solve(fastga.read("data/grid100.tsp"), fixed_edges=[(1, 5)], seed=1).tour)
print(fastga.solve(points, crossover="cx", mutation="swap", generations=2, seed=1).length)
print(fastga.minimize(np.sum, fastga.Real([(0, 1)] * 3), generations=30, seed=1).x.tolist())
print(fastga.maximize(np.sum, fastga.Binary(30), selection="roulette", generations=2, seed=1).x)
front = fastga.pareto(np.sin, fastga.Real([(0, 9)] * 3), constraints=np.prod, generations=5, seed=1)
print(len(front.x), fastga.ops.nondominated_sort(front.scores).max())
fastga.ops.swap(np.tile(np.arange(1000), (1000, 1)), np.tile([1, 2], (1000, 1)))
print(fastga.ops.tour_lengths(np.arange(1500), points=points, metric="haversine"))
print(fastga.lower_bound("data/oneway40.atsp", time_limit=100), fastga.lower_bound(points))
print(fastga.solve(points.reshape(100, 30), metric="correlation", seed=1).tour)
print(fastga.solve_vrp(points[:9], demand=1, capacity=3, windows=[(0, 9)] * 9, seed=1).routes)
fastga.ops.ox([0, 1, 2], [2, 1, 0], (0, 1))
fastga.ops.tour_lengths([0, 1, 2], np.eye(3, dtype=np.float32))
for genes in (np.eye(2, dtype=dtype) for dtype in (bool, np.int32, np.float32)):
    fastga.ops.uniform(*fastga.ops.one_cut(genes, genes, [1, 1]), genes)
"""
SIGNATURES = """
import gc, json, pkgutil, sys
from numba.extending import is_jitted
from fastga.jit.parallel import compile_threaded_loops

def signatures():
    kernels = (k for k in gc.get_objects() if is_jitted(k) and k.targetoptions.get("nogil"))
    return [f"{k.__module__}.{k.__qualname__} {s}" for k in kernels for s in k.signatures]
"""


def run(code, folder=ROOT, **settings):
    environment = os.environ | {"PYTHONPATH": str(folder)} | settings
    command = [sys.executable, "-P", "-c", code]
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True)


@pytest.fixture(scope="module")
def used():
    """The kernels and types that one process has used after the warm-up, and after later work."""
    code = f"""{SIGNATURES}
for job in {list(JOBS.values())}:
    pkgutil.resolve_name(job)()
compile_threaded_loops()
warmed = signatures()
{LATER_WORK}
print(json.dumps([warmed, signatures()]))
"""
    return [set(each) for each in json.loads(run(code).splitlines()[-1])]


def compiled_functions(decorators):
    for file in ROOT.glob("fastga/**/*.py"):
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for node in ast.walk(ast.parse(file.read_bytes())):
            if decorators & set(map(ast.unparse, getattr(node, "decorator_list", []))):
                yield f"{module}.{node.name}", node


def test_the_warm_up_reaches_every_kernel(used):
    called = {signature.split()[0] for signature in used[0]}
    # A kernel that only compiled code calls is part of its callers.
    mentioned = {
        getattr(node, "id", getattr(node, "attr", None))
        for _, function in compiled_functions(ENTRIES | STEPS)
        for node in ast.walk(function)
    }
    kernels = {name for name, node in compiled_functions(ENTRIES) if node.name not in mentioned}
    assert len(kernels) > 50 and kernels - called == set()


def test_later_work_needs_no_other_types(used):
    assert used[1] - used[0] == set()


def test_the_first_search_is_compiled_ahead_with_the_types_that_it_needs():
    foreseen = """
from fastga.jit.internals import signatures_used
from fastga.tsp.warm import smallest_search
for k, s in signatures_used(smallest_search):
    print(f"{k.__module__}.{k.__qualname__} {s}")
"""
    real = f"""{SIGNATURES}
import fastga
fastga.solve(fastga.read("data/grid100.tsp"), seed=1)
print(*signatures(), sep="\\n")
"""
    common = set(run(foreseen).splitlines()) & set(run(real).splitlines())
    assert {"cross", "seed_tours"} <= {line.split()[0].rpartition(".")[2] for line in common}


def test_a_few_stops_use_no_kernel_of_the_search():
    solved = "import fastga; fastga.solve([(i, i * i) for i in range(9)]); print(*signatures())"
    used = run(SIGNATURES + solved)
    assert "fastga.tsp.exact" in used and "fastga.tsp.engine" not in used


def test_the_command_reports_each_job_and_a_failure(monkeypatch, capsys):
    monkeypatch.setattr("fastga.cli.warmup.JOBS", {"first": "os:getpid", "second": "os:chdir"})
    assert main(["warmup"]) == 1
    output, errors = capsys.readouterr()
    assert output.startswith("first: ready (") and "second" not in output
    assert "os:chdir could not be compiled: TypeError" in errors


@pytest.mark.skipif("FASTGA_WHEEL" not in os.environ, reason="FASTGA_WHEEL names no wheel")
def test_a_wheel_compiles_nothing_and_gives_the_same_results_on_each_level(tmp_path):
    zipfile.ZipFile(os.environ["FASTGA_WHEEL"]).extractall(tmp_path / "site")
    expected = run(LATER_WORK)
    for cpu in ({}, {"NUMBA_CPU_NAME": "generic"}):
        settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | cpu
        assert run(LATER_WORK, tmp_path / "site", **settings) == expected
        assert list(tmp_path.glob("cache/**/*.nbc")) == []
