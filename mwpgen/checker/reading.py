"""Reading a whole story: sentences to facts, facts to equations, equations to an answer."""

from dataclasses import replace

from mwpgen.checker import explaining, ledger, system
from mwpgen.checker.facts import Facts
from mwpgen.checker.questions import foresee, read_question
from mwpgen.checker.references import References
from mwpgen.checker.rewriting import plain_clauses
from mwpgen.checker.sentences import parse_sentence
from mwpgen.checker.statements import read_statement
from mwpgen.checker.syntax import Clause
from mwpgen.checker.things import Thing
from mwpgen.checker.tokens import Sentence
from mwpgen.checker.verdicts import Flawed, Reading, Rejection, Unreadable
from mwpgen.equation import Call, Expr, Name, Number, Op, evaluate, format_value, names, walk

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
    for facts.sentence, clause in statements:
        facts.asks |= {"even"} if "equal" in clause.flags or any(p.amount == "same" for p in clause.within()) else set()
        facts.listed_kinds |= {word for phrase in clause.within() for kind in phrase.alternatives for word in kind}
        read_statement(clause, refs)
    facts.sentence = last
    answer, unit = read_question(question, refs)
    system.gather_equations(facts)
    facts.sentence = last
    expression = facts.note(answer(), unit, rule="plain" if question.find("per") and unit.unit and not unit.is_money else "amount")
    for index, sentence in enumerate(sentences):
        for token in sentence.tokens:
            if token.number and token.at not in facts.quantities and token.at not in facts.labels:
                raise Unreadable(f'I cannot tell what "{token.text}" counts.', index)
    system.note_everything(facts)
    solution = system.solve(facts)
    rounded = _rounded(solution(expression), facts, solution)
    for name in names(rounded):
        raise Flawed(f"The story does not say {facts.unknowns[Name(name)]}.", last)
    system.require_sense(facts, solution)
    return _reading(facts, rounded, unit, solution), rounded


def _parse(sentences: list[Sentence], facts: Facts) -> tuple[list[tuple[int, Clause]], Clause, int]:
    known = frozenset(token.word for sentence in sentences for token in sentence.tokens[1:] if token.capital)
    clauses: list[tuple[int, Clause]] = []
    for facts.sentence, sentence in enumerate(sentences):
        clauses += [(facts.sentence, clause) for clause in plain_clauses(parse_sentence(sentence, known))]
        conditions = any(clause.link == "if" for index, clause in clauses if index == facts.sentence)
        if not clauses[-1][1].asked and (conditions or sentence.text.endswith("?")):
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


def _rounded(expression: Expr, facts: Facts, solution: system.Solution) -> Expr:
    return expression


def _exact(expr: Expr) -> Expr:
    """The expression without rounding where the division comes out even."""
    if isinstance(expr, Op):
        return Op(expr.op, _exact(expr.left), _exact(expr.right))
    if isinstance(expr, Call):
        inner = _exact(expr.argument)
        return inner if expr.function != "neg" and evaluate(inner).denominator == 1 else Call(expr.function, inner)
    return expr


def _reading(facts: Facts, rounded: Expr, unit: Thing, solution: system.Solution) -> Reading:
    value = system.value_of(rounded)
    expression = _exact(rounded)
    if isinstance(expression, Number):
        raise Flawed("The story states the answer, so there is nothing to work out.")
    used = {node.at for node in walk(expression) if isinstance(node, Number)}
    _require_rates_used(facts, used, unit, solution)
    if any(isinstance(node, Call) and node.function != "neg" for node in walk(expression)):
        facts.situations.insert(0, "remainder")
    if any(isinstance(node, Number) and node.form == "factor" for node in walk(expression)) and "coins" not in facts.situations:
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


def _require_rates_used(facts: Facts, used: set[int | None], unit: Thing, solution: system.Solution) -> None:
    """A rate in the question's own thing that plays no part has probably been tied to the wrong noun."""
    for quantity in facts.quantities.values():
        if quantity.at not in used and (quantity.role == "factor" and not facts.compared or quantity.role == "rate" and quantity.thing == unit.noun and not unit.is_money):
            if not any(other.at in used and other.role == quantity.role and other.per == quantity.per for other in facts.quantities.values()):
                raise Unreadable(f"I cannot tell how {format_value(quantity.value)} bears on the question.")
    assert ledger
