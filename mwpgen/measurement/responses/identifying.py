"""Telling which instance an answer is to, where the responses give only its text or its number on a form."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.responses.columns import form_of, number_of
from mwpgen.measurement.responses.data import Indices, factorize
from mwpgen.measurement.responses.item_files import ItemFile
from mwpgen.measurement.responses.layouts import Cells

FORM_COLUMNS = ("form", "version", "booklet")
_LONGEST_TEXT = 3000
_WORD = re.compile(r"(?:(?<!\w)-)?\d+(?:[.,/]\d+)*|[^\W\d]+|[+×÷*/=<>%]|(?<=[\d ])-(?=[\d ])")
_LEADING_NUMBER = re.compile(r"(q|question)? ?\d+[.):] +", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[?!]|\.(?!\d)|$")


def identify(cells: Cells, files: Sequence[ItemFile], about: Collection[str]) -> Cells:
    """The cells, with each item under the id that the files give it. `about` may name a column that tells no forms."""
    known = {name.casefold() for file in files for name in file.rows}
    if any(name.casefold() in known for name in cells.items):
        return cells
    if any(ids := _by_text(cells, files)):
        return _renamed(cells, [id or name for id, name in zip(ids, cells.items, strict=True)], cells.item)
    numbers = [number_of(name) for name in cells.items]
    column = next((name for name in FORM_COLUMNS if name in cells.person_info and name not in about), "")
    forms = [form_of(cell) for cell in cells.person_info.get(column, ("",) * len(cells.persons))]
    if not all(numbers):
        return cells
    if placed := next((file for file in files if file.places), None):
        _require_one_test(cells, placed, column, forms, numbers)
        return _by_place(cells, placed, forms, numbers)
    return _apart(cells, column, forms, numbers) if "key" not in cells.item_info else cells


def _by_text(cells: Cells, files: Sequence[ItemFile]) -> list[str]:
    """Each item's id, or "". A platform shows the story first, and may add directions or options."""
    ids: dict[tuple[str, ...], str] = {}
    for file in files:
        for name, row in file.rows.items():
            # A story that two instances share identifies neither.
            if (story := _words(row.get("text", ""))) and ids.setdefault(story, name) != name:
                ids[story] = ""
    texts = cells.item_info.get("text", cells.items) if ids else ()
    return [next(filter(None, map(ids.get, _openings(text[:_LONGEST_TEXT]))), "") for text in texts]


def _openings(text: str) -> Iterator[tuple[str, ...]]:
    """The words up to the end of each sentence, the longest first."""
    start = number.end() if (number := _LEADING_NUMBER.match(text)) else 0
    for end in reversed([*_SENTENCE_END.finditer(text)][:40]):
        yield _words(text[start : end.start()])


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("⁄", "/")))


def _require_one_test(cells: Cells, file: ItemFile, column: str, forms: Sequence[str], numbers: Sequence[int]) -> None:
    """Numbers fit any test, so whatever else the responses tell must agree with the file."""
    has_stories = any(row.get("text") for row in file.rows.values())
    for text, number in zip(cells.item_info.get("text", ()), numbers, strict=False):
        if has_stories and text and number_of(text) != number:
            raise InputError(
                f"The question {text[:60]!r} is not in {file.path}. Give the file from the command that made the test. "
                "If the quiz is only an answer sheet, title each question with its number."
            )
    listed = {form for form, _ in file.places}
    lettered = {form for form in forms if len(form) == 1}
    if len(listed) == 1 and len(lettered | {form for form in listed if len(form) == 1}) > 1:
        raise InputError(
            f"{file.path} has only one form, but the column {column} has {', '.join(sorted(lettered))}. "
            f"Give the file that lists every form. If all pupils had its problems, add --about {column}."
        )


def _by_place(cells: Cells, file: ItemFile, forms: Sequence[str], numbers: Sequence[int]) -> Cells:
    listed = sorted({form for form, _ in file.places})
    labels, form = factorize(listed * len(forms) if len(listed) == 1 else forms)
    pairs, first, item = np.unique(form[cells.person] * len(numbers) + cells.item, True, True)
    filled, names = np.bincount(item, cells.filled()) > 0, []
    for pair, entry, is_filled in zip(pairs.tolist(), first.tolist(), filled, strict=True):
        label, number = labels[pair // len(numbers)], numbers[pair % len(numbers)]
        names.append(file.places.get((label, number), ""))
        if is_filled and label not in listed:
            raise InputError(
                f"{cells.where(entry, 'item')}: {file.path} has the forms {', '.join(listed)}, and "
                f"{cells.persons[cells.person[entry]]} has {label[:20] or 'none'}. "
                "Give each pupil's letter in a column named form."
            )
        if is_filled and not names[-1]:
            raise InputError(f"{cells.where(entry, 'item')}: in {file.path}, that form has no problem {number}.")
    note = f"Problems were found by their number in {file.path}, so it must be from the command that made the test."
    return replace(_renamed(cells, names, item), notes=(*cells.notes, note))


def _apart(cells: Cells, column: str, forms: Sequence[str], numbers: Sequence[int]) -> Cells:
    """Where each form is numbered from 1, its first problem is not that of another form."""
    labels, form = factorize(forms)
    pairs, item = np.unique(form[cells.person] * len(numbers) + cells.item, return_inverse=True)
    filled = np.bincount(item, cells.filled()) > 0
    places = [(labels[pair // len(numbers)], pair % len(numbers)) for pair in pairs.tolist()]
    answered: dict[str, set[int]] = {}
    for (label, at), is_filled in zip(places, filled, strict=True):
        if is_filled:
            answered.setdefault(label, set()).add(numbers[at])
    if len(answered) < 2 or any(len(label) > 1 or max(some) > len(some) for label, some in answered.items()):
        return cells
    names = [
        f"{cells.items[at]} ({column} {label or '?'})" * bool(on)
        for (label, at), on in zip(places, filled, strict=True)
    ]
    note = f"Each {column} is taken to have problems of its own. If all pupils had the same ones, add --about {column}."
    return replace(_renamed(cells, names, item), notes=(*cells.notes, note))


def _renamed(cells: Cells, names: Sequence[str], name_of_entry: Indices) -> Cells:
    """Entries that get one name are to one item, and those that get "" are dropped."""
    keep = np.flatnonzero(np.array([bool(name) for name in names])[name_of_entry])
    items = tuple(dict.fromkeys(filter(None, names)))
    place = {name: at for at, name in enumerate(items)}
    item = np.array([place.get(name, -1) for name in names])[name_of_entry[keep]]
    before = np.zeros(len(items), np.intp)
    before[item] = cells.item[keep]
    info = {column: tuple(values[at] for at in before) for column, values in cells.item_info.items()}
    return replace(cells.select(keep), items=items, item=item, item_info=info)
