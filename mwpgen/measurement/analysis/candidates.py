"""The ways in which the instances of one item model might be divided in two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from mwpgen.equation import NUMERAL, format_value
from mwpgen.measurement.responses.answers import spelling, value_of
from mwpgen.measurement.responses.data import Indices, Mask, Responses, factorize

FILLER = "filler"
# Columns that name or word an instance, and are no feature of it.
NOT_FEATURES = frozenset(
    {"model", "family", "text", "equation", "key", "unit", "note", "sheet", "status", "url", "radicals"}
)
MOST_CUTS = 40
MOST_LEVELS = 60
KINDS = ("distractor", "variable", "topic", "feature", "column", "pattern")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A division of the instances. `sides` describes those that are `inside`, then the others.

    `constraints` would keep only the one side or the other, in the language of family files. `kind` is one of
    `KINDS`; a pattern is something that no one declared, such as a number being even.
    """

    kind: str
    name: str
    inside: Mask
    sides: tuple[str, str]
    constraints: tuple[str, str] | None = None


def candidates(responses: Responses, items: Indices) -> list[Candidate]:
    """In the order of `KINDS`."""
    found = list(_distractors(responses, items))
    numbers: dict[str, list[Fraction]] = {}
    for column, cells in responses.item_info.items():
        texts = [cells[item] for item in items]
        if column in NOT_FEATURES - {"key"} or len(set(texts)) < 2:
            continue
        prefix, _, rest = column.partition("_")
        kind, name = {"value": ("variable", rest), "feature": ("feature", rest)}.get(prefix, ("column", column))
        kind, name = ("topic" if column == "topic" else kind), name or column
        if column == "key":
            found += _keys(responses, items, texts)
        elif kind != "feature" and (values := _values(texts)):
            found += _cuts(kind, name, values)
            if kind == "variable":
                numbers[name] = values
        else:
            found += _levels(kind, name, texts)
    found += _patterns(numbers) if numbers else _written_numbers(responses, items)
    return sorted((one for one in found if 0 < one.inside.sum() < len(items)), key=lambda one: KINDS.index(one.kind))


def _distractors(responses: Responses, items: Indices) -> Iterator[Candidate]:
    held = [{option.misconception for option in responses.options.get(responses.items[item], ())} for item in items]
    for name in sorted(set().union(*held) - {"", FILLER}):
        sides = f"the distractor {name} is offered", f"the distractor {name} is not offered"
        yield Candidate("distractor", name, np.array([name in names for names in held]), sides)


def _keys(responses: Responses, items: Indices, keys: Sequence[str]) -> Iterator[Candidate]:
    """The key's position among the options, and its size."""
    options = [{one.label: one.value for one in responses.options.get(responses.items[item], ())} for item in items]
    if all(options) or not _values(keys):
        yield from _levels("pattern", "the key's position", [spelling(key) for key in keys])
    if values := _values([labels.get(spelling(key), key) for labels, key in zip(options, keys, strict=True)]):
        yield from _cuts("pattern", "key", values)


def _written_numbers(responses: Responses, items: Indices) -> Iterator[Candidate]:
    """Without variables, the numbers in the texts stand in for them, if each text has as many."""
    texts = responses.item_info.get("text")
    written = [re.findall(NUMERAL, texts[item]) for item in items] if texts else []
    for at, column in enumerate(zip(*written, strict=True)) if len(set(map(len, written))) == 1 else ():
        yield from _cuts("column", f"number {at + 1} in the text", _values(column))


def _values(texts: Sequence[str]) -> list[Fraction]:
    values = [value for text in texts if not any(map(str.isalpha, text)) and (value := value_of(text)) is not None]
    return values if len(values) == len(texts) else []


def _cuts(kind: str, name: str, values: Sequence[Fraction]) -> Iterator[Candidate]:
    distinct = sorted(set(values))
    rank = np.searchsorted(np.array(distinct, float), np.array(values, float))
    cuts = set(np.linspace(0, len(distinct) - 2, MOST_CUTS).astype(int).tolist()) if len(distinct) > 1 else set()
    cuts |= {at for at in range(len(distinct) - 1) if len(str(int(distinct[at]))) != len(str(int(distinct[at + 1])))}
    editable = kind == "variable" or name == "key"
    for cut in sorted(cuts):
        sides = f"{name} <= {format_value(distinct[cut])}", f"{name} >= {format_value(distinct[cut + 1])}"
        yield Candidate(kind, name, rank <= cut, sides, sides if editable else None)
    # One value may stand out from its neighbours, as 5 does in the times tables.
    for at in range(1, len(distinct) - 1) if len(distinct) <= min(12, len(values) / 2) else ():
        sides = f"{name} == {format_value(distinct[at])}", f"{name} != {format_value(distinct[at])}"
        yield Candidate(kind, name, rank == at, sides, sides if editable else None)


def _levels(kind: str, name: str, texts: Sequence[str]) -> Iterator[Candidate]:
    levels, code = factorize(texts)
    largest = 0 if len(levels) > MOST_LEVELS else len(levels) // 2 if len(levels) <= min(8, len(texts) / 2) else 1
    for size in range(1, largest + 1):
        for chosen in combinations(range(len(levels)), size):
            if 2 * size == len(levels) and chosen[0]:
                continue
            words, others = (
                [levels[at] for at in chosen],
                [level for at, level in enumerate(levels) if at not in chosen],
            )
            listed = ", ".join(f'"{word}"' for word in words)
            said = " or ".join(word or "empty" for word in words)
            opposite = " or ".join(word or "empty" for word in others) if len(others) <= 4 else f"not {said}"
            constraints = (f"{name} in [{listed}]", f"{name} not in [{listed}]") if kind == "variable" else None
            yield Candidate(
                kind, name, np.isin(code, chosen), (f"{name} is {said}", f"{name} is {opposite}"), constraints
            )


def _patterns(numbers: dict[str, list[Fraction]]) -> Iterator[Candidate]:
    for name, values in numbers.items():
        for step in (10, 5, 2) if all(value.denominator == 1 for value in values) else (1,):
            multiple = "a whole number" if step == 1 else f"a multiple of {step}"
            test = f"whole({name})" if step == 1 else f"whole({name} / {step})"
            inside = np.array([value.denominator == 1 and value.numerator % step == 0 for value in values])
            sides = f"{name} is {multiple}", f"{name} is not {multiple}"
            yield Candidate("pattern", name, inside, sides, (test, f"not {test}"))
    for first, second in combinations(list(numbers)[:12], 2):
        sides = f"{first} == {second}", f"{first} != {second}"
        inside = np.array([one == other for one, other in zip(numbers[first], numbers[second], strict=True)])
        yield Candidate("pattern", f"{first} and {second}", inside, sides, sides)
