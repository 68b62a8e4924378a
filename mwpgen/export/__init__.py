"""Problems as worksheets, quizzes and tables. docs/reference/exporting.md describes each format."""

from typing import TYPE_CHECKING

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
from mwpgen.lazy import lazy_names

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

__getattr__ = lazy_names(__name__, {"drawing": "Draw draw", "retakes": "used_ids"})
