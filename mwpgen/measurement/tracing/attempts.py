"""The problems that pupils were set, and what they wrote."""

from dataclasses import dataclass
from fractions import Fraction

from mwpgen.equation import Expr, Number, format_value, walk
from mwpgen.measurement.tracing.answers import read_answer


@dataclass(frozen=True)
class Task:
    """A problem as the tracer sees it. Problems of one `kind`, such as an item model, are expected to go alike.

    `numbers` are those of the text, in order. `misconceptions` pairs each distractor's value with its name.
    With `options`, the pupil chooses among those values.
    """

    id: str
    kind: str
    key: Fraction
    expression: Expr | None = None
    numbers: tuple[Fraction, ...] = ()
    misconceptions: tuple[tuple[Fraction, str], ...] = ()
    options: tuple[Fraction, ...] = ()

    def __hash__(self) -> int:
        return hash(self.id)

    def spell(self, value: Fraction) -> str:
        """A value as a fraction if the problem has fractions, and otherwise as a decimal."""
        nodes = walk(self.expression) if self.expression else ()
        return format_value(value, "fraction" if any(isinstance(n, Number) and n.parts for n in nodes) else "decimal")

    def misconception(self, answer: str) -> str | None:
        """The name of the first distractor that has the answer's value."""
        written = read_answer(answer)[1]
        return next((name for value, name in self.misconceptions if value == written != self.key), None)


@dataclass(frozen=True)
class Attempt:
    """`answer` is as written. `marked` is the marker's decision, if it is to overrule the key."""

    task: Task
    answer: str
    marked: bool | None = None

    @property
    def written(self) -> str:
        written, value = read_answer(self.answer)
        return self.task.spell(value) if value is not None and value in self.task.options else written

    @property
    def is_right(self) -> bool:
        return read_answer(self.answer)[1] == self.task.key if self.marked is None else self.marked

    @property
    def misconception(self) -> str | None:
        return None if self.is_right else self.task.misconception(self.answer)


Histories = dict[str, list[Attempt]]  # each pupil's attempts, oldest first
