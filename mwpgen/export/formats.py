"""The formats, and turning content into their files."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.export.content import Content, as_document, as_quiz, validate

OFFICE = "application/vnd.openxmlformats-officedocument"
PRINTED = ("problems", "key", "marking")


@dataclass(frozen=True)
class Format:
    """`parts` are the files of an export: printed problems come with a key and a marking sheet."""

    name: str
    label: str
    suffix: str
    media_type: str
    parts: tuple[str, ...] = ("problems",)


@dataclass(frozen=True)
class File:
    name: str
    part: str
    media_type: str
    data: bytes


FORMATS: Mapping[str, Format] = {
    each.name: each
    for each in (
        Format("pdf", "PDF, to print", ".pdf", "application/pdf", PRINTED),
        Format("docx", "Word, to edit", ".docx", f"{OFFICE}.wordprocessingml.document", PRINTED),
        Format("moodle", "Moodle XML", ".xml", "application/xml"),
        Format("canvas", "Canvas quiz (QTI 1.2)", ".zip", "application/zip"),
        Format("qti21", "QTI 2.1 package", ".zip", "application/zip"),
        Format("gift", "GIFT, for Moodle", ".gift", "text/plain; charset=utf-8"),
        Format("csv", "CSV table", ".csv", "text/csv; charset=utf-8"),
        Format("xlsx", "Excel table", ".xlsx", f"{OFFICE}.spreadsheetml.sheet"),
        Format("jsonl", "JSON lines", ".jsonl", "application/jsonl"),
    )
}
TABLES = ("csv", "xlsx", "jsonl")
QUIZZES = ("moodle", "canvas", "qti21", "gift")
PRINTERS = {"pdf": "pdf", "docx": "word"}
IMPORTS = {
    "moodle": "In Moodle: Question bank > Import > Moodle XML format.",
    "gift": "In Moodle: Question bank > Import > GIFT format.",
    "canvas": "In Canvas: Settings > Import Course Content > QTI .zip file.",
}


def find_format(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"'{name[:20]}' is not a format. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]


def format_for(path: Path) -> str | None:
    """The format that a file's suffix names, if it names just one."""
    names = [name for name, each in FORMATS.items() if each.suffix == path.suffix.lower()]
    return names[0] if len(names) == 1 else None


def export(content: Content, format: str, part: str = "problems") -> bytes:
    """One file of an export. For PDF and Word, `part` is "problems", "key" or "marking" (an Excel file)."""
    parts = find_format(format).parts
    if part not in parts:
        raise InputError(f"A {format} export has no part '{part[:20]}'. It has: {', '.join(parts)}.")
    validate(content, printed=format in PRINTERS)
    # Each writer brings a heavy library, so only the one in use is imported.
    if format in TABLES:
        return getattr(import_module("mwpgen.export.tables"), f"write_{format}")(content)
    if format in QUIZZES:
        return import_module(f"mwpgen.export.{format}").write(as_quiz(content))
    writer = import_module(f"mwpgen.export.{'marking' if part == 'marking' else PRINTERS[format]}")
    return getattr(writer, f"write_{part}")(as_document(content))


def export_file(content: Content, format: str, part: str = "problems", stem: str = "worksheet") -> File:
    """`export`, with a name and a media type: for PDF, STEM.pdf, STEM-key.pdf or STEM-marking.xlsx."""
    data = export(content, format, part)
    kind = FORMATS["xlsx" if part == "marking" else format]
    name = stem if part == "problems" else f"{stem}-{part}"
    return File(name + kind.suffix, part, kind.media_type, data)


def export_files(content: Content, format: str, stem: str = "worksheet") -> list[File]:
    return [export_file(content, format, part, stem) for part in find_format(format).parts]


def next_step(format: str, drawn: bool, named: bool = False) -> str:
    """How to import a quiz. `drawn` is whether its groups hold variants, and `named` whether it is a class set."""
    steps = [IMPORTS.get(format, "")]
    if drawn and format in ("moodle", "gift"):
        steps.append("Then add to your quiz one random question from each category.")
    if named and format in QUIZZES:
        steps.append("The file holds pupils' names, and each pupil draws any classmate's problem, at any level.")
    return " ".join(filter(None, steps))
