"""A container's CPU quota, read from a copy of the files that Linux would show."""

import math

import numba
import pytest

from fastga.jit import parallel, threads
from fastga.run import Monitor

V1 = "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n"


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
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert threads.cpu_quota(str(tmp_path)) == cores


@pytest.mark.filterwarnings("ignore::numba.NumbaPerformanceWarning")
def test_searches_and_loops_keep_to_it_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(threads, "cpu_quota", lambda: 1)
    monkeypatch.setattr(parallel, "_pool", parallel._Pool())
    assert (Monitor().threads, Monitor(threads=2).threads) == (1, 2)
    parts = parallel.parallel(lambda parts: parts)
    assert parts(10**9) == 1
    assert parts(10**9, threads=2) == min(2, numba.get_num_threads())
