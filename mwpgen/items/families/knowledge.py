"""The tables in the data folder."""

from functools import cache
from pathlib import Path
from typing import Any

from mwpgen.shipped import shipped_table


@cache
def data(name: str) -> dict[str, Any]:
    return shipped_table(Path(__file__).parent / "data" / f"{name}.toml")
