"""Rejecting a clause whose amount can be taken in two ways, and settling the few that the story decides."""

from mwpgen.checker.bookkeeping import effects, ledger
from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.roles import is_people
from mwpgen.checker.statements.amounts import TO_EACH_OR_ALL, item_of
from mwpgen.checker.statements.pointing import require_clear_noun, require_clear_them, require_no_stray_unit
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.statement_words import MODIFIERS, NOUNS, PREPOSITIONS, VERBS
from mwpgen.checker.words.vocabulary import ORDINALS
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

ONE_OR_ALL = "I cannot tell whether this price is for one or for all."
FOR_ONE_OR_EACH = 'I cannot tell whether this happens once or for each group. Write "each".'


def require_sense(frame: Frame, refs: References) -> None:
    item, facts = item_of(frame), refs.facts
    _require_one_meaning(frame, item, facts)
    require_clear_noun(facts, frame, item)
    if item.amount == "number" and not (item.head or item.unit):
        thing = refs.thing(item)
        require_clear_them(facts, item, thing)
        require_no_stray_unit(facts, item, thing)
    if frame.kind == "fill" and not _can_be_filled(frame, item, facts):
        raise Flawed(f'"Fill" needs something to put things in, and {item.label} are not that.')
    if item is frame.clause.subject:
        _settle_going(frame, item, refs)
    _require_clear_staying(frame, item)
    if _is_unclear_return(frame, facts):
        raise Unreadable("I cannot tell who gets what back.")
    _settle_keeping(frame, item, refs)
    if _is_unmeasured_change(frame, item, facts):
        raise Unreadable("This may change an amount, and it does not say by how much.")


def _require_one_meaning(frame: Frame, item: Phrase, facts: Facts) -> None:
    if _is_nested(item):
        raise Unreadable("I cannot tell how many this is in all.")
    if _goes_to_several(frame):
        raise Unreadable(TO_EACH_OR_ALL)
    if _is_held_by_several(frame, item, facts):
        raise Unreadable("I cannot tell whether each of them has that many, or all of them together.")
    if "over" in facts.asks and _may_stand_for_each(frame):
        raise Unreadable(FOR_ONE_OR_EACH)
    if _may_compare(frame, item):
        raise Unreadable("I cannot tell whether this adds to the amount before, or compares with it.")
    if not frame.price_per and ("at", frame.price) in frame.clause.phrases:
        raise Unreadable(ONE_OR_ALL)
    if "change" in (item.head, item.of and item.of.head) and frame.kind != "hold":
        raise Unreadable("I cannot tell what was handed over for this change.")
    if frame.kind in ("buy", "pay") and (means := frame.clause.find("with")) and _is_not_own_money(means):
        raise Unreadable("I cannot tell whose money pays for this.")
    if item.of and item.of.amount == "number" and any(map(find_unit, item.of.modifiers[:1])):
        raise Unreadable(f"I cannot tell whether this number counts the {item.of.label}, or gives their size.")
    if frame.verb in VERBS["banking"] and _may_be_another_bank(frame):
        raise Unreadable("I cannot tell which bank this is.")
    if item.of and (item.of.determiner == "another" or _is_of_new_whole(frame, item, item.of, facts)):
        raise Unreadable(f"I cannot tell which {item.of.label} the question is about.")
    if item.relative or item.members or (item.of and item.of.relative):
        raise Unreadable("I cannot tell which things are meant here.")


def _is_of_new_whole(frame: Frame, item: Phrase, whole: Phrase, facts: Facts) -> bool:
    """As in "The book has 90 pages. He reads 20 pages of a magazine"."""
    holders = {e.agent.head for e in facts.entries if e.kind == "hold" and e.agent and e.thing.head == item.head}
    holders |= {kind for holder in holders for kind in nouns.categories(holder)}
    return frame.kind == "do" and bool(whole.head and holders) and not whole.plural and whole.head not in holders


def _is_not_own_money(means: Phrase) -> bool:
    """As in "with a gift card" and "with her mom's money"."""
    if means.head == "money":
        return means.owner is not None and not means.owner.pronoun
    return means.head in NOUNS["vouchers"] and not means.plural


def _may_be_another_bank(frame: Frame) -> bool:
    """As in "She has $9 in her piggy bank. She deposits $2 at the bank"."""
    is_at_home = any(bank and bank.modifiers & MODIFIERS["home_bank"] for bank in (frame.place, frame.source))
    return is_at_home and any(p.head in NOUNS["banks"] and not p.modifiers for _, p in frame.clause.phrases)


def _is_nested(item: Phrase) -> bool:
    """As in "3 of each kind" and "the first of them"."""
    return item.of is not None and (item.of.amount == "each" or item.head[:1].isdigit() or item.head in ORDINALS)


def _goes_to_several(frame: Frame) -> bool:
    """As in "she gives 3 pens to Bo and Cy"."""
    return bool(frame.other and frame.other.members) and not frame.per and "equal" not in frame.flags


def _is_held_by_several(frame: Frame, item: Phrase, facts: Facts) -> bool:
    """As in "boxes have 4 pens", in a story that counts boxes."""
    subject = frame.clause.subject
    if subject is None or subject is item or frame.kind != "hold" or frame.per:
        return False
    is_bare_plural = subject.plural and not subject.amount and not subject.is_definite
    return is_bare_plural and not subject.members and subject.head in facts.counted


def _may_stand_for_each(frame: Frame) -> bool:
    """As in "she puts 6 chairs in a row" and "a row takes 6"."""
    subject = frame.clause.subject
    if frame.per or frame.groups or not frame.has_number:
        return False
    if frame.kind in ("take", "receive"):
        return subject is not None and subject.is_single and not is_people(subject)
    places = (phrase for word, phrase in frame.clause.phrases if word in PREPOSITIONS["into_each"])
    return (frame.kind == "put" or frame.verb == "use") and any(phrase.is_single for phrase in places)


def _may_compare(frame: Frame, item: Phrase) -> bool:
    """As in "she has 5 red pens and 3 more blue pens"."""
    return frame.kind == "hold" and frame.clause.link == "list" and item.direction == "more" and bool(item.modifiers)


def _can_be_filled(frame: Frame, item: Phrase, facts: Facts) -> bool:
    clause = frame.clause
    if item is clause.subject or not item.head or clause.verb == "form":
        return True
    if item.of or frame.contents or clause.find("with"):
        return True
    known = [rate.per.head for rate in facts.rates] + [stock.each.head for stock in facts.stocks if stock.each]
    return any(item.head in heads for heads in (known, nouns.listed("container"), nouns.listed("place")))


def _unclear_movement(frame: Frame) -> Unreadable:
    return Unreadable(f'I cannot tell whether those that "{frame.clause.verb}" come, go or stay.')


def _settle_going(frame: Frame, subject: Phrase, refs: References) -> None:
    """Read "3 birds fly to the roof" as leaving, if the question asks how many are left."""
    clause, facts = frame.clause, refs.facts
    goal = clause.find(*PREPOSITIONS["toward"])
    if goal is None or "travel" not in clause.classes or frame.kind not in ("hold", "travel", "do"):
        return
    may_leave = subject.amount == "number" and not subject.direction and facts.asks & {"left", "still"}
    if may_leave and not effects.stock_at(facts, refs.entity(goal), refs.thing(subject)):
        frame.kind, frame.place = "leave", None
    elif facts.entries:
        raise _unclear_movement(frame)


def _require_clear_staying(frame: Frame, item: Phrase) -> None:
    """Reject "3 of the birds sit on the roof". Those that "remain" are what is left."""
    is_subject = item is frame.clause.subject
    if frame.kind == "hold" and ("elsewhere" in frame.flags or (is_subject and _may_have_moved(frame, item))):
        raise _unclear_movement(frame)
    if is_subject and frame.clause.verb in VERBS["staying"]:
        frame.flags.add("left")


def _may_have_moved(frame: Frame, subject: Phrase) -> bool:
    if "stay" not in frame.clause.classes:
        return False
    remains = frame.flags & {"left", "still"} or frame.clause.verb in VERBS["staying"]
    are_some_of_them = subject.of is not None and subject.of.is_definite
    return bool(subject.direction) or (are_some_of_them and not remains)


def _is_unclear_return(frame: Frame, facts: Facts) -> bool:
    """As in "3 are returned", and in any return after a payment."""
    if frame.clause.verb not in VERBS["returning"]:
        return False
    return "passive" in frame.clause.flags or any(entry.kind == "pay" for entry in facts.entries)


def _settle_keeping(frame: Frame, item: Phrase, refs: References) -> None:
    """Read "she keeps 3" as setting 3 of her own aside."""
    verb, facts = frame.clause.verb, refs.facts
    if verb == "keep" and item.amount == "number" and effects.stock_at(facts, frame.agent, refs.thing(item)):
        frame.kind = "put"
    elif verb in VERBS["keeping"] and facts.entries:
        raise Unreadable(f'I cannot tell what "{verb}" does to the amounts here.')


def _is_unmeasured_change(frame: Frame, item: Phrase, facts: Facts) -> bool:
    """As in "birds fly away", and in "she drops the bag" when no bag was counted."""
    if item.is_counted or frame.groups:
        return False
    if item is frame.clause.subject and facts.entries:
        return True
    if not item.is_definite or item.plural or item.pronoun == "it":
        return False
    named = Thing.named(item.head)
    return not any(ledger.holds(facts, entry, named) or entry.thing.head == item.head for entry in facts.entries)
