"""A printed draw from families, kept beside its PDF or Word file so that one problem can be swapped later."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.export.content import Document, Sheet, digest
from mwpgen.export.formats import FORMATS, PRINTERS, format_for
from mwpgen.export.packages import searchable
from mwpgen.export.saving import save
from mwpgen.files import MIB, read_text, write_atomically
from mwpgen.items import families
from mwpgen.items.families import Instance
from mwpgen.items.problem import Problem

KIND = "mwpgen draw"
FORMAT = 1
SUFFIX = ".draw.json"
MAX_BYTES = 64 * MIB


@dataclass(frozen=True)
class PrintedDraw:
    """`sources` are the family files. `spent` holds ids that must not come back: swapped out, or in an earlier quiz."""

    document: Document
    sources: tuple[Path, ...]
    spent: frozenset[str] = frozenset()


def save_draw(
    drawn: PrintedDraw,
    path: Path,
    format: str | None = None,
    *,
    was: PrintedDraw | None = None,
    on_note: Callable[[str], None] | None = None,
) -> list[Path]:
    """Write the document, then the draw. `was` is the draw before a swap: its copy in the other format follows."""
    others = {name: path.with_suffix(FORMATS[name].suffix) for name in PRINTERS if name != format_for(path)}
    sheets = [replace(sheet, problems=list(sheet.problems)) for sheet in (was or drawn).document.sheets]
    copies = {name: copy for name, copy in others.items() if (old := find_draw(copy)) and old.document.sheets == sheets}
    paths = save(drawn.document, path, format, also=copies if was else None, on_note=on_note)
    if format_for(path) not in PRINTERS or not _holds(path, drawn):
        return paths
    draw = {
        "formats": [format_for(path), *copies],
        "title": drawn.document.title,
        "paper": drawn.document.paper,
        "families": [_relative(source, path.parent) for source in drawn.sources],
        "spent": sorted(drawn.spent),
        "sheets": [
            {"label": sheet.label, "problems": [problem.as_dict() for problem in sheet.problems]}
            for sheet in drawn.document.sheets
        ],
    }
    record = {"kind": KIND, "format": FORMAT, "checksum": digest([json.dumps(draw)]), "draw": draw}
    write_atomically(_record_path(path), json.dumps(record, indent=1) + "\n")
    return [*paths, _record_path(path)]


def find_draw(path: Path) -> PrintedDraw | None:
    """The draw that a PDF or Word file was printed from, if it is beside the file and whole."""
    try:
        return load_draw(path)
    except InputError:
        return None


def load_draw(path: Path) -> PrintedDraw:
    saved = _record_path(path)
    if format_for(path) not in PRINTERS or not saved.is_file():
        raise InputError(f"{path} is not a PDF or Word file from `mwpgen export`, with {saved.name} beside it.")
    text = read_text(saved, MAX_BYTES)
    try:
        record = json.loads(text)
        is_later = record["format"] > FORMAT
        is_whole = is_later or record["checksum"] == digest([json.dumps(record["draw"])])
    except (ValueError, TypeError, KeyError, RecursionError):
        is_later = is_whole = False
    if is_later:
        raise InputError(f"{saved} was saved by a later mwpgen. Upgrade to open it.")
    if not is_whole:
        raise InputError(f"{saved} is damaged or was edited. Export the families again.")
    record = record["draw"]
    sheets = [Sheet(list(map(Instance.from_dict, each["problems"])), label=each["label"]) for each in record["sheets"]]
    sources = tuple(path.parent / name for name in record["families"])
    drawn = PrintedDraw(Document(record["title"], sheets, record["paper"]), sources, frozenset(record["spent"]))
    if format_for(path) not in record["formats"] or not _holds(path, drawn):
        raise InputError(f"{path} does not hold the problems in {saved.name}. Export the families again.")
    return drawn


def swap(drawn: PrintedDraw, numbers: Sequence[int]) -> PrintedDraw:
    """The problems with these numbers, on every form, become unused instances of their item models."""
    sheets = [list(sheet.problems) for sheet in drawn.document.sheets]
    if outside := [number for number in numbers if not 1 <= number <= len(sheets[0])]:
        raise InputError(f"There is no problem {outside[0]}: the sheet has {len(sheets[0])}.")
    known = {family.id: family for family in map(families.load_family, drawn.sources)}
    used = set(drawn.spent) | _ids(drawn)
    for number in dict.fromkeys(numbers):
        for problems in sheets:
            problems[number - 1] = _another(problems[number - 1], known, used)
            used.add(problems[number - 1].id)
    forms = [replace(sheet, problems=problems) for sheet, problems in zip(drawn.document.sheets, sheets, strict=True)]
    drawn = replace(drawn, document=replace(drawn.document, sheets=forms))
    return replace(drawn, spent=frozenset(used - _ids(drawn)))


def _another(old: Problem, known: dict[str, families.Family], used: set[str]) -> Instance:
    assert isinstance(old, Instance)
    if old.family not in known:
        raise InputError(f"None of the family files has the id {old.family} any more.")
    fresh = families.sample(known[old.family], 1, seed=1, choices=len(old.options), models=[old.model], exclude=used)
    if not fresh.instances:
        raise InputError(f"Model {old.model} has no unused variant, so nothing was swapped. Widen its ranges.")
    return fresh.instances[0]


def _ids(drawn: PrintedDraw) -> set[str]:
    return {problem.id for problem in drawn.document.problems}


def _holds(path: Path, drawn: PrintedDraw) -> bool:
    content = searchable(path) if path.is_file() else b""
    return all(id.encode() in content for id in _ids(drawn))


def _record_path(path: Path) -> Path:
    return path.with_name(path.stem + SUFFIX)


def _relative(source: Path, folder: Path) -> str:
    """So that the folder can be moved or shared. Windows has no such path to another drive."""
    source, folder = source.resolve(), folder.resolve()
    return Path(os.path.relpath(source, folder) if source.anchor == folder.anchor else source).as_posix()
