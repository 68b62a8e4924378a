"""Refusing "3 of them" or a bare "3" where it is open which things are meant."""

from mwpgen.checker.bookkeeping import effects, ledger
from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.quantifiers import DOZEN
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.values import REMOVALS
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import walk

UNCOUNTED = frozenset({"implied", "article", "measure"})
NEEDS_NOUN = "I cannot tell what this number counts. Put its noun after it."


def require_clear_them(facts: Facts, phrase: Phrase, thing: Thing, is_part: bool = False) -> None:
    """After "Ana has 50 eggs. She drops 10", "them" may be the 10, the 40 or the 50.

    After a gain that matters only to a share or a part: 5 of the new ones are 5 of them all.
    """
    whole = phrase.of
    if whole is None or not (whole.pronoun == "them" or {whole.pronoun, whole.determiner} & {"those", "these"}):
        return
    told = [e for e in facts.entries if e.kind != "part" and "implied" not in e.flags and ledger.holds(facts, e, thing)]
    if len(told) < 2:
        return
    first, last = told[0], told[-1]
    is_new_lot = (first.kind, first.agent) != (last.kind, last.agent) and first.sentence != last.sentence
    follows_removal = last.kind in REMOVALS and "partitive" not in last.flags
    if follows_removal or (is_new_lot and last.kind not in REMOVALS and (is_part or phrase.is_fraction)):
        raise Unreadable(f"I cannot tell whether this means the last {thing.words()} or all of them.")


def require_whole_supply(clause: Clause, facts: Facts) -> None:
    """A share is of all that there are, or of the subject's own, so "half of Bo's beads" must not leave any out."""
    for phrase in filter(None, (clause.subject, *clause.objects)):
        whole = phrase.of if phrase.of and not phrase.head and (phrase.is_fraction or not phrase.value) else phrase
        if not (whole.head and whole.is_definite and whole.plural) or whole.value:
            continue
        stocks = effects.stocks_with(facts, Thing(whole.head))
        starts = [move.entry for stock in stocks for move in stock.moves if move.is_start]
        places = {holder.head for e in starts for holder in (e.agent, e.place) if holder and not holder.is_name}
        pronoun = whole.owner.pronoun if whole.owner else ""
        is_own = pronoun == "their" or (pronoun and phrase is not clause.subject)
        is_narrowed = (whole.owner and not is_own) or any(place.head in places for _, place in clause.phrases)
        if len(stocks) > 1 and is_narrowed:
            raise Unreadable(f"I cannot tell which {whole.label} are meant.")


def require_clear_dozens(clause: Clause, facts: Facts) -> None:
    """After "Ana has 5 dozen eggs", "she sells 2" and "2 are brown" may be eggs or dozens."""
    for phrase in (clause.subject, *clause.objects):
        if phrase is None or phrase.amount != "number" or phrase.value is None:
            continue
        has_dozen = DOZEN in walk(phrase.value)
        if _is_bare(phrase) and facts.in_dozens and not (has_dozen or phrase.is_fraction):
            raise Unreadable("I cannot tell whether this number counts dozens. Put its noun after it.")
        facts.in_dozens = has_dozen


def _is_bare(phrase: Phrase) -> bool:
    return phrase.amount == "number" and not (phrase.head or phrase.unit or phrase.of)


def require_no_stray_unit(facts: Facts, item: Phrase, thing: Thing) -> None:
    """For a number with no noun. After "There are 48 plums. Ana is 9 years old", "6 of them" is not about years."""
    if not thing.unit or (item.of and item.of.pronoun != "them"):
        return
    if any(not entry.thing.unit and entry.kind != "span" and _is_counted(entry) for entry in facts.entries):
        raise Unreadable(NEEDS_NOUN)


def _is_counted(entry: Entry) -> bool:
    """A single "basket" is no count, but "a basket of 48 plums" is."""
    return entry.inside is not None or not entry.flags & UNCOUNTED


def require_clear_noun(facts: Facts, frame: Frame, item: Phrase) -> None:
    """After "Ana has 4 bags of 5 beads", "she loses 2" may be bags or beads."""
    if not _is_bare(item) or frame.per or frame.agent is None or frame.kind == "hold":
        return
    own = [entry for entry in facts.entries if entry.agent is frame.agent and _is_counted(entry)]
    if not own or own[-1].verb == frame.verb:
        return
    things = [thing for entry in own if entry.kind != "span" for thing in _countable(facts, entry)]
    if any(not thing.overlaps(things[-1]) for thing in things) and not _are_listed_together(own):
        raise Unreadable(NEEDS_NOUN)


def _countable(facts: Facts, entry: Entry) -> list[Thing]:
    """The entry's things, if there are several, and what they hold."""
    stocks = (stock for stock in facts.stocks if stock.each and stock.each.covers(entry.thing))
    contents = [move.entry.thing for stock in stocks for move in stock.moves]
    return contents if "article" in entry.flags else [entry.thing, *contents]


def _are_listed_together(entries: list[Entry]) -> bool:
    """Of "3 red and 4 blue pens", a bare number counts what they have in common."""
    return len(entries) > 1 and len({(entry.sentence, entry.verb) for entry in entries}) == 1
