"""Standard errors from the observed information of the marginal likelihood (Louis, 1982)."""

import numpy as np
from scipy import linalg, sparse

from mwpgen.measurement.irt.fitting import Fit, Plan, complete_information
from mwpgen.measurement.irt.likelihood import Curves, Design, moments
from mwpgen.measurement.responses.data import Floats

# The full matrix grows with the square of the number of parameters, and its inverse with the cube.
MOST_PARAMETERS = 1500
MOST_TERMS = 12
NEGLIGIBLE = 2e-3


def covariances(design: Design, fit: Fit, plan: Plan) -> tuple[Floats, str]:
    """Each unit's covariance of d, a and logit c as [units, 3, 3], and the method's name. Fixed entries are 0."""
    curves, free = fit.curves, plan.free
    pairs = free[:, :, None] & free[:, None, :]
    prior = plan.prior(curves)[2]
    if free.sum() <= MOST_PARAMETERS:
        information = _observed(design, fit, plan, prior)
        try:
            inverse = linalg.cho_solve(linalg.cho_factor(information), np.eye(len(information)))
        except linalg.LinAlgError:
            return np.where(pairs, np.nan, 0), "none"
        place = np.maximum(np.cumsum(free).reshape(free.shape) - 1, 0)
        return inverse[place[:, :, None], place[:, None, :]] * pairs, "observed information"
    blocks = (design.information_blocks(curves, fit.theta)[1] + prior) * pairs
    return np.linalg.inv(blocks + np.eye(3) * (1e-9 + ~free[:, None, :])) * pairs, "information item by item"


def _observed(design: Design, fit: Fit, plan: Plan, prior: Floats) -> Floats:
    """Information with abilities known, less what is lost by not knowing them. The population's comes last."""
    curves, theta = fit.curves, fit.theta
    posterior, counts = design.posterior(curves, theta), design.expected_counts(curves, theta)[1]
    blocks = complete_information(curves, theta, counts) - _bending(curves, theta, counts) + prior
    population = np.array([plan.free_mean, plan.free_sd])
    known = linalg.block_diag(
        *(block[np.ix_(free, free)] for block, free in zip(blocks, plan.free, strict=True) if free.any()),
        np.diag(design.persons * np.array([1.0, 2.0])[population]),
    )
    chance, slopes = curves.slopes(theta)
    z = (theta - curves.mean) / curves.sd
    scores = np.stack([-chance, 1 - chance])[..., None] * slopes
    # A person's covariance of scores is the sum of the outer products of their projections on the orthonormal
    # polynomials of that person's posterior. Scores are smooth in ability, so a few terms are enough.
    lost = np.zeros_like(known)
    earlier, polynomial, size = np.zeros_like(posterior), np.sqrt(posterior), np.zeros((design.persons, 1))
    root, centred = polynomial, theta - moments(posterior, theta)[0][:, None]
    for _ in range(MOST_TERMS):
        following = centred * polynomial
        following -= np.einsum("iq,iq->i", following, polynomial)[:, None] * polynomial + size * earlier
        size = np.sqrt(np.einsum("iq,iq->i", following, following))[:, None]
        earlier, polynomial = polynomial, following / np.maximum(size, 1e-12)
        weight = polynomial * root
        term = _outer_products(design, plan, weight, scores, weight @ np.column_stack([z, z**2])[:, population])
        lost += term
        if (np.diag(term) < NEGLIGIBLE * np.abs(np.diag(known - lost))).all():
            break
    return known - lost


def _outer_products(design: Design, plan: Plan, weight: Floats, scores: Floats, population: Floats) -> Floats:
    """The sum over persons of v v', where v is the person's score vector averaged with `weight`."""
    unit, kind = np.nonzero(plan.free)
    if not design.dense:
        kept = plan.free[design.unit]
        place = (np.cumsum(plan.free).reshape(plan.free.shape) - 1)[design.unit][kept]
        rows = np.broadcast_to(design.person[:, None], kept.shape)[kept]
        items = sparse.csr_array((design.expect(weight, scores)[kept], (rows, place)), (design.persons, len(unit)))
        vectors = sparse.hstack([items, sparse.csr_array(population)], format="csr")
        return (vectors.T @ vectors).toarray()
    wrong, right = scores[0, unit, :, kind].T, scores[1, unit, :, kind].T
    total, start = np.zeros((len(unit) + population.shape[1],) * 2), 0
    for block in design.blocks:
        part = slice(start, start := start + len(block))
        items = (weight[part] @ wrong) * block[:, unit] + (weight[part] @ right) * block[:, design.units + unit]
        vectors = np.hstack([items, population[part]])
        total += vectors.T @ vectors
    return total


def _bending(curves: Curves, theta: Floats, counts: Floats) -> Floats:
    """Residuals times the second derivatives of logit P, which guessing makes differ from 0."""
    chance, slopes = curves.slopes(theta)
    share, guessed, wrong = slopes[..., 0], slopes[..., 2], 1 - chance
    residual = counts[1] - counts.sum(axis=0) * chance
    by_logit = residual * share * (1 - share * chance - share * wrong)
    mixed = -residual * share * guessed * wrong
    by_guess = residual * guessed * (1 - curves.c[:, None] - guessed * wrong)
    rows = [
        [by_logit, by_logit * theta, mixed],
        [by_logit * theta, by_logit * theta**2, mixed * theta],
        [mixed, mixed * theta, by_guess],
    ]
    return np.sum(rows, axis=-1).transpose(2, 0, 1)
