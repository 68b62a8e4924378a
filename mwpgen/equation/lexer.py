"""Splitting a typed equation into numbers, names and signs."""

import re
from dataclasses import dataclass

from mwpgen.equation.numerals import NUMERAL, parse_numeral
from mwpgen.equation.tree import Number
from mwpgen.errors import InputError

SIGNS = str.maketrans(
    {"×": "*", "·": "*", "⋅": "*", "∗": "*", "−": "-", "–": "-", "—": "-", "＝": "=", "⁄": "/", "\xa0": " "}
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | dict.fromkeys("□☐▢", "?")
    | dict.fromkeys("$£€", " ")
)
PIECE = re.compile(rf"(?P<number>{NUMERAL})|(?P<name>[A-Za-z][A-Za-z0-9_]*|\?|_+)|(?P<sign>\*\*|\S)")
TIMES_AS_X = re.compile(r"(?<=[0-9)])[xX](?=[0-9])|(?<=[0-9A-Za-z)%] )[xX](?= (?!mod\b)[0-9A-Za-z($.])")


@dataclass(frozen=True)
class Piece:
    """`kind` is number, name, sign or end."""

    kind: str
    text: str
    at: int
    number: Number | None = None


def split(text: str) -> list[Piece]:
    text = TIMES_AS_X.sub(_times, text).translate(SIGNS)
    pieces: list[Piece] = []
    for match in PIECE.finditer(text):
        word, at = match.group(), match.start()
        if match.lastgroup != "number":
            if match.lastgroup == "sign" and word not in "+-*/÷%^²³()=" and word != "**":
                raise InputError(_unknown_sign(word))
            pieces.append(Piece(str(match.lastgroup), word, at))
        elif "/" in word and " " not in word and not _is_fraction(word, text[:at], text[match.end() :]):
            top, bottom = word.split("/")
            pieces += [_numeral(top, at), Piece("sign", "/", at + len(top))]
            pieces.append(_numeral(bottom, at + len(top) + 1))
        else:
            pieces.append(_numeral(word, at))
    return [*pieces, Piece("end", "", len(text))]


def _times(match: re.Match[str]) -> str:
    return match.group() if match.string[: match.start()].endswith((" of ", "mod ")) else "*"


def _numeral(word: str, at: int) -> Piece:
    return Piece("number", word, at, parse_numeral(word, at))


def _is_fraction(word: str, before: str, after: str) -> bool:
    """Whether `a/b`, typed without spaces, is one number (3/4 + 1/8) and not a division (12/4 + 1)."""
    top, bottom = (parse_numeral(part).value for part in word.split("/"))
    lead = before.rstrip()
    if bottom == 0 or (before.endswith("/") and not before.endswith(" /")) or lead.endswith(("^", "**")):
        return False
    if lead.endswith(("mod", "%")) or after.lstrip().startswith(("^", "**", "²", "³")):
        return False
    if top < bottom:
        return not lead.endswith(("ceil(", "floor("))
    if lead.endswith(("÷", "/")):
        if top % bottom == 0:
            raise InputError(f"Dividing by {word} can be read in two ways. Add brackets.")
        return True
    return top % bottom != 0 and not lead.endswith(("*", "ceil(", "floor("))


def _unknown_sign(sign: str) -> str:
    if sign in "<>≤≥≠":
        return f"'{sign}' makes an inequality. Write an equation, such as x = floor((50 - 8) / 6)."
    if sign == ",":
        return "A comma can only separate thousands, as in 1,250. Write decimals with a point, as in 2.5."
    return f"An equation cannot hold {sign!r}. Use numbers, letters, + - * / ( ), %, ceil, floor and mod."
