"""Questions about what is needed: "How many more does she need?", "How much flour is needed for 3 cakes?"."""

from dataclasses import replace

from mwpgen.checker.bookkeeping import group_sizes, ledger, prices, supplies
from mwpgen.checker.facts.record import GAINS, Entry, Facts, Rate
from mwpgen.checker.facts.things import Thing, in_unit, times
from mwpgen.checker.meaning import holdings
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.questions.question import Question
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import ANY_ACTIVITY, COMPLETING_VERBS, PASSAGES
from mwpgen.equation import Expr


def asks_for_more(question: Question) -> bool:
    """Whether the question asks how far a goal is from being reached."""
    clause, thing = question.clause, question.thing
    if not _amounts(question) and not thing.is_money:
        return False
    says_left = bool(clause.flags & {"left", "still"})
    has_task = question.frame.kind == "hold" and any(adjunct.link == "to" for adjunct in clause.adjuncts)
    if says_left and (has_task or _task_in_hand(question)):
        return True
    if clause.intent == "have" and any(e.kind == "do" and e.thing.overlaps(thing) for e in question.facts.entries):
        return True
    says_more = question.asked.direction == "more" or says_left or question.target is not None
    return question.says_must and says_more


def _task_in_hand(question: Question) -> str:
    """The "read" that is meant in "A book has 90 pages. Bo reads 20. How many pages are left?"."""
    deeds = {(entry.verb, entry.agent) for entry in question.entries() if entry.kind != "hold"}
    is_to_come = any(entry.tense == "future" for entry in question.entries())
    if len(deeds) != 1 or is_to_come or question.clause.verb not in ("be", "exist") or question.frame.tags:
        return ""
    if sum(who.is_name for who in question.known) > 1:
        return ""
    verb, _ = deeds.pop()
    stays_there = verb == "read" and question.thing.head not in PASSAGES
    return verb if verb in COMPLETING_VERBS and not stays_there else ""


def _amounts(question: Question) -> list[Entry]:
    """The story's amounts of the thing asked about, apart from how long something lasts."""
    return [entry for entry in question.entries() if entry.kind != "span"]


def shortfall(question: Question) -> Expr:
    """Answer "How many more does she need?" and "How many pages does she have left to read?"."""
    facts, frame = question.facts, question.frame
    verb = "" if frame.kind == "need" else frame.verb
    if frame.kind == "hold":
        verb = next((adjunct.verb for adjunct in question.clause.adjuncts if adjunct.verb != "go"), "")
        verb = verb or _task_in_hand(question)
        if verb and not any(ledger.does(entry, verb) or entry.kind == "goal" for entry in facts.entries):
            return holdings.held(facts, replace(question.wanted, tags=()), ledger.END)
    return supplies.shortfall(facts, question.thing, frame.agent, verb, _goal(question))


def _goal(question: Question) -> Expr | None:
    """The amount to reach, or None if that is the story's own goal."""
    facts, thing = question.facts, question.thing
    if question.target:
        target, value = question.target
        if not target.overlaps(thing):
            raise Flawed(f"The question mixes {target.words()} with {thing.words()}.")
        return in_unit(value, target, thing)
    if thing.is_money and not any(entry.kind == "goal" and entry.thing.is_money for entry in facts.entries):
        return _price_to_pay(facts, thing)
    if facts.given:
        raise Unreadable("I cannot follow the amounts inside the question.")
    return None


def _price_to_pay(facts: Facts, money: Thing) -> Expr:
    """The goal in "How much more money does she need to buy 3 books?"."""
    if facts.given:
        price = ledger.sum_of(times(count, prices.price_of(facts, goods, money)) for goods, count in facts.given)
    else:
        price = prices.bill(facts, money)
    if any(entry.kind == "pay" for entry in facts.entries):
        raise Unreadable("I cannot tell whether this money is already spent.")
    return price


def repeats_freely(entry: Entry, thing: Thing) -> bool:
    """True of "She saves $5 each week", which does not say for how many weeks."""
    return entry.rate is not None and entry.rate.count is None and entry.thing.overlaps(thing)


def follows_from_rate(question: Question) -> bool:
    """Whether the answer is some other thing's amount times a rate, and not a sum of entries."""
    facts, thing = question.facts, question.thing
    if facts.given:
        return not any(repeats_freely(entry, thing) for entry in facts.entries)
    if any(rate.kind == "ratio" for rate in facts.rates):
        return True
    return any(thing.overlaps(rate.thing) for rate in facts.rates) and not question.entries()


def demand(question: Question) -> Expr:
    """Answer "How much flour does she need for 3 cakes?": a number of things, times the rate for one."""
    facts, thing = question.facts, question.thing
    if not _verb_fits(question) or question.clause.flags & {"left", "start"} or question.asked.direction:
        raise Flawed(f'The story does not say how many {thing.words()} one would "{question.frame.verb}".')
    if facts.given:
        return ledger.sum_of(facts.note(question.convert(value, source), thing) for source, value in facts.given)
    return _demand_of_goals(question) or _demand_of_supply(question)


def _rates(question: Question) -> list[Rate]:
    return [rate for rate in question.facts.rates if question.thing.overlaps(rate.thing) or rate.kind == "ratio"]


def _is_requirement(question: Question) -> bool:
    return question.says_must or question.frame.kind == "cost"


def _verb_fits(question: Question) -> bool:
    frame, rates = question.frame, _rates(question)
    if frame.kind == "earn" and rates and all(rate.verb == "cost" for rate in rates) and not question.facts.given:
        return any("sell" in (entry.kind, entry.verb) for entry in question.facts.entries)
    known = question.facts.verbs | ANY_ACTIVITY
    is_other_deed = frame.kind in ("do", "lose", "make", "sell") and frame.verb not in known
    if (_is_requirement(question) and not is_other_deed) or any(_is_same_deed(rate, frame) for rate in rates):
        return True
    asks_what_is_held = frame.kind in ("hold", "weigh") or frame.verb == "ride"
    return asks_what_is_held and (not rates or any(rate.kind in ("share", "hold", "weigh") for rate in rates))


def _is_same_deed(rate: Rate, frame: Frame) -> bool:
    """Whether the rate says how much one does of what the question asks: a cost is paid, and what is needed is used."""
    if rate.verb in (frame.verb, "take") or rate.kind in (frame.kind, "ratio"):
        return True
    if rate.kind == "cost" and frame.kind in ("pay", "earn"):
        return True
    return rate.kind in ledger.GENERAL_VERBS.get(frame.verb, ()) or {rate.kind, frame.kind} <= {"need", "consume"}


def _demand_of_goals(question: Question) -> Expr | None:
    """The answer, where the story itself says what is needed or wanted."""
    facts, frame, thing = question.facts, question.frame, question.thing
    amounts = _amounts(question)
    goals = [entry for entry in amounts if entry.kind == "goal"]
    if goals and len(goals) == len(amounts):
        terms = [(1, ledger.worth(facts, goal, thing), goal.sentence) for goal in goals]
        return ledger.running_total(facts, terms, thing, "")
    if goals and _is_requirement(question) and frame.kind in GAINS:
        return supplies.shortfall(facts, thing, frame.agent, frame.verb)
    if thing.is_money and not amounts and any(entry.kind == "goal" for entry in facts.entries):
        return prices.bill(facts, thing)
    return None


def _demand_of_supply(question: Question) -> Expr:
    """The answer, where the story counts the cakes and gives the flour for one."""
    facts, thing, sources = question.facts, question.thing, _sources(question)
    is_single = len(set(sources)) == 1
    if _has_loose_amount(question) or not (is_single or _are_separate(facts, sources)):
        raise Flawed(f"The story does not say how many {thing.words()} are needed.")
    if not is_single:
        return ledger.sum_of(facts.note(question.convert(question.supply(each), each), thing) for each in sources)
    source = sources[0]
    kinds = {entry.kind for entry in facts.entries if entry.thing.overlaps(source)}
    if any(rate.kind == "ratio" for rate in facts.rates) and "hold" in kinds and len(kinds) > 1:
        raise Unreadable("I cannot tell whether the ratio holds before or after the change.")
    if any(rate.count and rate.total for rate in _rates(question)) and not _is_counted(facts, source):
        raise Flawed(f"The story does not say how many {source.words()} the question is about.")
    return question.convert(question.supply(source), source)


def _sources(question: Question) -> list[Thing]:
    """The things that a rate or a ratio ties to the thing asked about."""
    facts, thing = question.facts, question.thing
    by_rate = [per for per, of in group_sizes.links(facts) if thing.overlaps(of)]
    return by_rate + [rate.thing for rate in facts.rates if rate.kind == "ratio" and thing.overlaps(rate.per)]


def _has_loose_amount(question: Question) -> bool:
    """Whether the story has an amount of the thing asked about that belongs to no rate."""
    rate_times = {rate.time for rate in question.facts.rates}
    return any(question.thing.covers(e.thing) and not e.rate and e.time not in rate_times for e in _amounts(question))


def _are_separate(facts: Facts, sources: list[Thing]) -> bool:
    """Whether there are several sources, of which none is inside another."""
    if len(sources) < 2 or any(entry.inside for entry in facts.entries):
        return False
    return not any(one is not other and one.covers(other) for one in sources for other in sources)


def _is_counted(facts: Facts, source: Thing) -> bool:
    return any(e.kind != "span" and "regroup" not in e.flags and ledger.holds(facts, e, source) for e in facts.entries)
