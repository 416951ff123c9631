"""The kernel cache, seen from fresh processes that run a small copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastga

CALLEE = """
from fastga.jit import inline

@inline
def step(x):
    return x + {}
"""
CALLER = """
from fastga.callee import step
from fastga.jit import kernel

@kernel
def bump(x):
    return step(x)
"""
REPORT = "from fastga.caller import bump; print(bump(1), len(bump.stats.cache_hits))"


@pytest.fixture
def project(tmp_path):
    source, package = Path(fastga.__file__).parent, tmp_path / "fastga"
    shutil.copytree(source / "jit", package / "jit")
    shutil.copy(source / "atomic.py", package)
    (package / "__init__.py").touch()
    (package / "callee.py").write_text(CALLEE.format(1))
    (package / "caller.py").write_text(CALLER)
    return tmp_path


def start(project, code, cache="cache"):
    return subprocess.Popen(
        [sys.executable, "-B", "-W", "error", "-c", code],
        cwd=project,
        env={**os.environ, "NUMBA_CACHE_DIR": str(project / cache), "PYTHONPATH": str(project)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run(project, code, **options):
    process = start(project, code, **options)
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0
    return output.split()


def test_a_kernel_is_reused_until_its_callee_changes(project):
    assert run(project, REPORT) == ["2", "0"]
    assert run(project, REPORT) == ["2", "1"]
    (project / "fastga" / "callee.py").write_text(CALLEE.format(5))
    assert run(project, REPORT) == ["6", "0"]


def test_a_truncated_file_is_replaced(project):
    run(project, REPORT)
    (file,) = (project / "cache").rglob("*.nbc")
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    assert run(project, REPORT) == ["2", "0"]
    assert len(file.read_bytes()) > 0.9 * len(whole)


def test_kernels_run_with_nowhere_to_keep_them(project):
    (project / "blocked").touch()  # unlike a folder's permissions, this stops root too
    assert run(project, REPORT, cache="blocked/cache") == ["2", "0"]
    assert not list(project.rglob("*.nb?"))


def test_processes_that_save_at_the_same_moment_keep_their_own_signatures(project):
    # Each stops just before it publishes a file, until all have got that far.
    code = """
import os
from fastga.caller import bump

def held(*paths, replace=os.replace):
    os.replace = replace
    print("ready", flush=True)
    input()
    replace(*paths)

os.replace = held
bump({})
"""
    values = ["1", "1.5", "2j"]
    processes = [start(project, code.format(value)) for value in values]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 3
    for process in processes:
        process.communicate("\n", timeout=120)
        assert process.returncode == 0
    check = (
        "from fastga.caller import bump as f; print(f(1), f(1.5), f(2j), len(f.stats.cache_hits))"
    )
    assert run(project, check) == ["2", "2.5", "(1+2j)", "3"]
