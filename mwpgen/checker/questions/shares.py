"""Questions about equal shares: "How many are in each box?", "How many are left over?"."""

from mwpgen.checker.bookkeeping import group_sizes, groups, ledger, prices, supplies
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Facts, Rate, Value
from mwpgen.checker.facts.things import ONE, Thing, in_unit, over
from mwpgen.checker.meaning import occasions
from mwpgen.checker.meaning.each import each_of
from mwpgen.checker.questions.question import Question
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import SHARE_VERBS
from mwpgen.equation import Expr, Name, Number, Op, walk

# The kinds of rate that deal things out, and those after which each one has its share.
DEALING = ("share", "put", "give")
HAVING = (*DEALING, "hold", "receive")


def for_each(question: Question) -> Expr:
    """Answer "How many are in each box?" and "How much does each pen cost?"."""
    facts, frame, thing = question.facts, question.frame, question.thing
    per, count = each_of(frame, question.refs, thing)
    if count is not None:
        facts.given.append((per, count()))
    if _asks_for_price(question, per) and _has_price(facts, per):
        return prices.price_of(facts, per, thing)
    _require_fitting_rates(question, per)
    agent = None if frame.per_word == "subject" else frame.agent
    size = group_sizes.size_of(facts, per, thing, agent, time=ledger.START if "start" in facts.asks else ledger.END)
    if size is None:
        return _size_without_rate(question, per, count)
    if isinstance(size, Name):
        _require_clear_moment(question, per)
    if isinstance(size, Name) and not facts.equations:
        return _size_from_total(question, per, count) or size
    return size


def _require_clear_moment(question: Question, per: Thing) -> None:
    """After "She has 3 equal jars. She makes 9 more quarts", what is in each jar may or may not take in the 9."""
    if question.frame.kind != "hold" or "start" in question.facts.asks:
        return
    if question.clause.tense == "past" and "now" not in question.facts.asks:
        return
    held = [entry.time for entry in question.facts.entries if entry.kind == "hold" and per.overlaps(entry.thing)]
    changes = (entry for entry in question.entries() if entry.kind in GAINS | LOSSES and not entry.rate)
    if held and any(entry.time > min(held) and question.thing.overlaps(entry.thing) for entry in changes):
        raise Unreadable('I cannot tell whether this asks about before the change or after it. Add "at first".')


def _asks_for_price(question: Question, per: Thing) -> bool:
    """True of "How much does she pay for each pen?", but not of "... for each hour?"."""
    frame = question.frame
    pays_for = frame.kind == "pay" and frame.per_word in ("for", "per")
    return frame.kind == "cost" or (pays_for and question.thing.is_money and per.dimension != "time")


def _has_price(facts: Facts, goods: Thing) -> bool:
    """Whether the goods have a price, be it stated or unknown."""
    if prices.listed_prices(facts, goods):
        return True
    return any("unpriced" in entry.flags and goods.overlaps(entry.tags[-1]) for entry in facts.entries)


def _require_fitting_rates(question: Question, per: Thing) -> None:
    """What each one eats says nothing of what each one sells, or has."""
    frame, thing = question.frame, question.thing
    rates = [rate for rate in question.facts.rates if rate.per.overlaps(per) and rate.thing.overlaps(thing)]
    if not _verb_fits(question, rates):
        raise Flawed(f'The story does not say how many {thing.words()} each would "{frame.verb}".')
    is_of_deeds = any(rate.total is None and rate.kind not in HAVING for rate in rates)
    if question.asked.direction or (frame.kind == "hold" and is_of_deeds):
        raise Unreadable("I cannot tell what the question asks for.")


def _verb_fits(question: Question, rates: list[Rate]) -> bool:
    frame = question.frame
    verbs = {entry.verb for entry in question.entries()} | {rate.verb for rate in rates}
    if frame.verb in verbs or "take" in verbs:
        return True
    if frame.verb == "buy" and "sell" in verbs:
        return True
    if question.thing.is_money and frame.kind in ("pay", "cost"):
        return True
    if frame.kind == "give" and frame.per_word == "subject" and not question.thing.is_money:
        return False
    is_dealt = not rates or any(rate.kind in DEALING for rate in rates)
    return is_dealt and (frame.verb in SHARE_VERBS or frame.kind == "hold")


def _number_of(facts: Facts, per: Thing, count: Value | None) -> Expr | None:
    """The 4 of "each of the 4 boxes", or else the story's number of boxes."""
    number = count() if count else supplies.supply(facts, per, None)
    return number if number is None or per.unit else facts.note(number, per, rule="whole")


def _size_from_total(question: Question, per: Thing, count: Value | None) -> Expr | None:
    """The share, where the story says that each has some and gives one total."""
    facts = question.facts
    totals = [e for e in facts.entries if question.thing.covers(e.thing) and not e.rate and e.kind != "span"]
    if len(totals) != 1 or (number := _number_of(facts, per, count)) is None:
        return None
    facts.situation("equal-groups")
    return over(totals[0].value(), number)


def _size_without_rate(question: Question, per: Thing, count: Value | None) -> Expr:
    """The share, where no statement says "each"."""
    facts, thing = question.facts, question.thing
    packs = [entry for entry in facts.entries if _is_pack(entry, per, thing)]
    if packs and facts.equations:
        return ledger.worth(facts, packs[0], thing).size
    if not _is_even(question, per):
        raise Flawed(f"The story does not say that each {per.words(False)} has the same number of {thing.words()}.")
    number = _number_of(facts, per, count)
    if number is None:
        raise Flawed(f"The story does not say how many {per.words()} there are.")
    facts.situation("equal-groups")
    return over(question.supply(thing), number)


def _is_pack(entry: Entry, container: Thing, contents: Thing) -> bool:
    """True of "3 bags of pears"."""
    stuff = entry.thing.stuff
    return container.covers(entry.thing) and stuff is not None and contents.covers(stuff)


def _is_even(question: Question, per: Thing) -> bool:
    """Whether the shares may be taken to be equal."""
    if "even" in question.facts.asks or question.frame.flags & {"equal", "rate", "average"}:
        return True
    return any(occasions.has_tag(entry, per) for entry in question.entries())


def dealing(question: Question) -> Rate | None:
    """The sharing-out that leaves a remainder."""
    rates = [r for r in question.facts.rates if r.kind in ("share", "put") and question.thing.overlaps(r.thing)]
    if not rates:
        return _implied_dealing(question.facts, question.thing)
    return rates[0] if len(rates) == 1 and _leaves_remainder(rates[0]) else None


def _leaves_remainder(rate: Rate) -> bool:
    return "makes groups" in rate.flags or rate.total is not None


def _implied_dealing(facts: Facts, thing: Thing) -> Rate | None:
    """The filling of boxes that "A box holds 6 pens" implies, if the boxes are not counted."""
    containers = [per for per, of in group_sizes.links(facts) if thing.overlaps(of)]
    if len(containers) != 1 or any(ledger.holds(facts, entry, containers[0]) for entry in facts.entries):
        return None
    size = Value(lambda: group_sizes.size_of(facts, containers[0], thing) or ONE)
    return Rate("share", "put", containers[0], thing, size, ledger.END, 0, flags={"makes groups"})


def left_over(question: Question, rate: Rate) -> Expr:
    facts = question.facts
    if rate.total and any(entry.time > rate.time and entry.thing.overlaps(rate.thing) for entry in facts.entries):
        raise Unreadable("I cannot tell what is left over after this.")
    total = rate.total() if rate.total else question.supply(rate.thing, rate)
    facts.situation("remainder")
    divisor = rate.size() if "makes groups" in rate.flags else groups.count_of(facts, rate)
    if any(isinstance(node, Number) and node.at is not None and node in walk(total) for node in walk(divisor)):
        raise Unreadable(f"I cannot tell which {rate.thing.words()} are put into groups.")
    return in_unit(Op("mod", total, divisor), rate.thing, question.thing)
