import csv
import itertools
import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import fastga
from fastga.cli import main

STOPS = """name,lat,lon
Bern,46.95,7.45
Lyon,45.76,4.84
Saint-Malo,48.65,-2.03
Nice,43.70,7.27
Paris,48.86,2.35
Turin,45.07,7.69
"""
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(fastga.__file__).parents[1])}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("stops.csv").write_text(STOPS)
    for name, cities in (("a", 60), ("b", 150)):
        np.savetxt(f"{name}.txt", np.random.default_rng(cities).random((cities, 2)))
    Path("costs.csv").write_text("0,1,9,9\n9,0,1,9\n9,9,0,1\n1,9,9,0\n")


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        try:
            returned = main(line.split())
        except SystemExit as ending:
            returned = ending.code
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed.err if status else printed.out

    return run


def start(line, **options):
    words = [sys.executable, "-m", "fastga", *line.split()]
    options = {"env": ENVIRONMENT, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(words, text=True, **options)


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("", {}),
        ("--metric manhattan --threads 1", {"metric": "manhattan"}),
        (
            "--crossover cx --mutation swap --population 12 --generations 9 --crossover-rate 0.2",
            {"crossover": "cx", "mutation": "swap", "population": 12}
            | {"generations": 9, "crossover_rate": 0.2},
        ),
        ("--backend numpy --generations 5", {"method": "classic", "generations": 5}),
        ("--method classic --generations 5", {"method": "classic", "generations": 5}),
        ("--population 10 --generations 5", {"method": "eax", "population": 10, "generations": 5}),
    ],
)
def test_the_command_gives_what_solve_gives(run, words, options):
    answer = json.loads(run(f"solve a.txt --json --seed 3 {words}"))
    result = fastga.solve("a.txt", seed=3, **options)
    assert (answer["length"], answer["tour"]) == (result.length, result.tour.tolist())
    assert answer["method"] == result.method
    assert f"method  {result.method}\n" in run(f"solve a.txt {words}")


def test_a_route_with_every_rule_is_the_shortest(run):
    line = "solve stops.csv --json --open --start Nice --end 1 --fixed-edges Saint-Malo:Turin"
    answer, problem = json.loads(run(line)), fastga.read("stops.csv", closed=False)
    paths = ([3, *middle, 1] for middle in itertools.permutations([0, 2, 4, 5]))
    best = min((p for p in paths if abs(p.index(2) - p.index(5)) == 1), key=problem.length)
    assert answer["tour"] == best and answer["length"] == pytest.approx(problem.length(best))
    assert answer["names"] == [problem.names[city] for city in best] and not answer["closed"]


@pytest.mark.parametrize("pairs", ["0-30,7-8", "pairs.txt", "0-30 --fixed-edges 7-8"])
def test_fixed_edges_come_inline_or_in_a_file(run, pairs):
    Path("pairs.txt").write_text("0 30\n\n7, 8\n")
    tour = json.loads(run(f"solve a.txt --json --fixed-edges {pairs}"))["tour"]
    assert 30 in (tour[1], tour[-1]) and abs(tour.index(7) - tour.index(8)) == 1


@pytest.mark.parametrize(
    "text", ["Bath Spa\tSt Ives\n", 'Bath Spa, "St Ives",\n,,\n', '"Bath Spa"  "St Ives"\n']
)
def test_fixed_edges_as_spreadsheets_save_them(run, text):
    Path("towns.csv").write_text("name,x,y\nBath Spa,0,0\nB,0,1\nSt Ives,1,1\nD,1,0\n")
    Path("pairs.txt").write_text(text)
    assert json.loads(run("solve towns.csv --json --fixed-edges pairs.txt"))["tour"].index(2) != 2


def test_a_number_that_is_a_name_means_that_city(run):
    Path("ids.csv").write_text("name,x,y\n1,0,0\n2,0,1\n3,1,1\n4,1,0\n")
    assert json.loads(run("solve ids.csv --json --start 2 --by name"))["tour"][0] == 1


def test_reading_options_reach_the_reader(run):
    Path("odd.csv").write_text("name;u;v;w\nZürich;9;0;0\nGenève;1;1,5;2\n", "cp1252")
    answer = json.loads(run("solve odd.csv --json --columns v,w --decimal , --encoding cp1252"))
    assert (answer["length"], answer["names"]) == (5, ["Zürich", "Genève"])
    assert json.loads(run("solve costs.csv --matrix --json"))["tour"] == [0, 1, 2, 3]


def test_a_saved_tour_is_a_warm_start(run):
    Path("saved.json").write_text(printed := run("solve b.txt --json -o saved.tour"))
    for path in ("saved.json", "saved.tour"):
        again = run(f"solve b.txt --json --initial-tour {path} --generations 1")
        assert json.loads(again)["length"] <= json.loads(printed)["length"] + 1e-9
    assert "is an input" in run("solve b.txt --initial-tour saved.tour -o saved.tour", 1)


def test_a_dataset_has_its_excess_printed(run, instances):
    assert "0.000% over the best known, 7542" in run("solve berlin52")
    assert json.loads(run(f"solve {instances}/berlin52.tsp --json"))["excess"] == 0
    assert "excess" not in run("solve berlin52 --open")


def test_pictures_are_written(run):
    run("solve europe --time-limit 0.1 --plot tour.png")
    run("solve costs.csv --matrix --plot costs.svg")
    run("solve a.txt --crossover ox --generations 8 --seed 1 --plot search.gif")
    with Image.open("tour.png") as still, Image.open("search.gif") as moving:
        assert still.format == "PNG" and moving.n_frames > 1
    assert "generation" in Path("costs.svg").read_text()


def test_every_output_that_is_asked_for_is_written(run):
    printed = run("solve stops.csv -o r.csv -o r.gpx --plot r.gif --plot r.svg")
    assert sorted(path.name for path in Path().glob("r.*")) == ["r.csv", "r.gif", "r.gpx", "r.svg"]
    assert "saved   r.csv, r.gpx" in printed


def test_one_job_does_not_overwrite_the_input_of_another(run):
    os.link("stops.csv", "a.csv")
    assert "a.csv is an input" in run("solve a.txt stops.csv -o {name}.csv", 1)


def test_a_bare_drawing_is_one_line_through_every_point(run):
    np.savetxt("grid.txt", list(itertools.product(range(20), repeat=2)))
    run("solve grid.txt -t 0.01 --plot grid.svg --bare")
    paths = ElementTree.parse("grid.svg").findall("*")
    assert [path.get("d").count("L") for path in paths] == [400]


def test_the_command_alone_shows_its_help(run):
    assert "fastga solve europe" in run("", 2)


@pytest.mark.parametrize("more", ["", "--checkpoint saved"])
def test_several_files_keep_their_order(run, more):
    printed = run(f"solve b.txt stops.csv a.txt --json -o {{name}}.tour {more}")
    for name, line in zip(("b", "stops", "a"), printed.splitlines(), strict=True):
        assert fastga.io.read_tour(f"{name}.tour").tolist() == json.loads(line)["tour"]
    assert Path("saved/2.npz").exists() == bool(more)


@pytest.mark.parametrize("more", ["", "-t 0.01"], ids=["side by side", "in turn"])
def test_one_bad_file_costs_no_other_result(run, more):
    for day in (1, 4):
        np.save(f"day{day}.npy", np.random.default_rng(day).random((30, 30)))
    np.save("day2.npy", np.where(np.eye(4)[[1, 0, 3, 2]], 1, np.inf))
    Path("day3.npy").write_bytes(b"\x93NUMPY")
    files = " ".join(f"day{day}.npy" for day in range(1, 6))
    said = run(f"solve {files} --matrix -o {{name}}.tour --checkpoint saved {more}", 1)
    named = [line.split(": ")[2] for line in said.splitlines() if "error" in line]
    assert sorted(named) == ["day2.npy", "day3.npy", "day5.npy"]
    assert sorted(path.name for path in Path().glob("*.tour")) == ["day1.tour", "day4.tour"]
    assert {"0.npz", "3.npz"} <= set(os.listdir("saved"))  # numbered as if all had been read


def test_a_file_that_cannot_be_read_is_not_overwritten(run):
    Path("a.csv").write_text("no table")
    assert "a.csv is an input" in run("solve a.txt ./a.csv -o {name}.csv", 1)
    assert "a.csv is an input" in run("compare a.txt a.csv -o a.csv", 1)


def test_one_result_that_cannot_be_written_costs_no_other(run, monkeypatch):
    write = fastga.io.write
    monkeypatch.setattr(fastga.io, "write", lambda p, *rest: write(p.replace("a.", "no/a."), *rest))
    assert "error: a.txt: no/a.tour" in run("solve a.txt b.txt -o {name}.tour", 1)
    assert Path("b.tour").exists()


def test_compare_keeps_its_table_and_control_characters_off_the_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("a.txt").rename("a\x1b[2J\x9b.txt")
    Path("broken.py").write_text("def solver(problem, seed):\n    raise KeyError('\\x07')\n")
    line = "compare a\x1b[2J\x9b.txt gone\x07 --solvers broken:solver eax --seeds 1 -o runs.csv"
    assert main([*line.split(), "--progress"]) == 1
    out, err = capsys.readouterr()
    assert "| eax " in out and len(Path("runs.csv").read_text().splitlines()) == 2
    assert "broken:solver on a?[2J?, seed 0: KeyError" in err and "gone?: no such file" in err
    assert not set(out + err) & set("\x1b\x9b\x07")


def test_a_cluster_gives_the_local_tours(run):
    distributed = pytest.importorskip("distributed")
    line = "solve a.txt b.txt --json --seed 1"
    settings = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(processes=False, protocol="tcp", **settings) as cluster:
        remote = run(f"{line} --scheduler {cluster.scheduler_address}")
        assert cluster.workers[0].state.executed_count > 0
    tours = [[json.loads(row)["tour"] for row in text.splitlines()] for text in (remote, run(line))]
    assert tours[0] == tours[1]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("stops.csv", 2, "solve"),
        ("solve a.txt --time-limit soon", 2, "--time-limit"),
        ("solve a.txt --time-limit -1", 1, "time_limit"),
        ("solve missing.csv", 1, "missing.csv: no such file"),
        ("solve pr1003", 1, "pr1002"),
        ("solve .", 1, "directory"),
        ("solve stops.csv --start Rome", 1, "Rome"),
        ("solve a.txt --start 60", 1, "0 to 59"),
        ("solve a.txt --fixed-edges 1-2-3", 1, "pairs such as"),
        ("solve a.txt --fixed-edges my-edges.txt", 1, "my-edges.txt: No such file"),
        ("solve a.txt --fixed-edges 0-1,0-2,0-3", 1, "city 0"),
        ("solve a.txt --crossover erx", 1, "pmx"),
        ("solve a.txt --initial-tour gone.json", 1, "gone.json"),
        ("compare a.txt --solvers erx", 1, "no solver"),
        ("compare a.txt --solvers json:nothing", 1, "nothing"),
    ],
)
def test_an_error_is_one_line_with_its_cause(run, line, status, cause):
    [message] = [said for said in run(line, status).splitlines() if "compiling" not in said]
    assert message.startswith("fastga: error: ") and cause in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve stops.csv -o stops.csv", "is an input"),
        ("solve stops.csv -o nowhere/out.csv", "no folder"),
        ("solve stops.csv -o out.xls", ".geojson"),
        ("solve a.txt -o out.gpx", "latitudes"),
        ("solve a.txt --plot nowhere/out.png", "no folder"),
        ("solve a.txt --plot out.doc", ".png"),
        ("solve costs.csv --matrix --plot out.gif", "no coordinates"),
        ("solve costs.csv --matrix --plot out.png --bare", "no coordinates"),
        ("solve a.txt --bare", "needs --plot"),
        ("solve a.txt --bare --plot out.gif", ".svg"),
        ("solve a.txt stops.csv -o x/../{name}.csv", "is an input"),
        ("solve a.txt -o out.csv -o out.csv", "two results"),
        ("solve a.txt -o out.csv --checkpoint out.csv", "two results"),
        ("solve a.txt b.txt -o out.csv", "{name}"),
        ("solve a.txt ./a.txt -o {name}.csv", "two results"),
        ("solve a.txt stops.csv --method erx", "classic"),
        ("compare stops.csv -o stops.csv", "is an input"),
        ("compare stops.csv --plot out.gif", ".png"),
    ],
)
def test_bad_paths_fail_before_the_search(run, monkeypatch, line, cause):
    os.mkdir("x")
    monkeypatch.setattr("fastga.tsp.batch.outcome_of", lambda *_: pytest.fail("the search began"))
    assert cause in run(line, 1)
    assert Path("stops.csv").read_text() == STOPS


def test_a_tour_that_cannot_be_written_is_printed(capsys, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(fastga.io, "write", full_disk)
    assert main(["solve", "b.txt", "-o", "out.tour"]) == 1
    printed = capsys.readouterr()
    assert sorted(map(int, printed.out.split("tour")[-1].split())) == list(range(150))
    assert "No space left" in printed.err


def test_on_a_terminal_ctrl_c_prints_and_writes_the_best_tour():
    termios = pytest.importorskip("termios")
    fastga.solve(fastga.datasets.load("europe"), time_limit=0.05)  # compiled for the child
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with start("solve europe -t 100 --json -o best.tour", stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"best" not in shown and select.select([screen], [], [], 40)[0]:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate()[0])
    os.close(screen)
    assert b"%" in shown and process.returncode == 130 and answer["stop_reason"] == "interrupted"
    assert fastga.io.read_tour("best.tour").tolist() == answer["tour"]


def test_compiling_is_announced_only_when_it_happens(run, tmp_path):
    with start("solve a.txt", env=ENVIRONMENT | {"NUMBA_CACHE_DIR": str(tmp_path)}) as cold:
        assert "compiling" in cold.stderr.readline()
        cold.kill()
    run("solve a.txt --seed 1")
    with start("solve a.txt --seed 1") as warm:
        assert warm.communicate()[1] == "" and warm.returncode == 0


def test_help_needs_no_compiler():
    code = "import sys, fastga.cli; fastga.cli.parser(); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], env=ENVIRONMENT).returncode == 0


def test_compare_prints_writes_and_draws(run, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("my_solver.py").write_text("def plain(problem):\n    return range(len(problem))\n")
    chosen = "--crossovers ox,eax --mutations swap --solvers my_solver:plain --generations 5"
    table = run(f"compare a.txt stops.csv {chosen} --seeds 2 -o runs.csv --plot runs.png")
    rows = list(csv.DictReader(Path("runs.csv").read_text().splitlines()))
    assert len(table.splitlines()) == 2 + 6 and len(rows) == 12
    assert [row["solver"] for row in rows[:3]] == ["ox+swap", "eax", "my_solver:plain"]
    assert float(rows[2]["length"]) == fastga.read("a.txt").length(range(60))
    assert Path("runs.png").read_bytes().startswith(b"\x89PNG")
