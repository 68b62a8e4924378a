"""What the checker's reading of one text says of the same story with other numbers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from mwpgen.checker.facts.record import Facts, Note
from mwpgen.checker.proving import system
from mwpgen.checker.proving.sense import value_fault
from mwpgen.checker.reading import read_into
from mwpgen.checker.verdicts import Rejection
from mwpgen.checker.words.tokens import split_sentences
from mwpgen.equation import Call, Expr, Name, Number, constant, names, substitute
from mwpgen.equation.tree import rewrite
from mwpgen.errors import InputError
from mwpgen.items.families.formulas import apply, percent_of, same

ZERO = constant(0)
SLIVER = Fraction(1, 9973)
PROBES = tuple(map(Fraction, ("-1000", "-1/2", "1/100", "1/3", "1/2", "1", "5/4", "2", "30", "1000000")))
Sides = tuple[Expr, Expr]


@dataclass(frozen=True)
class Placed:
    """A slot's numeral in a text: where it stands, its formula and its value."""

    span: range
    expr: Expr
    value: Fraction


@dataclass(frozen=True)
class General:
    """A reading over the model's variables. `answer` keeps every rounding; it is None if the story is flawed.

    `conditions` are all that the checker asks of the values: no negative stock, whole things, facts that agree.
    `equation` is the one that the story states, with x for its unknown, if it states just one.
    """

    answer: Expr | None
    conditions: tuple[Expr, ...]
    over_variables: Callable[[Expr], Expr]
    equation: Sides | None


def generalize(text: str, placed: Sequence[Placed]) -> General:
    """Read a text that the checker finds sound or flawed. Raises `InputError` if a slot is not read as its number."""
    sentences, facts = split_sentences(text), Facts()
    numbers = [token.number for sentence in sentences for token in sentence.tokens if token.number]
    meanings = dict(_meaning(slot, numbers, text) for slot in placed)

    def over_variables(expr: Expr) -> Expr:
        return rewrite(expr, lambda leaf: _leaf(leaf, meanings))

    answer = None
    conditions: dict[Expr, None] = {}
    with suppress(Rejection):
        answer = over_variables(read_into(sentences, facts)[1])
    with suppress(Rejection):
        solution = system.solve(facts)
        for note in facts.notes:
            if not names(value := solution(note.value)) and names(value := over_variables(value)):
                conditions |= dict.fromkeys(_sensible(facts, note, value))
        for left, right, _ in facts.equations:
            sides = [solution(left), solution(right)]
            if not any(map(names, sides)) and not same(*map(over_variables, sides)):
                conditions[apply("==", *map(over_variables, sides))] = None
    stated = _stated(facts)
    equation = (over_variables(stated[0]), over_variables(stated[1])) if stated else None
    return General(answer, tuple(conditions), over_variables, equation)


def _stated(facts: Facts) -> Sides | None:
    if len(facts.equations) != 1:
        return None
    left, right, _ = facts.equations[0]
    unknowns: dict[str, Expr] = dict.fromkeys(names(left) + names(right), Name("x"))
    sides = substitute(left, unknowns), substitute(right, unknowns)
    return None if len(unknowns) != 1 else sides if names(left) else (sides[1], sides[0])


def _meaning(slot: Placed, numbers: Sequence[Number], text: str) -> tuple[int | None, Expr]:
    """The offset of the number that the checker found at a slot, and what that number is in terms of the slot."""
    for number in numbers:
        if number.at in slot.span:
            is_percent = number.form == "percent"
            value, expr = number.value * (100 if is_percent else 1), percent_of(slot.expr) if is_percent else slot.expr
            if abs(value) == abs(slot.value):
                return number.at, expr if value == slot.value else Call("neg", expr)
    numeral = text[slot.span.start : slot.span.stop]
    raise InputError(f'The checker does not read {numeral} as a number of its own in "{text}"')


def _leaf(leaf: Number | Name, meanings: Mapping[int | None, Expr]) -> Expr:
    if isinstance(leaf, Name):
        return leaf
    form = {"percent": "percent", "fraction": "fraction", "mixed": "fraction"}.get(leaf.form, "decimal")
    return meanings.get(leaf.at) or Number(leaf.value, form)


def _sensible(facts: Facts, note: Note, value: Expr) -> list[Expr]:
    """The checker's rule for one value, as conditions: a least value, and a grain such as a whole thing or a cent.

    The rule is found by trying it on some values. If it turns out to be of another kind, nothing can be proved.
    """

    def allows(probe: Fraction) -> bool:
        return not value_fault(facts, note, probe)

    smallest = Fraction(1) / (note.thing.unit.size if note.thing.unit else 1)
    sign = ">" if not allows(Fraction(0)) else ">=" if not allows(Fraction(-1)) else ""
    grain = None if allows(SLIVER) else smallest if allows(smallest) else Fraction(1)
    for probe in (*PROBES, smallest):
        has_sign = not sign or probe > 0 or (probe == 0 and sign == ">=")
        if allows(probe) != (has_sign and (grain is None or probe % grain == 0)):
            raise InputError(f"The checker's rule for {note.label} cannot be carried over to other numbers.")
    conditions: list[Expr] = [apply(sign, value, ZERO)] if sign else []
    if grain:
        conditions.append(apply("whole", value if grain == 1 else value * constant(1 / grain)))
    # A value with no rule must still exist.
    return conditions or [apply("==", value, value)]
