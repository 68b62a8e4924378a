"""Parsing noun phrases.

The parser is built in layers, each a subclass of the one before: `Cursor`, `PhraseParser`, `VerbParser`,
`AdverbialParser`, `PredicateParser`, `SubjectParser`, `QuestionParser` and `SentenceParser`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from mwpgen.checker.grammar.cursor import Cursor, verb_forms
from mwpgen.checker.grammar.noun_runs import has_alternatives, is_plural, noun_ends, read_noun
from mwpgen.checker.grammar.quantifiers import DIRECTIONS, read_amount, read_determiner
from mwpgen.checker.grammar.syntax import ParsedClause, ParsedPhrase, Phrase
from mwpgen.checker.words.tokens import Token
from mwpgen.checker.words.vocabulary import ASPECTS, COMPARATIVES, DAYS, DETERMINERS, POSSESSIVES, PRONOUNS, word_list
from mwpgen.equation import Number
from mwpgen.language import nouns
from mwpgen.language.units import Unit, find_unit

DEMONSTRATIVES = word_list("demonstratives")
PLURAL_PRONOUNS = word_list("plural_pronouns")
QUANTITY_NOUNS = word_list("quantity_nouns")
TEMPERATURE_SCALES = word_list("temperature_scales")


class PhraseParser(Cursor, ABC):
    """Reads noun phrases from one sentence."""

    def __init__(self, tokens: list[Token], names: frozenset[str]) -> None:
        super().__init__(tokens, names)
        self._parsed: dict[tuple[int, bool], list[ParsedPhrase]] = {}

    @abstractmethod
    def relative(self, index: int) -> ParsedClause | None:
        """The clause after "that", "which" or "who"."""

    def phrase(self, index: int) -> ParsedPhrase | None:
        """The noun phrase that starts here, where no verb has to follow."""
        found = self.phrases(index, False)
        return found[0] if found else None

    def phrases(self, index: int, before_verb: bool = True) -> list[ParsedPhrase]:
        """The noun phrases that start here, longest first. Before a verb, the last words may be that verb."""
        key = index, before_verb
        if key not in self._parsed:
            self._parsed[key] = list(self._phrases(index, before_verb))
        return self._parsed[key]

    def _phrases(self, index: int, before_verb: bool) -> Iterator[ParsedPhrase]:
        word = self.words[index]
        if word in DAYS:
            yield Phrase(head=word, label=word), index + 1
            return
        start, after = read_amount(self, index)
        if start.amount and self.words[after] == "of":
            yield from ((_part_of(start, whole), end) for whole, end in self.phrases(after + 1, before_verb))
            return
        if wholes := self._wholes_without_of(start, after, before_verb):
            yield from ((_part_of(start, whole), end) for whole, end in wholes)
            return
        if not start.amount and (word in DETERMINERS or word in POSSESSIVES):
            start, after = read_determiner(self, index)
        yield from self.nominal(start, after, before_verb)
        if found := self._nounless(index, start, after):
            yield found

    def _wholes_without_of(self, start: Phrase, index: int, before_verb: bool) -> list[ParsedPhrase]:
        """What "all" or "half" is part of in "all the pears" or "half a cup"."""
        determined = self.words[index] in ("the", "a", "an") or self.words[index] in POSSESSIVES
        if start.amount in ("all", "each") or (determined and start.is_fraction):
            return [(whole, end) for whole, end in self.phrases(index, before_verb) if whole.determiner or whole.owner]
        return []

    def _nounless(self, index: int, start: Phrase, after: int) -> ParsedPhrase | None:
        """A phrase with no noun: "the other", "them", "3 more"."""
        word, second = self.words[index], self.tokens[index + 1]
        if self.sees(index, "the other") and not self.tokens[index + 2].open:
            return Phrase(determiner="the", head="second", label="other"), index + 2
        if word == "another" and not (second.open or second.number):
            return Phrase(determiner="the", head="second", label="other"), index + 1
        if word in PRONOUNS or word in DEMONSTRATIVES:
            return Phrase(pronoun=word, plural=word in PLURAL_PRONOUNS, label=word), index + 1
        if start.amount and not (start.determiner or start.owner):
            start.plural |= start.amount == "number" and start.count > 1
            return start, after
        return None

    def nominal(self, start: Phrase, index: int, before_verb: bool) -> Iterator[ParsedPhrase]:
        """What follows the quantifier or determiner: a size, modifiers, the noun, and what hangs on the noun."""
        start, index = self._before_modifiers(start.copy(), index)
        if start.is_counted and (measured := self._measure(start, index, before_verb)):
            yield from measured
            return
        if start.aspect == "much" and self.words[index] in COMPARATIVES:
            start.aspect, start.direction = COMPARATIVES[self.words[index]]
            yield start, index + 1
            return
        if has_alternatives(self, index):
            start.alternatives, index = ((self.words[index],), (self.words[index + 2],)), index + 2
        for end in noun_ends(self, start, index, before_verb):
            phrase = read_noun(self, start, index, end)
            if self.words[end] != "'s":
                yield from self._tails(phrase, end, before_verb)
            elif start.determiner or start.amount not in ("number", "ask", "some"):
                yield from self._owned(phrase, end + 1, before_verb, self.words[index - 1] in ("than", "as"))

    def _owned(self, owner: Phrase, index: int, before_verb: bool, compared: bool) -> Iterator[ParsedPhrase]:
        """Read what follows "Ana's", which may be nothing in "longer than Ana's"."""
        outer = Phrase(owner=owner)
        yield from self.nominal(outer, index, before_verb)
        if compared and not self.tokens[index].open:
            yield outer, index

    def _before_modifiers(self, start: Phrase, index: int) -> ParsedPhrase:
        """Read into `start` a size, the number of "her 3 cats", or the "total" of "how many total"."""
        if sized := self._size(start, index):
            start.size, index = sized
        elif self.words[index] == "#" and not start.amount and not start.is_undetermined:
            start.amount, start.value, index = "number", self.tokens[index].number, index + 1
        if start.amount == "ask" and self.words[index] == "total":
            start.is_total, index = True, index + 1
        return start, index

    def _size(self, start: Phrase, index: int) -> ParsedPhrase | None:
        """A measure before a noun: "a 20-page book", "a $5 bill", "a 10% discount"."""
        token, noun = self.tokens[index : index + 2]
        if token.number is None or not (start.amount or start.is_definite):
            return None
        if token.number.form == "percent":
            return Phrase("number", token.number), index + 1
        if not noun.open or not self.tokens[index + 2].open or is_plural(noun.word):
            return None
        if not (token.hyphenated or start.amount or find_unit(noun.word)):
            return None
        word = noun.word.removesuffix("-long")
        unit = find_unit(word)
        return Phrase("number", token.number, head="" if unit else word, unit=unit, label=noun.text), index + 2

    def _measure(self, start: Phrase, index: int, before_verb: bool) -> list[ParsedPhrase]:
        """A unit and what it measures: "cups of flour", "feet long", "inches taller"."""
        found = self._unit(index)
        if found is None:
            return []
        unit, plural, end = found
        is_stuff = start.amount == "number" and self.words[end] in nouns.listed("mass")
        if not plural and not is_stuff and self._continues_noun(end):
            return []
        phrase = start.copy(unit=unit, label=unit.name, plural=plural)
        if unit.dimension == "temperature" and self.words[end] in TEMPERATURE_SCALES:
            phrase.modifiers, end = (self.words[end][0],), end + 1
        if whole := self._mixed_units(phrase, unit, end) or self._with_aspect(phrase, end):
            return [whole]
        if self.words[end] in ("more", "less") and not phrase.direction:
            phrase.direction, end = DIRECTIONS[self.words[end]], end + 1
        if is_stuff and (stuff := self.phrase(end)):
            phrase.of, end = stuff
            return [(phrase, end)]
        return list(self._tails(phrase, end, before_verb))

    def _unit(self, index: int) -> tuple[Unit, bool, int] | None:
        """The unit here, whether it is plural (as a currency sign is), and the index after it."""
        token = self.tokens[index]
        power = token.word in ("square", "cubic")
        word = self.words[index + power]
        name = "inch" if word == "in" and power else nouns.singular(word)
        unit = find_unit(f"{token.word} {name}" if power else name)
        if unit is None or (token.capital and len(word) > 1 and word != "ml"):
            return None
        return unit, name != word or not token.text, index + power + 1

    def _continues_noun(self, index: int) -> bool:
        """Whether this word makes a modifier of the unit before it: "a foot *stool*"."""
        word = self.words[index]
        if not self.tokens[index].open or word in ASPECTS or word in COMPARATIVES:
            return False
        return not verb_forms(word) and word not in ("last", "c", "f")

    def _mixed_units(self, large: Phrase, unit: Unit, index: int) -> ParsedPhrase | None:
        """Read "2 feet 3 inches" as inches."""
        found = self.phrase(index) if self.words[index] == "#" and large.value else None
        if found is None or large.value is None:
            return None
        small, end = found
        part = small.unit
        if part is None or small.value is None:
            return None
        if (part.dimension, part.system) != (unit.dimension, unit.system) or part.size >= unit.size:
            return None
        return small.copy(value=large.value * Number(unit.size / part.size, "factor") + small.value), end

    def _with_aspect(self, phrase: Phrase, index: int) -> ParsedPhrase | None:
        """Finish "3 feet" with "long" or "shorter"."""
        word = self.words[index]
        if word not in ASPECTS and word not in COMPARATIVES:
            return None
        phrase.aspect, phrase.direction = COMPARATIVES.get(word, (word, phrase.direction))
        return phrase, index + 1

    def _tails(self, phrase: Phrase, end: int, before_verb: bool) -> Iterator[ParsedPhrase]:
        """The phrase with any "of ..." or "that ..." after it."""
        if self.words[end] == "of":
            yield from ((_with_of(phrase, inner), after) for inner, after in self.phrases(end + 1, before_verb))
            return
        ends_in_more = self.words[end] == "more" and self.words[end + 1] != "than"
        if ends_in_more and phrase.amount == "number" and not phrase.direction:
            phrase.direction, end = "more", end + 1
        if before_verb and phrase.amount == "one" and self.words[end] == "#":
            yield from self._with_length(phrase, end)
        yield from self._with_relative(phrase, end)
        yield phrase, end

    def _with_length(self, phrase: Phrase, index: int) -> Iterator[ParsedPhrase]:
        """Finish "a rope" with "12 feet long"."""
        if (size := self.phrase(index)) and size[0].aspect == "long":
            yield phrase.copy(size=size[0]), size[1]

    def _with_relative(self, phrase: Phrase, index: int) -> Iterator[ParsedPhrase]:
        """Finish "the pears" with "she picked" or "that cost $2"."""
        word = self.words[index]
        if word in ("he", "she", "they") and _may_omit_that(phrase):
            found = self.relative(index)
            if found and not found[0].objects:
                yield phrase.copy(relative=found[0]), found[1]
        comma = self.sees(index, ", which")
        if (comma or word in ("that", "which", "who")) and (found := self.relative(index + 1 + comma)):
            yield phrase.copy(relative=found[0]), found[1]


def _may_omit_that(phrase: Phrase) -> bool:
    if phrase.amount == "each":
        return True
    return phrase.determiner == "the" and (phrase.plural or phrase.head in QUANTITY_NOUNS)


def _part_of(start: Phrase, whole: Phrase) -> Phrase:
    """Make "5 of the pears". A fraction of "a cup" is simply that many cups."""
    if whole.amount == "one" and start.is_fraction:
        return whole.copy(amount="number", value=start.value, determiner="")
    return start.copy(of=whole, plural=whole.plural and start.amount != "each")


def _with_of(phrase: Phrase, inner: Phrase) -> Phrase:
    """In "bags of pears that cost $2", it is the bags that cost $2."""
    if inner.relative and not inner.is_definite:
        return phrase.copy(of=inner.copy(relative=None), relative=inner.relative)
    return phrase.copy(of=inner)
