"""Units around their item model, and item models around a grand mean, when each unit's likelihood is normal.

The coordinates are d, log a and logit c, or the first one or two of them, measured from `CENTRE`. A likelihood is
exp(h x - x H x / 2), which also covers a unit whose answers say nothing about some direction.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import softmax

from mwpgen.measurement.responses.data import Floats, Indices

CENTRE = np.array([0.0, 0.0, -1.4])
GRAND_SD = np.array([2.0, 0.5, 0.3])
# The scales of the half-normal priors on the SDs.
WITHIN_SCALE = np.array([0.7, 0.2, 0.3])
BETWEEN_SCALE = np.array([1.5, 0.4, 0.4])
# How much the logarithm of the spread of difficulty may differ from one model to another; equally likely.
UNEVENNESS = np.array([0.05, 0.25, 0.5, 0.75])
COARSE, FINE = np.geomspace(0.01, 4, 20), np.geomspace(0.01, 4, 300)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each unit's likelihood and model. `share` is 1 for an instance, and less for the mean of several."""

    precision: Floats
    shift: Floats
    model: Indices
    share: Floats


@dataclass(frozen=True, eq=False)
class Variances:
    """`within` is [models, k], and `between` is [k]."""

    within: Floats
    between: Floats


@dataclass(frozen=True)
class Spread:
    """A standard deviation, with its 95% credible interval."""

    sd: float
    low: float
    high: float


def posteriors(evidence: Evidence, variances: Variances) -> tuple[Floats, Floats, Floats, Floats]:
    """The means and covariances of the item models, then the covariances of the units, then the grand mean."""
    precision, shift, _ = _of_models(evidence, variances)
    upper = _absorb(precision, shift, variances.between)
    size = len(variances.between)
    origin = np.zeros(size), np.zeros((size, size))
    grand = _descend(upper[0].sum(axis=0), upper[1].sum(axis=0), GRAND_SD[:size] ** 2, *origin)
    means, covariances = _descend(precision, shift, variances.between, *grand)
    within, parent = variances.within[evidence.model] * evidence.share[:, None], evidence.model
    units = _descend(evidence.precision, evidence.shift, within, means[parent], covariances[parent])
    return means, covariances, units[1], grand[0]


def update_variances(evidence: Evidence, variances: Variances) -> tuple[Variances, list[Spread], list[Spread]]:
    """Each variance's posterior mean, given the others; and each coordinate's spread within and between models."""
    within, between = variances.within.copy(), variances.between.copy()
    current, size = Variances(within, between), len(between)
    grand = posteriors(evidence, variances)[3]

    def by_model(trial: Variances) -> Floats:
        precision, shift, inner = _of_models(evidence, trial)
        precision, shift, outer = _absorb(precision, shift, trial.between)
        return inner + outer + shift @ grand - grand @ precision @ grand / 2

    def profile(score: Callable[[Floats], Floats], values: Floats, axis: int) -> Floats:
        scores = [score(np.where(np.arange(size) == axis, sd**2, values)) for sd in COARSE]
        return CubicSpline(np.log(COARSE), scores)(np.log(FINE))

    spreads: tuple[list[Spread], list[Spread]] = ([], [])
    for axis in range(size):
        loglik = profile(lambda trial: by_model(replace(current, within=trial)), within, axis)
        if axis == 0:
            weight, within[:, 0] = _uneven(loglik.T)
        else:
            weight = softmax(loglik.sum(axis=1) + _log_prior(WITHIN_SCALE[axis]))
            within[:, axis] = weight @ FINE**2
        spreads[0].append(_spread(weight))
    models = _of_models(evidence, current)[:2]

    def overall(trial: Floats) -> Floats:
        precision, shift, score = _absorb(*models, trial)
        return score.sum() + _absorb(precision.sum(axis=0), shift.sum(axis=0), GRAND_SD[:size] ** 2)[2]

    for axis in range(size):
        weight = softmax(profile(overall, between, axis) + _log_prior(BETWEEN_SCALE[axis]))
        between[axis] = weight @ FINE**2
        spreads[1].append(_spread(weight))
    return current, *spreads


def _uneven(loglik: Floats) -> tuple[Floats, Floats]:
    """From the log-likelihood of each model's SD: the posterior of their root mean square, and each variance."""
    likelihood = softmax(loglik, axis=1)
    omega = UNEVENNESS[:, None, None]
    kernel = softmax(-0.5 * ((np.log(FINE / FINE[:, None]) + omega**2) / omega) ** 2, axis=2).reshape(-1, len(FINE))
    marginal = likelihood @ kernel.T + 1e-300
    weight = softmax(np.log(marginal).sum(axis=0) + np.tile(_log_prior(WITHIN_SCALE[0]), len(UNEVENNESS)))
    own = likelihood * ((weight / marginal) @ kernel)
    return weight.reshape(len(UNEVENNESS), -1).sum(axis=0), own @ FINE**2 / own.sum(axis=1)


def _of_models(evidence: Evidence, variances: Variances) -> tuple[Floats, Floats, Floats]:
    """The likelihood of each item model's own parameters."""
    within = variances.within[evidence.model] * evidence.share[:, None]
    sums = []
    for part in _absorb(evidence.precision, evidence.shift, within):
        sums.append(np.zeros((len(variances.within), *part.shape[1:])))
        np.add.at(sums[-1], evidence.model, part)
    return sums[0], sums[1], sums[2]


def _absorb(precision: Floats, shift: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
    """Integrate out a normal deviation from the parent: the parent's likelihood, and the log of its constant."""
    widened = np.eye(shift.shape[-1]) + precision * variance[..., None, :]
    solved = np.linalg.solve(widened, np.concatenate([precision, shift[..., None]], axis=-1))
    constant = (shift * variance * solved[..., -1]).sum(axis=-1) - np.linalg.slogdet(widened)[1]
    return solved[..., :-1], solved[..., -1], constant / 2


def _descend(precision: Floats, shift: Floats, variance: Floats, mean: Floats, spread: Floats) -> tuple[Floats, Floats]:
    """A child's posterior mean and covariance, from its likelihood and its parent's posterior."""
    own = np.linalg.inv(precision + np.eye(shift.shape[-1]) / variance[..., None, :])
    pull = own / variance[..., None, :]
    centre = (own @ shift[..., None] + pull @ mean[..., None])[..., 0]
    return centre, own + pull @ spread @ np.swapaxes(pull, -1, -2)


def _log_prior(scale: float) -> Floats:
    return np.log(FINE) - 0.5 * (FINE / scale) ** 2


def _spread(weight: Floats) -> Spread:
    low, middle, high = np.interp([0.025, 0.5, 0.975], np.cumsum(weight) - weight / 2, FINE)
    return Spread(float(middle), float(low), float(high))
