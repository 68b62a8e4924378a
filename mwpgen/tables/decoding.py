"""A text file's characters. A code page can only be guessed, so a guess that garbles a name is refused."""

import re

from mwpgen.errors import InputError

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "gb18030", "cp932", "cp949")
ADVICE = 'Save it as "CSV UTF-8" or as .xlsx.'
CAPITALS = "".join(letter for letter in map(chr, range(0xC0, 0x250)) if letter.isupper())
GARBLED = re.compile(
    rf"""
    [a-z][{CAPITALS}] | [A-Z][{CAPITALS}][A-Z]?[a-z]            # ChloŽ, OÕBrien
    | [a-z][\u0370-\u06ff\u2e80-\ud7af](?![\u0370-\ud7af])      # FranЌois
    | (?<![\u0370-\ud7af])[\u0370-\u06ff\u2e80-\ud7af][a-z]
    | [†‡‰ˆ˜ƒ¸˛ˇ˙ÞþÐðÝ] | [a-z][‘“] | [A-Za-z][•™›‹¹³¿][a-z]    # Siobh‡n, Ayþe, Zo‘
    | \b[A-Z][a-zœ]*[–—][a-z] | \b[A-Z][a-z]+’(?!(?:[stdm]|ll|re|ve)\b)[a-z]     # Mu–oz, Sof’a
    | [^\WAEIOUYaeiouy\x80-\uffff][šœž][b-df-hj-np-tv-z]        # Bjšrn
    | \bŒ[^u] | \bî[^l] | øí                                    # Œliwa, îscar, Jiøí
    | (?<!\w)(?=\S{{0,3}}[À-ÖØ-öø-ɏ])[¡-ɏ]{{3,}}(?!\w)          # ÀîÃ÷
    """,
    re.VERBOSE,
)
# What Central European and Turkish text shows when it is read as Western.
NOT_WESTERN = re.compile(r"[ŠšŽžŒœŸÈÌØìù\ufffd]|[£¥¯][a-z]|[a-z][¹³¿]|ý")


def decode(data: bytes, source: str) -> tuple[str, list[str]]:
    """The text, and a note if its encoding was guessed."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=UNICODE + CODE_PAGES)["encoding"]
    try:
        text = data.decode(found or "utf-8")
    except UnicodeDecodeError:
        raise InputError(f"{source} is not a table of text. {ADVICE}") from None
    if not found or found.lower() in UNICODE or text.isascii():
        return text, []
    western = data.decode("cp1252", "replace")
    # One ñ or è is too little to go by, and Western Windows is by far the likeliest source.
    if found.lower()[-4:] in ("1250", "1254") and not (GARBLED.search(western) or NOT_WESTERN.search(western)):
        found, text = "Windows-1252", western
    if odd := GARBLED.search(text):
        raise InputError(f'{source} is in an old encoding that cannot be told, as in "{_word(text, odd)}". {ADVICE}')
    accent = re.search(r"[^\0-\x7f]", text)
    assert accent
    return text, [
        f'{source} was read as {found}. If "{_word(text, accent)}" looks wrong, save the file as "CSV UTF-8".'
    ]


def _word(text: str, found: re.Match[str]) -> str:
    before, after = text[max(0, found.start() - 12) : found.start()], text[found.start() : found.end() + 12]
    return (re.split(r'[\s,;|"]', before)[-1] + re.split(r'[\s,;|"]', after)[0])[:30]
