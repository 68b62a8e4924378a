"""Reading a whole story: sentences to facts, facts to equations, equations to an answer."""

from dataclasses import replace

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.meaning.references import References
from mwpgen.checker.outline import Outline, outline_of
from mwpgen.checker.proving import explaining, kinds, measures, relevance, sides, system
from mwpgen.checker.questions import foresee, read_question
from mwpgen.checker.questions.question import is_one
from mwpgen.checker.statements.statement import read_statement
from mwpgen.checker.verdicts import Flawed, Reading, Rejection, Unreadable
from mwpgen.checker.words.tokens import Sentence
from mwpgen.equation import Call, Expr, Name, Number, Op, evaluate, format_value, names, walk


def read_story(sentences: list[Sentence]) -> tuple[Reading, Expr]:
    """The reading, and its expression with any rounding that happens to change nothing. Raises `Rejection`."""
    facts = Facts()
    try:
        return read_into(sentences, facts)
    except Rejection as rejection:
        if rejection.sentence is None and facts.sentence >= 0:
            rejection.sentence = facts.sentence
        raise


def read_into(sentences: list[Sentence], facts: Facts) -> tuple[Reading, Expr]:
    outline, refs = outline_of(sentences, facts), References(facts)
    foresee(outline.question, facts)
    _survey(outline, facts)
    _read_statements(outline, refs)
    facts.sentence = outline.question_at
    statements = [clause for _, clause in outline.statements]
    sides.require_one_side(statements, outline.question)
    sides.require_same_whole(statements, facts)
    sides.require_one_source([*statements, outline.question])
    sides.require_own_vehicle(statements, outline.question, facts)
    expression, unit = _answer(outline, refs)
    relevance.require_numbers_read(facts, sentences)
    relevance.require_events_used(facts, unit)
    relevance.require_no_capacity(facts, outline.question)
    kinds.require_kinds_apart(facts)
    measures.require_clear(facts, unit)
    measures.require_labels_fit(sentences[-1].answer_labels, unit)
    system.note_everything(facts)
    solution = system.solve(facts)
    rounded = solution(expression)
    if unknowns := names(rounded):
        raise Flawed(f"The story does not say {facts.unknowns[Name(unknowns[0])]}.", outline.question_at)
    system.require_sense(facts, solution)
    return _reading(facts, rounded, unit, solution), rounded


def _survey(outline: Outline, facts: Facts) -> None:
    """Note which nouns the story counts and which units it measures in, since an early sentence may not say."""
    stated = [phrase for _, clause in outline.statements for phrase in clause.within()]
    facts.counted = {p.head for p in (*outline.question.within(), *stated) if p.amount in ("number", "ask")}
    facts.told = facts.unread | {word for phrase in stated for word in (phrase.head, *phrase.modifiers)}
    facts.verbs = {part.verb for _, clause in outline.statements for part in (clause, *clause.adjuncts)}
    for phrase in stated:
        if phrase.unit and phrase.unit.dimension in ("mass", "volume", "length") and not phrase.aspect:
            facts.units.setdefault(phrase.of.head if phrase.of else "", phrase.unit)


def _read_statements(outline: Outline, refs: References) -> None:
    facts = refs.facts
    for index, clause in outline.statements:
        facts.sentence = index
        if index == outline.question_at:
            facts.conditions |= {at for phrase in clause.within() if phrase.value for at in _offsets(phrase.value)}
        if _says_equal(clause):
            facts.asks.add("even")
        facts.listed_kinds |= {word for phrase in clause.within() for kind in phrase.alternatives for word in kind}
        read_statement(clause, refs)


def _says_equal(clause: Clause) -> bool:
    return "equal" in clause.flags or any(phrase.amount == "same" for phrase in clause.within())


def _offsets(expression: Expr) -> set[int | None]:
    """Where the expression's numbers stand in the story."""
    return {node.at for node in walk(expression) if isinstance(node, Number)}


def _answer(outline: Outline, refs: References) -> tuple[Expr, Thing]:
    """The answer, which may still hold unknowns, and its unit."""
    facts = refs.facts
    for entry in facts.entries:
        if "unpriced" in entry.flags:
            entry.thing = refs.money()
        entry.value.is_used = False  # only use by the question or an equation counts
    answer, unit = read_question(outline.question, refs)
    system.gather_equations(facts)
    facts.sentence = outline.question_at
    is_rate = outline.question.find("per") and unit.unit and not unit.is_money
    return facts.note(answer(), unit, rule="plain" if is_rate else "amount"), unit


def _exact(expr: Expr, is_whole: bool = False) -> Expr:
    """The expression without rounding where the division comes out even, or the 1 of "1 for every 14"."""
    if isinstance(expr, Op):
        left, right = _exact(expr.left), _exact(expr.right)
        if expr.op == "*" and (short := _without_one(left, right, is_whole) or _without_one(right, left, is_whole)):
            return short
        return Op(expr.op, left, right)
    if isinstance(expr, Call):
        inner = _exact(expr.argument)
        return inner if _is_rounding(expr) and evaluate(inner).denominator == 1 else Call(expr.function, inner)
    return expr


def _without_one(count: Expr, rate: Expr, is_whole: bool) -> Expr | None:
    """`1 * 5` as `5`, unless it is the whole answer, and `28 * (1 / 14)` as `28 / 14`."""
    if is_one(count) and isinstance(rate, Number) and not is_whole:
        return rate
    if isinstance(rate, Op) and rate.op == "/" and is_one(rate.left):
        return count / rate.right
    return None


def _is_rounding(node: Expr) -> bool:
    return isinstance(node, Call) and node.function != "neg"


def _reading(facts: Facts, rounded: Expr, unit: Thing, solution: system.Solution) -> Reading:
    value = system.value_of(rounded)
    expression, used = _exact(rounded, is_whole=True), _offsets(rounded)
    has_no_decimal = value.denominator > 1 and "." not in format_value(value)
    if has_no_decimal and "up" in facts.asks and unit.dimension == "time":
        raise Unreadable("I cannot tell whether to round this time up.")
    if value == 0 and "start" in facts.asks:
        raise Unreadable("I cannot tell which moment the question takes for the start.")
    if isinstance(expression, Number):
        raise Flawed("The story states the answer, so there is nothing to work out.")
    relevance.require_understood(facts, expression, used)
    _note_situations(facts, expression)
    form = explaining.number_form(facts, expression, unit)
    return Reading(
        expression,
        value,
        format_value(value, form),
        explaining.unit_words(unit, value) + (f" per {facts.per.noun}" if facts.per else ""),
        explaining.facts_in_words(facts),
        explaining.steps(facts, expression, solution, unit, form),
        tuple(replace(quantity, used=at in used) for at, quantity in sorted(facts.quantities.items())),
        tuple(facts.situations),
    )


def _note_situations(facts: Facts, expression: Expr) -> None:
    """Add the situations that only the finished expression shows."""
    if any(_is_rounding(node) for node in walk(expression)):
        facts.situations.insert(0, "remainder")
    has_factor = any(isinstance(node, Number) and node.form == "factor" for node in walk(expression))
    if has_factor and "coins" not in facts.situations:
        facts.situation("convert")
