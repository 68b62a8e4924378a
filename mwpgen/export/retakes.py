"""Finding the instances that an earlier export used, so that a retake can leave them out."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.files import read_bytes
from mwpgen.items.families import Family

MAX_BYTES = 256 * 2**20


def used_ids(paths: Iterable[Path | str], families: Sequence[Family]) -> set[str]:
    """The ids of these families' instances in exports of any format. Every format holds its ids as plain text."""
    models = sorted({model.id for family in families for model in family.models}, key=len, reverse=True)
    pattern = re.compile(f"(?:{'|'.join(map(re.escape, models))})-[0-9a-f]{{14}}".encode())
    used: set[str] = set()
    for path in map(Path, paths):
        found = {id.decode() for content in _contents(path) for id in pattern.findall(content)}
        if not found:
            raise InputError(f"{path} holds no problem from these families. Name an export or its marking sheet.")
        used |= found
    return used


def _contents(path: Path) -> list[bytes]:
    data = read_bytes(path, MAX_BYTES)
    if not data.startswith(b"PK"):
        return [data]
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if sum(entry.file_size for entry in package.infolist()) > MAX_BYTES:
                raise InputError(f"{path} is too large: the limit is {MAX_BYTES // 2**20} MiB once unpacked.")
            return [package.read(entry) for entry in package.infolist()]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise InputError(f"{path} is damaged or locked with a password.") from None
