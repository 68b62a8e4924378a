"""What each well-known misconception makes of a model's key."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import add

from mwpgen.equation import Call, Expr, Name, Number, Op, constant, evaluate, names, substitute, walk
from mwpgen.items.families.authoring.givens import Given
from mwpgen.items.families.formulas import apply, parse_formula, same
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.parsed import Parsed

Slip = tuple[str, Expr]
OPPOSITES = {"+": "-", "-": "+", "*": "+", "/": "*"}
ONE, HUNDRED, X = constant(1), constant(100), Name("x")
# Up to this size, pupils add and subtract by counting.
COUNTED = 20


def misconceptions_for(parsed: Parsed, givens: Sequence[Given], situations: Sequence[str]) -> Iterator[Slip]:
    """Each misconception that could apply, the most telling first. Some will collide or be implausible."""
    slips = _Slips(parsed, givens, situations)
    for kind in (
        slips.remainders,
        slips.fractions,
        slips.comparisons,
        slips.measures,
        slips.percents,
        slips.steps,
        slips.undoing,
        slips.columns,
        slips.general,
    ):
        yield from kind()


def swapped(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr == old:
        return new
    if isinstance(expr, Op):
        return Op(expr.op, swapped(expr.left, old, new), swapped(expr.right, old, new))
    return Call(expr.function, swapped(expr.argument, old, new)) if isinstance(expr, Call) else expr


class _Slips:
    def __init__(self, parsed: Parsed, givens: Sequence[Given], situations: Sequence[str]) -> None:
        self.key, self.stem, self.situations = parsed.key, parsed.model.stem, situations
        sides = parsed.model.equation.split("=") if parsed.model.equation else ()
        self.told = [node for side in sides for node in walk(parse_formula(side, parsed.scope | {"x": X}))]
        self.vary = parsed.model.vary
        self.is_decimal = parsed.form == "decimal"
        self.operations = [step for step in parsed.steps if isinstance(step, Op)]
        self.givens: dict[Expr, Given] = {
            Name(given.name): given for given in givens if given.name in names(parsed.key)
        }
        self.values = {given.name: given.value for given in givens}

    def _with(self, old: Expr, new: Expr) -> Expr:
        return swapped(self.key, old, new)

    def _role(self, expr: Expr) -> str:
        given = self.givens.get(expr)
        return given.quantity.role if given and given.quantity else ""

    def _is_fraction(self, expr: Expr) -> bool:
        return expr in self.givens and bool(self.givens[expr].number.parts)

    def _is_share(self, expr: Expr) -> bool:
        """Whether the key gives it as a percent."""
        return same(expr * HUNDRED, self.key)

    def remainders(self) -> Iterator[Slip]:
        match self.key:
            case Call("ceil" | "floor" as function, Op("/", total, size)):
                yield "ignores-the-remainder", Call("floor" if function == "ceil" else "ceil", total / size)
                yield "gives-the-remainder", Op("mod", total, size)
            case Op("mod", total, size):
                yield "ignores-the-remainder", Call("floor", total / size)
                yield "gives-the-shortfall", size - self.key

    def fractions(self) -> Iterator[Slip]:
        for step in self.operations:
            left, right = step.left, step.right
            fractions = [side for side in (left, right) if self._is_fraction(side)]
            if step.op in ("+", "-") and len(fractions) == 2:
                yield from ((name, self._with(step, value)) for name, value in self._termwise(step))
            elif step.op == "*" and len({self.givens[side].number.parts[-1] for side in fractions}) < len(fractions):
                yield "keeps-the-denominator", self._with(step, apply("numerator", left) * right)
            elif step.op == "*" and len(fractions) == 1 and len(self.operations) == 1:
                yield "scales-top-and-bottom", fractions[0]
            elif step.op == "/" and (fractions or evaluate(step, self.values) < 1) and not self._is_share(step):
                yield (
                    "inverts-the-wrong-fraction" if fractions else "divides-big-by-small",
                    self._with(step, right / left),
                )
            for factor, other in ((left, right), (right, left)) if step.op == "*" else ():
                if factor in self.givens and 0 < evaluate(factor, self.values) < 1:
                    yield "multiplying-must-enlarge", self._with(step, other / factor)

    def _termwise(self, step: Op) -> Iterator[Slip]:
        sides = (step.left, step.right)
        is_mixed = [evaluate(side, self.values) > 1 for side in sides]
        parts = [Op("mod", side, ONE) if mixed else side for side, mixed in zip(sides, is_mixed, strict=True)]
        bottoms = [apply("denominator", side) for side in sides]
        # As written: 1 2/4 has the numerator 2, though its remainder by 1 is 1/2.
        tops = [
            part * bottom if part != side else apply("numerator", side)
            for side, part, bottom in zip(sides, parts, bottoms, strict=True)
        ]
        wholes = Op(step.op, *(Call("floor", side) for side in sides))
        # With like denominators, keeping one is right. What can go wrong is taking the smaller numerator away.
        is_like = len({self.givens[side].number.parts[-1] for side in sides}) == 1
        slips: list[Slip] = [("adds-tops-and-bottoms", Op(step.op, *bottoms))]
        if step.op == "+":
            slips.append(("keeps-one-denominator", apply("max", *bottoms)))
        elif "denominators" not in self.vary:
            slips.append(("skips-regrouping-a-whole" if is_like else "keeps-one-denominator", apply("max", *bottoms)))
        for name, bottom in slips:
            value = Op(step.op, *tops) / bottom
            value = apply("abs", value) if step.op == "-" else value
            yield name, wholes + value if any(is_mixed) else value

    def comparisons(self) -> Iterator[Slip]:
        scalings = [step for step in self.operations if step.op in ("*", "/")]
        for step in self.operations:
            roles = {self._role(step.left), self._role(step.right)}
            if step.op in ("+", "-") and "difference" in roles:
                misleading = data("authoring")["subtracting_words" if step.op == "+" else "adding_words"].split()
                if set(misleading) & set(re.findall(r"\w+", self.stem)):
                    flipped = Op(OPPOSITES[step.op], step.left, step.right)
                    yield "follows-the-keyword", self._with(step, apply("abs", flipped) if step.op == "+" else flipped)
            if step in scalings and "times-compare" in self.situations and ("factor" in roles or len(scalings) == 1):
                if step.op == "/" and "factor" in roles:
                    yield "reverses-the-comparison", self._with(step, step.left * step.right)
                yield "times-as-more", self._with(step, Op("+" if step.op == "*" else "-", step.left, step.right))
        match self.key:
            case Op("*", Op("/", first, second), third) | Op("*", third, Op("/", first, second)):
                if {"ratio", "unit-rate"} & set(self.situations) and {first, second, third} <= set(self.givens):
                    yield "ratio-as-difference", first + third - second

    def measures(self) -> Iterator[Slip]:
        sides = list(self.givens)
        if len(sides) == 2 and self.key in (sides[0] * sides[1], sides[1] * sides[0]) and "area" in self.situations:
            yield "mixes-area-and-perimeter", constant(2) * (sides[0] + sides[1])
        if len(sides) == 2 and "perimeter" in self.situations and isinstance(self.key, Op) and self.key.op == "*":
            yield "mixes-area-and-perimeter", sides[0] * sides[1]
        match self.key:
            case Op("*", share, whole) if any(g.is_percent and g.meaning == share for g in self.givens.values()):
                yield "gives-the-other-part", whole - self.key

    def percents(self) -> Iterator[Slip]:
        shares = {given.meaning: name for name, given in self.givens.items() if given.is_percent}
        match self.key:
            case Op("+" | "-" as sign, amount, change):
                for share in filter(shares.__contains__, walk(change)):
                    yield "percent-as-amount", Op(sign, amount, shares[share])
            case Op("/", result, Op("+" | "-" as sign, Number(value=1), share)) if share in shares:
                yield "percent-of-the-wrong-amount", Op(OPPOSITES[sign], result, share * result)
                yield "percent-as-amount", Op(OPPOSITES[sign], result, shares[share])
            case Op("/", part, share) if share in shares:
                yield "percent-of-the-wrong-amount", share * part
            case Op("*", Op("/", Op("-", first, second) as change, base), Number(value=100) as hundred):
                if base in (first, second):
                    yield "percent-as-amount", change
                    other = first if base == second else second
                    yield "percent-of-the-wrong-amount", apply("round", change / other * hundred)

    def undoing(self) -> Iterator[Slip]:
        """Solving px + q = r by doing to r what the story did to x."""
        match self.key:
            case Op("/", Op("+" | "-" as sign, total, extra), size) if self._undoes(sign, extra):
                yield "repeats-the-operation", Op(OPPOSITES[sign], total, extra) / size
            case Op("+" | "-" as sign, Op("/") as each, extra) if self._undoes(sign, extra):
                yield "repeats-the-operation", Op(OPPOSITES[sign], each, extra)

    def _undoes(self, sign: str, extra: Expr) -> bool:
        """Whether the equation adds `extra` to a term in x where the key subtracts it, or the reverse."""
        terms = (node for node in self.told if X in walk(node))
        if sign == "+":
            return any(term - extra in self.told for term in terms)
        return any(term + extra in self.told or extra + term in self.told for term in terms)

    def steps(self) -> Iterator[Slip]:
        last = self.key
        if not isinstance(last, Op):
            return
        for operand in (last.left, last.right):
            if operand in self.operations:
                yield "stops-after-one-step", operand
        match last:
            case Op("+" | "-" as sign, first, Op("*", second, third)) if {first, second, third} <= set(self.givens):
                yield "works-left-to-right", Op(sign, first, second) * third
            case Op("/" | "*" as sign, Op("+" | "-" as inner, first, second), third):
                yield "works-left-to-right", Op(inner, first, Op(sign, second, third))

    def columns(self) -> Iterator[Slip]:
        last = self.key
        if not (isinstance(last, Op) and last.op in ("+", "-") and self.is_decimal):
            return
        sides = [evaluate(side, self.values) for side in (last.left, last.right, last)]
        scales = [next((10**places for places in range(5) if side * 10**places % 1 == 0), 1) for side in sides[:2]]
        is_ragged = scales[0] != scales[1] and "digits" not in self.vary
        if is_ragged and all(side in self.givens and not self.givens[side].symbol for side in (last.left, last.right)):
            shifted = [
                side if scale == max(scales) else side / constant(max(scales) // scale)
                for side, scale in zip((last.left, last.right), scales, strict=True)
            ]
            yield "lines-up-last-digits", Op(last.op, *shifted)
        if min(sides) < 0:
            yield "two-negatives", Call("neg", last)
        elif max(sides) <= COUNTED and all(side.denominator == 1 for side in sides):
            if all(step.op in ("+", "-") for step in self.operations):
                yield "counts-the-start", Op(OPPOSITES[last.op], last, ONE)
        elif last.op == "+":
            yield "drops-the-carry", apply("drop_carry", last.left, last.right)
        else:
            yield "smaller-from-larger", apply("smaller_from_larger", last.left, last.right)
            yield "borrows-without-reducing", apply("borrow_without_reducing", last.left, last.right)
            yield "stops-borrowing-at-zero", apply("stop_borrow_at_zero", last.left, last.right)

    def general(self) -> Iterator[Slip]:
        last = self.key
        plain = [Name(given.name) for given in self.givens.values() if not given.is_percent]
        if len(plain) > 1 and len(plain) == len(self.givens):
            # Where the key depends on the sum alone, as 1 - a - b does, adding is a right first step.
            shifts = ({first.name: first + ONE, second.name: second - ONE} for first, second in pairwise(plain))
            if not all(same(substitute(last, shift), last) for shift in shifts):
                yield "adds-everything", reduce(add, plain)
        percents = {given.meaning for given in self.givens.values() if given.is_percent}
        if isinstance(last, Op) and last.op in OPPOSITES and not percents & {last.left, last.right}:
            flipped = Op(OPPOSITES[last.op], last.left, last.right)
            is_signed = min(evaluate(node, self.values) for node in walk(last)) < 0
            yield "wrong-operation", apply("abs", flipped) if last.op == "+" and not is_signed else flipped
            if last.op == "/":
                yield "wrong-operation", last.left - last.right
        for given in sorted(plain, key=lambda name: -abs(evaluate(name, self.values)))[:3]:
            yield "repeats-a-given", given
