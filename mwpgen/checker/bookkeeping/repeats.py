"""Finding entries that tell again what others have told, so that nothing is counted twice."""

from itertools import combinations

from mwpgen.checker.bookkeeping.matching import NOT_DEEDS, does
from mwpgen.checker.facts.containment import holds
from mwpgen.checker.facts.record import Entry, Facts, Move, Stock
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.facts.times import DAY, is_when, span_of
from mwpgen.checker.verdicts import Unreadable
from mwpgen.language import nouns


def restates(facts: Facts, stock: Stock, move: Move) -> bool:
    """Whether a statement of what is there sums up earlier entries, rather than adding to them."""
    entry = move.entry
    earlier = [m.entry for m in stock.moves if m.entry.time < entry.time and holds(facts, m.entry, entry.thing)]
    if not earlier or entry.flags & {"now", "total", "left", "still"}:
        return bool(earlier)
    if "more" in entry.flags or all(_are_apart(entry, other) for other in earlier):
        return False
    return not (entry.flags & {"listed", "also"} and _is_another_lot(entry, earlier))


def _are_apart(entry: Entry, other: Entry) -> bool:
    return bool(entry.place and other.place) and entry.place is not other.place


def _is_another_lot(entry: Entry, earlier: list[Entry]) -> bool:
    if entry.inside or all(other.sentence == entry.sentence for other in earlier):
        return True
    return all(other.thing != entry.thing or _differ_in_tags(entry, other) for other in earlier)


def _differ_in_tags(entry: Entry, other: Entry) -> bool:
    return bool(entry.tags and other.tags) and entry.tags != other.tags


def repackages(facts: Facts, stock: Stock, move: Move, thing: Thing) -> bool:
    """Whether these containers, or things of one kind, are only things that were counted before."""
    entry = move.entry
    if entry.flags & {"more", "also"} or entry.thing == thing:
        return False
    if "listed" in entry.flags:
        first = next(other for other in stock.moves if other.entry.sentence == entry.sentence)
        if first is move or not repackages(facts, stock, first, thing):
            return False
    before = (m.entry for m in stock.moves if m.sign == 0 or entry.flags & {"now", "left"})
    return any(
        holds(facts, entry, other.thing) and thing.covers(other.thing) and not _are_apart(entry, other)
        for other in before
        if other.time < entry.time and other.thing != entry.thing
    )


def summed_by(facts: Facts, entry: Entry) -> list[Entry]:
    """The deeds that an entry such as "she scores 9 in all" sums up."""
    if entry.kind in NOT_DEEDS or not entry.is_total or entry.rate:
        return []
    return [
        other
        for other in facts.entries
        if other is not entry and _is_same_deed(entry, other) and holds(facts, other, entry.thing)
        if not _stands_beside(other, entry)
    ]


def _is_same_deed(entry: Entry, other: Entry) -> bool:
    return does(other, entry.verb) and (entry.agent is None or entry.agent.includes(other.agent))


def _stands_beside(other: Entry, total: Entry) -> bool:
    """Whether a like deed is no part of the total: it is another total, or it adds to the total afterwards."""
    is_later = other.time >= total.time
    if is_later and "more" in other.flags:
        return True
    if other.rate or other.thing != total.thing or other.agent is not total.agent:
        return False
    same_occasion = bool(total.tags) and other.tags == total.tags and "summary" not in total.flags
    return other.is_total or (is_later and same_occasion)


def is_summary(facts: Facts, entry: Entry) -> bool:
    """Whether the entry's deeds are counted elsewhere: a total after its parts, or a part after its total."""
    if entry.kind in NOT_DEEDS:
        return False
    if any(part.time < entry.time for part in summed_by(facts, entry)):
        return True
    for total in facts.entries:
        if total.time < entry.time and total.is_total:
            parts = summed_by(facts, total)
            if entry in parts and all(part.time > total.time for part in parts):
                return True
    return False


def require_distinct(deeds: list[Entry]) -> None:
    """Reject deeds of which one may be a part of another."""
    reason = "I cannot tell whether this amount is part of the one before."
    if _may_be_one_repeat(deeds):
        raise Unreadable(reason, deeds[-1].sentence)
    for first, second in combinations(deeds, 2):
        if "more" not in second.flags and _may_overlap(first, second):
            raise Unreadable(reason, second.sentence)


def _may_be_one_repeat(deeds: list[Entry]) -> bool:
    """Whether a plain deed may be one turn of a repeated one: "reads 5 pages each day. One day she reads 5"."""
    rates = [entry.rate for entry in deeds if entry.rate]
    plain = [entry for entry in deeds if not entry.rate]
    if not plain or all(rate.count for rate in rates):
        return False
    periods = {rate.per.unit.name if rate.per.unit else rate.per.head for rate in rates}
    if any(tag.head in periods for entry in plain for tag in entry.tags):
        return True
    return not any("more" in entry.flags or entry.tags for entry in deeds)


def _may_overlap(first: Entry, second: Entry) -> bool:
    """Whether two deeds may be one deed told twice: a team's and a player's, or a week's and a Monday's."""
    if first.agent is not second.agent:
        return _may_be_team_and_member(first.agent, second.agent) or _may_be_joint(first, second)
    if first.sentence == second.sentence or "implied" in first.flags or "then" in second.flags:
        return False
    if "implied" in second.flags:
        return not first.tags and not first.rate and len(second.tags) == 1 and second.kind == "pay"
    one, other = _longest_span(first), _longest_span(second)
    if one is not None and other is not None:
        return one != other and max(one, other) > DAY
    if first.thing == second.thing and not second.flags & {"also", "later"} and _may_be_one_occasion(first, second):
        return True
    narrower = first.thing != second.thing and first.thing.covers(second.thing)
    return narrower and "also" not in second.flags and first.tags == second.tags


def _may_be_team_and_member(one: Entity | None, other: Entity | None) -> bool:
    if one is None or other is None or one.head == other.head:
        return False
    heads = {agent.head for agent in (one, other) if not agent.is_name}
    if len(heads & nouns.listed("collective")) == 1:
        return True
    groups = [agent for agent in (one, other) if not agent.is_name and not agent.owner and not agent.members]
    return (one.is_name or other.is_name) and any(agent.plural or agent.is_place for agent in groups)


def _may_be_joint(first: Entry, second: Entry) -> bool:
    """As in "Ana picks 5 with Bo. Bo picks 3" and "Ana sees 5 birds. Bo sees 3 of them"."""
    if second.kind == "do" and "partitive" in second.flags and "partitive" not in first.flags:
        return True
    return first.other is None and any(second.agent and tag.head == second.agent.head for tag in first.tags)


def _may_be_one_occasion(first: Entry, second: Entry) -> bool:
    """Whether nothing sets two deeds apart: "$12 at the fair" may take in "$5 on rides" or "$5 in the morning"."""
    if any("next" in tag.modifiers for tag in second.tags):
        return False
    sorts = [_sorts_of_tags(entry) for entry in (first, second)]
    return any(sorts) and not sorts[0] & sorts[1]


def _sorts_of_tags(entry: Entry) -> set[str]:
    other = "where" if "located" in entry.flags else "what"
    return {"when" if is_when(tag) else other for tag in entry.tags}


def _longest_span(entry: Entry) -> int | None:
    return max((span for span in map(span_of, entry.tags) if span is not None), default=None)
