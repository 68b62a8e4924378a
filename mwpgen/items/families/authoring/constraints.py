"""The constraints of a new model: the checker's own, and those that keep each step as it is in the story."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np

from mwpgen.curriculum.standards import NO_LIMIT, Limits
from mwpgen.equation import Call, Expr, Name, Number, Op, constant, evaluate, names, show, walk
from mwpgen.items.drawing import Span
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.formulas import Apply, apply, parse_formula, percent_of
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.space import Space, joined
from mwpgen.items.rules import MAX_DENOMINATOR, Values

ZERO, ONE = constant(0), constant(1)


def formula_text(expr: Expr, percents: Sequence[str], key: Expr | None = None) -> str:
    """A formula as an author would type it, with `a%` for a percent and `key` for the key."""

    def respelled(node: Expr) -> Expr:
        if node == key:
            return Name("key")
        if isinstance(node, Apply):
            parts = [show(respelled(argument)) for argument in node.arguments]
            if node.function == "not":
                return Name(f"not {parts[0]}")
            return Name(
                f"{node.function}({', '.join(parts)})"
                if node.function[0].isalpha()
                else f" {node.function} ".join(parts)
            )
        if isinstance(node, Op):
            is_percent = any(node == percent_of(Name(name)) for name in percents)
            return (
                Name(f"{show(node.left)}%") if is_percent else Op(node.op, respelled(node.left), respelled(node.right))
            )
        return Call(node.function, respelled(node.argument)) if isinstance(node, Call) else node

    return show(respelled(expr))


def constraints_for(
    parsed: Parsed,
    source: Draws,
    conditions: Sequence[Expr],
    results: Sequence[tuple[Expr, Span]],
    percents: Sequence[str],
) -> tuple[str, ...]:
    """Those that the `source` meets, and that reject something which the others let through."""
    values = {name: column.at(0) for name, column in source.numbers.items()}
    tied = {
        c.arguments[1] for c in conditions if isinstance(c, Apply) and c.function == "==" and len(set(c.arguments)) > 1
    }
    free = [Name(name) for name in values if Name(name) not in tied]
    candidates = [
        *(_strict(condition, source) for condition in conditions),
        *_like_the_source(parsed, values),
        *_within(parsed, parsed.limits),
        *_believable(results),
    ]
    wanted = [condition for condition in candidates if source.holds(condition)[0]]
    # A number that repeats by accident lets a wrong method reach the key, even if it repeats in the source.
    wanted += [apply("distinct", *free, parsed.key)] if free else []
    draws = joined(list(islice(Space(parsed).batches("constraints"), 6)))
    texts = [formula_text(condition, percents, parsed.key) for condition in wanted]
    masks = {text: draws.holds(parse_formula(text, parsed.scope, "condition")) for text in texts}
    if free and not np.all(list(masks.values()), axis=0).any():
        del masks[texts[-1]]
    for text in sorted(masks, key=len, reverse=True):
        others = np.all([mask for other, mask in masks.items() if other != text], axis=0)
        if np.any(others) and (masks[text] | ~others).all():
            del masks[text]
    return tuple(masks)


def _strict(condition: Expr, source: Draws) -> Expr:
    """`a - b >= 0` as `a > b`, since a result of zero makes a poor exercise."""
    match condition:
        case Apply(_, ">=" | ">", (value, Number())) if source.value(value).at(0) > 0:
            return _above_zero(value)
    return condition


def _above_zero(value: Expr) -> Expr:
    return apply(">", value.left, value.right) if isinstance(value, Op) and value.op == "-" else apply(">", value, ZERO)


def _like_the_source(parsed: Parsed, values: Values) -> Iterator[Expr]:
    rounded = [node.argument for node in walk(parsed.key) if isinstance(node, Call) and node.function != "neg"]
    has_whole_numbers = all(value.denominator == 1 for value in values.values())
    for step in parsed.steps:
        yield from (_above_zero(step), apply("<", step, ZERO))
        if not isinstance(step, Op):
            continue
        if step != parsed.key:
            # At 50% off, a pupil who stops at the discount has the key.
            yield apply("!=", step, parsed.key)
        if step in rounded or step.op == "mod":
            division = step.left / step.right
            yield from (apply("not", apply("whole", division)), apply(">", division, constant(2)))
            continue
        value = evaluate(step, values)
        # The share in a rise of 100% is whole by accident.
        is_meant = value != 1 or step == parsed.key
        if is_meant and (step.op == "/" or (has_whole_numbers and value.denominator == 1)):
            # Only a division that is meant to come out even: 3/4 ÷ 1/8 may, and 7.50 ÷ 2.50 may as well.
            yield apply("whole", step)
        if step.op == "/":
            yield apply("!=", step, ONE)
        if parsed.form == "decimal":
            yield apply("whole", constant(100) * step)
    if parsed.form == "fraction":
        yield apply("not", apply("whole", parsed.key))
        yield apply("<=", apply("denominator", parsed.key), constant(MAX_DENOMINATOR))
    elif not has_whole_numbers:
        yield apply("not", apply("whole", parsed.key))


def _within(parsed: Parsed, limits: Limits) -> Iterator[Expr]:
    def at_most(value: Expr, most: int) -> Iterator[Expr]:
        if most < NO_LIMIT and names(value):
            yield apply("<=", value, constant(most))

    for step in parsed.steps:
        yield from at_most(step, limits.most)
        if isinstance(step, Op) and step.op in ("*", "/", "mod"):
            factors = (step.left, step.right) if step.op == "*" else (step.right, step.left / step.right)
            for factor in factors:
                yield from at_most(factor, limits.factor)
            yield from at_most(apply("min", *factors), limits.small_factor)
            yield from at_most(step.right, NO_LIMIT if step.op == "*" else limits.divisor)
    for name, variable in parsed.variables.items():
        if variable.type == "fraction" and limits.fractions == "unit":
            yield apply("==", apply("numerator", Name(name)), ONE)


def _believable(results: Sequence[tuple[Expr, Span]]) -> Iterator[Expr]:
    for expr, span in results:
        if math.isfinite(span.high):
            yield apply("<=", expr, constant(math.ceil(span.high)))
        if math.isfinite(span.low):
            yield apply(">=", expr, constant(math.floor(span.low))) if span.low else _above_zero(expr)
        if span.step == Fraction(1):
            yield apply("whole", expr)
