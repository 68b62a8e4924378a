"""Laying out a new family file, for its author to read and edit."""

from dataclasses import fields
from fractions import Fraction
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, FoldedScalarString

from mwpgen.equation import format_value
from mwpgen.items.families.documents import FORMAT, as_text, dump_document
from mwpgen.items.families.model import Family, ItemModel, Variable

HEADER = "# A family of item models. Edit it freely, then run `mwpgen family check` on it. Keep the ids.\n"
# The order of a model's fields in a new file.
ORDER = """id topic standard situation own stem variables constraints key equation unit form example vary distractors
solution provenance"""
FOLD_AT = 90


def new_text(family: Family) -> str:
    data = {"format": FORMAT, "id": family.id, "title": family.title, "models": list(map(_model_data, family.models))}
    return HEADER + dump_document(_without_empty(data)).replace("\n  - id: ", "\n\n  - id: ").replace(":\n\n", ":\n", 1)


def _without_empty(data: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if value}


def _flow(data: dict[str, Any] | list[Any]) -> Any:
    node = CommentedMap(data) if isinstance(data, dict) else CommentedSeq(data)
    node.fa.set_flow_style()
    return node


def _number(text: str) -> int | float | str:
    """A number without quotes, where YAML reads it back the same."""
    if text.removeprefix("-").isdigit():
        return int(text)
    return float(text) if text.lstrip("-").replace(".", "", 1).isdigit() and as_text(float(text)) == text else text


def _folded(text: str) -> FoldedScalarString:
    folded = FoldedScalarString(text)
    breaks = [0]
    while len(text) - breaks[-1] > FOLD_AT and (space := text.rfind(" ", breaks[-1] + 1, breaks[-1] + FOLD_AT)) > 0:
        breaks.append(space)
    folded.fold_pos = breaks[1:]
    return folded


def _model_data(model: ItemModel) -> dict[str, Any]:
    special = {
        "stem": _folded(model.stem),
        "variables": {variable.name: _variable_data(variable) for variable in model.variables},
        "constraints": list(model.constraints),
        "example": _flow({name: _number(value) for name, value in model.example}),
        "vary": _flow(list(model.vary)),
        "distractors": [_without_empty(dict(vars(distractor))) for distractor in model.distractors],
        "solution": list(map(DoubleQuotedScalarString, model.solution)),
        "provenance": dict(model.provenance),
    }
    return _without_empty({name: special.get(name, getattr(model, name)) for name in ORDER.split()})


def _variable_data(variable: Variable) -> Any:
    data: dict[str, Any] = {}
    for field in fields(Variable)[1:]:
        value = getattr(variable, field.name)
        if field.name == "values" and value:
            own = "name" if variable.type == "person" else "word"
            plain = _number if variable.is_number else str
            data["values"] = [{own: w.text, **dict(w.fields)} if w.fields else plain(w.text) for w in value]
        elif value != field.default and field.name != "role":
            is_number = isinstance(value, Fraction)
            data[field.name] = (
                _number(format_value(value)) if is_number else list(value) if isinstance(value, tuple) else value
            )
    return _flow(data | {"role": variable.role})
