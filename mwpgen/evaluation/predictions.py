"""A prediction, and files of them."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.files import write_atomically
from mwpgen.training.examples import SLOT, Example, Unusable, from_text
from mwpgen.training.rows import EQUATION_NAMES, MAX_STORY_LENGTH, first_of, read_records, words_of
from mwpgen.training.tidying import tidied

# `text` is what `mwpgen generate` writes.
_STORY_NAMES = ("prediction", "text")


@dataclass(frozen=True)
class Prediction:
    """A story with slots, and what was asked for. `shape` is empty if the story's numbers do not fit it."""

    prediction: str
    shape: str
    reference: str = ""
    keywords: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    judged: str | None = None
    """The shape that the judge read from the story."""


def write_predictions(path: Path, predictions: Sequence[Prediction]) -> None:
    lines = (json.dumps(dataclasses.asdict(row), ensure_ascii=False) + "\n" for row in predictions)
    write_atomically(path, "".join(lines))


def read_predictions(path: Path) -> tuple[list[Prediction], list[Example]]:
    """A file's predictions, and for each the real problem: its reference, with the shape asked for."""
    predictions, problems, lacking = [], [], []
    for number, record in read_records(path, _STORY_NAMES, EQUATION_NAMES):
        story, reference = first_of(record, _STORY_NAMES), record.get("reference") or ""
        equation = record.get("shape") or record.get("equation")
        if not reference:
            lacking.append(number)
        if not (isinstance(story, str) and isinstance(reference, str) and isinstance(equation, str) and equation):
            raise InputError(f"{path}, row {number}: prediction and equation must be there, and be text.")
        if max(len(story), len(reference), len(equation)) > MAX_STORY_LENGTH:
            raise InputError(f"{path}, row {number}: a text is longer than {MAX_STORY_LENGTH} characters.")
        keywords, numbers = words_of(record, "keywords") or (), words_of(record, "numbers") or ()
        written, real = slotted(story, equation, numbers), slotted(reference, equation, numbers)
        predictions.append(Prediction(written.story, written.shape, real.story, keywords, written.numbers))
        problems.append(dataclasses.replace(real, shape=real.shape or written.shape))
    if not predictions:
        raise InputError(f"{path} holds no predictions.")
    if 0 < len(lacking) < len(predictions):
        raise InputError(f"{path}, row {lacking[0]}: the reference is missing. Give one in every row or in none.")
    return predictions, problems


def slotted(text: str, equation: str, numbers: tuple[str, ...] = ()) -> Example:
    """A story and its equation with slots, whether they came with slots, numbers or placeholders."""
    if SLOT.search(equation):
        return Example(text.strip(), equation, numbers)
    try:
        return from_text(*tidied(text, equation))
    except Unusable:
        return Example(text.strip(), "")
