"""Input past a limit is refused with that limit, before it is all in memory."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pytest

from fastga import limits
from fastga.io import read, read_tour

NODES = b"EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"


def endless(start, unit):
    """A gzip of 3 GB. It is cut short, so a reader that reaches its end reports damage."""
    return gzip.compress(start) + (gzip.compress(unit * (10**7 // len(unit))) * 300)[:-4]


def npy():
    np.save(file := io.BytesIO(), np.zeros((4, 2)))
    return file.getvalue()


@pytest.mark.parametrize(
    ("start", "reader"), [(b"", read), (b"x,y\n1,2\n", read), (NODES, read), (b"", read_tour)]
)
@pytest.mark.parametrize(
    ("unit", "message"),
    [
        *((unit, "lines hold no number") for unit in (b"\n", b"\r", b",,\r\n", b"# a\n")),
        *((unit, "is too long") for unit in (b"1 ", b"\0")),
    ],
)
def test_endless_text(saved, monkeypatch, start, reader, unit, message):
    monkeypatch.setattr(limits, "MAX_TSPLIB_LINE_BYTES", 5 * 10**6)
    with pytest.raises(ValueError, match=f"{message}: the limit is"):
        reader(saved(endless(start, unit)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (endless(npy(), b"\0"), "needs 64 bytes, but there are more"),
        (b"\n" * 2_000_001, "no number: the limit is 2,000,000"),
        (b"1," * 60_000, "too many cells: the limit is 50,100"),
        (NODES + b"COMMENT: 1\n" * 10_000, "a word: the limit is 10,000"),
        (NODES + b"1 0 " + b"0" * 10**6, "line 3 has a number or a node over"),
    ],
    ids=range(5),
)
def test_other_limits(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read(saved(content))


def test_a_spreadsheets_empty_rows_and_a_tour_on_one_line_are_within_the_limits(saved):
    assert len(read(saved("x,y\n0,0\n1,1\n" + ",\n" * 1_048_573))) == 2
    tour = np.random.default_rng(0).permutation(400_000)
    assert np.array_equal(read_tour(saved(" ".join(map(str, tour.tolist())))), tour)


@pytest.mark.skipif(sys.platform != "linux", reason="the address space is checked on Linux only")
def test_a_cap_on_the_address_space_counts(saved):
    code = (
        "import resource, sys, psutil; from fastga.io import read;"
        "cap = psutil.Process().memory_info().vms + 3 * 10**8;"
        "resource.setrlimit(resource.RLIMIT_AS, (cap, cap)); read(sys.argv[1])"
    )
    path = saved(endless(b"", b"0 0\n"))
    run = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert "GB of memory; only 0.3 GB is available" in run.stderr


def test_running_out_of_memory_names_the_file(saved, monkeypatch):
    monkeypatch.setattr(np, "loadtxt", lambda *args, **options: bytearray(2**62))
    with pytest.raises(ValueError, match=r"input\.csv: there is not enough memory"):
        read(saved(NODES + b"1 0 0\n"))
