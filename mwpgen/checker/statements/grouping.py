"""Amounts in groups: "24 pens in 4 boxes", "she puts the rest into bags of 6", "100 miles in 2 hours"."""

from dataclasses import replace

from mwpgen.checker.bookkeeping import effects, group_sizes, ledger
from mwpgen.checker.facts.record import Entry, Facts, Move, Rate, Stock, Value
from mwpgen.checker.facts.things import ONE, Thing, in_unit
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.statements import dealing
from mwpgen.checker.statements.amounts import TO_EACH_OR_ALL, AmountReader
from mwpgen.checker.statements.recording import record
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.statement_words import NOUNS, PREPOSITIONS, VERBS
from mwpgen.equation import Expr, Number
from mwpgen.language import nouns

UNRELATED = "I cannot tell which of these numbers belong together."
# Dealing with a verb of these kinds is still that deed: "she sells 12 pens in 3 equal lots" is a sale.
KEPT_KINDS = ("hold", "give", "sell", "put", "buy", "make", "gather")


def read_groups(reader: AmountReader) -> None:
    frame, facts = reader.frame, reader.facts
    if len(frame.groups) > 1:
        raise Unreadable(UNRELATED)
    word, phrase = frame.groups[0]
    per, count = _groups(reader, phrase)
    if reader.thing.dimension == "time" and word in ("subject", "to") and _may_work_together(per):
        raise Unreadable(f"I cannot tell whether more {per.words()} take more time or less.")
    if _may_be_repeats(frame, word, per):
        raise Unreadable('I cannot tell whether this is for each time or for all. Write "each time".')
    if word == "subject" and (frame.kind == "travel" or frame.verb in VERBS["sharing_in"]):
        raise Unreadable("I cannot tell whether each of them does that many, or all of them together.")
    sizes = _sizes(frame, phrase)
    reader.require_each_is(per)
    deals = _deals(frame, reader.item, word)
    total = None if _is_vague(reader.item) else reader.values.of(reader.item, reader.thing)
    if len(sizes) > 1 or (not deals and (sizes or not count)):
        raise Unreadable(UNRELATED)
    if count and not total and not sizes:
        _add_groups_of_unknown_size(reader, per, count, deals)
        return
    kind = "share" if deals else frame.kind
    rate = Rate(kind, frame.verb, per, reader.thing, Value(ONE), reader.time, facts.sentence, frame.agent, count, total)
    rate.flags = set(frame.flags)
    rate.size = _stated_size(reader, rate, sizes[0]) if sizes else _unstated_size(reader, rate)
    if total:
        _add_rate(reader, rate, deals)
        _add_deed(reader, rate, total, deals)
    else:
        _add_without_total(reader, rate)


def _groups(reader: AmountReader, phrase: Phrase) -> tuple[Thing, Value | None]:
    """What the groups are, and how many if the phrase says. The 1 of "in 1 hour" is only a label."""
    facts, per = reader.facts, reader.refs.thing(phrase)
    if per.general() == reader.thing.general() and not per.unit:
        raise Unreadable(f"I cannot tell how these two numbers of {per.words()} are related.")
    if phrase.amount != "number":
        return per, None
    count = reader.values.of(phrase, per)
    number = count()
    if isinstance(number, Number) and number.value == 1 and number.at is not None:
        facts.labels.add(facts.quantities.pop(number.at).at)
        return per, Value(ONE)
    return per, count


def _may_be_repeats(frame: Frame, word: str, group: Thing) -> bool:
    """As in "loses 5 points 3 times", "swims 5 laps on 3 days" and "runs 5 miles for 3 days"."""
    if group.unit is None:
        return group.head == "time"
    is_daily = word == "on" or (word == "for" and frame.kind in ("travel", "do", "lose"))
    return is_daily and group.unit.name in ("day", "week")


def _may_work_together(group: Thing) -> bool:
    """Twice the workers take half the time, where twice the laps take double."""
    is_alive = bool({group.head, *nouns.categories(group.head)} & {"person", "animal"})
    return is_alive or group.head in NOUNS["workers"] or (not group.unit and group.head.endswith(("er", "or")))


def _sizes(frame: Frame, phrase: Phrase) -> list[Phrase]:
    """The phrases that say how big a group is: "with 6 in each", "bags of 6"."""
    sizes = [*frame.contents, *([phrase.of] if phrase.of and phrase.of.amount == "number" else [])]
    return [size for size in sizes if size.amount != "same"]


def _is_everything(item: Phrase) -> bool:
    return item.amount in ("rest", "all") or item.is_definite


def _is_vague(item: Phrase) -> bool:
    return item.amount == "some" or not (item.is_counted or _is_everything(item))


def _deals(frame: Frame, item: Phrase, word: str) -> bool:
    """Whether the things are divided among the groups, which "100 miles in 2 hours" are not."""
    is_equal = "equal" in frame.flags
    if word == "to" and frame.kind in ("give", "sell"):
        if not (_is_everything(item) or is_equal):
            raise Unreadable(TO_EACH_OR_ALL)
        return True
    divides = frame.kind in ("put", "share", "fill", "hold") or frame.verb == "cut"
    return divides or is_equal or word in PREPOSITIONS["dividing"]


def _add_groups_of_unknown_size(reader: AmountReader, per: Thing, count: Value, deals: bool) -> None:
    """Read "she has pens in 4 boxes" as "she has 4 boxes of pens"."""
    if not deals:
        raise Unreadable(f"I cannot tell how many {reader.thing.words()} this is.")
    _add_entry(reader.facts, reader.held_by_agent(replace(per, stuff=reader.thing), count))
    reader.focus(reader.thing)


def _stated_size(reader: AmountReader, rate: Rate, phrase: Phrase) -> Value:
    """The 6 of "into bags of 6"."""
    thing, count = reader.contents_thing(phrase, reader.thing), rate.count
    if not thing.overlaps(reader.thing):
        raise Unreadable(f"I cannot tell what {thing.words()} have to do with {reader.thing.words()}.")
    size = reader.values.of(phrase, thing, "rate", rate.per)
    if count and rate.total:
        reader.facts.claim(rate.total, lambda: count() * rate.size())
    return Value(lambda: in_unit(size(), thing, reader.thing))


def _unstated_size(reader: AmountReader, rate: Rate) -> Value:
    """An equal share if the groups are counted, and otherwise what a later sentence says."""
    facts = reader.facts
    if rate.count or any(ledger.holds(facts, entry, rate.per) for entry in facts.entries):
        return Value(lambda: dealing.share(facts, rate))
    reader.focus(reader.thing)
    rate.flags.add("size to come")
    return Value(lambda: _later_size(facts, rate))


def _later_size(facts: Facts, rate: Rate) -> Expr:
    size = group_sizes.size_of(facts, rate.per, rate.thing, skip=rate)
    if size is None:
        raise Flawed(f"The story does not say how many {rate.thing.words()} go in each {rate.per.words(False)}.")
    return size


def _add_without_total(reader: AmountReader, rate: Rate) -> None:
    """Read "she puts pens in 4 boxes of 6" or "she puts pens in boxes of 6"."""
    facts = reader.facts
    if rate.count:
        entry = reader.held_by_agent(rate.per, rate.count)
        contents = Move(reader.holding(rate.thing, rate.size), 0)
        entry.inside = Stock(None, each=rate.per, bound=True, moves=[contents])
        facts.stocks.append(entry.inside)
        _add_entry(facts, entry)
    elif "size to come" not in rate.flags:
        facts.rates.append(rate)
        dealing.deal(reader, rate)


def _add_entry(facts: Facts, entry: Entry) -> None:
    facts.entries.append(entry)
    effects.apply(facts, entry, None)


def _add_rate(reader: AmountReader, rate: Rate, deals: bool) -> None:
    """Add the rate and its groups."""
    reader.facts.rates.append(rate)
    if deals and "size to come" in rate.flags:
        dealing.add_made_groups(reader, rate)
    elif deals:
        dealing.deal(reader, rate)
    if rate.count:
        add_groups = dealing.add_held_groups if deals else dealing.add_span
        add_groups(reader, rate.per, rate.count, regroup=True)


def _add_deed(reader: AmountReader, rate: Rate, total: Value, deals: bool) -> None:
    """Record what is done with the total. A price, or "the pens are in 4 boxes", does nothing with it."""
    frame = reader.frame
    if frame.kind == "cost":
        reader.facts.priced = rate.per
        return
    if _is_everything(reader.item) and frame.kind in ("hold", "fill"):
        return
    entry = reader.entry(reader.thing, total, "share" if deals and frame.kind not in KEPT_KINDS else frame.kind)
    if entry.kind in ("put", "share"):
        entry.flags.add("regroup")
    frame.contents, frame.contents_per = [], None
    record(reader, entry)
