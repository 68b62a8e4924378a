"""Reading one statement: deciding what sort of fact it is, or that it is harmless."""

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.frames import BOUNDS, Frame, frame_of
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.values import is_percent
from mwpgen.checker.statements import adjustments, differences, money, parts, ratios, scenes, sizes
from mwpgen.checker.statements.ambiguity import require_sense
from mwpgen.checker.statements.amounts import item_of
from mwpgen.checker.statements.counts import read_amount
from mwpgen.checker.statements.pointing import require_clear_dozens, require_whole_supply
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.statement_words import MODALS, PREPOSITIONS, VERBS
from mwpgen.checker.words.vocabulary import DENIALS
from mwpgen.language import nouns

# Tried in order. Each says whether it has read the whole clause.
READERS = (
    adjustments.read_adjustment,
    ratios.read_ratio,
    differences.read_comparison,
    sizes.read_size,
    money.read_money,
    parts.read_part,
)


def read_statement(clause: Clause, refs: References) -> None:
    if "not" in clause.flags:
        clause = _without_negation(clause)
    _require_exact(clause)
    require_whole_supply(clause, refs.facts)
    require_clear_dozens(clause, refs.facts)
    if clause.intent == "want" and "supposes" in refs.facts.asks:
        clause = clause.copy(intent="plan")
    if clause.modal in MODALS["unreal"] and not _may_be_hypothetical(clause):
        raise Unreadable(f'"{clause.modal.capitalize()}" does not say what really happens.')
    if scenes.is_scene(clause, refs.facts):
        scenes.set_scene(clause, refs)
    elif refs.facts.asks & {"factual", "left"} and (_is_unreal_rate(clause) or _was_only_planned(clause)):
        raise Unreadable("This says what is wished or possible, and the question asks what really happens.")
    elif not any(read(clause, refs) for read in READERS):
        _read_count(clause, refs)


def _require_exact(clause: Clause) -> None:
    """Reject hedges that the grammar would take for ordinary phrases: "about 5", "on some days", "it is false"."""
    for inner in filter(None, (*clause.adjuncts, clause.than, *(phrase.relative for phrase in clause.within()))):
        _require_exact(inner)
    if _is_one_in_several(clause):
        raise Unreadable('I do not read "one in ...". Write it as a fraction.')
    for word, phrase in clause.phrases:
        is_bound = word in BOUNDS and (_has_percent(phrase) or (word != "over" and phrase.amount == "number"))
        is_sometimes = phrase.amount == "some" and (phrase.unit or phrase.head in nouns.listed("time"))
        if is_bound or is_sometimes:
            raise Unreadable(f'"{word.capitalize()} ..." makes this amount uncertain.')
    for phrase in clause.within():
        is_some_of_number = phrase.amount == "some" and phrase.of and phrase.of.amount == "number"
        if phrase.head in DENIALS or is_some_of_number:
            raise Unreadable("I cannot tell whether this amount is certain.")


def _is_one_in_several(clause: Clause) -> bool:
    """As in "one in four of the students leave"."""
    subject, several = clause.subject, clause.find("in")
    return bool(subject and several and subject.is_single and not subject.head and several.count > 1)


def _has_percent(phrase: Phrase) -> bool:
    return any(is_percent(part.value) for part in phrase.within())


def _without_negation(clause: Clause) -> Clause:
    """The only negation that is read as an event is "4 of them do not come"."""
    is_counted = clause.subject and clause.subject.amount == "number"
    if is_counted and clause.verb in VERBS["coming"] and not clause.objects:
        return clause.copy(verb="leave", modal="", flags=clause.flags - {"not"}, phrases=[])
    if parts.is_part(clause):
        return clause
    raise Unreadable('I do not read sentences with "not": what does not happen gives no amount.')


def _may_be_hypothetical(clause: Clause) -> bool:
    """A capacity or a rate may be said with "can": "each van can hold 8"."""
    if clause.verb in VERBS["holding"] or clause.has_each_phrase:
        return True
    if "each" in clause.flags and not clause.find(*PREPOSITIONS["price"]):
        return True
    return any(word in PREPOSITIONS["span"] and phrase.amount in ("number", "one") for word, phrase in clause.phrases)


def _is_unreal_rate(clause: Clause) -> bool:
    """As in "she can read 5 pages each day"."""
    is_possible = clause.modal in MODALS["unreal"] and "hold" not in clause.classes
    is_unreal = is_possible or clause.intent in ("want", "need", "plan")
    is_price = "sell" in clause.classes and any(phrase.dimension == "money" for phrase in clause.within())
    is_rule = is_price or clause.classes & {"put", "share"} or (clause.verb == "need" and not clause.intent)
    return is_unreal and clause.has_each_phrase and not is_rule


def _was_only_planned(clause: Clause) -> bool:
    return clause.intent == "plan" and clause.tense == "past"


def _read_count(clause: Clause, refs: References) -> None:
    """Read a clause in which so many things are had, or something is done with them."""
    facts, frame = refs.facts, frame_of(clause, refs)
    if frame.item is None:
        _supply_item(frame, clause, facts)
    is_bare_cost = frame.kind == "cost" and not (frame.per or frame.groups)
    if frame.item is None or not frame.kind or is_bare_cost:
        raise Unreadable(f'I cannot tell what "{clause.verb}" does to the amounts here.')
    if frame.kind == "travel" and _follows_unmeasured_trip(clause, facts):
        raise Flawed("The story does not say how long the first part of the trip is.")
    if "average" in clause.flags and not (frame.per or frame.groups):
        raise Unreadable('I cannot tell what this is an average for. Say "each day" or "per game".')
    require_sense(frame, refs)
    is_plain = not frame.groups and not frame.contents
    read_amount(frame, refs)
    if is_plain and _is_opener(frame, facts):
        for entry in facts.entries:
            if entry.time == facts.time:
                entry.flags |= {"opener", "placeholder"}


def _supply_item(frame: Frame, clause: Clause, facts: Facts) -> None:
    """Find the amount if there is no object: "drives at 5 miles per hour", "walks to school", "naps for 2 hours"."""
    travels = frame.kind == "travel"
    has_travelled = any(entry.kind == "travel" for entry in facts.entries)
    if travels and frame.price and frame.price_per:
        frame.item, frame.per, frame.per_word = frame.price, frame.price_per, "per"
        frame.price = frame.price_per = None
    elif travels and has_travelled and clause.find("to") and not frame.groups:
        frame.item = Phrase("some", head="distance")
    elif len(frame.groups) == 1:
        frame.item, frame.kind = frame.groups.pop()[1], "do"


def _follows_unmeasured_trip(clause: Clause, facts: Facts) -> bool:
    """As in "Ana walks to the park. Then she walks 2 miles"."""
    is_next = clause.link == "then" or "then" in clause.flags
    return is_next and "earlier trip" in facts.asks and not facts.entries


def _is_opener(frame: Frame, facts: Facts) -> bool:
    """Whether the clause may only introduce a deed that later sentences count: "Ana bakes cookies"."""
    item = item_of(frame)
    if frame.kind == "hold" or item.direction or (frame.price and not frame.price_per):
        return False
    if not all(entry.time >= facts.time - 0.5 or entry.flags & {"opener", "article"} for entry in facts.entries):
        return False
    only_buys = frame.kind == "buy" and not (frame.price or frame.tags or frame.clause.link)
    return item.amount == "" or (item.amount == "some" and only_buys)
