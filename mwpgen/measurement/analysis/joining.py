"""Joining responses to the family file that they came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from mwpgen.equation import NUMERAL, Name, format_value, parse_numeral
from mwpgen.errors import InputError
from mwpgen.items.families import Family, ItemModel
from mwpgen.items.families.columns import Column
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.features import describe, features_of
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.templates import NumberSlot, parse_template
from mwpgen.measurement.responses.answers import value_of
from mwpgen.measurement.responses.data import Responses

_NUMBER = re.compile(rf"((?<!\w)[-−])?[$€£]?({NUMERAL})")


def join_family(responses: Responses, family: Family) -> Responses:
    """Fill in each instance's model from its id, and its variables and features from its text."""
    models, size = {model.id: model for model in family.models}, len(responses.items)
    info = {column: list(cells) for column, cells in responses.item_info.items()}
    found: dict[str, dict[int, dict[str, str]]] = {}
    for at, item in enumerate(responses.items):
        known = {column: cells[at] for column, cells in info.items() if cells[at]}
        model = models.get(known.get("model", item.rpartition("-")[0]))
        if model is None or known.get("family", family.id) != family.id:
            continue
        cells = {"family": family.id, "model": model.id, "topic": model.topic or "", "situation": model.situation or ""}
        cells["radicals"] = " ".join(variable.name for variable in model.variables if variable.role == "radical")
        if "text" in known and not any(column.startswith("value_") for column in known):
            cells |= {f"value_{name}": value for name, value in _values(model, known["text"])}
        found.setdefault(model.id, {})[at] = cells | known
    if not found:
        raise InputError(f"No item in the responses is an instance of the family {family.id}.")
    for name, instances in found.items():
        features = _features(models[name], instances)
        for at, cells in instances.items():
            for column, cell in (features.get(at, {}) | cells).items():
                if cell:
                    if column not in info:
                        info[column] = [""] * size
                    info[column][at] = cell
    return replace(responses, item_info={column: tuple(cells) for column, cells in info.items()})


def _features(model: ItemModel, instances: Mapping[int, Mapping[str, str]]) -> dict[int, dict[str, str]]:
    """The digits, regrouping and denominators of each instance whose numbers are all known."""
    names = [variable.name for variable in model.variables if variable.is_number]
    values = {}
    for at, cells in instances.items():
        written = (cells.get(f"value_{name}", cells.get(f"value_{name.lower()}", "")) for name in names)
        row = [value for value in map(value_of, written) if value is not None and abs(value.numerator) < 1e16]
        if len(row) == len(names) and all(value.denominator < 1e16 for value in row):
            values[at] = [value.as_integer_ratio() for value in row]
    if not values or not names:
        return {}
    columns = np.array(list(values.values()), np.int64).transpose(1, 2, 0)
    draws = Draws(len(values), {name: Column.reduced(*parts) for name, parts in zip(names, columns, strict=True)}, {})
    levels = {feature: feature.measure(draws).tolist() for feature in features_of(Parsed(model))}
    return {
        at: {f"feature_{kind}": said for kind, said in describe({f: each[row] for f, each in levels.items()}).items()}
        for row, at in enumerate(values)
    }


def _values(model: ItemModel, text: str) -> Iterator[tuple[str, str]]:
    """The text has the stem's numerals in the stem's order, whatever agreement did to its words."""
    variables = {variable.name: variable for variable in model.variables}
    slots: list[NumberSlot | None] = []
    for piece in parse_template(model.stem, variables, {name: Name(name) for name in variables}):
        if isinstance(piece, NumberSlot):
            slots.append(piece)
        elif isinstance(piece, str):
            slots += [None] * len(_NUMBER.findall(piece))
    written = _NUMBER.findall(text)
    for slot, (sign, numeral) in zip(slots, written, strict=True) if len(slots) == len(written) else ():
        if slot is not None:
            number = parse_numeral(numeral)
            values = [format_value(-number.value if sign else number.value)] if len(slot.parts) == 1 else number.parts
            pairs = zip(slot.parts, values, strict=True) if len(values) == len(slot.parts) else ()
            yield from ((part.name, str(value)) for part, value in pairs if isinstance(part, Name))
    for variable in model.variables:
        listed = () if variable.is_number else (word.text for word in variable.values if word.text in text)
        words = [word for word in listed if re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text)]
        # With two words of its list in the text, either may be another variable's, or the stem's own.
        if words and all(word in max(words, key=len) for word in words):
            yield variable.name, max(words, key=len)
