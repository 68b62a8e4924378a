"""Finding the curves that make the responses most likely.

EM crawls along the few directions that shift or stretch the whole ability scale. Here L-BFGS climbs the marginal
likelihood in coordinates in which a unit step is an EM step, with one more coordinate for each of those directions.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from mwpgen.measurement.irt.likelihood import Curves, Design
from mwpgen.measurement.responses.data import Floats, Mask

ROUNDS = 12
STEPS = 40
# The gradient is in units of standard errors.
AIM, ENOUGH = 2e-4, 2e-3
RUNAWAY_SLOPE = 10.0
SD_RANGE = (0.05, 10.0)

# A log prior of the curves, with its gradient [units, 3] and curvature [units, 3, 3] in d, a and logit c.
Prior = Callable[[Curves], tuple[float, Floats, Floats]]


@dataclass(frozen=True, eq=False)
class Plan:
    """What is estimated: `free` is [units, 3] for d, a and c. A `positive` slope is searched for as its logarithm."""

    free: Mask
    positive: Mask
    prior: Prior
    free_mean: bool = False
    free_sd: bool = False


@dataclass(frozen=True, eq=False)
class Fit:
    curves: Curves
    theta: Floats
    loglik: float
    converged: bool
    evaluations: int


def starting_curves(design: Design, model: str, guessing: float = 0.0) -> Curves:
    """Slopes of 1, and intercepts that give about the observed proportions."""
    right, total = (np.bincount(design.unit, weights, design.units) for weights in (design.correct, None))
    guess = 0.2 if model == "3pl" else guessing
    known = np.clip(((right + 0.5) / (total + 1) - guess) / (1 - guess), 0.02, 0.995)
    return Curves(np.ones(design.units), 1.2 * logit(known), np.full(design.units, guess))


def maximise(design: Design, start: Curves, plan: Plan, aim: float = AIM) -> Fit:
    """Climb from `start`. Stops early, unconverged, if a slope that has no prior runs away."""
    curves, evaluations = start, 0
    for _ in range(ROUNDS):
        theta = design.grid(curves)
        reached, loglik, gradient, used = _climb(design, curves, plan, theta, aim)
        evaluations += used
        moved = max(abs(reached.mean - curves.mean), abs(reached.sd - curves.sd)) / curves.sd
        curves = reached
        if (np.abs(curves.a[plan.free[:, 1] & ~plan.positive]) > RUNAWAY_SLOPE).any():
            break
        if gradient < max(ENOUGH, aim) and moved < 0.05 and len(design.grid(curves)) <= len(theta):
            return Fit(curves, theta, loglik, True, evaluations)
    return Fit(curves, theta, loglik, False, evaluations)


def complete_information(curves: Curves, theta: Floats, answers: Floats) -> Floats:
    """The information [units, 3, 3] that the answers would hold if abilities were known."""
    chance, slopes = curves.slopes(theta)
    return (slopes * (answers * chance * (1 - chance))[..., None]).transpose(0, 2, 1) @ slopes


def _climb(design: Design, start: Curves, plan: Plan, theta: Floats, aim: float) -> tuple[Curves, float, float, int]:
    """One run of L-BFGS on a fixed grid: the curves, log-likelihood, largest gradient and evaluations."""
    first = design.expected(start, theta)
    chain, curvature = _chain(start, plan), plan.prior(start)[2]
    blocks = complete_information(start, theta, first.answers) + curvature
    sweeps = _sweeps(start, plan, curvature, design.persons)
    blocks = blocks * chain[:, :, None] * chain[:, None, :] + 0.1 * np.eye(3)
    scale = np.linalg.inv(np.linalg.cholesky(blocks)).transpose(0, 2, 1) * plan.free[:, :, None]
    spread = np.array([plan.free_mean * start.sd, plan.free_sd / np.sqrt(2)]) / np.sqrt(design.persons)

    def curves_at(point: Floats) -> Curves:
        step = (scale @ point[:-4].reshape(-1, 3, 1))[..., 0] + sweeps @ point[-4:-2]
        shift, stretch = point[-2:] * spread
        return replace(
            start,
            d=start.d + step[:, 0],
            a=np.where(plan.positive, start.a * np.exp(np.clip(step[:, 1], -10, 10)), start.a + step[:, 1]),
            c=np.where(plan.free[:, 2], expit(np.clip(logit(start.c) + step[:, 2], -15, 15)), start.c),
            mean=start.mean + shift,
            sd=start.sd * np.exp(stretch),
        )

    def descent(point: Floats) -> tuple[float, Floats]:
        curves = curves_at(point)
        found = design.expected(curves, theta) if point.any() else first
        chance, slopes = curves.slopes(theta)
        log_prior, pull, _ = plan.prior(curves)
        gradient = found.gains - ((found.answers * chance)[:, None, :] @ slopes)[:, 0] + pull
        z, surplus = (
            (theta - curves.mean) / curves.sd,
            found.people - design.persons * np.exp(curves.log_weights(theta)),
        )
        population = spread * [surplus @ z / curves.sd, surplus @ z**2]
        gradient *= _chain(curves, plan)
        items, sweeping = (gradient[:, None, :] @ scale).ravel(), np.einsum("uk,uks->s", gradient, sweeps)
        return first.loglik - found.loglik - log_prior, -np.concatenate([items, sweeping, population])

    size = 3 * design.units + 4
    lower, upper = np.full(size, -np.inf), np.full(size, np.inf)
    if plan.free_sd:
        lower[-1], upper[-1] = np.log(np.array(SD_RANGE) / start.sd) / spread[1]
    result = minimize(
        descent,
        np.zeros(size),
        jac=True,
        method="L-BFGS-B",
        bounds=np.column_stack([lower, upper]) if plan.free_sd else None,
        options={"maxiter": STEPS, "gtol": aim, "ftol": 0, "maxcor": 20},
    )
    curves = curves_at(result.x)
    remaining = np.abs(np.clip(result.x - result.jac, lower, upper) - result.x).max()
    return curves, first.loglik - result.fun - plan.prior(curves)[0], float(remaining), result.nfev


def _sweeps(curves: Curves, plan: Plan, curvature: Floats, persons: float) -> Floats:
    """Steps [units, 3, 2] of about one standard error that shift and stretch the scale, unless anchors fix it."""
    moves = np.zeros((len(curves.a), 3, 2))
    if not plan.free_mean:
        moves[:, 0, 0], moves[:, 1, 1] = curves.a * curves.sd, curves.a * plan.free[:, 1]
    moves /= np.sqrt(persons * np.array([1, 2]) + np.einsum("ujs,ujk,uks->s", moves, curvature, moves))
    moves[plan.positive, 1] /= curves.a[plan.positive, None]
    return moves


def _chain(curves: Curves, plan: Plan) -> Floats:
    """The derivatives of d, a and logit c by the coordinates that are searched; 0 for fixed ones."""
    chain = plan.free.astype(float)
    chain[:, 1] *= np.where(plan.positive, curves.a, 1)
    return chain
