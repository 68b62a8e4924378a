"""Putting a story's variables in place of the numerals in its equation."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from mwpgen.equation import Equation, Expr, Name, Number, parse_equation, substitute, walk
from mwpgen.equation.solving import isolate
from mwpgen.equation.tree import rewrite
from mwpgen.errors import InputError
from mwpgen.items.families.authoring.constraints import formula_text
from mwpgen.items.families.authoring.givens import Given
from mwpgen.items.families.conditions import Sides
from mwpgen.items.families.formulas import same


def _bindings(expr: Expr, givens: Sequence[Given]) -> Iterator[dict[int | None, Expr]]:
    """Each way for an equation's numerals, by offset, to stand for the givens with their values."""
    numerals = list(dict.fromkeys(node for node in walk(expr) if isinstance(node, Number) and node.at is not None))
    choices = [
        [given.meaning for given in givens if given.value == numeral.value * (100 if given.is_percent else 1)]
        + [Name(given.name) for given in givens if given.is_percent and given.value == numeral.value]
        + [Number(numeral.value, numeral.form if numeral.form != "mixed" else "fraction")]
        for numeral in numerals
    ]
    for chosen in islice(product(*choices), 2000):
        yield {numeral.at: choice for numeral, choice in zip(numerals, chosen, strict=True)}


def _bound(expr: Expr, binding: dict[int | None, Expr]) -> Expr:
    return rewrite(expr, lambda leaf: binding.get(leaf.at, leaf) if isinstance(leaf, Number) else leaf)


def own_key(equation: Equation, givens: Sequence[Given]) -> Expr:
    if equation.letters:
        raise InputError("With --own, write the equation in the story's numbers, not in letters.")
    if len({(given.value, given.is_percent) for given in givens}) < len(givens):
        raise InputError("With --own, the story's numbers must differ, so that each has one place in the equation.")
    return _bound(equation.solution, next(_bindings(equation.solution, givens)))


def story_order(
    text: str | None, told: Sides | None, givens: Sequence[Given], key: Expr, percents: Sequence[str]
) -> str | None:
    """The equation over the variables, if it says more than the key does. It is the user's, or else the one `told`."""
    for left, right in (
        _candidates(text, givens) if text and not parse_equation(text).letters else [told] if told else []
    ):
        if (solution := isolate(left, right, "x")) and same(solution, key):
            written = f"{formula_text(left, percents)} = {formula_text(right, percents)}"
            return None if written == f"x = {formula_text(key, percents)}" else written
    return None


def _candidates(text: str, givens: Sequence[Given]) -> Iterator[Sides]:
    equation = parse_equation(text)
    left, right = (substitute(side, {equation.unknown: Name("x")}) for side in (equation.left, equation.right))
    for binding in _bindings(left - right, givens):
        yield _bound(left, binding), _bound(right, binding)
