"""Calibrating items, and their item models, from pupils' responses."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.irt.abilities import Abilities, posterior_abilities
from mwpgen.measurement.irt.bank import ItemBank
from mwpgen.measurement.irt.cautions import cautions, family_cautions
from mwpgen.measurement.irt.families import Families, fit_families
from mwpgen.measurement.irt.separate import FEWEST_ANSWERS, MODELS, Estimates, TooLittleData, fit_separately
from mwpgen.measurement.responses.data import Responses

MOST_ITEMS = 200_000
# The grid of abilities grows with the longest test, and every item has a table over it.
MOST_FOR_A_PUPIL = 10_000
# The share of all answers that may go unused, for being spread too thinly over instances.
THIN_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Calibration:
    """`bank` and `status` have an entry for each item of the responses. An item with no estimate has NaN.

    If `pooled`, the items' parameters come from the family model, and if not, from their own answers alone.
    `loglik` leaves out any prior, and `errors` names the method behind the standard errors.
    """

    model: str
    responses: Responses
    bank: ItemBank
    status: tuple[str, ...]
    abilities: Abilities
    loglik: float
    parameters: int
    converged: bool
    errors: str
    pooled: bool
    families: Families | None
    warnings: tuple[str, ...] = ()

    @property
    def reliability(self) -> float:
        """The share of the variance of ability that the estimates account for."""
        answered = self.responses.per_person() > 0
        known = self.abilities.theta[answered].var()
        return float(known / (known + (self.abilities.se[answered] ** 2).mean()))


def calibrate(
    responses: Responses,
    model: str = "2pl",
    *,
    anchors: ItemBank | None = None,
    prior: bool | None = None,
    pool: bool | None = None,
    guessing: float = 0.0,
    errors: bool = True,
) -> Calibration:
    """Fit a 1PL, 2PL or 3PL by marginal likelihood, and the family model where items have item models.

    Items in `anchors` are held fixed and set the scale. `prior` puts weak priors on every item or on none; by default
    the 3PL has them, and so has a 2PL slope that cannot be estimated without. `pool` takes every item's parameters from
    the family model; by default this happens when the answers are spread thinly over instances. `guessing`
    is a fixed c for the 1PL or the 2PL.
    """
    model = model.lower()
    _check(responses, model, anchors)
    if not 0 <= guessing <= 0.5 or (guessing and model == "3pl"):
        raise InputError("A fixed chance of guessing is from 0 to 0.5, and goes with the 1PL or the 2PL.")
    total, models = responses.per_item(), responses.models()
    instances = Counter(name for name, count in zip(models, total, strict=True) if name and count)
    if pool and not instances:
        raise InputError("Pooling needs item models. Give the items a column named model or family.")
    if pool is None:
        thin = (total < FEWEST_ANSWERS) & np.array([instances[name] > 1 for name in models])
        pool = bool(total[thin].sum() > THIN_SHARE * len(responses))
    if pool and len(responses) < FEWEST_ANSWERS * max(2, len(instances) / 2):
        raise TooLittleData(
            f"Too little data: {len(responses):,} answers to {len(instances):,} item models. "
            f"An item model needs about {FEWEST_ANSWERS} answers at the least."
        )
    separate = None if pool else fit_separately(responses, model, anchors, prior, errors, guessing)
    families = fit_families(responses, model, anchors, guessing) if instances else None
    estimates = _combined(separate, families)
    fit = estimates.fit
    calibration = Calibration(
        model=model,
        responses=responses,
        bank=estimates.bank,
        status=estimates.status,
        abilities=posterior_abilities(estimates.design, fit.curves),
        loglik=float(fit.loglik),
        parameters=int(estimates.parameters),
        converged=fit.converged,
        errors=estimates.errors,
        pooled=pool,
        families=families,
    )
    return replace(calibration, warnings=tuple(cautions(calibration, estimates.design)))


def refit_families(calibration: Calibration, responses: Responses, anchors: ItemBank | None) -> Calibration:
    """With the family model fitted to some of the responses. Items whose parameters rest on it keep it as it is."""
    if (
        calibration.families is None
        or calibration.pooled
        or not any(responses.per_item()[list(map(bool, responses.models()))])
    ):
        return calibration
    outdated = set(family_cautions(calibration))
    refitted = replace(calibration, families=fit_families(responses, calibration.model, anchors))
    kept = (warning for warning in calibration.warnings if warning not in outdated)
    return replace(refitted, warnings=(*kept, *family_cautions(refitted)))


def _check(responses: Responses, model: str, anchors: ItemBank | None) -> None:
    if model not in MODELS:
        raise InputError(f"{model!r} is not a model. Choose 1pl, 2pl or 3pl.")
    if len(responses.items) > MOST_ITEMS:
        raise InputError(f"There are {len(responses.items):,} items, and the limit is {MOST_ITEMS:,}.")
    if (longest := responses.per_person().max(initial=0)) > MOST_FOR_A_PUPIL:
        raise InputError(
            f"{responses.persons[responses.per_person().argmax()]} answered {longest:,.0f} items, and the limit for "
            f"one pupil is {MOST_FOR_A_PUPIL:,}. Check that rows are pupils and columns are items."
        )
    held = np.zeros(len(responses.items), bool) if anchors is None else anchors.places(responses.items) >= 0
    if anchors is not None and not responses.per_item()[held].any():
        raise InputError("None of the anchors was answered, so nothing ties these responses to their scale.")
    if longest < 2:
        raise TooLittleData(
            "Too little data: no pupil answered two items, so ability and difficulty cannot be told apart."
        )
    if responses.correct.min() == responses.correct.max():
        alike = 'right. If an empty cell is a wrong answer, add --wrong ""' if responses.correct[0] else "wrong"
        raise TooLittleData(f"Too little data: every answer is {alike}.")


def _combined(separate: Estimates | None, families: Families | None) -> Estimates:
    """The items' own estimates, with the family model's for instances that have none."""
    if families is None:
        assert separate is not None
        return separate
    pooled = families.estimates
    if separate is None:
        return pooled
    in_model = np.isin(np.array(pooled.status), ["pooled", "inherited"])
    borrowed = np.isnan(separate.bank.b) & in_model
    status = tuple(np.where(borrowed, pooled.status, separate.status).tolist())
    return replace(separate, bank=separate.bank.filled(borrowed, pooled.bank), status=status)
