"""What "each" ranges over."""

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.record import Value
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.facts.times import span_of
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.values import Values
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS
from mwpgen.equation import constant
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

UNCLEAR = 'I cannot tell what "each" refers to.'


def each_of(frame: Frame, refs: References, thing: Thing) -> tuple[Thing, Value | None]:
    """What there is so much `thing` for each of, and how many of those if `frame.per` says: "each of 4 boxes"."""
    marker = frame.per
    if marker is None:
        raise Unreadable(UNCLEAR)
    is_bare = not marker.head and not marker.unit
    whole = marker.of if is_bare else None
    if whole and whole.members:
        if any(one.plural or one.count > 1 or one.head in nouns.listed("collective") for one in whole.members):
            raise Unreadable('I cannot tell how many "each" takes in.')
        return Thing.named("person"), Value(constant(len(whole.members)))
    if whole and whole.amount == "number":
        per = refs.thing(whole)
        time = ledger.END if frame.clause.asked else refs.facts.time
        return per, Values(frame, refs, time).of(whole, per)
    points_back = bool(whole.pronoun) if whole else is_bare or marker.head == "one"
    return (_referred_to(frame, refs, thing) if points_back else _named(whole or marker, refs)), None


def _referred_to(frame: Frame, refs: References, thing: Thing) -> Thing:
    """What "each", "each one" or "each of them" means: the groups in the clause, or else what was counted before."""
    named = [refs.thing(phrase) for _, phrase in frame.groups]
    if named:
        return named[-1]
    counted = [
        e.thing for e in refs.facts.entries if e.thing != thing and not e.thing.unit and "article" not in e.flags
    ]
    if not counted:
        raise Unreadable(UNCLEAR)
    if frame.kind == "cost" and any(stock.each for stock in refs.facts.stocks):
        raise Unreadable(UNCLEAR)  # a price after "3 boxes of 4 pens" may be for a box or a pen
    heads = {other.head for other in counted}
    if len(set(counted)) > 1 and any(rate.per in counted for rate in refs.facts.rates):
        raise Unreadable(UNCLEAR)  # those counted before have had their own "each"
    if len(heads) == 1:
        return counted[-1] if len(set(counted)) == 1 else counted[-1].general()
    shared = frozenset.intersection(*(nouns.categories(head) for head in heads))
    if not shared:
        raise Unreadable(UNCLEAR)
    return Thing.named(min(shared))


def _named(phrase: Phrase, refs: References) -> Thing:
    """The noun of "each box". A period becomes its unit, and "each morning" means each day."""
    # "Each page of her album" is a page, where "each bag of the flour" is a kind of bag.
    is_part = phrase.of is not None and phrase.of.is_definite and phrase.head in NOUNS["sections"]
    per = refs.thing(phrase.copy(of=None) if is_part and phrase.of and not phrase.of.plural else phrase)
    is_daily = span_of(per) == 0 and per.head not in refs.facts.counted
    unit = find_unit("day" if is_daily else per.head)
    return Thing(unit=unit) if unit and not per.unit and not per.modifiers else per
