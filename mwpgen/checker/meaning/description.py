"""An amount as a question or a comparison describes it, before it is worked out."""

from dataclasses import dataclass

from mwpgen.checker.facts.things import Entity, Thing


@dataclass(frozen=True)
class Description:
    """An amount in words, with the fields of an `Entry`. For a price, `priced` is the thing that it is of."""

    kind: str
    verb: str
    thing: Thing
    agent: Entity | None = None
    other: Entity | None = None
    place: Entity | None = None
    tags: tuple[Thing, ...] = ()
    flags: frozenset[str] = frozenset()
    priced: Thing | None = None
