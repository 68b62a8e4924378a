"""Parsing questions: "How many pears does Ana have?", "What is the area?", "Find the total cost."."""

from collections.abc import Iterator

from mwpgen.checker.grammar.subjects import SubjectParser
from mwpgen.checker.grammar.syntax import Clause, ParsedClause, ParsedPhrase, Phrase
from mwpgen.checker.words.vocabulary import ASPECTS, AUXILIARIES, BE, MODALS


class QuestionParser(SubjectParser):
    """Reads a question. The phrase that it asks for is the clause's `asked`, and its subject or an object too."""

    def question(self, index: int, front: Clause) -> Iterator[ParsedClause] | None:
        """Each reading of the question here, or None if the words open no question."""
        word, second = self.words[index], self.words[index + 1]
        if word in ("how", "what", "find"):
            return self._question(index, front)
        if (word == "by" and second in ("how", "what")) or self.sees(index, "for how many"):
            return self._question(index + 1, front)
        if word in ("after", "in") and self.sees(index + 1, "how many"):
            return self._question(index + 1, front.copy(flags=front.flags | {"when"}))
        return None

    def _question(self, index: int, front: Clause) -> Iterator[ParsedClause]:
        word, second = self.words[index], self.words[index + 1]
        if self.sees(index, "find how"):
            for asked, end in self._asked_phrases(index + 1):
                yield from self._indirect(end, front.copy(asked=asked), asked)
        elif word == "find":
            yield from self._what("is", index + 1, front)
        elif word == "what" and (second in AUXILIARIES or second == "'s"):
            yield from self._what("is" if second == "'s" else second, index + 2, front)
        else:
            if self.sees(index, "how big is each") and (group := self.phrase(index + 3)):
                asked = Phrase("ask", plural=True)
                yield front.copy(verb="be", subject=asked, asked=asked, phrases=[("in", group[0])]), group[1]
            for asked, end in self._asked_phrases(index):
                yield from self._how(end, front.copy(asked=asked), asked)

    def _indirect(self, index: int, clause: Clause, asked: Phrase) -> Iterator[ParsedClause]:
        """Read what follows "Find how many pears", where the subject comes before its verb."""
        for subject, end in self.phrases(index):
            if subject.is_name or subject.pronoun:
                yield from self.predicates(end, clause.copy(subject=subject, objects=[asked]))
        yield from self.predicates(index, clause.copy(subject=asked))

    def _what(self, auxiliary: str, index: int, front: Clause) -> Iterator[ParsedClause]:
        """Read what follows "What is" or "Find". The thing named is the subject."""
        asked = Phrase("ask", aspect="what")
        for subject, end in self.phrases(index, auxiliary not in BE):
            clause = front.copy(subject=subject, objects=[asked], asked=asked)
            yield from self.finished(self.after_auxiliary(auxiliary, end, clause))

    def _asked_phrases(self, index: int) -> list[ParsedPhrase]:
        """Each reading of "how far" or "how many red pens"."""
        if self.words[index] == "how" and self.words[index + 1] in (*ASPECTS, "far", "fast", "heavy"):
            return [(Phrase("ask", aspect=self.words[index + 1]), index + 2)]
        options = [(phrase.copy(), end) for phrase, end in self.phrases(index) if phrase.amount == "ask"]
        both = self._both_kinds(index)
        return [both, *options] if both else options

    def _both_kinds(self, index: int) -> ParsedPhrase | None:
        """Read "how many pears and plums"."""
        first, after = self.phrase(index) or (Phrase(), index)
        if first.amount == "ask" and first.head and self.words[after] == "and":
            for second, end in self.phrases(after + 1):
                if second.plural and not second.amount:
                    return Phrase("ask", members=(first, second), plural=True), end
        return None

    def _how(self, index: int, clause: Clause, asked: Phrase) -> Iterator[ParsedClause]:
        """Read what follows "how many pears", where "than plums", "per day" or "in the box" may come first."""
        word = self.words[index]
        if word == ("as" if asked.aspect == "times" else "than") and (others := self.phrases(index + 1)):
            for other, after in others:
                yield from self._after_asked(after, clause.copy(than=Clause(objects=[other])), asked)
            return
        yield from self._after_asked(index, clause, asked)
        if word == "per" and (per := self.per(index, clause)):
            yield from self._after_asked(per[1], clause.with_phrase("per", per[0]), asked)
        for longer, after in self.post_modifiers(index, clause):
            yield from self._after_asked(after, longer, asked)

    def _after_asked(self, index: int, clause: Clause, asked: Phrase) -> Iterator[ParsedClause]:
        clause = clause.copy()
        if self.words[index] != "left" or self.words[index + 1] in AUXILIARIES:
            index = self.adverbs(index, clause)
        if index == self.end and clause.flags == {"total"} and not (clause.phrases or asked.direction):
            # "How many in all?" asks how many that is.
            yield clause.copy(verb="be", subject=Phrase(pronoun="that"), objects=[asked]), index
        if self.words[index] in AUXILIARIES:
            yield from self.finished(self._inverted(self.words[index], index + 1, clause, asked))
        yield from self.predicates(index, clause.copy(subject=asked))

    def _inverted(self, auxiliary: str, index: int, clause: Clause, asked: Phrase) -> Iterator[ParsedClause]:
        """The verb groups with their subject after the auxiliary: "does Ana have", "will there be"."""
        if self.words[index] == "there" and auxiliary in MODALS:
            yield from self.after_auxiliary(auxiliary, index + 1, clause.copy(verb="exist", subject=asked))
        for subject, end, longer in self.subjects(index, clause):
            # In "How many are girls?" the noun says what they are.
            describes = auxiliary in BE and _is_bare(subject) and self.words[end] in ("", ",")
            if _can_invert(subject) and not describes:
                yield from self.after_auxiliary(auxiliary, end, longer.copy(subject=subject, objects=[asked]))


def _can_invert(subject: Phrase) -> bool:
    """Whether this can be the subject of "How many ... does X have?", and is not the verb of "... are eating"."""
    return not _is_bare(subject) or (subject.plural and not subject.label.split()[0].endswith(("ing", "ed")))


def _is_bare(phrase: Phrase) -> bool:
    return not any((phrase.amount, phrase.is_definite, phrase.is_name, phrase.members))
