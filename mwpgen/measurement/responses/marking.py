"""Deciding whether each cell is scored by its mark or by its answer, and against which key."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mwpgen.measurement.responses.data import Option, factorize
from mwpgen.measurement.responses.layouts import Cells, Coded, Info
from mwpgen.measurement.responses.scoring import Codes, Scores, holds_marks, score_answers, score_marks


def score_cells(
    cells: Cells, info: Info, options: Mapping[str, Sequence[Option]], codes: Codes, advice: str
) -> tuple[Scores, NDArray[np.object_] | None, tuple[str, ...]]:
    """Each cell's score, its choice if answers were written, and a note on marks that overrule a key.

    `info` describes the items, and `advice` is what to say about answers that have no keys.
    """
    keys = _keys(cells, info.get("key"))
    marks = None if cells.marks is None else score_marks(cells.marks, codes, lambda at: cells.where(at, "correct"))
    if cells.answers is None:
        assert marks is not None
        return marks, None, ()
    if marks is None and (keys is None or (not codes.typed and not codes.labels and holds_marks(cells.answers, keys))):
        return score_marks(cells.answers, codes, lambda at: cells.where(at, "answer"), "" if keys else advice), None, ()
    needed = np.ones(len(cells.item), bool)
    if cells.marks is not None:
        needed = np.array([text == "" for text in cells.marks[0]])[cells.marks[1]]
    scores, choice = score_answers(cells, info, cells.answers, keys or (("",), 0 * cells.item), options, codes, needed)
    chosen = choice if choice.any() else None
    if marks is None:
        return scores, chosen, ()
    return np.where(needed, scores, marks), chosen, _overruled(cells, scores, marks)


def _overruled(cells: Cells, scores: Scores, marks: Scores) -> tuple[str, ...]:
    """A mark wins, so a user who corrects a key must learn that it changed nothing."""
    at = np.flatnonzero((scores >= 0) & (marks >= 0) & (scores != marks))
    return tuple(
        f"Marks that disagree with the key were kept: {len(at):,}, such as {cells.where(first, 'correct')}. "
        "To change them, mark again where they were made."
        for first in at[:1].tolist()
    )


def _keys(cells: Cells, by_item: Sequence[str] | None) -> Coded | None:
    """Each cell's key: its item's, or else its own row's."""
    if by_item is None:
        return cells.keys
    texts, code = factorize(by_item)
    if cells.keys is None or "" not in texts:
        return texts, code[cells.item]
    unknown = code[cells.item] == texts.index("")
    return texts + cells.keys[0], np.where(unknown, len(texts) + cells.keys[1], code[cells.item])
