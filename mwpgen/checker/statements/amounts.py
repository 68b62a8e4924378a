"""The main amount of a clause, and the entries that are made of it."""

from dataclasses import replace

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.record import GAINS, Entry, Move, Stock, Value
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.facts.times import is_earlier, is_time_noun, weekdays_in
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.naming import known_thing
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.values import Values
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS, VERBS

EACH_OR_ALL = "I cannot tell whether that is in each one or in all of them."
TO_EACH_OR_ALL = "I cannot tell whether that many go to each of them or to all of them."


def item_of(frame: Frame) -> Phrase:
    """The phrase with the frame's main amount."""
    if frame.item is None:
        raise Unreadable(f'I cannot tell what "{frame.clause.verb}" does to the amounts here.')
    return frame.item


def group_situation(group: Thing) -> str:
    return "array" if group.head in NOUNS["array_lines"] else "equal-groups"


class AmountReader:
    """One frame while it is read, at a new moment of the story. `item` is its main amount, which counts `thing`."""

    def __init__(self, frame: Frame, refs: References) -> None:
        self.frame, self.refs, self.facts, self.item = frame, refs, refs.facts, item_of(frame)
        self.thing = known_thing(self.item, frame, refs)
        self.facts.time += 1
        self.time = self.facts.time
        self.values = Values(frame, refs, self.time)

    @property
    def item_contents(self) -> list[Phrase]:
        """The "6 eggs" of "4 boxes of 6 eggs"."""
        item = self.item
        return [item.of] if item.of and item.of.amount == "number" and item.head else []

    def entry(self, thing: Thing, value: Value, kind: str = "") -> Entry:
        """What the clause says, of this much of this thing."""
        frame, flags = self.frame, self._flags()
        is_to_come = frame.clause.intent == "plan" or any(tag.head == "tomorrow" for tag in frame.tags)
        is_to_come |= any(_is_next_time(phrase) for _, phrase in frame.clause.phrases)
        return Entry(
            kind or frame.kind,
            frame.verb,
            thing,
            value,
            ledger.START + 0.5 if "start" in flags and frame.kind == "hold" else self.time,
            self.facts.sentence,
            frame.agent,
            frame.other,
            frame.place,
            tuple(frame.tags),
            flags,
            "future" if is_to_come else frame.clause.tense,
            told=self.time,
        )

    def holding(self, thing: Thing, value: Value) -> Entry:
        """That there is this much of this thing now, with no owner or place."""
        return Entry("hold", "have", thing, value, self.time, self.facts.sentence)

    def held_by_agent(self, thing: Thing, value: Value) -> Entry:
        """That the clause's agent or place has this much of this thing now."""
        return replace(self.holding(thing, value), agent=self.frame.agent, place=self.frame.place)

    def fill(self, container: Thing, contents: list[Phrase]) -> Stock:
        """A stock that says what each container holds."""
        stock = Stock(None, each=container, bound=True)
        self.refs.focus = []
        for phrase in contents:
            thing = self.contents_thing(phrase, container.stuff)
            entry = self.holding(thing, self.values.of(phrase, thing, "rate", container))
            entry.flags.add("listed")
            stock.moves.append(Move(entry, 0))
            self.refs.focus.append(thing)
        self.facts.stocks.append(stock)
        self.facts.situation(group_situation(container))
        return stock

    def contents_thing(self, phrase: Phrase, stuff: Thing | None) -> Thing:
        """What is inside a container of `stuff`: pears, for the 4 of "bags of pears with 4 in each"."""
        if stuff and not phrase.head and not phrase.of:
            return replace(stuff, unit=phrase.unit or stuff.unit)
        if phrase.head == "length" and stuff:
            return stuff
        return known_thing(phrase, self.frame, self.refs)

    def require_each_is(self, container: Thing) -> None:
        """Reject "4 boxes with 3 pens in each bag"."""
        marker = self.frame.contents_per
        if marker and marker.head not in ("", "one") and not self.refs.thing(marker).overlaps(container):
            raise Unreadable(f'I cannot tell what "each {marker.label}" has to do with {container.words()}.')

    def focus(self, thing: Thing) -> None:
        """Make the thing what a later "them" means."""
        if self.item.amount != "one" or not self.refs.focus:
            adds = self.frame.clause.link == "list" or "also" in self.frame.flags
            self.refs.focus = [*(self.refs.focus if adds else []), thing]

    def _flags(self) -> set[str]:
        frame, clause = self.frame, self.frame.clause
        flags = frame.flags | _item_flags(self.item)
        if clause.link == "list":
            flags.add("listed")
        if frame.kind == "hold" and (clause.modal or clause.verb in VERBS["seating"]):
            flags.add("capacity")
        if self._is_flashback():
            flags.add("earlier")
        return flags - {"earlier"} | {"start"} if self._is_start_told_late() else flags

    def _is_flashback(self) -> bool:
        """As in "Ana has 5 pens. Yesterday she lost 2" and "Ana has 5 pens left. She lost 2"."""
        frame = self.frame
        if frame.clause.link == "because" or self._is_on_earlier_day():
            return frame.kind != "hold"
        dated = "past" in frame.flags or any(map(is_earlier, frame.tags))
        present = [entry for entry in self.facts.entries if entry.kind == "hold" and entry.tense == "present"]
        follows_result = frame.kind != "hold" and any(entry.flags & {"now", "left"} for entry in present)
        return frame.clause.tense == "past" and bool(present) and (dated or follows_result)

    def _is_on_earlier_day(self) -> bool:
        """As in "Ana has 5 pens on Friday. She loses 2 on Thursday"."""
        stated = [day for entry in self.facts.entries if entry.kind == "hold" for day in weekdays_in(entry.tags)]
        return any(day < other for day in weekdays_in(self.frame.tags) for other in stated)

    def _is_start_told_late(self) -> bool:
        """As in "Ana bought 5 pens. She already had 2"."""
        frame, entries = self.frame, self.facts.entries
        if frame.kind != "hold" or "past" not in frame.flags or frame.clause.tense != "past":
            return False
        return bool(entries) and all(entry.kind in GAINS or entry.kind == "pay" for entry in entries)


def _is_next_time(phrase: Phrase) -> bool:
    return phrase.determiner == "next" and not phrase.has_article and is_time_noun(phrase.head)


def _item_flags(item: Phrase) -> set[str]:
    of_known = item.of and (item.of.is_definite or item.of.amount == "rest")
    applies = {
        "more": item.direction or item.modifiers[:1] == ("other",),
        "comparative": item.direction == "more" and item.amount == "number",
        "vague": item.amount not in ("number", "one", "same"),
        "article": item.amount == "one",
        "elided": not item.head and not item.unit,
        "partitive": of_known and (not item.head or item.unit),
    }
    return {flag for flag, holds in applies.items() if holds}
