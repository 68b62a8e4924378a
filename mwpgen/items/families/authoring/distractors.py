"""Choosing a new model's distractors."""

from collections.abc import Sequence

import numpy as np

from mwpgen.items.families.answers import Answers
from mwpgen.items.families.authoring.constraints import formula_text
from mwpgen.items.families.authoring.givens import Given
from mwpgen.items.families.authoring.misconceptions import misconceptions_for
from mwpgen.items.families.authoring.slips import slips_for
from mwpgen.items.families.checking import checked
from mwpgen.items.families.columns import Array
from mwpgen.items.families.lures import Lure, Offer, lures_of, offer_of
from mwpgen.items.families.model import Distractor, ItemModel
from mwpgen.items.families.options import LEAST_USABLE, Options

# So many misconceptions are kept for typed answers, whether or not they are shown among four options.
MOST_MISCONCEPTIONS = 4
# A further value of a misconception must reach a new side of the key in this share of instances.
LEAST_GAIN = 0.25


def distractors_for(model: ItemModel, givens: Sequence[Given], situations: Sequence[str]) -> tuple[Distractor, ...]:
    """The misconceptions that give a plausible value of their own in most instances, the most telling first."""
    ready = checked(model, "")
    percents = [given.name for given in givens if given.is_percent]
    slips = [
        *misconceptions_for(ready.parsed, givens, [*situations, model.situation or ""]),
        *slips_for(ready.parsed, {given.name: given.value for given in givens}),
    ]
    order = [name for name, _ in slips]
    slips.sort(key=lambda slip: order.index(slip[0]))
    every = tuple(Distractor(name, formula_text(value, percents, ready.parsed.key)) for name, value in slips)
    useful = tuple(lure.distractor for lure in _useful(lures_of(ready, every), Answers(ready, is_loose=True)))
    names = [*dict.fromkeys(distractor.misconception for distractor in useful)][:MOST_MISCONCEPTIONS]
    names += Options(ready, 4, useful).shown
    return tuple(distractor for distractor in useful if distractor.misconception in names)


def _useful(lures: Sequence[Lure], answers: Answers) -> list[Lure]:
    pilot = answers.model.pilot
    kept: list[Offer] = []
    sides: dict[str, Array] = {}
    for lure in lures:
        offer = offer_of(lure, kept, answers, pilot)
        reached = np.array([offer.where & offer.is_below, offer.where & ~offer.is_below])
        gain = (reached & ~sides.get(lure.name, np.zeros_like(reached))).any(axis=0).mean()
        # Instances in which a value hits the key are lost.
        gain -= pilot.compare("==", lure.value, answers.key).mean() * (lure.name in sides)
        if gain >= (LEAST_GAIN if lure.name in sides else LEAST_USABLE):
            kept.append(offer)
            sides[lure.name] = reached | sides.get(lure.name, False)
    return [offer.lure for offer in kept]
