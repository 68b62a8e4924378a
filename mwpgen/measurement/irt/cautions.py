"""What a user must know before trusting a calibration, in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from mwpgen.measurement.irt.fitting import SD_RANGE
from mwpgen.measurement.irt.likelihood import Design
from mwpgen.measurement.irt.separate import FEWEST_ANSWERS
from mwpgen.measurement.phrases import some
from mwpgen.measurement.responses.data import Indices, Mask

if TYPE_CHECKING:
    from mwpgen.measurement.irt.calibration import Calibration

ADVISED_ANSWERS = {"1pl": 100, "2pl": 250, "3pl": 500}
LEAST_DRIFT = 0.5  # logits
_UNESTIMATED = {
    "no answers": "nobody answered",
    "too few answers": f"fewer than {FEWEST_ANSWERS} pupils answered",
    "all right": "everyone got right",
    "all wrong": "everyone got wrong",
}


def cautions(calibration: "Calibration", design: Design) -> Iterator[str]:
    bank, status, model = calibration.bank, np.array(calibration.status), calibration.model

    def named(where: Mask) -> str:
        return some([bank.items[at] for at in np.flatnonzero(where)])

    if not calibration.converged:
        yield "The fit did not converge, so these parameters must not be used. Try a simpler model, or --prior always."
    for reason, words in _UNESTIMATED.items():
        if (status == reason).any():
            yield f"No estimate for items that {words}: {named(status == reason)}."
    families = calibration.families
    pooled = families is not None and calibration.pooled
    counts = (
        families.answers if families is not None and pooled else calibration.responses.per_item()[status != "anchor"]
    )
    if counts.any() and (typical := np.median(counts[counts > 0])) < ADVISED_ANSWERS[model]:
        yield (
            f"Little data: a typical {'item model' if pooled else 'item'} has {typical:.0f} answers, and a "
            f"{model.upper()} needs about {ADVISED_ANSWERS[model]}. The estimates are rough"
            + ("." if model == "1pl" else "; --model 1pl needs fewer.")
        )
    if model == "2pl" and not pooled and (steadied := status == "estimated with prior").any():
        which = "every item's" if steadied.all() else named(steadied)
        yield f"A prior steadies the slopes that the answers alone cannot pin down: {which}."
    if (bank.a < 0).any():
        yield f"The slope is negative for {named(bank.a < 0)}, so b means little. `mwpgen analyze` checks the keys."
    if calibration.reliability < 0.3 or bank.sd < 2 * SD_RANGE[0]:
        yield f"The answers barely tell pupils apart (reliability {calibration.reliability:.2f})."
    if bank.sd > 0.99 * SD_RANGE[1]:
        yield "The answers are almost perfectly ordered, so the scale has no natural size."
    if calibration.errors == "none" and calibration.converged:
        yield "The answers do not determine every parameter, so there are no standard errors. Try a simpler model."
    if (status == "anchor").sum() in (1, 2):
        yield "With fewer than three anchors, the link to their scale is weak."
    if (status == "anchor").any() and (drifted := _drift(calibration) & (status == "anchor")).any():
        yield (
            f"These anchors are much easier or harder than they were, which bends the scale: {named(drifted)}. "
            "Remove them from the anchors and calibrate again."
        )
    if model == "1pl" and (np.abs(bank.a[status == "anchor"] - 1) > 0.01).any():
        yield "The anchors' slopes are not 1, so a 1PL puts the new items on their scale only roughly. Use --model 2pl."
    person, unit = design.person, design.unit
    if pooled:
        person, unit = calibration.responses.person, calibration.responses.model_units()[1][calibration.responses.item]
    if (islands := _islands(person, unit)) > 1:
        yield (
            f"The items fall into {islands:,} sets that no pupil connects. They share a scale only if the groups "
            "that took them are equally able, as they are when forms are dealt at random."
        )
    yield from family_cautions(calibration)


def family_cautions(calibration: "Calibration") -> Iterator[str]:
    families = calibration.families
    if families is not None and not families.estimates.fit.converged and calibration.converged:
        yield (
            "The family model did not converge, so the item models' parameters must not be used. "
            "A wrong key can do this, and `mwpgen analyze` checks the keys."
        )
    if families is not None and not families.measured.any():
        yield "No item model has two instances with five answers each, so their spread is assumed, not measured."


def _drift(calibration: "Calibration") -> Mask:
    """The items whose answers lie clearly off their curves, given each pupil's other answers."""
    responses, bank, abilities = calibration.responses, calibration.bank, calibration.abilities
    held = responses.select(np.array(calibration.status)[responses.item] == "anchor")
    a, b, c = (values[held.item, None] for values in (bank.a, bank.b, bank.c))
    nodes, weights = np.polynomial.hermite_e.hermegauss(7)
    theta = abilities.theta[held.person, None] + abilities.se[held.person, None] * nodes
    chances = np.clip(c + (1 - c) * expit(a * (theta - b)), 1e-6, 1 - 1e-6)
    # Dividing by its own likelihood takes the answer out of the pupil's posterior.
    weights = weights / np.where(held.correct[:, None], chances, 1 - chances)
    expected = (weights * chances).sum(axis=1) / weights.sum(axis=1)
    information = np.maximum(held.per_item(expected * (1 - expected)), 1e-9)
    shift = np.abs(held.per_item(held.correct - expected)) / information
    error = np.sqrt(1 / information + np.nan_to_num(bank.a * bank.se_b) ** 2)
    # One anchor that drifts pulls the others the opposite way, so only the worst are named.
    clear = shift > np.maximum(LEAST_DRIFT, 3.5 * error)
    return clear & (shift > shift[clear].max(initial=0) / 2)


def _islands(person: Indices, unit: Indices) -> int:
    """Linking each answer to its pupil's first is enough to connect that pupil's units."""
    answered = np.bincount(unit) > 0
    if len(person) == (person.max() + 1) * len(answered):
        return 1
    first = np.zeros(person.max() + 1, np.intp)
    first[person] = unit
    links = sparse.coo_array((np.ones(len(unit)), (unit, first[person])), (len(answered),) * 2)
    return int(connected_components(links, directed=False)[0] - (~answered).sum())
