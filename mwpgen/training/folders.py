"""The folder that a model is trained in: what it holds, and keeping other processes out of it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mwpgen.errors import InputError

CHECKPOINT = "checkpoint.safetensors"


def is_main_process() -> bool:
    """Of the processes that `torchrun` or `accelerate` starts, only one writes and speaks."""
    return os.environ.get("RANK", "0") == "0"


def has_progress(folder: Path) -> bool:
    return (folder / "model").is_dir() or (folder / CHECKPOINT).is_file()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make `folder`, and hold it against a second training. The system frees it if this one is killed."""
    with ExitStack() as stack:
        try:
            if is_main_process():
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(folder / ".lock", blocking=False))
        except Timeout:
            raise InputError(f"Another mwpgen is training in {folder}. Wait for it, or use another folder.") from None
        except OSError as error:
            raise InputError(f"Cannot train in the folder {folder}: {error.strerror}.") from None
        yield


def flush_to_disk(path: Path) -> None:
    """Without this, a power cut just after a rename can leave the new name on an empty file."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
