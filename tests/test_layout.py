"""Imports point one way, and the plain install needs no PyTorch."""

import ast
import importlib
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "mwpgen"
# Each package's parts, in order. A part imports only those before it.
LAYERS = {
    "mwpgen": "errors extras lazy seeds shipped "
    "files tables equation language curriculum checker items generation measurement "
    "export classroom training evaluation web cli __main__",
    "mwpgen.checker": "verdicts words facts grammar bookkeeping meaning statements questions proving "
    "outline reading batch",
}
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported_names(node):
    """Every dotted name that the code imports when it runs, at the top or inside a function."""
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child)


@pytest.fixture(scope="module")
def imports():
    return {name: set(imported_names(ast.parse(path.read_text(encoding="utf-8")))) for name, path in MODULES.items()}


@pytest.mark.parametrize("package", LAYERS)
def test_imports_point_down_the_layers(imports, package):
    def part(name):
        return name.removeprefix(f"{package}.").split(".")[0] if name.startswith(f"{package}.") else None

    order = LAYERS[package].split()
    assert set(order) == set(map(part, MODULES)) - {None}
    upward = [
        f"{module} imports {name}"
        for module in filter(part, MODULES)
        for name in imports[module]
        if part(name) in order[order.index(part(module)) + 1 :]
    ]
    assert upward == []


def test_no_modules_import_each_other(imports):
    graph = {
        module: {name if name in MODULES else name.rpartition(".")[0] for name in names} & set(MODULES)
        for module, names in imports.items()
    }
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


def test_private_names_stay_in_their_modules(imports):
    assert [name for names in imports.values() for name in names if name.startswith("mwpgen.") and "._" in name] == []


def test_the_package_needs_nothing_from_the_folders_beside_it(imports):
    assert not {name.split(".")[0] for names in imports.values() for name in names} & {"training", "eval", "tests"}


def test_generating_and_checking_import_no_training_library():
    code = "import sys, mwpgen; mwpgen.generate, mwpgen.check; print({'torch', 'transformers'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


@pytest.mark.parametrize("name", ["", ".generation", ".export", ".classroom", ".measurement", ".measurement.analysis"])
def test_every_public_name_can_be_imported(name):
    package = importlib.import_module(f"mwpgen{name}")
    assert all(getattr(package, public) is not None for public in package.__all__)
