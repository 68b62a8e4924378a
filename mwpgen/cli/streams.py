"""The input and output of a command that works row by row."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mwpgen.errors import InputError


def open_input(name: str) -> TextIO:
    """A file, or standard input for "-". Bytes that are not UTF-8 arrive as surrogates, to spoil one row only."""
    try:
        source = sys.stdin.fileno() if name == "-" else name
        return open(source, encoding="utf-8-sig", errors="surrogateescape", closefd=name != "-")
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` once the block has ended without an error."""
    if path is None:
        yield sys.stdout
        return
    if (path.exists() and not path.is_file()) or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    target = path.resolve()
    scratch = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with scratch.open("x", encoding="utf-8") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if scratch.exists():
            scratch.unlink()
