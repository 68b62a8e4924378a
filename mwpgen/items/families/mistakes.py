"""Feedback for typed answers. No option is on show, so every misconception of an item model can have its say."""

from mwpgen.items.families.answers import Answers
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.instance import Option
from mwpgen.items.families.lures import lures_of, offers_of
from mwpgen.items.families.model import FILLER

MOST_MISTAKES = 7


def mistakes_in(model: Checked, draws: Draws) -> list[tuple[Option, ...]]:
    """For each draw, the key and then each misconception's value. A mistake that happens to give the key is none."""
    answers = Answers(model, is_loose=True)
    lures = [lure for lure in lures_of(model, model.model.distractors) if lure.name != FILLER]
    keys = [(pair, "", "") for pair in draws.value(answers.key).pairs()]
    rows = zip(keys, *(offer.wrongs(draws) for offer in offers_of(lures, answers, draws)), strict=True)
    return [
        tuple(answers.option(*pair, name, said) for pair, name, said in filter(None, row))[: MOST_MISTAKES + 1]
        for row in rows
    ]
