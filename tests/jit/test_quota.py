"""A container's CPU quota and memory limit, read from a copy of the files that Linux would show."""

import math
import sys

import numba
import pytest

from fastga import limits
from fastga.jit import parallel, threads
from fastga.run import Monitor

V1 = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n"


def system(root, groups, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return str(root)


def version_1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": f"{quota}\n", f"{folder}/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        (None, {}, math.inf),
        ("0::/\n", {"cpu.max": "max 100000\n"}, math.inf),
        ("0::/\n", {"cpu.max": "150000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "1000 100000\n"}, 1),
        ("0::/a/b:c\n", {"a/b:c/cpu.max": "400000 50000", "a/cpu.max": "max 100000"}, 8),
        ("0::/a/b\n", {"a/b/cpu.max": "800000 100000", "a/cpu.max": "300000 100000"}, 3),
        (V1, version_1("cpu", -1) | version_1("cpu/other", 100000), math.inf),
        (V1, version_1("cpu", 200000), 2),
        (V1, version_1("cpu", -1) | version_1("cpu/docker/abc", 400000), 4),
    ],
)
def test_the_quota_is_found(tmp_path, groups, files, cores):
    assert limits.cpu_quota(system(tmp_path, groups, files)) == cores


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not tell its memory")
@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/\n", {"memory.max": "5000\n"}),
        ("0::/job/step\n", {"job/step/memory.max": "max\n", "job/memory.max": "5000\n"}),
        ("3:memory:/docker/abc\n", {"memory/memory.limit_in_bytes": "5000\n"}),
        ("3:memory:/job\n", {"memory/job/memory.limit_in_bytes": "5000\n"}),
    ],
)
def test_the_memory_limit_is_found(tmp_path, groups, files):
    assert limits.machine_memory(system(tmp_path, groups, files)) == 5000


@pytest.mark.filterwarnings("ignore::numba.NumbaPerformanceWarning")
def test_searches_and_loops_keep_to_it_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(threads, "cpu_quota", lambda: 1)
    monkeypatch.setattr(parallel, "_pool", parallel._Pool())
    assert (Monitor().threads, Monitor(threads=2).threads) == (1, 2)
    parts = parallel.parallel(lambda parts: parts)
    assert parts(10**9) == 1
    assert parts(10**9, threads=2) == min(2, numba.get_num_threads())
