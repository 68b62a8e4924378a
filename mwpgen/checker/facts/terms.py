"""Building sums the way a pupil would write them."""

from collections.abc import Iterable
from dataclasses import dataclass

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import ONE, Thing, times
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Call, Expr


@dataclass(frozen=True)
class Term:
    """`count` times `size`. `of` is the container that is counted, if there is one."""

    count: Expr
    size: Expr = ONE
    of: Thing | None = None


# A sign of +1 or -1, a term, and the sentence that it comes from.
Signed = tuple[int, Term, int]


def sum_of(values: Iterable[Expr]) -> Expr:
    first, *rest = values
    for value in rest:
        first = first + value
    return first


def running_total(facts: Facts, terms: list[Signed], thing: Thing, label: str = "") -> Expr:
    """Add signed terms in order, noting each total on the way so that none can be impossible."""
    total: Expr | None = None
    for sign, term, sentence in _with_counts_added(facts, terms):
        value = times(term.count, term.size)
        if term.of:
            facts.note(value, thing, sentence=sentence)
        total = facts.note(_add(total, sign, value), thing, label, sentence=sentence)
    if total is None:
        raise Unreadable(f"I cannot tell how many {thing.words()} there are at this point.")
    return total


def _with_counts_added(facts: Facts, terms: list[Signed]) -> list[Signed]:
    """Join the leading terms of one size: 8 boxes of 6 less 2 boxes of 6 is (8 - 2) boxes of 6."""
    if not terms:
        return []
    first, *rest = terms
    while rest and first[0] > 0:
        sign, term, sentence = rest[0]
        if not term.of or term.size != first[1].size:
            break
        count = facts.note(_add(first[1].count, sign, term.count), term.of.general(), sentence=sentence)
        first, rest = (1, Term(count, term.size, term.of), sentence), rest[1:]
    return [first, *rest]


def _add(total: Expr | None, sign: int, value: Expr) -> Expr:
    if total is None:
        return value if sign > 0 else Call("neg", value)
    return total + value if sign > 0 else total - value
