"""Imports point the way that the code map says."""

import ast
import math
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "fastga"
TABLE = (ROOT / "docs/code-map.md").read_text("utf-8").partition("\n## ")[0]
DEPTH = {
    part: depth
    for depth, cell in enumerate(re.findall(r"^\| (`.*?) \|", TABLE, re.MULTILINE))
    for part in re.findall(r"\w+", cell)
}


MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}


def imported_names(node):
    """The dotted names that are imported anywhere in a tree, but for a result's `plot()`."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield from (f"{getattr(node, 'module', '')}.{a.name}".lstrip(".") for a in node.names)
    for child in ast.iter_child_nodes(node):
        is_plot = isinstance(node, ast.ClassDef) and getattr(child, "name", "")[:4] == "plot"
        yield from (n for n in imported_names(child) if not (is_plot and n == "fastga.plot"))


NAMES = {name: set(imported_names(ast.parse(file.read_bytes()))) for name, file in MODULES.items()}
IMPORTS = {
    module: {name if name in MODULES else name.rpartition(".")[0] for name in names} & {*MODULES}
    for module, names in NAMES.items()
} | {"fastga": set()}  # it imports each public name on first use


def test_every_part_is_on_the_map():
    assert {path.stem for path in PACKAGE.iterdir() if path.name[0] not in "_."} == {*DEPTH, "py"}


def test_imports_point_down():
    upward = set()
    for module, others in IMPORTS.items():
        for other in others:
            ours, theirs = (f"{name}.".split(".")[1] for name in (module, other))
            if ours != theirs and DEPTH.get(theirs, math.inf) <= DEPTH.get(ours, -1):
                upward.add((module, other))
    assert upward == set()


def test_no_modules_import_each_other_in_a_circle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_numbas_internals_are_imported_in_jit_alone():
    private = re.compile(r"llvmlite|numba\.(?!extending\.|types\.|typed\.)\w+\.|numba\.(core|np)$")
    users = {module for module, names in NAMES.items() if any(map(private.match, names))}
    assert users == {"fastga.jit.internals", "fastga.jit.libraries", "fastga.jit.simd"}
