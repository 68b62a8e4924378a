"""Parsing whole sentences into clauses."""

from collections.abc import Iterator
from copy import copy

from mwpgen.checker.predicates import PredicateParser
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.tokens import Sentence
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.vocabulary import ASPECTS, BE, CONJUNCTIONS, DO, GUARDED, HAVE, MODALS, PREPOSITIONS
from mwpgen.language import nouns, verbs

AUXILIARIES = frozenset({*BE, *DO, *HAVE, *MODALS})
# The parser backtracks. No real sentence needs this many tries, and a hostile one must not hang it.
MAX_TRIES = 300

Parse = tuple[Clause, int]


def parse_sentence(sentence: Sentence, names: frozenset[str]) -> list[Clause]:
    """The clauses of a sentence, or `Unreadable` with the word at which reading stopped."""
    parser = SentenceParser(sentence.tokens, names)
    for clauses in parser.clauses(0, None):
        return clauses
    raise Unreadable(parser.complaint())


class SentenceParser(PredicateParser):
    reached = 0
    tries = 0

    def complaint(self) -> str:
        guarded = [token for token in self.tokens[self.reached : self.end] if token.word in GUARDED]
        if guarded and guarded[0].word not in ("how", "many", "much", "each", "more", "left", "there", "all"):
            return f'I cannot tell what "{guarded[0].text or "not"}" does to the numbers here.'
        rest = " ".join(token.text for token in self.tokens[min(self.reached, self.end - 1) : self.end][:4])
        return f'I cannot follow this sentence from "{rest}".'

    def clauses(self, index: int, previous: Clause | None) -> Iterator[list[Clause]]:
        """Each way to read the rest of the sentence."""
        self.reached = max(self.reached, index)
        self.tries += 1
        if index >= self.end and previous:
            yield []
        if index >= self.end or self.tries > MAX_TRIES:
            return
        start, link = self._link(index)
        if (
            previous
            and start == index
            and previous.link not in ("if", "when", "after", "while")
            and self.words[index] not in ("how", "what")
        ):
            return
        for clause, end in self._clause(start, link, previous):
            clause.flags |= {"then"} if link == "then" else set()
            if all(part.verb in ("be", "exist") or part.classes for part in (clause, *clause.adjuncts)):
                for rest in self.clauses(end, clause):
                    yield [clause, *rest]

    def _link(self, index: int) -> tuple[int, str]:
        link = ""
        index += self.words[index] == ","
        if self.sees(index, "so far"):
            return index, link
        if self.words[index] in ("and", "but", "so", "plus"):
            link, index = self.words[index], index + 1
            index += self.words[index] == "," or (self.words[index] == "that" and link == "so")
        if self.words[index] in CONJUNCTIONS and next(self._full_clause(index + 1, Clause()), None):
            if self.words[index + 1] not in ("that", "how"):
                link, index = self.words[index], index + 1
        elif self.words[index] == "then":
            link, index = "then", index + 1
        return index, link

    def _clause(self, index: int, link: str, previous: Clause | None) -> Iterator[Parse]:
        if previous is None or previous.asked or link not in ("", "and", "but", "then", "plus"):
            yield from self._full_clause(index, Clause(link=link))
            return
        front = Clause(link=link or "and", subject=previous.subject)
        fronts = list(self._fronts(index, front))
        # "... and 4 postcards at the print shop" is another object, before it is postcards that shop.
        listed = [parse for clause, start in fronts for parse in self._listed(start, clause, previous)]
        plain = [(clause, end) for clause, end in listed if _is_plain_object(clause, previous)]
        yield from plain
        yield from self._full_clause(index, Clause(link=link))
        for clause, start in fronts if previous.verb != "exist" else ():
            if _repeats_a_number(previous.subject):
                break
            yield from self._predicates(start, clause)
            if previous.intent or previous.modal:
                carried = clause.copy(intent=previous.intent, modal=previous.modal, tense=previous.tense)
                for verb, after in self.infinitive(start, carried):
                    yield verb, self._finish(after, verb)
        yield from (parse for parse in listed if parse not in plain)

    def _listed(self, index: int, front: Clause, previous: Clause) -> Iterator[Parse]:
        """Another object for the verb before: "buys 3 pears *and 4 plums*"."""
        found = self.phrase(index)
        lasted = previous.find("for")
        if (
            found
            and lasted
            and found[0].unit
            and lasted.unit
            and lasted.unit.dimension == found[0].unit.dimension == "time"
        ):
            clause = previous.copy(link="and", phrases=front.phrases.copy(), adjuncts=[], flags=front.flags.copy())
            end = self._finish(found[1], clause)
            clause.phrases.insert(0, ("for", found[0]))
            yield clause, end
            return
        if not found or not previous.objects:
            return
        priced = previous.find("for") is not None and self.words[found[1]] == "for"
        repeated = self.words[found[1]] == "#" and self.words[found[1] + 1] == "times"
        if previous.find("for") and not previous.objects:
            return
        measure = found[0].of is not None and found[0].of.unit is not None
        if not (
            priced
            or repeated
            or measure
            or (found[0].is_counted
            and any(p.is_counted or (p.of and p.of.unit) for p in previous.objects))
        ):
            return
        clause = previous.copy(link="list", phrases=front.phrases.copy(), adjuncts=[], than=None)
        clause.flags = front.flags | previous.flags & {"not", "passive", "ongoing", "perfect", "each", "start", "now"}
        if previous.objects[-1].amount == "number" and previous.verb not in ("be", "exist"):
            clause.flags -= set() if previous.subject and previous.subject.plural else {"each"}
        clause.objects = previous.objects[:-1] if len(previous.objects) == 2 else []
        yield clause, self._finish(index, clause)

    def _fronts(self, index: int, clause: Clause) -> Iterator[Parse]:
        """The clause with the adverbs and phrases that open it, fewest first."""
        clause = clause.copy()
        index = self.adverbs(index, clause)
        index += self.words[index] == "," and index > 0
        if (after := self.adverbs(index, clause)) > index:
            yield from self._fronts(after, clause)
            return
        yield clause, index
        longer = clause.copy()
        end = self._adjunct(index, longer) if self.words[index] in ("to", "after", "while") else index
        if end > index and self.words[end] in (",", "he", "she", "they"):
            yield from self._fronts(end, longer)
        longer = clause.copy()
        if self.words[index] in ("each", "every") and (found := self._per(index, longer)):
            longer.phrases.append(("per", found[0]))
            yield from self._fronts(found[1], longer)
        elif (end := self.prepositional(index, longer)) > index:
            yield from self._fronts(end, longer)
            # With no comma, the phrase may have run on into the subject: "For Halloween Ana got ...".
            if self.words[end] != "," and (word := self.listed(index, PREPOSITIONS)):
                for phrase, shorter in self.phrases(word[1]):
                    if shorter < end and self.tokens[shorter].capital:
                        yield clause.copy(phrases=[*clause.phrases, (word[0], phrase)]), shorter

    def _full_clause(self, index: int, empty: Clause) -> Iterator[Parse]:
        for front, start in self._fronts(index, empty):
            self.reached = max(self.reached, start)
            word = self.words[start]
            if word in ("how", "what", "find") or self.sees(start, "by how") or self.sees(start, "by what"):
                yield from self._question(start + (word == "by"), front)
            elif word == "for" and self.sees(start + 1, "how many"):
                yield from self._question(start + 1, front)
            elif word in ("after", "in") and self.sees(start + 1, "how many"):
                yield from self._question(start + 1, front.copy(flags=front.flags | {"when"}))
            elif word == "there":
                for clause, after in self.verb_groups(start + 1, front.copy(verb="exist")):
                    if clause.verb == "exist":
                        yield clause, self._finish(after, clause)
            else:
                for subject, after, clause in self._subjects(start, front):
                    yield from self._predicates(after, clause.copy(subject=subject))

    def _subjects(self, index: int, clause: Clause) -> Iterator[tuple[Phrase, int, Clause]]:
        """Each subject that starts here, with any phrases after it: "the ducks in the pond"."""
        subjects = [(subject, end) for subject, end in self._joined(index, 0) if self._agrees(subject, end)]
        for subject, end in subjects:
            yield subject, end, clause
            named = self.phrase(end + 1) if self.words[end] == "," and subject.owner else None
            if named and named[0].is_name and self.words[named[1]] == ",":
                yield named[0], named[1] + 1, clause
        for subject, end in subjects:
            yield from ((subject, after, longer) for after, longer in self._post_modifiers(end, clause))

    def _agrees(self, subject: Phrase, end: int) -> bool:
        """Whether the noun fits its number, so that "2 board games" is not read as 2 that board games."""
        if subject.amount == "one":
            return not subject.plural
        if subject.amount not in ("number", "some") or subject.unit or subject.of or subject.is_fraction:
            return True
        if not subject.head:
            return not self.tokens[end + 1].open or self.words[end] in AUXILIARIES or self.words[end + 1] == "home"
        one = subject.amount == "number" and getattr(subject.value, "value", 0) == 1
        return subject.plural or one or nouns.is_invariant(subject.head) or subject.head in nouns.listed("mass")

    def _post_modifiers(self, index: int, clause: Clause) -> Iterator[tuple[int, Clause]]:
        word = self.words[index]
        if word in (
            "in",
            "on",
            "at",
            "from",
            "for",
            "with",
            "near",
            "by",
            "inside",
            "under",
            "along",
            "to",
            "about",
            "among",
            "outside",
            "behind",
            "by",
            "around",
            "above",
        ):
            for place, end in self.phrases(index + 1):
                if place.head or place.unit or place.of or place.pronoun:
                    yield end, clause.copy(phrases=[*clause.phrases, (word, place)])

    def _joined(self, index: int, depth: int) -> Iterator[tuple[Phrase, int]]:
        for first, end in self.phrases(index):
            joiner = 2 if self.sees(end, ", and") else int(self.words[end] in ("and", ","))
            if joiner and depth < 6:
                for rest, after in self._joined(end + joiner, depth + 1):
                    if rest.members or self.words[end + joiner - 1] == "and":
                        yield Phrase(members=(first, *(rest.members or (rest,))), plural=True), after
            yield first, end

    def _predicates(self, index: int, clause: Clause) -> Iterator[Parse]:
        for verb, after in self.verb_groups(index, clause):
            yield verb, self._finish(after, verb)

    def _finish(self, index: int, clause: Clause) -> int:
        """Read the complements. Phrases that opened the clause go last, so that the rest keep their order."""
        opening, clause.phrases = clause.phrases, []
        end = self.complements(index, clause)
        clause.phrases += opening
        clause.opening = len(opening)
        self.reached = max(self.reached, end)
        return end

    def _question(self, index: int, front: Clause) -> Iterator[Parse]:
        if self.words[index] == "find" or (
            self.words[index] == "what" and self.words[index + 1] in AUXILIARIES | {"'s"}
        ):
            yield from self._what(index, front)
            return
        if self.sees(index, "how big is each") and (group := self.phrase(index + 3)):
            asked = Phrase(amount="ask", plural=True)
            yield front.copy(verb="be", subject=asked, asked=asked, phrases=[("in", group[0])]), group[1]
        if self.words[index] == "how" and self.words[index + 1] in (*ASPECTS, "far", "fast", "heavy"):
            options = [(Phrase(amount="ask", aspect=self.words[index + 1]), index + 2)]
        else:
            options = [(copy(phrase), end) for phrase, end in self.phrases(index) if phrase.amount == "ask"]
            if both := self._both_kinds(index):
                options.insert(0, both)
        for asked, end in options:
            clause = front.copy(asked=asked)
            if self.words[end] == ("as" if asked.aspect == "times" else "than") and (other := self.phrases(end + 1)):
                for thing, after in other:
                    yield from self._after_asked(after, clause.copy(than=Clause(objects=[thing])), asked)
                continue
            yield from self._after_asked(end, clause, asked)
            if self.words[end] == "per" and (per := self._per(end, clause)):
                yield from self._after_asked(per[1], clause.copy(phrases=[*clause.phrases, ("per", per[0])]), asked)
            for after, longer in self._post_modifiers(end, clause):
                yield from self._after_asked(after, longer, asked)

    def _both_kinds(self, index: int) -> tuple[Phrase, int] | None:
        """ "How many pears and plums"."""
        first = self.phrase(index)
        if first and first[0].amount == "ask" and first[0].head and self.words[first[1]] == "and":
            for second, end in self.phrases(first[1] + 1):
                if second.plural and not second.amount:
                    return Phrase(amount="ask", members=(first[0], second), plural=True), end
        return None

    def _after_asked(self, index: int, clause: Clause, asked: Phrase) -> Iterator[Parse]:
        clause = clause.copy()
        if self.words[index] != "left" or self.words[index + 1] in AUXILIARIES:
            index = self.adverbs(index, clause)
        auxiliary = self.words[index]
        if auxiliary in AUXILIARIES:
            if self.words[index + 1] == "there" and auxiliary in MODALS:
                for found, after in self.after_auxiliary(
                    auxiliary, index + 2, clause.copy(verb="exist", subject=asked)
                ):
                    yield found, self._finish(after, found)
            for subject, end, longer in self._subjects(index + 1, clause):
                if _can_invert(subject) and not (
                    auxiliary in BE and _is_bare(subject) and self.words[end] in ("", ",")
                ):
                    inverted = longer.copy(subject=subject, objects=[asked])
                    for found, after in self.after_auxiliary(auxiliary, end, inverted):
                        yield found, self._finish(after, found)
        yield from self._predicates(index, clause.copy(subject=asked))

    def _what(self, index: int, front: Clause) -> Iterator[Parse]:
        """ "What is the area of the garden?" and "Find the total cost.": the thing named is the subject."""
        asked = Phrase(amount="ask", aspect="what")
        auxiliary = self.words[index + 1] if self.words[index] == "what" else "is"
        start = index + 1 + (self.words[index] == "what")
        for subject, end in self.phrases(start, auxiliary not in (*BE, "'s")):
            clause = front.copy(subject=subject, objects=[asked], asked=asked)
            for found, after in self.after_auxiliary(auxiliary.replace("'s", "is"), end, clause):
                yield found, self._finish(after, found)


def _can_invert(subject: Phrase) -> bool:
    """Whether this can be the subject of "How many ... does X have?", and is not the verb of "... are eating"."""
    return not _is_bare(subject) or (subject.plural and not subject.label.split()[0].endswith(("ing", "ed")))


def _is_bare(phrase: Phrase) -> bool:
    return not (phrase.amount or phrase.is_definite or phrase.is_name or phrase.members)


def _repeats_a_number(subject: Phrase | None) -> bool:
    return subject is not None and subject.amount == "number" and not subject.is_definite


def _is_plain_object(clause: Clause, previous: Clause) -> bool:
    """Whether no word of a listed object could be a verb of its own, as in "and 3 birds left"."""
    item = clause.objects[-1] if clause.objects else None
    if (
        item is None
        or not ((item.plural and item.head) or item.unit or item.amount == "one")
        or item.label.split()[-1:] == ["leaves"]
    ):
        return False
    if len(clause.objects) > len(previous.objects):
        return False
    keeps = previous.verb in ("have", "exist") and item.head != previous.objects[-1].head
    if item.amount == "one" and any(word in verbs.forms() for word in item.label.split()[1:]) and item.plural:
        return False
    return not any(adjunct.link == "ed" for adjunct in clause.adjuncts) and ("left" not in clause.flags or keeps)
