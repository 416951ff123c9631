"""The harness, with a script on PATH that answers as linkern does."""

import json
import shutil
import sys

import pytest

from benchmarks.tsp import instances
from benchmarks.tsp.__main__ import main
from benchmarks.tsp.results import Outcome, Results, Run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the harness needs Linux")

FAKE = """#!{python}
print("Starting Cycle: {first}\\n 5 Steps   Best: {claimed}")
open("edges", "w").write("50 50\\n" + "".join(f"{{i}} {{(i + 1) % 50}} 0\\n" for i in range(50)))
"""


@pytest.mark.parametrize("honest", [True, False])
def test_a_peer_is_checked_recorded_and_reused(tmp_path, monkeypatch, capsys, honest):
    length = instances.problem("uniform50").length(range(50))
    fake = tmp_path / "linkern"
    fake.write_text(
        FAKE.format(python=sys.executable, first=2 * length, claimed=length - (not honest))
    )
    fake.chmod(0o755)
    (tmp_path / "stdbuf").symlink_to(shutil.which("stdbuf"))
    monkeypatch.setenv("PATH", str(tmp_path))
    file = tmp_path / "rows.jsonl"
    words = f"budgets --solvers peers --instances uniform50 --results {file} --budgets".split()

    assert main([*words, "30"]) == (not honest)
    printed = capsys.readouterr().out
    assert "not installed: LKH" in printed and ("claims a length" in printed) != honest
    if honest:
        assert main([*words, "20"]) == 0
        [row] = map(json.loads, file.read_text().splitlines())
        assert [found for _, found in row["outcome"]["trace"]] == [2 * length, length]
        assert "| linkern" in capsys.readouterr().out


def test_a_trace_covers_shorter_budgets_only(tmp_path):
    results = Results(tmp_path / "rows.jsonl")
    results.add(Run("peer", "a", budget=10), Outcome(7, 10.5, trace=[(1, 9), (5, 8), (10.2, 7)]))
    results.add(Run("fastga", "a", budget=10), Outcome(7, 10))
    results = Results(results.path)
    found = results.find(Run("peer", "a", budget=3))
    assert [found.length_at(t) for t in (0.5, 3, 10)] == [None, 9, 8]
    assert results.find(Run("peer", "a", budget=30)) is None
    assert results.find(Run("peer", "a", seed=2, budget=3)) is None
    assert results.find(Run("fastga", "a", budget=3)) is None


def test_a_batch_is_compared_instance_by_instance(tmp_path, capsys):
    results = Results(tmp_path / "rows.jsonl")
    results.add(Run("fast-tsp/4 ms", "batch2"), Outcome(302, 0.5, lengths=[102, 200]))
    results.add(Run("fast-tsp/8 ms", "batch2"), Outcome(312, 1.0, lengths=[100, 212]))
    assert main(f"batch --instances batch2 --no-run --results {results.path}".split()) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "4 ms | 1 | 1.0000 | 4 |" in printed and "8 ms | 1 | 3.0000 | 2 |" in printed
