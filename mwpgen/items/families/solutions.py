"""Proving a worked solution: each equation in it is an identity, and it ends with the key."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mwpgen.equation import NUMERAL, Call, Expr, Number, Op, constant, parse_numeral, walk
from mwpgen.errors import InputError
from mwpgen.items.families.formulas import parse_formula, percent_of, same, without_renaming
from mwpgen.items.families.templates import NumberSlot, Template
from mwpgen.language.nouns import singular
from mwpgen.language.units import Unit, find_unit

TOKEN = re.compile(rf"(?P<numeral>{NUMERAL})|divided by|multiplied by|take away|[^\W\d]+(?:[-'’][^\W\d]+)*|\S")
SIGNS = (
    dict.fromkeys(("+", "plus"), "+")
    | dict.fromkeys(("-", "−", "–", "minus", "take away"), "-")
    | dict.fromkeys(("*", "×", "·", "times", "multiplied by"), "*")
    | dict.fromkeys(("/", "÷", "divided by"), "/")
    | dict.fromkeys(("=", "equals"), "=")
    | dict.fromkeys(("remainder", "r"), "remainder")
    | {"(": "(", ")": ")", "mod": "mod"}
    | dict.fromkeys((".", ",", ";", ":", "?", "!", "so", "and", "then"), ".")
)
# Words that say "equals" when they follow a calculation.
RESULTS = ("is", "are", "makes", "gives", "leaves")
OPERATION_WORDS = {
    "+": "add(?:s|ed|ing)?|sum",
    "-": "subtract(?:s|ed|ing)?|difference",
    "*": "multipl(?:y|ies|ied|ying)|product",
    "/": "divid(?:es?|ed|ing)|quotient",
}


@dataclass(frozen=True)
class Term:
    """A number in a line. `is_slot` is false for a numeral that the author typed; `bare` is a percent's number."""

    expr: Expr
    is_slot: bool
    unit: Unit | None = None
    bare: Expr | None = None


def prove_solution(lines: Sequence[tuple[str, Template]], key: Expr, givens: Sequence[Expr]) -> None:
    """Raises `InputError` naming the line at fault. Of the other words, only those for operations are checked."""
    worked = [*givens]
    last: list[Term | str] = []
    for text, template in lines:
        try:
            for last in _runs(list(_tokens(template, key))):
                worked += _prove(last, [*walk(key), *worked])
                _require_operation(last, template, key, worked)
        except InputError as error:
            raise InputError(f'The solution\'s line "{text}" {error}') from None
    ending = last[-1] if last and isinstance(last[-1], Term) and last[-2:-1] in ([], ["="]) else None
    if lines and not (ending and any(same(ending.expr, end) for end in (key, percent_of(key)))):
        raise InputError("The solution's last number must be the key. Write it as {key}.")


def _require_operation(run: list[Term | str], line: Template, key: Expr, worked: list[Expr]) -> None:
    """A step told in words, such as "Add {a} and {b} to get {key}", must name the operation that gives its result."""
    text = " ".join(piece.lower() for piece in line if isinstance(piece, str))
    named = {sign for sign, words in OPERATION_WORDS.items() if re.search(rf"\b(?:{words})\b", text)}
    if not (named and len(run) == 1 and isinstance(run[0], Term) and run[0].is_slot):
        return
    result = run[0].bare or run[0].expr
    signs = {step.op for step in walk(key) if isinstance(step, Op) and same(step, result)} & set(OPERATION_WORDS)
    if signs and not signs & named and not any(same(result, value) for value in worked):
        raise InputError("names an operation that does not give its result. Write it like {a} + {b} = {a + b}.")


def _tokens(template: Template, key: Expr) -> Iterator[Term | str]:
    raw: list[Term | str] = []
    for piece in template:
        if isinstance(piece, NumberSlot):
            raw.append(Term(without_renaming(piece.value), is_slot=True))
        elif isinstance(piece, str):
            raw += [
                Term(Number(parse_numeral(match[0]).value), False) if match["numeral"] else match[0].lower()
                for match in TOKEN.finditer(piece)
            ]
        else:
            raw.append("word")
    for before, token, after in zip(["", *raw], raw, [*raw[1:], ""], strict=False):
        if isinstance(token, Term):
            unit = find_unit(singular(after)) if isinstance(after, str) else None
            is_percent = after in ("%", "percent")
            yield (
                Term(percent_of(token.expr), token.is_slot, bare=token.expr)
                if is_percent
                else replace(token, unit=unit)
            )
        elif token == "x" and isinstance(before, Term):
            yield "*"
            if not (isinstance(after, Term) or after in ("(", "$")):
                yield Term(key, is_slot=True)
        elif token == "x":
            yield Term(key, is_slot=True)
        elif (
            token == "of" and (isinstance(after, Term) or after == "$") and (isinstance(before, Term) or before == "%")
        ):
            yield "*"
        elif token in "<>≤≥≠≈^²³":
            raise InputError(f"uses '{token}', which cannot be proved. Use + − × ÷ and =.")
        elif token in RESULTS or token in SIGNS:
            yield SIGNS.get(token, "is")


def _runs(tokens: list[Term | str]) -> Iterator[list[Term | str]]:
    """Each stretch of numbers joined by signs."""
    run: list[Term | str] = []
    for token in [*tokens, "."]:
        if token == "is":
            side = run[len(run) - run[::-1].index("=") :] if "=" in run else run
            if len(side) < 3:
                continue
            token = "="
        ends_number = bool(run) and (isinstance(run[-1], Term) or run[-1] == ")")
        if token == "." or (ends_number and (isinstance(token, Term) or token == "(")):
            while run and not isinstance(run[-1], Term) and run[-1] != ")":
                run.pop()
            if any(isinstance(part, Term) for part in run):
                yield run
            run = []
        if token != "." and (run or isinstance(token, Term) or token in ("(", "-")):
            run.append(token)


def _split(run: list[Term | str], sign: str) -> list[list[Term | str]]:
    parts: list[list[Term | str]] = [[]]
    for token in run:
        parts = [*parts, []] if token == sign else [*parts[:-1], [*parts[-1], token]]
    return parts


def _formula(side: list[Term | str]) -> Expr:
    scope = {f"n{index}": token.expr for index, token in enumerate(side) if isinstance(token, Term)}
    try:
        return parse_formula(" ".join(t if isinstance(t, str) else f"n{i}" for i, t in enumerate(side)), scope)
    except InputError:
        raise InputError("has a calculation that cannot be read. Write it like {a} + {b} = {a + b}.") from None


def _prove(run: list[Term | str], known: list[Expr]) -> list[Expr]:
    """The values that a run establishes."""
    run, *remainder = _split(run, "remainder")
    sides = _split(run, "=")
    values = [_formula(side) for side in sides]
    # Teachers write 0.25 × 100 = 25%.
    if isinstance(run[-1], Term) and run[-1].bare and len(sides[-1]) == 1 and same(values[0], run[-1].bare):
        return values
    if remainder:
        division, rest = values[0], _formula(remainder[0])
        if not (isinstance(division, Op) and division.op == "/" and len(values) == 2):
            raise InputError("has a remainder that follows no division.")
        if same(values[1], Call("floor", division)) and same(rest, Op("mod", division.left, division.right)):
            return [values[1], rest]
    elif len(values) == 1:
        term = run[0] if len(run) == 1 and isinstance(run[0], Term) else Term(values[0], is_slot=True)
        if not term.is_slot or any(same(term.bare or term.expr, value) for value in known):
            return []
        raise InputError("has a value that is neither given, nor worked out before, nor a step toward the key.")
    elif all(same(values[0], value) for value in values) or _converts(sides):
        return values
    raise InputError("is not true for all values.")


def _converts(sides: list[list[Term | str]]) -> bool:
    """Whether the sides are one amount in two units: 1 foot = 12 inches."""
    terms = [side[0] for side in sides if len(side) == 1 and isinstance(side[0], Term)]
    if len(sides) != 2 or len(terms) != 2 or not (terms[0].unit and terms[1].unit):
        return False
    first, second = terms[0].unit, terms[1].unit
    return (first.dimension, first.system) == (second.dimension, second.system) and same(
        terms[0].expr * constant(first.size), terms[1].expr * constant(second.size)
    )
