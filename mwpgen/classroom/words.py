"""The word lists in words.toml."""

from functools import cache
from pathlib import Path
from typing import Any

from mwpgen.shipped import shipped_table
from mwpgen.tables import fold


@cache
def section(name: str) -> dict[str, Any]:
    found: dict[str, Any] = shipped_table(Path(__file__).with_name("words.toml"))[name]
    return found


@cache
def folded(name: str, key: str) -> frozenset[str]:
    """A list, or text with spaces between its words, as `fold` spells them."""
    entries = section(name)[key]
    return frozenset(map(fold, entries.split() if isinstance(entries, str) else entries))
