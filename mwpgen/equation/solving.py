"""Solving for one unknown, keeping the answer as an expression so that it shows the steps."""

from mwpgen.equation.tree import Call, Expr, Name, Op, constant, names

ONE = constant(1)
ZERO = constant(0)
INVERSES = {"+": "-", "-": "+", "*": "/", "/": "*"}


def isolate(left: Expr, right: Expr, unknown: str) -> Expr | None:
    """What `unknown` equals, or None unless it stands once or the equation is linear in it."""
    in_left, in_right = names(left).count(unknown), names(right).count(unknown)
    if in_left + in_right == 1:
        return _peel(left, right, unknown) if in_left else _peel(right, left, unknown)
    if in_right > in_left:
        left, right = right, left
    first, second = _linear(left, unknown), _linear(right, unknown)
    if first is None or second is None:
        return None
    slope, rest = _combine("-", first[0], second[0]), _combine("-", second[1], first[1])
    return None if slope is None else (rest or ZERO) / slope


def _peel(side: Expr, other: Expr, unknown: str) -> Expr | None:
    while not isinstance(side, Name):
        if isinstance(side, Call) and side.function == "neg":
            side, other = side.argument, Call("neg", other)
        elif isinstance(side, Op) and side.op in INVERSES:
            side, other = _undo(side, other, unknown)
        else:
            return None
    return other


def _undo(side: Op, other: Expr, unknown: str) -> tuple[Expr, Expr]:
    """The operand that holds the unknown, and what it equals."""
    if unknown in names(side.left):
        return side.left, Op(INVERSES[side.op], other, side.right)
    if side.op in "+*":
        return side.right, Op(INVERSES[side.op], other, side.left)
    return side.right, Op(side.op, side.left, other)


def _linear(expr: Expr, unknown: str) -> tuple[Expr | None, Expr | None] | None:
    """`expr` as (slope, intercept), where None stands for zero; None if it is not linear."""
    if unknown not in names(expr):
        return None, expr
    if isinstance(expr, Name):
        return ONE, None
    if isinstance(expr, Call) and expr.function == "neg":
        expr = Op("-", ZERO, expr.argument)
    if not isinstance(expr, Op) or expr.op == "mod":
        return None
    left, right = _linear(expr.left, unknown), _linear(expr.right, unknown)
    if left is None or right is None:
        return None
    if expr.op in "+-":
        return _combine(expr.op, left[0], right[0]), _combine(expr.op, left[1], right[1])
    if right[0] is None:
        return _scale(expr.op, left[0], expr.right), _scale(expr.op, left[1], expr.right)
    if left[0] is None and expr.op == "*":
        return _scale("*", right[0], expr.left), _scale("*", right[1], expr.left)
    return None


def _combine(op: str, left: Expr | None, right: Expr | None) -> Expr | None:
    if right is None:
        return left
    if left is None:
        return right if op == "+" else Call("neg", right)
    return Op(op, left, right)


def _scale(op: str, term: Expr | None, factor: Expr) -> Expr | None:
    if term is None:
        return None
    return factor if term is ONE and op == "*" else Op(op, term, factor)
