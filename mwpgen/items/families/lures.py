"""A model's distractors, parsed, and the wrong answers that they offer in each draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mwpgen.equation import Expr
from mwpgen.errors import InputError
from mwpgen.items.families.answers import Answers
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.columns import Array, Pair
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.formulas import parse_formula
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.model import Distractor
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.wording import Wording

# A wrong answer's value, misconception and feedback.
Wrong = tuple[Pair, str, str]


@dataclass(frozen=True, eq=False)
class Lure:
    distractor: Distractor
    value: Expr
    feedback: Wording

    @property
    def name(self) -> str:
        return self.distractor.misconception


@lru_cache(maxsize=512)
def lures_of(model: Checked, distractors: tuple[Distractor, ...]) -> tuple[Lure, ...]:
    lures = []
    for distractor in distractors:
        with naming(f"The distractor {distractor.misconception}"):
            feedback = distractor.feedback or data("misconceptions").get(distractor.misconception)
            if not feedback:
                raise InputError("It needs feedback, since it is not one of the built-in misconceptions.")
            value = parse_formula(distractor.value, model.parsed.scope)
            lures.append(Lure(distractor, value, model.parsed.wording(feedback)))
    return tuple(lures)


@dataclass(frozen=True)
class Offer:
    """`where` marks the draws in which a lure gives a wrong answer that can be used."""

    lure: Lure
    where: Array
    is_below: Array

    def wrongs(self, draws: Draws) -> list[Wrong | None]:
        found: list[Wrong | None] = [None] * draws.size
        if self.where.any():
            values, feedback = draws.value(self.lure.value)[self.where], self.lure.feedback.render(draws[self.where])
            for row, value, said in zip(np.flatnonzero(self.where).tolist(), values.pairs(), feedback, strict=True):
                found[row] = value, self.lure.name, said
        return found


def offer_of(lure: Lure, earlier: Sequence[Offer], answers: Answers, draws: Draws) -> Offer:
    """A lure is on offer where its value is plausible, and is neither the key nor that of an earlier offer."""
    where = answers.is_plausible(lure.value, draws) & ~draws.compare("==", lure.value, answers.key)
    for count in lure.feedback.counts:
        where &= draws.value(count).defined
    for other in earlier:
        where &= ~(other.where & draws.compare("==", lure.value, other.lure.value))
    return Offer(lure, where, draws.compare("<", lure.value, answers.key))


def offers_of(lures: Sequence[Lure], answers: Answers, draws: Draws) -> list[Offer]:
    offers: list[Offer] = []
    for lure in lures:
        offers.append(offer_of(lure, offers, answers, draws))
    return offers


def sides_of(name: str, offers: Sequence[Offer]) -> tuple[Array, Array]:
    """The draws in which a misconception has a value below the key, and those in which it has one above."""
    own = [offer for offer in offers if offer.lure.name == name]
    below = np.any([offer.where & offer.is_below for offer in own], axis=0)
    return below, np.any([offer.where & ~offer.is_below for offer in own], axis=0)
