"""Fitting a predictor of difficulty and time to calibrated items, and using it on new ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.maths import read_maths
from mwpgen.measurement.prediction import regression, validation
from mwpgen.measurement.prediction.items import TARGETS, Item, require_sound
from mwpgen.measurement.prediction.regression import Fitted, Floats
from mwpgen.measurement.prediction.structure import structural_features
from mwpgen.measurement.prediction.validation import FOLDS, Error
from mwpgen.measurement.prediction.wording import Features, frame, more_features, nine_features

MIN_ITEMS = 20
MAX_FEATURES = 300
OURS = "text and structure"


@dataclass(frozen=True)
class Validation:
    """`used` is the method that predicts: ours, or the mean if ours did no better on held-out families."""

    target: str
    items: int
    families: int
    errors: tuple[Error, ...]
    used: str
    coverage: float


@dataclass(frozen=True)
class Interval:
    """A prediction, and the range meant to hold nine in ten measured values."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Prediction:
    """`unlike` names the features in which the item lies outside the calibrated ones, where intervals may fail."""

    id: str
    difficulty: Interval | None
    seconds: Interval | None
    unlike: tuple[str, ...]


@dataclass(frozen=True)
class _Target:
    fitted: Fitted
    margin: float
    least: Floats
    most: Floats


@dataclass(frozen=True)
class Predictor:
    """Made by `fit_predictor`."""

    validations: tuple[Validation, ...]
    notes: tuple[str, ...]
    _names: list[str]
    _extra: frozenset[str]
    _targets: dict[str, _Target]

    def predict(self, items: Sequence[Item]) -> list[Prediction]:
        if not items:
            return []
        _require_features(items, self._extra)
        rows = [item_features(item) for item in items]
        x, known = _matrix(rows, self._names), set(self._names)
        outside = np.zeros(x.shape, bool)
        found: dict[str, Sequence[Interval | None]] = dict.fromkeys(TARGETS, [None] * len(items))
        for name, target in self._targets.items():
            value = target.fitted(x)
            ends = np.array([[-target.margin], [target.margin]])
            low, high = value * np.exp(ends) if name == "seconds" else value + ends
            found[name] = [Interval(*row) for row in np.column_stack([value, low, high]).tolist()]
            slack = (target.most - target.least) / 4
            outside |= (x < target.least - slack) | (x > target.most + slack)
        unlike = [
            (
                *(name for name in row if row[name] and name not in known),
                *(self._names[at] for at in np.flatnonzero(far)),
            )
            for row, far in zip(rows, outside, strict=True)
        ]
        return list(map(Prediction, [item.id for item in items], found["difficulty"], found["seconds"], unlike))


def item_features(item: Item) -> Features:
    """Every feature of an item, by name. One that is absent is zero."""
    try:
        structure = structural_features(read_maths(item.text, item.equation))
    except InputError as error:
        raise InputError(f"The item {item.id}: {error}") from None
    own = {f"column {name}": value for name, value in item.extra.items()}
    return nine_features(item) | more_features(item) | structure | own


def fit_predictor(items: Sequence[Item]) -> Predictor:
    """Fit difficulty and time, each on the items that have it. Raises `InputError` if neither has enough."""
    require_sound(items)
    extra = frozenset(name for item in items for name in item.extra)
    _require_features(items, extra)
    rows, plain = [item_features(item) for item in items], [nine_features(item) for item in items]
    names, nine = (sorted({name for row in each for name in row}) for each in (rows, plain))
    if len(names) > MAX_FEATURES:
        raise InputError(f"The items have {len(names):,} features, types and levels: the limit is {MAX_FEATURES}.")
    x, x_nine = _matrix(rows, names), _matrix(plain, nine)
    families = np.array([item.family or frame(item.text) for item in items], dtype=object)
    notes, validations, targets = [], [], {}
    for name in TARGETS:
        y = np.array([getattr(item, name) for item in items], dtype=float)
        has = ~np.isnan(y)
        groups = np.unique(families[has], return_inverse=True)[1].astype(float)
        if has.sum() >= MIN_ITEMS and len(set(groups)) >= FOLDS and np.ptp(y[has]) > 0:
            result, targets[name] = _fit_target(name, x[has], x_nine[has], y[has], groups)
            validations.append(result)
        elif has.any():
            notes.append(
                f"Cannot predict {name} from {has.sum()} items in {len(set(groups))} families: it takes "
                f"{MIN_ITEMS} items that differ in it, in {FOLDS} families."
            )
    if not targets:
        raise InputError(" ".join(notes) or "No item has a difficulty or a time. Name the columns b and seconds.")
    if unread := [item.id for item, row in zip(items, rows, strict=True) if "maths not read" in row]:
        notes.append(f"The maths of {len(unread):,} items, such as {unread[0]}, was not read. Give their equations.")
    return Predictor(tuple(validations), tuple(notes), names, extra, targets)


def _fit_target(name: str, x: Floats, nine: Floats, y: Floats, groups: Floats) -> tuple[Validation, _Target]:
    ours = regression.on_logarithms(regression.blend) if name == "seconds" else regression.blend
    methods = {
        "mean": (regression.mean, x),
        "nine features, linear": (regression.linear, nine),
        "nine features, forest": (regression.forest, nine),
        OURS: (ours, x),
    }
    predictions = {label: validation.held_out(method, own, y, groups) for label, (method, own) in methods.items()}
    errors = validation.errors(predictions, y, groups)
    used = OURS if errors[-1].gain > 0 else "mean"
    misses = np.log(y / predictions[used]) if name == "seconds" else y - predictions[used]
    result = Validation(name, len(y), len(set(groups)), errors, used, validation.coverage(misses, groups))
    return result, _Target(methods[used][0](x, y, groups), validation.margin(misses, groups), x.min(0), x.max(0))


def _require_features(items: Sequence[Item], names: frozenset[str]) -> None:
    for item in items:
        if lacking := names - item.extra.keys():
            raise InputError(f"The item {item.id} has no value for the feature {min(lacking)}.")


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> Floats:
    return np.array([[row.get(name, 0) for name in names] for row in rows], dtype=float)
