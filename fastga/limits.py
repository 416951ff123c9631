"""The largest inputs that fastga takes, and the memory and cores that it may count on."""

import functools
import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

if sys.platform == "linux":
    import resource

MAX_CITIES = 50_000_000
MAX_MATRIX_CITIES = 50_000
MAX_COORDINATE = 1e100  # squares and sums stay finite
MIN_SPAN = 1e-140  # of the coordinates, unless it is 0: squares of the gaps do not vanish
MAX_EXACT = 2**53  # float64 holds every whole number up to this
MAX_FILE_BYTES = 4 * 10**9  # after decompression
MAX_TABLE_LINE_BYTES = 40 * MAX_MATRIX_CITIES
MAX_TABLE_COLUMNS = MAX_MATRIX_CITIES + 100  # a matrix and its labels
MAX_TSPLIB_LINE_BYTES = 10**8  # a whole matrix or tour may stand on one line
MAX_TSPLIB_KEYWORDS = 10_000
MAX_EMPTY_LINES = 2_000_000  # with no number; a spreadsheet may export all its 1,048,576 rows
MAX_DOCUMENT_BYTES = 10**9  # of JSON or XML, or of a workbook once unpacked
MAX_CELLS = 50_000_000  # of a table in such a document, empty ones included
MAX_COMPRESSION = 200  # of an archive over 10 MB. Deflate reaches 1,000 on bytes that only repeat.


def _cgroup_limits(
    root: str, controller: str, version_1: list[str], version_2: list[str]
) -> Iterator[list[int]]:
    """The numbers in these files, for this process's cgroup and each ancestor that has a limit."""
    listing = Path(root, "proc/self/cgroup")
    lines = listing.read_text("latin-1").splitlines() if os.access(listing, os.R_OK) else []
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if controllers and controller not in controllers.split(","):
            continue
        # Version 1 names its controllers. A container may have its own group mounted as the top.
        top = Path(root, "sys/fs/cgroup", controller if controllers else "")
        files = version_1 if controllers else version_2
        for folder in (own := Path(group.lstrip("/")), *own.parents):
            with suppress(OSError, ValueError):  # no limit is "max", -1 or no file
                text = " ".join((top / folder / file).read_text() for file in files)
                if min(numbers := list(map(int, text.split()))) > 0:
                    yield numbers


@functools.cache
def cpu_quota(root: str = "/") -> float:
    """The cores that a container or a job scheduler allows, rounded up; or inf."""
    quotas = _cgroup_limits(root, "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"], ["cpu.max"])
    return min((math.ceil(quota / period) for quota, period in quotas), default=math.inf)


@functools.cache
def machine_memory(root: str = "/") -> float:
    """The bytes of memory in this machine, container or job; infinite on Windows."""
    if sys.platform == "win32":
        return math.inf
    limits = _cgroup_limits(root, "memory", ["memory.limit_in_bytes"], ["memory.max"])
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *(n for (n,) in limits)])


def require_memory(size: float, purpose: str) -> None:
    """Refuse work that needs `size` bytes if this process cannot have them."""
    if size > (available := min(machine_memory(), _free_address_space())):
        raise ValueError(
            f"{purpose} needs {size / 1e9:,.1f} GB of memory; "
            f"only {available / 1e9:,.1f} GB is available"
        )


def _free_address_space() -> float:
    """What is left of the cap that `ulimit -v` or a job scheduler has set."""
    if sys.platform != "linux":
        return math.inf
    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    if cap == resource.RLIM_INFINITY:
        return math.inf
    return cap - int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()


def check_file_size(size: int, memory: int) -> None:
    """Refuse a file of `size` bytes or more, which takes `memory` bytes to read."""
    if size > MAX_FILE_BYTES:
        raise ValueError(
            f"the data takes at least {size / 1e9:,.1f} GB; "
            f"the limit is {MAX_FILE_BYTES / 1e9:g} GB"
        )
    require_memory(memory, "reading it")


def check_document_size(size: int, memory_per_byte: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise ValueError(
            f"the document takes at least {size / 1e9:,.1f} GB; "
            f"the limit is {MAX_DOCUMENT_BYTES / 1e9:g} GB"
        )
    require_memory(size * memory_per_byte, "reading it")


def check_compression(packed: int, size: int) -> None:
    if size > max(10**7, MAX_COMPRESSION * packed):
        raise ValueError(
            f"the archive unpacks to {size // packed:,} times its size: "
            f"the limit is {MAX_COMPRESSION}"
        )


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(f"the table has too many cells: the limit is {MAX_CELLS:,}")


def check_points_size(cities: int, dimensions: int) -> None:
    if cities > MAX_CITIES:
        raise ValueError(f"{cities:,} cities are too many: the limit is {MAX_CITIES:,}")
    require_memory(8 * cities * dimensions, "holding the points")


def check_matrix_size(cities: int) -> None:
    size = 8 * cities**2
    if cities > MAX_MATRIX_CITIES:
        raise ValueError(
            f"a matrix of {cities:,} cities ({size / 1e9:,.0f} GB of memory) is too large: "
            f"the limit is {MAX_MATRIX_CITIES:,}"
        )
    require_memory(size, f"a matrix of {cities:,} cities")
