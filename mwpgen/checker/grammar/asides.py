"""Making clauses of what is said in passing: "after eating 3", "that costs $4", "a 20-page book"."""

from mwpgen.checker.facts.things import ONE, times
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import ADJUSTMENTS, word_list

KINDS_OF_MONEY = word_list("kinds_of_money")


def pull_out_asides(clause: Clause) -> tuple[list[Clause], list[Clause]]:
    """Take the asides out of the clause, and return those to be read before it and those to be read after."""
    if clause.than and clause.asked:
        _share_with_both_sides(clause, clause.than)
    before = _opening_whole(clause)
    _take_length_as_size(clause)
    after: list[Clause] = []
    for adjunct in list(clause.adjuncts):
        if adjunct.link == "after" and _changes_amounts(adjunct):
            clause.adjuncts.remove(adjunct)
            before.append(adjunct.copy(subject=clause.subject, link="", asked=None, tense=clause.tense))
        elif adjunct.link == "ing" and clause.verb == "exist":
            after += _activity(adjunct, clause)
        elif adjunct.link == "ed" and adjunct.classes & {"share", "put"}:
            _absorb(adjunct, clause)
    for phrase in list(clause.within()):
        (before if clause.asked else after).extend(_relative(phrase, clause) + _size(phrase, clause))
    return before, after


def _share_with_both_sides(clause: Clause, than: Clause) -> None:
    """The ends of "... than Bo in 2 hours" and "... than swim each day" hold for both sides."""
    both = [(word, phrase) for word, phrase in than.phrases if phrase.amount in ("number", "each")]
    than.phrases = [pair for pair in than.phrases if pair not in both]
    clause.phrases[:0] = both


def _opening_whole(clause: Clause) -> list[Clause]:
    """Make "there are 20 pupils" of "Of the 20 pupils, ..."."""
    whole = clause.find("of")
    if whole is None:
        return []
    clause.phrases = [(word, phrase) for word, phrase in clause.phrases if phrase is not whole]
    clause.opening -= 1
    return [Clause("exist", objects=[whole], tense=clause.tense)]


def _take_length_as_size(clause: Clause) -> None:
    """Make "is reading a 90-page book" of "is reading a book with 90 pages"."""
    item, pages = clause.last_object, clause.find("with")
    is_reading = clause.verb == "read" and clause.flags == {"ongoing"} and len(clause.phrases) == 1
    if is_reading and item and pages and (item.amount, pages.amount) == ("one", "number") and not item.size:
        item.size, clause.phrases = pages, []


def _changes_amounts(adjunct: Clause) -> bool:
    has_number = any(phrase.amount == "number" for phrase in adjunct.within())
    return has_number or not adjunct.classes <= {"do", "stay", "travel", "idle"}


def _activity(adjunct: Clause, clause: Clause) -> list[Clause]:
    """What follows "there are 3 girls": "holding 2 bags each" is a clause, and "playing in the park" a place."""
    if "each" in adjunct.flags and len(clause.objects) == 1:
        clause.adjuncts.remove(adjunct)
        return [adjunct.copy(subject=clause.objects[0].each(), flags=adjunct.flags - {"each"}, link="")]
    if not adjunct.classes & {"stay", "do", "idle"}:
        raise Unreadable(f'I cannot tell whether those that "{adjunct.verb}" are still there.')
    _absorb(adjunct, clause)
    clause.flags.add(f"{adjunct.verb}ing")
    return []


def _absorb(adjunct: Clause, clause: Clause) -> None:
    """Drop the adjunct's verb: "12 eggs packed in 2 boxes" are "12 eggs in 2 boxes"."""
    clause.adjuncts.remove(adjunct)
    clause.phrases[:0] = adjunct.phrases + [("for", phrase) for phrase in adjunct.objects]
    clause.flags |= adjunct.flags
    clause.adjuncts += adjunct.adjuncts


def _relative(phrase: Phrase, outer: Clause) -> list[Clause]:
    """Take the phrase's relative clause off it, if it is understood. One that stays is rejected later."""
    inner = phrase.relative
    if inner is None:
        return []
    if inner.subject:
        if not (outer.asked and phrase.head in ("number", "distance", "amount")):
            _relative_with_subject(phrase, inner, outer)
    elif any(part.is_counted and part.amount != "one" for part in inner.within()):
        if not (outer.asked and phrase.head == "number"):
            return _relative_with_amount(phrase, inner, outer)
    elif inner.verb == "be" and "not" not in inner.flags:
        _describe(phrase, inner)
    elif _only_gives_reason(phrase, inner, outer):
        phrase.relative = None
    return []


def _only_gives_reason(phrase: Phrase, inner: Clause, outer: Clause) -> bool:
    """As in "throws away 4 socks that do not fit"."""
    is_discarded = phrase.amount == "number" and "lose" in outer.classes and not outer.asked
    return is_discarded and "not" in inner.flags and inner.verb in ("fit", "work") and not inner.phrases


def _relative_with_amount(phrase: Phrase, inner: Clause, outer: Clause) -> list[Clause]:
    """Make "each pen costs $2" of "pens that cost $2 each"."""
    phrase.relative = None
    subject = _relative_subject(phrase, inner)
    outer.flags -= inner.flags & {"total"}
    return [
        inner.copy(subject=subject, flags=inner.flags - {"each"} | {"aside"}, objects=[item]) for item in inner.objects
    ]


def _relative_subject(phrase: Phrase, inner: Clause) -> Phrase:
    """Each of the things, or all of them together: whichever the relative clause tells of."""
    single = not phrase.plural and phrase.amount != "number"
    total, costs = "total" in inner.flags, inner.verb == "cost"
    sized = phrase.plural and inner.verb in ("be", "weigh") and not total
    if "each" in inner.flags or sized or (single and costs):
        return phrase.each()
    if phrase.amount == "each":
        return phrase.copy()
    if costs and not total:
        if phrase.amount == "number":
            raise Unreadable("I cannot tell whether this price is for one or for all.")
        return phrase.each()
    return phrase.copy(determiner="the", amount="" if single or total else phrase.amount)


def _describe(phrase: Phrase, inner: Clause) -> None:
    """Make "red pens" of "pens that are red", and "the rest" of "the pens that are left"."""
    phrase.relative = None
    if "left" in inner.flags:
        phrase.amount = phrase.amount or "rest"
    elif len(inner.objects) == 1 and not inner.phrases:
        phrase.modifiers += (inner.objects[0].head,)
    else:
        raise Unreadable(f"I cannot tell which {phrase.label} are meant.")


def _relative_with_subject(phrase: Phrase, inner: Clause, outer: Clause) -> None:
    """Read "the money she has left" and "each car he washes"."""
    if inner.objects or any(other.amount == "some" for _, other in inner.phrases):
        return
    if inner.verb == "have" and "left" in inner.flags and phrase.is_definite:
        phrase.relative, phrase.amount = None, "rest"
    elif phrase.amount == "each" and "not" not in inner.flags:
        phrase.relative = None
        outer.adjuncts.append(Clause(inner.verb, link="ing"))


def _size(phrase: Phrase, clause: Clause) -> list[Clause]:
    """Take the phrase's size off it. A "10% discount" keeps its own."""
    size = phrase.size
    if size is None:
        return []
    if size.unit and _is_divided(phrase, clause):
        # "Cuts a 12-foot rope into 4 pieces" is "cuts 12 feet into 4 pieces".
        phrase.amount, phrase.value, phrase.unit = "number", size.value, size.unit
        phrase.head, phrase.size, phrase.modifiers, phrase.of = "", None, (), None
        return []
    if phrase.head in ADJUSTMENTS or "tax" in phrase.label:
        return []
    phrase.size = None
    if size.dimension == "money" and phrase.head in KINDS_OF_MONEY:
        _count_as_money(phrase, size)
        return []
    return [_size_clause(phrase, size)]


def _is_divided(phrase: Phrase, clause: Clause) -> bool:
    divides = clause.verb == "cut" or "share" in clause.classes or "equal" in clause.flags
    return divides and phrase.amount == "one" and phrase is (clause.last_object or clause.subject)


def _count_as_money(phrase: Phrase, size: Phrase) -> None:
    """Make 3 × 5 dollars of "three $5 bills"."""
    if phrase.amount == "ask" or size.value is None:
        raise Unreadable("I do not count bills of one value.")
    phrase.value, phrase.amount = times(phrase.value or ONE, size.value), "number"
    phrase.unit, phrase.head, phrase.modifiers = size.unit, "", ()


def _size_clause(phrase: Phrase, size: Phrase) -> Clause:
    """Make "the book has 20 pages" of "a 20-page book", and "each hat costs $4" of "a $4 hat"."""
    if size.is_fraction and not (size.unit or size.head):
        raise Unreadable(f'I cannot tell what the percent before "{phrase.label}" is of.')
    size.plural = True
    if size.dimension == "money":
        return Clause("cost", phrase.each(), [size])
    return Clause("have", phrase.each() if phrase.plural else phrase.noun(determiner="the"), [size])
