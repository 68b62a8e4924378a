"""Sorting a family's models into those that pass their check and those that wait to be reworded."""

from collections import Counter
from functools import lru_cache

from mwpgen.errors import InputError
from mwpgen.items.families.checking import Checked, checked
from mwpgen.items.families.lures import lures_of
from mwpgen.items.families.model import Family, ItemModel
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.proving import Unverified


def sort_models(family: Family) -> tuple[list[Checked], dict[str, str]]:
    """The models that pass, and by id what the checker says of each stem that it does not pass.

    Such a stem may have passed an earlier checker, so it must not lock the file. Any other fault raises `InputError`.
    """
    if not family.models:
        raise InputError("A family needs at least one model.")
    if repeated := [id for id, times in Counter(model.id for model in family.models).items() if times > 1]:
        raise InputError(f"Two models have the id {repeated[0]}. Give the copy an id of its own.")
    unverified = {model.id: said for model in family.models if (said := _objection(model, family.id))}
    passed = [checked(model, family.id) for model in family.models if model.id not in unverified]
    for ready in passed:
        with naming(f"Model {ready.model.id}"):
            lures_of(ready, ready.model.distractors)
    return passed, unverified


def check_family(family: Family) -> list[Checked]:
    """Check every model. Raises `InputError` at the first fault, or naming every stem to reword."""
    passed, unverified = sort_models(family)
    if unverified:
        raise InputError("\n".join(unverified.values()))
    return passed


def left_out_note(said: str) -> str:
    return f"{said} Until then, this model is left out."


@lru_cache(maxsize=512)
def _objection(model: ItemModel, family: str) -> str:
    """Remembered here, since `checked` remembers no failure."""
    try:
        checked(model, family)
    except Unverified as error:
        return str(error)
    return ""
