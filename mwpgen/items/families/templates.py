"""Parsing templates: text with slots such as {a}, {a * b}, {thing}, {person.their} and {a:box|boxes}."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from mwpgen.checker import MAX_LENGTH
from mwpgen.equation import Expr, constant
from mwpgen.errors import InputError
from mwpgen.items.families.formulas import parse_formula
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.model import Variable
from mwpgen.language.currencies import CURRENCIES

MAX_SLOTS = 40
SYMBOLS = "".join(currency.symbol for currency in CURRENCIES)
PART = r"(?:\{[^{}|.]*\}|(?<![\d.,])\d+(?!\d))"
TOKEN = re.compile(
    rf"(?P<brace>\{{\{{|\}}\}})|(?P<symbol>[{SYMBOLS}])?"
    rf"(?:(?P<fraction>(?:{PART} )?{PART}/{PART})|\{{(?P<slot>[^{{}}]*)\}})|[{{}}]"
)
# Control characters, and the marks that stand for slots while a text is made to agree.
RESERVED = re.compile("[\x00-\x1f\x7f\ud800-\uf8ff\U00010400-\U0001044f]")


@dataclass(frozen=True)
class NumberSlot:
    """One numeral. It has two `parts` for `{n}/{d}` and three for `{w} {n}/{d}`. `symbol` is a currency's."""

    parts: tuple[Expr, ...]
    source: str
    symbol: str = ""
    is_percent: bool = False

    @property
    def value(self) -> Expr:
        if len(self.parts) == 1:
            return self.parts[0]
        fraction = self.parts[-2] / self.parts[-1]
        return fraction if len(self.parts) == 2 else self.parts[0] + fraction


@dataclass(frozen=True)
class WordSlot:
    """A word or a person. `form` is "", "one", "many", a field of the list's entries, or a pronoun's form."""

    name: str
    form: str = ""
    is_person: bool = False


@dataclass(frozen=True)
class Choice:
    """`one` where the `subject`, a number or a person's name, is 1, she or he; otherwise `many`."""

    subject: Expr | str
    one: str
    many: str


Piece = str | NumberSlot | WordSlot | Choice
Template = tuple[Piece, ...]


def require_plain(text: str) -> None:
    if found := RESERVED.search(text):
        raise InputError(f"{text[:40]!r} holds a character that cannot be printed (U+{ord(found[0]):04X}).")


def parse_template(text: str, variables: Mapping[str, Variable], scope: Mapping[str, Expr]) -> Template:
    text = " ".join(text.split())
    require_plain(text)
    if len(text) > MAX_LENGTH:
        raise InputError(f"'{text[:40]}…' is too long: the limit is {MAX_LENGTH} characters.")
    pieces: list[Piece] = []
    end = 0
    for match in TOKEN.finditer(text):
        if match["fraction"] and "{" not in match["fraction"]:
            continue
        pieces.append(text[end : match.start()])
        end = match.end()
        is_percent = re.match(r" ?%|[ -]per ?cent\b", text[end:]) is not None
        if match["brace"]:
            pieces.append(match["brace"][0])
        elif match["fraction"]:
            parts = [part.strip("{}") for part in re.findall(PART, match["fraction"])]
            exprs = tuple(constant(int(part)) if part.isdigit() else parse_formula(part, scope) for part in parts)
            pieces.append(NumberSlot(exprs, match[0], match["symbol"] or "", is_percent))
        elif match["slot"] is None:
            raise InputError(f"'{text[:60]}' has a '{match[0]}' with no partner. Write {match[0] * 2} to print one.")
        elif slot := _wordy(match["slot"].strip(), variables, scope):
            pieces += [match["symbol"] or "", slot]
        else:
            pieces.append(
                NumberSlot((parse_formula(match["slot"], scope),), match[0], match["symbol"] or "", is_percent)
            )
    if sum(not isinstance(piece, str) for piece in pieces) > MAX_SLOTS:
        raise InputError(f"'{text[:40]}…' has too many slots: the limit is {MAX_SLOTS}.")
    return tuple(piece for piece in [*pieces, text[end:]] if piece != "")


def _wordy(slot: str, variables: Mapping[str, Variable], scope: Mapping[str, Expr]) -> WordSlot | Choice | None:
    """The slot, unless it is a number."""
    if ":" in slot:
        subject, _, forms = (part.strip() for part in slot.partition(":"))
        if forms.count("|") != 1:
            raise InputError(f"{{{slot}}} needs two forms, as in {{{subject}:box|boxes}}.")
        is_person = subject in variables and variables[subject].type == "person"
        return Choice(subject if is_person else parse_formula(subject, scope), *forms.split("|"))
    name, _, form = slot.partition(".")
    variable = variables.get(name)
    if variable is None or variable.is_number:
        return None
    if variable.type == "person":
        form, known = form.lower(), list(data("people")["forms"]["they"])
    else:
        shared = set.intersection(*({field for field, _ in word.fields} for word in variable.values))
        known = sorted(shared | {"one", "many"})
    if form and form not in known:
        raise InputError(f"{{{slot}}} is not a form of {name}. Its forms are {', '.join(known)}.")
    return WordSlot(name, form, variable.type == "person")


def number_slots(template: Template) -> list[NumberSlot]:
    return [piece for piece in template if isinstance(piece, NumberSlot)]


def escape(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
