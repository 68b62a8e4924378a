"""A text file's characters: Unicode, or the Western Windows code page of Excel's plain CSV."""

import re

from mwpgen.errors import InputError

WESTERN = "cp1252"
# With any other code page on offer, Western files are sometimes taken for it: see eval/decoding.py.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", WESTERN)
ADVICE = 'save it as "CSV UTF-8" or as .xlsx.'


def decode(data: bytes, source: str) -> tuple[str, list[str]]:
    """The text, and a note with words to check if it is not Unicode."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, compat_names=False)[
        "encoding"
    ]
    try:
        text = data.decode(encoding or "")
    except (UnicodeDecodeError, LookupError):
        raise InputError(f"{source} is not a table in UTF-8, UTF-16 or Western text. Open it, and {ADVICE}") from None
    if encoding != WESTERN:
        return text, []
    lines = (line for line in text.splitlines() if not line.isascii())
    words = dict.fromkeys(word[:30] for line in lines for word in re.split(r'[ \t,;|"]', line) if not word.isascii())
    return text, [f"{source} was read as Western Windows text. If {', '.join(list(words)[:8])} looks wrong, {ADVICE}"]
