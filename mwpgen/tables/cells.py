"""What every format shares: the cells of a file, and text without invisible differences."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_SPACES = re.compile("[\xa0\u2007\u202f]")


class Cells(NamedTuple):
    """A file's rows, empty ones too, with notes for the user and the numbers, from 1, of the hidden rows."""

    grid: list[list[str]]
    notes: list[str]
    hidden: Collection[int] = ()


def tidy(text: str) -> str:
    """`text` with composed accents and plain spaces, and without control characters."""
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", text)))
