"""Refusing an amount that the answer rests on, and that a pupil could fairly take in another way."""

from mwpgen.checker.bookkeeping.group_sizes import links
from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.facts.times import is_when, span_of
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import VERBS
from mwpgen.language import nouns


def require_one_reading(facts: Facts, entry: Entry) -> None:
    if _may_compare(facts, entry):
        reason = 'I cannot tell whether this adds to the amount before, or compares with it. Write "another" or "than".'
        raise Unreadable(reason, entry.sentence)
    if _may_count_host(facts, entry):
        raise Unreadable("I cannot tell whether the one who brings the others is counted too.", entry.sentence)
    if "accompanied" in entry.flags and any(thing.overlaps(entry.thing) for link in links(facts) for thing in link):
        raise Unreadable("I cannot tell whether those who are with them are counted too.", entry.sentence)
    if _may_repeat(entry):
        reason = 'I cannot tell whether this is for each of these times or for all. Write "each" or "in all".'
        raise Unreadable(reason, entry.sentence)


def _may_compare(facts: Facts, entry: Entry) -> bool:
    """As in "5 pages on Monday and 3 more on Tuesday", where Tuesday's may be 3 or 8."""
    if "comparative" not in entry.flags:
        return False
    if "than" in facts.asks and any(map(is_when, entry.tags)):
        return True
    earlier = (other for other in facts.entries if other.time < entry.time and other.kind == entry.kind)
    return any(_are_rivals(facts, other, entry) for other in earlier if other.thing.is_like(entry.thing))


def _are_rivals(facts: Facts, earlier: Entry, entry: Entry) -> bool:
    """Whether two like amounts differ in their time, their owner or their kind, as the sides of a comparison do."""
    if entry.kind == "hold":
        return _holder(earlier) is not _holder(entry) or not earlier.thing.overlaps(entry.thing)
    if earlier.verb != entry.verb:
        return False
    times = [{tag for tag in each.tags if is_when(tag)} for each in (earlier, entry)]
    if all(times) and times[0] != times[1]:
        return True
    if "vague" in earlier.flags and earlier.tags and entry.tags and earlier.tags != entry.tags:
        return True
    changes_one_stock = any(stock.has_entry(earlier) and stock.has_entry(entry) for stock in facts.stocks)
    return earlier.agent is not entry.agent and not changes_one_stock


def _holder(entry: Entry) -> Entity | None:
    return entry.agent or entry.place


def _may_repeat(entry: Entry) -> bool:
    """As in "runs 2 miles on Monday and Tuesday" and "on Mondays"."""
    if entry.kind == "hold" or entry.is_total or entry.rate:
        return False
    times = [tag for tag in entry.tags if span_of(tag) is not None]
    plurals = [tag.label.lower()[:-1] for tag in entry.tags if tag.label.endswith("s")]
    return ("spans" in entry.flags and len(times) > 1) or any(span_of(Thing(noun)) is not None for noun in plurals)


def _may_count_host(facts: Facts, entry: Entry) -> bool:
    """As in "Ana takes 2 friends to the zoo. It costs $5 per person"."""
    if entry.agent is None or entry.verb not in VERBS["hosting"]:
        return False
    wider = nouns.categories(entry.thing.head)
    return "person" in wider and any(thing.head in wider for link in links(facts) for thing in link)
