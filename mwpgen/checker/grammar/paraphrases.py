"""Rewording a clause into one that means the same and that the checker has a rule for.

Each rule returns the new clause, or None if it does not apply.
"""

from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import EMPTY_MODIFIERS, MEASURES, word_list
from mwpgen.language.units import find_unit

RATE_NOUNS = word_list("rate_nouns")
SPENDABLE = word_list("spendable")
MEASURE_MODIFIERS = word_list("measure_modifiers") | EMPTY_MODIFIERS
SMALLEST = word_list("smallest")


def paraphrase(clause: Clause) -> Clause:
    """The clause in its plainest wording."""
    _drop_rate_nouns(clause)
    clause = _has_measure(clause) or _measure_is(clause) or clause
    if clause.subject is None or clause.asked:
        return clause
    reworded = _forms(clause, clause.subject) or _fills(clause) or _uses_money(clause) or _shares_with(clause)
    return reworded or _comes_in_packs(clause, clause.subject) or _gets_mileage(clause, clause.subject) or clause


def _drop_rate_nouns(clause: Clause) -> None:
    """Make "at 5 miles per hour" of "at a speed of 5 miles per hour"."""
    for index, (word, phrase) in enumerate(clause.phrases):
        if word == "at" and phrase.head in RATE_NOUNS and phrase.of and phrase.of.unit:
            clause.phrases[index] = word, phrase.of


def _has_measure(clause: Clause) -> Clause | None:
    """Make "is 3 feet long" of "has a length of 3 feet", and "has $5" of "has a balance of $5"."""
    item = clause.last_object
    if clause.verb not in ("have", "get") or item is None or item.of is None:
        return None
    if not (item.is_of_number and item.of.unit):
        return None
    if item.head in MEASURES:
        item.of.aspect = MEASURES[item.head]
        return clause.copy(verb="be", objects=[item.of])
    return clause.copy(objects=[item.of], flags=clause.flags | {"signed"}) if item.head == "balance" else None


def _measure_is(clause: Clause) -> Clause | None:
    """Reword a clause whose subject is "the length", "the number", "the amount" or "the distance"."""
    subject = clause.subject
    if subject is None or subject.is_name:
        return None
    if clause.verb != "be" and not clause.classes & {"rise", "fall"}:
        return None
    if subject.head in MEASURES:
        return _length_of(clause, subject)
    if subject.head == "number":
        return _number_of(clause, subject)
    if clause.asked and subject.head == "amount":
        return _amount_that(clause, subject)
    return _distance(clause, subject) if clause.asked and subject.head == "distance" else None


def _length_of(clause: Clause, subject: Phrase) -> Clause | None:
    """Make "the rope is 3 feet long" of "the length of the rope is 3 feet"."""
    whose, item = subject.of or subject.owner, clause.last_object
    if not (whose or clause.asked):
        return None
    if not MEASURE_MODIFIERS.issuperset(subject.modifiers):
        raise Unreadable(f'I cannot tell what the "{subject.label}" is.')
    if clause.verb != "be":
        return clause.copy(subject=whose)
    if item is None:
        return None
    item.aspect = MEASURES[subject.head]
    flags = clause.flags | ({"total"} if subject.is_total else set())
    return clause.copy(subject=whose or Phrase(pronoun="it"), objects=[item], flags=flags)


def _number_of(clause: Clause, subject: Phrase) -> Clause | None:
    """Make "there are 5 pens" of "the number of pens is 5", and "she buys 5 pens" of "... pens she buys is 5"."""
    item = clause.last_object
    if clause.verb != "be" or subject.of is None or item is None:
        return None
    counted = subject.of.copy(amount=item.amount, value=item.value, determiner="", relative=None)
    if set(counted.modifiers) <= {"whole", "full"} and (unit := find_unit(counted.head)):
        counted.unit, counted.head, counted.modifiers = unit, "", ()
    flags = clause.flags | {"least" if word in SMALLEST else "greatest" for word in subject.modifiers}
    flags |= {"total"} if subject.is_total else set()
    asked = counted if clause.asked else None
    inner = subject.relative or subject.of.relative
    if inner is None:
        return clause.copy(verb="exist", subject=None, objects=[counted], flags=flags, asked=asked)
    objects = [counted, *inner.objects] if inner.subject else inner.objects
    return inner.copy(subject=inner.subject or counted, objects=objects, flags=flags | inner.flags, asked=asked)


def _amount_that(clause: Clause, subject: Phrase) -> Clause | None:
    """Make "How much milk does she use?" of "What is the amount of milk that she uses?"."""
    stuff = subject.of or Phrase()
    inner = subject.relative or stuff.relative
    if inner is None or inner.subject is None:
        return None
    return _asking(inner, stuff.noun("ask", aspect="much"), clause)


def _distance(clause: Clause, subject: Phrase) -> Clause | None:
    """Reword "What is the distance she runs?" and "What is the distance around the garden?"."""
    if subject.relative:
        return _asking(subject.relative, Phrase("ask", aspect="far"), clause)
    shape, asked = clause.find("around"), Phrase("ask", aspect="perimeter")
    return Clause("be", shape, [asked], asked=asked) if shape else None


def _asking(inner: Clause, asked: Phrase, outer: Clause) -> Clause:
    """A relative clause as a question."""
    return inner.copy(objects=[asked], asked=asked, flags=outer.flags | inner.flags)


def _forms(clause: Clause, subject: Phrase) -> Clause | None:
    """Make "they split into teams of 4" of "they form teams of 4"."""
    if clause.verb == "form" and subject.plural and len(clause.objects) == 1:
        return clause.copy(verb="split", objects=[], phrases=[("into", clause.objects[0]), *clause.phrases])
    return None


def _fills(clause: Clause) -> Clause | None:
    """Reword "fills bags with 4 pens each" and "fills a bag with 4 pens" with "puts"."""
    holder, contents = clause.last_object, clause.find("with")
    if clause.verb != "fill" or holder is None or contents is None or contents.amount != "number":
        return None
    if holder.plural and not holder.amount and contents.head:
        loose = contents.noun(plural=True)
        return clause.copy(verb="put", objects=[loose], phrases=[("into", holder), *clause.phrases])
    if holder.amount == "one":
        others = [(word, phrase) for word, phrase in clause.phrases if phrase is not contents]
        return clause.copy(verb="put", objects=[contents], phrases=[("in", holder), *others])
    return None


def _uses_money(clause: Clause) -> Clause | None:
    """Make "buys 3 pens" of "uses the money to buy 3 pens"."""
    item = clause.last_object
    if clause.verb != "use" or item is None or len(clause.adjuncts) != 1:
        return None
    purpose = clause.adjuncts[0]
    if item.head in SPENDABLE and item.amount in ("", "one") and "buy" in purpose.classes:
        return purpose.copy(subject=clause.subject, link=clause.link, tense=clause.tense)
    return None


def _shares_with(clause: Clause) -> Clause | None:
    """Make "gives 3 pens to Bo" of "shares 3 pens with Bo"."""
    item, friend = clause.last_object, clause.find("with")
    if clause.verb != "share" or item is None or friend is None:
        return None
    is_one_person = not (friend.plural or friend.is_counted)
    if item.amount != "number" or not is_one_person or "equal" in clause.flags:
        return None
    phrases = [("to" if phrase is friend else word, phrase) for word, phrase in clause.phrases]
    return clause.copy(verb="give", phrases=phrases)


def _comes_in_packs(clause: Clause, subject: Phrase) -> Clause | None:
    """Make "each pack has 6 pens" of "pens come in packs of 6"."""
    packs = clause.find("in")
    if not _is_sold(clause) or subject.is_counted or subject.amount == "each":
        return None
    if packs is None or packs.of is None or not packs.is_of_number or packs.of.head:
        return None
    contents = subject.copy(amount="number", value=packs.of.value, determiner="", is_name=False, plural=True)
    pack = packs.noun("each", of=subject.copy() if subject.modifiers and subject.is_definite else None)
    hedges = [(word, phrase) for word, phrase in clause.phrases if phrase.amount == "some"]
    return Clause("have", pack, [contents], hedges, link=clause.link)


def _gets_mileage(clause: Clause, subject: Phrase) -> Clause | None:
    """Make "Bo drives 30 miles per gallon in his car" of "Bo's car gets 30 miles per gallon"."""
    item, per = clause.last_object, clause.find("per")
    if clause.verb != "get" or item is None or per is None or (item.dimension, per.dimension) != ("length", "volume"):
        return None
    driving = clause.copy(verb="drive", subject=subject.owner or subject)
    return driving.with_phrase("in", subject) if subject.owner else driving


def _is_sold(clause: Clause) -> bool:
    return clause.verb in ("come", "come in") or ("passive" in clause.flags and bool(clause.classes & {"sell", "buy"}))
