import os
import pty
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
