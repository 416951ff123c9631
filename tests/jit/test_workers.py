"""Compiling in other processes, and Ctrl-C while compiling."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import numba
import pytest

from fastga.jit.compiling import on_first_compile
from fastga.run.signals import Interrupts
from tests.jit.test_cache import project, run  # noqa: F401

JOB = "from fastga.caller import bump\ndef job(): bump(bump(1) / 2)"
AHEAD = """
import psutil, time
from fastga.caller import bump
from fastga.jit.workers import compiling_ahead

with compiling_ahead("fastga.job:job"):
    bump(1)
    workers = psutil.Process().children()
    while any(worker.status() != psutil.STATUS_ZOMBIE for worker in workers):
        time.sleep(0.05)
    print(len(workers), bump(0.5), any(str(*s) == "float64" for s in bump.stats.cache_hits))
print(len(psutil.Process().children()))
"""
# The signal is sent where Python ignores exceptions, as when it arrives during LLVM's work.
CTRL_C = """
import signal
from numba.core.codegen import CPUCodeLibrary as Library

def compiled(module, code, hook=Library._object_compiled_hook):
    if "bump" in module.name and not sent:
        sent.append(signal.raise_signal(signal.SIGINT))
    hook(module, code)

sent, Library._object_compiled_hook = [], compiled
from fastga.caller import bump
try:
    bump(1)
except KeyboardInterrupt:
    print("interrupted")
print(bump(1), signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""


def test_later_kernels_are_compiled_ahead_only_if_that_can_help(project):  # noqa: F811
    (project / "fastga/job.py").write_text(JOB)
    (project / "blocked").touch()
    assert run(project, AHEAD, cache="blocked/cache") == ["0", "1.5", "False", "0"]
    assert run(project, AHEAD) == ["1", "1.5", "True", "0"]
    assert run(project, AHEAD) == ["0", "1.5", "True", "0"]


def test_a_warm_up_that_cannot_keep_its_code_fails(project):  # noqa: F811
    (project / "fastga/job.py").write_text(JOB)
    (project / "blocked").touch()
    code = """
from fastga.jit.workers import compile_portably
try:
    list(compile_portably(["fastga.job:job"]))
except ChildProcessError as error:
    print("blocked" in str(error))
"""
    assert run(project, code, cache="blocked/cache") == ["True"]


def test_ctrl_c_is_not_lost_in_the_compiler(project, capfd):  # noqa: F811
    assert run(project, CTRL_C) == ["interrupted", "2", "True"]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("seconds", "finishes"), [(0, False), (60, True)])
def test_ctrl_c_abandons_compiling_on_any_thread_unless_the_search_is_old(seconds, finishes):
    def interrupt():
        signal.raise_signal(signal.SIGINT)
        while not interrupts.caught:
            time.sleep(0.01)
        time.sleep(0.05)

    interrupts, function = Interrupts(), numba.njit(lambda: 1)
    interrupts.catch(sigterm=False)
    interrupts._began -= seconds
    with on_first_compile(interrupt), ThreadPoolExecutor(1) as pool:
        call = pool.submit(function)
        while not call.done():
            time.sleep(0.01)
    interrupts.release()
    assert isinstance(call.exception(), KeyboardInterrupt) != finishes
    assert function() == 1
