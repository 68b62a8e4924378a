"""What makes a shape's numbers a fair exercise, whatever the story: the limits kept, and no trivial step."""

from collections.abc import Mapping
from fractions import Fraction

from mwpgen.curriculum.standards import Limits
from mwpgen.equation import Call, Expr, Number, Op, evaluate, names, walk
from mwpgen.items.shapes import Shape

MAX_DENOMINATOR = 72
Values = Mapping[str, Fraction]


class Rules:
    """The rules for one shape. Steps that hold only `given` numbers are the user's choice, and exempt."""

    def __init__(self, shape: Shape, limits: Limits, given: Mapping[str, Number], signed: bool) -> None:
        self.shape = shape
        self.limits = limits
        self.given = given
        self.free = [slot for slot in shape.slots if slot not in given]
        self.forms = {shape.form(slot) for slot in shape.slots}
        self.signed = signed or "negative" in self.forms
        solution = shape.equation.solution
        operations = [node for node in walk(solution) if isinstance(node, Op)]
        self.steps = [node for node in operations if set(names(node)) - set(given)]
        self.rounded = [node.argument for node in walk(solution) if isinstance(node, Call) and node.function != "neg"]
        fixed = {slot: number.value for slot, number in given.items()}
        self.whole = (
            self.forms <= {"whole", "negative"}
            and not limits.uneven
            and all(
                evaluate(node, fixed).denominator == 1 for node in operations if node not in self.steps + self.rounded
            )
        )

    def allow(self, values: Values) -> bool:
        if not self.free:
            return True
        try:
            answer = evaluate(self.shape.equation.solution, values)
            return (
                self._distinct(values, answer)
                and all(self._fair(step, values) for step in self.steps)
                and self._tidy(answer, values)
            )
        except ZeroDivisionError:
            return False

    def is_hard_enough(self, values: Values) -> bool:
        results = (evaluate(step, values) for step in self.steps)
        return max(abs(value) for value in (*values.values(), *results)) >= self.limits.least

    def _distinct(self, values: Values, answer: Fraction) -> bool:
        """A number that repeats by accident lets a wrong method reach the key."""
        everything = [*values.values(), answer]
        return all(everything.count(values[slot]) == 1 for slot in self.free)

    def _tidy(self, answer: Fraction, values: Values) -> bool:
        if self.limits.uneven and answer.denominator == 1:
            return False
        if self.signed and "negative" not in self.forms and min(evaluate(s, values) for s in self.steps) > 0:
            return False
        if "fraction" in self.forms or self.limits.uneven:
            return answer.denominator <= MAX_DENOMINATOR
        return (answer * 100).denominator == 1 or not self.forms & {"decimal", "percent"}

    def _fair(self, step: Op, values: Values) -> bool:
        left, right, result = (evaluate(node, values) for node in (step.left, step.right, step))
        if result == 0 or (result < 0 and not self.signed) or abs(result) > self.limits.most:
            return False
        if step.op in "+-":
            return True
        is_rounded = step.op == "mod" or step in self.rounded
        if is_rounded and (left % right == 0 or left < 2 * right):
            return False
        if self.whole and not is_rounded and result.denominator > 1:
            return False
        if (step.op == "/" and result == 1) or self._drawn(step.right, right) == 1:
            return False
        if step.op == "*" and self._drawn(step.left, left) == 1:
            return False
        factors = (left, right) if step.op == "*" else (right, Fraction(left // right))
        if self.limits.written and (max(left, right) > 9999 or (min(factors) > 9 and max(factors) > 99)):
            return False
        return (
            max(factors) <= self.limits.factor
            and min(factors) <= self.limits.small_factor
            and (step.op == "*" or right <= self.limits.divisor or isinstance(step.right, Number))
        )

    def _drawn(self, operand: Expr, value: Fraction) -> Fraction | None:
        return value if set(names(operand)) - set(self.given) else None
