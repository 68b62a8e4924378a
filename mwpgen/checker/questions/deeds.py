"""Questions about what someone did, or did not do: "How many pears does she pick in all?"."""

from functools import partial

from mwpgen.checker.bookkeeping import effects, ledger, supplies
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Later, Move, Value
from mwpgen.checker.facts.times import is_when
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.meaning import holdings, measures, occasions
from mwpgen.checker.meaning.asking import counted_thing
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.frames import frame_of
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions.question import Answer, Question
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.question_words import WHOLE_VERBS
from mwpgen.checker.words.vocabulary import OPPOSITE_VERBS
from mwpgen.equation import names

# Less than the time between two statements, which puts a supposed event just before the statement of its result.
JUST_BEFORE = 0.25
# Adverbs that may pick out one of several deeds: "How many did he pick at first?".
MOMENTS = frozenset({"start", "past", "then", "later", "now"})


def read(question: Question) -> Later:
    facts, wanted = question.facts, question.wanted
    facts.asks.add("deeds")
    if _speaks_of_stock(question):
        raise Unreadable("I cannot tell what the question asks for.")
    found = measures.deeds_for(facts, wanted)
    if not found and (opposite := _opposite(question)):
        return opposite
    if not found and not ledger.part_value(facts, question.thing, facts.entries):
        _suppose_deed(question)
    elif question.asked.direction and not _is_one_further_deed(question, found):
        raise Unreadable("I cannot tell what this is compared with.")
    if wanted.verb == "save" and not wanted.tags and _spends_later(question, found):
        raise Unreadable("I cannot tell whether what is spent comes out of what is saved.")
    if len(found) > 1 and question.clause.flags & MOMENTS and not question.clause.flags & {"total", "perfect"}:
        raise Unreadable("I cannot tell which of these times the question is about.")
    if _rests_on_unused_fuel(question, found):
        raise Unreadable("I cannot tell how much of the fuel is used.")
    if _may_include_start(question, found):
        raise Unreadable(f'I cannot tell whether those at the start count towards "{wanted.verb}".')
    if len(found) > 1 and question.clause.tense != "future" and any(entry.tense == "future" for entry in found):
        raise Unreadable("I cannot tell whether the question is about what will happen, too.")
    return partial(measures.measure, facts, wanted)


def read_not_done(clause: Clause, refs: References) -> Answer:
    """Answer "How many did he not wash?"."""
    facts, frame = refs.facts, frame_of(clause, refs)
    is_qualified = any((frame.per, frame.groups, clause.intent, clause.modal))
    if is_qualified or frame.kind in ("hold", ""):
        raise Unreadable('I cannot tell what "not" does to the numbers here.')
    thing = counted_thing(frame, refs)
    losses = {entry.verb for entry in facts.entries if entry.kind in LOSSES and entry.thing.overlaps(thing)}
    if losses == {frame.verb}:
        left = Description("hold", "have", thing, frame.agent, flags=frozenset({"left"}))
        return partial(holdings.held, facts, left, ledger.END), thing
    return partial(supplies.shortfall, facts, thing, frame.agent, frame.verb), thing


def _speaks_of_stock(question: Question) -> bool:
    """Whether "left", "still" or "at first" makes no sense with the verb. "How many did she buy at first?" does."""
    flags = question.clause.flags
    if "start" in flags:
        return question.wanted.kind not in GAINS
    return bool(flags & {"left", "still"})


def _spends_later(question: Question, found: list[Entry]) -> bool:
    payments = (e for e in question.facts.entries if e.kind == "pay" and e.agent is question.wanted.agent)
    return any(saving.time < payment.time for payment in payments for saving in found)


def _rests_on_unused_fuel(question: Question, found: list[Entry]) -> bool:
    """Having or buying 4 gallons does not say how far one drove."""
    fuels = [e.rate.per for e in found if e.kind == "travel" and e.rate and e.rate.per.dimension == "volume"]
    amounts = [entry for entry in question.facts.entries if any(fuel.overlaps(entry.thing) for fuel in fuels)]
    return not question.facts.given and any(entry.kind in ("hold", "put", *GAINS) for entry in amounts)


def _may_include_start(question: Question, found: list[Entry]) -> bool:
    """As in "Bo is building towers. He has 5. He builds some more. ... How many does he build?"."""
    facts, wanted = question.facts, question.wanted
    if question.asked.direction or wanted.kind not in GAINS or wanted.tags or not found:
        return False
    starts = [entry for entry in question.entries() if entry.kind == "hold" and entry.time < found[0].time]
    is_ongoing = any(thing.head == f"{wanted.verb}ing" for thing in facts.setting)
    return any(is_ongoing or ("past" in entry.flags and "more" in found[0].flags) for entry in starts)


def _is_one_further_deed(question: Question, found: list[Entry]) -> bool:
    """Whether "How many more did she pick?" can only mean the deed in "She picks some more"."""
    if len(found) != 1 or question.facts.compared:
        return False
    return "more" in found[0].flags or bool(names(found[0].value()))


def _opposite(question: Question) -> Later | None:
    """Answer "There are 9 games. She misses 2. How many does she attend?"."""
    facts, wanted = question.facts, question.wanted
    entries = [entry for entry in facts.entries if question.thing.overlaps(entry.thing) and entry.kind != "part"]
    if len(entries) != 2:
        return None
    whole, part = entries
    if frozenset({part.verb, wanted.verb}) not in OPPOSITE_VERBS or whole.verb not in WHOLE_VERBS:
        return None
    if part.agent is not wanted.agent or whole.agent is part.agent:
        return None
    facts.situation("put-together")
    return lambda: whole.value() - part.value()


def _suppose_deed(question: Question) -> None:
    """Give an unknown amount to a deed that was never told, if a total or a change of stock implies it."""
    facts, wanted = question.facts, question.wanted
    summaries = [entry for entry in facts.entries if entry.flags & {"total", "summary"}]
    totals = [entry for entry in summaries if ledger.does(entry, wanted.verb) and entry.thing.covers(question.thing)]
    if totals:
        if _is_part_of(question, totals[-1]):
            measures.suppose(facts, wanted)
    elif result := _changed_state(question):
        _suppose_change(question, result)


def _is_part_of(question: Question, total: Entry) -> bool:
    """Whether the question is about one of the people, times or kinds that the total takes in."""
    wanted, kinds = question.wanted, question.thing.modifiers
    if total.agent and wanted.agent in total.agent.members:
        return True
    if wanted.tags and "spans" in total.flags and all(occasions.has_tag(total, tag) for tag in wanted.tags):
        return True
    return bool(kinds) and kinds <= question.facts.listed_kinds


def _changed_state(question: Question) -> Entry | None:
    """The "Now there are 9" of "There were 7. Now there are 9. How many did he add?"."""
    wanted = question.wanted
    states = [entry for entry in question.entries() if entry.kind == "hold" and "placeholder" not in entry.flags]
    if len(states) < 2 or wanted.kind in ("do", "travel", "share"):
        return None
    if any("measure" in state.flags for state in states) and wanted.kind == "make":
        return None
    if question.thing.dimension == "temperature" and wanted.kind not in ("rise", "fall"):
        return None
    first, last = states[0], states[-1]
    if any(is_when(tag) and tag.head != "today" and not occasions.has_tag(last, tag) for tag in wanted.tags):
        return None
    is_later = last.flags & {"now", "left", "still"} or last.tense != first.tense
    return last if is_later else None


def _suppose_change(question: Question, result: Entry) -> None:
    facts, wanted = question.facts, question.wanted
    entry = _unknown_deed(question, result.time - JUST_BEFORE)
    facts.entries.append(entry)
    stock = next((stock for stock in facts.stocks if any(move.entry is result for move in stock.moves)), None)
    if stock is None:
        raise Unreadable(f"I cannot tell whose {question.thing.words()} these are.")
    gains = wanted.kind in (*GAINS, "put", "arrive", "rise")
    if stock.is_place and wanted.agent is not stock.holder:
        if wanted.kind in ("gather", "buy", "receive", "give"):
            raise Unreadable(f'I cannot tell whether to "{wanted.verb}" them adds to those or takes from them.')
        stock.moves.append(Move(entry, 1 if gains else -1))
    else:
        effects.apply(facts, entry, question.frame.source)
    facts.situation("add-to" if gains else "take-from")


def _unknown_deed(question: Question, time: float) -> Entry:
    facts, wanted, thing = question.facts, question.wanted, question.thing
    value = Value(facts.unknown(f"how many {thing.words()} that is"))
    roles = (wanted.agent, wanted.other, wanted.place)
    return Entry(wanted.kind, wanted.verb, thing, value, time, facts.sentence, *roles, wanted.tags, {"more"})
