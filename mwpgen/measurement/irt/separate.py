"""Calibration in which each item has a curve of its own."""

from dataclasses import dataclass, replace

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.irt.abilities import design_of
from mwpgen.measurement.irt.bank import ItemBank
from mwpgen.measurement.irt.fitting import RUNAWAY_SLOPE, Fit, Plan, maximise, starting_curves
from mwpgen.measurement.irt.likelihood import Curves, Design
from mwpgen.measurement.irt.priors import weak_prior
from mwpgen.measurement.irt.uncertainty import covariances
from mwpgen.measurement.responses.data import Floats, Indices, Mask, Responses

MODELS = ("1pl", "2pl", "3pl")
FEWEST_ANSWERS = 10
# With fewer answers than this, a slope without a prior is often negative or huge.
STEADY_ANSWERS = 100


class TooLittleData(InputError):
    """The responses are sound, but cannot support a calibration."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """A bank with every item, the `status` of each, and the fit of the units that it came from."""

    bank: ItemBank
    status: tuple[str, ...]
    design: Design
    fit: Fit
    parameters: int
    errors: str


def fit_separately(
    responses: Responses,
    model: str,
    anchors: ItemBank | None,
    prior: bool | None,
    errors: bool = True,
    guessing: float = 0.0,
) -> Estimates:
    total, right = responses.per_item(), responses.per_item(responses.correct)
    places = np.full(len(total), -1) if anchors is None else anchors.places(responses.items)
    status = np.select(
        [total == 0, places >= 0, total < FEWEST_ANSWERS, right == total, right == 0],
        ["no answers", "anchor", "too few answers", "all right", "all wrong"],
        "estimated",
    ).astype(object)
    used = (status == "estimated") | (status == "anchor")
    if used.sum() < 2:
        raise TooLittleData(
            f"Too little data: at least two items need {FEWEST_ANSWERS} answers each, some right and some wrong. "
            f"The best-answered item has {total.max(initial=0):.0f}."
        )
    unit = np.where(used, np.cumsum(used) - 1, -1)
    design = design_of(responses, unit, int(used.sum()))
    start, fixed = anchored(starting_curves(design, model, guessing), anchors, places[used])
    free = free_parameters(model, fixed)
    steadied = np.full(len(fixed), bool(prior) or (prior is None and model == "3pl"))
    if prior is None and model == "2pl":
        steadied = (total[used] < STEADY_ANSWERS) | (len(fixed) < 3)
    while True:
        where = free & steadied[:, None]
        plan = Plan(free, where[:, 1], weak_prior(where), bool(fixed.any()), bool(fixed.any()) or model == "1pl")
        fit = maximise(design, start, plan)
        runaway = free[:, 1] & ~steadied & (np.abs(fit.curves.a) > RUNAWAY_SLOPE)
        if prior is not None or not runaway.any():
            break
        steadied |= runaway
    if fit.curves.a.sum() < 0 and not fixed.any() and not plan.positive.any():
        # The likelihood is the same with the scale reversed. More right answers must mean more ability.
        fit = replace(fit, curves=replace(fit.curves, a=-fit.curves.a))
    covariance, method = covariances(design, fit, plan) if errors else (np.zeros((len(fixed), 3, 3)), "not asked for")
    status[np.flatnonzero(used)[steadied & ~fixed]] = "estimated with prior"
    count = int(free.sum()) + plan.free_mean + plan.free_sd
    return Estimates(bank_of(responses, unit, fit.curves, covariance), tuple(status), design, fit, count, method)


def free_parameters(model: str, fixed: Mask) -> Mask:
    return ~fixed[:, None] & (np.arange(3) <= MODELS.index(model))


def anchored(start: Curves, anchors: ItemBank | None, places: Indices) -> tuple[Curves, Mask]:
    """`start` with the anchors' values in the units whose `places` in `anchors` are not -1, and those units."""
    fixed = places >= 0
    if anchors is None:
        return start, fixed
    held = anchors.curves
    a, d, c = (np.where(fixed, getattr(held, name)[places], getattr(start, name)) for name in "adc")
    return Curves(a, d, c, anchors.mean, anchors.sd), fixed


def bank_of(responses: Responses, unit: Indices, curves: Curves, covariance: Floats) -> ItemBank:
    """Each item with its unit's parameters. Standard errors follow from `covariance` by the delta method."""
    a, c = curves.a, curves.c
    b = -curves.d / a
    change = np.column_stack([-1 / a, -b / a, 0 * a])
    variances = (
        covariance[:, 1, 1],
        np.einsum("uj,ujk,uk->u", change, covariance, change),
        covariance[:, 2, 2] * (c * (1 - c)) ** 2,
    )
    errors = (np.sqrt(np.where(variance > 0, variance, np.nan)) for variance in variances)
    a, b, c, se_a, se_b, se_c = (np.where(unit >= 0, values[unit], np.nan) for values in (a, b, c, *errors))
    return ItemBank(responses.items, a, b, c, se_a, se_b, se_c, curves.mean, curves.sd, responses.item_info)
