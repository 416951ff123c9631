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
TREES = {module: ast.parse(file.read_bytes()) for module, file in MODULES.items()}
COMPILED = re.compile(r"(\w+_)?kernel|helper|inline|parallel|jitable\w*|compiles\(.*")


def nodes(tree, *kinds):
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def imported_names(tree):
    """The dotted names that a module imports, at once or later, but for a result's `plot()`."""
    has_plot = any(node.name.startswith("plot") for node in nodes(tree, ast.FunctionDef))
    for node in nodes(tree, ast.Import, ast.ImportFrom):
        is_deferred = node.is_lazy or node not in tree.body
        for alias in node.names:
            name = f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".")
            if not (name == "fastga.plot" and has_plot and is_deferred):
                yield name


NAMES = {module: set(imported_names(tree)) for module, tree in TREES.items()}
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


def test_compiled_code_uses_no_lazy_import():
    """Numba does not resolve one, and the cache would miss a change to what it names."""
    used = set()
    for module, tree in TREES.items():
        imports = [node for node in nodes(tree, ast.Import, ast.ImportFrom) if node.is_lazy]
        lazy = {(a.asname or a.name).partition(".")[0] for node in imports for a in node.names}
        for function in nodes(tree, ast.FunctionDef):
            if any(COMPILED.fullmatch(ast.unparse(d)) for d in function.decorator_list):
                names = {name.id for line in function.body for name in nodes(line, ast.Name)}
                used |= {(module, function.name, name) for name in names & lazy}
    assert used == set()
