"""Rewriting the checker's answer so that its steps are those that a teacher would take."""

from collections.abc import Mapping
from fractions import Fraction

from mwpgen.equation import Call, Expr, Name, Number, Op, evaluate


def plainest(key: Expr, values: Mapping[str, Fraction]) -> Expr:
    """The same formula, without dividing by a quotient or converting each term apart. `values` are the story's."""
    if isinstance(key, Call):
        return Call(key.function, plainest(key.argument, values))
    if not isinstance(key, Op):
        return key
    key = Op(key.op, plainest(key.left, values), plainest(key.right, values))
    match key:
        case Op("/", amount, Op("/", Number(value=1), count)):
            return amount * count
        case Op("/", amount, Op("/", Name() as first, Name() as second)):
            for share, times in ((amount / first, second), (second / first, amount)):
                if evaluate(share, values) % 1 == 0 and evaluate(first / second, values) % 1:
                    return share * times
        case Op("+" | "-" as sign, Op("/", first, Number() as factor), Op("/", second, Number() as other)):
            if factor.value == other.value != 100:
                return Op(sign, first, second) / factor
    return key
