"""Putting a sentence's clauses into plain form: one amount a clause, in the order that things happen."""

from itertools import pairwise

from mwpgen.checker.grammar.asides import pull_out_asides
from mwpgen.checker.grammar.paraphrases import paraphrase
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import EMPTY_MODIFIERS, word_list
from mwpgen.language import nouns

NAMED_DAYS = word_list("named_days")


def plain_clauses(clauses: list[Clause]) -> list[Clause]:
    """The clauses in plain form, with any question last."""
    clauses = _join_contents(_split_subjects(clauses))
    _share_phrases(clauses)
    ordered: list[Clause] = []
    for clause in clauses:
        before, after = pull_out_asides(clause)
        parts = [*before, paraphrase(clause), *after]
        follows_statement = bool(ordered) and not ordered[-1].asked
        if clause.link == "before" and not follows_statement:
            raise Unreadable('I cannot tell the order of events around "before".')
        if clause.link == "after" and follows_statement:
            ordered[-1:-1] = parts
        else:
            ordered += parts
    return sorted(ordered, key=lambda clause: clause.asked is not None)


def is_time(phrase: Phrase) -> bool:
    return phrase.head in nouns.listed("time") or phrase.head in NAMED_DAYS


def _split_subjects(clauses: list[Clause]) -> list[Clause]:
    """Make two clauses of "3 ducks and 4 geese swim"."""
    split: list[Clause] = []
    for clause in clauses:
        members = clause.subject.members if clause.subject else ()
        if any(member.amount in ("number", "some") for member in members) and not clause.objects:
            if not all(member.amount in ("number", "some") for member in members):
                clause = clause.copy(flags=clause.flags | {"accompanied"})
            split.append(clause.copy(subject=members[0]))
            split += [clause.copy(subject=member, link="list") for member in members[1:]]
        else:
            split.append(clause)
    return split


def _join_contents(clauses: list[Clause]) -> list[Clause]:
    """Make one clause of "3 bags with 4 red and 5 blue beads in each", not a list of bags and blue beads."""
    joined: list[Clause] = []
    for clause in clauses:
        if joined and _lists_more_contents(clause, joined[-1]):
            at = len(joined[-1].closing_phrases)
            joined[-1].phrases[at:at] = [("with", clause.objects[-1]), *clause.phrases]
        else:
            joined.append(clause)
    return joined


def _lists_more_contents(clause: Clause, before: Clause) -> bool:
    if clause.link != "list" or not clause.objects or clause.find("with"):
        return False
    open_ended = any(word == "with" and phrase.is_counted for word, phrase in before.closing_phrases[-1:])
    return open_ended and any(phrase.amount == "each" for _, phrase in clause.phrases[:1])


def _share_phrases(clauses: list[Clause]) -> None:
    """Phrases that open a sentence, or close a list, hold for every clause that has none of its own."""
    pairs = list(pairwise(clauses))
    for before, clause in reversed(pairs):
        if clause.link == "list" and before.objects and clause.objects:
            _require_list_of_objects(clause, before)
            _lend_noun(clause.objects[-1], before.objects[-1])
            _require_distinct_kinds(clause, before)
            _share_closing(clause, before)
    for before, clause in pairs:
        if clause.link in ("list", "and") and before.opening and not (clause.opening or clause.asked):
            _share_opening(before, clause)


def _require_list_of_objects(clause: Clause, before: Clause) -> None:
    """Reject "shares 12 pens among 4 boys and 2 girls", where the list goes on from the boys and not from the pens."""
    if clause.closing_phrases or clause.adjuncts or not before.closing_phrases:
        return
    word, last = before.closing_phrases[-1]
    item = clause.objects[-1]
    if last.dimension == "money" or (item.head and item.head == before.objects[-1].head):
        return
    is_counted = last.amount == "number" or (last.is_of_number and word != "with")
    if word in ("among", "between") or (is_counted and (word != "with" or "share" in clause.classes)):
        raise Unreadable('I cannot tell what "and" joins here.')


def _require_distinct_kinds(clause: Clause, before: Clause) -> None:
    """Reject "21 gears and 9 small gears", where the small ones may be among the 21."""
    first, last = before.objects[-1], clause.objects[-1]
    if not first.head or first.head != last.head or first.of or last.direction or before.closing_phrases:
        return
    one, other = (set(phrase.modifiers) - EMPTY_MODIFIERS for phrase in (first, last))
    if first.amount == last.amount == "number" and (one < other or other < one):
        raise Unreadable(f"I cannot tell whether one of {first.label} and {last.label} includes the other.")


def _share_opening(before: Clause, clause: Clause) -> None:
    """In "On Monday Ana ran 2 miles and Bo ran 3", Bo ran on Monday."""
    opening = before.phrases[-before.opening :]
    if any(is_time(phrase) for _, phrase in clause.phrases):
        opening = [(word, phrase) for word, phrase in opening if phrase.amount == "each" or not is_time(phrase)]
    clause.phrases += opening
    clause.opening = len(opening)


def _share_closing(clause: Clause, before: Clause) -> None:
    """In "buys 3 pears and 4 plums at the market", the pears are bought at the market."""
    closing = clause.closing_phrases
    if any(word == "with" and phrase.is_counted for word, phrase in closing):
        closing = [(word, phrase) for word, phrase in closing if not phrase.amount and word != "with"]
    priced = any(phrase.dimension == "money" for _, phrase in closing)
    if before.closing_phrases or before.adjuncts:
        if not priced and not clause.objects[-1].of:
            _require_clear_each(closing, before)
    elif not priced:
        if clause.objects[-1].direction:
            closing = [(word, phrase) for word, phrase in closing if phrase.amount or not is_time(phrase)]
        _lend_phrases(closing, clause, before)
    elif _shares_price(clause, before.objects[-1]):
        before.flags.add("each")
        _lend_phrases(closing, clause, before)


def _require_clear_each(closing: list[tuple[str, Phrase]], before: Clause) -> None:
    """Reject "runs 2 miles in the park and 3 miles each day"."""
    repeats = any((word == "per" and phrase.head) or phrase.amount == "each" for word, phrase in closing)
    if repeats and not any(phrase.amount == "each" for _, phrase in before.closing_phrases):
        raise Unreadable('I cannot tell how much of this sentence "each" applies to.')


def _shares_price(clause: Clause, earlier: Phrase) -> bool:
    """Whether the last thing's price is the earlier one's too: "3 pens and 2 hats for $4 each"."""
    if earlier.dimension == "money":
        return False
    if "each" in clause.flags:
        return True
    both_single = clause.objects[-1].amount == earlier.amount == "one" and "total" not in clause.flags
    if both_single or earlier.size or earlier.relative:
        return False
    raise Unreadable("I cannot tell whether this price is for both things or for the last.")


def _lend_phrases(closing: list[tuple[str, Phrase]], clause: Clause, before: Clause) -> None:
    before.phrases[:0] = closing
    before.flags |= clause.flags & {"left", "now"}
    if closing:
        before.adjuncts = clause.adjuncts.copy()
    elif before.verb == "exist":
        before.adjuncts = [adjunct for adjunct in clause.adjuncts if adjunct.link == "ing"]


def _lend_noun(last: Phrase, first: Phrase) -> None:
    """In "3 green and 5 red marbles", the first number counts green marbles."""
    if first.head == "photo" and last.amount == "number" and not (last.head or last.unit or last.of):
        # Which sense "takes" has depends on the noun.
        last.head, last.label, last.modifiers, last.plural = first.head, first.label, first.modifiers, True
    if _shares_stuff(last, first):
        first.of = last.of
    if last.modifiers and last.plural and _ends_in_modifier(first):
        first.modifiers, first.head, first.plural = (*first.modifiers, first.head, *last.modifiers[1:]), last.head, True
        first.label += " " + last.label.partition(" ")[2]


def _shares_stuff(last: Phrase, first: Phrase) -> bool:
    """As in "2 big boxes and 3 small boxes of pens" or "2 pounds and 3 ounces of flour"."""
    if last.of is None or last.of.is_counted or first.of:
        return False
    if first.head and first.head == last.head:
        return True
    return first.unit is not None and last.unit is not None and first.unit != last.unit


def _ends_in_modifier(phrase: Phrase) -> bool:
    """Whether a number above one is followed by no plural: "3 green"."""
    if phrase.amount != "number" or phrase.count <= 1 or not phrase.head:
        return False
    return not (phrase.plural or phrase.of or nouns.is_invariant(phrase.head))
