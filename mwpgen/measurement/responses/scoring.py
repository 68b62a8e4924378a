"""Scoring marks and raw answers. Whatever is not understood is refused, because a guess would be a wrong score."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mwpgen.errors import InputError
from mwpgen.measurement.responses.answers import is_date, spelling, value_of, values_of
from mwpgen.measurement.responses.codes import suspect_codes
from mwpgen.measurement.responses.columns import CODES, GAPS, LETTERS, NEGATIVE_CODES, PARTIAL
from mwpgen.measurement.responses.data import Mask, Option
from mwpgen.measurement.responses.layouts import Cells, Coded, Info

GAP, STRAY = -1, -2
MARKS = {
    **dict.fromkeys(("1", "true", "yes", "right", "correct", "✓", "✔"), 1),
    **dict.fromkeys(("0", "false", "no", "wrong", "incorrect", "✗", "✘"), 0),
}
_DIGIT_LABELS = frozenset("0123456")
_ALL_CODES = frozenset(map(str, (*CODES, *NEGATIVE_CODES)))
_CODE_IS_KEY = "{!r} was declared a code, but it is also the key of {{item}}. Write the code another way, such as X."

Scores = NDArray[np.int8]


@dataclass(frozen=True)
class Codes:
    """What the user said about the cells, each in its one spelling."""

    missing: frozenset[str]
    wrong: frozenset[str]
    labels: tuple[str, ...]
    typed: bool

    def declared(self, text: str) -> int | None:
        if text.lower() in GAPS and spelling(text) not in self.wrong:
            return GAP
        return GAP if spelling(text) in self.missing else 0 if spelling(text) in self.wrong else None


def score_marks(marks: Coded, codes: Codes, where: Callable[[int], str], advice: str = "") -> Scores:
    """1, 0 or `GAP` for each cell."""
    texts, code = marks
    known = [MARKS.get(spelling(t), STRAY) if (said := codes.declared(t)) is None else said for t in texts]
    scores = np.array(known, np.int8)[code]
    if (strays := np.flatnonzero(scores == STRAY)).size:
        text = texts[code[strays[0]]]
        if text == PARTIAL:
            raise InputError(
                f"{where(strays[0])}: this answer earned part of the points, and these models know only right and "
                f"wrong. Add --wrong {PARTIAL} to count these as wrong, or --missing {PARTIAL} to leave them out."
            )
        # Where most cells are no marks, they are answers and not codes.
        remedy = "" if advice and len(strays) > (scores != GAP).sum() / 2 else f" {_remedy(text)}"
        raise InputError(f"{where(strays[0])}: {text[:30]!r} is not a score (1 or 0).{remedy}{advice}")
    return scores


def holds_marks(answers: Coded, keys: Coded) -> bool:
    """Whether cells that came with keys are scored already: 0 and 1 abound, and the keys are hardly ever written."""
    (texts, code), (key_texts, key_code) = answers, keys
    given, wanted = [spelling(text) for text in texts], [spelling(key) for key in key_texts]
    if all(key in MARKS or not key for key in wanted):
        return not any(wanted)
    marks = np.array([MARKS.get(text, GAP if text in GAPS else STRAY) for text in given])[code]
    places = {text: place for place, text in enumerate(given)}
    own = np.array([places[text] for text in given])[code] == np.array([places.get(k, -1) for k in wanted])[key_code]
    return (marks == 0).any() and (marks >= 0).sum() > max(3 * own[marks == STRAY].sum(), (marks != GAP).sum() / 5)


def score_answers(
    cells: Cells,
    info: Info,
    answers: Coded,
    keys: Coded,
    options: Mapping[str, Sequence[Option]],
    codes: Codes,
    needed: Mask,
) -> tuple[Scores, NDArray[np.object_]]:
    """The score and the choice of each cell. Only a `needed` cell is refused."""
    (texts, code), (key_texts, key_code) = answers, keys
    shape = (len(cells.items), len(key_texts), len(texts))
    cases, first, case = np.unique(np.ravel_multi_index((cells.item, key_code, code), shape), True, True)
    triples = list(zip(*(part.tolist() for part in np.unravel_index(cases, shape)), strict=True))
    counts, required = np.bincount(case), np.bincount(case, needed) > 0
    wanted = {spelling(key_texts[key]) for item, key, _ in triples if cells.items[item] not in options} - {"", "-"}
    # Beside its story on a marking sheet, or its equation, a key of 3 is a number and not an option.
    has_stories = "text" in cells.item_info or "equation" in info
    labels = () if codes.typed else codes.labels or _labels(wanted, texts, has_stories)
    stories = info.get("text", ("",) * len(cells.items))
    written = ((texts[a], key_texts[k], stories[i], n) for (i, k, a), n in zip(triples, counts.tolist(), strict=True))
    suspects = set() if codes.typed else suspect_codes(written, key_texts)
    lettered = np.array([spelling(text) in tuple(LETTERS) for text in texts])[code].sum()
    by_letter = lettered > np.array([value_of(text) is not None for text in texts])[code].sum()
    scores, choices, faults = np.empty(len(cases), np.int8), np.full(len(cases), "", object), {}
    for at, (item, key, answer) in enumerate(triples):
        text, name = texts[answer], cells.items[item]
        if (said := codes.declared(text)) is not None:
            scores[at], fault = said, _CODE_IS_KEY.format(text[:30]) * _is_key(text, key_texts[key])
        elif by_letter and name in options and spelling(text) in _ALL_CODES and not (codes.typed or codes.labels):
            # An option may have this value, but the other answers are letters.
            scores[at], fault = STRAY, _like_a_code(text)
        else:
            offered = options.get(name, ())
            choices[at], scores[at], fault = _judge(text, key_texts[key], offered, labels, codes, suspects)
        if fault and required[at]:
            faults[first[at]] = fault.replace("{item}", name, 1)
    if faults:
        raise InputError(f"{cells.where(int(min(faults)), 'answer')}: {faults[min(faults)]}")
    return scores[case], choices[case]


def _judge(
    text: str, key_text: str, options: Sequence[Option], labels: Sequence[str], codes: Codes, suspects: set[str]
) -> tuple[str, int, str]:
    """The choice, its score, and why it cannot be scored, if it cannot."""
    given, key, shown = spelling(text), spelling(key_text), repr(text[:30])
    if key in ("", "-") or key_text.lower() in GAPS:
        return (
            given,
            STRAY,
            "the item {item} has no key. Give it with --items. If it is not an item, add --about with its name.",
        )
    if key.startswith("#") and key.endswith(("!", "?")):
        return given, STRAY, f"the key of {{item}} is the spreadsheet error {key_text[:30]}."
    if (dated := next(filter(is_date, (text, key_text)), None)) is not None:
        return "", STRAY, f"{dated[:30]!r} looks like a fraction that a spreadsheet made a date. Type it as text."
    if options:
        letters = [option.label for option in options]
        label_of = {spelling(option.value): option.label for option in options} | {name: name for name in letters}
        label_of |= dict(zip(codes.labels, letters, strict=False))
        key, labels = key if key in letters else label_of.get(key, key), () if codes.typed else letters
        given = label_of.get(given, given)
        if key not in letters:
            return given, STRAY, f"the key {key_text[:30]!r} of {{item}} is none of its options."
    elif codes.labels and key not in labels and key in tuple(LETTERS[: len(labels)]):
        key = labels[LETTERS.index(key)]
    if labels and (options or key in labels or (key.isalpha() and len(key) == 1)):
        if given in labels and key in labels:
            return given, given == key, ""
        advice = "If it is an option, list them all, as in --options 1,2,3,4,5. If pupils wrote numbers, add --typed."
        fault = f"{shown} is none of the options {', '.join(labels)}. {_remedy(text)} {advice}"
        return given, STRAY, fault if key in labels else f"the key {key_text[:30]!r} of {{item}} is not an option."
    if given != key and not codes.typed:
        if values_of(text) & values_of(key_text):
            fault = f"{shown} equals the key {key_text[:30]!r} only if a point and a comma change roles."
            return given, STRAY, f"{fault} Write both without thousands marks, or add --typed to score it as wrong."
        if given in suspects:
            return given, STRAY, _like_a_code(text)
        if value_of(key) is not None and value_of(text) is None:
            return given, STRAY, f"{shown} is not a number. {_remedy(text)} To score all such answers, add --typed."
    return given, given == key, ""


def _labels(keys: set[str], texts: Sequence[str], has_stories: bool) -> tuple[str, ...]:
    """The options that the keys imply. A digit past the last key is as likely a code as an option."""
    if letters := [key for key in keys if key in tuple(LETTERS)]:
        count, written = LETTERS.index(max(letters)) + 1, set(map(spelling, texts))
        while count < 6 and (count < 4 or LETTERS[count] in written):
            count += 1
        return tuple(LETTERS[:count]) + (("T",) if keys == {"T", "F"} else ())
    if keys and keys <= _DIGIT_LABELS and not has_stories:
        return tuple(map(str, range(min(1, int(min(keys))), int(max(keys)) + 1)))
    return ()


def _is_key(text: str, key: str) -> bool:
    return text.lower() not in GAPS and spelling(text) == spelling(key) != "-"


def _like_a_code(text: str) -> str:
    return f"{text[:30]!r} looks like a code, not an answer. {_remedy(text)} If pupils wrote it, add --typed."


def _remedy(text: str) -> str:
    code = text[:30] if text.replace("-", "").isalnum() else repr(text[:30])
    return f"Add --missing={code} if it means that the item was not given, or --wrong={code} to score it as wrong."
