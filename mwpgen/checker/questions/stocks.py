"""Questions about what someone has or a place holds: "How many pears does she have left?"."""

from dataclasses import replace
from functools import partial

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.containment import coin_value
from mwpgen.checker.facts.record import Entry, Later
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.facts.times import is_when
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.meaning import holdings, occasions
from mwpgen.checker.questions import narrowing
from mwpgen.checker.questions.question import Question
from mwpgen.checker.statements import sizes
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import EXTENTS, MEALS, OWN_PLACES, STAYING_VERBS, UNPACKED
from mwpgen.checker.words.statement_words import VERBS


def read(question: Question) -> Later:
    facts, wanted = question.facts, question.wanted
    facts.asks.add("stock")
    if question.asked.direction or "elsewhere" in wanted.flags:
        raise Unreadable("I cannot tell what this is compared with.")
    for tag in wanted.tags:
        if not _is_harmless(question, tag):
            raise Unreadable(f'I cannot tell how "{tag.label}" bears on the question.')
    if question.clause.verb == "own" and any(entry.verb in VERBS["lending"] for entry in question.entries()):
        raise Unreadable("I cannot tell who owns what is lent or borrowed.")
    if wanted.agent and wanted.place and wanted.place.head not in facts.told | OWN_PLACES:
        raise narrowing.cannot_place(wanted.place.label)
    if wanted.place and coin_value(Thing(wanted.place.head), question.thing):
        raise narrowing.cannot_place(wanted.place.label)
    if word := _word_for_unpacked(question):
        raise narrowing.cannot_place(word)
    _require_same_posture(question)
    if "start" not in facts.asks:
        _require_about_end(question)
    elif any(adjunct.link == "before" and not _opens_story(question, adjunct) for adjunct in question.clause.adjuncts):
        raise narrowing.cannot_place("before")
    _require_same_aspect(question)
    if question.clause.verb in STAYING_VERBS:
        if question.clause.verb == "stay" and any(entry.kind == "arrive" for entry in _changes(question)[1:]):
            raise Unreadable('I cannot tell whether those that come later count among those that "stay".')
        wanted = replace(wanted, flags=wanted.flags | {"left"})
    return partial(holdings.held, facts, wanted, ledger.START if "start" in facts.asks else ledger.END)


def _word_for_unpacked(question: Question) -> str:
    """The "loose" of "How many loose pens ...?", where some of the pens that she has are in boxes."""
    has_packs = any(e.kind == "hold" and not question.thing.covers(e.thing) for e in question.entries())
    return next((word for word in question.asked.modifiers if has_packs and word in UNPACKED), "")


def _changes(question: Question) -> list[Entry]:
    """The events that the story tells of the thing asked about."""
    told = [entry for entry in question.entries() if "implied" not in entry.flags]
    return [entry for entry in told if entry.kind not in ("hold", "part", "span", "goal")]


def _is_harmless(question: Question, tag: Thing) -> bool:
    """A time in the question must be the end, or (with "before") the start. Any other tag must exclude nothing."""
    facts = question.facts
    bare = Thing(tag.head, tag.modifiers - {"after", "before"})
    tagged = [entry for entry in facts.entries if occasions.has_tag(entry, bare) or occasions.has_tag(entry, tag)]
    if "before" in tag.modifiers:
        return "start" in facts.asks and _comes_first(question, tagged)
    if "after" in tag.modifiers:
        return _comes_last(bare, tagged, _changes(question))
    changes = _changes(question)
    if is_when(tag) and tagged and changes and tagged[-1].time < changes[-1].time:
        return False
    if is_when(tag) and not all(occasions.has_tag(e, tag) for e in facts.entries if e.kind == "hold" and e.tags):
        return _ends_story(tagged, facts.entries)
    return _excludes_nothing(question, tag, tagged)


def _comes_first(question: Question, tagged: list[Entry]) -> bool:
    changes = _changes(question)
    payments = [entry for entry in question.entries() if "implied" in entry.flags]
    is_only_change = len(changes) <= 1 and not (changes and payments)
    return is_only_change or tagged[:1] == changes[:1]


def _opens_story(question: Question, deed: Clause) -> bool:
    """Whether "before buying the hat" is before every change."""
    changes = [entry for entry in question.entries() if entry.kind not in ("hold", "part", "span", "goal")]
    named = {entry.time for entry in question.facts.entries if entry.verb == deed.verb}
    return len(changes) <= 1 or named <= {changes[0].time}


def _comes_last(time: Thing, tagged: list[Entry], changes: list[Entry]) -> bool:
    if tagged:
        return tagged[-1].time >= max((entry.time for entry in changes), default=0)
    return len(changes) <= 1 or not (is_when(time) and time.head in MEALS)


def _ends_story(tagged: list[Entry], entries: list[Entry]) -> bool:
    if not tagged or tagged[-1].time < entries[-1].time:
        return False
    return not any(entry.kind == "hold" for entry in tagged[:-1])


def _excludes_nothing(question: Question, tag: Thing, tagged: list[Entry]) -> bool:
    if occasions.is_setting(question.facts, tag):
        return True
    if not tagged:
        return tag.head.endswith("ing")
    return all(entry in tagged for entry in question.entries() if entry.kind == "hold" and entry.tags)


def _require_same_posture(question: Question) -> None:
    """A story of birds that sit does not say how many stand."""
    verb = question.clause.verb
    if "stay" not in question.clause.classes or verb in STAYING_VERBS:
        return
    if not any(entry.verb in (verb, "exist", "have") for entry in question.facts.entries if entry.kind == "hold"):
        raise Flawed(f'The story does not say how many {question.thing.words()} "{verb}".')


def _require_about_end(question: Question) -> None:
    tense = question.clause.tense
    if tense == "past" and not _names_time(question) and _changes_after_statement(question):
        raise Unreadable("I cannot tell whether the question is about the start or the end.")
    will_change = any(entry.tense == "future" for entry in question.entries() if entry.kind not in ("hold", "goal"))
    if will_change and tense != "future":
        raise Unreadable("I cannot tell whether the question is about now or about later.")


def _names_time(question: Question) -> bool:
    clause = question.clause
    if clause.verb in STAYING_VERBS or clause.flags & {"now", "left", "still", "total", "then", "over"}:
        return True
    return any("after" in tag.modifiers or is_when(tag) for tag in question.wanted.tags)


def _changes_after_statement(question: Question) -> bool:
    states = [entry for entry in question.entries() if entry.kind == "hold"]
    return any(state.time < change.time for change in _changes(question) for state in states)


def _require_same_aspect(question: Question) -> None:
    """A story of how long a rope is does not say how wide it is."""
    agent = question.wanted.agent
    aspect = sizes.SAME_ASPECT.get(question.asked.aspect, question.asked.aspect)
    if aspect in ("old", "tall") and agent and agent.members and "total" not in question.clause.flags:
        raise Unreadable("I cannot tell whether the question is about each of them, or all together.")
    stated = question.facts.aspects.get(agent, set()) - {""} if agent else set()
    has_no_ages = aspect == "old" and not any("old" in told for told in question.facts.aspects.values())
    if has_no_ages or (aspect in EXTENTS and stated and aspect not in stated):
        raise Flawed(f"The story does not say how {aspect} it is.")
