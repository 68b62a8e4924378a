"""The log of live tests: a CSV file that `mwpgen calibrate` reads, which several tests may add to at once."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from mwpgen.errors import InputError
from mwpgen.tables import csv_bytes, read_table

COLUMNS = ("person", "item", "model", "family", "key", "answer", "correct", "seconds", "text")
HEADER = csv_bytes(COLUMNS, [])


def answers_of(path: Path, pupil: str) -> list[dict[str, str]]:
    """A pupil's rows, oldest first. Refuses a file that cannot serve as the log."""
    with _locked(path):
        if not _has_header(path):
            return []
        table = read_table(path, COLUMNS)
    return [dict(zip(COLUMNS, row, strict=False)) for row in table.rows if row[0].casefold() == pupil.casefold()]


def append(path: Path, row: Sequence[object]) -> None:
    """Each answer reaches the disk as it is given, so a test that is cut short loses none."""
    with _locked(path):
        line = csv_bytes(COLUMNS, [row]).removeprefix(HEADER if _has_header(path) else b"")
        size = path.stat().st_size if path.exists() else 0
        try:
            with path.open("a+b") as file:
                file.seek(max(0, size - 1))
                file.write(line if file.read() in (b"", b"\n") else b"\r\n" + line)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            # On a full disk, half a row would be misread, or make the whole log unreadable.
            os.truncate(path, size)
            raise


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=60):
            yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or 'another program holds it'}.") from None


def _has_header(path: Path) -> bool:
    """False for a file that is new or empty."""
    if not path.exists():
        return False
    with path.open("rb") as file:
        first = file.readline(1000)
    if first and first.decode("utf-8-sig", "replace").strip() != ",".join(COLUMNS):
        raise InputError(f"{path} is not a log of adaptive tests as mwpgen writes it. Name another file for the log.")
    return bool(first)
