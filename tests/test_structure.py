"""What the layer contract in pyproject.toml cannot see: cycles within a layer, hidden imports, and twice-used names."""

import ast
import graphlib
import pkgutil
from collections import Counter
from pathlib import Path

import pycorelearn
from pycorelearn import cli

ROOT = Path(pycorelearn.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in ROOT.rglob("*.py")
}


def imported_in(tree):
    """The package's own modules that are imported anywhere in this code."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "Imports are absolute."
            members = (f"{node.module}.{each.name}" for each in node.names)
            names |= {member if member in MODULES else node.module for member in members}
    return names & MODULES.keys()


def nodes_of(kind):
    return [(name, node) for name, tree in MODULES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_no_modules_import_each_other_in_a_cycle():
    order = graphlib.TopologicalSorter({name: imported_in(tree) for name, tree in MODULES.items()}).static_order()
    assert set(order) == MODULES.keys()


def test_only_modules_that_load_a_heavy_library_are_imported_inside_functions():
    deferred = {module for _, function in nodes_of(ast.FunctionDef) for module in imported_in(function)}
    assert deferred == {"pycorelearn.io.r.parsing"}


def test_only_the_libraries_of_file_formats_are_imported_by_a_string():
    importers = {
        name for name, call in nodes_of(ast.Call) if ast.unparse(call.func).endswith(("import_module", "__import__"))
    }
    assert importers == {"pycorelearn.io.tables.guards"}


def test_no_class_name_is_defined_twice():
    uses = Counter(definition.name for _, definition in nodes_of(ast.ClassDef))
    assert [name for name, count in uses.items() if count > 1] == []


def test_every_command_is_listed():
    found = {f"{cli.commands.__name__}.{each.name}" for each in pkgutil.iter_modules(cli.commands.__path__)}
    assert {command.__name__ for command in cli._COMMANDS} == found
