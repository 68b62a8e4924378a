"""Families of item models: reading, checking, sampling and revising them. Nothing here loads a language model."""

from typing import TYPE_CHECKING

from mwpgen.items.families.instance import Instance, Option
from mwpgen.items.families.model import Distractor, Family, ItemModel, Variable, Word
from mwpgen.lazy import lazy_names

if TYPE_CHECKING:
    from mwpgen.items.families.authoring import model_from_story
    from mwpgen.items.families.documents import SCHEMA
    from mwpgen.items.families.editing import add_constraint, drop_distractor, drop_model, hold_feature
    from mwpgen.items.families.inspection import FamilyReport, ModelReport, inspect_family
    from mwpgen.items.families.sampling import Sampling, Stream, sample, stream
    from mwpgen.items.families.storage import dump_family, load_family, parse_family, save_family

__all__ = [
    "SCHEMA",
    "Distractor",
    "Family",
    "FamilyReport",
    "Instance",
    "ItemModel",
    "ModelReport",
    "Option",
    "Sampling",
    "Stream",
    "Variable",
    "Word",
    "add_constraint",
    "drop_distractor",
    "drop_model",
    "dump_family",
    "hold_feature",
    "inspect_family",
    "load_family",
    "model_from_story",
    "parse_family",
    "sample",
    "save_family",
    "stream",
]

__getattr__ = lazy_names(
    __name__,
    {
        "authoring": "model_from_story",
        "documents": "SCHEMA",
        "editing": "add_constraint drop_distractor drop_model hold_feature",
        "inspection": "FamilyReport ModelReport inspect_family",
        "sampling": "Sampling Stream sample stream",
        "storage": "dump_family load_family parse_family save_family",
    },
)
