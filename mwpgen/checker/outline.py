"""Parsing a story's sentences into its statements and its one question."""

from dataclasses import dataclass

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.grammar.rewriting import plain_clauses
from mwpgen.checker.grammar.sentences import parse_sentence
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.tokens import Sentence, Token
from mwpgen.checker.words.vocabulary import BEARING, CLOSED, GUARDED, TITLES
from mwpgen.language import nouns
from mwpgen.language.names import pronoun_for

MAX_CLAUSES = 40


@dataclass(frozen=True)
class Outline:
    statements: list[tuple[int, Clause]]  # each with the index of its sentence
    question: Clause
    question_at: int


def outline_of(sentences: list[Sentence], facts: Facts) -> Outline:
    clauses = _clauses(sentences, facts)
    questions = [(index, clause) for index, clause in clauses if clause.asked]
    if not questions:
        facts.sentence = -1  # no one sentence is at fault
        raise Flawed("The story asks no question.")
    if len(questions) > 1:
        raise Unreadable("The story asks more than one question.", questions[1][0])
    question_at, question = questions[0]
    return Outline([(index, clause) for index, clause in clauses if not clause.asked], question, question_at)


def _clauses(sentences: list[Sentence], facts: Facts) -> list[tuple[int, Clause]]:
    names = frozenset(token.word for sentence in sentences for token in sentence.tokens[1:] if token.capital)
    clauses: list[tuple[int, Clause]] = []
    has_numbers = False
    for index, sentence in enumerate(sentences):
        facts.sentence = index
        has_numbers |= any(token.number for token in sentence.tokens)
        try:
            parsed = plain_clauses(parse_sentence(sentence, names))
        except RecursionError:
            raise Unreadable("This sentence has too many phrases inside one another.") from None
        except Unreadable:
            if has_numbers or not _is_harmless(sentence):
                raise
            parsed = _pass_over(sentence, facts)
        clauses += [(index, clause) for clause in parsed]
        if not clauses[-1][1].asked and _is_in_doubt(sentence, parsed, index == len(sentences) - 2):
            raise Unreadable("I cannot tell whether this really happens.")
        if len(clauses) > MAX_CLAUSES:
            raise Unreadable(f"The story is too long: I read up to {MAX_CLAUSES} statements.")
    return clauses


def _is_in_doubt(sentence: Sentence, statements: list[Clause], is_next_to_last: bool) -> bool:
    """Whether statements end in a question mark, or have an "if" that does not lead into the question."""
    has_condition = any(clause.link == "if" for clause in statements)
    return sentence.text.endswith("?") or (has_condition and not is_next_to_last)


def _is_harmless(opening: Sentence) -> bool:
    """An opening sentence that the grammar does not cover is harmless if no word in it can carry an amount."""
    return not opening.text.endswith("?") and all(_is_idle(token) for token in opening.tokens)


def _is_idle(token: Token) -> bool:
    if token.word in GUARDED or token.word in BEARING or nouns.singular(token.word) in BEARING:
        return False
    return token.open or token.word in CLOSED or token.word == ","


def _pass_over(opening: Sentence, facts: Facts) -> list[Clause]:
    """Clauses that do nothing but bring in the sentence's people, for later pronouns to refer to."""
    facts.unread |= {nouns.canonical(nouns.singular(token.word)) for token in opening.tokens}
    names = [
        token for token in opening.tokens if token.capital and pronoun_for(token.word) and token.word not in TITLES
    ]
    people = [Phrase(head=token.word, label=token.text, is_name=True) for token in names]
    return [Clause("relax", person) for person in people] or [Clause("relax")]
