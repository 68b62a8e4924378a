"""The amount that a phrase stands for: a number, an unknown, or a share of what there is."""

from dataclasses import dataclass

from mwpgen.checker.bookkeeping import effects, group_sizes, ledger, supplies
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Facts, Value
from mwpgen.checker.facts.things import ONE, Entity, Thing
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.references import References
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr, Number
from mwpgen.language import nouns

REMOVALS = LOSSES | {"leave", "take"}


def is_percent(value: Expr | None) -> bool:
    return isinstance(value, Number) and value.form == "percent"


def share_situation(factor: Expr) -> str:
    return "percent" if is_percent(factor) else "fraction-of"


@dataclass(frozen=True)
class Values:
    """Works out the amounts of one frame, as things stand at `time`."""

    frame: Frame
    refs: References
    time: float

    @property
    def facts(self) -> Facts:
        return self.refs.facts

    def of(self, phrase: Phrase, thing: Thing, role: str = "amount", per: Thing | None = None) -> Value:
        """How much of `thing` the phrase means: "4 pens", "half of them", "the rest", "some pens"."""
        whole = phrase.of if not phrase.head and not phrase.unit else None
        if phrase.amount in ("number", "one") and phrase.value:
            if share := self._share(phrase, phrase.value, whole, thing):
                return share
            self._require_plain_number(phrase, whole, thing)
            if phrase.is_fraction and whole:
                self.frame.flags |= {"of one", "of the one"} if whole.determiner == "the" else {"of one"}
            return Value(self.facts.register(phrase.value, role, thing, per))
        if phrase.amount in ("rest", "all") or phrase.is_definite or (whole and phrase.amount == ""):
            self._require_some_left_out(phrase)
            self._require_clear_whole(phrase, thing)
            self.frame.flags |= {"partitive", "everything"}
            return Value(lambda: self.supply(thing, self.time, phrase.amount == "rest"))
        if phrase.amount == "same" and per is None:
            raise Unreadable("I cannot tell what this is the same as.")
        which = f"for each {per.words(False)}" if per else "that is"
        return Value(self.facts.unknown(f"how many {thing.words()} {which}"))

    def supply(self, thing: Thing, time: float, rest: bool = False) -> Expr:
        """How many there are at `time`: the agent's own, if the agent has had any."""
        facts, agent = self.facts, self.frame.agent
        asks = facts.asks
        facts.asks = asks | {"rest"} if rest else asks
        had = (entry for entry in facts.entries if entry.time < time and ledger.holds(facts, entry, thing))
        owner = agent if agent and any(agent.includes(entry.agent) for entry in had) else None
        try:
            found = supplies.supply(facts, thing, owner, time)
        finally:
            facts.asks = asks
        if found is None:
            raise Flawed(f"The story does not say how many {thing.words()} there are.")
        return found

    def _require_some_left_out(self, phrase: Phrase) -> None:
        stated = (entry for entry in self.facts.entries if "implied" not in entry.flags)
        if phrase.amount == "rest" and all(entry.kind in ("hold", *GAINS) for entry in stated):
            raise Unreadable("I cannot tell what is left out of the rest.")

    def _require_clear_whole(self, phrase: Phrase, thing: Thing) -> None:
        """Reject "them" or "the rest" where it is open which things, or whose, are meant."""
        agent = self.frame.agent
        told = [entry for entry in self.facts.entries if ledger.holds(self.facts, entry, thing)]
        if not told:
            return
        last, has_start = told[-1], any(entry.kind == "hold" for entry in told[:-1])
        if phrase.pronoun and has_start and last.kind in (*GAINS, "take") and last.sentence == self.facts.sentence:
            raise Unreadable(f'I cannot tell whether "{phrase.pronoun}" means these or all the {thing.words()}.')
        if all(entry.kind == "goal" for entry in told) and not self.frame.clause.intent:
            raise Unreadable(f"I cannot tell whether the {thing.words()} that were wanted are there.")
        owner = phrase.owner or (phrase.of and phrase.of.owner)
        if owner and all(_is_anothers(entry, self.refs.entity(owner)) for entry in told):
            raise Flawed(f"The story does not say how many {thing.words()} {self.refs.entity(owner).label} has.")
        deals = self.frame.kind in ("put", "share", "fill") and "scales" not in self.facts.asks
        if deals and agent and agent.is_name and _is_anothers(told[0], agent) and not _has_gained(agent, told):
            raise Unreadable(f"I cannot tell whose {thing.words()} these are afterwards.")
        is_one_deed = len({(entry.kind, entry.verb) for entry in told}) == 1
        if phrase.amount == "rest" and is_one_deed and not any(entry.is_total for entry in told):
            raise Unreadable("I cannot tell what this is the rest of.")

    def _share(self, phrase: Phrase, number: Expr, whole: Phrase | None, thing: Thing) -> Value | None:
        """The value of "2/3 of the pens"; None if the phrase is no share of an amount."""
        if whole and whole.amount == "number" and not phrase.is_fraction:
            raise Unreadable("I cannot follow one number that is a part of another here.")
        base = self._base(whole, thing) if phrase.is_fraction and whole else None
        if base is None:
            return None
        factor = self.facts.register(number, "factor", thing)
        self.facts.situation(share_situation(factor))
        self.frame.flags.add("portion")
        return Value(lambda: factor * base())

    def _require_plain_number(self, phrase: Phrase, whole: Phrase | None, thing: Thing) -> None:
        """Reject a percent or a bare fraction that may be a share of something unsaid: "she eats half"."""
        if is_percent(phrase.value) and "fraction" not in self.facts.asks:
            raise Unreadable("I cannot tell what this is a percent of.")
        if not phrase.is_fraction or phrase.head or phrase.unit:
            return
        if not self._is_counted_in_parts(thing) or thing.is_money or (whole and group_sizes.links(self.facts)):
            raise Unreadable("I cannot tell what this is a fraction of.")

    def _is_counted_in_parts(self, thing: Thing) -> bool:
        """Whether every amount of the thing so far is one whole or a part of one: "a pie", "1/4 of the pie"."""
        alike = [e for e in self.facts.entries if ledger.holds(self.facts, e, thing) or thing.overlaps(e.thing)]
        amounts = [entry for entry in alike if entry.kind != "part" and not entry.rate]
        return all(entry.flags & {"of one", "article"} or _is_fractional(entry.value()) for entry in amounts)

    def _base(self, whole: Phrase, thing: Thing) -> Value | None:
        """What a fraction is taken of; None if it is simply a part of one whole."""
        facts = self.facts
        if whole.amount == "number" and whole.value:
            return Value(facts.register(whole.value, "amount", thing))
        earlier = [e for e in facts.entries if ledger.holds(facts, e, thing) and "of one" not in e.flags]
        is_single = not whole.plural and not thing.unit
        if not earlier:
            if is_single or "fraction" in facts.asks:
                return None
            self._start_unknown(whole, thing)
        elif _is_one_whole(earlier) and is_single:
            return None
        elif is_single and whole.determiner == "the" and _is_piece_of_one(earlier):
            earlier[0].flags.add("of one")
            return None
        elif is_single and thing.head not in nouns.listed("mass") and (whole.pronoun or _is_countable(whole)):
            raise Unreadable(f"I cannot tell which {thing.words(False)} this is a part of.")
        self._require_some_left_out(whole)
        time = self._time_of_base(whole, earlier)
        return Value(lambda: self.supply(thing, time, whole.amount == "rest"))

    def _start_unknown(self, whole: Phrase, thing: Thing) -> None:
        """A story that opens with "Ana sells half of her pens" implies that she had some."""
        facts = self.facts
        holder = self.refs.entity(whole.owner) if whole.owner else None
        place = None if holder else self.frame.place
        size = Value(facts.unknown(f"how many {thing.words()} there are"))
        start = Entry("hold", "have", thing, size, self.time - 0.5, facts.sentence, holder, place=place)
        facts.entries.append(start)
        effects.apply(facts, start, None)

    def _time_of_base(self, whole: Phrase, earlier: list[Entry]) -> float:
        """In "she eats 1/4 of the pens and sells 1/2 of the pens", both are shares of what she had at first."""
        losses = [entry for entry in earlier if entry.kind in REMOVALS or entry.kind == "put"]
        if not losses or whole.amount == "rest":
            return self.time
        if whole.pronoun or not all("portion" in entry.flags for entry in losses):
            raise Unreadable("I cannot tell whether this is a share of the rest, or of all there were.")
        return losses[0].time


def _is_anothers(entry: Entry, who: Entity) -> bool:
    agent = entry.agent
    return agent is not None and not (agent.includes(who) or who.includes(agent) or who is entry.other)


def _has_gained(who: Entity, entries: list[Entry]) -> bool:
    return any(who is entry.other or (entry.kind not in LOSSES and not _is_anothers(entry, who)) for entry in entries)


def _is_countable(phrase: Phrase) -> bool:
    """Whether "the pizza" is surely one of several, as "the sheep" and "the class" need not be."""
    return phrase.head in nouns.listed("divisible") or "fruit" in nouns.categories(phrase.head)


def _is_fractional(value: Expr) -> bool:
    return isinstance(value, Number) and value.value % 1 != 0


def _is_piece_of_one(entries: list[Entry]) -> bool:
    """Whether all that the story has said of the thing is "Ana eats 1/8 of a pie"."""
    entry = entries[0]
    if len(entries) > 1 or entry.kind != "consume" or entry.rate or entry.thing.head in nouns.listed("mass"):
        return False
    value = entry.value()
    return isinstance(value, Number) and 0 < value.value < 1


def _is_one_whole(entries: list[Entry]) -> bool:
    """Whether the story has only spoken of "a pie"."""
    stated = (entry for entry in entries if entry.kind == "hold" or "article" in entry.flags)
    return all(entry.value() == ONE for entry in stated) and any("article" in entry.flags for entry in entries)
