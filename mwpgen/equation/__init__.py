"""Equations: parsing, exact values, solving and equivalence."""

from mwpgen.equation.numerals import NUMERAL, format_value, parse_numeral
from mwpgen.equation.parser import Equation, parse_equation
from mwpgen.equation.printing import show
from mwpgen.equation.tree import Call, Expr, Name, Number, Op, constant, evaluate, names, substitute, walk

__all__ = [
    "NUMERAL",
    "Call",
    "Equation",
    "Expr",
    "Name",
    "Number",
    "Op",
    "constant",
    "evaluate",
    "format_value",
    "names",
    "parse_equation",
    "parse_numeral",
    "show",
    "substitute",
    "walk",
]
