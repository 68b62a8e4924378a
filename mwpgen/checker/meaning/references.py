"""Working out what pronouns, names and shortened noun phrases refer to."""

from dataclasses import replace

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import DOLLARS, Entity, Thing
from mwpgen.checker.grammar.noun_runs import is_kin
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.antecedents import Antecedents
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import DESCRIPTIVE, EMPTY_MODIFIERS, ORDINALS, TITLES, word_list, word_table
from mwpgen.language import nouns
from mwpgen.language.names import pronoun_for

PERSONS = word_table("persons")
MONEY = word_list("money_nouns") | word_list("funds")


class References(Antecedents):
    """The entities of one story, and what was mentioned last."""

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.focus: list[Thing] = []  # the things that the latest list of amounts counted
        self.mentions: list[Thing] = []
        self._definite: list[Entity] = []
        self._resolved: dict[Phrase, Entity] = {}

    def subject(self, phrase: Phrase) -> Entity:
        """Who or what the phrase names, remembered as the latest subject."""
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
        if name := _name_after_kin(phrase):
            return self.entity(Phrase(head=name.lower(), label=name, is_name=True))
        owner = self.entity(phrase.owner) if phrase.owner else None
        head, modifiers = self._noun(phrase)
        return self._known(phrase, head, modifiers, owner) or self._introduce(phrase, head, modifiers, owner)

    def _known(self, phrase: Phrase, head: str, modifiers: frozenset[str], owner: Entity | None) -> Entity | None:
        """The entity that the story has named before. "A box" is a new one, unless it was "the box" already."""
        if phrase.determiner in ("a", "an"):
            places = [e for e in self._definite if e.is_place and (e.head, e.modifiers) == (head, modifiers)]
            if len(places) == 1:
                return places[0]
        if phrase.amount == "one":
            return None
        matches = self._matches(phrase, head, modifiers, owner)
        if len(matches) > 1:
            raise Unreadable(f'I cannot tell which one "{phrase.label}" means.')
        return matches[0] if matches else None

    def _matches(self, phrase: Phrase, head: str, modifiers: frozenset[str], owner: Entity | None) -> list[Entity]:
        """The entities with just these modifiers, or else with more, or else with this as their first name."""
        known = [
            entity
            for entity in self.entities
            if (entity.head, entity.is_name, entity.plural) == (head, phrase.is_name, phrase.plural)
            if owner is None or entity.owner in (None, owner)
        ]
        exact = [entity for entity in known if modifiers == entity.modifiers]
        matches = exact or [entity for entity in known if modifiers <= entity.modifiers]
        if phrase.is_name and not matches:
            return [entity for entity in self.entities if entity.is_name and entity.head.split()[0] == head]
        return matches

    def _introduce(self, phrase: Phrase, head: str, modifiers: frozenset[str], owner: Entity | None) -> Entity:
        if phrase.is_name:
            first = head.split()[0]
            label, pronoun = phrase.label.replace(" ", ". ", 1) if first in TITLES else phrase.label, pronoun_for(first)
        else:
            label, pronoun = f"{owner.label}'s {phrase.label}" if owner else f"the {phrase.label}", pronoun_for(head)
        entity = Entity(head, label, modifiers, phrase.is_name, phrase.plural, pronoun, owner)
        self.entities.append(entity)
        if phrase.determiner == "the":
            self._definite.append(entity)
        return entity

    def _noun(self, phrase: Phrase) -> tuple[str, frozenset[str]]:
        """The head and modifiers, where "the second" borrows its noun from "the first game"."""
        modifiers = frozenset(phrase.modifiers) - EMPTY_MODIFIERS
        if _determiner_tells_apart(phrase):
            modifiers |= {phrase.determiner}
        if phrase.head in ORDINALS or (phrase.head == "one" and ORDINALS.intersection(phrase.modifiers[:1])):
            modifiers |= {phrase.head} - {"one"}
            named: list[Entity | Thing] = [*self.entities, *self.mentions]
            for earlier in reversed(named):
                if earlier.modifiers & ORDINALS:
                    return earlier.head, modifiers
        return phrase.head or (phrase.unit.name if phrase.unit else ""), modifiers

    def _pronoun(self, word: str, besides: Entity | None) -> Entity:
        person = PERSONS.get(word)
        if person in ("I", "you", "we"):
            return self._unnamed(person)
        if word.endswith(("self", "selves")) and self.subjects:
            return self.subjects[-1]
        found = None
        if person == "they":
            found = self._they() or (None if self.subjects else self._unnamed(person))
        elif person == "it":
            found = self._it(besides)
        elif person:
            found = self._he_or_she(person, besides)
        if found is None:
            raise Unreadable(f'I cannot tell who or what "{word}" means.')
        return found

    def _unnamed(self, person: str) -> Entity:
        """Someone whom the story knows only by a pronoun, which serves as the name."""
        return self.entity(Phrase(head=person, label=person, is_name=True, plural=person in ("we", "they")))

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
            return self._measured(phrase)
        if phrase.head in MONEY:
            return self.money()
        if phrase.head in ("one", "extra"):
            latest = self.latest()
            if latest.unit and phrase.amount == "one":
                raise Unreadable("I cannot tell what this is one of.")
            # After "purple paper bats", "black ones" are paper bats too.
            kept = latest.modifiers - DESCRIPTIVE if latest.modifiers & DESCRIPTIVE else frozenset()
            return replace(latest.general(), modifiers=kept | frozenset(phrase.modifiers))
        if not phrase.head:
            return self.thing(phrase.of) if phrase.of else self.latest()
        thing = Thing.named(phrase.head, phrase.modifiers, phrase.label)
        if phrase.of and _is_stuff(phrase.of):
            stuff = self.thing(phrase.of)
            # The name in "bags of Skittles" is the noun of "20 Skittles".
            head = nouns.canonical(nouns.singular(stuff.head)) if phrase.of.is_name else stuff.head
            return replace(thing, stuff=replace(stuff, head=head))
        return thing

    def _measured(self, phrase: Phrase) -> Thing:
        """What "3 cups of flour" measures. Money is only money, whatever follows it."""
        stuff = self.thing(phrase.of) if phrase.of and (phrase.of.head or phrase.of.pronoun) else Thing()
        if phrase.dimension == "money" or phrase.is_of_number:
            stuff = Thing()
        return Thing(stuff.head, stuff.modifiers | frozenset(phrase.modifiers), phrase.unit, label=stuff.label)

    def money(self) -> Thing:
        """Money in the story's own currency: its largest unit that the story uses."""
        things = [entry.thing for entry in self.facts.entries if "unpriced" not in entry.flags]
        things += [rate.thing for rate in self.facts.rates]
        units = [thing.unit for thing in things if thing.unit and thing.is_money]
        return Thing(unit=max(units, key=lambda unit: unit.size)) if units else DOLLARS

    def latest(self) -> Thing:
        """The thing last counted. After "3 red and 4 blue pens" that is pens; after "3 pens and 4 hats", unclear."""
        kinds = list(dict.fromkeys(self.focus))
        if kinds and (common := _in_common(kinds)):
            return common
        raise Unreadable("I cannot tell what is being counted here.")


def _in_common(kinds: list[Thing]) -> Thing | None:
    """What all of these are: the same noun, the same unit, or the narrowest category."""
    first = kinds[0]
    if len(kinds) == 1:
        return first
    if len({(thing.head, thing.dimension) for thing in kinds}) == 1:
        modifiers = frozenset.intersection(*(thing.modifiers for thing in kinds))
        words = [word for word in first.label.split()[:-1] if word.lower() in modifiers]
        general = first.general()
        return replace(general, modifiers=modifiers, label=" ".join([*words, general.label]))
    if first.unit and all(thing.unit == first.unit for thing in kinds):
        return Thing(unit=first.unit)
    categories = sorted(frozenset.intersection(*(nouns.categories(thing.head) for thing in kinds)))
    return Thing.named(max(categories, key=lambda name: len(nouns.categories(name)))) if categories else None


def _name_after_kin(phrase: Phrase) -> str:
    """The "Kylie" of "her friend Kylie", or ""."""
    if not (phrase.owner and phrase.modifiers):
        return ""
    last = phrase.label.split()[-1]
    return last if last[:1].isupper() and is_kin(phrase.modifiers[-1]) else ""


def _determiner_tells_apart(phrase: Phrase) -> bool:
    """As in "last week", "another box" and "this morning"."""
    if phrase.determiner == "this":
        return phrase.head in nouns.listed("time")
    return phrase.determiner in ("last", "next", "another")


def _is_stuff(phrase: Phrase) -> bool:
    """Whether the phrase after "bags of" says what they hold, and not how many. It may be a name, as of a brand."""
    return bool(phrase.head) and phrase.amount not in ("number", "one")
