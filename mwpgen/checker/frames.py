"""Sorting the parts of a clause by the job that each does: who, what, where, when, for each what."""

from dataclasses import dataclass, field

from mwpgen.checker import groups, ledger
from mwpgen.checker.references import References
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import ONE, Entity, Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.vocabulary import DAYS, ORDINALS
from mwpgen.equation import Number
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

WITH_OBJECT = ["hold", "gather", "make", "receive", "buy", "sell", "pay", "consume", "lose", "give", "put", "take", "share", "fill", "need", "cost", "weigh", "do"]
PLACE_WORDS = frozenset(["in", "on", "at", "into", "onto", "inside", "under", "near", "beside", "behind", "along", "by", "aboard", "within", "outside"]) | {
    "next to",
    "above",
    "below",
    "across",
    "around",
    "over",
    "through",
}
BOUNDS = frozenset({"over", "under", "around", "about", "near", "below", "above", "within", "up"})
SOURCE_WORDS = frozenset({"from", "out of", "off", "off of", "away from"})
GROUP_WORDS = frozenset(
    {"into", "in", "onto", "on", "among", "amongst", "between", "to", "for", "over", "after", "by", "during", "at"}
)


@dataclass
class Frame:
    """One clause, sorted out. `item` is the phrase with the main amount, and `kind` what happens to it."""

    clause: Clause
    kind: str
    verb: str
    item: Phrase | None
    agent: Entity | None = None
    other: Entity | None = None  # who it goes to
    source: Entity | None = None  # who or where it comes from
    place: Entity | None = None
    tags: list[Thing] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    per: Phrase | None = None  # "each day", "in each box"
    per_word: str = ""  # its preposition, or "subject" or "object"
    groups: list[tuple[str, Phrase]] = field(default_factory=list)  # "into 4 boxes", "for 3 days"
    contents: list[Phrase] = field(default_factory=list)  # "with 4 pens in each"
    contents_per: Phrase | None = None
    price: Phrase | None = None  # "for $3", or a speed: "at 5 miles per hour"
    price_per: Phrase | None = None


def is_money(phrase: Phrase) -> bool:
    if phrase.unit:
        return phrase.unit.dimension == "money"
    return phrase.head in ("money", "cash", "change")


def is_when(tag: Thing) -> bool:
    return tag.head in nouns.listed("time") or tag.head in DAYS or bool(tag.modifiers & (ORDINALS | {"one", "another"}))


def frame_of(clause: Clause, refs: References) -> Frame:
    subject, objects = clause.subject, clause.objects
    item = clause.asked if clause.asked in objects else objects[-1] if objects else None
    transitive = item is not None and clause.verb != "exist" and "passive" not in clause.flags
    if (
        (objects
        and clause.classes & {"arrive", "leave", "stay", "do"}
        and subject
        and subject.amount in ("number", "ask")
        and not _is_one(subject)
        and "each" not in clause.flags)
        or (objects
        and clause.classes & {"arrive", "leave", "stay"}
        and subject
        and subject.is_counted
        and not (subject.amount == "one" and clause.classes & set(WITH_OBJECT)))
    ):
        transitive &= item is not None and item.is_counted and item.amount != "one"
    if (not transitive and clause.verb != "exist") or item is None:
        item = (
            subject
            if subject
            and (
                (subject.is_counted
                and subject.amount != "one")
                or "passive" in clause.flags
                or not clause.classes & {"travel", "do"}
            )
            else None
        )
    if (
        item is subject
        and item
        and not item.is_counted
        and not item.plural
        and clause.classes & {"stay"}
        and "passive" not in clause.flags
    ):
        item = None
    repeats = next(
        (
            p
            for word, p in clause.phrases
            if p.amount == "number" and word == "for" and (p.head == "time" or (p.unit and p.unit.dimension == "time"))
        ),
        None,
    )
    if (
        repeats
        and item
        and item is not subject
        and item.amount in ("", "one")
        and clause.classes & {"do"}
        and not any(p.amount == "each" for _, p in clause.phrases)
    ):
        clause = clause.copy(
            objects=[repeats], phrases=[("on", item), *(pair for pair in clause.phrases if pair[1] is not repeats)]
        )
        return frame_of(clause, refs)
    frame = Frame(clause, _kind(clause, item, transitive), clause.verb, item, flags=set(clause.flags))
    if item and item.is_total:
        frame.flags.add("total")
    if subject and item is not subject:
        _take_subject(frame, subject, refs)
    for phrase in objects:
        if (
            phrase is not item
            and frame.kind == "need"
            and clause.verb in ("take", "last")
            and (phrase.is_name or phrase.pronoun or phrase.determiner)
        ):
            frame.agent = refs.subject(phrase)
        elif phrase is not item:
            _take_phrase(frame, "to" if transitive else "in", phrase, refs, "object")
    for word, phrase in clause.phrases:
        _take_phrase(frame, word, phrase, refs, word)
    for adjunct in clause.adjuncts:
        _take_adjunct(frame, adjunct, refs)
    if "each" in frame.flags and frame.per is None:
        _place_each(frame)
    return frame


def _kind(clause: Clause, item: Phrase | None, transitive: bool) -> str:
    classes = clause.classes
    if clause.verb in ("exist", "be"):
        return "hold"
    if clause.verb in ("rain", "snow"):
        return "do"
    if not transitive and "passive" not in clause.flags:
        if clause.verb == "grow" and item and item.direction:
            return "arrive"
        order = ("arrive", "leave", "stay", "share", "fill", "travel", "do") if item else ("travel", "do")
        if item is None and "stay" in classes and not classes & set(order):
            return "do"
        kind = next((kind for kind in order if kind in classes), "")
        return {"stay": "hold"}.get(kind, kind)
    if item is None:
        return ""
    dimension = item.unit.dimension if item.unit else "length" if item.aspect == "far" else ""
    if item.unit or (item.amount in ("ask", "same", "some") and not item.head and item.aspect != "far"):
        for kind in ("rise", "fall"):
            if kind in classes and (
                dimension in ("length", "temperature") or not classes & set(WITH_OBJECT) or clause.verb == "grow"
            ):
                return kind
    if "travel" in classes and (dimension == "length" or item.modifiers == ("far",) or item.head == "distance"):
        return "travel"
    if clause.verb in ("take", "last") and (
        dimension == "time"
        or item.aspect == "long"
        or (clause.subject
        and (clause.subject.pronoun == "it" or clause.subject.amount == "each"))
    ):
        return "need"
    if clause.verb in ("win", "lose") and item.head in ("game", "match", "race", "round"):
        return "do"
    if clause.verb == "take" and item.head == "photo" and not clause.find("from", "out of", "off"):
        return "make"
    if item.aspect == "long" and item.amount == "ask" and classes & {"travel", "do", "stay"}:
        return "do"
    kind = next(
        (kind for kind in WITH_OBJECT if kind in classes),
        "do" if classes & {"travel", "stay"} and (dimension == "time" or item.head == "lap") else "",
    )
    money = is_money(item) or (item.aspect == "much" and not item.head)
    if kind == "pay" and not money and (item.head or item.unit):
        return "lose"
    return "earn" if money and clause.verb in ("earn", "make") else kind


def _take_subject(frame: Frame, subject: Phrase, refs: References) -> None:
    sample = (
        (subject.amount == "one" or _is_one(subject))
        and frame.verb in ("use", "take", "need", "require")
        and not frame.clause.asked
    )
    if (
        sample
        and frame.verb != "need"
        and frame.clause.tense == "present"
        and subject.amount == "number"
        and not frame.clause.phrases
    ):
        refs.facts.labels.add(getattr(subject.value, "at", None) or 0)
        frame.per, frame.per_word = (
            Phrase("each", head=subject.head, label=subject.label, modifiers=subject.modifiers),
            "subject",
        )
        frame.kind = "need"
    elif subject.amount == "number" and frame.verb == "last" and frame.clause.asked:
        frame.groups.append(("subject", subject))
    elif subject.amount == "each":
        frame.per, frame.per_word = subject, "subject"
        frame.kind = "need" if frame.verb == "use" and "person" not in nouns.categories(subject.head) else frame.kind
    elif subject.amount == "number" and not _is_one(subject):
        frame.groups.append(("subject", subject))
        frame.agent = refs.subject(_uncounted(subject))
    elif (
        (frame.verb in ("take", "last")
        and frame.kind == "need"
        and (frame.clause.asked or subject.pronoun == "it")
        and not any(r.agent and r.agent.head == subject.head for r in refs.facts.rates))
        or frame.kind == "cost"
    ):
        frame.flags |= {"rest"} if subject.amount == "rest" else set()
    elif subject.pronoun == "it" and frame.verb in ("rain", "snow"):
        return
    elif subject.amount in ("some", "rest", "all", "same", "times") or subject.is_fraction:
        raise Unreadable("I cannot tell how many are doing this.")
    else:
        frame.agent = refs.subject(_labelled(subject, refs))


def _is_one(phrase: Phrase) -> bool:
    return isinstance(phrase.value, Number) and phrase.value.value == 1 and not phrase.unit


def _uncounted(phrase: Phrase) -> Phrase:
    noun = phrase if phrase.head or not phrase.of else phrase.of
    return Phrase(head=noun.head, modifiers=noun.modifiers, label=noun.label, plural=True, pronoun=noun.pronoun)


def _labelled(phrase: Phrase, refs: References) -> Phrase:
    """ "One plant" as a name for the first of several."""
    if phrase.amount != "number" or not isinstance(phrase.value, Number):
        return phrase
    refs.facts.labels.add(phrase.value.at or 0)
    noun = phrase if phrase.head else phrase.of
    if noun is None or not noun.head:
        latest = refs.latest()
        noun = Phrase(head=latest.head, label=latest.words(False))
    return Phrase("one", modifiers=("first", *noun.modifiers), head=noun.head, label=f"first {noun.label}")


def _take_phrase(frame: Frame, word: str, phrase: Phrase, refs: References, role: str) -> None:
    if phrase.relative:
        raise Unreadable(f"I cannot tell which {phrase.label} is meant.")
    spread = word == "over" and phrase.plural and frame.item is not None and frame.item.amount == "number"
    if phrase.amount == "number" and word in BOUNDS and not spread:
        raise Unreadable(f'"{word.capitalize()}" gives a bound, and not an amount.')
    if phrase.amount == "each":
        _take_each(frame, phrase, role)
    elif (
        word in ("for", "at")
        and phrase.unit
        and phrase.is_counted
        and (is_money(phrase) or word == "at")
        and not frame.price
    ):
        frame.price = phrase
    elif (
        word == "with"
        and phrase.is_counted
        and phrase.amount not in ("one", "all", "rest")
        and not (frame.kind == "share" and _is_people(phrase))
    ):
        frame.contents.append(phrase)
    elif frame.clause.asked and phrase.amount == "number" and phrase.is_definite and _sums_up(phrase, refs):
        frame.flags.add("total")
    elif (
        frame.clause.asked
        and word in ("in", "on")
        and _is_one(phrase)
        and any(per.overlaps(refs.thing(phrase)) for per, _ in groups.links(refs.facts))
        and phrase.amount == "number"
    ):
        refs.facts.labels.add(getattr(phrase.value, "at", None) or 0)
        _take_each(frame, Phrase("each", head=phrase.head, label=phrase.label, modifiers=phrase.modifiers), word)
    elif (
        phrase.amount == "one"
        and phrase.unit
        and ((frame.clause.asked and word == "in") or (word == "for" and phrase.unit.dimension == "time"))
    ):
        frame.groups.append((word, Phrase("number", ONE, unit=phrase.unit)))
    elif (
        frame.clause.asked and word == "in" and not phrase.amount and phrase.plural and (unit := find_unit(phrase.head))
    ):
        asked = frame.clause.asked
        asked.unit, asked.head = unit, "" if is_money(asked) else asked.head
    elif (
        phrase.amount == "one"
        and word in ("in", "on")
        and not frame.per
        and (frame.clause.modal in ("can", "could") or phrase.unit)
        and not frame.clause.asked
        and frame.item
        and frame.item.amount == "number"
    ):
        _take_each(
            frame,
            Phrase("each", head=phrase.head, label=phrase.label, modifiers=phrase.modifiers, unit=phrase.unit),
            word,
        )
    elif (
        phrase.unit
        and phrase.unit.dimension == "time"
        and getattr(phrase.value, "value", 0) == 1
        and word == "in"
        and "scales" not in refs.facts.asks
    ):
        refs.facts.labels.add(getattr(phrase.value, "at", None) or 0)
    elif phrase.amount == "number" and _is_one(phrase) and word != "after":
        _take_context(frame, word, _labelled(phrase, refs), refs)
    elif _is_group(frame, word, phrase):
        frame.groups.append((word, phrase))
    elif phrase.amount in ("", "one") or (phrase.amount in ("all", "rest") and frame.clause.asked):
        if phrase.amount == "rest":
            frame.flags.add("rest")
        both = (
            phrase.amount == "all"
            and phrase.head
            and not any(phrase.head == entry.thing.head for entry in refs.facts.entries)
        )
        if both:
            frame.flags.add("total")
        elif not phrase.amount or phrase.amount == "one" or phrase.head or (phrase.of and not is_money(phrase.of)):
            _take_context(frame, word, phrase, refs)
    else:
        raise Unreadable(f'I cannot tell what "{word} ..." says about the amounts here.')


def _sums_up(phrase: Phrase, refs: References) -> bool:
    """Whether "the two days" or "the two hives" only names the ones that the story told of."""
    facts = refs.facts
    told = [entry for entry in facts.entries if not entry.flags & {"implied", "article"}]
    rank = ledger.span_of(Thing(phrase.unit.name if phrase.unit else phrase.head))
    named = {
        tag
        for entry in told
        for tag in entry.tags
        if tag.head == phrase.head or (rank is not None and ledger.span_of(tag) == rank)
    }
    if (
        getattr(phrase.value, "value", 0) != (len(named) or len(told))
        or facts.rates
        or any(entry.thing.head == phrase.head for entry in told if phrase.head)
    ):
        return False
    facts.labels.add(getattr(phrase.value, "at", None) or 0)
    return True


def _is_people(phrase: Phrase) -> bool:
    return "person" in nouns.categories(phrase.head) or phrase.head == "person"


def _is_group(frame: Frame, word: str, phrase: Phrase) -> bool:
    if word not in GROUP_WORDS and not (word == "with" and frame.clause.asked):
        return False
    if phrase.amount == "number" or (phrase.of and phrase.of.amount == "number" and phrase.plural):
        return True
    plural = phrase.plural or phrase.amount in ("all", "rest")
    deals = frame.kind in ("share", "put", "fill") or frame.verb == "cut" or "equal" in frame.flags
    holds = (
        frame.kind == "hold"
        and word in ("in", "on")
        and not phrase.is_definite
        and any(w == "with" and p.is_counted for w, p in frame.clause.phrases)
    )
    item = frame.item
    if word in ("in", "on") and frame.kind == "put" and item and item.amount == "number" and "equal" not in frame.flags:
        deals = any(w == "with" and p.is_counted for w, p in frame.clause.phrases) or "even" in frame.flags
    return (
        plural
        and not phrase.pronoun
        and ((deals and word not in ("for", "after", "during") and not frame.clause.asked) or holds)
    )


def _take_each(frame: Frame, phrase: Phrase, role: str) -> None:
    if (
        (frame.price
        and not frame.price_per
        and role in ("per", "for")
        and frame.per_word != "per")
        or (frame.price
        and role == "per"
        and not is_money(frame.price))
    ):
        frame.price_per = phrase
    elif frame.contents and not frame.contents_per:
        frame.contents_per = phrase
    elif frame.per is None:
        frame.per, frame.per_word = phrase, role
    else:
        raise Unreadable('I cannot follow more than one "each" in a sentence.')


def _place_each(frame: Frame) -> None:
    """Tie a lone "each" to what it follows: a price, contents, or the subject."""
    bare = Phrase("each")
    subject = frame.clause.subject
    if frame.price and not frame.price_per:
        frame.price_per = bare
    elif frame.item and frame.item.of and frame.item.of.amount == "number":
        return
    elif frame.contents and not frame.contents_per:
        frame.contents_per = bare
    elif (
        (frame.item
        and frame.item.of
        and frame.item.of.amount == "number")
        or any(p.of and p.of.amount == "number" for _, p in frame.groups)
    ):
        return
    elif subject and subject is not frame.item and (subject.plural or frame.kind == "cost"):
        if subject.amount == "number":
            frame.groups = [(word, phrase) for word, phrase in frame.groups if word != "subject"]
        frame.per, frame.per_word = Phrase("each", of=subject), "subject"
    elif frame.groups and frame.item:
        frame.per, frame.per_word = Phrase("each", of=frame.groups.pop()[1]), "to"
    else:
        raise Unreadable('I cannot tell what "each" refers to.')


def _take_context(frame: Frame, word: str, phrase: Phrase, refs: References) -> None:
    for member in phrase.members or (phrase,):
        if member.of and member.of.is_counted and member.of.amount not in ("one", "rest", "all"):
            raise Unreadable(f'I cannot tell what the number after "{member.label} of" counts.')
    if (
        (phrase.pronoun == "it"
        and (frame.per or frame.kind == "hold" or frame.contents))
        or (phrase.pronoun == "them"
        and frame.kind in ("arrive", "hold"))
    ):
        return
    if phrase.members and frame.kind != "give":
        frame.tags += [refs.tag(member) for member in phrase.members]
        frame.flags.add("spans")
        return
    tag = refs.tag(phrase) if not phrase.members else Thing()
    if word in ("before", "after"):
        tag = Thing(tag.head, tag.modifiers | {word}, label=f"{word} {tag.label}")
    frame.tags.append(tag)
    if tag.head in nouns.listed("time") or tag.head in DAYS or word in ("before", "after", "during", "about"):
        return
    if word == "by" and "passive" in frame.flags:
        frame.agent = refs.entity(phrase)
    elif (word == "to" and frame.kind in ("give", "sell", "pay", "lose")) or (word == "with" and frame.kind == "share"):
        frame.other = refs.entity(phrase, frame.agent)
    elif word in SOURCE_WORDS and not frame.source:
        frame.source = refs.entity(phrase, frame.agent)
    elif (word in PLACE_WORDS or (word == "to" and frame.kind in ("put", "arrive"))) and not frame.place:
        frame.place = refs.entity(phrase, frame.agent)
        frame.flags |= {"new place"} if phrase.amount == "one" else set()
        frame.flags |= {"elsewhere"} if word in ("into", "onto") and frame.kind == "hold" else set()
    elif (
        word == "to"
        and frame.kind in ("hold", "take", "gather", "receive")
        and not phrase.unit
        and not phrase.is_name
        and not phrase.pronoun
    ):
        if frame.kind != "hold" or frame.verb != "have":
            frame.flags.add("elsewhere")
    elif (
        word == "to"
        and frame.kind in ("buy", "make", "gather", "receive")
        and (phrase.is_name or phrase.pronoun or _is_people(phrase))
    ):
        frame.flags.add("for someone")
        frame.other = refs.entity(phrase, frame.agent)
    elif (
        word == "for"
        and frame.kind in ("buy", "make", "gather", "receive")
        and (phrase.is_name or phrase.pronoun in ("him", "her") or _is_people(phrase))
    ):
        frame.flags.add("for someone")
        frame.other = refs.entity(phrase, frame.agent) if phrase.pronoun or phrase.is_name else None


def _take_adjunct(frame: Frame, adjunct: Clause, refs: References) -> None:
    """A purpose or an activity tells entries apart, and may say "each": "to wash each car"."""
    if adjunct.flags & {"not", "each", "off"} or (adjunct.link == "before" and not frame.clause.asked):
        raise Unreadable(f'I cannot tell what "{adjunct.verb}" does to the amounts here.')
    nouns_in = []
    for word, phrase in [*(("object", phrase) for phrase in adjunct.objects), *adjunct.phrases]:
        demand = frame.kind in ("need", "cost") and word == "object" and adjunct.link == "to" and not frame.clause.asked
        if (
            phrase.amount == "each"
            or (demand
            and phrase.amount in ("one", "number")
            and _is_one(phrase)
            and frame.verb != "need")
        ):
            if isinstance(phrase.value, Number):
                refs.facts.labels.add(phrase.value.at or 0)
            _take_each(
                frame,
                Phrase(
                    "each",
                    head=phrase.head,
                    label=phrase.label,
                    modifiers=phrase.modifiers,
                    unit=phrase.unit,
                    of=phrase.of,
                ),
                "purpose" if word == "object" else word,
            )
        elif phrase.amount == "number":
            frame.groups.append(("for" if word == "object" else word, phrase))
        elif phrase.amount in ("some", "times", "same") and word == "object" and adjunct.link != "to":
            raise Unreadable(f'I cannot tell what "{adjunct.verb}" does to the amounts here.')
        elif word == "object":
            frame.flags |= {"rest"} if phrase.amount == "rest" else set()
            nouns_in.append(phrase.head or (phrase.of.head if phrase.of else ""))
            refs.mentions.append(Thing(phrase.head))
        elif word in ("on", "during", "in") and (phrase.head in nouns.listed("time") or phrase.head in DAYS):
            frame.tags.append(refs.tag(phrase))
        else:
            nouns_in.append(phrase.head)
    for inner in adjunct.adjuncts:
        _take_adjunct(frame, inner, refs)
    frame.flags |= adjunct.flags & {"equal"}
    frame.tags.append(Thing(f"{adjunct.verb}ing", frozenset(filter(None, nouns_in)), label=adjunct.verb))
