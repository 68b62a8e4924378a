"""The item models that a live test can ask, matched to their calibration."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from statistics import mode

import numpy as np

from mwpgen.errors import InputError
from mwpgen.items.families import Family
from mwpgen.items.families.sorting import left_out_note, sort_models
from mwpgen.measurement.adaptive.histories import Integers
from mwpgen.measurement.adaptive.trained import TrainedTest, load_test
from mwpgen.measurement.irt import ItemBank, read_bank, read_model_bank


@dataclass(frozen=True, eq=False)
class Pool:
    """`places[i]` is where `models[i]`, a family and one of its models' ids, is in `bank`."""

    models: tuple[tuple[Family, str], ...]
    places: Integers
    bank: ItemBank
    notes: tuple[str, ...]
    """Each names a model that was left out."""


def read_calibration(path: str | PathLike[str]) -> ItemBank | TrainedTest:
    """A folder from `mwpgen calibrate`, a table with the columns model and b, or a file from `mwpgen adapt train`."""
    path = Path(path)
    if path.suffix.lower() == ".safetensors":
        return load_test(path)
    if path.name == "items.csv" and path.with_name("fit.json").exists():
        path = path.parent
    if path.is_dir() and not (path / "models.csv").exists():
        # The responses had no models, so the items themselves may bear the models' ids.
        return read_bank(path)
    return read_model_bank(path)


def make_pool(families: Sequence[Family], bank: ItemBank | None) -> Pool:
    """Without a bank, every model is in the pool and all are taken to be alike."""
    ids = [family.id for family in families]
    if not ids:
        raise InputError("A test needs at least one family.")
    if len(set(ids)) < len(ids):
        raise InputError(f"Two families have the id {mode(ids)}. Name each family once.")
    models: list[tuple[Family, str]] = []
    objections: list[str] = []
    for family in families:
        passed, unverified = sort_models(family)
        models += [(family, ready.model.id) for ready in passed]
        objections += unverified.values()
    if not models:
        raise InputError("\n".join(objections))
    names = [f"{family.id}/{model}" for family, model in models]
    bank = bank or ItemBank.of(names, 1, 0)
    homes = bank.info.get("family", ("",) * len(bank))
    known = {key: at for at, key in enumerate(zip(homes, bank.items, strict=True)) if np.isfinite(bank.b[at])}
    places = {}
    for at, ((family, model), name) in enumerate(zip(models, names, strict=True)):
        # A calibration of responses that named only families has one curve for all of a family's models.
        keys = [(home, label) for label in (name, model, family.id) for home in (family.id, "")]
        if found := [known[key] for key in keys if key in known]:
            places[at] = found[0]
    if not places:
        raise InputError(f"The calibration has none of these item models, such as {names[0]}. It has {bank.items[0]}.")
    return Pool(
        tuple(models[at] for at in places),
        np.array(list(places.values())),
        # A new instance's difficulty is uncertain. Averaging over it flattens the curve, by the probit approximation.
        replace(bank, a=bank.a / np.sqrt(1 + np.pi / 8 * (bank.a * np.nan_to_num(bank.se_b)) ** 2)),
        (
            *map(left_out_note, objections),
            *(f"{name} is not calibrated, so it is not asked." for at, name in enumerate(names) if at not in places),
        ),
    )
