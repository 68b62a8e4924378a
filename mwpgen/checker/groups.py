"""Equal groups and rates: how many groups there are, how big each is, and converting by a rate."""

from mwpgen.checker import ledger
from mwpgen.checker.facts import GAINS, Entry, Facts, Rate, Stock
from mwpgen.checker.things import Entity, Thing, in_unit, over, times
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Call, Expr
from mwpgen.language.verbs import classes

MAX_HOPS = 3


def supply(
    facts: Facts, thing: Thing, who: Entity | None, time: float = ledger.END, skip: Rate | None = None
) -> Expr | None:
    """How much of `thing` is in play: what there is to share out, or the number that a rate applies to."""
    entries = [
        entry
        for entry in facts.entries
        if entry.time < time and ledger.holds(facts, entry, thing) and entry.kind != "part"
        if not (skip and (entry.rate is skip or (entry.time == skip.time and "regroup" in entry.flags)))
        if not (
            entry.rate
            and entry.rate.count is None
            and skip
            and entry.rate.per.overlaps(skip.per)
            and skip.thing.overlaps(thing)
        )
        if "implied" not in entry.flags or not thing.is_money or entry.kind == "pay"
        if not any(stock.each and any(move.entry is entry for move in stock.moves) for stock in facts.stocks)
    ]
    if not entries:
        part = ledger.part_value(facts, thing, [entry for entry in facts.entries if entry.time < time])
        return part[0] if part else None
    if who and who.is_name and all(e.agent and e.agent.is_name and who not in (e.agent, e.other) for e in entries):
        raise Flawed(f"The story does not say how many {thing.words()} {who.label} has.")
    has_goal = any(entry.kind == "goal" for entry in entries)
    if (
        not has_goal
        and len({entry.agent for entry in entries}) > 1
        and any(who and who.includes(entry.agent) for entry in entries)
    ):
        stocks = _stocks_with(facts, entries)
        if len(stocks) != 1 or not any(move.sign == 0 or move.fresh for move in stocks[0].moves):
            entries = [entry for entry in entries if who and who.includes(entry.agent)]
    goals = [entry for entry in entries if entry.kind == "goal"]
    if goals:
        return _goal_supply(facts, goals, entries, thing)
    stocks = [stock for stock in _stocks_with(facts, entries) if _is_stated(facts, stock, thing)]
    stocks = [stock for stock in stocks if not ledger.is_sample(facts, stock)] or stocks
    if who and (own := [stock for stock in stocks if who.includes(stock.holder)]):
        stocks = own
    done = [entry for entry in entries if entry.kind == "do"]
    if len(stocks) == 1 and done and facts.asks & {"rest", "left", "still", "more"}:
        return facts.note(
            _without_doubts(facts, stocks[0], thing, done, time) - ledger.deeds(facts, done, thing), thing
        )
    if stocks:
        return facts.note(ledger.sum_of(_loose(facts, stock, thing, time, skip) for stock in stocks), thing)
    if len({entry.kind for entry in entries}) > 1 or len({entry.verb for entry in entries}) > 1:
        raise Unreadable(f"I cannot tell which {thing.words()} this is about.")
    paced = {rate.verb for rate in facts.rates if rate.per.overlaps(thing)}
    if thing.dimension == "time" and entries[0].kind == "do" and paced and entries[0].verb not in paced:
        earns = entries[0].verb == "work" and any(
            rate.per.overlaps(thing) and rate.kind in ("earn", "make", "cost", "receive", "do") for rate in facts.rates
        )
        moves = all("travel" in classes().get(verb, ()) for verb in (entries[0].verb, *paced)) and {
            entries[0].verb,
            *paced,
        } & {"travel", "go", "move"}
        if not (earns or moves):
            raise Unreadable(
                f'I cannot tell whether the rate holds while one would "{entries[0].verb}".', entries[0].sentence
            )
    if entries[0].kind == "span":
        return ledger.sum_of(in_unit(entry.value(), entry.thing, thing) for entry in entries)
    return ledger.deeds(facts, entries, thing)


def _loose(facts: Facts, stock: Stock, thing: Thing, time: float, skip: Rate | None) -> Expr:
    """The balance, leaving out the very deed whose number of repeats is being worked out."""

    def is_own(entry: Entry) -> bool:
        return bool(skip and entry.time == skip.time and entry.kind == "fill") or bool(
            skip
            and entry.rate
            and entry.rate.count is None
            and entry.rate.per.overlaps(skip.per)
            and skip.thing.overlaps(thing)
        )

    if any(is_own(move.entry) for move in stock.moves) or any(map(is_own, stock.doubts)):
        moves = [move for move in stock.moves if not is_own(move.entry)]
        doubts = [entry for entry in stock.doubts if not is_own(entry)]
        stock = Stock(stock.holder, stock.is_place, None, moves, doubts, stock.unknown_starts)
    return ledger.balance(facts, stock, thing, time, left=True)


def _without_doubts(facts: Facts, stock: Stock, thing: Thing, done: list[Entry], time: float) -> Expr:
    doubts = [entry for entry in stock.doubts if entry not in done]
    clear = Stock(stock.holder, stock.is_place, None, stock.moves, doubts, stock.unknown_starts)
    return ledger.balance(facts, clear, thing, time, left=True)


def _goal_supply(facts: Facts, goals: list[Entry], entries: list[Entry], thing: Thing) -> Expr:
    others = [entry for entry in entries if entry.kind != "goal"]
    if not others:
        return ledger.sum_of(in_unit(goal.value(), goal.thing, thing) for goal in goals)
    if not facts.asks & {"rest", "left", "still", "more"}:
        raise Unreadable(f"I cannot tell whether the question is about all the {thing.words()} or the rest.")
    agent = goals[0].agent
    return shortfall(facts, thing, agent if agent and (agent.is_name or agent.pronoun) else None, "")


def _stocks_with(facts: Facts, entries: list[Entry]) -> list[Stock]:
    return [stock for stock in facts.stocks if not stock.each and any(move.entry in entries for move in stock.moves)]


def _is_stated(facts: Facts, stock: Stock, thing: Thing) -> bool:
    moves = [move for move in stock.moves if ledger.holds(facts, move.entry, thing)]
    return any(move.sign == 0 or move.fresh for move in moves)


def shortfall(
    facts: Facts, thing: Thing, who: Entity | None, verb: str, target: Expr | None = None, skip: Rate | None = None
) -> Expr:
    """How much more is needed to reach a goal: the story's own, or `target`."""
    entries = [entry for entry in facts.entries if ledger.holds(facts, entry, thing) and not _is_inside(facts, entry)]
    entries = [entry for entry in entries if not (skip and entry.rate is skip)]
    goals = [entry for entry in entries if entry.kind == "goal"]
    if who and any(
        goal.agent
        and not who.includes(goal.agent)
        and goal.agent is not who
        and (goal.agent.is_name or goal.agent.pronoun)
        for goal in goals
    ):
        raise Flawed(f"The story does not say how many {thing.words()} {who.label} needs.")
    if verb not in ("", "do") and goals and any(goal.verb not in (verb, "need", "have") for goal in goals):
        raise Unreadable(f'I cannot tell whether "{verb}" is what the story said must be done.')
    verb = verb or next((goal.verb for goal in goals if goal.verb not in ("need", "have")), "")
    done = [e for e in ledger.matching_deeds(facts, verb, who, None, thing) if e in entries] if verb else []
    stocks = [stock for stock in _stocks_with(facts, entries) if _is_stated(facts, stock, thing)]
    if target is None and goals:
        target = ledger.running_total(facts, [(1, ledger.worth(facts, g, thing), g.sentence) for g in goals], thing, "")
    elif (
        target is None
        and len(stocks) == 1
        and done
        and all(entry.kind in ("do", "put") for entry in done)
        and not any(m.sign for m in stocks[0].moves if m.entry in done)
    ):
        target, stocks = _without_doubts(facts, stocks[0], thing, done, ledger.END), []
    elif target is None or goals:
        raise Flawed(f"The story does not say how many {thing.words()} are needed.")
    own = [stock for stock in stocks if who is None or who.includes(stock.holder)]
    keeps = all(entry.kind in GAINS for entry in done)
    if len(own) == 1 and keeps and (not verb or done or _is_gain(verb)):
        progress = _loose(facts, own[0], thing, ledger.END, skip)
    elif done:
        progress = ledger.deeds(facts, done, thing)
    else:
        acts = [entry for entry in entries if entry.kind not in ledger.NOT_DEEDS]
        if verb or not acts or len({entry.verb for entry in acts}) > 1 or acts[0].kind not in ("do", "put"):
            raise Flawed(f"The story does not say how many {thing.words()} there are so far.")
        progress = ledger.deeds(facts, acts, thing)
    facts.situation("add-to")
    return facts.note(target - progress, thing, f"more {thing.words()} needed", "gap")


def _is_gain(verb: str) -> bool:
    return bool(classes().get(verb, frozenset()) & GAINS)


def _is_inside(facts: Facts, entry: Entry) -> bool:
    return any(stock.each and any(move.entry is entry for move in stock.moves) for stock in facts.stocks)


def count_of(facts: Facts, rate: Rate) -> Expr:
    """How many times a rate applies."""
    if rate.count:
        return rate.count()
    for thing, value in facts.given:
        if (converted := convert(facts, value, thing, rate.per, skip=rate, forward_only=True)) is not None:
            if any(ledger.span_of(tag) for tag in rate.tags):
                raise Unreadable("I cannot tell how many of these times the rate holds for.", rate.sentence)
            facts.asks.add("given used")
            return converted
    if (known := supply(facts, rate.per, rate.agent, skip=rate)) is not None:
        return known
    for other in facts.rates:
        if other is not rate and other.per == rate.per and other.unknown_count:
            return other.unknown_count
    rate.unknown_count = facts.unknown(f"how many {rate.per.words()} there are")
    return facts.note(rate.unknown_count, rate.per, rule="count")


def divide(facts: Facts, total: Expr, size: Expr, per: Thing) -> Expr:
    """How many groups of `size` there are in `total`, rounded as the question asks."""
    facts.situation("equal-groups")
    quotient = over(total, size)
    if not per.unit or per.unit.name in ("day", "week", "month"):
        for mode, function in (("up", "ceil"), ("down", "floor")):
            if mode in facts.asks and not (per.unit and "whole" not in facts.asks):
                return facts.note(Call(function, quotient), per, rule="count")
    return facts.note(quotient, per, rule="count")


def size_of(
    facts: Facts,
    per: Thing,
    thing: Thing,
    who: Entity | None = None,
    skip: Rate | None = None,
    time: float = ledger.END,
    verb: str = "",
) -> Expr | None:
    """How much of `thing` there is for each `per`, where the story gives that as a rate."""
    stocks = [
        stock
        for stock in facts.stocks
        if stock.each and stock.each.overlaps(per) and any(ledger.holds(facts, m.entry, thing) for m in stock.moves)
    ]
    if len(stocks) > 1:
        stocks = [stock for stock in stocks if stock.each == per] or stocks
    if len(stocks) > 1:
        raise Unreadable(f"I cannot tell which {per.words()} this is about.")
    if stocks and stocks[0].each:
        return _per_unit(ledger.balance(facts, stocks[0], thing, time, left=True), stocks[0].each, per)
    rates = [rate for rate in facts.rates if rate is not skip and rate.per.overlaps(per) and thing.overlaps(rate.thing)]
    if len(rates) > 1:
        rates = [rate for rate in rates if rate.per == per] or rates
    if len({rate.verb for rate in rates}) > 1 and verb:
        rates = [rate for rate in rates if rate.verb == verb] or rates
    if who and any(rate.agent for rate in rates):
        mine = [rate for rate in rates if rate.agent is None or who.includes(rate.agent) or rate.agent.includes(who)]
        rates = mine or [rate for rate in rates if rate.kind in ("cost", "sell")]
    if not rates:
        return _size_of_one(facts, per, thing)
    if len(rates) > 1 and (len({(rate.verb, rate.per) for rate in rates}) > 1 or not _are_parallel(rates)):
        raise Unreadable(f"The story gives more than one number of {thing.words()} for each {per.words(False)}.")
    if any(not thing.covers(rate.thing) and rate.thing.head for rate in rates):
        return None
    sizes = (_per_unit(in_unit(rate.size(), rate.thing, thing), rate.per, per) for rate in rates)
    return facts.note(ledger.sum_of(sizes), thing, f"{thing.words()} for each {per.words(False)}", "plain")


def _are_parallel(rates: list[Rate]) -> bool:
    """Whether rates hold at once, and so add up: "3 in the morning and 4 at night, each day"."""
    return all(
        rate.sentence == rates[0].sentence
        and rate.count is None
        and rate.kind != "cost"
        and not any(map(ledger.span_of, rate.tags))
        for rate in rates
    )


def _size_of_one(facts: Facts, per: Thing, thing: Thing) -> Expr | None:
    """The size given by a sentence about one of them: "A box holds 6 pens"."""
    probe = Entry("hold", "have", per, None, ledger.END, 0)  # type: ignore[arg-type]
    stocks = [s for s in ledger.insides(facts, probe) if any(ledger.holds(facts, m.entry, thing) for m in s.moves)]
    return ledger.balance(facts, stocks[0], thing) if len(stocks) == 1 and not per.unit else None


def _per_unit(size: Expr, per: Thing, wanted: Thing) -> Expr:
    """A size for each hour as a size for each minute."""
    return in_unit(size, wanted, per)


def links(facts: Facts) -> list[tuple[Thing, Thing]]:
    """Every (per, thing) for which the story gives a rate."""
    pairs = [(rate.per, rate.thing) for rate in facts.rates]
    for stock in facts.stocks:
        per = stock.each
        if stock.holder and not (stock.holder.is_name or stock.holder.plural) and not any(m.sign for m in stock.moves):
            per = ledger.as_thing(facts, stock.holder)
        pairs += [(per, move.entry.thing) for move in stock.moves if per]
    return list(dict.fromkeys(pairs))


def convert(
    facts: Facts,
    value: Expr,
    source: Thing,
    target: Thing,
    who: Entity | None = None,
    skip: Rate | None = None,
    forward_only: bool = False,
    hops: int = 0,
) -> Expr | None:
    """So much of `source` as so much of `target`, by the story's rates: 3 hours as miles, or 24 pens as boxes."""
    paced = (
        hops == 0
        and source.unit != target.unit
        and any(per.overlaps(of) and per.unit and per.unit != of.unit for per, of in links(facts) if skip is None)
    )
    if paced and target.overlaps(source):
        raise Unreadable(f"I cannot tell whether to convert {source.words()} to {target.words()} or to use the rate.")
    if target.overlaps(source):
        return in_unit(value, source, target)
    if hops == MAX_HOPS:
        return None
    for direct in (True, False):
        for per, thing in links(facts):
            if skip and (per, thing) == (skip.per, skip.thing):
                continue
            if per.overlaps(source) and target.overlaps(thing) == direct:
                step = target if direct else thing
                size = size_of(facts, per if per.unit else source, step, who, skip)
                if size is not None:
                    product = facts.note(times(in_unit(value, source, per), size), step)
                    facts.situation("equal-groups")
                    found = convert(facts, product, step, target, who, skip, True, hops + 1)
                    if found is not None:
                        return found
    for direct in () if forward_only else (True, False):
        for per, thing in links(facts):
            if thing.overlaps(source) and target.overlaps(per) == direct:
                step = target if direct and not per.unit else per
                size = size_of(facts, step, thing if thing.unit else source, who, skip)
                if size is not None:
                    total = in_unit(value, source, thing)
                    count = (
                        divide(facts, total, size, step)
                        if direct
                        else facts.note(over(total, size), step, rule="plain")
                    )
                    found = convert(facts, count, step, target, who, skip, False, hops + 1)
                    if found is not None:
                        return found
    return None


def made(facts: Facts, rate: Rate) -> Expr:
    """How many groups a sharing-out makes."""
    later = [
        e
        for e in facts.entries
        if e.time > rate.time
        and e.kind == "hold"
        and rate.per.covers(e.thing)
        and not e.flags & {"more", "left", "now"}
    ]
    if rate.total is None and (later or facts.given or not _asks_about_groups(facts, rate)):
        rate.unknown_count = rate.unknown_count or facts.unknown(f"how many {rate.per.words()} there are")
        return rate.unknown_count
    total = rate.total() if rate.total else supply(facts, rate.thing, rate.agent, skip=rate)
    if total is None:
        raise Flawed(f"The story does not say how many {rate.thing.words()} there are.")
    return divide(facts, total, rate.size(), rate.per)


def _asks_about_groups(facts: Facts, rate: Rate) -> bool:
    return "over" in facts.asks or (facts.asked is not None and not facts.asked.overlaps(rate.thing))
