"""Calibrated items, and reading them back from a calibration's folder."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from statistics import mode
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mwpgen.errors import InputError
from mwpgen.files import read_text
from mwpgen.measurement.irt.likelihood import Curves
from mwpgen.measurement.responses.columns import plain_name
from mwpgen.measurement.responses.data import Floats, Indices, Mask
from mwpgen.tables import read_table

FORMAT, VERSION = "mwpgen-calibration", 1
PARAMETERS = ("a", "b", "c", "se_a", "se_b", "se_c")


@dataclass(frozen=True, eq=False)
class ItemBank:
    """P = c + (1 - c) logistic(a (theta - b)), always in the logistic metric, for abilities of this mean and SD.

    NaN stands for a value that is not known. `info` holds any other columns, as text.
    """

    items: tuple[str, ...]
    a: Floats
    b: Floats
    c: Floats
    se_a: Floats
    se_b: Floats
    se_c: Floats
    mean: float = 0.0
    sd: float = 1.0
    info: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.items)

    @classmethod
    def of(cls, items: Sequence[str], a: ArrayLike, b: ArrayLike, c: ArrayLike = 0.0) -> Self:
        """A bank of parameters that are taken as known."""
        a, b, c, unknown = (np.broadcast_to(np.asarray(x, float), len(items)).copy() for x in (a, b, c, np.nan))
        return cls(tuple(items), a, b, c, unknown, unknown, unknown)

    @property
    def curves(self) -> Curves:
        return Curves(self.a, -self.a * self.b, self.c, self.mean, self.sd)

    def probability(self, theta: ArrayLike) -> Floats:
        """The chance of a right answer: [abilities, items]."""
        return self.curves.slopes(np.atleast_1d(np.asarray(theta, float)))[0].T

    def information(self, theta: ArrayLike) -> Floats:
        """Fisher information: [abilities, items]."""
        return self.curves.information(np.atleast_1d(np.asarray(theta, float))).T

    def select(self, keep: Mask | Indices) -> Self:
        places = np.arange(len(self))[keep]
        return replace(
            self,
            items=tuple(self.items[at] for at in places),
            info={name: tuple(values[at] for at in places) for name, values in self.info.items()},
            **{name: getattr(self, name)[places] for name in PARAMETERS},
        )

    def filled(self, where: Mask, other: "ItemBank") -> Self:
        """With the parameters of `other`, which has as many items, in the places that are marked."""
        values: dict[str, Any] = {p: np.where(where, getattr(other, p), getattr(self, p)) for p in PARAMETERS}
        return replace(self, **values)

    def places(self, items: Sequence[str]) -> Indices:
        """Where each of `items` is in the bank: -1 if it is not there, or has no estimate."""
        known = {name: at for at, name in enumerate(self.items) if np.isfinite(self.b[at])}
        return np.array([known.get(name, -1) for name in items], np.intp)


def read_bank(path: str | PathLike[str]) -> ItemBank:
    """The items that have estimates, from a calibration's folder or any table with item, b and perhaps a and c."""
    path = Path(path)
    return _read(path / "items.csv" if path.is_dir() else path, "item", "se_b")


def read_model_bank(path: str | PathLike[str]) -> ItemBank:
    """What a new instance of each item model inherits. `se_b` is the SD of such an instance's difficulty."""
    path = Path(path)
    if path.is_dir() and not (path / "models.csv").exists():
        raise InputError(f"{path} has no models.csv. Calibrate responses whose items have a model or a family.")
    return _read(path / "models.csv" if path.is_dir() else path, "model", "sd_new")


def _read(path: Path, noun: str, spread: str) -> ItemBank:
    table = read_table(path, [noun, "a", "b", "c"])
    mean, sd = _population(path.with_name("fit.json"))
    ids, used = table.require(noun, "id"), {table.require("b")}

    def numbers(name: str, default: float) -> Floats:
        if (place := table.find(name)) is None:
            return np.full(len(table.rows), default)
        used.add(place)
        return np.array(table.numbers(place), float)

    a, b, c, scaling = numbers("a", 1), numbers("b", 0), np.nan_to_num(numbers("c", 0)), numbers("scaling", 1)
    errors = numbers("se_a", np.nan) * scaling, numbers(spread, np.nan), numbers("se_c", np.nan)
    if (bad := np.flatnonzero(np.isfinite(b) & ~((np.abs(a * scaling) < 100) & (c >= 0) & (c < 1)))).size:
        raise InputError(f"{table.where(bad[0])}: a must be a number under 100, and c at least 0 and under 1.")
    names = table.column(ids)
    if len(set(names)) < len(names):
        raise InputError(f"{path} lists {mode(names)} twice.")
    others = (place for place, name in enumerate(table.header) if name and place not in {ids, *used})
    info = {plain_name(table.header[place]): tuple(table.column(place)) for place in others}
    if not np.isfinite(b).any():
        raise InputError(f"{path} has no {noun} with an estimate.")
    return ItemBank(tuple(names), a * scaling, b, c, *errors, mean, sd, info).select(np.isfinite(b))


def _population(path: Path) -> tuple[float, float]:
    if not path.exists():
        return 0.0, 1.0
    try:
        fit = json.loads(read_text(path))
        if fit.get("format") != FORMAT:
            return 0.0, 1.0
        version, mean, sd = int(fit["version"]), float(fit["mean"]), float(fit["sd"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
        version, mean, sd = VERSION, math.nan, math.nan
    if version > VERSION:
        raise InputError(f"{path} was written by a later release of mwpgen. Upgrade to read it.")
    if not (math.isfinite(mean) and 0 < sd < math.inf):
        raise InputError(f"{path} is damaged. Calibrate again, into a new folder.")
    return mean, sd
