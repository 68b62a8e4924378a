"""Writing a folder of results without harming anything else that is in it."""

import codecs
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mwpgen.errors import InputError
from mwpgen.files import replacing_together
from mwpgen.tables import csv_bytes


@dataclass(frozen=True)
class FolderFormat:
    """`marker` is the JSON file whose "format" shows that an earlier run wrote the folder's `files`."""

    name: str
    marker: str
    files: tuple[str, ...]

    def check(self, folder: Path, inputs: Iterable[Path | None] = ()) -> None:
        """Refuse to replace a user's own file, which may well be named items.csv, or anything that is being read."""
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Name a folder for the results.")
        there = [folder / name for name in self.files if (folder / name).exists()]
        for path in filter(None, inputs):
            if path.exists() and any(path.samefile(other) for other in there):
                raise InputError(f"The results would replace {path}. Name another folder after -o.")
        try:
            ours = json.loads((folder / self.marker).read_bytes())["format"] == self.name
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            ours = False
        if there and not ours:
            raise InputError(f"{there[0]} is not from an earlier run, and would be replaced. Name another folder.")

    def write(self, folder: Path, contents: Mapping[str, bytes]) -> list[Path]:
        """Write the files, and remove those of an earlier run that no longer apply."""
        self.check(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # The marker goes last, and so is replaced first: an interrupted run may then be repeated.
            names = sorted(contents, key=lambda name: name == self.marker)
            with replacing_together({folder / name: contents[name] for name in names}):
                pass
            for name in set(self.files) - set(contents):
                (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
        return [folder / name for name in self.files if name in contents]


def table_bytes(columns: Mapping[str, list[Any]]) -> bytes:
    """Excel needs a byte-order mark only for accents, and many scripts would take it for part of the first name."""
    content = csv_bytes(columns, zip(*columns.values(), strict=True))
    return bare if (bare := content.removeprefix(codecs.BOM_UTF8)).isascii() else content


def json_bytes(content: Any) -> bytes:
    return (json.dumps(plain(content), indent=1, allow_nan=False) + "\n").encode()


def plain(value: Any) -> Any:
    """`value` in the types of JSON, with null for a number that is not known."""
    if value is None or type(value) in (str, int):
        return value
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [plain(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
