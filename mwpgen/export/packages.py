"""Zip packages, which quizzes, Word files and workbooks all are."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.files import MIB, read_bytes

MAX_BYTES = 256 * MIB


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Entries carry no date, so the same quiz gives the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            package.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def entries(data: bytes, name: str = "The file") -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if sum(entry.file_size for entry in package.infolist()) > MAX_BYTES:
                raise InputError(f"{name} is too large: the limit is {MAX_BYTES // MIB} MiB once unpacked.")
            return {entry.filename: package.read(entry) for entry in package.infolist()}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError):
        raise InputError(f"{name} is damaged or locked with a password.") from None


def searchable(path: Path) -> bytes:
    """A file's content, unpacked if it is a zip. Without its zero bytes, an id in UTF-16 reads as in UTF-8."""
    data = read_bytes(path, MAX_BYTES)
    return b"\n".join(entries(data, str(path)).values()) if data.startswith(b"PK") else data.replace(b"\0", b"")
