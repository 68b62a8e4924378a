"""Parsing noun phrases."""

from collections.abc import Iterator
from copy import copy
from fractions import Fraction

from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.tokens import Token
from mwpgen.checker.vocabulary import (
    ADVERBS,
    ASPECTS,
    COMPARATIVES,
    DAYS,
    DETERMINERS,
    POSSESSIVES,
    PRONOUNS,
    TITLES,
)
from mwpgen.equation import Number, constant
from mwpgen.language import nouns, verbs
from mwpgen.language.names import pronoun_for
from mwpgen.language.units import find_unit

END = Token("", "", -1)
DOZEN = Number(Fraction(12), "factor")
HALF = constant(Fraction(1, 2))
DIRECTIONS = {"more": "more", "fewer": "fewer", "less": "fewer"} | dict.fromkeys(
    ("other", "extra", "additional"), "other"
)
# Guarded words that the grammar does expect before a noun.
KNOWN_MODIFIERS = frozenset(
    {"other", "remaining", "whole", "entire", "total", "same", "equal", "average", "percent", "enough", "least"}
)
PLURAL_PRONOUNS = frozenset({"they", "them", "we", "us", "you", "i", "themselves", "these", "those"})
MAX_WORDS = 6

Parsed = tuple[Phrase, int]


class PhraseParser:
    """Reads noun phrases from one sentence. `names` are the words that the story capitalizes mid-sentence."""

    def __init__(self, tokens: list[Token], names: frozenset[str]) -> None:
        self.tokens = [*tokens, END, END, END, END, END]
        self.words = [token.word for token in self.tokens]
        self.end = len(tokens)
        self.names = names
        self._parsed: dict[tuple[int, bool], list[Parsed]] = {}

    def sees(self, index: int, phrase: str) -> bool:
        parts = phrase.split()
        return self.words[index : index + len(parts)] == parts

    def listed(self, index: int, table: dict[str, list[tuple[list[str], str]]]) -> tuple[str, int] | None:
        """The meaning of the longest phrase of `table` that starts here, and the index after it."""
        for parts, meaning in table.get(self.words[index], ()):
            if self.words[index : index + len(parts)] == parts:
                return meaning, index + len(parts)
        return None

    def relative(self, index: int) -> tuple[Clause, int] | None:
        raise NotImplementedError

    def phrase(self, index: int) -> Parsed | None:
        """The noun phrase that starts here, where no verb has to follow."""
        return next(iter(self.phrases(index, False)), None)

    def phrases(self, index: int, before_verb: bool = True) -> list[Parsed]:
        """The noun phrases that start here, longest first. Before a verb, the last words may be that verb."""
        key = index, before_verb
        if key not in self._parsed:
            self._parsed[key] = list(self._phrases(index, before_verb))
        return self._parsed[key]

    def _phrases(self, index: int, before_verb: bool) -> Iterator[Parsed]:
        word = self.words[index]
        if word in DAYS:
            yield Phrase(head=word, label=word), index + 1
            return
        start, after = self._amount(index)
        if start.amount and self.words[after] == "of":
            for whole, end in self.phrases(after + 1, before_verb):
                yield self._part_of(start, whole), end
            return
        if (
            start.amount in ("all", "each")
            or (start.is_fraction
            and self.words[after] in ("the", "a", "an", *POSSESSIVES))
        ):
            found = [(whole, end) for whole, end in self.phrases(after, before_verb) if whole.determiner or whole.owner]
            yield from ((self._part_of(start, whole), end) for whole, end in found)
            if found:
                return
        if not start.amount and (word in DETERMINERS or word in POSSESSIVES):
            start, after = self._determiner(index)
        yield from self._nominal(start, after, before_verb)
        if (
            (self.sees(index, "the other")
            and not self.tokens[index + 2].open)
            or (word == "another"
            and not self.tokens[index + 1].open
            and not self.tokens[index + 1].number)
        ):
            yield Phrase(determiner="the", head="second", label="other"), index + 1 + (word == "the")
        elif word in PRONOUNS or word in ("that", "this", "these", "those"):
            yield Phrase(pronoun=word, plural=word in PLURAL_PRONOUNS, label=word), index + 1
        elif start.amount and not start.determiner and not start.owner:
            start.plural |= isinstance(start.value, Number) and start.value.value > 1 and start.amount == "number"
            yield start, after

    def _amount(self, index: int) -> Parsed:
        """A quantifier and the index after it; an empty phrase if there is none."""
        words = self.words
        for lead in ("a total of", "a combined total of", "a grand total of"):
            if self.sees(index, lead):
                phrase, after = self._amount(index + len(lead.split()))
                phrase.is_total = True
                return (phrase, after) if phrase.amount == "number" else (Phrase(), index)
        extra = 1 if words[index] == "another" else 2 if words[index] == "an" and words[index + 1] in DIRECTIONS else 0
        if extra and words[index + extra] == "#":
            phrase, after = self._amount(index + extra)
            phrase.direction = "other"
            return phrase, after
        phrase, after = self._quantifier(index)
        if phrase.amount in ("number", "some", "ask") and words[after] in DIRECTIONS:
            phrase.direction, after = DIRECTIONS[words[after]], after + 1
        return phrase, after

    def _quantifier(self, index: int) -> Parsed:
        words, word = self.words, self.words[index]
        number = self.tokens[index].number
        if self.sees(index, "how many times") and words[index + 3] == "as":
            return self._times(Phrase(amount="ask", aspect="times"), index + 3) or (Phrase(), index)
        if word == "how" and words[index + 1] in ("many", "much"):
            return Phrase(amount="ask", aspect="much" if words[index + 1] == "much" else ""), index + 2
        if word == "what" and words[index + 1] in ("fraction", "percent", "percentage"):
            return Phrase(amount="ask", aspect=words[index + 1][:7].replace("fractio", "fraction")), index + 2
        if word in ("twice", "half") or (number and words[index + 1] == "times"):
            factor = Phrase(amount="times", value=number or (HALF if word == "half" else constant(2)))
            if found := self._times(factor, index + 1 + bool(number)):
                return found
        if number and (found := self._times(Phrase(amount="times", value=number), index + 1)):
            return found if number.value < 1 else (Phrase(), index)
        if self.sees(index, "half a dozen"):
            return Phrase(amount="number", value=DOZEN * HALF), index + 3
        if words[index + 1] == "dozen" and (number or word == "a"):
            return Phrase(amount="number", value=number * DOZEN if number else DOZEN), index + 2
        if number or word == "half":
            return Phrase(amount="number", value=number or HALF), index + 1
        if (
            word in ("the", "an")
            and words[index + 1] in ("same", "equal")
            and words[index + 2] in ("number", "amount", "length", "distance")
        ):
            return Phrase(amount="same"), index + 3
        if self.sees(index, "the rest") or self.sees(index, "the others") or self.sees(index, "the remainder"):
            return Phrase(amount="rest", plural=True), index + 2
        if word in ("some", "several") or self.sees(index, "a few"):
            return Phrase(amount="some"), index + (2 if word == "a" else 1)
        if word == "more":
            return Phrase(amount="some", direction="more", plural=True), index + 1
        if word in ("each", "every"):
            return Phrase(amount="each"), index + 1 + (words[index + 1] == "one")
        if word in ("all", "both") and not self.listed(index, ADVERBS):
            if count := self.tokens[index + 1].number:
                return Phrase(amount="number", value=count, determiner="the"), index + 2
            return Phrase(amount="all", plural=True), index + 1
        return Phrase(), index

    def _times(self, phrase: Phrase, index: int) -> Parsed | None:
        """Finish "3 times" with "as many", "as long" or "that many"."""
        lead, word = self.words[index : index + 2]
        if lead not in ("as", "that") or word not in ("many", "much", "far", "heavy", *ASPECTS):
            return None
        if word not in ("many", "much"):
            phrase.modifiers = (word,)
        return phrase, index + 2

    def _part_of(self, start: Phrase, whole: Phrase) -> Phrase:
        """ "5 of the pears". A fraction of "a cup" is simply that many cups."""
        phrase = copy(whole if whole.amount == "one" and start.is_fraction else start)
        if whole.amount == "one" and start.is_fraction:
            phrase.amount, phrase.value, phrase.determiner = "number", start.value, ""
        else:
            phrase.of, phrase.plural = whole, whole.plural and start.amount != "each"
        return phrase

    def _determiner(self, index: int) -> Parsed:
        word = self.words[index]
        phrase = Phrase(determiner=word)
        if word in POSSESSIVES:
            phrase = Phrase(owner=Phrase(pronoun=word))
        elif word in ("a", "an", "another"):
            phrase.amount, phrase.value = "one", constant(1)
            phrase.direction = "other" if word == "another" else ""
        if word == "the" and self.words[index + 1] == "next":
            phrase.determiner, index = "next", index + 1
        return phrase, index + 1

    def _nominal(self, start: Phrase, index: int, before_verb: bool) -> Iterator[Parsed]:
        """What follows the quantifier or determiner: a size, modifiers, the noun, and what hangs on the noun."""
        start = copy(start)
        if sized := self._size(start, index):
            start.size, index = sized
        elif self.words[index] == "#" and (start.determiner or start.owner) and not start.amount:
            start.amount, start.value, index = "number", self.tokens[index].number, index + 1
        if start.amount == "ask" and self.words[index] == "total":
            start.is_total, index = True, index + 1
        if start.is_counted and (measured := self._measure(start, index, before_verb)):
            yield from measured
            return
        if start.aspect == "much" and self.words[index] in COMPARATIVES:
            start.aspect, start.direction = COMPARATIVES[self.words[index]]
            yield start, index + 1
            return
        start.alternatives, index = self._alternatives(index)
        for end in self._noun_ends(start, index, before_verb):
            phrase = self._noun(start, index, end)
            if self.words[end] == "'s":
                owner = copy(phrase)
                outer = Phrase(owner=owner)
                if start.amount in ("number", "ask", "some") and not start.determiner:
                    continue
                yield from self._nominal(outer, end + 1, before_verb)
                if self.words[index - 1] in ("than", "as") and not self.tokens[end + 1].open:
                    yield outer, end + 1
            else:
                yield from self._tails(phrase, end, before_verb)

    def _size(self, start: Phrase, index: int) -> Parsed | None:
        """A measure before a noun: "a 20-page book", "a $5 bill", "a 10% discount"."""
        token = self.tokens[index]
        if token.number is None or not (start.amount or start.is_definite):
            return None
        if token.number.form == "percent":
            return Phrase(amount="number", value=token.number), index + 1
        noun = self.tokens[index + 1]
        if not noun.open or not self.tokens[index + 2].open or nouns.singular(noun.word) != noun.word:
            return None
        if not (token.hyphenated or start.amount or find_unit(noun.word)):
            return None
        word = noun.word.removesuffix("-long")
        size = Phrase(amount="number", value=token.number, unit=find_unit(word), label=noun.text)
        size.head = "" if size.unit else word
        return size, index + 2

    def _measure(self, start: Phrase, index: int, before_verb: bool) -> list[Parsed]:
        """A unit and what it measures: "cups of flour", "feet long", "inches taller"."""
        power = self.words[index] in ("square", "cubic")
        word = self.words[index + power]
        name = "inch" if word == "in" and power else nouns.singular(word)
        unit = find_unit(f"{self.words[index]} {name}" if power else name)
        end = index + power + 1
        following = self.tokens[end]
        symbol = not self.tokens[index].text
        if unit is None or (self.tokens[index].capital and len(word) > 1 and word != "ml"):
            return []
        is_stuff = following.word in nouns.listed("mass") and start.amount == "number"
        if following.open and name == word and not (symbol or is_stuff or self._ends_measure(end)):
            return []
        phrase = copy(start)
        phrase.unit, phrase.label, phrase.plural = unit, unit.name, name != word or symbol
        if unit.dimension == "temperature" and following.word in ("celsius", "fahrenheit", "c", "f"):
            phrase.modifiers, end = (following.word[0],), end + 1
        if (
            phrase.value
            and self.words[end] == "#"
            and (small := self.phrase(end))
            and (part := small[0].unit)
            and small[0].value
        ):
            if (part.dimension, part.system) == (unit.dimension, unit.system) and part.size < unit.size:
                both = copy(small[0])
                both.value = phrase.value * Number(unit.size / part.size, "factor") + small[0].value
                return [(both, small[1])]
        word = self.words[end]
        if word in ASPECTS or word in COMPARATIVES:
            phrase.aspect, phrase.direction = COMPARATIVES.get(word, (word, phrase.direction))
            return [(phrase, end + 1)]
        if word in ("more", "less") and not phrase.direction:
            phrase.direction, end = DIRECTIONS[word], end + 1
        if is_stuff and (stuff := self.phrase(end)):
            phrase.of = stuff[0]
            return [(phrase, stuff[1])]
        return list(self._tails(phrase, end, before_verb))

    def _ends_measure(self, index: int) -> bool:
        word = self.words[index]
        return word in ASPECTS or word in COMPARATIVES or word in verbs.forms() or word in ("last", "c", "f")

    def _alternatives(self, index: int) -> tuple[tuple[tuple[str, ...], ...], int]:
        """The first modifier of "red and blue marbles", and the index of the second."""
        first, second, noun = self.tokens[index], self.tokens[index + 2], self.tokens[index + 3]
        if (
            self.words[index + 1] != "and"
            or not (first.open and second.open and noun.open)
            or first.capital
            or second.capital
        ):
            return (), index
        singular = all(nouns.singular(token.word) == token.word for token in (first, second))
        if (
            not singular
            or any(kinds != {"participle"} for kinds in verbs.forms().get(second.word, {}).values())
            or (noun.word in verbs.forms()
            and not noun.word.endswith("s"))
            or first.word in nouns.listed("mass")
        ):
            return (), index
        return ((first.word,), (second.word,)), index + 2

    def _noun_ends(self, start: Phrase, index: int, before_verb: bool) -> list[int]:
        """Where the run of modifiers and noun may end, longest first."""
        tokens, bare = self.tokens, not (start.amount or start.determiner or start.owner)
        ends: list[int] = []
        end = index
        while end - index < MAX_WORDS:
            token = tokens[end]
            modifier = token.word in KNOWN_MODIFIERS and tokens[end + 1].open and end == index
            acted = (
                end > index
                and not token.capital
                and {"past"} <= set().union(*verbs.forms().get(token.word, {}).values()) - {"base"}
                and not self._is_base(token.word)
            )
            if (
                not (token.open or modifier)
                or (acted
                and before_verb)
                or (end > index and self._breaks(index, end, bare))
            ):
                break
            end += 1
            forms = verbs.forms().get(token.word, {}).values()
            only_verb = any(kinds & {"past", "participle"} and "base" not in kinds for kinds in forms)
            if token.open and (token.capital or not only_verb) and token.word not in TITLES:
                ends.append(end)
            is_plural = nouns.singular(token.word) != token.word and not (token.capital and tokens[end].open)
            goes_on = (
                tokens[end].open
                and tokens[end].word not in verbs.forms()
                and not tokens[end].capital
                and not start.amount
            )
            if (
                is_plural
                and not goes_on
                and (
                    token.word not in nouns.listed("plural_modifier")
                    or (start.amount in ("number", "ask")
                    and tokens[end].word in verbs.forms())
                )
            ):
                break
        if start.amount == "one" and len(ends) > 1 and self.words[ends[-1] - 1] in verbs.forms():
            ends = [end for end in ends if nouns.singular(self.words[end - 1]) == self.words[end - 1]] or ends
        return ends[::-1] if before_verb else ends[-1:]

    def _is_base(self, word: str) -> bool:
        return any("base" in kinds for kinds in verbs.forms().get(word, {}).values())

    def _breaks(self, index: int, end: int, bare: bool) -> bool:
        """Whether the word at `end` starts something new."""
        token, last, after = self.tokens[end], self.tokens[end - 1], self.tokens[end + 1]
        if token.word == "last" and after.word in nouns.listed("time"):
            return True
        if last.capital and bare and self._is_name(index, end) and not token.capital:
            return bool(pronoun_for(last.word)) or self.words[index] in TITLES
        if token.capital and not last.capital and token.word in self.names:
            return (
                bool(pronoun_for(token.word))
                and "person" not in nouns.categories(nouns.canonical(last.word))
                and not pronoun_for(last.word)
            )
        if last.word == "time" and token.word.endswith("ing"):
            return True
        is_ing = any("ing" in kinds for kinds in verbs.forms().get(token.word, {}).values())
        if is_ing and nouns.is_invariant(last.word):
            return True
        return token.word == "home" and not after.open

    def _is_name(self, index: int, end: int) -> bool:
        if not all(token.capital for token in self.tokens[index:end]):
            return False
        word = self.words[index]
        if index or end > 1 or word in self.names or pronoun_for(word):
            return word not in nouns.listed("time") or word in ("april", "june", "august", "dawn", "summer", "autumn")
        if nouns.singular(word) == word:
            return word not in nouns.listed("mass") and word not in nouns.listed("time")
        return any("third" in kinds for kinds in verbs.forms().get(self.words[end], {}).values())

    def _noun(self, start: Phrase, index: int, end: int) -> Phrase:
        phrase = copy(start)
        *modifiers, last = self.words[index:end]
        phrase.label = " ".join(token.text for token in self.tokens[index:end])
        phrase.is_name = not (start.amount or start.determiner or start.owner) and self._is_name(index, end)
        if phrase.is_name:
            phrase.head = " ".join(self.words[index:end]).lower()
            return phrase
        singular = nouns.singular(last)
        phrase.head, phrase.plural = nouns.canonical(singular), singular != last
        if modifiers and modifiers[0] in ("remaining", "total", "other", "equal"):
            marker = modifiers.pop(0)
            phrase.is_total |= marker == "total"
            if marker == "remaining" and start.is_definite and not start.amount:
                phrase.amount = "rest"
            elif marker != "total":
                modifiers.insert(0, marker)
        phrase.modifiers = tuple(modifiers[1:] if start.alternatives else modifiers)
        return phrase

    def _tails(self, phrase: Phrase, end: int, before_verb: bool) -> Iterator[Parsed]:
        """The phrase with any "of ..." or "that ..." after it."""
        if self.words[end] == "of":
            for inner, after in self.phrases(end + 1, before_verb):
                longer = copy(phrase)
                longer.of = inner
                if inner.relative and not inner.is_definite:
                    longer.of, longer.relative = copy(inner), inner.relative
                    longer.of.relative = None
                yield longer, after
            return
        if (
            phrase.amount == "number"
            and self.words[end] == "more"
            and self.words[end + 1] != "than"
            and not phrase.direction
        ):
            phrase.direction, end = "more", end + 1
        if (
            before_verb
            and phrase.amount == "one"
            and self.words[end] == "#"
            and (size := self.phrase(end))
            and size[0].aspect == "long"
        ):
            longer = copy(phrase)
            longer.size = size[0]
            yield longer, size[1]
        unmarked = (
            phrase.amount == "each"
            or (phrase.determiner == "the"
            and (phrase.head in ("money", "number", "amount", "distance") or phrase.plural))
        )
        if unmarked and self.words[end] in ("he", "she", "they") and (found := self.relative(end)):
            longer = copy(phrase)
            longer.relative = found[0]
            if not found[0].objects:
                yield longer, found[1]
        comma = self.sees(end, ", which")
        if (comma or self.words[end] in ("that", "which", "who")) and (found := self.relative(end + 1 + comma)):
            longer = copy(phrase)
            longer.relative = found[0]
            yield longer, found[1]
        yield phrase, end
