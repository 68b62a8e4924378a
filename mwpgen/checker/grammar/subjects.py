"""Parsing what stands before a verb, and joining it to the verb and its complements."""

from collections.abc import Iterator

from mwpgen.checker.grammar.predicates import PredicateParser
from mwpgen.checker.grammar.syntax import Clause, ParsedClause, ParsedPhrase, Phrase
from mwpgen.checker.words.vocabulary import AUXILIARIES, PREPOSITIONS, word_list
from mwpgen.language import nouns

SUBJECT_PREPOSITIONS = word_list("subject_prepositions")
MAX_JOINED = 6


class SubjectParser(PredicateParser):
    """Reads opening phrases and subjects."""

    reached = 0  # the furthest index that any reading has come to

    def fronts(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """The clause with the adverbs and phrases that open it, fewest first."""
        clause = clause.copy()
        is_once = index == 0 and self.words[0] == "one" and self.words[2] != ","  # "One day Ana ..."
        index = 2 if is_once else self.adverbs(index, clause)
        index += self.words[index] == "," and index > 0
        if (after := self.adverbs(index, clause)) > index:
            yield from self.fronts(after, clause)
            return
        yield clause, index
        if self.words[index] in ("to", "after", "while"):
            yield from self._front_adjunct(index, clause.copy())
        yield from self._front_phrase(index, clause)

    def _front_adjunct(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """Read "After eating 3,"."""
        end = self.adjunct(index, clause)
        if end > index and self.words[end] in (",", "he", "she", "they"):
            yield from self.fronts(end, clause)

    def _front_phrase(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """Read "Each day" or "On Monday"."""
        longer = clause.copy()
        if self.words[index] in ("each", "every") and (found := self.per(index, longer)):
            yield from self.fronts(found[1], longer.with_phrase("per", found[0]))
        elif (end := self.prepositional(index, longer)) > index:
            yield from self.fronts(end, longer)
            # With no comma, the phrase may have run on into the subject: "For Halloween Ana got ...".
            if self.words[end] != "," and (preposition := self.listed(index, PREPOSITIONS)):
                for phrase, shorter in self.phrases(preposition[1]):
                    if shorter < end and self.tokens[shorter].capital:
                        yield clause.with_phrase(preposition[0], phrase), shorter

    def subjects(self, index: int, clause: Clause) -> Iterator[tuple[Phrase, int, Clause]]:
        """Each subject that starts here, with any phrases after it: "the ducks in the pond"."""
        subjects = [(subject, end) for subject, end in self._joined(index, 0) if self._fits_number(subject, end)]
        for subject, end in subjects:
            yield subject, end, clause
            # "Her brother, Bo, has ..."
            named = self.phrase(end + 1) if self.words[end] == "," and subject.owner else None
            if named and named[0].is_name and self.words[named[1]] == ",":
                yield named[0], named[1] + 1, clause
        for subject, end in subjects:
            yield from ((subject, after, longer) for longer, after in self.post_modifiers(end, clause))

    def _fits_number(self, subject: Phrase, end: int) -> bool:
        """Whether the noun fits its number, so that "2 board games" is not read as 2 that board games."""
        if subject.amount == "one":
            return not subject.plural
        if subject.amount not in ("number", "some"):
            return True
        if subject.unit or subject.of or subject.is_fraction:
            return True
        if not subject.head:
            return not self.tokens[end + 1].open or self.words[end] in AUXILIARIES or self.words[end + 1] == "home"
        has_no_plural = nouns.is_invariant(subject.head) or subject.head in nouns.listed("mass")
        return subject.plural or subject.count == 1 or has_no_plural

    def post_modifiers(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """The clause with a phrase that stands between the subject and the verb."""
        if self.words[index] in SUBJECT_PREPOSITIONS:
            for place, end in self.phrases(index + 1):
                if any((place.head, place.unit, place.of, place.pronoun)):
                    yield clause.with_phrase(self.words[index], place), end

    def _joined(self, index: int, depth: int) -> Iterator[ParsedPhrase]:
        """Read "Ana, Bo and Cy", or only the first of them."""
        for first, end in self.phrases(index):
            joiner = 2 if self.sees(end, ", and") else int(self.words[end] in ("and", ","))
            if joiner and depth < MAX_JOINED:
                for rest, after in self._joined(end + joiner, depth + 1):
                    if rest.members or self.words[end + joiner - 1] == "and":
                        yield Phrase(members=(first, *(rest.members or (rest,))), plural=True), after
            yield first, end

    def predicates(self, index: int, clause: Clause) -> Iterator[ParsedClause]:
        """Each reading of the verb here, with its complements."""
        return self.finished(self.verb_groups(index, clause))

    def finished(self, verb_groups: Iterator[ParsedClause]) -> Iterator[ParsedClause]:
        """Each of these verb groups, with its complements."""
        return ((clause, self.finish(after, clause)) for clause, after in verb_groups)

    def finish(self, index: int, clause: Clause) -> int:
        """Read the complements. Phrases that opened the clause go last, so that the rest keep their order."""
        opening, clause.phrases = clause.phrases, []
        end = self.complements(index, clause)
        clause.phrases += opening
        clause.opening = len(opening)
        self.reached = max(self.reached, end)
        return end
