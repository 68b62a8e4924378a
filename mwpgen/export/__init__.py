"""Problems as worksheets, quizzes and tables. docs/exporting.md describes each format."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mwpgen.export.content import PAPERS, Document, Group, Quiz, Sheet
from mwpgen.export.formats import (
    FORMATS,
    File,
    Format,
    export,
    export_file,
    export_files,
    format_for,
)
from mwpgen.export.saving import choose_format, save

if TYPE_CHECKING:
    from mwpgen.export.drawing import Draw, draw
    from mwpgen.export.retakes import used_ids

__all__ = [
    "FORMATS",
    "PAPERS",
    "Document",
    "Draw",
    "File",
    "Format",
    "Group",
    "Quiz",
    "Sheet",
    "choose_format",
    "draw",
    "export",
    "export_file",
    "export_files",
    "format_for",
    "save",
    "used_ids",
]

_HOMES = {"Draw": "drawing", "draw": "drawing", "used_ids": "retakes"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that printing a sheet never loads the families."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
