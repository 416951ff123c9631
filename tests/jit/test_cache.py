"""The kernel cache, seen from fresh processes that run a small copy of the package."""

import os
import shutil
import subprocess
import sys
import time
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


def copy_package(folder):
    source, package = Path(fastga.__file__).parent, folder / "fastga"
    shutil.copytree(source / "jit", package / "jit")
    for module in ("atomic.py", "limits.py"):
        shutil.copy(source / module, package)
    (package / "__init__.py").touch()
    (package / "callee.py").write_text(CALLEE.format(1))
    (package / "caller.py").write_text(CALLER)


@pytest.fixture
def project(tmp_path):
    copy_package(tmp_path)
    return tmp_path


def start(project, code, cache="cache"):
    environment = {"NUMBA_CACHE_DIR": cache and str(project / cache), "PYTHONPATH": str(project)}
    return subprocess.Popen(
        [sys.executable, "-B", "-W", "error", "-c", code],
        cwd=project,
        env=os.environ | environment,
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


@pytest.mark.parametrize("damage", ["truncated", "zeroed"])
def test_a_damaged_file_is_replaced(project, damage):
    run(project, REPORT)
    (file,) = (project / "cache").rglob("*.nbc")
    whole = file.read_bytes()
    cut = len(whole) // 8  # in the machine code, so that the pickle around it stays valid
    rest = bytes(512) + whole[cut + 512 :] if damage == "zeroed" else b""
    file.write_bytes(whole[:cut] + rest)
    assert run(project, REPORT) == ["2", "0"]
    assert run(project, REPORT) == ["2", "1"]


def test_only_our_own_long_unused_files_of_other_versions_are_pruned(project):
    run(project, REPORT)
    (current,) = project.glob("cache/fastga/kernels/*")
    ours, elsewhere = f"bump-{'0' * 24}.nbc", project / "elsewhere"
    stale, recent, mixed, link = (current.with_name(digit * 16) for digit in "1234")
    foreign = current.with_name("notes")
    for folder in (stale, recent, mixed, foreign, elsewhere):
        folder.mkdir()
        (folder / ours).touch()
    (stale / f".{ours}.0123abcd.part").touch()
    (mixed / "mine.nbc").touch()
    link.symlink_to(elsewhere)
    for folder in (current, stale, mixed, foreign, elsewhere):
        os.utime(folder, (0, time.time() - 31 * 86_400))
    (project / "fastga" / "other.py").write_text(CALLER + "# another module")
    run(project, REPORT.replace("caller", "other"))
    assert not stale.exists() and os.listdir(mixed) == ["mine.nbc"]
    assert all((folder / ours).exists() for folder in (recent, foreign, elsewhere))
    assert run(project, REPORT) == ["2", "1"]
    assert current.stat().st_mtime > time.time() - 86_400  # other versions see that it is in use


def test_kernels_run_with_nowhere_to_keep_them(project, capfd):
    (project / "blocked").touch()  # unlike a folder's permissions, this stops root too
    assert run(project, REPORT, cache="blocked/cache") == ["2", "0"]
    assert not list(project.rglob("*.nb?"))
    assert "set NUMBA_CACHE_DIR" in capfd.readouterr().err


HOMELESS = """
import os, pwd
for name in ("HOME", "XDG_CACHE_HOME"):
    os.environ.pop(name, None)
pwd.getpwuid = {}.__getitem__
"""
OLDER_PLATFORMDIRS = "import platformdirs; platformdirs.user_cache_dir = lambda: '~/.cache'\n"


@pytest.mark.parametrize("setting", [HOMELESS, OLDER_PLATFORMDIRS], ids=["raises", "gives ~"])
def test_kernels_run_with_no_home_directory(project, capfd, setting):
    assert run(project, setting + REPORT, cache="") == ["2", "0"]
    assert not list(project.rglob("*.nb?"))
    assert "no home directory" in capfd.readouterr().err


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
