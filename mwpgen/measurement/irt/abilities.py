"""Pupils' abilities, as the mean and SD of the posterior (EAP)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mwpgen.errors import InputError
from mwpgen.measurement.irt.bank import ItemBank
from mwpgen.measurement.irt.likelihood import Curves, Design, moments
from mwpgen.measurement.responses.data import Floats, Indices, Responses


@dataclass(frozen=True, eq=False)
class Abilities:
    """One entry for each person, in the order of the responses. A pupil with no answers gets the prior."""

    theta: Floats
    se: Floats


def estimate_abilities(bank: ItemBank, responses: Responses) -> Abilities:
    """Items are matched by id, and answers to items that the bank lacks are left out."""
    known = bank.select(np.isfinite(bank.b))
    places = known.places(responses.items)
    if (places < 0).all():
        raise InputError("None of the items that were answered is in the bank.")
    return posterior_abilities(design_of(responses, places, len(known)), known.curves)


def estimate_ability(
    a: ArrayLike, b: ArrayLike, c: ArrayLike, correct: ArrayLike, mean: float = 0.0, sd: float = 1.0
) -> tuple[float, float]:
    """One pupil's ability and its standard error, from the parameters and the score of each item answered."""
    scores = np.asarray(correct, np.intp)
    if not scores.size:
        return mean, sd
    a, b, c = (np.broadcast_to(np.asarray(values, float), scores.shape) for values in (a, b, c))
    design = Design(np.zeros_like(scores), np.arange(len(scores)), scores, 1, len(scores))
    found = posterior_abilities(design, Curves(a, -a * b, c, mean, sd))
    return float(found.theta[0]), float(found.se[0])


def posterior_abilities(design: Design, curves: Curves) -> Abilities:
    theta = design.grid(curves, reach=8, most=2001)
    parts = [moments(weight, theta) for _, weight, _ in design.posteriors(curves, theta)]
    return Abilities(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def design_of(responses: Responses, unit_of_item: Indices, units: int) -> Design:
    """The responses to those items that have a unit, which is not -1."""
    unit = unit_of_item[responses.item]
    kept = unit >= 0 if (unit_of_item < 0).any() else slice(None)
    return Design(responses.person[kept], unit[kept], responses.correct[kept], len(responses.persons), units)
