"""Questions about a number of groups: "How many boxes does she fill?", "How many days will it take?"."""

from dataclasses import replace
from functools import partial

from mwpgen.checker.bookkeeping import effects, group_sizes, ledger, supplies
from mwpgen.checker.facts.record import GAINS, Entry, Facts, Later, Rate
from mwpgen.checker.facts.things import Thing, in_unit
from mwpgen.checker.meaning import measures, occasions
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.questions import needs
from mwpgen.checker.questions.question import Question
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import ANY_ACTIVITY, GIVING_VERBS, GROUP_VERBS, PASTIMES
from mwpgen.equation import Expr, names

ACTIVITIES = frozenset({"travel", "do", "make"})


def is_asked(question: Question) -> bool:
    """Whether the question asks how many of something that the story only gives a rate for."""
    facts, thing = question.facts, question.thing
    if all(thing.unit and content.unit == thing.unit for content in _contents(question)):
        return False
    stated = [entry for entry in question.entries() if _states_count(question, entry)]
    if not stated:
        return True
    if all(_is_filling(entry) for entry in stated):
        return bool(facts.given) or not needs.asks_for_more(question)
    gives_other_things = bool(facts.given) and not any(given.overlaps(thing) for given, _ in facts.given)
    return gives_other_things and any(rate.count for rate in facts.rates)


def _contents(question: Question) -> list[Thing]:
    """What the story says that each of the groups holds."""
    return [of for per, of in group_sizes.links(question.facts) if per.overlaps(question.thing)]


def _rates(question: Question) -> list[Rate]:
    """The rates that are for each of the groups."""
    return [rate for rate in question.facts.rates if rate.per.overlaps(question.thing)]


def _states_count(question: Question, entry: Entry) -> bool:
    if entry.flags & {"article", "opener"}:
        return False
    if entry.kind == "span":
        return not (question.facts.given or question.target)
    return entry.kind != "goal" or not entry.rate


def _is_filling(entry: Entry) -> bool:
    """Whether the entry is of groups that were made from loose things."""
    return entry.kind == "fill" and "regroup" in entry.flags


def read(question: Question) -> Later:
    thing = question.thing
    asks_for_stock = question.clause.flags & {"start", "left", "over"} and not question.target
    if asks_for_stock or not _verb_fits(question):
        raise Flawed(f'The story does not say how many {thing.words()} one would "{question.frame.verb}".')
    _require_same_activity(question)
    if not any(_is_same_group(thing, per) for per, _ in group_sizes.links(question.facts)):
        raise Flawed(f"The story says nothing about {thing.words()}.")
    if question.target:
        _claim_target(question.facts, *question.target)
    return partial(_count, question)


def _require_same_activity(question: Question) -> None:
    """How fast Ana walks does not say how long she takes "to swim 6 miles"."""
    paced = {rate.verb for rate in _rates(question) if rate.per.dimension == "time" and rate.kind in ACTIVITIES}
    for purpose in question.clause.adjuncts:
        is_activity = purpose.classes & ACTIVITIES and any(item.amount == "number" for item in purpose.objects)
        if paced and is_activity and purpose.verb not in paced and not (paced | {purpose.verb}) & ANY_ACTIVITY:
            raise Flawed(f'The story gives no rate for "{purpose.verb}".')


def _is_same_group(asked: Thing, per: Thing) -> bool:
    if per.unit and per.overlaps(asked):
        return True
    return asked.covers(per) or per == replace(asked, stuff=None)


def _verb_fits(question: Question) -> bool:
    """Whether the verb is one of forming the groups: "How many boxes does she lose?" is no division."""
    clause, frame = question.clause, question.frame
    if _is_storys_verb(question):
        return True
    if question.thing.dimension == "time":
        if frame.verb == "travel":
            return any(rate.kind == "travel" for rate in question.facts.rates)
        return frame.kind != "do" or frame.verb in ANY_ACTIVITY | {"work"} or _is_named_activity(question)
    kinds = {rate.kind for rate in _rates(question)}
    is_packing = kinds <= {"share", "put"}
    if is_packing and frame.kind in ("do", "make") and frame.verb not in effects.MAKING | question.facts.verbs:
        return False
    if kinds == {"cost"} and frame.kind == "do" and frame.verb not in PASTIMES | question.facts.verbs:
        return False
    if frame.kind in ("do", "give", "take"):
        return question.says_can and frame.verb not in GIVING_VERBS
    if frame.kind == "make":
        return frame.verb in effects.MAKING or bool(clause.modal or clause.intent)
    if frame.kind == "buy" and "up" in question.facts.asks:
        return True
    return frame.kind in ("buy", "sell") and any(rate.kind == "cost" for rate in _rates(question))


def _is_named_activity(question: Question) -> bool:
    """Whether the story sets the scene with the verb, or gives a speed for any way of travelling."""
    verb = question.frame.verb
    is_trip = "travel" in question.clause.classes and any(rate.verb in ANY_ACTIVITY for rate in _rates(question))
    return is_trip or any(thing.head == f"{verb}ing" for thing in question.facts.setting)


def _is_storys_verb(question: Question) -> bool:
    """Whether the verb is the story's own or a neutral one. A verb of parting with the groups needs more support."""
    kind, verb, rates = question.frame.kind, question.frame.verb, _rates(question)
    if any(rate.verb == verb for rate in rates):
        return True
    is_told = any(entry.verb == verb for entry in question.facts.entries)
    activities = {tag.label for rate in rates for tag in rate.tags if tag.head.endswith("ing")}
    if not is_told and verb not in GROUP_VERBS | activities:
        return False
    if kind not in ("lose", "consume", "give", "sell") or verb == "use":
        return True
    return any(rate.kind == "cost" for rate in rates) or (is_told and kind != "sell")


def _claim_target(facts: Facts, thing: Thing, target: Expr) -> None:
    """Claim that the one deed that repeats goes on until the target is reached."""
    repeated = [entry for entry in facts.entries if needs.repeats_freely(entry, thing)]
    if len(repeated) != 1:
        raise Unreadable("I cannot tell what repeats until then.")
    facts.claim(partial(_progress, facts, repeated[0], thing), lambda: target)


def _progress(facts: Facts, entry: Entry, thing: Thing) -> Expr:
    """The stock that a repeated deed changes, or else the sum of the deeds."""
    for stock in effects.stocks_with(facts, thing):
        if any(move.entry is entry for move in stock.moves):
            return ledger.balance(facts, stock, thing, left=True)
    return measures.measure(facts, Description(entry.kind, entry.verb, thing, entry.agent))


def _count(question: Question) -> Expr:
    facts, thing, rates = question.facts, question.thing, _rates(question)
    pinned = {name for left, right, _ in facts.equations for name in names(left) + names(right)}
    for rate in rates:
        if rate.unknown_count and rate.unknown_count.name in pinned:
            return in_unit(rate.unknown_count, rate.per, thing)
    if question.target:
        raise Unreadable("I cannot tell what repeats until then.")
    if facts.given:
        return _count_for_given(question)
    if filled := [entry for entry in facts.entries if _is_filling(entry) and thing.covers(entry.thing)]:
        return ledger.sum_of(entry.value() for entry in filled)
    if not question.asked.direction and any(_is_one_made(entry, thing) for entry in facts.entries):
        raise Unreadable(f"I cannot tell whether the first {thing.words(False)} is counted too.")
    contents = _contents(question)
    if len({content.general() for content in contents}) != 1:
        raise Unreadable(f"I cannot tell what limits the number of {thing.words()}.")
    return question.convert(_to_divide(question, contents[0], rates[0] if rates else None), contents[0])


def _is_one_made(entry: Entry, group: Thing) -> bool:
    """As in "She makes a ring with 6 beads"."""
    return entry.kind == "make" and "article" in entry.flags and entry.inside is not None and group.covers(entry.thing)


def _count_for_given(question: Question) -> Expr:
    """Answer "How many days to read 90 pages?", which is unclear if some pages have been read already."""
    facts = question.facts
    if len(facts.given) > 1:
        raise Unreadable("I cannot follow the amounts inside the question.")
    source, value = facts.given[0]
    for entry in _loose(facts, source):
        is_deed = "implied" not in entry.flags and entry.kind not in ("hold", "goal")
        if is_deed and not any(rate.time == entry.time for rate in facts.rates):
            raise Unreadable(
                f"I cannot tell whether these {source.words()} count towards the question.", entry.sentence
            )
    return question.convert(value, source)


def _loose(facts: Facts, source: Thing) -> list[Entry]:
    """The amounts of `source` that do not come from a rate."""
    return [entry for entry in facts.entries if ledger.holds(facts, entry, source) and not entry.rate]


def _to_divide(question: Question, source: Thing, skip: Rate | None) -> Expr:
    """The amount of `source` that goes into the groups."""
    facts = question.facts
    if spent := _all_used_up(question, source) or _spent_on_groups(question, source):
        return spent
    has_goal = any(entry.kind == "goal" and ledger.holds(facts, entry, source) for entry in facts.entries)
    others = [entry for entry in _loose(facts, source) if entry.kind not in ("goal", "span")]
    if has_goal and others:
        return _rest_of_goal(question, source, skip)
    if question.asked.direction and {entry.kind for entry in others} == {"do"}:
        raise Flawed(f"The story does not say how many more {source.words()} there are.")
    if question.asked.direction and others and others[0].kind == "hold" and any(e.kind in GAINS for e in others):
        raise Unreadable(f"I cannot tell whether the question is about all the {source.words()} or the new ones.")
    asks_what_was_bought = question.frame.kind == "buy" and not question.says_can and not has_goal
    if asks_what_was_bought and not any(entry.kind == "pay" or entry.verb == "spend" for entry in others):
        raise Flawed("The story does not say how much money is spent.")
    if len(others) > 1 and all(entry.kind == "pay" for entry in others):
        raise Unreadable(f"I cannot tell how much is spent on {question.thing.words()}.")
    if skip and skip.kind in ("need", "cost") and not has_goal:
        _require_asks_what_is_possible(question, source, others)
    return question.supply(source, skip)


def _require_asks_what_is_possible(question: Question, source: Thing, amounts: list[Entry]) -> None:
    """Having 24 eggs says how many cakes one can make, and not how many one has, needs or sells."""
    frame, facts = question.frame, question.facts
    if question.thing.unit or any(entry.kind not in ("hold", *GAINS) for entry in amounts[-1:]):
        return
    is_earned = any(entry.kind == "earn" for entry in amounts)
    is_done = frame.kind == "make" and question.clause.tense == "past" and "factual" in facts.asks
    if frame.kind == "hold" or is_done or "up" in facts.asks or (frame.kind == "sell" and not is_earned):
        raise Flawed(f"The story does not say how many {source.words()} go on {question.thing.words()}.")


def _all_used_up(question: Question, source: Thing) -> Expr | None:
    """The amount in a closing "She spends all her money on pens"."""
    loose = _loose(question.facts, source)
    if not loose:
        return None
    last = loose[-1]
    if "everything" not in last.flags or last.kind not in ("consume", "pay", "lose"):
        return None
    if not any(question.thing.head in (tag.head, *tag.modifiers) for tag in last.tags):
        raise Unreadable(f"I cannot tell which {source.words()} the question is about.")
    return last.value()


def _spent_on_groups(question: Question, source: Thing) -> Expr | None:
    """The amount in "She spends $12 on pens"."""
    if not source.is_money or question.says_can:
        return None
    payments = [e for e in question.facts.entries if e.kind == "pay" and "implied" not in e.flags and not e.rate]
    spent = [entry for entry in payments if occasions.has_tag(entry, question.thing)]
    return ledger.deeds(question.facts, spent, source) if spent else None


def _rest_of_goal(question: Question, source: Thing, skip: Rate | None) -> Expr:
    """What is still to do, for "How many more days will it take?"."""
    says_enough = any(phrase.head == "enough" for phrase in question.clause.within())
    if not says_enough and not question.facts.asks & {"more", "rest", "still", "up"}:
        raise Unreadable(f"I cannot tell whether the question is about all the {source.words()} or the rest.")
    return supplies.shortfall(question.facts, source, question.frame.agent, "", skip=skip)
