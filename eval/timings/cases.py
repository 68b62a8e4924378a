"""What a timed case is. Each module beside this one lists its own in `CASES`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    """One piece of work, as each interface is asked for it. An interface that lacks the feature has None."""

    command: list[str] | None
    python: Callable[[], object] | None
    web: tuple[str, dict[str, Any]] | None = None


@dataclass(frozen=True)
class Case:
    """`prepare(size, seed, folder)` writes the inputs into an empty folder, where the command then runs."""

    name: str
    usual: int
    unit: str
    prepare: Callable[[int, int, Path], Job]
