"""Loading and saving families."""

from fractions import Fraction
from pathlib import Path
from typing import Any

from mwpgen.files import MIB, read_text, write_atomically
from mwpgen.items.families.documents import as_text, plain_data, read_document, validate
from mwpgen.items.families.domains import read_number
from mwpgen.items.families.layout import new_text
from mwpgen.items.families.model import Distractor, Family, ItemModel, Pairs, Variable, Word
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.sorting import check_family, sort_models


def load_family(path: Path | str) -> Family:
    """Read a family file and check each model. Raises `InputError` naming the file, the model and the fault.

    A stem that the checker does not pass is no such fault: the file opens whole, and nothing is drawn from that model.
    """
    text = read_text(Path(path), 8 * MIB)
    with naming(str(path)):
        family = _read(text)
        sort_models(family)
    return family


def parse_family(text: str, name: str = "The family") -> Family:
    """As `load_family`, for new text. At least one of its models must pass."""
    with naming(name):
        family = _read(text)
        if not sort_models(family)[0]:
            check_family(family)
    return family


def save_family(family: Family, path: Path | str) -> None:
    write_atomically(Path(path), dump_family(family))


def dump_family(family: Family) -> str:
    """The text that the family was read from if it still says the same, and otherwise a new file's."""
    if family.source and _read(family.source) == family:
        return family.source
    return new_text(family)


def _read(text: str) -> Family:
    data = plain_data(read_document(text))
    validate(data)
    return Family(data["id"], tuple(map(_model, data["models"])), data.get("title", ""), text)


def _pairs(mapping: dict[str, Any]) -> Pairs:
    return tuple((name, as_text(value)) for name, value in mapping.items())


def _model(data: dict[str, Any]) -> ItemModel:
    given: dict[str, Any] = {}
    for name, value in data.items():
        if name == "variables":
            with naming(f"Model {data['id']}"):
                given[name] = tuple(_variable(*entry) for entry in value.items())
        elif name == "distractors":
            given[name] = tuple(
                Distractor(
                    as_text(d["misconception"]),
                    as_text(d["value"]),
                    as_text(d.get("feedback", "")),
                    d.get("always", False),
                )
                for d in value or ()
            )
        elif isinstance(value, list | None):
            given[name] = tuple(map(as_text, value or ()))
        else:
            given[name] = _pairs(value) if isinstance(value, dict) else value if name == "own" else as_text(value)
    return ItemModel(**given)


def _variable(name: str, data: dict[str, Any]) -> Variable:
    given: dict[str, Any] = {field: tuple(value) if isinstance(value, list) else value for field, value in data.items()}
    with naming(f"The variable {name}"):
        given |= {end: Fraction(*read_number(as_text(data[end]))) for end in ("min", "max", "step") if end in data}
    given["values"] = tuple(map(_word, data.get("values", ())))
    return Variable(name, **given)


def _word(entry: Any) -> Word:
    if not isinstance(entry, dict):
        return Word(as_text(entry))
    own = "word" if "word" in entry else "name"
    return Word(as_text(entry[own]), _pairs({field: value for field, value in entry.items() if field != own}))
