"""Loading the word lists in `data/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    with (Path(__file__).parent / "data" / f"{name}.toml").open("rb") as file:
        return tomllib.load(file)


def words(text: str) -> list[str]:
    """The entries of a list. Spaces separate entries, and an underscore joins the words of one."""
    return [entry.replace("_", " ") for entry in text.split()]
