"""Ratios: "3 red for every 2 blue", and "the ratio of red to blue is 3 to 2"."""

from mwpgen.checker.facts.record import Rate, Value
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.meaning.references import References
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Expr

UNCLEAR = "I cannot follow this ratio."

# One side of a ratio: so many of a thing.
Term = tuple[Thing, Expr | None]


def read_ratio(clause: Clause, refs: References) -> bool:
    facts, terms = refs.facts, _named_ratio(clause, refs) or _for_every(clause, refs)
    if terms is None:
        return False
    (thing, top), (per, bottom) = terms
    if top is None or bottom is None or thing.overlaps(per):
        raise Unreadable(UNCLEAR)
    size = facts.register(top, "rate", thing, per) / facts.register(bottom, "amount", per)
    facts.time += 1
    facts.rates.append(Rate("ratio", clause.verb, per, thing, Value(size), facts.time, facts.sentence))
    facts.situation("ratio")
    return True


def _named_ratio(clause: Clause, refs: References) -> tuple[Term, Term] | None:
    """The terms of "the ratio of red to blue is 3 to 2"."""
    first = clause.subject.of if clause.subject and clause.subject.head == "ratio" else None
    if first is None or clause.verb != "be" or len(clause.objects) != 1:
        return None
    ends = [phrase for word, phrase in clause.phrases if word == "to"]
    names = [phrase for phrase in ends if not phrase.is_counted]
    numbers = [clause.objects[0], *(phrase for phrase in ends if phrase.amount == "number")]
    if len(names) != 1 or len(numbers) != 2 or any(phrase.head for phrase in numbers):
        raise Unreadable(UNCLEAR)
    return (refs.thing(first), numbers[0].value), (refs.thing(names[0]), numbers[1].value)


def _for_every(clause: Clause, refs: References) -> tuple[Term, Term] | None:
    """The terms of "she has 3 red pens for every 2 blue pens"."""
    every = clause.find("for every")
    if every is None or not clause.objects or clause.objects[-1].amount != "number":
        return None
    item, relative = clause.objects[-1], every.relative
    agent = refs.subject(clause.subject) if clause.subject and clause.verb != "exist" else None
    if relative and (relative.subject is None or refs.entity(relative.subject) is not agent):
        raise Unreadable(UNCLEAR)
    return (refs.thing(item), item.value), (refs.thing(every), every.value)
