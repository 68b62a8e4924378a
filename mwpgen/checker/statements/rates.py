"""Amounts for each of something: "each box has 4 pens", "she reads 5 pages a day", "he gives 3 to each friend"."""

from mwpgen.checker.bookkeeping import effects, group_sizes, groups
from mwpgen.checker.facts.record import LOSSES, Entry, Facts, Move, Rate, Stock, Value
from mwpgen.checker.facts.things import Thing, in_unit, times
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.each import each_of
from mwpgen.checker.meaning.frames import Frame, is_money
from mwpgen.checker.statements import dealing
from mwpgen.checker.statements.amounts import AmountReader, group_situation
from mwpgen.checker.statements.recording import record
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.statement_words import MODALS, PREPOSITIONS

STATES = ("hold", "weigh")
DEALINGS = ("put", "share")


def read_rate(reader: AmountReader) -> None:
    frame, item = reader.frame, reader.item
    per, count = each_of(frame, reader.refs, reader.thing)
    thing = _thing_in_each(reader, per)
    if item.amount == "same" and _adds_nothing(reader, per, thing, count):
        return
    if item.amount not in ("number", "one", "same") or item.direction == "fewer":
        raise Unreadable(f"I cannot tell how many there are for each {per.words(False)}.")
    size = reader.values.of(item, thing, "rate", per)
    for word, phrase in frame.groups:
        count = _count_from(reader, word, phrase, per, count)
    if frame.contents and frame.kind != "hold":
        raise Unreadable('I cannot follow more than one "each" in a sentence.')
    kind = "cost" if frame.kind == "sell" and thing.is_money else frame.kind
    agent = None if frame.kind == "cost" else frame.agent
    rate = Rate(kind, frame.verb, per, thing, size, reader.time, reader.facts.sentence, agent, count)
    rate.flags, rate.tags = frame.flags | ({"article"} if item.amount == "one" else set()), tuple(frame.tags)
    _add(reader, rate)


def _thing_in_each(reader: AmountReader, per: Thing) -> Thing:
    """What the rate counts: pears, in "She has bags of pears. Each bag has 4"."""
    item, thing = reader.item, reader.thing
    if per.covers(thing) and not thing.unit and (item.head or not (per.stuff or thing.stuff)):
        raise Flawed(f"The story gives a number of {per.words()} for each {per.words(False)}.")
    if not (per.covers(thing) or (item.unit and not item.of)):
        return thing
    stuffs = [e.thing.stuff for e in reader.facts.entries if per.overlaps(e.thing) and e.thing.stuff]
    if len({stuff.head for stuff in stuffs}) > 1:
        raise Unreadable(f"I cannot tell which {per.words()} this is about.")
    stuff = stuffs[-1].general() if len(set(stuffs)) > 1 else next(iter(stuffs), per.stuff)
    return reader.contents_thing(item, stuff)


def _adds_nothing(reader: AmountReader, per: Thing, thing: Thing, count: Value | None) -> bool:
    """Whether "each has the same number" or "each costs the same" is already taken for granted."""
    has_size = any(known.overlaps(per) and of.overlaps(thing) for known, of in group_sizes.links(reader.facts))
    return (has_size and not count) or (is_money(reader.item) and reader.frame.kind == "cost")


def _count_from(reader: AmountReader, word: str, phrase: Phrase, per: Thing, count: Value | None) -> Value | None:
    """How many of `per` there are, after a phrase such as "for 3 days"."""
    counted = reader.refs.thing(phrase)
    if not counted.overlaps(per) or (phrase.amount == "number" and count):
        raise Unreadable(f'I cannot tell what "{word} {counted.words()}" has to do with each {per.words(False)}.')
    if phrase.amount != "number":
        return count
    value = reader.values.of(phrase, counted)
    return Value(lambda: in_unit(value(), counted, per))


def _add(reader: AmountReader, rate: Rate) -> None:
    facts = reader.facts
    facts.situation(group_situation(rate.per))
    if rate.kind == "cost":
        facts.priced = rate.per
    if rate.kind in STATES:
        _hold_in_each(reader, rate)
    else:
        facts.rates.append(rate)
        _repeat(reader, rate)
    if rate.count and rate.kind in (*STATES, *DEALINGS):
        dealing.add_held_groups(reader, rate.per, rate.count, regroup=rate.kind in DEALINGS)
    elif rate.count:
        dealing.add_span(reader, rate.per, rate.count, regroup=False)
    if not rate.thing.is_money:
        reader.focus(rate.thing)


def _inside(facts: Facts, per: Thing) -> Stock | None:
    """The stock that says what each of these holds."""
    found = [stock for stock in facts.stocks if stock.each and stock.each == per]
    found = found or [stock for stock in facts.stocks if stock.each and per.covers(stock.each)]
    if len(found) > 1:
        raise Unreadable(f"I cannot tell which {per.words()} this is about.")
    return found[0] if found else None


def _has_had(stock: Stock, thing: Thing) -> bool:
    return any(move.entry.thing.overlaps(thing) for move in stock.moves)


def _hold_in_each(reader: AmountReader, rate: Rate) -> None:
    """Read "each box has 4 pens"."""
    facts = reader.facts
    if any(tag.head == rate.per.head for tag in rate.tags):
        raise Unreadable(f"I cannot tell whether this is in each {rate.per.words(False)} or in one.")
    stock = _inside(facts, rate.per)
    if stock is None or (stock.each != rate.per and not _has_had(stock, rate.thing)):
        stock = Stock(None, each=rate.per)
        facts.stocks.append(stock)
    entry = reader.entry(rate.thing, rate.size, "hold")
    entry.agent = entry.place = None
    facts.setting += entry.tags
    stock.moves.append(Move(entry, 0))
    if contents := [*reader.frame.contents, *reader.item_contents]:
        reader.require_each_is(rate.thing)
        entry.inside = reader.fill(rate.thing, contents)


def _repeat(reader: AmountReader, rate: Rate) -> None:
    """Add the deed that a rate adds up to, or its effect on each group."""
    frame, facts = reader.frame, reader.facts
    if not _happens(frame, rate):
        if rate.count and rate.kind == "need":
            total = Value(lambda: times(groups.count_of(facts, rate), rate.size()))
            facts.entries.append(reader.entry(rate.thing, total, "goal"))
        return
    stock = _inside(facts, rate.per)
    if stock and _has_had(stock, rate.thing) and _changes_each(frame, rate):
        stock.moves.append(Move(reader.entry(rate.thing, rate.size), _sign(reader, rate, stock)))
        facts.rates.remove(rate)
    else:
        _add_total(reader, rate)


def _happens(frame: Frame, rate: Rate) -> bool:
    """Not so for "she can read 5 pages a day" or "each cake needs 2 eggs"."""
    if rate.kind in ("need", "cost") or frame.clause.modal in MODALS["able"]:
        return False
    return frame.clause.intent not in ("want", "need", "have") or rate.kind in DEALINGS


def _goes_into_each(frame: Frame, rate: Rate) -> bool:
    """As in "she puts 3 in each box" and "she gives each friend 3"."""
    return frame.per_word in (*PREPOSITIONS["into_each"], "object") and rate.kind in (*DEALINGS, "give")


def _comes_out_of_each(frame: Frame) -> bool:
    return frame.per_word in PREPOSITIONS["out_of_each"]


def _is_done_by_each(frame: Frame, rate: Rate) -> bool:
    """As in "each child eats 3"."""
    return frame.per_word == "subject" and not rate.per.unit


def _changes_each(frame: Frame, rate: Rate) -> bool:
    if _goes_into_each(frame, rate) or _comes_out_of_each(frame):
        return True
    return _is_done_by_each(frame, rate) and rate.kind != "do"


def _sign(reader: AmountReader, rate: Rate, stock: Stock) -> int:
    """How each group changes. After "she shares the pens", "each gets 3" only says how big a share is."""
    frame = reader.frame
    if _comes_out_of_each(frame) or (_is_done_by_each(frame, rate) and rate.kind in LOSSES):
        return -1
    is_extra = reader.item.direction or frame.verb == "add" or frame.flags & {"then", "also"}
    return 0 if stock.regroups and not is_extra else 1


def _add_total(reader: AmountReader, rate: Rate) -> None:
    """Record the rate as one deed, for all of the groups together."""
    frame, facts = reader.frame, reader.facts
    deals = _goes_into_each(frame, rate) and rate.kind != "give"
    collects = rate.kind in ("gather", "receive", "earn") and frame.per_word != "off"
    if (_comes_out_of_each(frame) and not collects) or (deals and reader.item.direction):
        raise Unreadable(f"I cannot tell how many {rate.thing.words()} each {rate.per.words(False)} had.")
    if deals and dealing.gives_size(reader, rate):
        dealing.add_contents(reader, rate)
        return
    if deals:
        _deal(reader, rate)
    total = Value(lambda: facts.note(times(groups.count_of(facts, rate), rate.size()), rate.thing))
    entry = reader.entry(rate.thing, total)
    entry.rate = rate
    if deals:
        entry.flags.add("regroup")
    if _is_done_by_each(frame, rate):
        _make_groups_the_agent(reader, rate, entry)
    frame.groups, frame.per = [], None
    record(reader, entry)


def _deal(reader: AmountReader, rate: Rate) -> None:
    """Deal the things out. "The same number in each of 4 boxes" shares all that there are."""
    if reader.item.amount == "same" and rate.count:
        rate.total = Value(lambda: reader.values.supply(rate.thing, reader.time))
        rate.size = Value(lambda: dealing.share(reader.facts, rate))
    dealing.deal(reader, rate)


def _make_groups_the_agent(reader: AmountReader, rate: Rate, entry: Entry) -> None:
    """In "each child eats 3" the children eat, and from what there is."""
    if entry.agent is None:
        entry.agent = reader.refs.entity(Phrase(head=rate.per.head, label=rate.per.words(), plural=True))
    uses_up = rate.kind in ("receive", "take", "consume")
    if uses_up and effects.stocks_with(reader.facts, rate.thing) and not reader.item.direction:
        entry.flags.add("partitive")
