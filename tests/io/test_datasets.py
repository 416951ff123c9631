import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import platformdirs
import pytest

from fastga import datasets
from fastga.io import read

TINY = b"EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n"
DATA = Path(__file__).parents[2] / "data"


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback server that the whole catalogue, one instance called tiny, points to."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            fault = self.server.faults.pop(0) if self.server.faults else None
            self.send_response(fault if isinstance(fault, int) else self.server.status)
            self.send_header("Content-Length", len(self.server.content))
            self.end_headers()
            self.wfile.write(self.server.content[: 5 if fault == "cut short" else None])

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.content = 0, 200, TINY
        server.faults = []  # of the next responses
        monkeypatch.setattr(datasets, "_RETRY_PAUSES", (0, 0, 0))
        url = f"http://127.0.0.1:{server.server_port}/tiny.tsp"
        entry = {"url": url, "sha256": hashlib.sha256(TINY).hexdigest()}
        monkeypatch.setattr(datasets, "catalog", lambda: {"tiny": entry})
        monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
        monkeypatch.setenv("FASTGA_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_download_is_cached_and_a_damaged_copy_replaced(server):
    assert datasets.load("tiny").length([0, 1]) == 10
    datasets.path("tiny").write_bytes(b"damaged")
    assert server.requests == 1
    assert datasets.path("tiny").read_bytes() == TINY and server.requests == 2


def test_a_local_copy_comes_first(server, tmp_path):
    (tmp_path / "tiny.tsp").write_bytes(TINY)
    assert datasets.path("tiny") == tmp_path / "tiny.tsp" and server.requests == 0


@pytest.mark.parametrize("faults", [[503], [429, 500, 502], [504, "cut short"]])
def test_a_passing_fault_is_retried(server, faults):
    server.faults = list(faults)
    assert datasets.path("tiny").read_bytes() == TINY and server.requests == len(faults) + 1


def test_a_download_has_the_permissions_of_any_new_file(server, tmp_path):
    (tmp_path / "new").touch()
    assert datasets.path("tiny").stat().st_mode == (tmp_path / "new").stat().st_mode


@pytest.mark.parametrize(
    ("status", "message", "requests"), [(200, "SHA256", 1), (404, "404", 1), (503, "503", 4)]
)
def test_a_bad_download_is_an_error_and_is_not_kept(server, tmp_path, status, message, requests):
    server.status, server.content = status, b"something else"
    with pytest.raises(OSError, match=f"{message}.*FASTGA_DATA"):
        datasets.load("tiny")
    assert server.requests == requests
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_with_no_home_directory_the_error_says_what_to_do(server, monkeypatch):
    def homeless(name):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr(platformdirs, "user_cache_path", homeless)
    with pytest.raises(OSError, match=r"home directory.*FASTGA_DATA"):
        datasets.load("tiny")


def test_the_catalogue():
    assert datasets.best_length("berlin52") == 7542 and datasets.best_length("europe") is None
    assert len(datasets.names("TSP")) == 158 and len(datasets.names()) == 222
    with pytest.raises(ValueError, match="did you mean pr1002"):
        datasets.best_length("pr1020")


def test_the_checksums_are_those_of_the_instances(instances):
    for entry in datasets.catalog().values():
        content = (instances / entry["url"].rpartition("/")[2]).read_bytes()
        assert hashlib.sha256(content).hexdigest() == entry["sha256"]


def test_the_bundled_data():
    europe = datasets.load("europe")
    assert europe.metric == "haversine" and len(europe) > 3000
    assert europe.points[europe.names.index("Paris")] == pytest.approx([48.85, 2.35], abs=0.01)
    sizes = {path.name: len(read(path)) for path in DATA.glob("*tsp")}
    assert sizes == {
        "uniform200.tsp": 200,
        "clustered1000.tsp": 1000,
        "grid100.tsp": 100,
        "oneway40.atsp": 40,
    }
