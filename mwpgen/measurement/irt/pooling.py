"""Fitting units that vary around their item models.

Abilities are integrated out on a grid, and the units' parameters by a Laplace approximation. Each round finds the
units' posterior mode for given variances, and then the variances' posterior for the likelihoods around that mode.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from mwpgen.measurement.irt import hierarchy
from mwpgen.measurement.irt.fitting import Fit, Plan, Prior, maximise
from mwpgen.measurement.irt.hierarchy import Evidence, Spread, Variances
from mwpgen.measurement.irt.likelihood import Curves, Design
from mwpgen.measurement.irt.separate import MODELS, free_parameters
from mwpgen.measurement.responses.data import Floats, Indices, Mask

ROUNDS = 40
SETTLED = 0.02
ANCHOR_PRECISION = 400.0


@dataclass(frozen=True, eq=False)
class Pooled:
    """The item models' `means` and their `errors` (covariances) in d, log a and logit c, or the first one or two.

    `covariances` are those of the units' d, a and logit c.
    """

    fit: Fit
    variances: Variances
    within: list[Spread]
    between: list[Spread]
    means: Floats
    errors: Floats
    covariances: Floats


def fit_pooled(design: Design, model: str, curves: Curves, fixed: Mask, parent: Indices, share: Floats) -> Pooled:
    """`parent` is each unit's item model, and `share` is its variance as a part of one instance's."""
    size, free, anchored = MODELS.index(model) + 1, free_parameters(model, fixed), bool(fixed.any())
    # An anchor tells its model where it is, except for a c that was never estimated.
    counted = (free | (fixed[:, None] & np.column_stack([fixed, fixed, curves.c > 0])))[:, :size]
    first = np.tile(hierarchy.WITHIN_SCALE[:size] ** 2 / 2, (parent.max() + 1, 1))
    variances, settled = Variances(first, hierarchy.BETWEEN_SCALE[:size] ** 2), False
    for _ in range(ROUNDS):
        spread, before = variances.within[parent] * share[:, None], variances
        plan = Plan(free, free[:, 1], _prior(variances, parent, counted / spread), anchored, anchored or size == 1)
        fit = maximise(design, curves, plan, aim=0.02)
        curves = fit.curves
        position, stretch = _coordinates(curves)
        back = (np.eye(3) * (stretch * ~fixed[:, None])[:, None, :])[:, :, :size]
        gradient, information = design.information_blocks(curves, fit.theta, spread[:, 0])
        precision = back.transpose(0, 2, 1) @ information @ back
        precision += ANCHOR_PRECISION * (counted & fixed[:, None])[:, :, None] * np.eye(size)
        shift = (gradient[:, None, :] @ back)[:, 0] + (precision @ position[:, :size, None])[..., 0]
        evidence = Evidence(precision, shift, parent, share)
        variances, within, between = hierarchy.update_variances(evidence, variances)
        changes = np.log(np.append(variances.within / before.within, variances.between / before.between)) / 2
        if settled := bool(np.abs(changes).max() < SETTLED):
            break
    means, of_models, of_units, _ = hierarchy.posteriors(evidence, variances)
    # Without anchors the origin of the scale is the mean of these pupils, which is itself uncertain.
    origin = 0 if anchored else curves.sd**2 / np.count_nonzero(np.bincount(design.person))
    of_models[:, 0, 0] += origin * (np.exp(2 * means[:, 1]) if size > 1 else 1)
    of_units[:, 0, 0] += origin * curves.a**2
    fit, covariances = replace(fit, converged=fit.converged and settled), back @ of_units @ back.transpose(0, 2, 1)
    return Pooled(fit, variances, within, between, means + hierarchy.CENTRE[:size], of_models, covariances)


def _coordinates(curves: Curves) -> tuple[Floats, Floats]:
    """d, log a and logit c from their centre, and the derivatives of d, a and logit c by them.

    The intercept stands for the difficulty. With b = -d / a in its place, steeper slopes would buy the same curves
    for a smaller spread, and the joint mode would overstate slopes and understate the spread.
    """
    a, ones = np.maximum(curves.a, 0.01), np.ones(len(curves.a))
    position = np.column_stack([curves.d, np.log(a), logit(np.maximum(curves.c, 1e-9))])
    return position - hierarchy.CENTRE, np.column_stack([ones, a, ones])


def _prior(variances: Variances, parent: Indices, precision: Floats) -> Prior:
    """The prior of the units, with the item models and the grand mean at their best values."""
    between, size = variances.between, len(variances.between)
    grand_variance = hierarchy.GRAND_SD[:size] ** 2

    def sums(values: Floats) -> Floats:
        return np.column_stack([np.bincount(parent, column, len(variances.within)) for column in values.T])

    weight = sums(precision)
    damping = 1 / (1 + weight * between)
    stiffness = precision * (1 - precision * (between * damping)[parent])

    def prior(curves: Curves) -> tuple[float, Floats, Floats]:
        position, stretch = _coordinates(curves)
        position = position[:, :size]
        pull = sums(precision * position)
        grand = (damping * pull).sum(axis=0) / ((damping * weight).sum(axis=0) + 1 / grand_variance)
        means = damping * (between * pull + grand)
        away = position - means[parent]
        cost = (precision * away**2).sum() + ((means - grand) ** 2 / between).sum() + (grand**2 / grand_variance).sum()
        gradient, curvature = (np.pad(part, [(0, 0), (0, 3 - size)]) for part in (-precision * away, stiffness))
        return float(-cost / 2), gradient / stretch, (curvature / stretch**2)[:, :, None] * np.eye(3)

    return prior
