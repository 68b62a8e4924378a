"""The cache of converted models: each is built once, appears whole or not at all, and is checked on use."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from mwpgen.errors import InputError
from mwpgen.generation.runtime.source import sha256

# Raise this whenever a conversion's output changes, so that older entries are not used. A computer that was
# given a copy of the cache, and has no internet, then needs a new copy.
FORMAT = 3
_MANIFEST = "manifest.json"


def cache_root() -> Path:
    """Return the folder that holds converted models."""
    override = os.environ.get("MWPGEN_CACHE")
    return Path(override).expanduser() if override else user_cache_path("mwpgen", appauthor=False)


def cached(key: str, build: Callable[[Path], None]) -> Path:
    """Return the intact folder for `key`, first calling `build` to fill an empty one if there is none."""
    entry = cache_root() / f"{key}-v{FORMAT}"
    if _is_intact(entry):
        return entry
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with locked(entry.with_name(f"{entry.name}.lock")):
            if not _is_intact(entry):
                _rebuild(entry, build)
    except OSError as error:
        raise InputError(
            f"Cannot save the model in {entry.parent}: {error.strerror}. "
            "Free 200 MB there, or set MWPGEN_CACHE to a folder that you can write to and that has room."
        ) from None
    return entry


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for, and hold, a lock. The system drops that of a process that is killed, so a crash blocks nobody."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another mwpgen to finish preparing the model.", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield


def _rebuild(entry: Path, build: Callable[[Path], None]) -> None:
    if entry.exists():
        print(f"The cached model in {entry} is damaged. Making it again.", file=sys.stderr)
        shutil.rmtree(entry)
    # One name for all attempts, so that each clears what a killed one left.
    scratch = entry.with_name(f"{entry.name}.part")
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        scratch.mkdir()
        build(scratch)
        (scratch / _MANIFEST).write_text(json.dumps({path.name: sha256(path) for path in scratch.iterdir()}))
        scratch.rename(entry)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _is_intact(entry: Path) -> bool:
    try:
        digests = json.loads((entry / _MANIFEST).read_bytes())
        return bool(digests) and all(sha256(entry / name) == digest for name, digest in digests.items())
    except (OSError, ValueError, AttributeError):
        return False
