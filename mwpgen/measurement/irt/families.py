"""The family model: instances vary around their item model, so that a new instance inherits its parameters."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from mwpgen.measurement.irt.abilities import design_of
from mwpgen.measurement.irt.bank import ItemBank
from mwpgen.measurement.irt.fitting import starting_curves
from mwpgen.measurement.irt.hierarchy import Spread
from mwpgen.measurement.irt.pooling import Pooled, fit_pooled
from mwpgen.measurement.irt.separate import Estimates, anchored, bank_of
from mwpgen.measurement.responses.data import Floats, Indices, Mask, Responses

# Under this many answers a likelihood is far from normal, so a model's thinner instances are taken together.
OWN_ANSWERS = 5
COORDINATES = ("difficulty", "log_a", "logit_c")


@dataclass(frozen=True, eq=False)
class Families:
    """`models` is what a new instance of each item model inherits: its errors include the spread of instances.

    `se_b` is the error of each model's own difficulty, and `sd_within` the spread of its instances' difficulties.
    Where `measured` is False, too few instances were answered often, and the spread rests on the other models or on
    the prior. `within` and `between` give the spread over all models of difficulty (a b, in logits), log a and logit c.
    """

    models: ItemBank
    se_b: Floats
    sd_within: Floats
    instances: Indices
    answers: Indices
    measured: Mask
    within: dict[str, Spread]
    between: dict[str, Spread]
    estimates: Estimates


def fit_families(responses: Responses, model: str, anchors: ItemBank | None = None, guessing: float = 0.0) -> Families:
    """An item that has no item model counts as the one instance of a model of its own."""
    total, (names, model_of_item) = responses.per_item(), responses.model_units()
    places = np.full(len(total), -1) if anchors is None else anchors.places(responses.items)
    alone = (total >= OWN_ANSWERS) | ((places >= 0) & (total > 0))
    unit, first, share = _units(total, np.where(alone, len(names) + np.arange(len(total)), model_of_item))
    answered, parent = np.unique(model_of_item[first], return_inverse=True)
    design = design_of(responses, unit, len(first))
    pooled = fit_pooled(
        design, model, *anchored(starting_curves(design, model, guessing), anchors, places[first]), parent, share
    )
    blank = [""] * len(total)
    family = dict(zip(model_of_item.tolist(), responses.item_info.get("family", blank), strict=True))
    models, se_b, sd_within = _model_bank(
        tuple(names[at] for at in answered), tuple(family[at] for at in answered), pooled, guessing
    )
    in_model = np.array([bool(name) for name in responses.models()]) & np.isin(model_of_item, answered)
    inherited = models.select(np.searchsorted(answered, model_of_item) * in_model)
    bank = bank_of(responses, np.where(alone, unit, -1), pooled.fit.curves, pooled.covariances)
    status = np.select(
        [alone & (places >= 0), alone, in_model, total > 0],
        ["anchor", "pooled", "inherited", "too few answers"],
        "no answers",
    )

    def per_model(values: np.ndarray) -> Indices:
        return np.bincount(model_of_item, values).astype(np.intp)[answered]

    named, hyperparameters = per_model(in_model) > 0, 3 * len(pooled.within)
    bank = bank.filled(in_model & ~alone, inherited)
    return Families(
        models=models.select(named),
        se_b=se_b[named],
        sd_within=sd_within[named],
        instances=per_model(total > 0)[named],
        answers=per_model(total)[named],
        measured=per_model(total >= OWN_ANSWERS)[named] >= 2,
        within=dict(zip(COORDINATES, pooled.within, strict=False)),
        between=dict(zip(COORDINATES, pooled.between, strict=False)),
        estimates=Estimates(bank, tuple(status.tolist()), design, pooled.fit, hyperparameters, "family posterior"),
    )


def _units(total: Floats, key: Indices) -> tuple[Indices, Indices, Floats]:
    """Answered items with one key form a unit: each item's unit or -1, each unit's first item, and its `share`."""
    answered = np.flatnonzero(total)
    _, first, inverse = np.unique(key[answered], return_index=True, return_inverse=True)
    unit = np.full(len(total), -1)
    unit[answered] = inverse
    return (
        unit,
        answered[first],
        np.bincount(inverse, total[answered] ** 2) / np.bincount(inverse, total[answered]) ** 2,
    )


def _model_bank(
    names: tuple[str, ...], families: tuple[str, ...], pooled: Pooled, guessing: float
) -> tuple[ItemBank, Floats, Floats]:
    """What a new instance inherits; and the two parts of its b's error, the model's own and the instances' spread."""
    size, curves = pooled.means.shape[1], pooled.fit.curves
    values, errors = np.tile([0, 0, logit(guessing)], (len(names), 1)), np.full((len(names), 3), np.nan)
    values[:, :size], errors[:, :size] = (
        pooled.means,
        np.sqrt(pooled.errors.diagonal(0, 1, 2) + pooled.variances.within),
    )
    a, c = np.exp(values[:, 1]), expit(values[:, 2])
    b = -values[:, 0] / a
    change = np.column_stack([1 / a, -b, 0 * a])[:, :size]
    own = np.sqrt(np.einsum("mj,mjk,mk->m", change, pooled.errors, change))
    spread = np.sqrt((change**2 * pooled.variances.within).sum(axis=1))
    spreads = a * errors[:, 1], np.hypot(own, spread), c * (1 - c) * errors[:, 2]
    return ItemBank(names, a, b, c, *spreads, curves.mean, curves.sd, {"family": families}), own, spread
