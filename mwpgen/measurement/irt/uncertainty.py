"""Standard errors from the observed information of the marginal likelihood (Louis, 1982)."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from mwpgen.measurement.irt.fitting import Fit, Plan, complete_information
from mwpgen.measurement.irt.likelihood import Curves, Design
from mwpgen.measurement.responses.data import Floats

# The full matrix grows with the square of the number of parameters, and its inverse with the cube.
MOST_PARAMETERS = 1500
MOST_TERMS = 12
NEGLIGIBLE = 2e-4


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
    posterior, answers = design.posterior(curves, theta), design.expected(curves, theta).answers
    chance, slopes = curves.slopes(theta)
    blocks = complete_information(curves, theta, answers) + prior
    if curves.c.any():
        right = sum(block.right.T @ weight for block, weight, _ in design.posteriors(curves, theta))
        blocks -= _bending(curves, theta, right - answers * chance)
    population = np.array([plan.free_mean, plan.free_sd])
    known = linalg.block_diag(
        *(block[np.ix_(free, free)] for block, free in zip(blocks, plan.free, strict=True) if free.any()),
        np.diag(design.persons * np.array([1.0, 2.0])[population]),
    )
    z = (theta - curves.mean) / curves.sd
    scores = np.stack([-chance, 1 - chance])[..., None] * slopes
    # A person's covariance of scores is the sum of the outer products of their projections on the orthonormal
    # polynomials of that person's posterior. Scores are smooth in ability, so the terms shrink geometrically.
    last = np.full(len(known), np.nan)
    for weight in islice(_polynomials(posterior, theta), MOST_TERMS):
        term = _outer_products(design, plan, weight, scores, weight @ np.column_stack([z, z**2])[:, population])
        known -= term
        if (np.diag(term) ** 2 <= NEGLIGIBLE * last * np.abs(np.diag(known))).all():
            break
        last = np.diag(term)
    return known


def _polynomials(posterior: Floats, theta: Floats) -> Iterator[NDArray[np.float32]]:
    """Each person's posterior times its orthonormal polynomials, from degree 1 up. Single precision is ample."""
    root = np.sqrt(np.where(posterior > 1e-14, posterior, 0), dtype=np.float32)
    centred = np.subtract(theta, (posterior @ theta)[:, None], dtype=np.float32)
    earlier, current, size = root, root, np.zeros((len(root), 1), np.float32)
    while True:
        following = centred * current
        following -= np.einsum("iq,iq->i", following, current)[:, None] * current + size * earlier
        size = np.sqrt(np.einsum("iq,iq->i", following, following))[:, None]
        earlier, current = current, following / np.maximum(size, 1e-6)
        yield current * root


def _outer_products(design: Design, plan: Plan, weight: Any, scores: Floats, population: Floats) -> Floats:
    """The sum over persons of v v', where v is the person's score vector averaged with `weight`."""
    unit, kind = np.nonzero(plan.free)
    if not design.dense:
        kept = plan.free[design.unit]
        place = (np.cumsum(plan.free).reshape(plan.free.shape) - 1)[design.unit][kept]
        rows = np.broadcast_to(design.person[:, None], kept.shape)[kept]
        items = sparse.csr_array((design.expect(weight, scores)[kept], (rows, place)), (design.persons, len(unit)))
        vectors = sparse.hstack([items, sparse.csr_array(population)], format="csr")
        return (vectors.T @ vectors).toarray()
    wrong = scores[0, unit, :, kind].T.astype(np.float32)
    gain = scores[1, unit, :, kind].T.astype(np.float32) - wrong
    total, start = np.zeros((len(unit) + population.shape[1],) * 2), 0
    for block in design.blocks:
        part = slice(start, start := start + len(block.right))
        right, seen = (
            1 if by is None else by.astype(np.float32).take(unit, axis=1) for by in (block.right, block.seen)
        )
        items = (weight[part] @ wrong) * seen + (weight[part] @ gain) * right
        vectors = np.hstack([items, population[part]], dtype=np.float32)
        total += vectors.T @ vectors
    return total


def _bending(curves: Curves, theta: Floats, residual: Floats) -> Floats:
    """Residuals times the second derivatives of logit P, which guessing makes differ from 0."""
    chance, slopes = curves.slopes(theta)
    share, guessed, wrong = slopes[..., 0], slopes[..., 2], 1 - chance
    by_logit = residual * share * (1 - share * chance - share * wrong)
    mixed = -residual * share * guessed * wrong
    by_guess = residual * guessed * (1 - curves.c[:, None] - guessed * wrong)
    rows = [
        [by_logit, by_logit * theta, mixed],
        [by_logit * theta, by_logit * theta**2, mixed * theta],
        [mixed, mixed * theta, by_guess],
    ]
    return np.sum(rows, axis=-1).transpose(2, 0, 1)
