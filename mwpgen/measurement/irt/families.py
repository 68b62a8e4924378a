"""The family model: instances vary around their item model, so that a new instance inherits its parameters.

Abilities are integrated out on a grid, and the instances' parameters by a Laplace approximation.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from mwpgen.measurement.irt import hierarchy
from mwpgen.measurement.irt.abilities import design_of
from mwpgen.measurement.irt.bank import ItemBank
from mwpgen.measurement.irt.fitting import Fit, Plan, Prior, maximise, starting_curves
from mwpgen.measurement.irt.hierarchy import Evidence, Spread, Variances
from mwpgen.measurement.irt.likelihood import Curves, Design
from mwpgen.measurement.irt.separate import MODELS, Estimates, anchored, bank_of, free_parameters
from mwpgen.measurement.responses.data import Floats, Indices, Mask, Responses, factorize

# Under this many answers a likelihood is far from normal, so a model's thinner instances are taken together.
OWN_ANSWERS = 5
ROUNDS = 30
SETTLED = 0.02
ANCHOR_PRECISION = 400.0
COORDINATES = ("b", "log_a", "logit_c")

# For each unit, the b and the a of its item model.
Pivot = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Families:
    """`models` is what a new instance of each item model inherits: its errors include the spread of instances.

    `se_b` is the error of each model's own difficulty, and `sd_within` the spread of its instances' difficulties.
    Where `measured` is False, too few instances were answered often, and the spread rests on the other models or on
    the prior. `within` and `between` give the spread of b, log a and logit c over all models.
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


def fit_families(responses: Responses, model: str, anchors: ItemBank | None = None) -> Families:
    """An item that has no item model counts as the one instance of a model of its own."""
    total, size = responses.per_item(), MODELS.index(model) + 1
    labels = [name or f"\0{item}" for name, item in zip(responses.models(), responses.items, strict=True)]
    names, model_of_item = factorize(labels)
    places = np.full(len(total), -1) if anchors is None else anchors.places(responses.items)
    alone = (total >= OWN_ANSWERS) | ((places >= 0) & (total > 0))
    key = np.where(alone, len(names) + np.arange(len(total)), model_of_item)
    keys, first, inverse = np.unique(key[total > 0], return_index=True, return_inverse=True)
    unit, first = np.full(len(total), -1), np.flatnonzero(total > 0)[first]
    unit[total > 0] = inverse
    share = np.bincount(inverse, total[total > 0] ** 2) / np.bincount(inverse, total[total > 0]) ** 2
    design, parent = design_of(responses, unit, len(keys)), model_of_item[first]
    curves, fixed = anchored(starting_curves(design, model), anchors, places[first])
    free = free_parameters(model, fixed)
    # An anchor tells its model where it is, except for a c that was never estimated.
    counted = (free | (fixed[:, None] & np.column_stack([fixed, fixed, curves.c > 0])))[:, :size]
    scales = hierarchy.WITHIN_SCALE[:size], hierarchy.BETWEEN_SCALE[:size]
    variances, settled = Variances(np.tile(scales[0] ** 2 / 2, (len(names), 1)), scales[1] ** 2), False
    pivot = (np.bincount(parent, -curves.d / curves.a) / np.bincount(parent).clip(1))[parent], np.ones(len(parent))
    for _ in range(ROUNDS):
        prior = _prior(variances, parent, counted / (variances.within[parent] * share[:, None]), pivot)
        plan = Plan(free, free[:, 1], prior, bool(fixed.any()), bool(fixed.any()) or model == "1pl")
        fit = maximise(design, curves, plan, aim=0.02)
        curves, before = fit.curves, variances
        evidence = _evidence(design, fit, fixed, counted, pivot, parent, share)
        variances, within, between = hierarchy.update_variances(evidence, variances)
        changes = np.append(variances.within / before.within, variances.between / before.between)
        means, covariances, of_units, _ = hierarchy.posteriors(evidence, variances)
        last, pivot = pivot, (means[parent, 0], np.exp(means[parent, 1]) if size > 1 else pivot[1])
        moves = np.concatenate([np.log(changes) / 2, (pivot[0] - last[0]) * pivot[1], np.log(pivot[1] / last[1])])
        if settled := bool(np.abs(moves).max() < SETTLED):
            break
    # Without anchors the origin of the scale is the mean of these pupils, which is itself uncertain.
    origin = 0 if fixed.any() else curves.sd**2 / np.count_nonzero(responses.per_person())
    covariances[:, 0, 0] += origin
    of_units[:, 0, 0] += origin
    models = _model_bank(names, means, covariances.diagonal(0, 1, 2) + variances.within, curves)
    back = np.linalg.inv(_coordinates(curves, pivot)[1])[:, :, :size] * ~fixed[:, None, None]
    bank = bank_of(responses, np.where(alone, unit, -1), curves, back @ of_units @ back.transpose(0, 2, 1))
    answers = np.bincount(model_of_item, total).astype(np.intp)
    named = np.array([not name.startswith("\0") for name in names]) & (answers > 0)
    known = alone | named[model_of_item]
    bank = bank.filled(known & ~alone, models.select(model_of_item))
    status = np.select(
        [alone & (places >= 0), alone, known, total > 0],
        ["anchor", "pooled", "inherited", "too few answers"],
        "no answers",
    )
    family = dict(zip(labels, responses.item_info.get("family", [""] * len(labels)), strict=True))
    fit = replace(fit, converged=fit.converged and settled)
    return Families(
        models=replace(models, info={"family": tuple(family[name] for name in names)}).select(named),
        se_b=np.sqrt(covariances[named, 0, 0]),
        sd_within=np.sqrt(variances.within[named, 0]),
        instances=np.bincount(model_of_item, total > 0).astype(np.intp)[named],
        answers=answers[named],
        measured=np.bincount(model_of_item, total >= OWN_ANSWERS)[named] >= 2,
        within=dict(zip(COORDINATES, within, strict=False)),
        between=dict(zip(COORDINATES, between, strict=False)),
        estimates=Estimates(bank, tuple(status.tolist()), design, fit, 3 * size, "family posterior"),
    )


def _coordinates(curves: Curves, pivot: Pivot) -> tuple[Floats, Floats]:
    """b, log a and logit c from their centre, and their derivatives by d, a and logit c.

    b is linearised at the item model's curve. With the exact b, a steeper slope would buy the same differences
    between instances for a smaller spread, and the joint mode would overstate slopes and understate the spread.
    """
    (centre, slope), a = pivot, np.maximum(curves.a, 0.01)
    b, jacobian = centre - (curves.d + curves.a * centre) / slope, np.zeros((len(a), 3, 3))
    jacobian[:, 0, 0], jacobian[:, 0, 1], jacobian[:, 1, 1], jacobian[:, 2, 2] = -1 / slope, -centre / slope, 1 / a, 1
    return np.column_stack([b, np.log(a), logit(np.maximum(curves.c, 1e-9))]) - hierarchy.CENTRE, jacobian


def _prior(variances: Variances, parent: Indices, precision: Floats, pivot: Pivot) -> Prior:
    """The prior of the units, with the item models and the grand mean at their best values."""
    between, size = variances.between, len(variances.between)
    grand_variance = hierarchy.GRAND_SD[:size] ** 2

    def sums(values: Floats) -> Floats:
        return np.column_stack([np.bincount(parent, column, len(variances.within)) for column in values.T])

    weight = sums(precision)
    damping = 1 / (1 + weight * between)
    stiffness = precision * (1 - precision * (between * damping)[parent])

    def prior(curves: Curves) -> tuple[float, Floats, Floats]:
        position, jacobian = (part[:, :size] for part in _coordinates(curves, pivot))
        pull = sums(precision * position)
        grand = (damping * pull).sum(axis=0) / ((damping * weight).sum(axis=0) + 1 / grand_variance)
        means = damping * (between * pull + grand)
        away = position - means[parent]
        cost = (precision * away**2).sum() + ((means - grand) ** 2 / between).sum() + (grand**2 / grand_variance).sum()
        curvature = (jacobian * stiffness[:, :, None]).transpose(0, 2, 1) @ jacobian
        return float(-cost / 2), -((precision * away)[:, None, :] @ jacobian)[:, 0], curvature

    return prior


def _evidence(
    design: Design, fit: Fit, fixed: Mask, counted: Mask, pivot: Pivot, parent: Indices, share: Floats
) -> Evidence:
    """The normal approximation to each unit's likelihood around its present estimate."""
    size = counted.shape[1]
    gradient, information = design.information_blocks(fit.curves, fit.theta)
    position, jacobian = _coordinates(fit.curves, pivot)
    back = np.linalg.inv(jacobian)[:, :, :size] * ~fixed[:, None, None]
    precision = back.transpose(0, 2, 1) @ information @ back
    precision += ANCHOR_PRECISION * (counted & fixed[:, None])[:, :, None] * np.eye(size)
    shift = (gradient[:, None, :] @ back)[:, 0] + (precision @ position[:, :size, None])[..., 0]
    return Evidence(precision, shift, parent, share)


def _model_bank(names: tuple[str, ...], means: Floats, variances: Floats, curves: Curves) -> ItemBank:
    size = means.shape[1]
    values, errors = np.tile([0, 0, -np.inf], (len(names), 1)), np.full((len(names), 3), np.nan)
    values[:, :size], errors[:, :size] = means + hierarchy.CENTRE[:size], np.sqrt(variances)
    b, a, c = values[:, 0], np.exp(values[:, 1]), expit(values[:, 2])
    return ItemBank(names, a, b, c, a * errors[:, 1], errors[:, 0], c * (1 - c) * errors[:, 2], curves.mean, curves.sd)
