"""Imports point one way, and the plain install needs no PyTorch."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "mwpgen"
LAYERS = [
    "errors",
    "extras",
    "lazy",
    "seeds",
    "files",
    "tables",
    "equation",
    "language",
    "curriculum",
    "checker",
    "items",
    "generation",
    "measurement",
    "export",
    "classroom",
    "training",
    "evaluation",
    "web",
    "cli",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_down_the_layers():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for layer in LAYERS
        for path in [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
        for name in imports(path)
        if name.startswith("mwpgen.") and name.split(".")[1] in LAYERS[LAYERS.index(layer) + 1 :]
    ]
    assert upward == []


def test_generating_and_checking_import_no_training_library():
    code = "import sys, mwpgen; mwpgen.generate, mwpgen.check; print({'torch', 'transformers'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"


@pytest.mark.parametrize("name", ["", ".generation", ".export", ".classroom", ".measurement", ".measurement.analysis"])
def test_every_public_name_can_be_imported(name):
    package = importlib.import_module(f"mwpgen{name}")
    assert all(getattr(package, public) is not None for public in package.__all__)
