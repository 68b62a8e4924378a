"""How much of a thing there is to work with, and how much more a goal needs."""

from collections.abc import Callable
from itertools import permutations

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.bookkeeping.matching import NOT_DEEDS, matching_deeds
from mwpgen.checker.facts import wording
from mwpgen.checker.facts.containment import holds, is_contents, is_sample, moves_of, sample_kind
from mwpgen.checker.facts.record import GAINS, Entry, Facts, Rate, Stock
from mwpgen.checker.facts.things import ONE, Entity, Thing, in_unit
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.ledger_words import listed
from mwpgen.checker.words.question_words import ANY_ACTIVITY
from mwpgen.equation import Expr
from mwpgen.language import nouns
from mwpgen.language.verbs import classes, inflect

ASKS_FOR_REST = frozenset({"rest", "left", "still", "more"})
WAGE_KINDS = ("earn", "make", "cost", "receive", "do")


def supply(
    facts: Facts, thing: Thing, who: Entity | None, time: float = ledger.END, skip: Rate | None = None
) -> Expr | None:
    """How much of `thing` is in play: what there is to share out, or the number that a rate applies to.

    `skip` is the rate that is being worked out, whose own deeds are left out.
    """
    earlier = [entry for entry in facts.entries if entry.time < time]
    entries = [entry for entry in earlier if _is_in_play(facts, entry, thing, skip)]
    if not entries:
        part = ledger.part_value(facts, thing, earlier)
        return part[0] if part else None
    if who and who.is_name and all(_is_anothers(entry, who) for entry in entries):
        raise Flawed(f"The story does not say how many {thing.words()} {wording.acts(who, 'have')}.")
    if any(entry.kind == "goal" for entry in entries):
        return _goal_supply(facts, entries, thing)
    entries = _narrowed_to(facts, entries, who)
    stocks = _supplying_stocks(facts, entries, thing, who)
    if not stocks:
        return _deed_supply(facts, entries, thing)
    done = [entry for entry in entries if entry.kind == "do"]
    if len(stocks) == 1 and done and facts.asks & ASKS_FOR_REST:
        return facts.note(_before_work(facts, stocks[0], thing, done, time) - ledger.deeds(facts, done, thing), thing)
    return facts.note(ledger.sum_of(_loose(facts, stock, thing, time, skip) for stock in stocks), thing)


def _is_in_play(facts: Facts, entry: Entry, thing: Thing, skip: Rate | None) -> bool:
    if not holds(facts, entry, thing) or entry.kind == "part" or is_contents(facts, entry):
        return False
    if "implied" in entry.flags and thing.is_money and entry.kind != "pay":
        return False
    if skip is None:
        return True
    is_its_regrouping = entry.time == skip.time and "regroup" in entry.flags
    return not (entry.rate is skip or is_its_regrouping or _repeats_with(entry, skip, thing))


def _repeats_with(entry: Entry, rate: Rate, thing: Thing) -> bool:
    """Whether the entry happens as often as `rate` applies, and that is not known yet."""
    if entry.rate is None or entry.rate.count is not None:
        return False
    return entry.rate.per.overlaps(rate.per) and rate.thing.overlaps(thing)


def _is_anothers(entry: Entry, who: Entity) -> bool:
    return entry.agent is not None and entry.agent.is_name and who not in (entry.agent, entry.other)


def _narrowed_to(facts: Facts, entries: list[Entry], who: Entity | None) -> list[Entry]:
    """The entries of `who`, unless everyone's entries bear on one stated stock."""
    own = [entry for entry in entries if who and who.includes(entry.agent)]
    if not own:
        return entries
    stocks = _stocks_with(facts, entries)
    return entries if len(stocks) == 1 and any(move.is_start for move in stocks[0].moves) else own


def _supplying_stocks(facts: Facts, entries: list[Entry], thing: Thing, who: Entity | None) -> list[Stock]:
    stocks = _stated_stocks(facts, entries, thing)
    stocks = [s for s in stocks if not (is_sample(facts, s) or _is_measure_of_groups(facts, s))] or stocks
    stocks = [stock for stock in stocks if who and who.includes(stock.holder)] or stocks
    if any(_may_take_in(outer, inner) for outer, inner in permutations(stocks, 2)):
        raise Unreadable(f"I cannot tell whether some of the {thing.words()} are counted twice.")
    return stocks


def _may_take_in(outer: Stock, inner: Stock) -> bool:
    """As in "There are 20 students. 12 girls are in the class"."""
    return outer.holder is None and any(
        wide.entry.thing.covers(narrow.entry.thing) and "more" not in narrow.entry.flags
        for wide in outer.moves
        for narrow in inner.moves
    )


def _is_measure_of_groups(facts: Facts, stock: Stock) -> bool:
    """Whether the stock only gives a size: "A table seats 8 guests", where the question is how many tables."""
    kind = sample_kind(facts, stock)
    if kind is None:
        return False
    is_asked = facts.asked is not None and bool(facts.asked.head) and kind.overlaps(facts.asked)
    is_capacity = any("capacity" in move.entry.flags for move in stock.moves)
    is_container = all(move.entry.verb == "hold" for move in stock.moves)
    return is_asked or is_capacity or (is_container and "over" in facts.asks)


def _stocks_with(facts: Facts, entries: list[Entry]) -> list[Stock]:
    return [stock for stock in facts.stocks if not stock.each and any(move.entry in entries for move in stock.moves)]


def _stated_stocks(facts: Facts, entries: list[Entry], thing: Thing) -> list[Stock]:
    return [s for s in _stocks_with(facts, entries) if any(move.is_start for move in moves_of(facts, s, thing))]


def _deed_supply(facts: Facts, entries: list[Entry], thing: Thing) -> Expr:
    """The amount that is in no stock: "walks for 3 hours"."""
    first = entries[0]
    if len({(entry.kind, entry.verb) for entry in entries}) > 1:
        raise Unreadable(f"I cannot tell which {thing.words()} this is about.")
    if thing.dimension == "time" and first.kind == "do" and not _keeps_pace(facts, first.verb, thing):
        raise Unreadable(f"I cannot tell whether the rate holds while {inflect(first.verb, 'ing')}.", first.sentence)
    _require_same_trip(facts, entries, thing)
    return _sum_in(_told_once(entries), thing) if first.kind == "span" else ledger.deeds(facts, entries, thing)


def _told_once(spans: list[Entry]) -> list[Entry]:
    """The 4 of "4 friends buy a pizza and a salad" goes with both, and counts once."""
    return list({span if span.value() == ONE else span.value(): span for span in spans}.values())


def _keeps_pace(facts: Facts, verb: str, time: Thing) -> bool:
    """Whether the story's rates for `time` hold during `verb`: a wage does while working, but not while resting."""
    rates = [rate for rate in facts.rates if rate.per.overlaps(time)]
    paced = {rate.verb for rate in rates}
    if not paced or verb in paced:
        return True
    if verb == "work" and any(rate.kind in WAGE_KINDS for rate in rates):
        return True
    verbs = {verb, *paced}
    return bool(verbs & listed("moving")) and all("travel" in classes().get(each, ()) for each in verbs)


def _require_same_trip(facts: Facts, entries: list[Entry], thing: Thing) -> None:
    """A rate for walking does not hold for miles that are run, nor one "on the highway" for those "in the city"."""
    rates = [r for r in facts.rates if r.kind == "travel" and (r.thing.overlaps(thing) or r.per.overlaps(thing))]
    for entry in entries:
        is_trip = entry.kind in ("travel", "do") and not entry.rate
        own = [rate for rate in rates if rate.agent is entry.agent]
        if is_trip and own and not any(_is_same_trip(rate, entry) for rate in own):
            raise Unreadable("I cannot tell whether the rate holds for this trip.", entry.sentence)


def _is_same_trip(rate: Rate, entry: Entry) -> bool:
    if rate.verb != entry.verb and not {rate.verb, entry.verb} & ANY_ACTIVITY:
        return False
    vehicles = [{tag for tag in tags if "vehicle" in nouns.categories(tag.head)} for tags in (rate.tags, entry.tags)]
    if all(vehicles) and vehicles[0] != vehicles[1]:
        return False
    are_placed = all(flags & {"located", "upon"} for flags in (rate.flags, entry.flags))
    places = set(rate.tags) - vehicles[0]
    return not (are_placed and places) or any(tag.overlaps(own) for tag in places for own in entry.tags)


def _sum_in(entries: list[Entry], thing: Thing) -> Expr:
    return ledger.sum_of(in_unit(entry.value(), entry.thing, thing) for entry in entries)


def _loose(facts: Facts, stock: Stock, thing: Thing, time: float, skip: Rate | None) -> Expr:
    """The balance, leaving out the very deed whose number of repeats is being worked out."""

    def is_own(entry: Entry) -> bool:
        if skip is None:
            return False
        return (entry.time == skip.time and entry.kind == "fill") or _repeats_with(entry, skip, thing)

    return ledger.balance(facts, _without(stock, is_own), thing, time, left=True)


def _without(stock: Stock, is_dropped: Callable[[Entry], bool]) -> Stock:
    moves = [move for move in stock.moves if not is_dropped(move.entry)]
    doubts = [entry for entry in stock.doubts if not is_dropped(entry)]
    return Stock(stock.holder, stock.is_place, None, moves, doubts, stock.unknown_starts)


def _before_work(facts: Facts, stock: Stock, thing: Thing, done: list[Entry], time: float) -> Expr:
    """The balance, where work such as "reads 5 of the books" is known not to change it."""
    doubts = [entry for entry in stock.doubts if entry not in done]
    clear = Stock(stock.holder, stock.is_place, None, stock.moves, doubts, stock.unknown_starts)
    return ledger.balance(facts, clear, thing, time, left=True)


def _goal_supply(facts: Facts, entries: list[Entry], thing: Thing) -> Expr:
    goals = [entry for entry in entries if entry.kind == "goal"]
    if goals == entries:
        return _sum_in(goals, thing)
    if not facts.asks & ASKS_FOR_REST:
        raise Unreadable(f"I cannot tell whether the question is about all the {thing.words()} or the rest.")
    return shortfall(facts, thing, _person(goals[0]), "")


def _person(entry: Entry) -> Entity | None:
    agent = entry.agent
    return agent if agent and (agent.is_name or agent.pronoun) else None


def shortfall(
    facts: Facts, thing: Thing, who: Entity | None, verb: str, target: Expr | None = None, skip: Rate | None = None
) -> Expr:
    """How much more is needed to reach a goal: the story's own, or `target`."""
    entries = [entry for entry in facts.entries if holds(facts, entry, thing) and not is_contents(facts, entry)]
    entries = [entry for entry in entries if not (skip and entry.rate is skip)]
    goals = [entry for entry in entries if entry.kind == "goal"]
    if who and any(person and not who.includes(person) for person in map(_person, goals)):
        raise Flawed(f"The story does not say how many {thing.words()} {wording.acts(who, 'need')}.")
    verb = _goal_verb(goals, verb)
    done = [entry for entry in matching_deeds(facts, verb, who, None, thing) if entry in entries] if verb else []
    stocks = _stated_stocks(facts, entries, thing)
    if target is None and goals:
        target = ledger.added(facts, goals, thing)
    elif target is None and _works_through(stocks, done):
        target, stocks = _before_work(facts, stocks[0], thing, done, ledger.END), []
    elif target is None or goals:
        raise Flawed(f"The story does not say how many {thing.words()} are needed.")
    own = [stock for stock in stocks if who is None or who.includes(stock.holder)]
    if len(own) == 1 and _builds_stock(verb, done):
        if verb and not done and verb not in listed("amassing") and verb in (goal.verb for goal in goals):
            raise Unreadable(f'I cannot tell whether those already there count towards what is to "{verb}".')
        progress = _loose(facts, own[0], thing, ledger.END, skip)
    else:
        progress = ledger.deeds(facts, done or _only_work(entries, verb, thing), thing)
    facts.situation("add-to")
    return facts.note(target - progress, thing, f"more {thing.words()} needed", "gap")


def _goal_verb(goals: list[Entry], asked: str) -> str:
    """The deed that counts towards the goals: the question's, or else their own. Empty if neither names one."""
    verbs = [goal.verb for goal in goals if goal.verb not in listed("wanting")]
    if asked not in ("", "do") and any(verb != asked for verb in verbs):
        raise Unreadable(f'I cannot tell whether "{asked}" is what the story said must be done.')
    return asked or next(iter(verbs), "")


def _works_through(stocks: list[Stock], done: list[Entry]) -> bool:
    """Whether the one stock is itself the goal: "Bo has 9 books. He has read 4"."""
    if len(stocks) != 1 or not done or any(entry.kind not in ("do", "put") for entry in done):
        return False
    return not any(move.sign for move in stocks[0].moves if move.entry in done)


def _builds_stock(verb: str, done: list[Entry]) -> bool:
    """Whether progress is what one has, rather than what one has done."""
    if done:
        return all(entry.kind in GAINS for entry in done)
    return not verb or bool(classes().get(verb, frozenset()) & GAINS)


def _only_work(entries: list[Entry], verb: str, thing: Thing) -> list[Entry]:
    """The story's one kind of work, for a goal that names no deed."""
    acts = [entry for entry in entries if entry.kind not in NOT_DEEDS]
    if verb or len({entry.verb for entry in acts}) != 1 or acts[0].kind not in ("do", "put"):
        raise Flawed(f"The story does not say how many {thing.words()} there are so far.")
    return acts
