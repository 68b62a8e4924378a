"""Which entries a verb picks out: "How many did Bo get?" counts what he found, bought and was given."""

from mwpgen.checker.bookkeeping.certainty import require_clear
from mwpgen.checker.facts.containment import holds
from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.ledger_words import GENERAL_VERBS, listed
from mwpgen.checker.words.vocabulary import OPPOSITE_VERBS

NOT_DEEDS = ("hold", "part", "goal", "span")


def does(entry: Entry, verb: str) -> bool:
    if entry.kind in NOT_DEEDS:
        return False
    return entry.verb == verb or entry.kind in GENERAL_VERBS.get(verb, ()) or entry.verb.split()[0] == verb == "cut"


def matching_deeds(facts: Facts, verb: str, agent: Entity | None, other: Entity | None, thing: Thing) -> list[Entry]:
    """The entries that a question about `agent` doing `verb` to `thing` counts."""
    matches: list[Entry] = []
    rest: list[Entry] = []
    for entry in facts.entries:
        own = _is_by(entry, agent)
        goes_there = other is None or other in (entry.other, entry.place)
        if (own and does(entry, verb) and goes_there) or _is_gift_to(entry, agent, verb):
            matches.append(entry)
        elif own and entry.kind not in NOT_DEEDS and "implied" not in entry.flags:
            rest.append(entry)
    require_clear(facts, (entry for entry in matches if not entry.is_total), thing)
    counted = [entry for entry in matches if holds(facts, entry, thing)]
    kinds = {entry.kind for entry in counted}
    for entry in rest:
        is_like = entry.kind in kinds and entry.verb != verb and holds(facts, entry, thing)
        if is_like and not _is_set_apart(facts, entry, verb, other):
            raise Unreadable(f'I cannot tell whether "{entry.verb}" counts as "{verb}".', entry.sentence)
    return counted


def _is_by(entry: Entry, agent: Entity | None) -> bool:
    return agent is None or agent.includes(entry.agent) or is_one_of(entry.agent, agent)


def _is_gift_to(entry: Entry, agent: Entity | None, verb: str) -> bool:
    if agent is None or verb not in listed("receiving"):
        return False
    return entry.kind == "give" and agent.includes(entry.other)


def _is_set_apart(facts: Facts, entry: Entry, verb: str, other: Entity | None) -> bool:
    """Whether a deed of the same class is clearly not meant: it is compared, opposite, or for someone else."""
    if "than" in facts.asks or frozenset({verb, entry.verb}) in OPPOSITE_VERBS:
        return True
    return bool(other and entry.other) and entry.other is not other


def is_one_of(entity: Entity | None, group: Entity) -> bool:
    """Whether "the children" takes in "the girls", or "each child"."""
    return bool(group.head) and is_of_kind(entity, group)


def is_of_kind(entity: Entity | None, group: Entity) -> bool:
    if entity is None or entity.is_name or not group.plural:
        return False
    return Thing(group.head, group.modifiers).covers(Thing(entity.head, entity.modifiers))
