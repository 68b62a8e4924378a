"""A comparison in plain English, for the reading: "Ana has 4 more shells than Bo"."""

from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.values import is_percent
from mwpgen.checker.words.statement_words import VERBS
from mwpgen.checker.words.vocabulary import COMPARATIVES
from mwpgen.equation import Expr, Number, show
from mwpgen.language.verbs import inflect


def comparison_line(clause: Clause, item: Phrase, number: Expr, first: Description, second: Description) -> str:
    """The two sides as they were understood. `item` is the phrase with the number: "4 more shells"."""
    if first.priced and second.priced:
        gap = _by_degree(item, number, first.thing, "")
        return f"one {first.priced.words(False)} costs {gap} one {second.priced.words(False)}"
    verb, party = _verb(first), _party(first)
    if verb in ("be", "weigh"):
        gap, link = _by_degree(item, number, first.thing, _aspect(item) if verb == "be" else "").rsplit(" ", 1)
    else:
        gap, link = _by_count(item, number, first.thing), "as" if item.amount == "times" else "than"
    if party:
        opening = f"{party.label} {_agreeing(verb, party)} {gap}"
    elif verb in VERBS["weather"]:
        opening = f"it {inflect(verb, 'third')} {gap}"
    elif first.kind == "hold":
        opening = f"there {'is' if _is_one(item, number) else 'are'} {gap}"
    else:
        opening = f"{gap} {_without_agent(clause, verb)}"
    return " ".join([opening, *_context(first, clause), link, *_second_side(first, second, clause)])


def _party(side: Description) -> Entity | None:
    """Who does the deed, or who or what has the things."""
    return side.agent or (side.place if side.kind == "hold" else None)


def _verb(side: Description) -> str:
    return "have" if side.kind == "hold" and side.verb not in ("be", "weigh") else side.verb


def _agreeing(verb: str, party: Entity) -> str:
    is_plural = party.plural or party.label in ("I", "you")
    if is_plural and verb == "be":
        return "am" if party.label == "I" else "are"
    return verb if is_plural else inflect(verb, "third")


def _without_agent(clause: Clause, verb: str) -> str:
    """The verb of "3 more birds arrive" or "3 more pies are sold"."""
    return f"are {inflect(verb, 'participle')}" if "passive" in clause.flags else verb


def _is_one(item: Phrase, number: Expr) -> bool:
    return item.amount != "times" and isinstance(number, Number) and number.value == 1 and not is_percent(number)


def _aspect(item: Phrase) -> str:
    return item.aspect or (item.modifiers[0] if item.amount == "times" and item.modifiers else "")


def _factor(number: Expr) -> str:
    """The "3 times" of "3 times as many", or the "1/2" of "1/2 as many"."""
    is_share = is_percent(number) or (isinstance(number, Number) and number.value < 1)
    return show(number) if is_share else f"{show(number)} times"


def _by_count(item: Phrase, number: Expr, thing: Thing) -> str:
    """As in "4 more shells" and "3 times as many cups of flour"."""
    counted = Thing(unit=item.unit) if item.unit else thing
    stuff = thing.label if thing.unit else thing.stuff.label if thing.stuff else ""
    noun = counted.words(not _is_one(item, number)) + (f" of {stuff}" if stuff else "")
    if item.amount == "times":
        return f"{_factor(number)} as many {noun}"
    return f"{show(number)} {item.direction} {noun}"


def _by_degree(item: Phrase, number: Expr, thing: Thing, aspect: str) -> str:
    """As in "4 inches taller than", "2 dollars less than" and "3 times as old as"."""
    if item.amount == "times":
        return f"{_factor(number)} as {aspect or 'much'} as"
    plain = "more" if item.direction == "more" else "less"
    word = next((word for word, meaning in COMPARATIVES.items() if meaning == (aspect, item.direction)), plain)
    unit = (
        "" if is_percent(number) else (Thing(unit=item.unit) if item.unit else thing).words(not _is_one(item, number))
    )
    return " ".join(part for part in (show(number), unit, word, "than") if part)


def _second_side(first: Description, second: Description, clause: Clause) -> list[str]:
    """Only what differs from the first side: "Bo", "pears", "Bo has pears", "Ana sells", "on Monday"."""
    party, verb = _party(second), _verb(second)
    other_thing = [second.thing.label or second.thing.words()] if second.thing != first.thing else []
    if party is None:
        words = [*other_thing, *([_without_agent(clause.than or clause, verb)] if verb != _verb(first) else [])]
    elif verb != _verb(first) or (other_thing and party is not _party(first)):
        words = [party.label, _agreeing(verb, party), *other_thing]
    else:
        words = other_thing if party is _party(first) else [party.label]
    context = _context(second, clause)
    return words + (context if context != _context(first, clause) or not words else [])


def _context(side: Description, clause: Clause) -> list[str]:
    """To whom, where and when: "to Bo", "on Monday"."""
    party = _party(side)
    tags = [tag for tag in side.tags if tag.label and not (party and party.head == tag.head)]
    receiver = [f"to {side.other.label}"] if side.other else []
    moment = ["at first"] if "start" in side.flags else ["now"] if "now" in side.flags else []
    return [*receiver, *(_as_told(tag, clause) for tag in tags), *moment]


def _as_told(tag: Thing, clause: Clause) -> str:
    """The tag with the preposition that the clause gave it, or in brackets if it is from another sentence."""
    for word, phrase in (*clause.phrases, *(clause.than.phrases if clause.than else ())):
        if phrase.label == tag.label:
            determiner = "" if phrase.determiner in phrase.label.split() else phrase.determiner
            return " ".join(part for part in (word, "the" if phrase.owner else determiner, phrase.label) if part)
    adjuncts = (*clause.adjuncts, *(clause.than.adjuncts if clause.than else ()))
    is_deed = any(adjunct.verb == tag.label for adjunct in adjuncts)
    return inflect(tag.label, "ing") if is_deed else f"({tag.label})"
