"""What a phrase counts, filled out from what the story has counted before."""

from dataclasses import replace

from mwpgen.checker.facts.record import LOSSES, Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.values import REMOVALS
from mwpgen.checker.words.statement_words import DIMENSION_OF
from mwpgen.checker.words.vocabulary import DESCRIPTIVE
from mwpgen.language import nouns
from mwpgen.language.units import find_unit


def known_thing(phrase: Phrase, frame: Frame, refs: References) -> Thing:
    """The phrase's thing as the story has named it before: "4 marbles" after "8 orange marbles"."""
    facts, thing = refs.facts, refs.thing(phrase)
    known = _known(facts, with_stuff=not thing.unit)
    if _may_omit_unit(phrase) and (measured := _with_unit(phrase, thing, known, facts)):
        return measured
    if _may_omit_stuff(thing, frame) and (stuff := _with_stuff(thing, known, facts)):
        return stuff
    if full := _part_in_short(thing, facts) or _kind_in_short(thing, [*known, *(rate.thing for rate in facts.rates)]):
        return full
    narrower = {other for other in known if thing.covers(other) and other.head == thing.head}
    if len(narrower) == 1 and _refers_back(phrase, frame, narrower, facts):
        return replace(narrower.pop(), unit=thing.unit)
    return thing


def things_in_each(facts: Facts) -> list[Thing]:
    """What the story has said that containers hold."""
    return [move.entry.thing for stock in facts.stocks if stock.each for move in stock.moves]


def _known(facts: Facts, with_stuff: bool) -> list[Thing]:
    stated = [e for e in facts.entries if not e.flags & {"article", "implied"} and e.kind not in ("part", "span")]
    known = [*dict.fromkeys(entry.thing for entry in stated), *things_in_each(facts)]
    return known + [entry.thing.stuff for entry in facts.entries if entry.thing.stuff and with_stuff]


def _part_in_short(thing: Thing, facts: Facts) -> Thing | None:
    """The part that "shiny stickers" means, after "half of the star stickers are shiny"."""
    for part in facts.entries:
        if part.kind != "part" or (thing.head, thing.unit) != (part.thing.head, part.thing.unit):
            continue
        if thing.modifiers and thing.modifiers == part.thing.modifiers - part.tags[0].modifiers:
            return part.thing
    return None


def _kind_in_short(thing: Thing, known: list[Thing]) -> Thing | None:
    """After "short bamboo stalks", "long stalks" are bamboo too."""
    alike = [other.modifiers for other in known if other.head == thing.head]
    if not (thing.modifiers and thing.modifiers <= DESCRIPTIVE and alike) or not all(DESCRIPTIVE & m for m in alike):
        return None
    kinds = {modifiers - DESCRIPTIVE for modifiers in alike}
    return replace(thing, modifiers=thing.modifiers | kinds.pop()) if len(kinds) == 1 and all(kinds) else None


def _may_omit_unit(phrase: Phrase) -> bool:
    """As "some flour" and "half of the flour" do."""
    return phrase.amount not in ("number", "one") or bool(phrase.is_fraction and phrase.of and not phrase.unit)


def _with_unit(phrase: Phrase, thing: Thing, known: list[Thing], facts: Facts) -> Thing | None:
    """The thing in the unit that the story measures it in: "some flour" after "3 cups of flour"."""
    if last := _last_measured(thing, known):
        return Thing(unit=last.unit) if last.dimension == "time" else last
    noun = phrase if phrase.head else phrase.of
    unit = facts.units.get(thing.head) or facts.units.get("")
    is_stuff = noun and not noun.plural and thing.head not in DIMENSION_OF
    if is_stuff and unit and not thing.unit:
        return replace(thing, unit=unit)
    return Thing(unit=find_unit("minute")) if thing.head == "time" else None


def _last_measured(thing: Thing, known: list[Thing]) -> Thing | None:
    """The last measure of the noun, unless the story also counts it by the piece."""
    if not thing.head or thing.unit:
        return None
    if any(other.head == thing.head and not other.unit for other in known if not other.stuff):
        return None
    dimension = DIMENSION_OF.get(thing.head)
    measures = (other for other in reversed(known) if other.unit)
    return next((other for other in measures if other.head == thing.head or other.dimension == dimension), None)


def _may_omit_stuff(thing: Thing, frame: Frame) -> bool:
    """As "2 cups" does, though "2 dollars" and "2 hours" are complete."""
    is_bare = thing.unit is not None and not thing.head
    return is_bare and thing.dimension not in ("money", "time") and frame.kind != "travel"


def _with_stuff(thing: Thing, known: list[Thing], facts: Facts) -> Thing | None:
    """The only stuff that a bare measure can be of: "2 cups" after "3 cups of flour"."""
    stuffs = [other for other in known if other.dimension == thing.dimension]
    stuffs = stuffs or [other for other in known if _is_stuff(other, facts)]
    alike = {replace(other, unit=thing.unit) for other in stuffs}
    return alike.pop() if len(alike) == 1 else None


def _is_stuff(thing: Thing, facts: Facts) -> bool:
    if thing.unit or thing.stuff:
        return False
    return thing.head in nouns.listed("mass") or any(thing == entry.thing.stuff for entry in facts.entries)


def _refers_back(phrase: Phrase, frame: Frame, narrower: set[Thing], facts: Facts) -> bool:
    """Whether a general noun means the one kind named before: "she loses 4 marbles"."""
    earlier = [entry for entry in facts.entries if entry.thing in narrower]
    if "total" in frame.flags:
        return False
    if frame.kind == "hold" and facts.entries and all(entry.kind in LOSSES for entry in earlier):
        return False
    if phrase.direction or phrase.is_definite or (phrase.of and not phrase.head):
        return True
    again = any(entry.verb == frame.verb and entry.kind == "do" for entry in earlier)
    return again or frame.kind in REMOVALS or bool(frame.flags & {"now", "left"})
