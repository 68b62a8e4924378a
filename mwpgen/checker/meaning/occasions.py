"""Picking out the entries of one time, place or purpose: "on Monday", "at the park"."""

from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.facts.times import DAY, is_when, span_of
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.ledger_words import listed


def has_tag(entry: Entry, tag: Thing) -> bool:
    return any(tag.covers(own) or (own.stuff and tag.covers(own.stuff)) for own in entry.tags)


def is_setting(facts: Facts, tag: Thing) -> bool:
    """Whether the story mentions this only as the scene of everything."""
    return any(tag.overlaps(thing) for thing in facts.setting)


def with_tag(facts: Facts, entries: list[Entry], tag: Thing) -> list[Entry]:
    """The entries at this time or place. Every other must be known to be at another."""
    if _takes_in(tag, entries):
        return entries
    having = [entry for entry in entries if has_tag(entry, tag)]
    if not having:
        return entries if is_setting(facts, tag) and not _names_other_time(entries, tag) else []
    chosen = [entry for entry in having if "spans" not in entry.flags]
    for entry in entries:
        if entry not in having and not _is_elsewhere(entry, tag, chosen):
            raise Unreadable(f'I cannot tell whether "{tag.label}" applies to this too.', entry.sentence)
    return chosen


def _takes_in(period: Thing, entries: list[Entry]) -> bool:
    """Whether every entry is within a period: "this week" takes in Monday and Tuesday."""
    span = span_of(period)
    if span is None or period.head not in listed("periods") or not period.modifiers <= {"this"}:
        return False
    days = {tag.head for entry in entries for tag in entry.tags if span_of(tag) == DAY}
    if period.head == "weekend" and not days <= listed("weekend"):
        return False
    # "During the day" may leave out the night, and "during the week" the weekend.
    outside = {"day": {"night"}, "week": listed("weekend")}.get(period.head, ())
    if not period.modifiers and any(tag.head in outside for entry in entries for tag in entry.tags):
        return False
    longest = DAY - 1 if span == DAY else DAY
    return all(_is_within(entry, longest) or has_tag(entry, period) for entry in entries)


def _is_within(entry: Entry, longest: int) -> bool:
    spans = [span for span in map(span_of, entry.tags) if span is not None]
    is_another = any(tag.modifiers & {"last", "next"} for tag in entry.tags)
    return bool(spans) and max(spans) <= longest and not is_another


def _names_other_time(entries: list[Entry], tag: Thing) -> bool:
    return is_when(tag) and any(is_when(own) and not own.covers(tag) for entry in entries for own in entry.tags)


def _is_elsewhere(entry: Entry, tag: Thing, chosen: list[Entry]) -> bool:
    """Whether an entry without the tag is surely not meant. The "park pond" may well be at the "park"."""
    if not is_when(tag) and any(tag.head in own.modifiers for own in entry.tags):
        return False
    rivals = (own for own in entry.tags if is_when(own) == is_when(tag))
    return entry.is_total or any(not any(has_tag(other, own) for other in chosen) for own in rivals)
