"""The equation and the key of a problem whose text a teacher has changed."""

from dataclasses import replace

from mwpgen.checker import Check, Reading, check
from mwpgen.curriculum.standards import Limits, standards
from mwpgen.equation import Name, Number, parse_equation, show, walk
from mwpgen.equation.tree import rewrite
from mwpgen.errors import InputError
from mwpgen.generation.judging import worked_key
from mwpgen.items.problem import Problem


def rekeyed(old: Problem, text: str, equation: str, reading: Reading) -> Problem:
    """`old` with a text that the checker has verified against `equation`, and with the key from that reading."""
    limits = next((standard.limits for standard in standards() if standard.id == old.standard), Limits())
    equation = str(parse_equation(equation))
    answer, steps = worked_key(equation, reading, limits)
    situation = old.situation if old.situation in reading.situations else next(iter(reading.situations), old.situation)
    key = {"answer": answer, "unit": reading.unit, "verdict": "verified"}
    return replace(old, text=text, equation=equation, solution=steps, situation=situation, **key)


def follow_numbers(old_text: str, old_equation: str, new: Check) -> str | None:
    """The old equation with the new text's numbers, taken in the order in which the two texts give them."""
    before, after = (_numerals(reading) for reading in (check(old_text, old_equation).reading, new.reading))
    if not before or len(before) != len(after):
        return None
    changes = {was.value: now for was, now in zip(before, after, strict=True)}

    def change(leaf: Number | Name) -> Number | Name:
        return changes.get(leaf.value, leaf) if isinstance(leaf, Number) else leaf

    equation = parse_equation(old_equation)
    return _parsed(str(replace(equation, left=rewrite(equation.left, change), right=rewrite(equation.right, change))))


def suggested_equation(text: str, result: Check) -> str | None:
    """An equation that a sound story is verified against."""
    equation = _parsed(f"x = {show(result.reading.expression)}") if result.reading else None
    return equation if equation and check(text, equation).passed else None


def _numerals(reading: Reading | None) -> list[Number]:
    nodes = walk(reading.expression) if reading else ()
    found = {node.at: node for node in nodes if isinstance(node, Number) and node.at is not None}
    return [found[at] for at in sorted(found)]


def _parsed(equation: str) -> str | None:
    try:
        return str(parse_equation(equation))
    except InputError:
        return None
