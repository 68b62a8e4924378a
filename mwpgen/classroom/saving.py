"""A worksheet's files: what is handed out, and the saved set beside it."""

import hashlib
import json
from collections.abc import Callable, Mapping
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from mwpgen import export
from mwpgen.classroom.storage import KIND, from_record, to_record
from mwpgen.classroom.worksheet import Worksheet
from mwpgen.errors import InputError
from mwpgen.files import read_bytes, replacing, write_atomically

SUFFIX = ".set.json"
MAX_BYTES = 2**26
DIGEST_LENGTH = 16


def set_path(path: Path) -> Path:
    """Where the set that goes with a file is kept: class.set.json for class.pdf."""
    return path if path.suffix.lower() == ".json" else path.parent / (path.stem + SUFFIX)


def load_worksheet(path: str | PathLike[str]) -> Worksheet:
    """Open a saved set, named by its own file or by one that was written with it, such as class.pdf."""
    path = Path(path)
    saved = set_path(path)
    if saved != path and not saved.exists():
        raise InputError(f"There is no saved set {saved} beside {path.name}. Name the .set.json file of a worksheet.")
    record = _record(read_bytes(saved, MAX_BYTES), saved)
    worksheet = from_record(record, str(saved))
    if saved != path and path.suffix.lower() not in (export.FORMATS[name].suffix for name in _files(record)):
        raise InputError(f"{saved} was not saved with {path.name}. Name the .set.json file that you mean.")
    return worksheet


def save_worksheet(
    worksheet: Worksheet,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    on_note: Callable[[str], None] | None = None,
) -> list[Path]:
    """Write the worksheet in a format of `mwpgen.export`, with the set beside it; or, to a .json file, the set alone.

    Whatever was saved from this set before is written again, so that no key is left out of date. Work that would
    be lost is kept under another name, which `on_note` is told. Returns the paths written, with the set's last.
    """
    path = Path(path)
    saved = set_path(path)
    named = export.choose_format(path, format) if saved != path else ""
    earlier, files = _earlier(saved)
    is_same = earlier is not None and _identity(earlier) == _identity(worksheet)
    targets = {named: path} if named else {}
    for name, digest in files.items():
        target = _beside(saved, export.FORMATS[name].suffix)
        if is_same and target.exists() and target != path:
            # A file that was edited since, as in Word, stays as it is.
            targets[name] = target if _digest(target) == digest else _numbered(saved, target.suffix)
    has_other_files = any(_beside(saved, export.FORMATS[name].suffix).exists() for name in files if name != named)
    # A file that does not open may be a later release's set, or another program's.
    is_foreign = earlier is None and saved.is_file() and saved.stat().st_size
    if is_foreign or (earlier and (earlier.revision > worksheet.revision or (not is_same and has_other_files))):
        write_atomically(kept := _numbered(saved, SUFFIX), read_bytes(saved, MAX_BYTES))
        if on_note:
            on_note(f"The earlier {saved.name} is kept as {kept.name}.")
    return [*_write(worksheet, saved, targets, on_note), saved]


def _write(
    worksheet: Worksheet, saved: Path, targets: dict[str, Path], on_note: Callable[[str], None] | None
) -> list[Path]:
    """The set takes its room on the disk first, so that a full disk cannot leave new handouts beside the old set."""
    paths = []
    with replacing(saved) as file:
        file.write(dump_worksheet(worksheet, dict.fromkeys(targets, "0" * DIGEST_LENGTH)))
        file.flush()
        file.seek(0)
        if targets:
            (first, target), *others = targets.items()
            paths = export.save(worksheet.document(), target, first, also=dict(others), on_note=on_note)
        file.write(dump_worksheet(worksheet, {name: _digest(target) for name, target in targets.items()}))
    return paths


def parse_worksheet(data: bytes, name: str = "The saved set") -> Worksheet:
    """Open a saved set that was uploaded."""
    return from_record(_record(data, name), name)


def dump_worksheet(worksheet: Worksheet, files: Mapping[str, str] | None = None) -> bytes:
    """The content of a .set.json file."""
    record = to_record(worksheet) | {"files": dict(files or {})}
    return (json.dumps(record, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")


def _record(data: bytes, saved: Path | str) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and KIND.encode() in data:
            raise InputError(f"{saved} is damaged at line {error.lineno}: {error.msg}.") from None
        raise InputError(
            f"{saved} is not a worksheet that mwpgen saved. Such a file's name ends in {SUFFIX}."
        ) from None


def _files(record: dict[str, Any]) -> dict[str, str]:
    """The formats that were written with a set, each with a digest of its files."""
    files = record.get("files")
    return {name: files[name] for name in export.FORMATS if name in files} if isinstance(files, dict) else {}


def _earlier(saved: Path) -> tuple[Worksheet | None, dict[str, str]]:
    try:
        record = _record(read_bytes(saved, MAX_BYTES), saved)
        return from_record(record), _files(record)
    except InputError:
        return None, {}


def _identity(worksheet: Worksheet) -> object:
    options = worksheet.options
    return worksheet.seed, worksheet.n, worksheet.labels, options.equation, options.standard, options.topic


def _digest(path: Path) -> str:
    """Of the problems and of any key beside them."""
    files = (each for each in (path, path.with_stem(f"{path.stem}-key")) if each.is_file())
    return hashlib.sha256(b"".join(read_bytes(each, 2**30) for each in files)).hexdigest()[:DIGEST_LENGTH]


def _beside(saved: Path, ending: str) -> Path:
    stem = saved.name[: -len(SUFFIX)] if saved.name.lower().endswith(SUFFIX) else saved.stem
    return saved.with_name(stem + ending)


def _numbered(saved: Path, suffix: str) -> Path:
    return next(path for number in count(2) if not (path := _beside(saved, f"-{number}{suffix}")).exists())
