"""The answer in words: how its numbers are written, and the steps that lead to it."""

from collections.abc import Callable
from fractions import Fraction

from mwpgen.checker.facts.record import Facts, Note
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.proving.retelling import facts_in_words
from mwpgen.equation import Call, Expr, Number, Op, evaluate, format_value, names, show, walk
from mwpgen.equation.algebra import fingerprint
from mwpgen.equation.equivalence import symbolic

__all__ = ["facts_in_words", "number_form", "steps", "unit_words", "with_unit"]

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
DIRECTIONS = {"ceil": "up", "floor": "down"}


def number_form(facts: Facts, expression: Expr, unit: Thing) -> str:
    """Answers are written as fractions where the story works in fractions, and otherwise as decimals."""
    forms = {node.form for node in walk(expression) if isinstance(node, Number) and node.at is not None}
    if unit.is_money or unit.head == "percent" or "decimal" in forms:
        return "decimal"
    in_fractions = forms & {"fraction", "mixed"} or "as fraction" in facts.asks
    return "fraction" if in_fractions or not unit.unit else "decimal"


def steps(facts: Facts, expression: Expr, solve: Callable[[Expr], Expr], unit: Thing, form: str) -> tuple[str, ...]:
    """One line for each operation, labelled with what its result counts."""
    nodes = dict.fromkeys(node for node in walk(expression) if isinstance(node, Op | Call))
    labels = _labels(facts, solve) if len(nodes) > 1 else {}
    told_with_rounding = {rounded_division(node) for node in nodes}
    lines = (
        _step(node, with_unit(evaluate(node), unit, form) if node == expression else _result(node, labels, form), form)
        for node in nodes
        if node not in told_with_rounding
    )
    return tuple(line for line in lines if line)


def _labels(facts: Facts, solve: Callable[[Expr], Expr]) -> dict[int, Note]:
    """What each worked-out value counts, by its fingerprint."""
    labels: dict[int, Note] = {}
    for note in facts.notes:
        if not isinstance(note.value, Number) and not names(value := solve(note.value)):
            labels.setdefault(fingerprint(symbolic(value)), note)
    return labels


def rounded_division(node: Expr) -> Op | None:
    if not isinstance(node, Call) or node.function not in DIRECTIONS:
        return None
    return node.argument if isinstance(node.argument, Op) and node.argument.op == "/" else None


def _result(node: Expr, labels: dict[int, Note], form: str) -> str:
    """A value on the way. A part of something that is counted whole is a rate, and says what it is for."""
    note, value = labels.get(fingerprint(symbolic(node))), evaluate(node)
    if note is None or note.rule != "plain" or note.thing.unit or value.denominator == 1:
        return with_unit(value, note.thing if note else None, form)
    return f"{_written(value, form)} {note.label if 'for each' in note.label else ''}".strip()


def _step(node: Op | Call, result: str, form: str) -> str:
    """The line for one operation. A change of sign needs none."""
    if isinstance(node, Op):
        if node.op == "mod":
            return f"{_with_remainder(node, form)}, so the leftover is {result}"
        return f"{_operand(node.left, form)} {SIGNS[node.op]} {_operand(node.right, form)} = {result}"
    if division := rounded_division(node):
        return f"{_with_remainder(division, form)}, so round {DIRECTIONS[node.function]} to {result}"
    return f"Round {DIRECTIONS[node.function]} to {result}" if node.function in DIRECTIONS else ""


def _with_remainder(division: Op, form: str) -> str:
    count, rest = divmod(evaluate(division.left), evaluate(division.right))
    top, bottom = _operand(division.left, form), _operand(division.right, form)
    return f"{top} ÷ {bottom} = {count} remainder {format_value(rest, form)}"


def _written(value: Fraction, form: str) -> str:
    return format_value(value, "mixed" if form == "fraction" else form)


def _operand(expr: Expr, form: str) -> str:
    is_as_told = isinstance(expr, Number) and expr.form != "factor"
    text = show(expr) if is_as_told else _written(evaluate(expr), form)
    return f"({text})" if text.startswith("-") else text


def with_unit(value: Fraction, thing: Thing | None, form: str) -> str:
    text = _written(value, form)
    if thing is None:
        return text
    if thing.is_money and len(text.partition(".")[2]) == 1:
        text += "0"
    return f"{text} {unit_words(thing, value)}".strip()


def unit_words(thing: Thing, value: Fraction) -> str:
    if (not thing.head and not thing.unit) or thing.head == "percent":
        return thing.label
    is_measure = thing.unit is not None and not thing.is_money
    is_singular = value == 1 or (is_measure and 0 < value < 1)
    return thing.words(not is_singular)
