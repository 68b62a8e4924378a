"""Deciding whether two expressions are the same function of their names."""

import zlib
from functools import lru_cache
from typing import Any

from mwpgen.equation.tree import Call, Expr, Name, Number, Op, names, walk

PRIME = 2**61 - 1


def fingerprint(expr: Expr) -> int:
    """The value at one arbitrary point, modulo a prime. Different fingerprints rule out an identity quickly."""
    if isinstance(expr, Name):
        return _point(expr.name)
    if isinstance(expr, Number):
        return _divide(expr.value.numerator, expr.value.denominator)
    if isinstance(expr, Call):
        inner = fingerprint(expr.argument)
        return -inner % PRIME if expr.function == "neg" else _point(f"{expr.function}({inner})")
    if expr.op == "mod":
        return fingerprint(_without_mod(expr))
    left, right = fingerprint(expr.left), fingerprint(expr.right)
    if expr.op == "/":
        return _divide(left, right)
    return (left + right if expr.op == "+" else left - right if expr.op == "-" else left * right) % PRIME


def identical(first: Expr, second: Expr) -> bool:
    """Prove with SymPy that the two are equal for every value of their names.

    Each side becomes a quotient of polynomials. `ceil` and `floor` become new variables, shared where
    their arguments are themselves identical.
    """
    variables = list(dict.fromkeys(names(first) + names(second)))
    calls = sum(_rounds(node) for side in (first, second) for node in walk(side))
    ring, *generators = _ring(max(1, len(variables) + calls))
    symbols = dict(zip(variables, generators, strict=False))
    rounded: list[tuple[str, Any, Any]] = []

    def convert(expr: Expr) -> tuple[Any, Any]:
        if isinstance(expr, Name):
            return symbols[expr.name], ring.one
        if isinstance(expr, Number):
            return ring(expr.value.numerator), ring(expr.value.denominator)
        if isinstance(expr, Call):
            top, bottom = convert(expr.argument)
            if expr.function == "neg":
                return -top, bottom
            for index, (function, other_top, other_bottom) in enumerate(rounded):
                if function == expr.function and top * other_bottom == other_top * bottom:
                    return generators[len(variables) + index], ring.one
            rounded.append((expr.function, top, bottom))
            return generators[len(variables) + len(rounded) - 1], ring.one
        if expr.op == "mod":
            return convert(_without_mod(expr))
        (a, b), (c, d) = convert(expr.left), convert(expr.right)
        if expr.op in "*/":
            return (a * c, b * d) if expr.op == "*" else (a * d, b * c)
        if b != d:
            a, c, b = a * d, c * b, b * d
        return (a + c, b) if expr.op == "+" else (a - c, b)

    (a, b), (c, d) = convert(first), convert(second)
    return bool(b) and bool(d) and bool(a * d == c * b)


def _rounds(node: Expr) -> bool:
    return (isinstance(node, Call) and node.function != "neg") or (isinstance(node, Op) and node.op == "mod")


def _without_mod(expr: Op) -> Expr:
    return expr.left - expr.right * Call("floor", expr.left / expr.right)


@lru_cache(maxsize=64)
def _ring(size: int) -> Any:
    from sympy import ZZ, Symbol, ring

    return ring([Symbol(f"v{index}") for index in range(size)], ZZ)


@lru_cache(maxsize=4096)
def _point(name: str) -> int:
    return pow(7, zlib.crc32(name.encode()) + 99, PRIME)


def _divide(top: int, bottom: int) -> int:
    if bottom == 1:
        return top % PRIME
    return top * pow(bottom, -1, PRIME) % PRIME if bottom % PRIME else 0
