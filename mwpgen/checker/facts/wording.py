"""Pieces of plain English for facts and reasons: who does what, to whom, where and when."""

from collections.abc import Iterable

from mwpgen.checker.facts.record import Stock
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.words.ledger_words import OBJECT_FORMS, PREPOSITION_FOR, listed
from mwpgen.language import nouns
from mwpgen.language.verbs import inflect


def subject(entity: Entity) -> str:
    """A plural that opened its sentence keeps its capital and takes no article: "Birds"."""
    bare = entity.label.removeprefix("the ")
    if entity.plural and bare[:1].isupper():
        return bare
    return "I" if entity.label == "i" else entity.label


def as_object(entity: Entity) -> str:
    return OBJECT_FORMS.get(entity.label.lower(), entity.label)


def acts(entity: Entity, verb: str) -> str:
    """A subject and its verb in agreement: "Bo has", "we have"."""
    plain = entity.plural or entity.label.lower() in listed("plain_subjects")
    return f"{subject(entity)} {verb if plain else inflect(verb, 'third')}"


def happens(kind: str, verb: str, thing: Thing, many: bool = True) -> str:
    """The verb of a deed that has no agent: birds "fly away", and pears "are eaten"."""
    if verb in listed("weather"):
        return f"of {verb} {'fall' if many else 'falls'}"
    is_alive = bool(nouns.categories(thing.head) & {"person", "animal"})
    if kind in ("arrive", "leave") or (is_alive and kind in ("do", "travel", "fill")):
        return verb if many else inflect(verb, "third")
    return f"{'are' if many else 'is'} {inflect(verb, 'participle')}"


def how_many(kind: str, verb: str, thing: Thing, agent: Entity | None) -> str:
    """For example "how many dollars Jason spends", or "how many pears there are"."""
    if agent:
        return f"how many {thing.words()} {acts(agent, 'have' if kind == 'hold' else verb)}"
    return f"how many {thing.words()} {'there are' if kind == 'hold' else happens(kind, verb, thing)}"


def has(stock: Stock) -> str:
    """For example "Bo has", "each box has" or "there are"."""
    if stock.each:
        return f"{stock.label} has"
    return acts(stock.holder, "have") if stock.holder else "there are"


def with_stuff(thing: Thing) -> str:
    """For example "cups of flour"."""
    return f"{thing.words()} of {thing.label}" if thing.unit and thing.label else thing.words()


def _occasion(tags: Iterable[Thing]) -> str:
    """For example " at the park on Monday". A tag that is no known place or time stands in brackets."""
    phrases = {tag.label: _where_or_when(tag) for tag in tags if tag.label}
    rest = ", ".join(label for label, phrase in phrases.items() if not phrase)
    known = ", ".join(filter(None, phrases.values()))
    return (f" {known}" if known else "") + (f" ({rest})" if rest else "")


def circumstances(kind: str, verb: str, tags: Iterable[Thing], other: Entity | None, place: Entity | None) -> str:
    """What follows the amount of a deed: " to Ana at the park on Monday"."""
    text = ""
    if other and kind in ("give", "sell", "pay", "share"):
        text = f" {'with' if verb == 'share' else 'to'} {as_object(other)}"
        tags = [tag for tag in tags if not _names(tag, other)]
    if place and (word := _preposition(kind, place)) and any(_names(tag, place) for tag in tags):
        text += f" {word} {as_object(place)}"
        tags = [tag for tag in tags if not _names(tag, place)]
    return text + _occasion(tags)


def _preposition(kind: str, place: Entity) -> str:
    """The word that leads a deed's place. Empty if it may be no place: "spends $5 on toys" has one too."""
    if kind == "put":
        return place_word(place.head, "in")
    if place.is_place:
        return place_word(place.head, "at")
    return "on" if kind == "pay" and place.plural else place_word(place.head, "")


def at(place: Entity) -> str:
    """For example "in the box" or "at the park"."""
    return f"{place_word(place.head, 'at')} {as_object(place)}"


def _names(tag: Thing, entity: Entity) -> bool:
    return tag.head == entity.head or any(tag.head == member.head for member in entity.members)


def place_word(noun: str, otherwise: str) -> str:
    return PREPOSITION_FOR.get(noun, "in" if noun in nouns.listed("container") else otherwise)


def _where_or_when(tag: Thing) -> str:
    first = tag.label.split()[0].lower()
    if first in listed("bare_times") | listed("pointing"):
        return tag.label
    if tag.head in listed("weekdays"):
        return f"on {tag.label}"
    if first in listed("months"):
        return f"in {tag.label}"
    if tag.head in nouns.listed("time") and tag.head != "time":
        word = place_word(tag.head, "in")
        return f"at {tag.label}" if word == "at" else f"{word} the {tag.label}"
    word = place_word(tag.head, "at" if tag.head in nouns.listed("place") else "")
    return f"{word} the {tag.label}" if word else ""
