"""Wheels of a small copy of the package: what the build ships, and who may load it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from fastga.jit.internals import target
from fastga.jit.levels import LEVELS, TUNING, levels_within
from tests.jit.test_cache import copy_package, run

ROOT = Path(__file__).parents[2]
LOOP = """
import numpy as np
from numba import prange
from fastga.caller import bump
from fastga.jit.parallel import parallel

@parallel
def count(parts, out):
    for part in prange(parts):
        out[part] = 1

def job():
    bump(1), count(0, np.zeros(9))
"""
# Prints what the shipped kernel returns, or None, without compiling.
PROBE = """
import importlib.machinery, llvmlite, numba, numpy
from numba.core import codegen
{}
from fastga.caller import bump
loaded = bump._cache.load_overload((numba.int64,), bump.targetctx)
print(loaded and loaded.entry_point(1))
"""
on_x86 = pytest.mark.skipif("x86-64" not in LEVELS, reason="the levels are those of x86-64")


def build(folder, job="fastga.loop:job", version="standard", **settings):
    copy_package(folder)
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in ("__init__.py", "text.py"):
        shutil.copy(ROOT / "fastga" / name, folder / "fastga")
    for name in ("data", "fastga/cli"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "fastga/loop.py").write_text(LOOP)
    (folder / "fastga/warmup.py").write_text(f"JOBS = {{'all': {job!r}}}")
    step = "build_editable" if version == "editable" else "build_wheel"
    code = f"import hatch_build; hatch_build.{step}('dist')"
    subprocess.run([sys.executable, "-c", code], cwd=folder, env=os.environ | settings, check=True)
    (wheel,) = folder.glob("dist/*.whl")
    return wheel


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built with settings that must not count, and another Numba brought in as pip does it."""
    isolation = tmp_path_factory.mktemp("isolation")
    (isolation / "sitecustomize.py").write_text("import numba; numba.__version__ = '0.99.0'")
    settings = {"PYTHONPATH": str(isolation), "NUMBA_BOUNDSCHECK": "1", "NUMBA_DISABLE_JIT": "1"}
    return build(tmp_path_factory.mktemp("source"), **settings)


@pytest.fixture
def installed(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    return tmp_path


def test_an_installed_wheel_compiles_nothing_and_needs_no_cache(wheel, installed, capfd):
    code = """
import numpy as np
from fastga.jit.compiling import on_first_compile
from fastga.loop import bump, count
with on_first_compile(lambda: print("compiling")):
    print(bump(1), count(10**9, np.zeros(999)))
"""
    (installed / "blocked").touch()
    assert run(installed, code, cache="blocked/cache") == ["2", "None"]
    assert capfd.readouterr().err == "" and "none-any" not in wheel.name


def test_compiled_callers_can_link_a_shipped_kernel(installed):
    code = "from fastga.caller import bump; import numba; print(numba.njit(lambda x: bump(x))(1))"
    assert run(installed, code + "; print(len(bump.stats.cache_hits))") == ["2", "1"]


@pytest.mark.parametrize(
    ("change", "result"),
    [
        ("", "2"),
        ("numpy.__version__ += '1'", "2"),  # another patch
        ("numpy.__version__ = '2.99.0'", "None"),
        ("numba.__version__ += '1'", "None"),
        ("llvmlite.__version__ += '1'", "None"),
        ("importlib.machinery.EXTENSION_SUFFIXES[0] = '.cpython-399.so'", "None"),
        ("codegen.CPUCodegen.magic_tuple = lambda _: ('riscv64-linux', 'generic', '')", "None"),
        ("numba.config.BOUNDSCHECK = 1", "None"),
        ("open('fastga/callee.py', 'a').write('# edited')", "None"),
        ("import glob; [open(f, 'a').write('!') for f in glob.glob('*/*/*/*/*.nbc')]", "None"),
    ],
)
def test_code_that_does_not_fit_is_not_loaded(installed, change, result):
    assert run(installed, PROBE.format(change)) == [result]


@on_x86
def test_a_cpu_that_lacks_any_feature_of_a_level_gets_a_lower_one():
    v4, v3, v1 = LEVELS
    assert levels_within("any", ",".join(LEVELS[v4])) == levels_within(v4, TUNING) == [v4, v3, v1]
    for feature in LEVELS[v4]:
        lacking = ",".join(LEVELS[v4] - {feature} | {feature.replace("+", "-")})
        assert levels_within(v4, lacking) == ([v1] if feature in LEVELS[v3] else [v3, v1])


@on_x86
@pytest.mark.parametrize("level", levels_within(*target()))
def test_each_level_is_given_code_of_its_own(installed, level):
    code = f"""
import os, numpy as np
os.environ.update(NUMBA_CPU_NAME="x86-64", NUMBA_CPU_FEATURES={",".join(LEVELS[level])!r})
from numba.core.codegen import CPUCodeLibrary
from fastga.jit import internals
from fastga.loop import count

def unpack(packed, *args, unpack=internals.unpack):
    def accept(library, code, accept=CPUCodeLibrary._set_compiled_object):
        print(*(cpu for cpu in packed.machine_code if packed.machine_code[cpu] is code))
        print(len(set(packed.machine_code.values())) > 1)
        accept(library, code)
    CPUCodeLibrary._set_compiled_object = accept
    return unpack(packed, *args)

internals.unpack = unpack
count(0, np.zeros(9))
"""
    assert run(installed, code) == [level, str(len(levels_within(*target())) > 1)]


@pytest.mark.parametrize(
    "way", [{"job": "os:chdir"}, {"FASTGA_COMPILE": "0"}, {"version": "editable"}], ids=str
)
def test_a_build_that_does_not_compile_gives_a_pure_wheel(tmp_path, way):
    wheel = build(tmp_path, **way)
    assert wheel.name.endswith("py3-none-any.whl")
    assert not any("shipped" in name for name in zipfile.ZipFile(wheel).namelist())
