"""Refusing a question about one side of a place, since the facts keep the bed and not "on" or "under" it."""

from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import SIDE_OF


def require_one_side(statements: list[Clause], question: Clause) -> None:
    counting = [clause for clause in statements if any(phrase.is_counted for phrase in clause.within())]
    for word, place in question.phrases:
        told = [
            (clause, other)
            for clause in counting
            for other, phrase in clause.phrases
            if place.head and phrase.head == place.head
        ]
        for clause, other in told:
            sides = {SIDE_OF.get(word), SIDE_OF.get(other)}
            # Things that are taken "from" a box were "in" it. Only one deed going both ways is unclear.
            is_plain_source = sides == {None, "source"} and not _goes_both_ways(clause.verb, told)
            if len(sides) > 1 and not is_plain_source:
                raise Unreadable(f'I cannot keep "{word}" and "{other}" apart for the same {place.label}.')


def _goes_both_ways(verb: str, told: list[tuple[Clause, str]]) -> bool:
    return len({SIDE_OF.get(word) for clause, word in told if clause.verb == verb}) > 1
