"""Reading users' text files, and writing files so that a crash never leaves half of one."""

import os
import secrets
from pathlib import Path

from mwpgen.errors import InputError


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text, or raise `InputError` naming the file and the cause."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content` in one step."""
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with scratch.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if scratch.exists():
            scratch.unlink()
