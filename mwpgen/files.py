"""Reading users' files, and writing files so that a crash never leaves half of one."""

import io
import json
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mwpgen.errors import InputError

MIB = 2**20
MAX_TEXT = 256 * MIB
ABANDONED_AFTER = 3600


def read_text(path: Path, limit: int = MAX_TEXT) -> str:
    """Return the text of a Unicode file of at most `limit` bytes, or raise `InputError` naming the file and cause."""
    data = read_bytes(path, limit)
    try:
        # PowerShell's `>` and Notepad's "Unicode" write UTF-16.
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """Return a file of at most `limit` bytes, or raise `InputError` naming the file and the cause."""
    data = io.BytesIO()
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe has no size until it is read.
            while size <= limit and data.write(file.read(MIB)):
                size = data.tell()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if size > limit:
        raise InputError(f"{path} is too large: the limit is {limit / MIB:g} MiB.")
    return data.getvalue()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step, once the block has ended without an error."""
    if (path.exists() and not path.is_file()) or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")
    target = path.resolve()
    scratch = target.with_name(f".mwpgen-{secrets.token_hex(8)}.part")
    try:
        _clear_abandoned(target.parent)
        with scratch.open("xb") as file:
            # A file of pupils' data that was made private stays private.
            if target.exists():
                shutil.copymode(target, scratch)
            yield file
            _sync(file)
        scratch.replace(target)
    except OSError as error:
        is_held = isinstance(error, PermissionError) and target.exists()
        advice = " If it is open in another program, close it there." if is_held else ""
        raise InputError(f"Cannot write {path}: {error.strerror}.{advice}") from None
    finally:
        if scratch.exists():
            scratch.unlink()


@contextmanager
def replacing_together(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Put every file on the disk, run the block, and then give the files their names, the last first.

    So a full disk cannot leave some of them new and some old.
    """
    with ExitStack() as staged:
        for path, content in contents.items():
            file = staged.enter_context(replacing(path))
            file.write(content)
            _sync(file)
        yield


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _clear_abandoned(folder: Path) -> None:
    """Delete the half-written files of commands that were killed, which may hold pupils' names."""
    for path in folder.glob(".mwpgen-*.part"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - ABANDONED_AFTER:
                path.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
