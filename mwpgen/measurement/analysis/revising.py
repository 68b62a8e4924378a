"""Mending a family, by what an analysis found in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mwpgen.errors import InputError
from mwpgen.items.families import Family, ItemModel, add_constraint, drop_distractor, drop_model, hold_feature
from mwpgen.measurement.analysis.verdicts import TOLERABLE, Cause, Verdict


@dataclass(frozen=True)
class Revision:
    """The revised family, what was changed in it, and what was left for its author."""

    family: Family
    changes: tuple[str, ...]
    left: tuple[str, ...]


def revise_family(family: Family, verdicts: Sequence[Verdict], families: Sequence[Verdict] = ()) -> Revision:
    """Apply the remedy for each firm cause, and drop the siblings that `families` set apart from most.

    The family is checked again after every change.
    """
    models = {name: model for model in family.models for name in (model.id, f"{family.id}/{model.id}")}
    changes, left = [], []
    for verdict in verdicts:
        # Another family may have a model of the same name.
        model = models.get(verdict.name) if verdict.family in ("", family.id) else None
        if verdict.verdict != "differ" or model is None:
            continue
        try:
            family, change = _mended(family, model, verdict.cause)
            changes.append(f"{model.id}: {change}")
        except InputError as error:
            left.append(f"{model.id}: {error}")
    for verdict in families:
        if verdict.verdict == "differ" and verdict.name == family.id:
            try:
                for name in _outliers(verdict, models):
                    family = drop_model(family, name)
                    changes.append(f"{name}: Dropped it, as it is not like its siblings.")
            except InputError as error:
                left.append(f"{family.id}: {error}")
    return Revision(family, tuple(changes), tuple(left))


def _outliers(verdict: Verdict, models: Mapping[str, ItemModel]) -> list[str]:
    """The item models outside the largest class. Whatever is not clear is left to the author."""
    classes = sorted((one.instances for one in verdict.classes), key=len)
    if len({"".join(model.key.split()) for model in models.values()}) > 1:
        raise InputError("Its item models differ in their maths, so they need not be alike.")
    if not classes or len(classes[-1]) <= len(verdict.instances) / 2:
        raise InputError("No class holds most of its item models, so choose which to keep.")
    if verdict.spread < TOLERABLE / 2:
        raise InputError("Its item models differ too little to drop one.")
    names = [models[name].id for some in classes[:-1] for name in some if name in models]
    if sources := {dict(model.provenance).get("of") for model in models.values()}.intersection(names):
        raise InputError(f"The odd one out is {min(map(str, sources))}, from which the others were made.")
    return names


def _mended(family: Family, model: ItemModel, cause: Cause | None) -> tuple[Family, str]:
    if cause is None or not cause.firm:
        raise InputError("The cause of its differences is not certain enough to act on.")
    if cause.kind == "distractor":
        return drop_distractor(family, model.id, cause.name), f"Dropped the distractor {cause.name}."
    if cause.kind == "feature" and cause.name in model.vary:
        return hold_feature(family, model.id, cause.name), f"Held {cause.name} fixed."
    if any(variable.name == cause.name and variable.role == "radical" for variable in model.variables):
        raise InputError(f"{cause.name} is a radical, so it is meant to change the difficulty.")
    failure = InputError(f"No constraint can hold {cause.name} fixed.")
    for constraint in cause.constraints:
        try:
            revised = add_constraint(family, model.id, constraint, f"{cause.name} changed the difficulty in a pretest")
        except InputError as error:
            failure = InputError(f"The constraint {constraint} could not be added. {error}")
        else:
            return revised, f"Added the constraint {constraint}."
    raise failure
