"""Working out what pronouns, names and shortened noun phrases refer to."""

from dataclasses import replace

from mwpgen.checker.facts import Facts
from mwpgen.checker.syntax import Phrase
from mwpgen.checker.things import Entity, Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.vocabulary import EMPTY_MODIFIERS, ORDINALS, TITLES
from mwpgen.language import nouns
from mwpgen.language.names import pronoun_for

PERSONS = (
    dict.fromkeys(("he", "him", "his", "himself"), "he")
    | dict.fromkeys(("she", "her", "herself"), "she")
    | dict.fromkeys(("they", "them", "their", "themselves"), "they")
    | dict.fromkeys(("it", "its", "itself"), "it")
    | dict.fromkeys(("i", "me", "my", "myself"), "I")
    | dict.fromkeys(("you", "your", "yourself"), "you")
    | dict.fromkeys(("we", "us", "our"), "we")
)


class References:
    """The entities of one story, and what was mentioned last."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.entities: list[Entity] = []
        self.subjects: list[Entity] = []
        self.subject_sentence = -1
        self.focus: list[Thing] = []  # the things that the latest list of amounts counted
        self.mentions: list[Thing] = []
        self._definite: list[Entity] = []
        self._resolved: dict[Phrase, Entity] = {}

    def subject(self, phrase: Phrase) -> Entity:
        entity = self.entity(phrase)
        self.subjects.append(entity)
        self.subject_sentence = self.facts.sentence
        return entity

    def entity(self, phrase: Phrase, besides: Entity | None = None) -> Entity:
        """Who or what the phrase names. "him" is never the clause's own subject, which is `besides`."""
        if phrase not in self._resolved:
            self._resolved[phrase] = self._resolve(phrase, besides)
        return self._resolved[phrase]

    def _resolve(self, phrase: Phrase, besides: Entity | None) -> Entity:
        if phrase.members:
            return self._group(tuple(self.entity(member) for member in phrase.members))
        if phrase.pronoun:
            return self._pronoun(phrase.pronoun, besides)
        if not phrase.head and phrase.of:
            return self.entity(phrase.of)
        if not phrase.head and not phrase.unit:
            raise Unreadable("I cannot tell who or what this sentence is about.")
        if (
            phrase.owner
            and phrase.modifiers
            and phrase.label.split()[-1][:1].isupper()
            and _is_kin(phrase.modifiers[-1])
        ):
            name = phrase.label.split()[-1]
            return self.entity(Phrase(head=name.lower(), label=name, is_name=True))
        owner = self.entity(phrase.owner) if phrase.owner else None
        head, modifiers = self._noun(phrase)
        again = [
            e
            for e in self.entities
            if e.head == head and e.modifiers == modifiers and e.is_place and e in self._definite
        ]
        if phrase.determiner in ("a", "an") and len(again) == 1:
            return again[0]
        if phrase.amount != "one" or phrase.of:
            known = [
                entity
                for entity in self.entities
                if entity.head == head and entity.is_name == phrase.is_name and entity.plural == phrase.plural
                if owner is None or entity.owner in (None, owner)
            ]
            matches = [entity for entity in known if modifiers == entity.modifiers] or [
                entity for entity in known if modifiers <= entity.modifiers
            ]
            if phrase.is_name and not matches and " " not in head:
                matches = [entity for entity in self.entities if entity.is_name and entity.head.split()[0] == head]
            if len(matches) > 1 and phrase.amount != "one":
                raise Unreadable(f'I cannot tell which one "{phrase.label}" means.')
            if matches and phrase.amount != "one":
                return matches[0]
        label = (
            phrase.label if phrase.is_name else f"{owner.label}'s {phrase.label}" if owner else f"the {phrase.label}"
        )
        pronoun = pronoun_for(head.split()[0] if phrase.is_name else head)
        if phrase.is_name and head.split()[0] in TITLES:
            label = label.replace(" ", ". ", 1)
        self.entities.append(Entity(head, label, modifiers, phrase.is_name, phrase.plural, pronoun, owner))
        self._definite += self.entities[-1:] if phrase.determiner == "the" else []
        return self.entities[-1]

    def _noun(self, phrase: Phrase) -> tuple[str, frozenset[str]]:
        """The head and modifiers, where "the second" borrows its noun from "the first game"."""
        modifiers = frozenset(phrase.modifiers) - EMPTY_MODIFIERS
        if phrase.determiner in ("last", "next", "another") or (phrase.determiner == "this" and _is_time(phrase.head)):
            modifiers |= {phrase.determiner}
        if phrase.head in ORDINALS or (phrase.head == "one" and phrase.modifiers[:1] and phrase.modifiers[0] in ORDINALS):
            modifiers |= {phrase.head} - {"one"}
            for earlier in (*reversed(self.mentions), *reversed(self.entities)):
                if earlier.modifiers & ORDINALS:
                    return earlier.head, modifiers
        return phrase.head or (phrase.unit.name if phrase.unit else ""), modifiers

    def _group(self, members: tuple[Entity, ...]) -> Entity:
        for entity in self.entities:
            if set(entity.members) == set(members):
                return entity
        label = " and ".join(member.label for member in members)
        self.entities.append(Entity("", label, plural=True, members=members))
        return self.entities[-1]

    def _pronoun(self, word: str, besides: Entity | None) -> Entity:
        person = PERSONS.get(word)
        if person in ("I", "you", "we"):
            return self.entity(Phrase(head=person, label=person, is_name=True, plural=person == "we"))
        if word.endswith(("self", "selves")) and self.subjects:
            return self.subjects[-1]
        found = None
        if person == "they":
            found = self._they()
        elif person == "it":
            found = self._it(besides)
        elif person:
            found = self._he_or_she(person, besides)
        if found is None:
            raise Unreadable(f'I cannot tell who or what "{word}" means.')
        return found

    def _it(self, besides: Entity | None) -> Entity | None:
        measured = [entity for entity in self.facts.aspects if entity is not besides]
        if len(measured) == 1 and self.subjects[-1:] == measured:
            return measured[0]
        places = [entry.place for entry in self.facts.entries if entry.place and not entry.place.plural]
        for pool in (self.subjects, self.entities):
            things = [
                e
                for e in pool
                if not (e.is_name or e.plural or e.pronoun or e is besides or (_is_person(e) and e not in places))
            ]
            if things:
                return things[-1]
        return None

    def _they(self) -> Entity | None:
        actors = list(dict.fromkeys(self.subjects))
        people = [entity for entity in self.entities if _is_person(entity) and not entity.plural]
        groups = [entity for entity in actors if entity.members]
        if groups:
            return groups[-1] if all(groups[-1].includes(actor) for actor in actors) else None
        if len(actors) == 1 and (actors[0].plural or not actors[0].is_name or len(people) == 1):
            return actors[0]
        # Someone who is only compared with, or given to, is one of "them" as well.
        holders = [stock.holder for stock in self.facts.stocks if stock.holder in people]
        named = [
            e.agent
            for e in self.facts.entries
            if e.agent and not e.flags & {"implied", "article"} and not ("partitive" in e.flags and e.kind == "consume")
        ]
        members = tuple(entity for entity in dict.fromkeys([*named, *holders]) if entity)
        if len(members) > 1:
            return self._group(members)
        if members:
            return members[0]
        return self.entity(Phrase(head="they", label="they", is_name=True, plural=True)) if not actors else None

    def _he_or_she(self, pronoun: str, besides: Entity | None) -> Entity | None:
        single = [entity for entity in self.entities if not entity.plural and entity is not besides]
        candidates = [entity for entity in single if entity.pronoun == pronoun]
        unmarked = [e for e in single if not e.pronoun and not e.is_place and (e in self.subjects or e.is_name)]
        latest = self.subjects[-1] if self.subjects else None
        if not candidates or (latest in unmarked and latest.is_name and self._has_opening(latest)):
            people = [entity for entity in unmarked if _is_person(entity) and entity in self.subjects]
            candidates += people or [entity for entity in unmarked if entity in self.subjects] or unmarked
        if len(candidates) > 1:
            owners = [entity for entity in candidates if self._has_opening(entity)]
            if latest in candidates and self.subject_sentence == self.facts.sentence and besides is None:
                candidates = [latest] if latest in owners or not owners else owners
            elif len(owners) == 1:
                candidates = owners
            elif latest in candidates and all(
                other not in self.subjects for other in candidates if other is not latest
            ):
                candidates = [latest]
        if len(candidates) != 1:
            return None
        candidates[0].pronoun = pronoun
        return candidates[0]

    def _has_opening(self, entity: Entity) -> bool:
        """Whether the story has said what this entity has or does, other than giving or taking."""
        kinds = ("hold", "gather", "make", "buy", "do", "travel", "goal")
        return any(e.agent is entity and e.kind in kinds and "partitive" not in e.flags for e in self.facts.entries)

    def tag(self, phrase: Phrase) -> Thing:
        """A time, place or purpose, for telling entries apart."""
        if phrase.pronoun:
            try:
                return Thing.named(self.entity(phrase).head)
            except Unreadable:
                return Thing.named(phrase.pronoun)
        if not phrase.head and phrase.of:
            return self.tag(phrase.of)
        head, modifiers = self._noun(phrase)
        if phrase.amount == "number" and not phrase.is_definite:
            modifiers |= {"one"}
        self.mentions.append(Thing(head, modifiers, label=phrase.label))
        return self.mentions[-1]

    def thing(self, phrase: Phrase) -> Thing:
        """What the phrase counts, filling in a noun that it leaves out: "3 more", "5 of them"."""
        if phrase.unit:
            stuff = self.thing(phrase.of) if phrase.of and (phrase.of.head or phrase.of.pronoun) else Thing()
            if phrase.unit.dimension == "money" or (phrase.of and phrase.of.amount == "number"):
                stuff = Thing()
            modifiers = stuff.modifiers | frozenset(phrase.modifiers)
            return Thing(stuff.head, modifiers, phrase.unit, label=stuff.label)
        if phrase.head in ("money", "cash", "change", "allowance", "saving"):
            return self.money()
        if phrase.head == "one" or phrase.head == "extra":
            return replace(self.latest().general(), modifiers=frozenset(phrase.modifiers))
        if not phrase.head:
            return self.thing(phrase.of) if phrase.of else self.latest()
        thing = Thing.named(phrase.head, phrase.modifiers, phrase.label)
        if phrase.of and phrase.of.amount not in ("number", "one") and phrase.of.head and not phrase.of.is_name:
            thing = replace(thing, stuff=self.thing(phrase.of))
        return thing

    def money(self) -> Thing:
        """Money in the story's own currency: its largest unit that the story uses."""
        from mwpgen.checker.things import DOLLARS

        things = [entry.thing for entry in self.facts.entries if "unpriced" not in entry.flags] + [
            rate.thing for rate in self.facts.rates
        ]
        units = [thing.unit for thing in things if thing.unit and thing.is_money]
        return Thing(unit=max(units, key=lambda unit: unit.size)) if units else DOLLARS

    def latest(self) -> Thing:
        """The thing last counted. After "3 red and 4 blue pens" that is pens; after "3 pens and 4 hats", unclear."""
        kinds = list(dict.fromkeys(self.focus))
        if len(kinds) == 1:
            return kinds[0]
        if kinds and len({(thing.head, thing.dimension) for thing in kinds}) == 1:
            shared = frozenset.intersection(*(thing.modifiers for thing in kinds))
            words = [word for word in kinds[0].label.split()[:-1] if word.lower() in shared]
            general = kinds[0].general()
            return replace(general, modifiers=shared, label=" ".join([*words, general.label]))
        if kinds and all(thing.unit == kinds[0].unit and thing.unit for thing in kinds):
            return Thing(unit=kinds[0].unit)
        shared = frozenset.intersection(*(nouns.categories(thing.head) for thing in kinds)) if kinds else frozenset()
        if shared:
            return Thing.named(max(sorted(shared), key=lambda category: len(nouns.categories(category))))
        raise Unreadable("I cannot tell what is being counted here.")


def _is_kin(word: str) -> bool:
    """Whether a name may follow this word: "her friend Kylie"."""
    return "person" in nouns.categories(nouns.canonical(word))


def _is_time(head: str) -> bool:
    return head in nouns.listed("time")


def _is_person(entity: Entity) -> bool:
    return entity.is_name or "person" in nouns.categories(entity.head)
