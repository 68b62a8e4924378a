"""Putting a sentence's clauses into plain form: one amount a clause, in the order that things happen."""

from copy import copy

from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import ONE, times
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.vocabulary import ADJUSTMENTS, MEASURES
from mwpgen.language import nouns
from mwpgen.language.units import find_unit


def plain_clauses(clauses: list[Clause]) -> list[Clause]:
    clauses = _share_phrases(_join_contents(_split_subjects(clauses)))
    ordered: list[Clause] = []
    for clause in clauses:
        before, after = _pull_out(clause)
        unit = [*before, _name_the_groups(_name_the_measure(clause)), *after]
        if clause.link == "after" and ordered and not ordered[-1].asked:
            ordered[-1:-1] = unit
        elif clause.link == "before" and not (ordered and not ordered[-1].asked):
            raise Unreadable('I cannot tell the order of events around "before".')
        else:
            ordered += unit
    return sorted(ordered, key=lambda clause: clause.asked is not None)


def each(phrase: Phrase) -> Phrase:
    """ "Each box", for a phrase about boxes."""
    stuff = phrase.of if phrase.of and not phrase.of.is_counted else None
    return Phrase("each", modifiers=phrase.modifiers, head=phrase.head, label=phrase.label, of=stuff)


def _split_subjects(clauses: list[Clause]) -> list[Clause]:
    """ "3 ducks and 4 geese swim" is two clauses."""
    split: list[Clause] = []
    for clause in clauses:
        members = clause.subject.members if clause.subject else ()
        if any(member.amount in ("number", "some") for member in members) and not clause.objects:
            split += [clause.copy(subject=m, link="list" if i else clause.link) for i, m in enumerate(members)]
        else:
            split.append(clause)
    return split


def _join_contents(clauses: list[Clause]) -> list[Clause]:
    """ "3 bags with 4 red and 5 blue beads in each" is one clause, not a list of bags and blue beads."""
    joined: list[Clause] = []
    for clause in clauses:
        last = joined[-1] if joined else None
        if last and clause.link == "list" and (own := last.phrases[: len(last.phrases) - last.opening]):
            open_ended = own[-1][0] == "with" and own[-1][1].is_counted and bool(clause.objects)
            if open_ended and not clause.find("with") and any(p.amount == "each" for _, p in clause.phrases[:1]):
                last.phrases[len(own) : len(own)] = [("with", clause.objects[-1]), *clause.phrases]
                continue
        joined.append(clause)
    return joined


def _share_phrases(clauses: list[Clause]) -> list[Clause]:
    """Phrases that open a sentence, or close a list, hold for every clause that has none of its own."""
    for index in range(len(clauses) - 1, 0, -1):
        clause, before = clauses[index], clauses[index - 1]
        if clause.link == "list":
            _share_backwards(clause, before)
    for before, clause in zip(clauses, clauses[1:], strict=False):
        if clause.link in ("list", "and") and not clause.opening and not clause.asked and before.opening:
            dated = any(is_time(phrase) for _, phrase in clause.phrases)
            opening = [
                (w, p) for w, p in before.phrases[-before.opening :] if p.amount == "each" or not (dated and is_time(p))
            ]
            clause.phrases += opening
            clause.opening = len(opening)
    return clauses


def is_time(phrase: Phrase) -> bool:
    return phrase.head in nouns.listed("time") or phrase.head in ("today", "yesterday", "tomorrow")


def _share_backwards(clause: Clause, before: Clause) -> None:
    closing = clause.phrases[: len(clause.phrases) - clause.opening]
    if not before.objects or not clause.objects:
        return
    mine, item = before.phrases[: len(before.phrases) - before.opening], before.objects[-1]
    _lend_noun(clause.objects[-1], item)
    if any(word == "with" and phrase.is_counted for word, phrase in closing):
        closing = [(w, p) for w, p in closing if not p.amount and w != "with"]
    repeats = [phrase for word, phrase in closing if (word == "per" and phrase.head != "") or phrase.amount == "each"]
    priced = any(phrase.unit and phrase.unit.dimension == "money" for _, phrase in closing)
    if mine or before.adjuncts:
        if repeats and not priced and not any(p.amount == "each" for _, p in mine) and not clause.objects[-1].of:
            raise Unreadable('I cannot tell how much of this sentence "each" applies to.')
        return
    if priced:
        if item.unit and item.unit.dimension == "money":
            return
        if "each" not in clause.flags:
            if (
                ("total" not in clause.flags
                and clause.objects[-1].amount == "one" == item.amount)
                or item.size
                or item.relative
            ):
                return
            raise Unreadable("I cannot tell whether this price is for both things or for the last.")
        before.flags.add("each")
    elif clause.objects[-1].direction:
        closing = [(word, phrase) for word, phrase in closing if not is_time(phrase) or phrase.amount]
    before.phrases[:0] = closing
    before.flags |= clause.flags & {"left", "now"}
    if not clause.phrases or not closing:
        before.adjuncts = [adjunct for adjunct in clause.adjuncts if adjunct.link == "ing" and before.verb == "exist"]
    else:
        before.adjuncts = clause.adjuncts.copy()


def _lend_noun(last: Phrase, first: Phrase) -> None:
    """In "3 green and 5 red marbles", the first number counts green marbles."""
    if (
        last.of
        and not last.of.is_counted
        and not first.of
        and ((first.head == last.head and first.head) or (first.unit and last.unit and first.unit != last.unit))
    ):
        first.of = last.of
    many = first.amount == "number" and getattr(first.value, "value", 0) > 1
    if (
        many
        and first.head
        and last.modifiers
        and last.plural
        and not (first.plural or first.of or nouns.is_invariant(first.head))
    ):
        first.modifiers, first.head, first.plural = (*first.modifiers, first.head, *last.modifiers[1:]), last.head, True
        first.label += " " + last.label.partition(" ")[2]


def _name_the_groups(clause: Clause) -> Clause:
    """ "They form teams of 4" and "pens come in packs of 6" say how things are grouped."""
    subject = clause.subject
    if subject is None or clause.asked:
        return clause
    if clause.verb == "form" and subject.plural and len(clause.objects) == 1:
        return clause.copy(verb="split", objects=[], phrases=[("into", clause.objects[0]), *clause.phrases])
    item, size = clause.objects[-1] if clause.objects else None, clause.find("with")
    if (
        clause.verb == "fill"
        and item
        and item.plural
        and not item.amount
        and size
        and size.head
        and size.amount == "number"
    ):
        loose = Phrase(modifiers=size.modifiers, head=size.head, label=size.label, plural=True)
        return clause.copy(verb="put", objects=[loose], phrases=[("into", item), *clause.phrases])
    if clause.verb == "fill" and item and item.amount == "one" and size and size.amount == "number":
        others = [(word, phrase) for word, phrase in clause.phrases if phrase is not size]
        return clause.copy(verb="put", objects=[size], phrases=[("in", item), *others])
    purpose = clause.adjuncts[0] if len(clause.adjuncts) == 1 else None
    if (
        clause.verb == "use"
        and item
        and item.amount in ("", "one")
        and purpose
        and purpose.classes & {"buy"}
        and item.head in ("money", "grant", "allowance")
    ):
        return purpose.copy(subject=subject, link=clause.link, tense=clause.tense)
    if (
        clause.verb == "share"
        and item
        and item.amount == "number"
        and size
        and not size.plural
        and not size.is_counted
        and "equal" not in clause.flags
    ):
        return clause.copy(
            verb="give", phrases=[("to" if phrase is size else word, phrase) for word, phrase in clause.phrases]
        )
    packs = clause.find("in")
    sold = clause.verb in ("come", "come in") or (clause.classes & {"sell", "buy"} and "passive" in clause.flags)
    if sold and packs and packs.of and packs.of.amount == "number" and not packs.of.head and not subject.is_counted:
        contents = copy(subject)
        contents.amount, contents.value, contents.determiner = "number", packs.of.value, ""
        contents.is_name, contents.plural = False, True
        pack = each(packs)
        pack.of = copy(subject) if subject.modifiers and subject.is_definite else None
        return Clause("have", pack, [contents], link=clause.link) if subject.amount != "each" else clause
    return clause


def _pull_out(clause: Clause) -> tuple[list[Clause], list[Clause]]:
    """Make clauses of what is said in passing: "after eating 3", "that costs $4", "a 20-page book"."""
    before: list[Clause] = []
    after: list[Clause] = []
    if clause.than and clause.asked:
        # "... than Bo in 2 hours" and "... than swim each day" hold for both sides.
        both = [(word, phrase) for word, phrase in clause.than.phrases if phrase.amount in ("number", "each")]
        clause.than.phrases = [pair for pair in clause.than.phrases if pair not in both]
        clause.phrases[:0] = both
    if whole := clause.find("of"):
        clause.phrases = [(word, phrase) for word, phrase in clause.phrases if phrase is not whole]
        clause.opening -= 1
        before.append(Clause("exist", objects=[whole], tense=clause.tense))
    for adjunct in list(clause.adjuncts):
        changes = adjunct.classes - {"do", "stay", "travel", "idle"} or any(
            p.amount == "number" for p in adjunct.within()
        )
        if adjunct.link == "after" and changes:
            clause.adjuncts.remove(adjunct)
            before.append(adjunct.copy(subject=clause.subject, link="", asked=None, tense=clause.tense))
        elif adjunct.link == "ing" and clause.verb == "exist" and "each" in adjunct.flags and len(clause.objects) == 1:
            clause.adjuncts.remove(adjunct)
            after.append(adjunct.copy(subject=each(clause.objects[0]), flags=adjunct.flags - {"each"}, link=""))
        elif (
            (adjunct.link == "ed"
            and adjunct.classes & {"share", "put"})
            or (adjunct.link == "ing"
            and clause.verb == "exist")
        ):
            if adjunct.link == "ing" and not adjunct.classes & {"stay", "do", "idle"}:
                raise Unreadable(f'I cannot tell whether those that "{adjunct.verb}" are still there.')
            clause.adjuncts.remove(adjunct)
            clause.phrases[:0] = adjunct.phrases + [("for", phrase) for phrase in adjunct.objects]
            clause.flags |= adjunct.flags
            clause.adjuncts += adjunct.adjuncts
    for phrase in list(clause.within()):
        if phrase.relative:
            (before if clause.asked else after).extend(_relative(phrase, clause))
        if (
            phrase.size
            and phrase.size.unit
            and phrase.amount == "one"
            and (clause.verb == "cut" or clause.classes & {"share"} or "equal" in clause.flags)
            and phrase is (clause.objects[-1] if clause.objects else clause.subject)
        ):
            # "Cuts a 12-foot rope into 4 pieces" is "cuts 12 feet into 4 pieces".
            phrase.amount, phrase.value, phrase.unit = "number", phrase.size.value, phrase.size.unit
            phrase.head, phrase.size, phrase.modifiers, phrase.of = "", None, (), None
        if phrase.size and phrase.head not in ADJUSTMENTS and "tax" not in phrase.label:
            (before if clause.asked else after).extend(_sized(phrase))
    return before, after


def _relative(phrase: Phrase, outer: Clause) -> list[Clause]:
    inner = phrase.relative
    assert inner
    if any(part.is_counted and part.amount != "one" for part in inner.within()) and inner.subject is None:
        if outer.asked and phrase.head == "number":
            return []
        phrase.relative = None
        one = not phrase.plural and phrase.amount != "number"
        sized = phrase.plural and inner.verb in ("be", "weigh") and "total" not in inner.flags
        subject = each(phrase) if "each" in inner.flags or sized or (one and inner.verb == "cost") else copy(phrase)
        if subject.amount != "each":
            if inner.verb == "cost" and "total" not in inner.flags and subject.amount == "number":
                raise Unreadable("I cannot tell whether this price is for one or for all.")
            subject.determiner, subject.amount = "the", "" if one or "total" in inner.flags else subject.amount
            if inner.verb == "cost" and "total" not in inner.flags and not one:
                subject = each(phrase)
        outer.flags -= inner.flags & {"total"}
        return [inner.copy(subject=subject, flags=inner.flags - {"each"}, objects=[item]) for item in inner.objects]
    if inner.subject is None and inner.verb == "be" and not inner.flags & {"not"}:
        phrase.relative = None
        if "left" in inner.flags:
            phrase.amount = phrase.amount or "rest"
        elif len(inner.objects) == 1 and not inner.phrases:
            phrase.modifiers += (inner.objects[0].head,)
        else:
            raise Unreadable(f"I cannot tell which {phrase.label} are meant.")
    elif outer.asked and phrase.head in ("number", "distance", "amount"):
        return []
    elif inner.subject and inner.verb == "have" and "left" in inner.flags and phrase.is_definite and not inner.objects:
        phrase.relative, phrase.amount = None, "rest"
    elif phrase.amount == "each" and inner.subject and "not" not in inner.flags and not inner.objects:
        phrase.relative = None
        outer.adjuncts.append(Clause(inner.verb, link="ing"))
    return []


def _sized(phrase: Phrase) -> list[Clause]:
    size, phrase.size = phrase.size, None
    assert size and size.value
    is_money = size.unit is not None and size.unit.dimension == "money"
    if is_money and phrase.head in ("bill", "note", "coin"):
        if phrase.amount == "ask":
            raise Unreadable("I do not count bills of one value.")
        phrase.value, phrase.amount = times(phrase.value or ONE, size.value), "number"
        phrase.unit, phrase.head, phrase.modifiers = size.unit, "", ()
        return []
    if size.is_fraction and not size.unit and not size.head:
        raise Unreadable(f'I cannot tell what the percent before "{phrase.label}" is of.')
    subject = (
        each(phrase)
        if phrase.plural or is_money
        else Phrase(determiner="the", head=phrase.head, label=phrase.label, modifiers=phrase.modifiers)
    )
    size.plural = True
    return [Clause("cost" if is_money else "have", subject, [size])]


def _name_the_measure(clause: Clause) -> Clause:
    """ "The length of the rope is 3 feet" and "the rope has a length of 3 feet" become "the rope is 3 feet long"."""
    subject, item = clause.subject, clause.objects[-1] if clause.objects else None
    for index, (word, phrase) in enumerate(clause.phrases):
        if word == "at" and phrase.head in ("speed", "rate", "pace", "price", "cost") and phrase.of and phrase.of.unit:
            clause.phrases[index] = word, phrase.of
    if item and clause.verb in ("have", "get") and item.of and item.of.amount == "number" and item.of.unit:
        if item.head in MEASURES:
            return clause.copy(verb="be", objects=[_with_aspect(item.of, MEASURES[item.head])])
        if item.head == "balance":
            return clause.copy(objects=[item.of], flags=clause.flags | {"signed"})
    if subject is None or subject.is_name or not (clause.verb == "be" or clause.classes & {"rise", "fall"}):
        return clause
    whose = subject.of or subject.owner
    changes = clause.verb != "be"
    if subject.head in MEASURES and (whose or clause.asked):
        if changes:
            return clause.copy(subject=whose)
        if item is None:
            return clause
        flags = clause.flags | ({"total"} if subject.is_total else set())
        return clause.copy(
            subject=whose or Phrase(pronoun="it"), objects=[_with_aspect(item, MEASURES[subject.head])], flags=flags
        )
    if subject.head == "number" and subject.of and not changes and item:
        counted = copy(subject.of)
        counted.amount, counted.value, counted.determiner = item.amount, item.value, ""
        if set(counted.modifiers) <= {"whole", "full"} and (unit := find_unit(counted.head)):
            counted.unit, counted.head, counted.modifiers = unit, "", ()
        relative, counted.relative = subject.relative or counted.relative, None
        flags = clause.flags | {
            "least" if w in ("least", "fewest", "smallest") else "greatest" for w in subject.modifiers
        }
        flags |= {"total"} if subject.is_total else set()
        asked = counted if clause.asked else None
        if relative is None:
            return clause.copy(verb="exist", subject=None, objects=[counted], flags=flags, asked=asked)
        objects = [counted, *relative.objects] if relative.subject else relative.objects
        return relative.copy(
            subject=relative.subject or counted, objects=objects, flags=flags | relative.flags, asked=asked
        )
    if (
        subject.head == "amount"
        and clause.asked
        and (inner := subject.relative or (subject.of and subject.of.relative))
        and inner.subject
    ):
        asked = Phrase("ask", aspect="much")
        if subject.of:
            asked.head, asked.modifiers, asked.label = subject.of.head, subject.of.modifiers, subject.of.label
        return inner.copy(objects=[asked], asked=asked, flags=clause.flags | inner.flags)
    if subject.head == "distance" and clause.asked and (subject.relative or clause.find("around")):
        asked = Phrase("ask", aspect="far" if subject.relative else "perimeter")
        if subject.relative:
            return subject.relative.copy(objects=[asked], asked=asked, flags=clause.flags | subject.relative.flags)
        return Clause("be", clause.find("around"), [asked], asked=asked)
    return clause


def _with_aspect(phrase: Phrase, aspect: str) -> Phrase:
    phrase.aspect = aspect
    return phrase
