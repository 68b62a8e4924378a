"""Cross-validation by family: each method's error on families that it has not seen, and the intervals that follow."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from mwpgen.measurement.prediction.items import MIN_FAMILIES
from mwpgen.measurement.prediction.regression import Fitted, Floats

FOLDS = MIN_FAMILIES
COVERAGE = 0.9
MOST_COVERAGE = 0.98  # or, with few families, one odd item would set the width


@dataclass(frozen=True)
class Error:
    """`gain` is the share of the mean's RMSE that the method saves, with a 95% interval over families."""

    method: str
    rmse: float
    gain: float
    low: float
    high: float


def deal(groups: Floats) -> Floats:
    """Each item's fold. Families are dealt largest first, each to the fold that has the fewest items."""
    from sklearn.model_selection import GroupKFold

    folds = np.zeros(len(groups))
    for fold, (_, rows) in enumerate(GroupKFold(FOLDS).split(groups, groups=groups)):
        folds[rows] = fold
    return folds


def held_out(method: Callable[[Floats, Floats, Floats], Fitted], x: Floats, y: Floats, groups: Floats) -> Floats:
    predicted, folds = np.zeros(len(y)), deal(groups)
    for fold in range(FOLDS):
        test = folds == fold
        predicted[test] = method(x[~test], y[~test], groups[~test])(x[test])
    return predicted


def errors(predictions: dict[str, Floats], y: Floats, groups: Floats) -> tuple[Error, ...]:
    """The first of the predictions is the mean's."""
    squares = np.array([np.bincount(groups.astype(int), (each - y) ** 2) for each in predictions.values()])
    rmse = np.sqrt(squares.sum(axis=1) / len(y))
    # A jackknife with Student's t. With a handful of families the bootstrap's intervals are far too narrow.
    count, others = squares.shape[1], np.log(np.maximum(squares.sum(axis=1, keepdims=True) - squares, 1e-300)) / 2
    reach = stdtrit(count - 1, 0.975) * (others - others[0]).std(axis=1) * math.sqrt(count - 1)
    left, factor = rmse / rmse[0], np.exp(np.minimum(reach, 10))
    columns = np.column_stack([rmse, 1 - left, 1 - left * factor, 1 - left / factor]).tolist()
    return tuple(Error(name, *row) for name, row in zip(predictions, columns, strict=True))


def margin(misses: Floats, groups: Floats) -> float:
    """The half-width of an interval: a conformal quantile of the held-out misses.

    As far as a family's items miss together, they count as one in the allowance for a small sample.
    """
    together = (np.bincount(groups.astype(int), misses) ** 2).sum() / max(misses @ misses, 1e-300)
    level = min(COVERAGE * (1 + max(together, 1) / len(misses)), MOST_COVERAGE)
    return float(np.sort(np.abs(misses))[math.ceil(level * len(misses)) - 1])


def coverage(misses: Floats, groups: Floats) -> float:
    """How often a fold's items lie within the margin that the other folds give."""
    folds = deal(groups)
    margins = [margin(misses[folds != fold], groups[folds != fold]) for fold in range(FOLDS)]
    return float(np.mean(np.abs(misses) <= np.take(margins, folds.astype(int))))
