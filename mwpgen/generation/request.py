"""A request for problems, checked before any model is loaded."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mwpgen.curriculum.catalog import Catalog
from mwpgen.curriculum.situations import find_situation
from mwpgen.curriculum.standards import Standard, find_standard
from mwpgen.curriculum.topics import MAX_TOPIC_LENGTH, Topic, find_topics, themed
from mwpgen.equation import Call, Equation, Number, Op, parse_equation, walk
from mwpgen.errors import InputError
from mwpgen.language.currencies import Currency, find_currency
from mwpgen.language.fitness import find_unfit_subject

MAX_PROBLEMS = 10_000
MAX_OPERATIONS = 6
MAX_NUMBER = 10**9
MAX_KEYWORDS = 12
MIXED_THEMES = 12
KEYWORD = re.compile(r"[^\W\d_]+(?:(?:[ '’-]|\. )[^\W\d_]+)*")
LIKE_A_STANDARD = re.compile(r"(?i)\s*[1-8K]\.[A-Z]{1,3}\.\w")
UNIT_SYSTEMS = {"metric": "metric", "si": "metric", "us": "us", "customary": "us", "imperial": "us"}


@dataclass(frozen=True)
class Request:
    """Has an `equation` or a `standard`, and `topics` or `keywords`."""

    equation: Equation | None
    standard: Standard | None
    topics: tuple[Topic, ...]
    keywords: tuple[str, ...]
    situation: str | None
    currency: Currency
    units: str


@dataclass(frozen=True)
class Options:
    """A request in the user's own words, which can be stored and asked again."""

    equation: str | None = None
    standard: str | None = None
    topic: str | None = None
    keywords: str | Sequence[str] | None = None
    situation: str | None = None
    currency: str = "USD"
    units: str | None = None


def read_request(options: Options, themes: Path | str | None, rng: random.Random) -> Request:
    if (options.equation is None) == (options.standard is None):
        raise InputError('Give either an equation, such as "x = a + b", or a standard, such as 3.OA.3.')
    if options.topic is not None and options.keywords is not None:
        raise InputError("Give a topic or keywords, not both. A topic can be one of the keywords.")
    standard = None if options.standard is None else find_standard(options.standard)
    return Request(
        equation=None if options.equation is None else read_equation(options.equation),
        standard=standard,
        topics=read_topics(options.topic, themes, rng) if options.keywords is None else (),
        keywords=() if options.keywords is None else read_keywords(options.keywords),
        situation=None if options.situation is None else find_situation(options.situation),
        currency=find_currency(options.currency),
        units=read_units(options.units, standard),
    )


def read_equation(text: str) -> Equation:
    if LIKE_A_STANDARD.match(text):
        raise InputError(f"{text[:40]} looks like a standard, not an equation. Give it as: --standard {text[:40]}")
    equation = parse_equation(text)
    steps = [node for node in walk(equation.solution) if isinstance(node, Op | Call)]
    if not any(isinstance(step, Op) for step in steps):
        raise InputError(f'{equation} leaves nothing to work out. Try "x = a + b".')
    if any(isinstance(node, Number) and abs(node.value) > MAX_NUMBER for node in walk(equation.solution)):
        raise InputError(f"A number in the equation is too large for a story: the limit is {MAX_NUMBER:,}.")
    # A percent is a division in the tree, but no step in a story.
    count = sum(isinstance(step, Op) for step in steps) - text.count("%")
    if count > MAX_OPERATIONS:
        raise InputError(f"The equation has {count} operations, and a story can hold {MAX_OPERATIONS} at most.")
    return equation


def read_units(text: str | None, standard: Standard | None) -> str:
    system = UNIT_SYSTEMS.get(text.strip().lower()) if text is not None else None
    if text is not None and system is None:
        raise InputError(f"'{text[:40]}' is not a system of units. Choose metric or us.")
    if standard and standard.units and system not in (None, standard.units):
        raise InputError(f"{standard.id} is about {standard.units} units. Leave the units setting out.")
    return system or (standard and standard.units) or "us"


def read_keywords(keywords: str | Sequence[str]) -> tuple[str, ...]:
    """Keywords from a list, or from text with commas between them."""
    entries = re.split("[,;，、]", keywords) if isinstance(keywords, str) else keywords
    words = tuple(dict.fromkeys(" ".join(entry.split()) for entry in entries if entry.strip()))
    if not 1 <= len(words) <= MAX_KEYWORDS:
        raise InputError(f"Give 1 to {MAX_KEYWORDS} keywords with commas between them, such as pirate,coins,chest.")
    for word in words:
        if len(word) > MAX_TOPIC_LENGTH or not KEYWORD.fullmatch(word):
            raise InputError(
                f"The keyword {word[:40]!r} must be at most {MAX_TOPIC_LENGTH} letters, with no digits or signs."
            )
        if unfit := find_unfit_subject(word):
            raise InputError(f"The keyword '{word}' is not for children ({unfit.subject}). Leave it out.")
    return words


def read_topics(topic: str | None, themes: Path | str | None, rng: random.Random) -> tuple[Topic, ...]:
    """The user's topic or, without one, a mix of themes."""
    catalog = Catalog(themes)
    if topic is not None:
        return tuple(find_topics(topic, catalog))
    return tuple(themed(catalog.theme(name)) for name in rng.sample(catalog.names, MIXED_THEMES))
