"""Refusing measures that may not add up as they seem to: depths with heights, or the yards that someone mows."""

from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS, VERBS
from mwpgen.language import nouns
from mwpgen.language.units import find_unit


def require_clear(facts: Facts, asked: Thing) -> None:
    lengths = [entry for entry in facts.entries if entry.thing.dimension == "length"]
    if any("not upward" in entry.flags for entry in lengths) and (other := next(filter(_is_upward, lengths), None)):
        raise Unreadable("I cannot tell whether these distances go the same way.", other.sentence)
    for entry in facts.entries:
        is_converted = entry.thing.dimension == asked.dimension and entry.thing.unit != asked.unit
        if is_converted and _may_count_things(entry):
            reason = f"I cannot tell whether these {entry.thing.words()} are a measure. Say what they are of."
            raise Unreadable(reason, entry.sentence)


def _is_upward(entry: Entry) -> bool:
    """Whether the entry is a height or a change of height: a diver who rises is less deep."""
    if entry.kind in ("rise", "fall"):
        return entry.verb not in VERBS["resizing"]
    return "measure" in entry.flags and "not upward" not in entry.flags


def _may_count_things(entry: Entry) -> bool:
    """As in "mows 3 yards" and "has 3 cups"."""
    unit, agent = entry.thing.unit, entry.agent
    if unit is None or unit.name not in NOUNS["also_things"] or entry.thing.head or "measure" in entry.flags:
        return False
    return entry.kind in ("do", "gather", "buy") or (entry.kind == "hold" and agent is not None and not agent.is_place)


def require_labels_fit(labels: tuple[str, ...], asked: Thing) -> None:
    """An answer line such as "____ inches" must name what the answer is in."""
    counted = (asked.noun, *asked.words().lower().split(), *nouns.categories(asked.head))
    for label in labels:
        noun = nouns.singular(label)
        unit = find_unit(label) or find_unit(noun)
        if not (unit == asked.unit if unit and asked.unit else noun in counted or label in counted):
            raise Unreadable(f'The answer line says "{label}". Ask for that unit in the question.')
