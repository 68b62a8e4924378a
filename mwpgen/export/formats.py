"""The formats, and turning content into their files."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.export.content import Content, as_document, as_quiz, validate
from mwpgen.files import write_atomically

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


def save(content: Content, path: Path | str, format: str | None = None) -> list[Path]:
    """Write the problems to `path`, and any key and marking sheet beside it. Returns the paths, in that order.

    Nothing is written until every file has been made. A marking sheet with marks in it is never replaced.
    """
    path = Path(path)
    files = export_files(content, choose_format(path, format), path.stem)
    paths = [path if file.part == "problems" else path.with_name(file.name) for file in files]
    paths = [_spare(each) if file.part == "marking" else each for file, each in zip(files, paths, strict=True)]
    for file, each in zip(files, paths, strict=True):
        write_atomically(each, file.data)
    return paths


def choose_format(path: Path, format: str | None) -> str:
    """The format to write to `path`. Checks the path too, so that a command can fail before its slow work."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    suffix, implied = path.suffix.lower(), format_for(path)
    format = format or implied
    if format is None:
        choices = "canvas or qti21" if suffix == ".zip" else ", ".join(FORMATS)
        raise InputError(f"The name {path.name} does not say which format to write. Add --to with one of: {choices}.")
    wanted = find_format(format).suffix
    if suffix != wanted and (implied or suffix in (".zip", ".yaml", ".yml")):
        raise InputError(f"A {format} export is a {wanted} file, so it cannot be named {path.name}.")
    return format


def _spare(path: Path) -> Path:
    from mwpgen.export.marking import is_unmarked

    names = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(name for name in names if not name.exists() or is_unmarked(name))
