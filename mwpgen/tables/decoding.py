"""A text file's characters: Unicode, or the Western Windows code page of Excel's plain CSV."""

import re

from mwpgen.errors import InputError

WESTERN = "cp1252"
# A class list is too short to tell code pages apart: with others on offer, Western files are taken for them.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", WESTERN)
ADVICE = 'save it as "CSV UTF-8" or as .xlsx.'
# No Western word looks like ChloŽ, Siobh‡n, Mu–oz, Sof’a, Pawe³ or Èâàí, and such a name must not reach a pupil.
NO_WORD = re.compile(
    r"[a-z][À-ÖØ-ÞŒŸ‘“]|[A-Z][À-ÖØ-Þ][A-Z]?[a-z]|[†‡‰ˆ˜ƒ¸ÞþÐðÝýŠšŽžŒ]|[a-z][³¹¿œŸ•™›‹](?<![mt]³)|[£¥¯][a-z]|\bî[^l]"
    r"|\b[A-Z][a-z]*[–—][a-z]|\b[A-Z][a-z]+’(?!(?:[stdm]|ll|re|ve)\b)[a-z]|(?=\S{0,2}[À-ÖØ-öø-ÿ])[¡-ÿ‚-™]{3}"
)


def decode(data: bytes, source: str) -> tuple[str, list[str]]:
    """The text, and a note with words to check if it is not Unicode."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, compat_names=False)
    refusal = InputError(f"{source} is not a table in UTF-8, UTF-16 or Western text. Open it, and {ADVICE}")
    try:
        text = data.decode(found["encoding"] or "")
    except (UnicodeDecodeError, LookupError):
        raise refusal from None
    if found["encoding"] != WESTERN:
        return text, []
    lines = (line for line in text.splitlines() if not line.isascii())
    words = dict.fromkeys(word[:30] for line in lines for word in re.split(r'[ \t,;|"]', line) if not word.isascii())
    if any(map(NO_WORD.search, words)):
        raise refusal
    return text, [f"{source} was read as Western Windows text. If {', '.join(list(words)[:8])} looks wrong, {ADVICE}"]
