"""Finding who or what "he", "she", "it" and "they" mean."""

from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Entity

OPENING_KINDS = ("hold", "gather", "make", "buy", "do", "travel", "goal")


class Antecedents:
    """The entities that a story has named so far. A search gives None where the pronoun is unclear."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.entities: list[Entity] = []
        self.subjects: list[Entity] = []
        self.subject_sentence = -1

    def _group(self, members: tuple[Entity, ...]) -> Entity:
        """The one entity for these together."""
        for entity in self.entities:
            if set(entity.members) == set(members):
                return entity
        label = " and ".join(member.label for member in members)
        self.entities.append(Entity("", label, plural=True, members=members))
        return self.entities[-1]

    def _it(self, besides: Entity | None) -> Entity | None:
        measured = [entity for entity in self.facts.aspects if entity is not besides]
        if len(measured) == 1 and self.subjects[-1:] == measured:
            return measured[0]
        latest_first = (*reversed(self.subjects), *reversed(self.entities))
        return next((entity for entity in latest_first if entity is not besides and self._can_be_it(entity)), None)

    def _can_be_it(self, entity: Entity) -> bool:
        """Whether this is one thing. A noun for people is, once the story has put something there."""
        if entity.is_name or entity.plural or entity.pronoun:
            return False
        return not entity.is_person or any(entry.place is entity for entry in self.facts.entries)

    def _they(self) -> Entity | None:
        actors = list(dict.fromkeys(self.subjects))
        people = [entity for entity in self.entities if entity.is_person and not entity.plural]
        if groups := [entity for entity in actors if entity.members]:
            return groups[-1] if all(groups[-1].includes(actor) for actor in actors) else None
        if len(actors) == 1 and (actors[0].plural or not actors[0].is_name or len(people) == 1):
            return actors[0]
        # Someone who is only compared with, or given to, is one of "them" as well.
        holders = [stock.holder for stock in self.facts.stocks if stock.holder in people]
        agents = [entry.agent for entry in self.facts.entries if _makes_an_actor(entry)]
        members = tuple(entity for entity in dict.fromkeys([*agents, *holders]) if entity)
        if len(members) > 1:
            return self._group(members)
        return members[0] if members else None

    def _he_or_she(self, pronoun: str, besides: Entity | None) -> Entity | None:
        candidates = self._candidates(pronoun, besides)
        if len(candidates) > 1:
            candidates = self._likeliest(candidates, is_object=besides is not None)
        if len(candidates) != 1:
            return None
        candidates[0].pronoun = pronoun
        return candidates[0]

    def _candidates(self, pronoun: str, besides: Entity | None) -> list[Entity]:
        """Those known to take the pronoun; and those who might, if there are none or one is the latest subject."""
        single = [entity for entity in self.entities if not entity.plural and entity is not besides]
        known = [entity for entity in single if entity.pronoun == pronoun]
        unmarked = [entity for entity in single if self._may_be_he_or_she(entity)]
        latest = [entity for entity in self.subjects if entity is not besides][-1:]
        in_doubt = any(last in unmarked and last.is_name and self._has_opening(last) for last in latest)
        if known and not in_doubt:
            return known
        actors = [entity for entity in unmarked if entity in self.subjects]
        return known + ([entity for entity in actors if entity.is_person] or actors or unmarked)

    def _may_be_he_or_she(self, entity: Entity) -> bool:
        return not (entity.pronoun or entity.is_place) and (entity.is_name or entity in self.subjects)

    def _likeliest(self, candidates: list[Entity], is_object: bool) -> list[Entity]:
        """Prefer this sentence's subject, then the only one who has something, then the only one who has acted."""
        owners = [entity for entity in candidates if self._has_opening(entity)]
        latest = [entity for entity in self.subjects[-1:] if entity in candidates]
        if latest and self.subject_sentence == self.facts.sentence and not is_object:
            return latest if latest[0] in owners or not owners else owners
        if len(owners) == 1:
            return owners
        actors = {entity for entity in candidates if entity in self.subjects}
        return latest if latest and len(actors) == 1 else candidates

    def _has_opening(self, entity: Entity) -> bool:
        """Whether the story has said what this entity has or does, other than giving or taking."""
        own = (entry for entry in self.facts.entries if entry.agent is entity)
        return any(entry.kind in OPENING_KINDS and "partitive" not in entry.flags for entry in own)


def _makes_an_actor(entry: Entry) -> bool:
    """Whether the entry's agent is one of "them", as the dog of "the dog ate 2 of them" is not."""
    eats_a_part = entry.kind == "consume" and "partitive" in entry.flags
    return not (eats_a_part or entry.flags & {"implied", "article"})
