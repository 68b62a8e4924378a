"""Reading a whole story: sentences to facts, facts to equations, equations to an answer."""

from dataclasses import replace

from mwpgen.checker import explaining, relevance, system
from mwpgen.checker.facts import Facts
from mwpgen.checker.questions import foresee, read_question
from mwpgen.checker.references import References
from mwpgen.checker.rewriting import plain_clauses
from mwpgen.checker.sentences import parse_sentence
from mwpgen.checker.statements import read_statement
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import Thing
from mwpgen.checker.tokens import Sentence
from mwpgen.checker.verdicts import Flawed, Reading, Rejection, Unreadable
from mwpgen.checker.vocabulary import BEARING, CLOSED, GUARDED, TITLES
from mwpgen.equation import Call, Expr, Name, Number, Op, evaluate, format_value, names, walk
from mwpgen.language import nouns
from mwpgen.language.names import pronoun_for

MAX_CLAUSES = 40


def read_story(sentences: list[Sentence]) -> tuple[Reading, Expr]:
    """The reading, and its expression with any rounding that happens to change nothing. Raises `Rejection`."""
    facts = Facts()
    try:
        return _read(sentences, facts)
    except Rejection as rejection:
        if rejection.sentence is None and facts.sentence >= 0:
            rejection.sentence = facts.sentence
        raise


def _read(sentences: list[Sentence], facts: Facts) -> tuple[Reading, Expr]:
    statements, question, last = _parse(sentences, facts)
    refs = References(facts)
    foresee(question, facts)
    clauses = [question, *(clause for _, clause in statements)]
    facts.counted = {
        phrase.head for clause in clauses for phrase in clause.within() if phrase.amount in ("number", "ask")
    }
    for _, clause in statements:
        for phrase in clause.within():
            if phrase.unit and phrase.unit.dimension in ("mass", "volume", "length") and not phrase.aspect:
                facts.units.setdefault(phrase.of.head if phrase.of else "", phrase.unit)
    for facts.sentence, clause in statements:
        facts.conditions |= {
            n.at
            for p in clause.within()
            if p.value and facts.sentence == last
            for n in walk(p.value)
            if isinstance(n, Number)
        }
        facts.asks |= {"even"} if "equal" in clause.flags or any(p.amount == "same" for p in clause.within()) else set()
        facts.listed_kinds |= {word for phrase in clause.within() for kind in phrase.alternatives for word in kind}
        read_statement(clause, refs)
    facts.sentence = last
    for entry in facts.entries:
        entry.thing = refs.money() if "unpriced" in entry.flags else entry.thing
    for entry in facts.entries:
        entry.value.is_used = False
    answer, unit = read_question(question, refs)
    system.gather_equations(facts)
    facts.sentence = last
    expression = facts.note(
        answer(), unit, rule="plain" if question.find("per") and unit.unit and not unit.is_money else "amount"
    )
    for index, sentence in enumerate(sentences):
        for token in sentence.tokens:
            if token.number and token.at not in facts.quantities and token.at not in facts.labels:
                raise Unreadable(f'I cannot tell what "{token.text}" counts.', index)
    relevance.require_events_used(facts, unit)
    system.note_everything(facts)
    solution = system.solve(facts)
    rounded = solution(expression)
    for name in names(rounded):
        raise Flawed(f"The story does not say {facts.unknowns[Name(name)]}.", last)
    system.require_sense(facts, solution)
    return _reading(facts, rounded, unit, solution), rounded


def _parse(sentences: list[Sentence], facts: Facts) -> tuple[list[tuple[int, Clause]], Clause, int]:
    known = frozenset(token.word for sentence in sentences for token in sentence.tokens[1:] if token.capital)
    clauses: list[tuple[int, Clause]] = []
    numbered = False
    for facts.sentence, sentence in enumerate(sentences):
        numbered |= any(token.number for token in sentence.tokens)
        try:
            parsed = plain_clauses(parse_sentence(sentence, known))
        except Unreadable:
            parsed = [] if numbered else _opening(sentence, facts)
            if not parsed:
                raise
        clauses += [(facts.sentence, clause) for clause in parsed]
        conditions = any(clause.link == "if" for index, clause in clauses if index == facts.sentence)
        if not clauses[-1][1].asked and (
            (conditions and facts.sentence != len(sentences) - 2) or sentence.text.endswith("?")
        ):
            raise Unreadable("I cannot tell whether this really happens.")
        if len(clauses) > MAX_CLAUSES:
            raise Unreadable(f"The story is too long: I read up to {MAX_CLAUSES} statements.")
    questions = [(index, clause) for index, clause in clauses if clause.asked]
    if not questions:
        facts.sentence = -1
        raise Flawed("The story asks no question.")
    if len(questions) > 1:
        raise Unreadable("The story asks more than one question.", questions[1][0])
    return [pair for pair in clauses if not pair[1].asked], questions[0][1], questions[0][0]


def _opening(sentence: Sentence, facts: Facts) -> list[Clause]:
    """An opening sentence that the grammar does not cover is harmless if no word in it can carry an amount."""
    words = [nouns.singular(token.word) for token in sentence.tokens]
    if sentence.text.endswith("?") or any(
        token.word in GUARDED
        or token.word in BEARING
        or word in BEARING
        or not (token.open or token.word in CLOSED or token.word == ",")
        for token, word in zip(sentence.tokens, words, strict=True)
    ):
        return []
    facts.unread |= {nouns.canonical(word) for word in words}
    people = [
        Phrase(head=t.word, label=t.text, is_name=True)
        for t in sentence.tokens
        if t.capital and pronoun_for(t.word) and t.word not in TITLES
    ]
    return [Clause("relax", person) for person in people] or [Clause("relax")]


def _exact(expr: Expr, whole: Expr) -> Expr:
    """The expression without rounding where the division comes out even, or the 1 of "1 for every 14"."""
    if isinstance(expr, Op):
        left, right = _exact(expr.left, whole), _exact(expr.right, whole)
        for count, rate in ((left, right), (right, left)):
            if expr.op == "*" and getattr(count, "value", 0) == 1 and isinstance(rate, Number) and expr is not whole:
                return rate
            if expr.op == "*" and isinstance(rate, Op) and rate.op == "/" and getattr(rate.left, "value", 0) == 1:
                return count / rate.right
        return Op(expr.op, left, right)
    if isinstance(expr, Call):
        inner = _exact(expr.argument, whole)
        return inner if expr.function != "neg" and evaluate(inner).denominator == 1 else Call(expr.function, inner)
    return expr


def _reading(facts: Facts, rounded: Expr, unit: Thing, solution: system.Solution) -> Reading:
    value = system.value_of(rounded)
    expression = _exact(rounded, rounded)
    if "up" in facts.asks and value.denominator > 1 and unit.dimension == "time" and "." not in format_value(value):
        raise Unreadable("I cannot tell whether to round this time up.")
    if isinstance(expression, Number):
        raise Flawed("The story states the answer, so there is nothing to work out.")
    used = {node.at for node in walk(rounded) if isinstance(node, Number)}
    relevance.require_understood(facts, expression, used)
    if any(isinstance(node, Call) and node.function != "neg" for node in walk(expression)):
        facts.situations.insert(0, "remainder")
    if (
        any(isinstance(node, Number) and node.form == "factor" for node in walk(expression))
        and "coins" not in facts.situations
    ):
        facts.situation("convert")
    form = explaining.number_form(facts, expression, unit)
    return Reading(
        expression,
        value,
        format_value(value, form),
        explaining.unit_words(unit, value),
        explaining.facts_in_words(facts),
        explaining.steps(facts, expression, lambda expr: solution(expr), unit, form),
        tuple(replace(quantity, used=at in used) for at, quantity in sorted(facts.quantities.items())),
        tuple(facts.situations),
    )
