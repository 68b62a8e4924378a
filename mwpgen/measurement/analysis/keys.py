"""Suspecting a wrong key: abler pupils agree on another answer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mwpgen.measurement.analysis.choices import OMITTED, ChoiceRate
from mwpgen.measurement.analysis.classical import correlation
from mwpgen.measurement.responses.data import Floats, Indices, Responses, members

FEWEST_ANSWERS, FEWEST_FOR_A_MEAN = 10, 5
# In standard errors, which luck reaches about once in 700 times.
CLEAR = 3.0
# A proportion right that guessing would give, and a correlation with ability too weak for a sound item.
GUESSING, WEAK = 0.25, 0.15
WEAKEST, ABLEST = slice(2), slice(-2, None)


@dataclass(frozen=True)
class SuspectKey:
    """`item` is an item or, if `whole_model`, an item model. `likely` is the answer that may be right, or ""."""

    item: str
    key: str
    likely: str
    evidence: str
    whole_model: bool = False


def suspect_keys(
    responses: Responses,
    ability: Floats,
    rows: Sequence[Indices],
    choices: Mapping[str, Sequence[ChoiceRate]],
    distractors: Mapping[str, Sequence[ChoiceRate]],
) -> tuple[SuspectKey, ...]:
    """Item models first. `rows` are each item's responses, and `ability` is for each response, estimated without it."""
    found = [_from_choices(name, rates, whole_model=True) for name, rates in distractors.items()]
    names, model_of = responses.model_units()
    judged = {one.item for one in found if one} | {names[at] for at in model_of[responses.per_item() >= FEWEST_ANSWERS]}
    for name, answers in zip(names, members(model_of[responses.item], len(names)), strict=True):
        # Where each pupil had a fresh instance, a wrong formula for the key shows only in the model as a whole.
        if name not in judged and len(answers) >= FEWEST_ANSWERS:
            suspect = _from_marks(name, "", responses.correct[answers], ability[answers], only_marks=True)
            found.append(suspect and replace(suspect, whole_model=True))
    keys = responses.item_info.get("key", ("",) * len(rows))
    for name, key, answers in zip(responses.items, keys, rows, strict=True):
        if len(answers) >= FEWEST_ANSWERS:
            rates = choices.get(name, ())
            marks = responses.correct[answers], ability[answers]
            found.append(_from_choices(name, rates) or _from_marks(name, key, *marks, only_marks=not rates))
    return tuple(filter(None, found))


def without_wrong_keys(responses: Responses, suspects: Sequence[SuspectKey]) -> Responses:
    """One wrong key would make a sound item model look unlike itself, so its answers are left out of comparisons.

    Where over a quarter of a model's instances are suspect, they are more likely a class with a cause, and they stay.
    """
    names, model_of = {one.item for one in suspects if not one.whole_model}, responses.model_units()[1]
    doubted = np.array([name in names for name in responses.items])
    few = np.bincount(model_of, doubted) <= np.maximum(1, np.bincount(model_of, responses.per_item() > 0) / 4)
    keep = ~(doubted & few[model_of])[responses.item]
    return responses.select(keep) if keep.any() and not keep.all() else responses


def _from_choices(name: str, rates: Sequence[ChoiceRate], whole_model: bool = False) -> SuspectKey | None:
    key = next((rate for rate in rates if rate.is_key), None)
    if key is None or key.offered < FEWEST_ANSWERS:
        return None
    rivals = [rate for rate in rates if not rate.is_key and rate.label != OMITTED and rate.offered >= FEWEST_ANSWERS]
    for rival in sorted(rivals, key=lambda rate: -rate.share):
        rises, key_rises = _z(rival.correlation, rival.offered), _z(key.correlation, key.offered)
        weakest, ablest = rival.share_in(WEAKEST), rival.share_in(ABLEST)
        # A hard item may have a tempting distractor, but its key still draws the ablest.
        draws_ablest = key.share * key.offered >= FEWEST_FOR_A_MEAN and key.ability >= rival.ability
        outdraws = rises > CLEAR and not draws_ablest and key_rises < max(2, rises / 2)
        shunned = key.share <= 0.1 and not key.share_in(ABLEST) > 0.15
        unanimous = shunned and rival.share >= 0.5 and not ablest < max(0.6, weakest - 0.15)
        if outdraws or unanimous:
            evidence = f"{rival.share:.0%} answer {rival.label}, and {key.share:.0%} give the key."
            if outdraws:
                evidence += f" Answering {rival.label} goes with ability (r = {rival.correlation:.2f})" + (
                    f" more than the key does (r = {key.correlation:.2f})." if key.share else "."
                )
            return SuspectKey(name, key.label, rival.label, evidence, whole_model)
    return None


def _from_marks(name: str, key: str, correct: np.ndarray, ability: Floats, only_marks: bool) -> SuspectKey | None:
    """Marks cannot say which answer is right, only that the key is doubtful."""
    answers, p, r = len(correct), correct.mean(), correlation(correct, ability)
    if answers >= 2 * FEWEST_ANSWERS and p == 0:
        return SuspectKey(name, key, "", f"None of {answers:,} answers is right.")
    if _z(r, answers) < -CLEAR:
        return SuspectKey(name, key, "", f"Abler pupils get it right less often (r = {r:.2f}).")
    if only_marks and p < GUESSING and r + 2 / math.sqrt(answers) < WEAK and _z(r, answers) < 2:
        return SuspectKey(name, key, "", f"Only {p:.0%} get it right, and abler pupils no more often (r = {r:.2f}).")
    return None


def _z(r: float, answers: int) -> float:
    return 0.0 if math.isnan(r) else math.atanh(max(-0.999, min(0.999, r))) * math.sqrt(answers - 3)
