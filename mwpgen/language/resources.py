"""Loading the word lists in `data/`."""

from functools import cache
from pathlib import Path
from typing import Any

from mwpgen.shipped import shipped_table


@cache
def load(name: str) -> dict[str, Any]:
    return shipped_table(Path(__file__).parent / "data" / f"{name}.toml")


def words(text: str) -> list[str]:
    """The entries of a list. Spaces separate entries, and an underscore joins the words of one."""
    return [entry.replace("_", " ") for entry in text.split()]
