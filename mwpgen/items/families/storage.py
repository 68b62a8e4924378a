"""Loading and saving families."""

import io
from dataclasses import fields
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, FoldedScalarString

from mwpgen.equation import format_value
from mwpgen.files import MIB, read_text, write_atomically
from mwpgen.items.families.documents import FORMAT, plain_data, read_document, validate, yaml
from mwpgen.items.families.domains import read_number
from mwpgen.items.families.model import Distractor, Family, ItemModel, Pairs, Variable, Word
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.sampling import check_family

HEADER = "# A family of item models. Edit it freely, then run `mwpgen family check` on it. Keep the ids.\n"
# The order of a model's fields in a new file.
ORDER = """id topic standard situation own stem variables constraints key equation unit form example vary distractors
solution provenance"""
FOLD_AT = 90


def load_family(path: Path | str) -> Family:
    """Read a family file and check each model. Raises `InputError` naming the file, the model and the fault."""
    return parse_family(read_text(Path(path), 8 * MIB), str(path))


def parse_family(text: str, name: str = "The family") -> Family:
    with naming(name):
        family = _read(text)
        check_family(family)
    return family


def save_family(family: Family, path: Path | str) -> None:
    write_atomically(Path(path), dump_family(family))


def dump_family(family: Family) -> str:
    """The text that the family was read from if it still says the same, and otherwise a new file's."""
    if family.source and _read(family.source) == family:
        return family.source
    data = {"format": FORMAT, "id": family.id, "title": family.title, "models": list(map(_model_data, family.models))}
    return HEADER + dump_document(_without_empty(data)).replace("\n  - id: ", "\n\n  - id: ").replace(":\n\n", ":\n", 1)


def dump_document(document: Any) -> str:
    text = io.StringIO()
    yaml().dump(document, text)
    return text.getvalue()


def _read(text: str) -> Family:
    data = plain_data(read_document(text))
    validate(data)
    return Family(data["id"], tuple(map(_model, data["models"])), data.get("title", ""), text)


def _text(value: object) -> str:
    return f"{Decimal(str(value)):f}" if isinstance(value, float) else " ".join(str(value).split())


def _pairs(mapping: dict[str, Any]) -> Pairs:
    return tuple((name, _text(value)) for name, value in mapping.items())


def _model(data: dict[str, Any]) -> ItemModel:
    given: dict[str, Any] = {}
    for name, value in data.items():
        if name == "variables":
            with naming(f"Model {data['id']}"):
                given[name] = tuple(_variable(*entry) for entry in value.items())
        elif name == "distractors":
            given[name] = tuple(
                Distractor(
                    _text(d["misconception"]), _text(d["value"]), _text(d.get("feedback", "")), d.get("always", False)
                )
                for d in value or ()
            )
        elif isinstance(value, list | None):
            given[name] = tuple(map(_text, value or ()))
        else:
            given[name] = _pairs(value) if isinstance(value, dict) else value if name == "own" else _text(value)
    return ItemModel(**given)


def _variable(name: str, data: dict[str, Any]) -> Variable:
    given: dict[str, Any] = {field: tuple(value) if isinstance(value, list) else value for field, value in data.items()}
    with naming(f"The variable {name}"):
        given |= {end: Fraction(*read_number(_text(data[end]))) for end in ("min", "max", "step") if end in data}
    given["values"] = tuple(map(_word, data.get("values", ())))
    return Variable(name, **given)


def _word(entry: Any) -> Word:
    if not isinstance(entry, dict):
        return Word(_text(entry))
    own = "word" if "word" in entry else "name"
    return Word(_text(entry[own]), _pairs({field: value for field, value in entry.items() if field != own}))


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
    return float(text) if text.lstrip("-").replace(".", "", 1).isdigit() and _text(float(text)) == text else text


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
