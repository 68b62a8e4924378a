"""What a model was trained on: its shapes, with their scenes and situations, and its vocabulary."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.files import read_text
from mwpgen.items.shapes import parse_shape

FORMAT = 1
SHIPPED = Path(__file__).parent / "weights"

Setting = tuple[str, str]
"""A kind of scene and a situation."""


@dataclass(frozen=True)
class TrainingRecord:
    """All are empty for a model that was trained on loose keywords, as a run on MAWPS is.

    `named` lists the shapes and settings that were told only of people with names, never of a role such as "a baker".
    """

    shapes: Mapping[str, tuple[Setting, ...]]
    vocabulary: frozenset[str]
    named: frozenset[tuple[str, Setting]] = frozenset()


def load_record(model: Path | None) -> TrainingRecord:
    """Read `shapes.json` and `vocabulary.txt` from a model's folder; `None` is the shipped model."""
    if model is not None and not model.is_dir():
        raise InputError(f"There is no folder {model}. Give a folder that `mwpgen train` wrote.")
    folder = model or SHIPPED
    path = folder / "shapes.json"
    if model is not None and not path.exists():
        return TrainingRecord({}, frozenset())
    text = read_text(path)
    try:
        table = json.loads(text)
        shapes = {shape: tuple((kind, name) for kind, name in pairs) for shape, pairs in table["shapes"].items()}
        if not all(isinstance(word, str) for pairs in shapes.values() for pair in pairs for word in pair):
            raise TypeError
        # The shipped list is known to be sound, and parsing it all would slow every start.
        for shape in shapes if model else ():
            parse_shape(shape)
        named = frozenset((shape, (kind, name)) for shape, kind, name in table.get("named", ()))
        if table["format"] != FORMAT:
            raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a list of shapes in format {FORMAT}. Compose the corpus again.") from None
    return TrainingRecord(shapes, frozenset(read_text(folder / "vocabulary.txt").split()), named)
