"""Reading a theme file, and saying what is wrong with one."""

import math
import re
import tomllib
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mwpgen.curriculum.scenes import FIELDS, Noun, Range, Scene, Theme, field_names
from mwpgen.errors import InputError
from mwpgen.files import MIB, read_text
from mwpgen.language import verbs
from mwpgen.language.fitness import find_unfit

FORMAT = 1
SHIPPED = Path(__file__).parent / "themes"
MAX_COUNT = 1_000_000
MAX_PHRASE_LENGTH = 90

UNIT_PAIRS = {
    "amount": ("gram/ounce", "kilogram/pound", "liter/cup", "liter/quart", "liter/gallon"),
    "distance": ("centimeter/inch", "meter/foot", "meter/yard", "kilometer/mile"),
}
CHOICES = {
    "size": ("tall", "long", "deep"),
    "time": ("second", "minute", "hour", "day", "week", "month", "year"),
}
VERB_CLASSES = {
    "gain": ("gather", "make", "receive", "buy"),
    "lose": ("consume", "lose", "give", "sell"),
    "stay": ("stay",),
    "arrive": ("arrive",),
    "leave": ("leave",),
    "tally": ("do", "gather", "make", "consume", "sell", "give"),
    "trip": ("travel",),
}
PREPOSITIONS = {"group": ("in", "on"), "period": ("in", "on", "at")}
PHRASE = re.compile(r"[^\W\d_]+(?:(?:[ '’-]|\. )[^\W\d_]+|')*")


def theme_name(path: Path) -> str:
    return path.stem.replace("-", " ").replace("_", " ")


def shipped_themes() -> list[Theme]:
    """Every theme in the package, by name."""
    return [load_theme(path) for path in sorted(SHIPPED.glob("*.toml"))]


def load_theme(path: Path) -> Theme:
    """Read one theme. Raises `InputError` naming the file, the scene and the field at fault."""
    try:
        return parse_theme(theme_name(path), tomllib.loads(unicodedata.normalize("NFKC", read_text(path, MIB))))
    except (tomllib.TOMLDecodeError, ThemeError) as error:
        raise InputError(f"{path}: {error}.") from None
    except RecursionError:
        raise InputError(f"{path} has lists within lists, which no field of a theme takes.") from None


class ThemeError(InputError):
    """A fault in a theme's content."""


def parse_theme(name: str, table: dict[str, Any]) -> Theme:
    if table.get("format") != FORMAT:
        raise ThemeError(f"a theme starts with the line: format = {FORMAT}")
    scenes = []
    for kind, rows in table.items():
        if kind in ("format", "synonyms", "subject"):
            continue
        if kind not in FIELDS:
            raise ThemeError(f"'{kind}' is not a kind of scene. The kinds are {', '.join(FIELDS)}")
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise ThemeError(f"start each {kind} scene with [[{kind}]], in double brackets")
        scenes += [_scene(name, kind, row, number) for number, row in enumerate(rows, 1)]
    if not scenes:
        raise ThemeError("the theme has no scene. Add one, such as [[stock]]")
    try:
        subject = _phrase(table["subject"]) if "subject" in table else ""
    except ThemeError as error:
        raise ThemeError(f"subject {error}") from None
    return Theme(name, parse_synonyms(table), tuple(scenes), subject)


def parse_synonyms(table: dict[str, Any]) -> tuple[str, ...]:
    synonyms = table.get("synonyms", [])
    if not isinstance(synonyms, list) or not all(isinstance(word, str) for word in synonyms):
        raise ThemeError('synonyms is a list of words, such as ["dino", "fossils"]')
    return tuple(synonyms)


def _scene(topic: str, kind: str, row: dict[str, Any], number: int) -> Scene:
    where = f"[[{kind}]] number {number}"
    known = [*field_names(kind), "spare"]
    if unknown := [name for name in row if name not in known]:
        raise ThemeError(f"{where} has a field '{unknown[0]}', but its fields are {', '.join(known)}")
    if missing := [name for name in FIELDS[kind].split() if name[-1] != "?" and name not in row]:
        raise ThemeError(f"{where} lacks {', '.join(missing)}")
    values = {}
    for name, value in row.items():
        try:
            values[name] = READERS[name](value, name, kind)
        except ThemeError as error:
            raise ThemeError(f"{where}: {name} = {value!r} {error}") from None
    return Scene(kind, topic, **values)


def _phrase(value: Any, *_: str) -> str:
    if not isinstance(value, str) or len(value) > MAX_PHRASE_LENGTH or not PHRASE.fullmatch(value):
        raise ThemeError("must be a few words in quotes, with no digits or commas")
    if unfit := find_unfit(value):
        raise ThemeError(f"is not for children: '{unfit.word}' ({unfit.subject})")
    return value


def _pair(value: Any, *_: str) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) != 2 or value[0] == value[1]:
        raise ThemeError("must list two different phrases")
    return tuple(_phrase(entry) for entry in value)


def _place(value: Any, *_: str) -> str:
    if " " not in _phrase(value):
        raise ThemeError('must be a preposition and a noun phrase, such as "on the ice"')
    return str(value)


def _doing(value: Any, *_: str) -> str:
    if not _phrase(value).split()[0].endswith("ing"):
        raise ThemeError('must read well after "Maya is", as "visiting the zoo" does')
    return str(value)


def _noun(value: Any, name: str, _: str) -> Noun:
    if not isinstance(value, str) or value.count("|") != 1:
        raise ThemeError('must give both forms, as in "box|boxes"')
    one, many = (_phrase(form.strip()) for form in value.split("|"))
    preposition = ""
    if name in PREPOSITIONS:
        preposition, _, one = one.partition(" ")
        if preposition not in PREPOSITIONS[name] or not one:
            raise ThemeError(f'must start with {" or ".join(PREPOSITIONS[name])}, as in "in box|boxes"')
    if len(one.split()) > 3 or len(one.split()) != len(many.split()) or {"of", "and"} & set(one.split()):
        raise ThemeError('must be one to three words, the same in both forms, with no "of" or "and"')
    return Noun(one, many, preposition)


def _verb(value: Any, name: str, kind: str) -> str:
    wanted = VERB_CLASSES[kind if name == "verb" else name]
    value = _phrase(value).lower()
    if not verbs.classes().get(value, frozenset()).intersection(wanted):
        known = [verb for verb, found in verbs.classes().items() if found.intersection(wanted)]
        raise ThemeError(f"is not a verb that the checker knows here. Try {', '.join(known[:8])}")
    return str(value)


def _units(value: Any, _: str, kind: str) -> tuple[str, ...]:
    pairs = UNIT_PAIRS["amount" if kind == "amount" else "distance"]
    if "/".join(_pair(value)) not in pairs:
        raise ThemeError(f"must be a metric and a US unit: {', '.join(pairs)}")
    return tuple(value)


def _choice(value: Any, name: str, _: str) -> str:
    if value not in CHOICES[name]:
        raise ThemeError(f"must be one of {', '.join(CHOICES[name])}")
    return str(value)


def _switch(value: Any, *_: str) -> bool:
    if not isinstance(value, bool):
        raise ThemeError("must be true or false, without quotes")
    return value


def _range(value: Any, _: str, kind: str) -> Range:
    least = -MAX_COUNT if kind == "temperature" else math.ulp(0)
    if (
        not isinstance(value, list)
        or [type(end) in (int, float) for end in value] != [True, True]
        or not least <= value[0] <= value[1] <= MAX_COUNT
    ):
        raise ThemeError(f"must be [least, most], above 0 and at most {MAX_COUNT:,}, such as [2, 12]")
    return value[0], value[1]


READERS: dict[str, Callable[[Any, str, str], Any]] = {
    name: reader
    for names, reader in (
        ("who stuff", _phrase),
        ("kinds activities stops", _pair),
        ("doing", _doing),
        ("spare", _switch),
        ("place", _place),
        ("thing extra product group period", _noun),
        ("gain lose stay arrive leave verb", _verb),
        ("units", _units),
        ("size time", _choice),
        ("count per_group per_period price extra_price speed side", _range),
    )
    for name in names.split()
}
