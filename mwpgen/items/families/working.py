"""Writing a model's equation and its worked steps as templates."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from mwpgen.checker.proving.explaining import DIRECTIONS, SIGNS, rounded_division
from mwpgen.equation import Call, Expr, Name, Number, Op, show, walk
from mwpgen.items.families.formulas import percent_of
from mwpgen.items.families.templates import SYMBOLS, NumberSlot
from mwpgen.language.rendering import write_number


def spellings(slots: Sequence[NumberSlot]) -> dict[Expr, str]:
    """How the stem writes each of its numerals, by the value that it stands for: `{n}/{d}` for n / d."""
    found = {slot.value: slot.source for slot in slots}
    return found | {percent_of(slot.value): f"{slot.source}%" for slot in slots if slot.is_percent}


def _numeral(expr: Expr, spelled: Mapping[Expr, str]) -> str | None:
    """The template for an expression that is written as one number."""
    match expr:
        case _ if expr in spelled:
            return spelled[expr]
        case Name():
            return f"{{{expr.name}}}"
        case Number():
            return show(expr)
        case Op("/", Number(value=top), Number(value=100)):
            return f"{show(Number(top))}%"
        case Op("/", Number(value=top), Number(value=bottom)) if 0 < top < bottom and top % 1 == bottom % 1 == 0:
            return f"{top}/{bottom}"
    return None


def equation_side(expr: Expr, spelled: Mapping[Expr, str], fractions: frozenset[str]) -> str:
    """One side of an equation. `fractions` names the variables that need brackets in a division."""

    def respelled(node: Expr, is_divided: bool = False) -> Expr:
        if node == Name("x"):
            return node
        if numeral := _numeral(node, spelled):
            is_fraction = "/" in numeral or (isinstance(node, Name) and node.name in fractions)
            numeral = numeral.lstrip(SYMBOLS)
            return Name(f"({numeral})" if is_fraction and is_divided else numeral)
        if isinstance(node, Op):
            divides = node.op in ("/", "mod")
            return Op(node.op, respelled(node.left, divides), respelled(node.right, divides))
        assert isinstance(node, Call)
        inner = respelled(node.argument)
        return Name(f"(-({show(inner)}))") if node.function == "neg" else Call(node.function, inner)

    return show(respelled(expr))


def operations(expr: Expr, spelled: Mapping[Expr, str]) -> list[Op | Call]:
    """The steps that a pupil takes, in order. A fraction or a percent in the stem is a number, not a step."""

    def visit(node: Expr) -> Iterator[Op | Call]:
        if isinstance(node, Op | Call) and (not _numeral(node, spelled) or (node == expr and node not in spelled)):
            for operand in (node.left, node.right) if isinstance(node, Op) else (node.argument,):
                yield from visit(operand)
            yield node

    return list(dict.fromkeys(visit(expr)))


def told_steps(key: Expr, spelled: Mapping[Expr, str]) -> list[Op | Call]:
    """The steps that get a line. A division is told with its rounding, and a change of sign is not told."""
    divisions = {rounded_division(node) for node in walk(key)}
    steps = (step for step in operations(key, spelled) if step not in divisions)
    return [step for step in steps if isinstance(step, Op) or step.function != "neg" or step == key]


def worked_steps(
    key: Expr, spelled: Mapping[Expr, str], results: Mapping[Expr, str], unlike: Collection[Expr] = ()
) -> tuple[str, ...]:
    """A line for each step. `results` holds, for steps whose unit is known, a pattern such as "{} boxes".

    The steps in `unlike` rename their fractions first.
    """

    def slot(node: Expr) -> str:
        return "{key}" if node == key else f"{{{show(node)}}}"

    def operand(node: Expr) -> str:
        if isinstance(node, Number) and node.value >= 1000:
            return write_number(node)
        return _numeral(node, spelled) or results.get(node, "{}").partition("{}")[0] + slot(node)

    def divided(node: Op) -> str:
        count, rest = Call("floor", node.left / node.right), Op("mod", node.left, node.right)
        return f"{operand(node.left)} ÷ {operand(node.right)} = {{{show(count)}}} remainder {{{show(rest)}}}"

    def line(step: Op | Call) -> str:
        result = results.get(step, "{}").replace("{}", slot(step))
        if isinstance(step, Op):
            if step.op == "mod":
                return f"{divided(step)}, so the leftover is {result}"
            if step in unlike:
                left, right = show(step.left), show(step.right)
                result = f"{{renamed({left}, {right})}} {SIGNS[step.op]} {{renamed({right}, {left})}} = {result}"
            return f"{operand(step.left)} {SIGNS[step.op]} {operand(step.right)} = {result}"
        if step.function == "neg":
            return f"The answer is {result}"
        division, direction = rounded_division(step), DIRECTIONS[step.function]
        return (
            f"{divided(division)}, so round {direction} to {result}" if division else f"Round {direction} to {result}"
        )

    return tuple(map(line, told_steps(key, spelled)))
