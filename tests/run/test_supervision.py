import os
import pty
import signal
import subprocess
import sys

import numpy as np
import pytest

from fastga.jit.threads import Team
from fastga.run import Monitor


@pytest.mark.parametrize(("maximize", "best"), [(False, [3, 1, 1]), (True, [5, 5, 9])])
def test_history_keeps_the_best_so_far(maximize, best):
    monitor = Monitor(maximize=maximize)
    monitor.record((3, 4, 5), np.empty)
    monitor.record([(1, 2, 3), (7, 8, 9)], np.empty)
    assert monitor.history.best.tolist() == best
    assert monitor.history.mean.tolist() == [4, 2, 8]


def test_the_first_reason_to_stop_stands():
    monitor = Monitor(target=2, time_limit=0)
    monitor.record((1, 1, 1), np.empty)
    assert monitor.stopped() and monitor.stop_reason == "target"


@pytest.fixture
def now(monkeypatch):
    seconds = [0.0]
    monkeypatch.setattr("fastga.run.monitor.clock", lambda: seconds[0])
    return seconds


def test_asking_whether_to_stop_changes_nothing(now):
    monitor = Monitor(time_limit=1)
    now[0], before = 2, dict(vars(monitor))
    assert monitor.stop_reason == "time_limit" and monitor.stopped()
    assert vars(monitor) == before


@pytest.mark.parametrize("reason", ["converged", None])
def test_time_that_passes_after_the_end_is_no_reason(now, reason):
    with Monitor(time_limit=1) as monitor:
        if reason:
            monitor.stop(reason)
            now[0] = 2
    now[0] = 3
    assert monitor.stop_reason == reason


@pytest.mark.parametrize(("given", "kept"), [("converged", "time_limit"), ("optimal", "optimal")])
def test_a_search_that_ends_late_claims_only_what_it_has_proved(now, given, kept):
    monitor = Monitor(time_limit=1)
    now[0] = 2
    monitor.stop(given)
    assert monitor.stop_reason == kept


def test_a_later_reason_does_not_hide_ctrl_c():
    with Monitor(target=2) as monitor:
        signal.raise_signal(signal.SIGINT)
        monitor.record((1, 1, 1), np.empty)
    assert monitor.stop_reason == "interrupted"


def test_progress_shows_on_a_terminal_of_no_stated_size():
    ours, theirs = pty.openpty()
    code = "from fastga.run.progress import ProgressBar; ProgressBar()"
    subprocess.run([sys.executable, "-c", code], stderr=theirs, check=True)
    os.write(theirs, b".")
    assert b"00:00" in os.read(ours, 1000)


def test_a_team_does_each_job_once_and_passes_errors_on():
    done = []
    with Team(3) as team:
        team.share_range(lambda first, end, member: done.extend(range(first, end)), 100, 7, bool)
        assert sorted(done) == list(range(100))
        with pytest.raises(ZeroDivisionError):
            team.share(lambda job, member: 1 / (job - 5), 10)
