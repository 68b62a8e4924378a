"""Parts of a whole: "5 of them are red, and the rest are blue"."""

from dataclasses import replace

from mwpgen.checker import effects, groups, ledger
from mwpgen.checker.facts import Entry, Value
from mwpgen.checker.references import References
from mwpgen.checker.syntax import Clause
from mwpgen.checker.things import Thing
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.vocabulary import SPOILED
from mwpgen.equation import Expr
from mwpgen.language import nouns


def is_part(clause: Clause) -> bool:
    """Whether the clause says that so many *are* of some kind."""
    subject = clause.subject
    if subject is None or not subject.is_counted or subject.amount == "one" or (subject.unit and not subject.of):
        return False
    if clause.verb != "be":
        quiet = bool(clause.classes) and clause.classes <= {"stay", "do", "idle", "travel", "leave"} - (
            {"leave"} if "not" not in clause.flags else set()
        )
        plain = not any(
            phrase.amount in ("number", "each", "times") for phrase in clause.within() if phrase not in subject.within()
        )
        partitive = (not subject.head and not subject.unit) or subject.amount == "ask" or "not" in clause.flags
        return (
            quiet
            and plain
            and partitive
            and not subject.direction
            and not clause.flags & {"passive", "left", "still"}
            and not clause.than
        )
    return clause.verb == "be" and len(clause.objects) == 1 and not clause.objects[0].is_counted


def kind_of(clause: Clause, whole: Thing) -> Thing:
    """The whole's noun, narrowed by what the clause says of the part."""
    if clause.verb != "be":
        named = [phrase.head for phrase in clause.within() if clause.subject and phrase not in clause.subject.within()]
        doing = " ".join(["not"] * ("not" in clause.flags) + [clause.verb, *named, *(a.verb for a in clause.adjuncts)])
        return replace(whole, modifiers=whole.modifiers | {doing})
    said = clause.objects[0]
    if said.of or said.members or said.relative or said.is_definite or clause.adjuncts:
        raise Unreadable("I cannot tell what kind these are.")
    is_noun = said.head == whole.head or said.plural or nouns.is_invariant(said.head)
    if is_noun and said.head != whole.head:
        if "not" in clause.flags:
            return replace(whole, modifiers=whole.modifiers | {f"not {said.head}"}, label="others")
        return Thing.named(said.head, said.modifiers, said.label)
    words = said.modifiers if is_noun else (*said.modifiers, said.head)
    words = tuple(word for word in words if word not in whole.modifiers)
    if "not" in clause.flags:
        words = (f"not {' '.join(words)}",)
    return replace(
        whole,
        modifiers=whole.modifiers | set(words),
        label=said.label if is_noun else f"{' '.join(words)} {whole.label}",
    )


def read_part(clause: Clause, refs: References) -> bool:
    if not is_part(clause):
        return False
    facts, subject = refs.facts, clause.subject
    assert subject
    if clause.verb != "be" and "not" not in clause.flags and (facts.asks & {"left", "still"} or not facts.entries):
        return False
    earlier = [entry for entry in facts.entries if entry.kind == "part" and entry.whole]
    follows = earlier and earlier[-1].time == facts.time and not subject.head and not subject.of
    whole_thing = earlier[-1].tags[0] if follows else refs.thing(subject)
    facts.time += 1
    time = facts.time
    siblings = [entry for entry in earlier if entry.tags[0] == whole_thing]
    if not any(ledger.holds(facts, entry, whole_thing) for entry in facts.entries):
        if subject.amount != "number" or not subject.is_fraction:
            raise Flawed(f"The story does not say how many {whole_thing.words()} there are in all.")
        size = Value(
            ledger.ONE if "fraction" in facts.asks else facts.unknown(f"how many {whole_thing.words()} there are")
        )
        place = clause.find("in", "on", "at")
        start = Entry(
            "hold", "have", whole_thing, size, time - 0.5, facts.sentence, place=refs.entity(place) if place else None
        )
        facts.entries.append(start)
        effects.apply(facts, start, None)
    elif len(clause.phrases) > clause.opening and clause.verb == "be":
        raise Unreadable("I cannot tell what kind these are.")

    def supply() -> Expr:
        found = groups.supply(facts, whole_thing, None, time)
        if found is None:
            raise Flawed(f"The story does not say how many {whole_thing.words()} there are in all.")
        return found

    whole = siblings[0].whole if siblings and siblings[0].whole else Value(supply)
    thing = kind_of(clause, whole_thing)
    if subject.amount == "rest":
        if not siblings:
            raise Unreadable("I cannot tell what is left out of the rest.")
        value = Value(lambda: _less(whole(), siblings))
    elif subject.amount == "number" and subject.value:
        number = facts.register(subject.value, "factor" if subject.is_fraction else "amount", whole_thing)
        value = Value(lambda: ledger.times(number, whole()) if subject.is_fraction and not subject.unit else number)
        facts.situation(
            "put-together"
            if not subject.is_fraction
            else "percent"
            if getattr(number, "form", "") == "percent"
            else "fraction-of"
        )
    elif subject.amount == "some":
        value = Value(facts.unknown(f"how many {thing.words()} there are"))
    else:
        raise Unreadable("I cannot tell how many these are.")
    entry = Entry("part", "be", thing, value, time, facts.sentence, tags=(whole_thing,), whole=whole)
    facts.entries.append(entry)
    sentence = facts.sentence
    facts.checks.append(lambda: facts.note(_less(whole(), [*siblings, entry]), whole_thing, sentence=sentence))
    if clause.verb != "be" and clause.find("to", "into"):
        for stock in effects.stocks_with(facts, whole_thing):
            stock.doubts.append(replace(entry, thing=whole_thing, flags={"moved"}))
    if thing.modifiers & SPOILED or "not" in clause.flags or thing.modifiers & {"bad", "sick", "absent"}:
        entry.flags.add("spoiled")
        for stock in effects.stocks_with(facts, whole_thing):
            stock.doubts.append(entry)
    return True


def _less(whole: Expr, entries: list[Entry]) -> Expr:
    for entry in entries:
        whole = whole - entry.value()
    return whole
