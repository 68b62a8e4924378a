"""Revising a family as its author would: one line changes, and comments and ids stay."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ruamel.yaml.comments import CommentedSeq

from mwpgen.errors import InputError
from mwpgen.items.families.documents import dump_document, read_document
from mwpgen.items.families.model import Family
from mwpgen.items.families.storage import dump_family, parse_family


def add_constraint(family: Family, model: str, constraint: str, comment: str = "") -> Family:
    """The family with one more constraint on a model. Raises `InputError` if the model then fails its check."""
    if constraint in family.model(model).constraints:
        return family

    def add(constraints: Any) -> None:
        # The new line goes first, since a comment after the last line belongs to whatever follows the list.
        constraints.insert(0, constraint)
        if comment:
            constraints.fa.set_block_style()
            constraints.yaml_add_eol_comment(" ".join(comment.split()), 0, column=0)

    return _revised(family, model, "constraints", add)


def drop_distractor(family: Family, model: str, misconception: str) -> Family:
    """The family without one of a model's distractors."""
    names = [distractor.misconception for distractor in family.model(model).distractors]
    if misconception not in names:
        raise InputError(f"Model {model} has no distractor {misconception}. It has {', '.join(names) or 'none'}.")
    return _revised(family, model, "distractors", partial(_drop, [name == misconception for name in names]))


def drop_model(family: Family, model: str) -> Family:
    """The family without one of its models."""
    index = family.models.index(family.model(model))
    if len(family.models) == 1:
        raise InputError(f"Model {model} is the only one of the family {family.id}.")
    document = read_document(dump_family(family))
    del document["models"][index]
    return parse_family(dump_document(document), "The revised family")


def hold_feature(family: Family, model: str, feature: str) -> Family:
    """The family with a feature taken out of a model's `vary`, so that its instances share it."""
    varied = family.model(model).vary
    if feature not in varied:
        raise InputError(f"Model {model} does not have {feature} in its `vary`.")
    return _revised(family, model, "vary", partial(_drop, [name == feature for name in varied]))


def _drop(unwanted: list[bool], entries: Any) -> None:
    for index in reversed(range(len(unwanted))):
        if unwanted[index]:
            del entries[index]


def _revised(family: Family, model: str, field: str, edit: Callable[[Any], None]) -> Family:
    document = read_document(dump_family(family))
    entry = document["models"][family.models.index(family.model(model))]
    old = entry.get(field)
    if field not in dict(entry.non_merged_items()):
        fields = [name for name, _ in entry.non_merged_items()]
        entry.insert(fields.index("key") if "key" in fields else 1, field, CommentedSeq(old or ()))
    elif not old or sum(other.get(field) is old for other in document["models"]) > 1:
        # A list that other models share, through an alias or a merge, must not change for them.
        _detach(document["models"], entry, field)
    edit(entry[field])
    return parse_family(dump_document(document), "The revised family")


def _detach(models: Any, entry: Any, field: str) -> None:
    old = entry[field]
    for other in models:
        if old and other is not entry and other.get(field) is old and field not in dict(other.non_merged_items()):
            other.insert(1, field, CommentedSeq(old))
    entry[field] = CommentedSeq(old or ())
