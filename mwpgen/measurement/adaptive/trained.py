"""A trained adaptive test, and its file: safetensors, which holds numbers and text and can run no code."""

import json
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from mwpgen.errors import InputError
from mwpgen.files import write_atomically
from mwpgen.measurement.adaptive.network import Learned, shapes_agree
from mwpgen.measurement.irt import ItemBank

FORMAT, VERSION = "mwpgen-adaptive-test", 1


@dataclass(frozen=True, eq=False)
class TrainedTest:
    """`selector` chooses among the item models of `bank`, whose curves give the ability that is reported."""

    bank: ItemBank
    selector: Learned


def check_target(path: str | PathLike[str]) -> None:
    """A trained test replaces only another: a language model's weights have the same suffix."""
    if Path(path).exists():
        try:
            load_test(path)
        except InputError:
            raise InputError(f"{path} exists and is not a trained test of this release. Name another file.") from None


def save_test(test: TrainedTest, path: str | PathLike[str]) -> None:
    check_target(path)
    bank = test.bank
    about = {
        "format": FORMAT,
        "version": VERSION,
        "exposure_control": test.selector.exposure_control,
        "models": bank.items,
        "families": bank.info.get("family", [""] * len(bank)),
    }
    arrays = {**test.selector.weights, "curves": np.stack([bank.a, bank.b, bank.c])}
    write_atomically(Path(path), safetensors.numpy.save(arrays, {"mwpgen": json.dumps(about)}))


def load_test(path: str | PathLike[str]) -> TrainedTest:
    if not Path(path).is_file():
        raise InputError(f"Cannot read {path}: there is no such file.")
    damaged = InputError(f"{path} is not a test from `mwpgen adapt train`, or is damaged.")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            about = json.loads(file.metadata()["mwpgen"])
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        if about["format"] == FORMAT and about["version"] > VERSION:
            raise InputError(f"{path} was written by a later release of mwpgen. Upgrade to read it.")
        finite = all(np.isfinite(values).all() for values in weights.values())
        bank = ItemBank.of(list(map(str, about["models"])), *weights.pop("curves"))
        families = tuple(map(str, about["families"]))
        if not (
            about["format"] == FORMAT and finite and len(families) == len(bank) and shapes_agree(weights, len(bank))
        ):
            raise damaged
        return TrainedTest(replace(bank, info={"family": families}), Learned(weights, bool(about["exposure_control"])))
    except InputError:
        raise
    except (safetensors.SafetensorError, OSError, ValueError, KeyError, TypeError, RecursionError):
        raise damaged from None
