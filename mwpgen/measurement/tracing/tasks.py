"""From a problem's text, key and options to the task that the tracer works on."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from mwpgen.equation import NUMERAL, Expr, Name, Number, evaluate, parse_numeral, show, walk
from mwpgen.equation.tree import rewrite
from mwpgen.errors import InputError
from mwpgen.items.families.model import FILLER
from mwpgen.measurement.maths import read_maths
from mwpgen.measurement.responses.answers import value_of
from mwpgen.measurement.responses.data import Option
from mwpgen.measurement.tracing.attempts import Task
from mwpgen.measurement.tracing.misconceptions import built_in_distractors, named_ways


def make_task(
    text: str, *, id: str = "", key: str = "", equation: str = "", kind: str = "", options: Sequence[Option] = ()
) -> Task:
    """A task for a story, or for arithmetic such as "3/5 + 1/4". The key is needed only if the maths is not read.

    Without a `kind`, problems with the same shape of arithmetic are one kind. Raises `InputError` if there is no key.
    """
    name = id or text
    try:
        maths = read_maths(text, equation)
    except InputError as error:
        raise InputError(f"The problem {name[:60]}: {error}") from None
    values = {option.label: value for option in options if (value := value_of(option.value)) is not None}
    worked = evaluate(maths.expression) if maths else None
    answer = values.get(key.upper(), value_of(key)) if key else worked
    if answer is None:
        raise InputError(
            f"The key of {name[:60]!r} is {key[:20]!r}. Tracing needs a number, or options that are numbers."
            if key
            else f"Cannot work out {name[:60]!r}, so it needs a key. Give that in a file of items, with its text."
        )
    # A reading that misses the author's key is of some other problem.
    maths = maths if worked == answer else None
    named = [(values[o.label], o.misconception) for o in options if o.label in values and o.misconception != FILLER]
    expression = maths.expression if maths else None
    numbers = _numbers(text) if text != id or maths else ()
    task = Task(name, kind, answer, expression, numbers, options=tuple(values.values()))
    if maths and not values:
        named = named_ways(task) + built_in_distractors(maths, text)
    misconceptions = tuple(dict.fromkeys((value, label) for value, label in named if label and value != answer))
    return replace(task, kind=kind or shape(task), misconceptions=misconceptions)


def shape(task: Task) -> str:
    """The arithmetic without its numbers, such as "fraction + fraction, 2 denominators"."""
    if task.expression is None:
        return task.id

    def form(leaf: Number | Name) -> Expr:
        return Name(leaf.form) if isinstance(leaf, Number) else leaf

    bottoms = {node.parts[-1] for node in walk(task.expression) if isinstance(node, Number) and node.parts}
    return f"{show(rewrite(task.expression, form))}, {len(bottoms)} denominators"


def _numbers(text: str) -> tuple[Fraction, ...]:
    found = []
    for numeral, percent in re.findall(rf"({NUMERAL})(?![0-9]*-[a-z])( ?%)?", text):
        with suppress(InputError):
            found.append(parse_numeral(numeral).value / (100 if percent else 1))
    return tuple(found)
