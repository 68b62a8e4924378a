"""Which nouns and tags name a time, and how long or how late it is."""

from collections.abc import Iterable

from mwpgen.checker.facts.things import Thing
from mwpgen.checker.words.ledger_words import WEEKDAYS
from mwpgen.checker.words.statement_words import MODIFIERS
from mwpgen.checker.words.vocabulary import DAYS, ORDINALS
from mwpgen.language import nouns
from mwpgen.language.resources import load

DAY = 1  # as a rank of `span_of`
_SPANS = {noun: rank for rank, span in enumerate(load("nouns")["spans"]) for noun in span.split()}


def is_time_noun(head: str) -> bool:
    return head in nouns.listed("time") or head in DAYS


def is_when(tag: Thing) -> bool:
    """Whether the tag tells occasions apart: "Monday", "the first game"."""
    return is_time_noun(tag.head) or bool(tag.modifiers & (ORDINALS | {"one", "another"}))


def span_of(tag: Thing) -> int | None:
    """How long a time is, as a rank: a morning is 0, a day 1, and so on. None if it is no time."""
    return _SPANS.get(tag.head)


def weekdays_in(tags: Iterable[Thing]) -> list[int]:
    """The days that the tags name, counted from Monday."""
    return [WEEKDAYS.index(tag.head) for tag in tags if tag.head in WEEKDAYS]


def is_earlier(tag: Thing) -> bool:
    """As "yesterday" and "last year" are."""
    return not MODIFIERS["earlier"].isdisjoint((tag.head, *tag.modifiers))
