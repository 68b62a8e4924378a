"""Writing an export's files, without losing what was under their names."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import count
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.export.content import Content
from mwpgen.export.formats import FORMATS, PRINTERS, export, find_format, format_for
from mwpgen.export.packages import MAX_BYTES, searchable
from mwpgen.export.seals import holds_work, seal_of
from mwpgen.files import read_bytes, replacing_together


def save(
    content: Content,
    path: Path | str,
    format: str | None = None,
    *,
    also: Mapping[str, Path] | None = None,
    on_note: Callable[[str], None] | None = None,
) -> list[Path]:
    """Write the problems to `path`, and any key and marking sheet beside it. Returns the paths, in that order.

    `also` gives the paths of further formats. Nothing is written until every file has been made. A document or table
    that holds someone's work is kept under another name, which `on_note` is told.
    """
    path = Path(path)
    targets = {choose_format(path, format): path, **(also or {})}
    handouts = [_handout(content, name, target) for name, target in targets.items()]
    files = {each: data for handout in handouts for each, data in handout.items()}
    if printed := next((name for name in targets if name in PRINTERS), None):
        marking = export(content, printed, "marking")
        files[_marking_path(targets[printed], marking, targets.values())] = marking
    with replacing_together(files):
        for handout in handouts:
            if (note := _set_aside(list(handout))) and on_note:
                on_note(note)
    return list(files)


def choose_format(path: Path, format: str | None) -> str:
    """The format to write to `path`. Checks the path too, so that a command can fail before its slow work."""
    check_place(path)
    suffix, implied = path.suffix.lower(), format_for(path)
    format = format or implied
    if format is None:
        choices = "canvas or qti21" if suffix == ".zip" else ", ".join(FORMATS)
        raise InputError(f"The name {path.name} does not say which format to write. Add --to with one of: {choices}.")
    wanted = find_format(format).suffix
    is_json = format == "jsonl" and suffix == ".json" and not path.name.lower().endswith(".set.json")
    if suffix != wanted and not is_json and (implied or suffix in (".zip", ".yaml", ".yml", ".json")):
        raise InputError(f"A {format} export is a {wanted} file, so it cannot be named {path.name}.")
    return format


def check_place(path: Path) -> None:
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        # The longest name that goes with it must be possible too.
        path.with_name(f"{path.stem}-marking-2.xlsx").is_dir()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _handout(content: Content, format: str, path: Path) -> dict[Path, bytes]:
    files = {path: export(content, format)}
    if format in PRINTERS:
        files[path.with_name(f"{path.stem}-key{FORMATS[format].suffix}")] = export(content, format, "key")
    for each in files:
        check_place(each)
    return files


def _set_aside(paths: list[Path]) -> str:
    """Problems and their key move together, since one is of no use without the other."""
    if not (worked := [path.name for path in paths if holds_work(path)]):
        return ""
    stem = paths[0].stem
    choices = ([path.with_name(f"{stem}-old{end}{path.name[len(stem) :]}") for path in paths] for end in _endings())
    spare = next(names for names in choices if not any(name.exists() for name in names))
    moves = {old: new for old, new in zip(paths, spare, strict=True) if old.exists()}
    for old, new in moves.items():
        try:
            old.rename(new)
        except OSError as error:
            raise InputError(f"Cannot replace {old}: {error.strerror}. If it is open, close it.") from None
    kept = " and ".join(new.name for new in moves.values())
    return f"{worked[0]} was edited or came from elsewhere. What was there is kept as {kept}."


def _marking_path(path: Path, marking: bytes, rewritten: Collection[Path]) -> Path:
    """The first name that holds no marks, and no marking sheet that a PDF or Word file of this name still needs."""
    from mwpgen.export.marking import items_of

    siblings = (path.with_suffix(FORMATS[name].suffix) for name in PRINTERS)
    others = [searchable(each) for each in siblings if each.is_file() and each not in rewritten]

    def is_free(name: Path) -> bool:
        if not name.is_file():
            return not name.exists()
        earlier = read_bytes(name, MAX_BYTES)
        seal = seal_of(earlier)
        if seal is None or seal == seal_of(marking):
            return seal is not None
        return not any(all(id.encode() in other for id in items_of(earlier)) for other in others)

    return next(filter(is_free, (path.with_name(f"{path.stem}-marking{end}.xlsx") for end in _endings())))


def _endings() -> Iterator[str]:
    return (f"-{number}" if number > 1 else "" for number in count(1))
