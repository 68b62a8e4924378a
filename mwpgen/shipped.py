"""Reading the TOML files that ship in the package. Each is read once, so callers must not change what they get."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def shipped_table(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def shipped_header(path: Path) -> dict[str, Any]:
    """Only what comes before the first `[[table]]`, which is far quicker to parse."""
    return tomllib.loads(path.read_text(encoding="utf-8").partition("\n[[")[0])
