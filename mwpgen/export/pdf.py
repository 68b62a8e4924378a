"""Worksheets and keys as PDF, typeset by Typst."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import typst

from mwpgen.errors import InputError
from mwpgen.export.content import Document
from mwpgen.export.pages import KEY_COLUMNS, PER_PAGE, KeySheet, PupilSheet, key_sheets, pupil_sheets
from mwpgen.export.seals import MARK
from mwpgen.export.text import one_line

HERE = Path(__file__).parent
PAPER_NAMES = {"letter": "us-letter", "a4": "a4"}
# Andika ships with the package. The rest are preferred where installed; after them, any system font serves.
FAMILIES = ("Andika", "Noto Sans", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei")
CJK = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
# Scripts whose Noto font is not named after the first word of their letters' Unicode names.
NOTO_NAMES = {
    "TIBETAN": "Noto Serif Tibetan",
    "CANADIAN": "Noto Sans Canadian Aboriginal",
    "EGYPTIAN": "Noto Sans Egyptian Hieroglyphs",
    "MEETEI": "Noto Sans Meetei Mayek",
    "OL": "Noto Sans Ol Chiki",
    "MATHEMATICAL": "Noto Sans Math",
    **dict.fromkeys(("LATIN", "GREEK", "CYRILLIC", "COMBINING", "MODIFIER"), "Noto Sans"),
}
# PDF/A allows a string 32,767 characters.
MAX_KEYWORDS = 32_000
# The layouts of ten files with so few problems take a few megabytes.
MOST_KEPT = 30
MISSING_GLYPH = re.compile(r'the text `"(.*)"` could not be displayed')


def write_problems(document: Document) -> bytes:
    return _typeset("problems", document, pupil_sheets(document))


def write_key(document: Document) -> bytes:
    return _typeset("key", document, key_sheets(document))


@cache
def installed_fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[HERE / "fonts"])


def _typeset(template: str, document: Document, sheets: Sequence[PupilSheet | KeySheet]) -> bytes:
    ids = [problem.id for problem in document.problems]
    data = {
        "title": one_line(document.title),
        "paper": PAPER_NAMES[document.paper],
        "fonts": FAMILIES,
        "per_page": PER_PAGE,
        "columns": KEY_COLUMNS,
        "sheets": sheets,
        # A retake finds the ids among the keywords. Only some of them would let it repeat the others.
        "keywords": [MARK, *ids] if len(", ".join(ids)) <= MAX_KEYWORDS else [MARK],
    }
    fonts = installed_fonts()
    try:
        # PDF/A forbids the box that stands for a missing glyph, so Typst stops where it would print one.
        return typst.compile(
            HERE / "templates" / f"{template}.typ",
            font_paths=fonts,
            sys_inputs={"data": json.dumps(data, default=vars, ensure_ascii=False)},
            pdf_standards="a-2b",
        )
    except typst.TypstError as error:
        if missing := MISSING_GLYPH.search(error.message):
            # A server that stays up must see the font once it is installed.
            installed_fonts.cache_clear()
            raise InputError(_missing_font(missing[1])) from None
        raise InputError(f"Cannot typeset the PDF: {error.message}") from None
    finally:
        if len(ids) > MOST_KEPT:
            _forget_layouts(fonts)


def _forget_layouts(fonts: typst.Fonts) -> None:
    """Typst keeps each layout for ten more compilations, and has no call to drop it. A server would fill up."""
    for _ in range(11):
        typst.compile(b"", font_paths=fonts, format="svg")


def _missing_font(quoted: str) -> str:
    character = re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), quoted)[0]
    script = re.split("[ -]", unicodedata.name(character, ""))[0]
    problem = f"No installed font can print '{character}' (U+{ord(character):04X})."
    if not script:
        return f"{problem} It is no standard character: take it out of the name, title or problem."
    if script in CJK:
        font, package = "Noto Sans CJK", "fonts-noto-cjk"
    elif unicodedata.category(character)[0] in "LM":
        font, package = NOTO_NAMES.get(script, f"Noto Sans {script.title()}"), "fonts-noto-core"
    elif ord(character) >= 0x1F000:
        font, package = "Noto Color Emoji", "fonts-noto-color-emoji"
    else:
        font, package = "Noto Sans Symbols", "fonts-noto-core"
    return f"{problem} Install the font {font} (on Debian or Ubuntu: apt install {package}) and try again."
