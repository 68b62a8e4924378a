"""Whether a story's answer, as an expression over its quantities, is an equation's solution."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, permutations

from mwpgen.equation.algebra import fingerprint, identical
from mwpgen.equation.parser import Equation
from mwpgen.equation.tree import Call, Expr, Name, Number, Op, constant, evaluate, rewrite, substitute, walk

# Past this many bindings the answer is no, which is the safe answer.
MAX_BINDINGS = 20_000

Choices = dict[Fraction, list[Expr]]


def gives(reading: Expr, equation: Equation) -> bool:
    """True if some binding of the equation's numerals and letters makes its solution identical to `reading`.

    A numeral binds to a quantity of `reading` with the same value, or stays a constant that `reading` implies.
    Letters bind to distinct quantities.
    """
    if not equation.letters and evaluate(equation.solution) != evaluate(reading):
        return False
    for target, bound in islice(_attempts(reading, equation), MAX_BINDINGS):
        if fingerprint(bound) == target[1] and identical(bound, target[0]):
            return True
    return False


def symbolic(expr: Expr) -> Expr:
    """`expr` with a variable in place of each numeral that was written down."""
    return rewrite(expr, lambda leaf: _spell_out(leaf)[0] if isinstance(leaf, Number) else leaf)


def _attempts(reading: Expr, equation: Equation) -> Iterator[tuple[tuple[Expr, int], Expr]]:
    quantities = list(dict.fromkeys(n for n in walk(reading) if isinstance(n, Number) and n.at is not None))
    choices = _choices(reading)
    general = symbolic(reading)
    for counts in _repeat_counts(reading, equation):
        fixed = {_variable(count).name: constant(count.value) for count in counts}
        target = substitute(general, fixed)
        marked = target, fingerprint(target)
        for letters in permutations(_letter_choices(quantities, equation), len(equation.letters)):
            values = dict(zip(equation.letters, letters, strict=True))
            for bound in _bindings(equation.solution, choices, values):
                yield marked, bound


def _letter_choices(quantities: list[Number], equation: Equation) -> list[Expr]:
    """What a letter may stand for: a quantity, and the parts of one where the equation has letters to spare."""
    wholes = [_spell_out(quantity)[0] for quantity in quantities]
    spare = len(equation.letters) > len(quantities)
    return wholes + [
        part for quantity in quantities if spare or quantity.form == "percent" for _, part in _spell_out(quantity)[1]
    ]


def _bindings(expr: Expr, choices: Choices, letters: dict[str, Expr]) -> Iterator[Expr]:
    if isinstance(expr, Name):
        yield letters[expr.name]
    elif isinstance(expr, Call):
        for argument in _bindings(expr.argument, choices, letters):
            yield Call(expr.function, argument)
    elif isinstance(expr, Op):
        if expr.op == "/" and isinstance(expr.left, Number) and isinstance(expr.right, Number):
            yield from (c for c in choices.get(evaluate(expr), ()) if isinstance(c, Op))
        if next(_bindings(expr.right, choices, letters), None) is not None:
            for left in _bindings(expr.left, choices, letters):
                for right in _bindings(expr.right, choices, letters):
                    yield Op(expr.op, left, right)
    elif expr.at is None:
        yield expr
    else:
        yield from choices.get(expr.value, ())
        if expr.parts and expr.value > 0:
            *whole, top, bottom = (Number(Fraction(part), at=expr.at) for part in expr.parts)
            yield from _bindings(whole[0] + top / bottom if whole else top / bottom, choices, letters)


def _choices(reading: Expr) -> Choices:
    """For each value, what a numeral with that value may stand for."""
    found: dict[Fraction, dict[Expr, None]] = defaultdict(dict)
    implied: set[Fraction] = set()
    for node in walk(reading):
        if isinstance(node, Op) and _is_converted_quantity(node):
            found[evaluate(node)][symbolic(node)] = None
        elif isinstance(node, Number) and node.at is None:
            implied |= {node.value, Fraction(node.value.numerator), Fraction(node.value.denominator)}
            implied |= {Fraction(1), 1 / node.value} if node.value else set()
        elif isinstance(node, Number):
            whole, parts = _spell_out(node)
            for value, choice in [(node.value, whole), *parts]:
                found[value][choice] = None
            if node.form == "percent":
                implied |= {Fraction(1), Fraction(100), Fraction(1, 100)}
            elif node.value.denominator > 1:
                implied.add(Fraction(1))
    for value in implied:
        found[value][constant(value)] = None
    return {value: list(options) for value, options in found.items()}


def _is_converted_quantity(node: Op) -> bool:
    """Whether the node is one quantity in another unit: 50 cents as 0.5, or 2 dozen as 24."""
    return isinstance(node.left, Number) and isinstance(node.right, Number) and node.right.form == "factor"


def _spell_out(number: Number) -> tuple[Expr, list[tuple[Fraction, Expr]]]:
    """A quantity as an expression over variables, and the value of each numeral within it."""
    if number.at is None:
        return number, []
    variable = _variable(number)
    parts: list[tuple[Fraction, Expr]] = []
    whole: Expr = variable
    if number.form == "percent":
        parts, whole = [(abs(number.value) * 100, variable)], variable / constant(100)
    elif number.parts:
        pieces: list[Expr] = [Name(f"{variable.name}.{index}") for index in range(len(number.parts))]
        if number.parts[-2] == 1:
            pieces[-2] = constant(1)
        parts = [(Fraction(part), piece) for part, piece in zip(number.parts, pieces, strict=True)]
        whole = pieces[-2] / pieces[-1]
        if len(pieces) == 3:
            parts.append((abs(number.value) % 1, whole))
            whole = pieces[0] + whole
    if number.value < 0:
        return Call("neg", whole), [*parts, (-number.value, whole)]
    return whole, parts


def _variable(number: Number) -> Name:
    return Name(f"#{number.at}")


def _repeat_counts(reading: Expr, equation: Equation) -> Iterator[tuple[Number, ...]]:
    """Sets of quantities to hold constant, so that 3 rows of 5 can be `5 + 5 + 5`. The empty set comes first."""
    yield ()
    addends = Counter(
        side.value if isinstance(side, Number) else side
        for node in walk(equation.solution)
        if isinstance(node, Op) and node.op in "+-"
        for side in (node.left, node.right)
        if isinstance(side, Number | Name)
    )
    counts = [
        count
        for node in walk(reading)
        if isinstance(node, Op) and node.op == "*"
        for count, size in ((node.left, node.right), (node.right, node.left))
        if isinstance(count, Number) and count.at is not None and count.value > 1
        if any(count.value == n and (isinstance(a, Name) or a == evaluate(size)) for a, n in addends.items())
    ]
    for size in (1, 2):
        yield from combinations(counts, size)
