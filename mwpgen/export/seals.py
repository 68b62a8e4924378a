"""Telling a file as mwpgen wrote it from one that holds someone's work."""

import hashlib
import re
from codecs import BOM_UTF8
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.export.packages import MAX_BYTES, entries, zipped
from mwpgen.files import read_bytes

# Word and Excel files have this in their properties, followed by a digest of their content. A PDF has it as a keyword.
MARK = "made-by-mwpgen"
PROPERTIES = "docProps/core.xml"
SEAL = re.compile(rf">{MARK} (\w+)<".encode())
TABLE_HEADER = BOM_UTF8 + b"id,family,model,"


def sealed(package: bytes) -> bytes:
    """A Word or Excel file with `MARK` as a property, with its digest added."""
    parts = entries(package)
    seal = f">{MARK} {_digest(parts)}<"
    return zipped(parts | {PROPERTIES: parts[PROPERTIES].replace(f">{MARK}<".encode(), seal.encode())})


def seal_of(package: bytes) -> str | None:
    """A Word or Excel file's digest, if its content still has the one that it was sealed with."""
    try:
        parts = entries(package)
    except InputError:
        return None
    found = SEAL.search(parts.get(PROPERTIES, b""))
    return digest if found and found[1].decode() == (digest := _digest(parts)) else None


def holds_work(path: Path) -> bool:
    """Whether a document or table is there that mwpgen did not write, or a Word or Excel file that was edited since."""
    suffix = path.suffix.lower()
    if suffix not in (".docx", ".xlsx", ".pdf", ".csv") or not path.is_file() or not path.stat().st_size:
        return False
    data = read_bytes(path, MAX_BYTES)
    if suffix == ".pdf":
        return MARK.encode() not in data
    return not data.startswith(TABLE_HEADER) if suffix == ".csv" else seal_of(data) is None


def _digest(parts: dict[str, bytes]) -> str:
    """The properties are left out: they hold the seal, and the time of writing."""
    digest = hashlib.sha256()
    for name in sorted(parts.keys() - {PROPERTIES}):
        digest.update(name.encode(errors="replace") + parts[name])
    return digest.hexdigest()[:16]
