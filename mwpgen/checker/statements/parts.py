"""Parts of a whole: "5 of them are red, and the rest are blue"."""

from dataclasses import replace

from mwpgen.checker.bookkeeping import effects, ledger, supplies
from mwpgen.checker.facts.record import Entry, Facts, Value
from mwpgen.checker.facts.things import ONE, Thing, times
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.values import share_situation
from mwpgen.checker.statements.pointing import require_clear_them
from mwpgen.checker.statements.scenes import QUIET
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.statement_words import MODIFIERS, PREPOSITIONS
from mwpgen.checker.words.vocabulary import SPOILED
from mwpgen.equation import Expr
from mwpgen.language import nouns

UNCLEAR_KIND = "I cannot tell what kind these are."


def is_part(clause: Clause) -> bool:
    """Whether the clause says that so many *are* of some kind."""
    subject = clause.subject
    if subject is None or not subject.is_counted or subject.amount == "one":
        return False
    if subject.unit and not subject.of:
        return False
    if clause.verb == "be":
        return len(clause.objects) == 1 and not clause.objects[0].is_counted
    return _is_told_apart_by_deed(clause, subject)


def _is_told_apart_by_deed(clause: Clause, subject: Phrase) -> bool:
    """As in "5 of them swim"."""
    is_denied = "not" in clause.flags
    if not clause.classes or not clause.classes <= (QUIET | {"leave"} if is_denied else QUIET):
        return False
    if subject.direction or clause.than or clause.flags & {"passive", "left", "still"}:
        return False
    if any(phrase.amount in ("number", "each", "times") for phrase in _beyond(subject, clause)):
        return False
    return is_denied or subject.amount == "ask" or not (subject.head or subject.unit)


def _beyond(subject: Phrase, clause: Clause) -> list[Phrase]:
    """The phrases of the clause that are no part of its subject."""
    return [phrase for phrase in clause.within() if phrase not in subject.within()]


def kind_of(clause: Clause, whole: Thing) -> Thing:
    """The whole's noun, narrowed by what the clause says of the part."""
    if clause.verb != "be":
        return replace(whole, modifiers=whole.modifiers | {_deed_in_words(clause)})
    said, is_denied = clause.objects[0], "not" in clause.flags
    if any((said.of, said.members, said.relative, said.is_definite, clause.adjuncts)):
        raise Unreadable(UNCLEAR_KIND)
    is_noun = said.head == whole.head or said.plural or nouns.is_invariant(said.head)
    if is_noun and said.head != whole.head:
        if is_denied:
            return replace(whole, modifiers=whole.modifiers | {f"not {said.head}"}, label="others")
        return Thing.named(said.head, said.modifiers, said.label)
    words = [
        word for word in (said.modifiers if is_noun else (*said.modifiers, said.head)) if word not in whole.modifiers
    ]
    if is_denied:
        words = [f"not {' '.join(words)}"]
    label = said.label if is_noun else f"{' '.join(words)} {whole.label}"
    return replace(whole, modifiers=whole.modifiers | set(words), label=label)


def _deed_in_words(clause: Clause) -> str:
    denial = ["not"] if "not" in clause.flags else []
    named = [phrase.head for phrase in _beyond(clause.subject, clause)] if clause.subject else []
    origin = ["from"] if clause.find("from") else []
    return " ".join([*denial, clause.verb, *origin, *named, *(adjunct.verb for adjunct in clause.adjuncts)])


def read_part(clause: Clause, refs: References) -> bool:
    facts, subject = refs.facts, clause.subject
    if subject is None or not is_part(clause) or _is_event(clause, facts):
        return False
    earlier = [entry for entry in facts.entries if entry.kind == "part" and entry.whole]
    follows = earlier and earlier[-1].time == facts.time and not (subject.head or subject.of)
    whole = earlier[-1].tags[0] if follows else refs.thing(subject)
    require_clear_them(facts, subject, whole, is_part=True)
    facts.time += 1
    if not any(ledger.holds(facts, entry, whole) for entry in facts.entries):
        _start_whole(clause, subject, whole, refs)
    elif len(clause.phrases) > clause.opening and clause.verb == "be":
        raise Unreadable(UNCLEAR_KIND)
    siblings = [entry for entry in earlier if entry.tags[0] == whole]
    entry = _add_part(facts, subject, kind_of(clause, whole), whole, siblings)
    entry.flags |= {"was"} if clause.tense == "past" and "now" not in clause.flags else set()
    _doubt_stocks(facts, clause, entry, whole)
    return True


def _is_event(clause: Clause, facts: Facts) -> bool:
    """Whether "5 of them swim" is better read as a deed: there is no whole yet, or the question asks what is left."""
    if clause.verb == "be" or "not" in clause.flags:
        return False
    return bool(facts.asks & {"left", "still"}) or not facts.entries


def _no_whole(whole: Thing) -> Flawed:
    return Flawed(f"The story does not say how many {whole.words()} there are in all.")


def _start_whole(clause: Clause, subject: Phrase, whole: Thing, refs: References) -> None:
    """Add the whole that "2/3 of the pens are red" implies."""
    facts = refs.facts
    if not subject.is_fraction:
        raise _no_whole(whole)
    size = Value(ONE if "fraction" in facts.asks else facts.unknown(f"how many {whole.words()} there are"))
    where = clause.find(*PREPOSITIONS["location"])
    place = refs.entity(where) if where else None
    start = Entry("hold", "have", whole, size, facts.time - 0.5, facts.sentence, place=place)
    facts.entries.append(start)
    effects.apply(facts, start, None)


def _add_part(facts: Facts, subject: Phrase, thing: Thing, whole: Thing, siblings: list[Entry]) -> Entry:
    """Add the part, and a check that the parts so far fit in the whole."""
    time, sentence = facts.time, facts.sentence
    total = siblings[0].whole if siblings and siblings[0].whole else Value(lambda: _supply(facts, whole, time))
    if subject.amount == "rest":
        if len({_sort_of(part, whole) for part in (thing, *(entry.thing for entry in siblings))}) > 1:
            raise Unreadable("I cannot tell whether some of these are of both kinds.")
        value = _rest(total, siblings)
    elif subject.amount == "number" and subject.value:
        if subject.is_fraction and subject.of and _may_mean_fewer(subject.of, thing, whole, siblings):
            raise Unreadable(f"I cannot tell whether this is a fraction of all the {whole.words()} or of some.")
        value = _stated(facts, subject, subject.value, whole, total)
    elif subject.amount == "some":
        value = Value(facts.unknown(f"how many {thing.words()} there are"))
    else:
        raise Unreadable("I cannot tell how many these are.")
    entry = Entry("part", "be", thing, value, time, sentence, tags=(whole,), whole=total)
    facts.entries.append(entry)
    facts.checks.append(lambda: facts.note(_less(total(), [*siblings, entry]), whole, sentence=sentence))
    return entry


def _may_mean_fewer(of: Phrase, thing: Thing, whole: Thing, siblings: list[Entry]) -> bool:
    """As "the rest" does, and as "those" may after "10 are red"."""
    if of.amount == "rest" or of.relative or "other" in (of.direction, *of.modifiers):
        return True
    if not siblings:
        return False
    points_back = bool({of.pronoun, of.determiner} & {"those", "these", "that"})
    return points_back or (bool(of.pronoun) and _sort_of(thing, whole) != _sort_of(siblings[-1].thing, whole))


def _sort_of(part: Thing, whole: Thing) -> str:
    """How a part is told from the whole. Parts that are told in different ways may overlap: "red" and "big"."""
    words = part.modifiers - whole.modifiers
    if words & MODIFIERS["sizes"]:
        return "size"
    return "noun" if part.head != whole.head else "other"


def _supply(facts: Facts, whole: Thing, time: float) -> Expr:
    found = supplies.supply(facts, whole, None, time)
    if found is None:
        raise _no_whole(whole)
    return found


def _rest(total: Value, siblings: list[Entry]) -> Value:
    if not siblings:
        raise Unreadable("I cannot tell what is left out of the rest.")
    return Value(lambda: _less(total(), siblings))


def _stated(facts: Facts, subject: Phrase, number: Expr, whole: Thing, total: Value) -> Value:
    """The size of "5 of them" or of "half of them"."""
    facts.register(number, "factor" if subject.is_fraction else "amount", whole)
    facts.situation(share_situation(number) if subject.is_fraction else "put-together")
    return Value(lambda: times(number, total()) if subject.is_fraction and not subject.unit else number)


def _less(whole: Expr, entries: list[Entry]) -> Expr:
    for entry in entries:
        whole = whole - entry.value()
    return whole


def _doubt_stocks(facts: Facts, clause: Clause, part: Entry, whole: Thing) -> None:
    """Those that "go to the pool" or "are rotten" may no longer count among what there is."""
    doubts = []
    if clause.verb != "be" and clause.find(*PREPOSITIONS["toward"]):
        doubts.append(replace(part, thing=whole, flags={"moved"}))
    if "not" in clause.flags or part.thing.modifiers & (SPOILED | MODIFIERS["unfit"]):
        part.flags.add("spoiled")
        doubts.append(part)
    if doubts:
        for stock in effects.stocks_with(facts, whole):
            stock.doubts += doubts
