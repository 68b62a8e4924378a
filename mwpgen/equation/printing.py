"""Expressions as text that parses back to the same value."""

from mwpgen.equation.numerals import format_number
from mwpgen.equation.tree import Call, Expr, Name, Number, Op

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "mod": 2}


def show(expr: Expr) -> str:
    if isinstance(expr, Number):
        return format_number(expr)
    if isinstance(expr, Name):
        return expr.name
    if isinstance(expr, Call):
        inner = show(expr.argument)
        if expr.function != "neg":
            return f"{expr.function}({inner})"
        return f"-{inner}" if isinstance(expr.argument, Name) else f"-({inner})"
    left, right = show(expr.left), show(expr.right)
    if _precedence(expr.left) < PRECEDENCE[expr.op] or _is_divided_fraction(expr, expr.left):
        left = f"({left})"
    if (
        _precedence(expr.right) <= PRECEDENCE[expr.op]
        or right.startswith("-")
        or _is_divided_fraction(expr, expr.right)
    ):
        right = f"({right})"
    return f"{left} {expr.op} {right}"


def _precedence(expr: Expr) -> int:
    return PRECEDENCE[expr.op] if isinstance(expr, Op) else 3


def _is_divided_fraction(parent: Op, operand: Expr) -> bool:
    return parent.op in ("/", "mod") and isinstance(operand, Number) and "/" in format_number(operand)
