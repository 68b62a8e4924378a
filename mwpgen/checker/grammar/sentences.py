"""Parsing whole sentences into clauses."""

from collections.abc import Iterator

from mwpgen.checker.grammar.cursor import verb_forms
from mwpgen.checker.grammar.interrogatives import QuestionParser
from mwpgen.checker.grammar.syntax import Clause, ParsedClause, Phrase
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.tokens import Sentence
from mwpgen.checker.words.vocabulary import AUXILIARIES, CONJUNCTIONS, GUARDED, word_list, word_table
from mwpgen.language import nouns

BLAMELESS = word_list("blameless")
ADVICE = word_table("advice")
PERCEIVING = word_list("perceiving")
# The flags of a clause that hold for every object in its list.
LIST_FLAGS = frozenset({"not", "passive", "ongoing", "perfect", "each", "start", "now"})
# The parser backtracks. No real sentence needs this many tries, and a hostile one must not hang it.
MAX_TRIES = 300


def parse_sentence(sentence: Sentence, names: frozenset[str]) -> list[Clause]:
    """The clauses of a sentence, or `Unreadable` with the word at which reading stopped."""
    parser = SentenceParser(sentence.tokens, names)
    for clauses in parser.clauses(0, None):
        return clauses
    raise Unreadable(parser.complaint())


class SentenceParser(QuestionParser):
    """Reads clauses one after another, and goes back to another reading when the rest does not fit."""

    tries = 0

    def complaint(self) -> str:
        """Why no reading reached the end."""
        guarded = [token for token in self.tokens[self.reached : self.end] if token.word in GUARDED]
        if blamed := next((token for token in guarded if token.word not in BLAMELESS), None):
            advice = ADVICE.get(blamed.word, "")
            return f'I cannot tell what "{blamed.text or "not"}" does to the numbers here. {advice}'.strip()
        if not any(map(self.verbs_at, range(self.end))) and AUXILIARIES.isdisjoint(self.words):
            return 'I know no verb in this sentence. Use a plain one, such as "has", "gets", "gives" or "leaves".'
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
        if self.sees(index - 1, "all but") or self.sees(index - 1, "everyone but"):
            return
        if previous and start == index and not self._may_run_on(index, previous):
            return
        for clause, end in self._clause(start, link, previous):
            if link == "then":
                clause.flags.add("then")
            if all(part.verb in ("be", "exist") or part.classes for part in (clause, *clause.adjuncts)):
                yield from ([clause, *rest] for rest in self.clauses(end, clause))

    def _may_run_on(self, index: int, previous: Clause) -> bool:
        """Whether a clause may start with no comma or conjunction: "If she eats 2 *how* many are left?"."""
        return previous.link in ("if", "when", "after", "while") or self.words[index] in ("how", "what")

    def _link(self, index: int) -> tuple[int, str]:
        """The index after any comma and conjunctions, and the last conjunction."""
        link = ""
        index += self.words[index] == ","
        if self.sees(index, "so far"):
            return index, link
        if self.words[index] in ("and", "but", "so", "plus"):
            link, index = self.words[index], index + 1
            index += self.words[index] == "," or (self.words[index] == "that" and link == "so")
        word = self.words[index]
        if word in CONJUNCTIONS and next(self._full_clause(index + 1, ""), None):
            return (index, link) if self.words[index + 1] in ("that", "how") else (index + 1, word)
        return (index + 1, word) if word == "then" else (index, link)

    def _clause(self, index: int, link: str, previous: Clause | None) -> Iterator[ParsedClause]:
        """Each reading of one clause, which may borrow the subject, or the verb too, of the one before."""
        if previous is None or previous.asked or link not in ("", "and", "but", "then", "plus"):
            yield from self._full_clause(index, link)
            return
        fronts = list(self.fronts(index, Clause(link=link or "and", subject=previous.subject)))
        # "... and 4 postcards at the print shop" is another object, before it is postcards that shop.
        listed = [found for front, start in fronts if (found := self._list_item(start, front, previous))]
        plain = [(clause, end) for clause, end in listed if _is_plain_object(clause, previous)]
        yield from plain
        # In "sees 4 frogs and 3 toads cross the road", the toads may be seen as well.
        if not (previous.verb in PERCEIVING and self.words[index] == "#"):
            yield from self._full_clause(index, link)
        if _lends_subject(previous):
            for front, start in fronts:
                yield from self._next_verb(start, front, previous)
        yield from (found for found in listed if found not in plain)

    def _full_clause(self, index: int, link: str) -> Iterator[ParsedClause]:
        """Each reading of a clause with its own subject and verb."""
        for front, start in self.fronts(index, Clause(link=link)):
            self.reached = max(self.reached, start)
            if (readings := self.question(start, front)) is not None:
                yield from readings
            elif self.words[start] == "there":
                groups = self.verb_groups(start + 1, front.copy(verb="exist"))
                yield from self.finished((clause, after) for clause, after in groups if clause.verb == "exist")
            else:
                for subject, after, clause in self.subjects(start, front):
                    yield from self.predicates(after, clause.copy(subject=subject))

    def _next_verb(self, index: int, front: Clause, previous: Clause) -> Iterator[ParsedClause]:
        """Another verb for the subject before: "wants to buy 3 *and sell 2*"."""
        yield from self.predicates(index, front)
        if previous.intent or previous.modal:
            carried = front.copy(intent=previous.intent, modal=previous.modal, tense=previous.tense)
            yield from self.finished(self.infinitive(index, carried))

    def _list_item(self, index: int, front: Clause, previous: Clause) -> ParsedClause | None:
        """Another object for the verb before: "buys 3 pears *and 4 plums*"."""
        found = self.phrase(index)
        if found is None:
            return None
        item, end = found
        lasted = previous.find("for")
        if lasted and lasted.dimension == item.dimension == "time":
            return self._next_duration(item, end, front, previous)
        if not previous.objects or not self._continues_list(item, end, previous):
            return None
        clause = previous.copy(link="list", phrases=front.phrases.copy(), adjuncts=[], than=None)
        clause.flags = front.flags | (previous.flags & LIST_FLAGS)
        if _each_is_for_one_object(previous):
            clause.flags.discard("each")
        clause.objects = previous.objects[:-1] if len(previous.objects) == 2 else []
        return clause, self.finish(index, clause)

    def _next_duration(self, time: Phrase, index: int, front: Clause, previous: Clause) -> ParsedClause:
        """Finish "reads for 2 hours on Monday and" with "3 hours on Friday"."""
        clause = previous.copy(link="and", phrases=front.phrases.copy(), adjuncts=[], flags=front.flags.copy())
        end = self.finish(index, clause)
        if not clause.closing_phrases and any(phrase.amount == "number" for phrase in previous.objects):
            raise Unreadable("I cannot tell whether these are two times or one. Give the time in one unit.")
        clause.phrases.insert(0, ("for", time))
        return clause, end

    def _continues_list(self, item: Phrase, end: int, previous: Clause) -> bool:
        """Whether the item has a price, a number of times, a measure or an amount, as one in a list would."""
        priced = self.words[end] == "for" and previous.find("for") is not None
        if priced or self.sees(end, "# times") or _is_of_measure(item):
            return True
        return item.is_counted and any(other.is_counted or _is_of_measure(other) for other in previous.objects)


def _is_of_measure(phrase: Phrase) -> bool:
    """As in "a width of 3 feet"."""
    return phrase.of is not None and phrase.of.unit is not None


def _each_is_for_one_object(clause: Clause) -> bool:
    """Whether an "each" would go with the object, as in "buys 3 pens at $2 each", and not with the subject."""
    if clause.objects[-1].amount != "number" or clause.verb in ("be", "exist"):
        return False
    return not (clause.subject and clause.subject.plural)


def _lends_subject(clause: Clause) -> bool:
    """Whether the next verb may have this clause's subject. "There" and "3 birds" cannot be used again."""
    subject = clause.subject
    is_new_number = subject is not None and subject.amount == "number" and not subject.is_definite
    return clause.verb != "exist" and not is_new_number


def _is_plain_object(clause: Clause, previous: Clause) -> bool:
    """Whether no word of a listed object could be a verb of its own, as in "and 3 birds left"."""
    item = clause.last_object
    if item is None or len(clause.objects) > len(previous.objects) or not _is_surely_noun(item):
        return False
    if any(adjunct.link == "ed" for adjunct in clause.adjuncts):
        return False
    keeps = previous.verb in ("have", "exist") and item.head != previous.objects[-1].head
    return keeps or "left" not in clause.flags


def _is_surely_noun(item: Phrase) -> bool:
    """Whether the phrase does not end in a verb, as "1 bird leaves" and "a dog walks" do."""
    words = item.label.split()
    if words[-1:] == ["leaves"]:
        return False
    if item.amount == "one":
        return not (item.plural and any(verb_forms(word) for word in words[1:]))
    return item.unit is not None or (item.plural and bool(item.head)) or nouns.is_invariant(item.head)
