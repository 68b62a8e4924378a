"""Training and comparing adaptive tests on a file of responses. The unit of choice is the item model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec

import numpy as np

from mwpgen.errors import InputError
from mwpgen.extras import require_extra
from mwpgen.measurement.adaptive.classical import Classical, fit_bank
from mwpgen.measurement.adaptive.histories import FOLDS, Histories
from mwpgen.measurement.adaptive.network import Learned, Recipe, ResponseModel
from mwpgen.measurement.adaptive.rasch import tune_rasch
from mwpgen.measurement.adaptive.scoring import Score, overlap, pooled, score
from mwpgen.measurement.adaptive.selection import Selector
from mwpgen.measurement.adaptive.trained import TrainedTest
from mwpgen.measurement.irt import ItemBank
from mwpgen.measurement.responses.data import Responses, factorize

BASELINE = "irt-active"
CLASSICAL = ("random", "informative", BASELINE)
LEARNED: dict[str, ResponseModel] = {"bobcat-irt": "irt", "bobcat-neural": "neural"}
FEWEST_PUPILS, FEWEST_MODELS, LONGEST_TRAINED, DRAWS = 50, 5, 50, 5
USUAL_LENGTHS = (1, 3, 5, 10)

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Exposure:
    """`shares` gives the share of pupils who met each item model, highest first."""

    pupils: int
    overlap: float
    shares: dict[str, float]


def can_train() -> bool:
    return find_spec("torch") is not None


def train_test(
    responses: Responses,
    model: ResponseModel = "neural",
    *,
    length: int | None = None,
    exposure_control: bool = True,
    seed: int = 1,
    on_progress: Progress | None = None,
) -> tuple[TrainedTest, Score]:
    """A test of up to `length` questions, and its score on the fifth of the pupils that chose its checkpoint.

    The usual length is 10, or what the pupils' answers allow.
    """
    if model not in LEARNED.values():
        raise InputError(f"{model!r} is not a response model. Choose irt or neural.")
    require_extra("adapt train", ("torch",))
    histories, names, families = _by_model(responses)
    length = max(_lengths(histories, None if length is None else [length]))
    seed = abs(seed)
    validating = np.random.default_rng(seed).permutation(len(histories.lengths)) % FOLDS == 0
    validation, recipe = histories.among(validating), Recipe(model, length, exposure_control)
    selector = _train(histories.among(~validating), validation, recipe, seed, on_progress)
    curves = fit_bank(histories)
    # Fitted to whole item models, these curves already allow for the spread of instances.
    bank = replace(ItemBank.of(names, curves.a, curves.b), info={"family": families})
    return TrainedTest(bank, selector), score(selector, validation, [length], DRAWS, seed)[length]


def compare_selectors(
    responses: Responses,
    selectors: Sequence[str] = CLASSICAL,
    *,
    lengths: Sequence[int] | None = None,
    folds: int = FOLDS,
    exposure_control: bool = True,
    seed: int = 1,
    on_progress: Progress | None = None,
) -> dict[str, dict[int, Score]]:
    """Each selector's score at each length, on held-out pupils. `folds` is how many of the five splits to run."""
    if unknown := [name for name in selectors if name not in (*CLASSICAL, *LEARNED)]:
        raise InputError(f"{unknown[0]!r} is not a selector. Choose from {', '.join((*CLASSICAL, *LEARNED))}.")
    if not 1 <= folds <= FOLDS:
        raise InputError(f"The number of folds must be from 1 to {FOLDS}.")
    if LEARNED.keys() & selectors:
        require_extra("adapt evaluate --selectors bobcat-...", ("torch",))
    histories, seed = _by_model(responses)[0], abs(seed)
    lengths = _lengths(histories, lengths)
    scores: dict[str, list[dict[int, Score]]] = {name: [] for name in selectors}
    for fold in range(folds):
        training, validation, test = histories.split(fold, seed)
        bank = fit_bank(training) if {"random", "informative"} & scores.keys() else None
        for name, found in scores.items():
            selector: Selector
            if name in LEARNED:
                selector = _train(training, validation, Recipe(LEARNED[name], max(lengths), exposure_control), seed)
            elif name == BASELINE or bank is None:
                selector = tune_rasch(training, validation, max(lengths), seed)
            else:
                selector = Classical(bank, "random" if name == "random" else "informative", exposure_control)
            found.append(score(selector, test, lengths, DRAWS, seed))
            if on_progress:
                on_progress(sum(map(len, scores.values())), folds * len(scores))
    return {name: {n: pooled([one[n] for one in found]) for n in lengths} for name, found in scores.items()}


def measure_exposure(responses: Responses) -> Exposure:
    """How often each item model was met in tests that were really given."""
    histories, names, _ = _histories(responses)
    pupils, uses = len(histories.lengths), np.bincount(histories.item, minlength=len(names))
    if pupils < 2:
        raise InputError("Overlap is between pupils, so it needs the answers of at least two.")
    shares = {names[at]: float(uses[at] / pupils) for at in np.argsort(-uses, kind="stable")}
    return Exposure(pupils, overlap(uses.astype(float), pupils), shares)


def _train(
    training: Histories, validation: Histories, recipe: Recipe, seed: int, on_progress: Progress | None = None
) -> Learned:
    from mwpgen.measurement.adaptive.bilevel import train_selector

    return train_selector(training, validation, recipe, seed, on_progress)


def _histories(responses: Responses) -> tuple[Histories, tuple[str, ...], tuple[str, ...]]:
    """First answers to each item model, with the models' names and families. An item without a model is its own."""
    labels = [model or item for model, item in zip(responses.models(), responses.items, strict=True)]
    family_of = dict(zip(labels, responses.item_info.get("family", [""] * len(labels)), strict=True))
    names, unit = factorize([labels[item] for item in responses.item.tolist()])
    return (
        Histories.of(responses.person, unit, responses.correct, len(names)),
        names,
        tuple(map(family_of.__getitem__, names)),
    )


def _by_model(responses: Responses) -> tuple[Histories, tuple[str, ...], tuple[str, ...]]:
    histories, names, families = _histories(responses)
    if (enough := int((histories.lengths >= FEWEST_MODELS).sum())) < FEWEST_PUPILS:
        raise InputError(
            f"Too little data: at least {FEWEST_PUPILS} pupils must have answered {FEWEST_MODELS} item models each, "
            f"and {enough} have. A live test can start without: see `mwpgen adapt run --help`."
        )
    return histories.among(histories.lengths >= FEWEST_MODELS), names, families


def _lengths(histories: Histories, wanted: Sequence[int] | None) -> list[int]:
    """A figure for a length that few pupils reach would really be that of a shorter test."""
    most = histories.usual_test
    if wanted is None:
        return sorted({min(length, most) for length in USUAL_LENGTHS})
    if not wanted or not all(1 <= length <= LONGEST_TRAINED for length in wanted):
        raise InputError(f"A test's length must be from 1 to {LONGEST_TRAINED}.")
    if max(wanted) > most:
        raise InputError(
            f"Most pupils answered too few item models for a test of {max(wanted)}, with a fifth held back. "
            f"Choose a length of at most {most}."
        )
    return sorted(set(wanted))
