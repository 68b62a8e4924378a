"""Parsing what says where, when, why and compared with what: "in the box", "per hour", "to buy a hat", "than Bo"."""

from abc import abstractmethod

from mwpgen.checker.grammar.syntax import Clause, ParsedClause, ParsedPhrase, Phrase
from mwpgen.checker.grammar.verb_groups import VerbParser, says_when
from mwpgen.checker.words.vocabulary import ADVERBS, BE, DO, PREPOSITIONS, word_list
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

SUBJECT_PRONOUNS = word_list("subject_pronouns")
STRANDED_PREPOSITIONS = word_list("stranded_prepositions")
GERUND_PREPOSITIONS = word_list("gerund_prepositions")
PLAIN_PARTICIPLES = word_list("plain_participles")
VERBLIKE_PLACES = word_list("verblike_places")
MAX_DEPTH = 3


class AdverbialParser(VerbParser):
    """Reads adverbials into a clause. A method that returns an index returns its own where there is none."""

    depth = 0  # how many clauses enclose the one being read

    @abstractmethod
    def complements(self, index: int, clause: Clause) -> int:
        """Read everything after the verb into `clause`, and return where that ends."""

    def inner_complements(self, index: int, clause: Clause) -> int:
        """The same, for a clause inside another."""
        self.depth += 1
        end = self.complements(index, clause)
        self.depth -= 1
        return end

    def per(self, index: int, clause: Clause) -> ParsedPhrase | None:
        """Read "per hour", "every day" or, after an amount, "a day"."""
        word, noun = self.words[index], self.words[index + 1]
        if word in ("daily", "weekly"):
            return Phrase("each", unit=find_unit("day" if word == "daily" else "week"), label=word), index + 1
        unit = find_unit(noun)
        is_period = unit is not None or noun in nouns.listed("time")
        if not _means_per(word, is_period, clause):
            return None
        if is_period and self.words[index + 2] != "of":
            return Phrase("each", unit=unit, head="" if unit else noun, label=noun), index + 2
        return next(self.nominal(Phrase("each"), index + 1, False), None)

    def prepositional(self, index: int, clause: Clause) -> int:
        """Read one prepositional phrase, or a time that needs no preposition."""
        if not clause.verb and (end := self._opening_of(index, clause)) > index:
            return end
        found = self.listed(index, PREPOSITIONS)
        if found is None:
            return self._bare_time(index, clause)
        word, start = ("for every", index + 2) if self.sees(index, "for every #") else found
        if (parsed := self.coordinated(start)) and can_be_object(parsed[0]):
            clause.phrases.append((word, parsed[0]))
            return parsed[1]
        is_stranded = clause.asked and start == self.end and word in STRANDED_PREPOSITIONS
        return start if is_stranded else index

    def _opening_of(self, index: int, clause: Clause) -> int:
        """Read "Of these" or "Of the 20 pupils"."""
        if self.words[index] == "of" and self.words[index + 1] in ("these", "those", "them"):
            return index + 2
        if self.sees(index, "of the #") and (whole := self.phrase(index + 1)):
            clause.phrases.append(("of", whole[0]))
            return whole[1]
        return index

    def _bare_time(self, index: int, clause: Clause) -> int:
        if (time := self.phrase(index)) and says_when(time[0]):
            clause.phrases.append(("during", time[0]))
            return time[1]
        return index

    def coordinated(self, index: int) -> ParsedPhrase | None:
        """A phrase, or several without numbers: "Ana and Bo", "the hat, the scarf and the coat"."""
        first = self.phrase(index)
        if first is None or first[0].amount not in ("", "all"):
            return first
        members, end = [first[0]], first[1]
        while self.words[end] in (",", "and"):
            is_last = "and" in self.words[end : end + 2]
            member = self._member(end + 1 + self.sees(end, ", and"))
            if member is None:
                break
            members.append(member[0])
            end = member[1]
            if is_last:
                return Phrase(members=tuple(members), plural=True), end
        return first

    def _member(self, index: int) -> ParsedPhrase | None:
        found = self.phrase(index)
        if found is None or found[0].amount or found[0].pronoun:
            return None
        return None if self._starts_clause(index) else found

    def _starts_clause(self, index: int) -> bool:
        subjects = [(None, index), *self.phrases(index)]
        has_verb = any(next(self.verb_groups(end, Clause(subject=subject)), None) for subject, end in subjects)
        return has_verb and self.words[index + 1] not in ("", "in", "altogether")

    def adjunct(self, index: int, clause: Clause) -> int:
        """Read "to buy a hat", "washing cars" or "packed into 4 boxes"."""
        if self.depth >= MAX_DEPTH:
            return index
        options = self._purposes(index, clause) if self.words[index] == "to" else self._participles(index, clause)
        if not options:
            return index
        inner, start = options[0]
        end = self.inner_complements(start, inner)
        if inner.link == "ed" and inner.objects:
            return index
        clause.flags |= inner.flags & {"total", "now", "left", "over", "rate", "average"}
        clause.than, inner.than = clause.than or inner.than, None
        clause.adjuncts.append(inner)
        return end

    def _purposes(self, index: int, clause: Clause) -> list[ParsedClause]:
        """The verbs that can follow "to" here. "To work" and "to Mark" name no verb."""
        is_place = self.words[index + 1] in VERBLIKE_PLACES and not self.tokens[index + 2].open
        if is_place or self.tokens[index + 1].capital or self.listed(index, ADVERBS):
            return []
        return list(self.infinitive(index + 1, Clause(tense=clause.tense, link="to", asked=clause.asked)))

    def _participles(self, index: int, clause: Clause) -> list[ParsedClause]:
        """The verbs in -ing or -ed that can start here, with any preposition as their link."""
        preposition = self.words[index] if self.words[index] in GERUND_PREPOSITIONS else ""
        if not (preposition or clause.verb):
            return []
        start = index + bool(preposition)
        options: list[ParsedClause] = []
        for verb, forms in self.verbs_at(start):
            if link := _participle_link(verb, forms, preposition, clause):
                options += self.main_verb(verb, start + 1, Clause(tense=clause.tense, link=link, asked=clause.asked))
        return options

    def comparison(self, index: int, clause: Clause) -> int | None:
        """Read what follows "than": "Bo does", "on Monday", "give away", "before". None if it cannot be read."""
        if clause.than:
            return None
        other = clause.than = Clause()
        if self._is_lone_before(index) or self._compares_activities(index, clause):
            return self._rest_of_comparison(index, other)
        if end := self._other_clause(index, other) or self._other_verb(index, clause, other):
            return self._rest_of_comparison(end, other)
        found = self.phrase(index + (self.words[index] in DO or self.words[index] in BE))
        if found and not says_when(found[0]):
            other.objects.append(found[0])
            return self._rest_of_comparison(found[1], other) if found[0].is_definite else found[1]
        end = self._rest_of_comparison(index, other)
        return end if end > index else None

    def _is_lone_before(self, index: int) -> bool:
        return self.words[index] == "before" and not self.phrase(index + 1)

    def _compares_activities(self, index: int, clause: Clause) -> bool:
        """As in "longer reading than *playing*"."""
        return self.words[index].endswith("ing") and any(part.link == "ing" for part in (clause, *clause.adjuncts))

    def _other_clause(self, index: int, other: Clause) -> int | None:
        """Read "Bo does", "she ate" or "there were"."""
        start = index + (self.words[index] == "there")
        if self.words[start] in BE and not self.phrase(start + 1):
            found, end = next(self.after_be(start + 1, Clause(tense=BE[self.words[start]])))
            other.verb, other.flags = found.verb, found.flags
            return end
        for subject, start in self.phrases(index):
            if not (subject.is_name or subject.is_definite):
                continue
            if self.words[start] in DO or self.words[start] in BE:
                other.subject = subject
                return start + 1
            for found, end in self.verb_groups(start, Clause(subject=subject, objects=[Phrase()])):
                other.subject, other.verb, other.flags, other.tense = subject, found.verb, found.flags, found.tense
                return end
        return None

    def _other_verb(self, index: int, clause: Clause, other: Clause) -> int | None:
        """Read "lose" or "went home". After "how much flour", a word such as "water" is a noun."""
        asked = clause.asked
        if asked is None or nouns.is_invariant(self.words[index]):
            return None
        if asked.aspect == "much" and (asked.head or asked.of):
            return None
        for verb, forms in self.verbs_at(index):
            if not forms & {"base", "past", "participle"}:
                continue
            for found, end in self.main_verb(verb, index + 1, Clause()):
                if not self.tokens[end].open or self.listed(end, ADVERBS):
                    other.verb = found.verb
                    return end
        return None

    def _rest_of_comparison(self, index: int, other: Clause) -> int:
        # The other side may have no verb, and an adjunct needs a verb and an object to hang on.
        host = Clause("do", objects=[Phrase()], adjuncts=other.adjuncts)
        while not self._is_lone_before(index):
            end = self.adverbs(index, other)
            end = end if end > index else self.adjunct(index, host)
            end = end if end > index else self.prepositional(index, other)
            if end == index:
                return end
            index = end
        other.flags.add("start")
        return index + 1


def can_be_object(phrase: Phrase) -> bool:
    return phrase.amount != "ask" and phrase.pronoun not in SUBJECT_PRONOUNS


def _means_per(word: str, is_period: bool, clause: Clause) -> bool:
    """Whether the word makes a rate. "A" does in "5 miles a day" and "$2 a bag"."""
    if word not in ("a", "an"):
        return word == "per" or (word in ("each", "every") and is_period)
    phrases = list(clause.within())
    if any(phrase.amount == "number" for phrase in phrases):
        return is_period or any(phrase.dimension == "money" for phrase in phrases)
    return is_period and clause.asked is not None and any(phrase.is_counted for phrase in phrases)


def _participle_link(verb: str, forms: frozenset[str], preposition: str, clause: Clause) -> str:
    """How a verb in these forms hangs on the clause: by "ed", "ing" or the preposition; "" if it cannot."""
    if preposition:
        return preposition if "ing" in forms else ""
    if "participle" in forms and (clause.objects or clause.verb == "exist"):
        return "ed" if "base" not in forms or verb in PLAIN_PARTICIPLES else ""
    return "ing" if "ing" in forms and (clause.objects or clause.phrases) else ""
