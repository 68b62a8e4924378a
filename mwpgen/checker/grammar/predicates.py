"""Parsing what follows a verb: its objects and the words and phrases after them."""

from mwpgen.checker.grammar.adverbials import MAX_DEPTH, AdverbialParser, can_be_object
from mwpgen.checker.grammar.cursor import verb_forms
from mwpgen.checker.grammar.syntax import Clause, ParsedClause, ParsedPhrase, Phrase
from mwpgen.checker.words.question_words import WHEREABOUTS
from mwpgen.checker.words.vocabulary import ADVERBS, SPOILED, word_list

BEFORE_OFF = word_list("before_off")
DISCOUNTED = word_list("discounted")
WITH_RECIPIENT = frozenset({"give", "sell", "pay", "cost", "take", "buy", "make", "gather", "receive"})


class PredicateParser(AdverbialParser):
    """Reads complements into a clause. Each reader returns the index after its complement, or None."""

    def complements(self, index: int, clause: Clause) -> int:
        while index < self.end and (after := self._complement(index, clause)):
            index = after
        return index

    def _complement(self, index: int, clause: Clause) -> int | None:
        word = self.words[index]
        if word == "then" and self.words[index + 1] not in ("", ","):
            return None
        if after := self._interval(index, clause) or self._adverb_or_particle(index, clause):
            return after
        if word == "than" or (word == "as" and self._awaits_as(index, clause)):
            return self.comparison(index + 1, clause)
        if after := self._off(index, clause) or self._lone_word(index, clause) or self._adverbial(index, clause):
            return after
        return self._afterthought(index + 1, clause) if word == "," else self._object(index, clause)

    def _interval(self, index: int, clause: Clause) -> int | None:
        """Read "every 5 minutes" as "in 5 minutes"."""
        found = self.phrase(index + 1) if self.sees(index, "every #") else None
        if found is None or not found[0].unit:
            return None
        clause.phrases.append(("in", found[0]))
        return found[1]

    def _adverb_or_particle(self, index: int, clause: Clause) -> int | None:
        """Read "in all", the "up" of "saves up 5", or the "away" of "gives 3 away"."""
        if self.sees(index, "up #") and not clause.objects and clause.classes & {"gather", "make", "do"}:
            return index + 1
        after = self.adverbs(index, clause)
        if after == index and clause.objects and " " not in clause.verb:
            verb, after = self.particle(clause.verb, index, transitive=True, after_object=True)
            clause.verb = verb
        return after if after > index else None

    def _awaits_as(self, index: int, clause: Clause) -> bool:
        """Whether "as" here opens the other side of a comparison."""
        if clause.link == "ing" and self.words[index + 1].endswith("ing"):
            return True
        return any(phrase.amount in ("times", "ask") for phrase in clause.within())

    def _off(self, index: int, clause: Clause) -> int | None:
        """Finish "$5" with "off" or "off the price"."""
        if self.words[index] != "off" or self.words[index - 1] not in BEFORE_OFF:
            return None
        names_price = self.words[index + 1] == "the" and self.words[index + 2] in DISCOUNTED
        if not names_price and self.phrase(index + 1):
            return None
        clause.flags.add("off")
        return index + (3 if names_price else 1)

    def _lone_word(self, index: int, clause: Clause) -> int | None:
        """Read a preposition with no object: "plays outside", "had before", "cuts it up"."""
        asks_for_start = clause.asked is not None or clause.verb == "have"
        if self.words[index] == "before" and self.words[index + 1] in ("", ",", "how") and asks_for_start:
            clause.flags.add("start")
            return index + 1
        if not self._says_nothing(index, clause):
            return None
        clause.flags |= {self.words[index]} & WHEREABOUTS
        return index + 1

    def _says_nothing(self, index: int, clause: Clause) -> bool:
        word, after = self.words[index], self.words[index + 1]
        if word in ("inside", "outside", "there"):
            return after in ("", ",", "and", "for") and clause.verb not in ("be", "exist")
        if word not in ("up", "on", "in"):
            return False
        if after not in ("", ",", "and", "but") and not self.listed(index + 1, ADVERBS):
            return False
        completes_verb = word == "up" and bool(clause.objects) and not clause.classes & {"give", "pay"}
        return completes_verb or clause.link == "to"

    def _adverbial(self, index: int, clause: Clause) -> int | None:
        """Read a rate, a lone "each", an adjunct or a prepositional phrase."""
        if found := self.per(index, clause):
            clause.phrases.append(("per", found[0]))
            return found[1]
        if self.words[index] == "each" and not self._opens_noun_phrase(index + 1):
            clause.flags.add("each")
            return index + 1
        after = self.adjunct(index, clause)
        after = after if after > index else self.prepositional(index, clause)
        return after if after > index else None

    def _opens_noun_phrase(self, index: int) -> bool:
        """Whether the word after "each" belongs with it: "each *box*", but not "$2 each *last* week"."""
        word = self.words[index]
        if word == "of":
            return True
        is_adverb = self.listed(index, ADVERBS) or (word.endswith("ing") and verb_forms(word))
        return self.tokens[index].open and not is_adverb and word != "last"

    def _afterthought(self, index: int, clause: Clause) -> int | None:
        """After a comma: ", with 4 in each", ", 4 in each box", ", each with 4", ", for 3 days", ", too"."""
        word = self.words[index]
        if clause.asked and word == "in" and index + 2 == self.end:
            return index
        if self.sees(index, "each with") and (found := self.phrase(index + 2)):
            clause.phrases += [("with", found[0]), ("per", Phrase("each"))]
            return found[1]
        if word == "with" or (word in ("too", "as") and self.adverbs(index, Clause()) > index):
            return index
        if word in ("for", "at") and (last := self.phrase(index + 1)) and last[1] == self.end:
            is_place = word == "at" and last[0].is_definite and not last[0].amount
            return index if is_place or (word, last[0].dimension) == ("for", "time") else None
        found = self.phrase(index)
        if found and found[0].amount == "number" and self._is_in_each(found[1]):
            clause.phrases.append(("with", found[0]))
            return found[1]
        return None

    def _is_in_each(self, index: int) -> bool:
        return self.words[index] in ("in", "on", "to", "for") and self.words[index + 1] == "each"

    def _object(self, index: int, clause: Clause) -> int | None:
        word = self.words[index]
        if clause.verb == "be" and word in SPOILED:
            clause.objects.append(Phrase(head=word, label=word))
            return index + 1
        found = self.coordinated(index)
        if found and word == "her" and self._her_is_recipient(found, clause):
            found = Phrase(pronoun="her", label="her"), index + 1
        return found[1] if found and can_be_object(found[0]) and _attach_object(found[0], clause) else None

    def _her_is_recipient(self, found: ParsedPhrase, clause: Clause) -> bool:
        """Whether "gives her 3 pears" gives them to her, as "gives her 3 pears to Bo" does not."""
        phrase, end = found
        if phrase.amount != "number" or _own_objects(clause):
            return False
        if clause.classes.isdisjoint(WITH_RECIPIENT):
            return bool(clause.classes & {"put", "share"}) and not self.words[end]
        goes_to = self.words[end] == "to" and not self.verbs_at(end + 1)
        return not goes_to and self.words[end] != "away" and clause.verb != "give away"

    def relative(self, index: int) -> ParsedClause | None:
        if self.depth >= MAX_DEPTH:
            return None
        for subject, start in [(None, index), *self.phrases(index)]:
            if subject is None or subject.is_definite or subject.is_name:
                for clause, after in self.verb_groups(start, Clause(subject=subject)):
                    return clause, self._second_measure(self.inner_complements(after, clause), clause)
        return None

    def _second_measure(self, index: int, clause: Clause) -> int:
        """Finish "that is 5 feet long" with "and 3 feet wide"."""
        first = clause.last_object
        second = self.phrase(index + 1) if self.words[index] == "and" and first and first.aspect else None
        if second is None or not second[0].aspect:
            return index
        clause.objects.append(second[0])
        return second[1]


def _own_objects(clause: Clause) -> list[Phrase]:
    """The objects that stand after the verb, as the asked phrase does not."""
    return [phrase for phrase in clause.objects if phrase is not clause.asked]


def _attach_object(phrase: Phrase, clause: Clause) -> bool:
    """Give the clause a phrase with no preposition, if it has a place for one."""
    own = _own_objects(clause)
    if phrase.amount == "number" and clause.classes and clause.classes <= {"arrive", "leave"}:
        return False
    counts_occasions = phrase.head == "time" and phrase.amount in ("number", "each")
    if counts_occasions and (own or clause.phrases):
        clause.phrases.append(("per" if phrase.amount == "each" else "for", phrase))
        return True
    follows_them = bool(own) and own[-1].pronoun == "them"
    if follows_them and phrase.amount == "all" and not phrase.of:
        return True
    if not _has_room(clause, own, phrase):
        return False
    clause.objects.append(phrase)
    return True


def _has_room(clause: Clause, own: list[Phrase], phrase: Phrase) -> bool:
    """Whether the phrase can be one more object."""
    if len(own) >= (1 if clause.verb in ("be", "exist", "have") else 2):
        return False
    if own and own[0].amount == "number" and not phrase.is_counted:
        return False
    if not clause.phrases or clause.verb == "exist":
        return True
    return not own and clause.phrases[-1][0] != "per"
