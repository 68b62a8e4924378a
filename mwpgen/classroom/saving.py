"""A worksheet's files: what is handed out, and the saved set beside it."""

import json
from dataclasses import replace
from os import PathLike
from pathlib import Path

from mwpgen import export
from mwpgen.classroom.worksheet import Worksheet
from mwpgen.errors import InputError
from mwpgen.files import read_bytes, write_atomically

SUFFIX = ".set.json"
MAX_BYTES = 2**26


def set_path(path: Path) -> Path:
    """Where the set that goes with a file is kept: class.set.json for class.pdf."""
    return path if path.suffix.lower() == ".json" else path.with_name(path.stem + SUFFIX)


def load_worksheet(path: str | PathLike[str]) -> Worksheet:
    """Open a saved set, named by its own file or by one that was written with it, such as class.pdf."""
    saved = set_path(Path(path))
    try:
        record = json.loads(read_bytes(saved, MAX_BYTES))
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{saved} is not a worksheet that mwpgen saved: {error}.") from None
    return Worksheet.from_dict(record, str(saved))


def save_worksheet(worksheet: Worksheet, path: str | PathLike[str], format: str | None = None) -> list[Path]:
    """Write the worksheet in a format of `mwpgen.export`, with the set beside it; or, to a .json file, the set alone.

    Formats that this set was saved in before under the same name are written again, so that no key is left out of
    date. Returns the paths, with the set's last.
    """
    path = Path(path)
    saved = set_path(path)
    stem = saved.name[: -len(SUFFIX)] if saved.name.lower().endswith(SUFFIX) else saved.stem
    targets = {path: export.choose_format(path, format)} if saved != path else {}
    for name in _formats_of(worksheet, saved):
        earlier = saved.with_name(stem + export.FORMATS[name].suffix)
        if earlier.exists():
            targets.setdefault(earlier, name)
    document = worksheet.document()
    paths = [written for target, name in targets.items() for written in export.save(document, target, name)]
    record = replace(worksheet, formats=tuple(dict.fromkeys(targets.values()))).as_dict()
    write_atomically(saved, json.dumps(record, ensure_ascii=False, indent=1) + "\n")
    return [*dict.fromkeys(paths), saved]


def _formats_of(worksheet: Worksheet, saved: Path) -> list[str]:
    """The formats that an earlier state of the same worksheet lists in `saved`."""
    try:
        earlier = load_worksheet(saved)
    except InputError:
        return []
    is_same = (earlier.seed, earlier.n, earlier.labels) == (worksheet.seed, worksheet.n, worksheet.labels)
    return [name for name in earlier.formats if is_same and name in export.FORMATS]
