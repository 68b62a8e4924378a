"""What lets an unfinished test go on: a hidden file beside the log, which lasts until the test ends.

The answers are in the log, and a test's course follows from its seed and its answers, so little else is kept.
"""

import hashlib
import json
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.files import read_bytes, write_atomically

# After this long, the earlier answers say too little about what the pupil can do now.
DAYS_KEPT = 7


@dataclass(frozen=True)
class Bookmark:
    """`earlier` counts the pupil's answers in the log before this test, and `settings` describes the test."""

    seed: int
    earlier: int
    settings: str


def bookmark_path(log: Path, pupil: str) -> Path:
    name = hashlib.sha256(pupil.casefold().encode(errors="replace")).hexdigest()[:16]
    return log.with_name(f".{log.name}.{name}.unfinished")


def save_bookmark(bookmark: Bookmark, path: Path) -> None:
    write_atomically(path, json.dumps(asdict(bookmark)))


def load_bookmark(path: Path) -> Bookmark | None:
    """None if there is none, or if it is too old or damaged."""
    try:
        record = json.loads(read_bytes(path, 2**20))
        found = Bookmark(abs(int(record["seed"])), abs(int(record["earlier"])), str(record["settings"]))
    except (InputError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
        return None
    return found if time.time() - path.stat().st_mtime < DAYS_KEPT * 24 * 3600 else None
