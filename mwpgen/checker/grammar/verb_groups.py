"""Parsing a verb with its auxiliaries, adverbs and particle: "has already given away", "wants to buy"."""

from collections.abc import Iterator
from functools import cache

from mwpgen.checker.grammar.cursor import verb_forms
from mwpgen.checker.grammar.noun_phrases import PhraseParser
from mwpgen.checker.grammar.syntax import Clause, ParsedClause, Phrase
from mwpgen.checker.words.vocabulary import (
    ADVERBS,
    AUXILIARIES,
    BE,
    DAYS,
    DETERMINERS,
    DO,
    HAVE,
    MODALS,
    ORDINALS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    SPOILED,
    TENSES,
    word_list,
    word_table,
)
from mwpgen.language import nouns, verbs

INTENTS = word_table("intents")
ENDINGS = word_table("endings")
MODIFYING_ADVERBS = word_list("modifying_adverbs")
# "End" is a verb only in "end up" and "end with", so it has no class.
FORMS_OF_END = {"end": "base", "ends": "third", "ended": "past"}
PARTICLE_LENGTHS = (3, 2, 1)
BEFORE_NOUN = DETERMINERS | POSSESSIVES | PRONOUNS


class VerbParser(PhraseParser):
    """Reads verb groups. Each method yields every reading, the likeliest first."""

    def adverbs(self, index: int, clause: Clause, floating: bool = False) -> int:
        """Read adverbs into the clause's flags. Before a verb, "each" and "not" may float among them."""
        while True:
            found = self.listed(index, ADVERBS)
            if found and not self._is_false_adverb(index, found[1], floating):
                clause.flags.add(found[0])
                index = found[1]
            elif floating and self.words[index] in ("each", "not") and self.words[index + 1] != "of":
                clause.flags |= {"each", "floating"} if self.words[index] == "each" else {"not"}
                index += 1
            else:
                return index

    def _is_false_adverb(self, index: int, end: int, before_verb: bool) -> bool:
        """Whether the words are something else here: "3 birds *left*", "*in all* the boxes", "*home* games"."""
        word, last, after = self.words[index], self.words[end - 1], self.words[end]
        if word == "left":
            return before_verb
        noun_follows = self.tokens[end].open and after != "last" and not verb_forms(after)
        if last == "all" and (noun_follows or after in ("the", "his", "her", "their", "#")):
            return True
        if after == "of" or (word == "to" and last != "with" and after not in ("", ",")):
            return True
        return (word in MODIFYING_ADVERBS and noun_follows) or (word == "behind" and after in BEFORE_NOUN)

    def verbs_at(self, index: int) -> list[tuple[str, frozenset[str]]]:
        """Each verb that the word here can be, with which of its forms."""
        word = self.words[index]
        if word in FORMS_OF_END:
            return [("end", frozenset({FORMS_OF_END[word]}))]
        if index and self.tokens[index].capital:
            return []
        return list(verbs.forms().get(word, {}).items())

    def verb_groups(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """Each reading of the finite verb here, with its auxiliaries."""
        clause = clause.copy()
        index = self.adverbs(index, clause, floating=True)
        word = self.words[index]
        if word in AUXILIARIES:
            yield from self.after_auxiliary(word, index + 1, clause)
        if word in BE or (word in DO and not self.tokens[index + 1].number):
            return
        for verb, forms in self.verbs_at(index):
            if "past" in forms:
                yield from self.main_verb(verb, index + 1, clause.copy(tense="past"))
            elif _agrees(forms, clause.subject):
                yield from self.main_verb(verb, index + 1, clause.copy(tense="present"))

    def after_auxiliary(self, auxiliary: str, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """The rest of a verb group. In a question the subject stands between the auxiliary and `index`."""
        if auxiliary in MODALS:
            clause = clause.copy(modal=auxiliary, tense="future")
        else:
            clause = clause.copy(tense=TENSES[auxiliary])
        if auxiliary in BE:
            return self.after_be(index, clause)
        index = self.adverbs(index, clause, floating=True)
        return self._perfect(index, clause) if auxiliary in HAVE else self.infinitive(index, clause)

    def _perfect(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """What follows "has". "3 birds have left" is a perfect, and "Ana has left" is not."""
        clause.flags.add("perfect")
        if self.words[index] == "been":
            yield from self.after_be(index + 1, clause)
        counted = clause.subject is not None and clause.subject.is_counted
        for verb, forms in self.verbs_at(index):
            if "participle" in forms and (counted or verb != "leave"):
                yield from self.main_verb(verb, index + 1, clause.copy(tense="past"))

    def infinitive(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """What follows "will" or "to": "buy", "be sold", "have eaten"."""
        if self.words[index] == "be":
            yield from self.after_be(index + 1, clause.copy())
        elif self.words[index] == "have" and self.words[index + 1] != "left":
            for verb, forms in self.verbs_at(index + 1):
                if "participle" in forms and "base" not in forms:
                    yield from self.main_verb(verb, index + 2, clause.copy())
        for verb, forms in self.verbs_at(index):
            if "base" in forms:
                yield from self.main_verb(verb, index + 1, clause.copy())

    def after_be(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """What follows "is": "there", "able to buy", "selling", "sold", or no other verb."""
        plain = clause.copy(verb=clause.verb or "be")
        if self.words[index] == "there" and plain.verb == "be":
            plain.verb, index = "exist", index + 1
        after = self.adverbs(index, clause, floating=True)
        if self.words[after] == "there" and plain.verb == "be":
            plain.verb, plain.flags, index = "exist", clause.flags, after + 1
        if self.sees(after, "able to"):
            yield from self.infinitive(after + 2, clause.copy(modal="can"))
        if plain.verb == "be":
            yield from self._ongoing_or_passive(after, clause)
        if self.words[index] == "not":
            plain.flags.add("not")
            index += 1
        yield plain, index

    def _ongoing_or_passive(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        if self.words[index] in ("left", "remaining") or self.words[index] in SPOILED:
            return
        for verb, forms in self.verbs_at(index):
            if forms & {"ing", "participle"}:
                voice = "ongoing" if "ing" in forms else "passive"
                yield from self.main_verb(verb, index + 1, clause.copy(flags=clause.flags | {voice}))

    def main_verb(self, verb: str, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """The main verb, which ends before `index` and may only lead to another: "wants to buy", "keeps selling"."""
        for length in PARTICLE_LENGTHS:
            if when := ENDINGS.get(self._extended(verb, index, length)):
                yield clause.copy(verb="have", flags=clause.flags | {when}), index + length
                return
        if verb == "keep" or (verb == "end" and self.words[index] == "up"):
            start = index + (verb == "end")
            for inner, forms in self.verbs_at(start):
                if "ing" in forms:
                    yield from self.main_verb(inner, start + 1, clause.copy())
        if self._states_intent(verb, index, clause):
            intending = clause.copy(intent=INTENTS[verb], flags=clause.flags - {"ongoing", "passive"})
            yield from self.infinitive(self.adverbs(index + 1, intending), intending)
        verb, index = self.particle(verb, index, transitive=bool(clause.objects))
        if verbs.classes().get(verb) or verb in _phrasal_stems():
            yield clause.copy(verb=verb), index

    def _extended(self, verb: str, index: int, length: int) -> str:
        return " ".join([verb, *self.words[index : index + length]])

    def _states_intent(self, verb: str, index: int, clause: Clause) -> bool:
        """Whether this is "plans to" or "is going to", and not "goes to" or "is needed to"."""
        if verb not in INTENTS or self.words[index] != "to":
            return False
        if clause.intent or self.listed(index, ADVERBS):
            return False
        if verb == "go":
            return "ongoing" in clause.flags
        return verb != "need" or "passive" not in clause.flags

    def particle(self, verb: str, index: int, transitive: bool, after_object: bool = False) -> tuple[str, int]:
        """The verb with a particle that stands here, where that is not a preposition with its own object."""
        if verb not in _phrasal_stems() or (self.words[index] in ("in", "to") and self.listed(index, ADVERBS)):
            return verb, index
        for length in PARTICLE_LENGTHS:
            phrasal = self._extended(verb, index, length)
            classes = verbs.classes().get(phrasal)
            if classes and not (transitive and classes <= {"arrive", "leave", "stay"}):
                return self._phrasal(verb, phrasal, index, index + length, transitive, after_object) or (verb, index)
        return verb, index

    def _phrasal(
        self, verb: str, phrasal: str, index: int, end: int, transitive: bool, after_object: bool
    ) -> tuple[str, int] | None:
        """The phrasal verb and where its complements start, which is at the particle in "gets off the bus"."""
        last, found = self.words[end - 1], self.phrase(end)
        if self.words[end] == "of" and last in ("out", "off"):
            return None if after_object else (phrasal, index)
        if found is None:
            return phrasal, end
        following = found[0]
        if last == "in" and (transitive or following.dimension == "time"):
            return None
        if last not in PREPOSITIONS or says_when(following):
            return phrasal, end
        if after_object:
            return None
        if following.amount in ("number", "some", "rest", "all", "times"):
            return phrasal, end
        if not verbs.classes()[phrasal] & {"arrive", "leave"}:
            return None if last in ("in", "on", "to") else (phrasal, end)
        stays = "stay" in verbs.classes().get(verb, ()) and last in ("in", "on", "over", "up", "down")
        return None if stays else (phrasal, index)


@cache
def _phrasal_stems() -> frozenset[str]:
    """All that a particle can follow: "run" and "run out", for "run out of"."""
    return frozenset(verb[:at] for verb in verbs.classes() for at, letter in enumerate(verb) if letter == " ")


def says_when(phrase: Phrase) -> bool:
    """Whether the phrase is a time that needs no preposition: "today", "last week", "the next day"."""
    if phrase.head in DAYS:
        return True
    if phrase.amount or phrase.head not in nouns.listed("time"):
        return False
    if phrase.determiner == "the":
        return any(word in ORDINALS or word in ("following", "past") for word in phrase.modifiers[:1])
    return phrase.determiner in ("this", "that", "last", "next")


def _agrees(forms: frozenset[str], subject: Phrase | None) -> bool:
    """Whether a verb in the present tense can go with this subject."""
    if subject is None or subject.of:
        return bool(forms & {"third", "base"})
    if subject.plural:
        surely_plural = not subject.unit and subject.amount in ("", "number")
        return "base" in forms or ("third" in forms and not surely_plural)
    surely_singular = subject.amount in ("", "one", "each") and not nouns.is_invariant(subject.head)
    return "third" in forms or ("base" in forms and not surely_singular)
