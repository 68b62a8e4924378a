"""Parsing what follows a subject: the verb, its objects and the phrases after them."""

from collections.abc import Iterator

from mwpgen.checker.noun_phrases import Parsed, PhraseParser
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.vocabulary import ADVERBS, BE, DAYS, DO, HAVE, MODALS, ORDINALS, PREPOSITIONS, SPOILED
from mwpgen.language import nouns, verbs
from mwpgen.language.units import find_unit

INTENTS = {"need": "need", "have": "have", "want": "want", "like": "want", "hope": "want", "plan": "plan"} | {
    "decide": "decide",
    "go": "plan",
    "try": "want",
}
# After these, a verb in -ing is the real verb: "ends up selling".
ASPECTUAL = ("end up", "ended up", "ends up")
ENDINGS = {"end up with": "now", "end with": "now", "start with": "start", "begin with": "start", "open with": "start"}
ENDINGS |= {"start out with": "start", "start off with": "start", "finish with": "now", "start the day with": "start"}
SUBJECTS = ("he", "she", "they", "we", "i")
MAX_DEPTH = 3


class PredicateParser(PhraseParser):
    depth = 0

    def adverbs(self, index: int, clause: Clause, floating: bool = False) -> int:
        """Read adverbs into the clause's flags. Before a verb, "each" and "both" may float among them."""
        while True:
            found = self.listed(index, ADVERBS)
            if found and not self._is_really_something_else(found[0], index, found[1], floating):
                clause.flags.add(found[0])
                index = found[1]
            elif floating and self.words[index] in ("each", "not") and self.words[index + 1] != "of":
                clause.flags.add(self.words[index])
                index += 1
            else:
                return index

    def _is_really_something_else(self, flag: str, index: int, end: int, before_verb: bool) -> bool:
        word, after = self.words[index], self.tokens[end]
        if word == "left":
            return before_verb
        if self.words[end - 1] == "all" and (
            after.word in ("the", "his", "her", "their", "#")
            or (after.open
            and after.word != "last"
            and after.word not in verbs.forms())
        ):
            return True
        if after.word == "of" or (word == "to" and self.words[end - 1] != "with" and after.word not in ("", ",")):
            return True
        return word in ("home", "online", "total", "remaining", "leftover", "behind") and (
            (after.open and after.word not in ("last", *verbs.forms())) or (word == "behind" and after.word == "the")
        )

    def verb_groups(self, index: int, clause: Clause) -> Iterator[tuple[Clause, int]]:
        """Each reading of the finite verb here, with its auxiliaries."""
        clause = clause.copy()
        index = self.adverbs(index, clause, floating=True)
        word = self.words[index]
        if word in MODALS or word in BE or word in DO or word in HAVE:
            yield from self.after_auxiliary(word, index + 1, clause)
        if word in BE or (word in DO and not self.tokens[index + 1].number):
            return
        subject = clause.subject
        for verb, forms in self._verbs(index):
            if "past" in forms:
                yield from self._main(verb, index + 1, clause.copy(tense="past"))
            elif ("third" in forms and not _is_plural(subject)) or ("base" in forms and not _is_singular(subject)):
                yield from self._main(verb, index + 1, clause.copy(tense="present"))

    def after_auxiliary(self, auxiliary: str, index: int, clause: Clause) -> Iterator[tuple[Clause, int]]:
        """The rest of a verb group. In a question the subject stands between the auxiliary and `index`."""
        clause = clause.copy()
        if auxiliary in MODALS:
            clause.modal, clause.tense = auxiliary, "future"
        else:
            clause.tense = (BE | DO | HAVE)[auxiliary]
        if auxiliary in BE:
            yield from self._after_be(index, clause)
            return
        index = self.adverbs(index, clause, floating=True)
        if auxiliary not in HAVE:
            yield from self.infinitive(index, clause)
            return
        clause.flags.add("perfect")
        if self.words[index] == "been":
            yield from self._after_be(index + 1, clause)
        for verb, forms in self._verbs(index):
            if "participle" in forms and not (verb == "leave" and not (clause.subject and clause.subject.is_counted)):
                yield from self._main(verb, index + 1, clause.copy(tense="past"))

    def infinitive(self, index: int, clause: Clause) -> Iterator[tuple[Clause, int]]:
        if self.words[index] == "be":
            yield from self._after_be(index + 1, clause.copy())
        elif self.words[index] == "have" and self.words[index + 1] != "left":
            for verb, forms in self._verbs(index + 1):
                if "participle" in forms and "base" not in forms:
                    yield from self._main(verb, index + 2, clause.copy())
        for verb, forms in self._verbs(index):
            if "base" in forms:
                yield from self._main(verb, index + 1, clause.copy())

    def _after_be(self, index: int, clause: Clause) -> Iterator[tuple[Clause, int]]:
        plain = clause.copy(verb=clause.verb or "be")
        if self.words[index] == "there" and plain.verb == "be":
            plain.verb, index = "exist", index + 1
        after = self.adverbs(index, clause, floating=True)
        if self.words[after] == "there" and plain.verb == "be":
            plain.verb, plain.flags, index = "exist", clause.flags, after + 1
        if self.sees(after, "able to"):
            yield from self.infinitive(after + 2, clause.copy(modal="can"))
        if plain.verb == "be" and self.words[after] not in ("left", "remaining", *SPOILED):
            for verb, forms in self._verbs(after):
                if "ing" in forms or "participle" in forms:
                    voiced = clause.copy()
                    voiced.flags.add("ongoing" if "ing" in forms else "passive")
                    yield from self._main(verb, after + 1, voiced)
        if self.words[index] == "not":
            plain.flags.add("not")
            index += 1
        yield plain, index

    def _verbs(self, index: int) -> list[tuple[str, frozenset[str]]]:
        word = self.words[index]
        if word in ("end", "ends", "ended"):
            return [("end", frozenset({{"end": "base", "ends": "third", "ended": "past"}[word]}))]
        if self.tokens[index].capital and index:
            return []
        return list(verbs.forms().get(word, {}).items())

    def _main(self, verb: str, index: int, clause: Clause) -> Iterator[tuple[Clause, int]]:
        """The main verb, which may only lead to another: "wants to buy", "ended up selling"."""
        for length in (3, 2, 1):
            phrase = " ".join([verb, *self.words[index : index + length]])
            if phrase in ENDINGS:
                clause.flags.add(ENDINGS[phrase])
                yield clause.copy(verb="have"), index + length
                return
        if verb == "keep" or (verb == "end" and self.words[index] == "up"):
            start = index + (verb == "end")
            for inner, forms in self._verbs(start):
                if "ing" in forms:
                    yield from self._main(inner, start + 1, clause.copy())
        if verb in INTENTS and self.words[index] == "to" and not clause.intent and not self.listed(index, ADVERBS):
            is_motion = verb == "go" and "ongoing" not in clause.flags
            if not is_motion and not (verb == "need" and "passive" in clause.flags):
                intending = clause.copy(intent=INTENTS[verb])
                intending.flags -= {"ongoing", "passive"}
                yield from self.infinitive(self.adverbs(index + 1, intending), intending)
        particle, index = self._particle(verb, index, False, bool(clause.objects))
        clause = clause.copy(verb=particle)
        if clause.classes or any(other.startswith(particle + " ") for other in verbs.classes()):
            yield clause, index

    def _particle(self, verb: str, index: int, has_object: bool, transitive: bool) -> tuple[str, int]:
        """The verb with a particle that stands here, where that is not a preposition with its own object."""
        for length in (3, 2, 1):
            joined = " ".join([verb, *self.words[index : index + length]])
            kinds = verbs.classes().get(joined)
            if (
                not kinds
                or (transitive
                and kinds <= {"arrive", "leave", "stay"})
                or (self.listed(index, ADVERBS)
                and self.words[index] in ("in", "to"))
            ):
                continue
            end = index + length
            last, following = self.words[end - 1], self.phrase(end)
            if self.words[end] == "of" and not has_object and last in ("out", "off"):
                return joined, index
            if self.words[end] == "of" and last in ("out", "off"):
                break
            if (
                following
                and last == "in"
                and ((following[0].unit and following[0].unit.dimension == "time") or transitive)
            ):
                break
            if following and last in PREPOSITIONS and not _is_time(following[0]):
                counted = following[0].amount in ("number", "some", "rest", "all", "times")
                intransitive = verbs.classes()[joined] & {"arrive", "leave"}
                if has_object or (last in ("in", "on", "to") and not counted and not intransitive):
                    break
                if intransitive and not counted:
                    stays = "stay" in verbs.classes().get(verb, ()) and last in ("in", "on", "over", "up", "down")
                    return (verb, index) if stays else (joined, index)
            return joined, end
        return verb, index

    def complements(self, index: int, clause: Clause) -> int:
        """Read everything after the verb into `clause`, and return where that ends."""
        while index < self.end:
            after = self._complement(index, clause)
            if after is None:
                break
            index = after
        return index

    def _complement(self, index: int, clause: Clause) -> int | None:
        word = self.words[index]
        if word == "then" and self.words[index + 1] not in ("", ","):
            return None
        if word == "every" and self.words[index + 1] == "#" and (found := self.phrase(index + 1)) and found[0].unit:
            clause.phrases.append(("in", found[0]))
            return found[1]
        if (
            word == "up"
            and self.words[index + 1] == "#"
            and not clause.objects
            and clause.classes & {"gather", "make", "do"}
        ):
            return index + 1
        if (after := self.adverbs(index, clause)) > index:
            return after
        if clause.objects and " " not in clause.verb:
            verb, after = self._particle(clause.verb, index, True, True)
            if after > index:
                clause.verb = verb
                return after
        if word == "than" or (
            word == "as"
            and (
                (clause.link == "ing"
                and self.words[index + 1].endswith("ing"))
                or any(phrase.amount in ("times", "ask") for phrase in clause.within())
            )
        ):
            return self._than(index + 1, clause)
        if word == "off" and (
            self.words[index - 1] == "#" or self.words[index - 1] in ("$", "£", "€", "dollars", "cents")
        ):
            whole = self.words[index + 1] == "the" and self.words[index + 2] in ("total", "price", "bill")
            if whole or not self.phrase(index + 1):
                clause.flags.add("off")
                return index + (3 if whole else 1)
        if (
            word in ("inside", "outside", "there")
            and self.words[index + 1] in ("", ",", "and", "for")
            and clause.verb not in ("be", "exist")
        ):
            return index + 1
        if word == "before" and self.words[index + 1] in ("", ",", "how") and (clause.asked or clause.verb == "have"):
            clause.flags.add("start")
            return index + 1
        if word in ("up", "on", "in") and (
            self.words[index + 1] in ("", ",", "and", "but") or self.listed(index + 1, ADVERBS)
        ):
            if (word == "up" and clause.objects and not clause.classes & {"give", "pay"}) or clause.link == "to":
                return index + 1
        if found := self._per(index, clause):
            clause.phrases.append(("per", found[0]))
            return found[1]
        if word == "each" and not self._is_each_noun(index):
            clause.flags.add("each")
            return index + 1
        if (after := self._adjunct(index, clause)) > index:
            return after
        if (after := self.prepositional(index, clause)) > index:
            return after
        if word == ",":
            return self._afterthought(index + 1, clause)
        return self._object(index, clause)

    def _is_each_noun(self, index: int) -> bool:
        after = self.tokens[index + 1]
        is_adverb = self.listed(index + 1, ADVERBS) or (after.word.endswith("ing") and after.word in verbs.forms())
        return after.word == "of" or (after.open and not is_adverb and after.word != "last")

    def _per(self, index: int, clause: Clause) -> Parsed | None:
        """ "per hour", "a day" or "every day", after an amount."""
        word, noun = self.words[index], self.words[index + 1]
        if word in ("daily", "weekly"):
            unit = find_unit("day" if word == "daily" else "week")
            return Phrase(amount="each", unit=unit, label=word), index + 1
        has_amount = any(phrase.is_counted for phrase in clause.within())
        is_period = noun in nouns.listed("time") or find_unit(noun) is not None
        if not (word == "per" or (word in ("each", "every") and is_period) or (word in ("a", "an") and has_amount)):
            return None
        priced = any(phrase.unit and phrase.unit.dimension == "money" for phrase in clause.within())
        numbered = any(phrase.amount == "number" for phrase in clause.within())
        if word in ("a", "an") and not ((numbered and (is_period or priced)) or (clause.asked and is_period)):
            return None
        unit = find_unit(noun)
        if is_period and self.words[index + 2] != "of":
            return Phrase(amount="each", unit=unit, head="" if unit else noun, label=noun), index + 2
        return next(self._nominal(Phrase(amount="each"), index + 1, False), None)

    def prepositional(self, index: int, clause: Clause) -> int:
        """Read one prepositional phrase, or a time that needs no preposition."""
        found = self.listed(index, PREPOSITIONS)
        if self.words[index] == "of" and self.words[index + 1] in ("these", "those", "them") and not clause.verb:
            return index + 2
        if self.sees(index, "of the #") and not clause.verb and (whole := self.phrase(index + 1)):
            clause.phrases.append(("of", whole[0]))
            return whole[1]
        if found is None:
            time = self.phrase(index)
            if time and _is_time(time[0]):
                clause.phrases.append(("during", time[0]))
                return time[1]
            return index
        word, start = found
        if self.sees(index, "for every") and self.words[start + 1] == "#":
            word, start = "for every", start + 1
        if (parsed := self.coordinated(start)) and parsed[0].amount != "ask" and parsed[0].pronoun not in SUBJECTS:
            clause.phrases.append((word, parsed[0]))
            return parsed[1]
        if clause.asked and start == self.end and word in ("on", "in", "to", "for", "with"):
            return start
        return index

    def coordinated(self, index: int) -> Parsed | None:
        """A phrase, or several without numbers: "Ana and Bo", "the hat, the scarf and the coat"."""
        first = self.phrase(index)
        if first is None or first[0].amount not in ("", "all"):
            return first
        members, end = [first[0]], first[1]
        while self.words[end] in (",", "and"):
            last = self.words[end] == "and" or self.words[end + 1] == "and"
            start = end + 1 + (self.sees(end, ", and"))
            member = self.phrase(start)
            if member is None or member[0].amount or member[0].pronoun or self._starts_clause(start):
                break
            members.append(member[0])
            end = member[1]
            if last:
                return Phrase(members=tuple(members), plural=True), end
        return first

    def _starts_clause(self, index: int) -> bool:
        subjects = [(None, index), *self.phrases(index)]
        return any(next(self.verb_groups(end, Clause(subject=subject)), None) for subject, end in subjects) and not (
            self.words[index + 1] == "" or self.words[index + 1] in ("in", "altogether")
        )

    def _adjunct(self, index: int, clause: Clause) -> int:
        """Read "to buy a hat", "washing cars" or "packed into 4 boxes"."""
        if self.depth >= MAX_DEPTH:
            return index
        inner = Clause(tense=clause.tense, link=self.words[index], asked=clause.asked)
        if self.words[index] == "to" and self.listed(index, ADVERBS):
            return index
        options: list[tuple[Clause, int]] = []
        if self.words[index] == "to" and not self.tokens[index + 1].capital:
            if not self._is_place(index + 1):
                options = list(self.infinitive(index + 1, inner))
        elif self.words[index] in ("after", "before", "by", "from", "for", "while") or clause.verb:
            start = index + (self.words[index] in ("after", "before", "by", "from", "for", "while"))
            inner.link = self.words[index] if start > index else "ing"
            for verb, forms in self._verbs(start):
                counted = clause.objects or clause.verb == "exist"
                if "participle" in forms and start == index and counted and not forms & {"base"} - {"base"}:
                    if "base" in forms and verb not in ("split", "put", "cut", "spread"):
                        continue
                    inner.link = "ed"
                elif "ing" not in forms or not (clause.objects or clause.phrases or start > index):
                    continue
                options += self._main(verb, start + 1, inner.copy())
        for option, start in options[:1]:
            self.depth += 1
            end = self.complements(start, option)
            self.depth -= 1
            if option.link == "ed" and option.objects:
                break
            clause.flags |= option.flags & {"total", "now", "left", "over", "rate"}
            clause.than = clause.than or option.than
            option.than = None
            clause.adjuncts.append(option)
            return end
        return index

    def _is_place(self, index: int) -> bool:
        """Whether the word after "to" is a noun, though it could be a verb: "to work", "to dance class"."""
        return self.words[index] in ("school", "work", "practice", "camp", "land") and not self.tokens[index + 1].open

    def _than(self, index: int, clause: Clause) -> int | None:
        """Read the other side of a comparison: "than Bo does", "than on Monday", "than give away", "than before"."""
        if clause.than:
            return None
        other = clause.than = Clause()
        if self.words[index] == "before" and not self.phrase(index + 1):
            other.flags.add("start")
            return index + 1
        if any(adjunct.link == "ing" for adjunct in (clause, *clause.adjuncts)) and self.words[index].endswith("ing"):
            return self._rest_of_comparison(index, other)
        if (end := self._other_clause(index, other)) or (end := self._other_verb(index, clause, other)):
            return self._rest_of_comparison(end, other)
        found = self.phrase(index + (self.words[index] in (*DO, *BE)))
        if found and not _is_time(found[0]):
            other.objects.append(found[0])
            return self._rest_of_comparison(found[1], other) if found[0].is_definite else found[1]
        end = self._rest_of_comparison(index, other)
        return end if end > index else None

    def _other_clause(self, index: int, other: Clause) -> int | None:
        """ "than Bo does", "than she ate", "than there were"."""
        start = index + (self.words[index] == "there")
        if self.words[start] in BE and not self.phrase(start + 1):
            if (found := next(self._after_be(start + 1, Clause(tense=BE[self.words[start]])), None)) is None:
                return None
            other.verb, other.flags = found[0].verb, found[0].flags
            return found[1]
        for subject, start in self.phrases(index):
            if subject.is_name or subject.is_definite:
                if self.words[start] in (*DO, *BE):
                    other.subject = subject
                    return start + 1
                for verb, end in self.verb_groups(start, Clause(subject=subject, objects=[Phrase()])):
                    other.subject, other.verb, other.flags = subject, verb.verb, verb.flags
                    return end
        return None

    def _other_verb(self, index: int, clause: Clause, other: Clause) -> int | None:
        """ "than lose", "than went home". After "how much flour", a word such as "water" is a noun."""
        word, asked = self.words[index], clause.asked
        if asked is None or nouns.is_invariant(word) or (asked.aspect == "much" and (asked.head or asked.of)):
            return None
        for verb, forms in self._verbs(index):
            if forms & {"base", "past", "participle"}:
                for found, end in self._main(verb, index + 1, Clause()):
                    if not self.tokens[end].open or self.listed(end, ADVERBS):
                        other.verb = found.verb
                        return end
        return None

    def _rest_of_comparison(self, index: int, other: Clause) -> int:
        host = Clause("do", objects=[Phrase()], adjuncts=other.adjuncts)
        while True:
            if self.words[index] == "before" and not self.phrase(index + 1):
                other.flags.add("start")
                return index + 1
            end = self.adverbs(index, other)
            end = end if end > index else self._adjunct(index, host)
            end = end if end > index else self.prepositional(index, other)
            if end == index:
                return end
            index = end

    def _afterthought(self, index: int, clause: Clause) -> int | None:
        """After a comma: ", with 4 in each", ", 4 in each box", ", each with 4", ", too"."""
        if clause.asked and self.words[index] == "in" and index + 2 == self.end:
            return index
        if self.sees(index, "each with") and (found := self.phrase(index + 2)):
            clause.phrases += [("with", found[0]), ("per", Phrase(amount="each"))]
            return found[1]
        if self.words[index] == "with" or (
            self.words[index] in ("too", "as") and self.adverbs(index, Clause()) > index
        ):
            return index
        found = self.phrase(index)
        if found and found[0].amount == "number":
            if self.words[found[1]] in ("in", "on", "to", "for") and self.words[found[1] + 1] == "each":
                clause.phrases.append(("with", found[0]))
                return found[1]
        return None

    def _object(self, index: int, clause: Clause) -> int | None:
        own = [phrase for phrase in clause.objects if phrase is not clause.asked]
        if clause.verb == "be" and self.words[index] in SPOILED:
            clause.objects.append(Phrase(head=self.words[index], label=self.words[index]))
            return index + 1
        found = self.coordinated(index)
        if (
            found
            and self.words[index] == "her"
            and found[0].amount == "number"
            and not own
            and clause.classes & {"give", "sell", "pay", "cost", "take"}
        ):
            goes_to = self.words[found[1]] == "to" and not self._verbs(found[1] + 1)
            if not goes_to and self.words[found[1]] != "away" and clause.verb != "give away":
                found = Phrase(pronoun="her", label="her"), index + 1
        if found is None or found[0].amount == "ask" or found[0].pronoun in SUBJECTS:
            return None
        phrase, end = found
        if phrase.amount == "number" and clause.classes and clause.classes <= {"arrive", "leave"}:
            return None
        if phrase.head == "time" and phrase.amount in ("number", "each") and (own or clause.phrases):
            clause.phrases.append(("per" if phrase.amount == "each" else "for", phrase))
        elif phrase.amount == "all" and own and own[-1].pronoun == "them" and not phrase.of:
            return end
        elif (
            len(own) < (1 if clause.verb in ("be", "exist", "have") else 2)
            and not (own and own[0].amount == "number" and not phrase.is_counted)
            and (not clause.phrases or clause.verb == "exist" or (not own and clause.phrases[-1][0] != "per"))
        ):
            clause.objects.append(phrase)
        else:
            return None
        return end

    def relative(self, index: int) -> tuple[Clause, int] | None:
        if self.depth >= MAX_DEPTH:
            return None
        for subject, start in [(None, index), *self.phrases(index)]:
            if subject is None or subject.is_definite or subject.is_name:
                for clause, after in self.verb_groups(start, Clause(subject=subject)):
                    self.depth += 1
                    end = self.complements(after, clause)
                    self.depth -= 1
                    if self.words[end] == "and" and clause.objects and clause.objects[-1].aspect:
                        if (second := self.phrase(end + 1)) and second[0].aspect:
                            clause.objects.append(second[0])
                            end = second[1]
                    return clause, end
        return None


def _is_time(phrase: Phrase) -> bool:
    """Whether the phrase says when, with no preposition: "today", "last week", "the next day"."""
    dated = (
        phrase.determiner in ("this", "that", "last", "next")
        or (phrase.determiner == "the"
        and bool(set(phrase.modifiers[:1]) & {"following", "past", *ORDINALS}))
    )
    return phrase.head in DAYS or (dated and phrase.head in nouns.listed("time") and not phrase.amount)


def _is_plural(subject: Phrase | None) -> bool:
    return (
        subject is not None
        and subject.plural
        and not subject.unit
        and subject.amount in ("", "number")
        and not subject.of
    )


def _is_singular(subject: Phrase | None) -> bool:
    if subject is None or subject.plural or nouns.is_invariant(subject.head):
        return False
    return subject.amount in ("", "one", "each") and subject.of is None
