"""Questions about a change "from ... to ...": "What is the percent increase?", "By how much does it rise?"."""

from dataclasses import replace

from mwpgen.checker.facts.things import Thing, in_unit
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions import narrowing
from mwpgen.checker.questions.question import PERCENT, Answer, asked_in
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import constant
from mwpgen.language.units import find_unit

ANOTHER_CHANGE = "The question is not about the change that the story gives."


def read(clause: Clause, refs: References) -> Answer | None:
    facts = refs.facts
    if facts.change is None:
        if _wants_percent(clause):
            raise Unreadable("I cannot tell what has changed.")
        return None
    said, before, after, thing = facts.change
    direction = _direction(clause)
    if not direction or said not in ("", direction) or facts.entries:
        raise Flawed(ANOTHER_CHANGE)
    narrowing.require_told(clause.within(), facts)
    if any(find_unit(phrase.head) for _, phrase in clause.phrases):
        raise Flawed(ANOTHER_CHANGE)
    gap = facts.note(after - before if direction == "rise" else before - after, thing, rule="gap")
    if _wants_percent(clause):
        facts.situation("percent-change")
        return lambda: gap / before * constant(100), PERCENT
    unit = _unit(asked_in(clause), thing)
    facts.situation("add-to" if direction == "rise" else "take-from")
    return lambda: in_unit(gap, thing, unit), unit


def _percent_noun(clause: Clause) -> Phrase | None:
    """The subject of "What is the percent increase?"."""
    return clause.subject if clause.subject and "percent" in clause.subject.modifiers else None


def _wants_percent(clause: Clause) -> bool:
    if _percent_noun(clause):
        return True
    return asked_in(clause).aspect == "percent" and bool(clause.classes & {"rise", "fall"})


def _direction(clause: Clause) -> str:
    """Whether the question is about a "rise" or a "fall", if either."""
    noun = _percent_noun(clause)
    classes = Clause(noun.head).classes if noun else clause.classes
    return next((kind for kind in ("rise", "fall") if kind in classes), "")


def _unit(asked: Phrase, changed: Thing) -> Thing:
    unit = replace(changed, unit=asked.unit) if asked.unit else changed
    if unit.dimension != changed.dimension or asked.head not in ("", changed.head):
        raise Flawed(ANOTHER_CHANGE)
    return unit
