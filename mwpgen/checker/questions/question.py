"""A question that begins with "how", taken apart: what it counts, of whom, and the amounts inside it."""

from dataclasses import dataclass, replace
from functools import partial

from mwpgen.checker.bookkeeping import conversion, ledger, supplies
from mwpgen.checker.facts.record import Entry, Facts, Later, Rate
from mwpgen.checker.facts.things import ONE, Entity, Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.asking import counted_thing
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.frames import Frame, frame_of
from mwpgen.checker.meaning.references import References
from mwpgen.checker.statements import comparisons
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import ABLE_MODALS, FUELS, OBLIGED_INTENTS, OBLIGED_MODALS, REACHING_VERBS
from mwpgen.equation import Expr, Number

# An answer is worked out after the story's own equations, so a reader returns a function and the unit.
Answer = tuple[Later, Thing]
Amount = tuple[Thing, Expr]

PERCENT = Thing.named("percent")


@dataclass(frozen=True)
class Question:
    clause: Clause
    asked: Phrase  # "how many pears"
    frame: Frame
    thing: Thing  # what the answer counts
    wanted: Description
    target: Amount | None  # "to have 20 pears"
    known: tuple[Entity, ...]  # who and what the story named before the question
    refs: References

    @property
    def facts(self) -> Facts:
        return self.refs.facts

    @property
    def says_can(self) -> bool:
        return self.clause.modal in ABLE_MODALS

    @property
    def says_must(self) -> bool:
        """True of "does she need", "does she have to buy" and "should she buy"."""
        return self.frame.kind == "need" or self.clause.intent in OBLIGED_INTENTS or self.clause.modal in OBLIGED_MODALS

    def counts(self, entry: Entry) -> bool:
        """Whether the entry counts towards the thing asked about."""
        return ledger.holds(self.facts, entry, self.thing)

    def entries(self) -> list[Entry]:
        """The entries that count towards the thing asked about."""
        return [entry for entry in self.facts.entries if self.counts(entry)]

    def supply(self, thing: Thing, skip: Rate | None = None) -> Expr:
        """How much of `thing` is in play."""
        return _supply(self.facts, self.frame, thing, skip)

    def convert(self, value: Expr, source: Thing) -> Expr:
        """So many of `source` as an amount of the thing asked about, by the story's rates."""
        found = conversion.convert(self.facts, value, source, self.thing, self.frame.agent)
        if found is None:
            raise Flawed(f"The story does not say how {source.words()} and {self.thing.words()} are related.")
        return found


def asked_in(clause: Clause) -> Phrase:
    """The phrase with the question word."""
    if clause.asked is None:
        raise Unreadable("I cannot tell what the question asks for.")
    return clause.asked


def is_one(value: Expr | None) -> bool:
    return isinstance(value, Number) and value.value == 1


def take_apart(clause: Clause, refs: References) -> Question:
    """Sort out the question, and record the amounts inside it among the facts."""
    facts, asked, known = refs.facts, asked_in(clause), tuple(refs.entities)
    target = _take_target(clause, refs)
    frame = _frame(clause, asked, refs)
    for phrase in _given_phrases(frame):
        _take_given(phrase, frame, refs)
    thing = Thing() if asked.members else counted_thing(frame, refs)
    facts.asked = thing
    facts.asks |= frame.flags & {"rest"}
    return Question(clause, asked, frame, thing, _describe(frame, thing, refs), target, known, refs)


def _frame(clause: Clause, asked: Phrase, refs: References) -> Frame:
    """The frame around the asked phrase. "After how many days ...?" is read as "How many days does it take?"."""
    if "when" in clause.flags:
        clause.flags -= {"left"}
    frame = frame_of(clause, refs)
    if "when" in clause.flags:
        frame.kind, frame.verb = "need", "take"
    if frame.item is not asked and asked is clause.subject and clause.objects:
        raise Unreadable("I cannot tell what the question asks for.")
    frame.item = asked
    return frame


def _describe(frame: Frame, thing: Thing, refs: References) -> Description:
    if frame.kind == "cost" and not frame.clause.than:
        return Description("cost", "cost", thing)
    wanted = comparisons.describe(frame, thing, refs)
    return replace(wanted, kind="earn") if frame.kind == "make" and thing.is_money else wanted


def _take_target(clause: Clause, refs: References) -> Amount | None:
    """Take the amount to arrive at out of the clause: "After how many days will she have 5 left?"."""
    holder = _clause_with_target(clause)
    if holder is None:
        return None
    amount = next((phrase for phrase in holder.objects if phrase.amount == "number"), None)
    if amount is None or amount.value is None:
        return None
    holder.objects.remove(amount)
    if holder is not clause:
        clause.adjuncts = [adjunct for adjunct in clause.adjuncts if holder not in (adjunct, *_adjuncts(adjunct))]
    thing = refs.thing(amount)
    return thing, refs.facts.register(amount.value, "amount", thing)


def _clause_with_target(clause: Clause) -> Clause | None:
    needs_to_have = clause.intent == "need" and clause.verb in ("have", "reach") and len(clause.objects) == 2
    if needs_to_have or "when" in clause.flags:
        return clause
    return next((each for each in _adjuncts(clause) if each.verb in REACHING_VERBS and each.link == "to"), None)


def _adjuncts(clause: Clause) -> list[Clause]:
    """The clause's adjuncts, and theirs."""
    return [inner for adjunct in clause.adjuncts for inner in (adjunct, *_adjuncts(adjunct))]


def _given_phrases(frame: Frame) -> list[Phrase]:
    """The amounts inside the question: "for 3 cakes", "with $20", "How much do 4 pens cost?"."""
    if frame.price and frame.price_per:
        raise Unreadable("I cannot follow a rate inside the question.")
    if frame.kind == "cost" and frame.contents:
        raise Unreadable("I cannot tell what this costs apart from what comes with it.")
    phrases = [phrase for _, phrase in frame.groups if phrase.amount == "number"] + frame.contents
    if frame.price:
        phrases.append(frame.price)
    goods = frame.clause.subject
    if frame.kind != "cost" or goods is None:
        return phrases
    if goods.amount == "number" and goods not in phrases and not is_one(goods.value):
        phrases.append(goods)
    if any(member.amount == "number" for member in goods.members):
        phrases += goods.members
    return phrases


def _take_given(phrase: Phrase, frame: Frame, refs: References) -> None:
    """Record an amount inside the question. "The 3 cakes" must also agree with the story's number of cakes."""
    if phrase.value is None or frame.contents_per or phrase.direction:
        raise Unreadable("I cannot follow the amounts inside the question.")
    facts, thing = refs.facts, refs.thing(phrase)
    if thing.unit and thing.head not in facts.told | FUELS | {""} and not thing.head.endswith("ing"):
        raise Flawed(f'The story says nothing about "{thing.label}".')
    value = facts.register(phrase.value, "amount", thing)
    if isinstance(value, Number) and value.value == 1 and value.at is not None:
        facts.labels.add(facts.quantities.pop(value.at).at)
        value = ONE
    if phrase.is_definite:
        facts.asks.add("given used")
        facts.claim(lambda: value, partial(_supply, facts, frame, thing))
    facts.given.append((thing, value))


def _supply(facts: Facts, frame: Frame, thing: Thing, skip: Rate | None = None) -> Expr:
    found = supplies.supply(facts, thing, frame.agent, skip=skip)
    if found is None:
        raise Flawed(f"The story does not say how many {thing.words()} there are.")
    return found
