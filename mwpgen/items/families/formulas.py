"""Parsing keys, constraints and distractors into expression trees. Nothing here evaluates text."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from mwpgen.equation import Call, Expr, Name, Number, Op, constant, show, walk
from mwpgen.equation.algebra import fingerprint, identical
from mwpgen.errors import InputError

MAX_LENGTH = 500
MAX_NODES = 300
MAX_ARGUMENTS = 12
SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "\xa0": " ", "≤": "<=", "≥": ">=", "≠": "!=", "\n": " "})
QUOTED = re.compile(r"""("[^"]*"|'[^']*')""")
OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "mod"}
COMPARISONS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
# Each function's number of arguments; 0 means several.
ARITY = (
    dict.fromkeys(("ceil", "floor", "round", "abs", "numerator", "denominator", "digits", "whole"), 1)
    | dict.fromkeys(("gcd", "lcm", "carries", "borrows", "drop_carry", "smaller_from_larger"), 2)
    | dict.fromkeys(("borrow_without_reducing", "stop_borrow_at_zero", "renamed"), 2)
    | dict.fromkeys(("min", "max", "distinct"), 0)
)
TRUTHS = frozenset({*COMPARISONS.values(), "and", "or", "not", "whole", "distinct"})


@dataclass(frozen=True, slots=True)
class Apply(Name):
    """A function or a comparison. To algebra it is one more name, so proofs need know nothing about it."""

    function: str
    arguments: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Text(Name):
    """A quoted word, or else the word variable `name`."""

    is_quoted: bool = False


def apply(function: str, *arguments: Expr) -> Apply:
    return Apply(f"{function}({', '.join(map(show, arguments))})", function, arguments)


def variables_in(expr: Expr) -> Iterator[str]:
    for node in walk(expr):
        if isinstance(node, Apply):
            for argument in node.arguments:
                yield from variables_in(argument)
        elif isinstance(node, Name) and not (isinstance(node, Text) and node.is_quoted):
            yield node.name


def parse_formula(text: str, scope: Mapping[str, Expr], kind: str = "number") -> Expr:
    """A formula over the names in `scope`, whose value is a "number" or a "condition"."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula '{text[:40]}…' is too long: the limit is {MAX_LENGTH} characters.")
    pieces = QUOTED.split(text.strip())
    try:
        source = "".join(piece if index % 2 else _respell(piece) for index, piece in enumerate(pieces))
        tree = ast.parse(source, mode="eval").body
        if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MAX_NODES // 2:
            raise InputError("it has too many parts")
        expr = _Converter(source, scope).typed(tree, kind)
        if sum(1 for _ in walk(expr)) > MAX_NODES:
            raise InputError("it has too many parts")
    except InputError as error:
        raise InputError(f"Cannot read '{text}': {error}.") from None
    except (SyntaxError, ValueError, MemoryError):
        raise InputError(f"Cannot read '{text}'. Write it like a * (b + 2), or a > b, with every sign.") from None
    return expr


def _respell(text: str) -> str:
    """School notation in Python's grammar, where @ has the precedence that mod needs."""
    if re.search(r"[@#\\]", text):
        raise InputError("it holds a sign that has no meaning here")
    if re.search(r"%\s*(?!(?:mod|and|or|in|not)\b)[\w(]", text):
        raise InputError("% means percent. For a remainder, write a mod b")
    text = re.sub(r"([\w.]+)%", r"(\1 / 100)", text.translate(SIGNS))
    text = re.sub(
        r"(\w+)\s*(?:\^|\*\*)\s*([23])\b(?!\.)", lambda power: f"({'*'.join([power[1]] * int(power[2]))})", text
    )
    return re.sub(r"(?<![<>=!])=(?!=)", "==", re.sub(r"\bmod\b", "@", text))


def _kind(expr: Expr) -> str:
    if isinstance(expr, Text):
        return "word"
    return "condition" if isinstance(expr, Apply) and expr.function in TRUTHS else "number"


@dataclass(frozen=True)
class _Converter:
    source: str
    scope: Mapping[str, Expr]

    def typed(self, node: ast.expr, kind: str = "number") -> Expr:
        expr = self.convert(node)
        if _kind(expr) != kind:
            raise InputError(f"{self.written(node)} is a {_kind(expr)}, where a {kind} is needed")
        return expr

    def written(self, node: ast.expr) -> str:
        return (ast.get_source_segment(self.source, node) or "").replace("@", "mod")

    def convert(self, node: ast.expr) -> Expr:
        match node:
            case ast.Constant(value=str(word)):
                return Text(word, is_quoted=True)
            case ast.Constant() if re.fullmatch(r"\d{1,15}(\.\d{1,9})?|\.\d{1,9}", self.written(node)):
                value = Fraction(self.written(node))
                return Number(value, "whole" if value.denominator == 1 else "decimal")
            case ast.Name(id=name):
                if name not in self.scope:
                    raise InputError(f"{name} is not one of the names that it may use ({', '.join(self.scope)})")
                return self.scope[name]
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return Op(OPERATORS[type(op)], self.typed(left), self.typed(right))
            case ast.UnaryOp(ast.USub(), operand):
                inner = self.typed(operand)
                return Number(-inner.value, inner.form) if isinstance(inner, Number) else Call("neg", inner)
            case ast.UnaryOp(ast.Not(), operand):
                return apply("not", self.typed(operand, "condition"))
            case ast.BoolOp(op, values):
                return apply("and" if isinstance(op, ast.And) else "or", *(self.typed(v, "condition") for v in values))
            case ast.Compare(left, ops, rights):
                links = [self.compare(*link) for link in zip([left, *rights], ops, rights, strict=False)]
                return links[0] if len(links) == 1 else apply("and", *links)
            case ast.Call(ast.Name(id=function), arguments, []):
                return self.call(function, arguments)
            case ast.Tuple():
                raise InputError("numbers have no commas here: write 10000")
        raise InputError(f"{self.written(node)} is not part of the formula language")

    def compare(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> Expr:
        if isinstance(op, ast.In | ast.NotIn) and isinstance(right, ast.List | ast.Tuple) and right.elts:
            among = apply("or", *(self.compare(left, ast.Eq(), entry) for entry in right.elts))
            return among if isinstance(op, ast.In) else apply("not", among)
        if type(op) not in COMPARISONS:
            raise InputError("compare with <, <=, >, >=, ==, != or 'in [1, 2]'")
        kind = "word" if isinstance(op, ast.Eq | ast.NotEq) and _kind(self.convert(left)) == "word" else "number"
        return apply(COMPARISONS[type(op)], self.typed(left, kind), self.typed(right, kind))

    def call(self, function: str, nodes: list[ast.expr]) -> Expr:
        if function not in ARITY:
            raise InputError(f"{function}() is not a function. The functions are {', '.join(ARITY)}")
        if len(nodes) != ARITY[function] and (ARITY[function] or not 2 <= len(nodes) <= MAX_ARGUMENTS):
            raise InputError(
                f"{function}() was given {len(nodes)} values, and takes {ARITY[function] or f'2 to {MAX_ARGUMENTS}'}"
            )
        arguments = [self.typed(node) for node in nodes]
        return Call(function, arguments[0]) if function in ("ceil", "floor") else apply(function, *arguments)


def same(first: Expr, second: Expr) -> bool:
    """Whether two formulas are equal for all values. SymPy is spared those that differ at a sample point."""
    return first == second or (fingerprint(first) == fingerprint(second) and identical(first, second))


def without_renaming(expr: Expr) -> Expr:
    """`renamed(a, b)` is a, written over the common denominator of the two."""
    return expr.arguments[0] if isinstance(expr, Apply) and expr.function == "renamed" else expr


def percent_of(expr: Expr) -> Expr:
    return expr / constant(100)
