"""The word lists in words.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from mwpgen.tables import fold


@cache
def section(name: str) -> dict[str, Any]:
    with Path(__file__).with_name("words.toml").open("rb") as file:
        found: dict[str, Any] = tomllib.load(file)[name]
    return found


@cache
def folded(name: str, key: str) -> frozenset[str]:
    """A list, or text with spaces between its words, as `fold` spells them."""
    entries = section(name)[key]
    return frozenset(map(fold, entries.split() if isinstance(entries, str) else entries))
