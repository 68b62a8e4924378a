"""Problems as worksheets, quizzes and tables. docs/exporting.md describes each format."""

from mwpgen.export.content import PAPERS, Document, Group, Quiz, Sheet
from mwpgen.export.formats import FORMATS, File, Format, choose_format, export, export_files, format_for, save

__all__ = [
    "FORMATS",
    "PAPERS",
    "Document",
    "File",
    "Format",
    "Group",
    "Quiz",
    "Sheet",
    "choose_format",
    "export",
    "export_files",
    "format_for",
    "save",
]
