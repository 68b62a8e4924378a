"""The regressions: ours, and the baselines that it is shown beside."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Fitted = Callable[[Floats], Floats]

TREES = 100
MAX_PER_TREE = 2000


def mean(x: Floats, y: Floats, groups: Floats) -> Fitted:
    return lambda new: np.full(len(new), y.mean())


def linear(x: Floats, y: Floats, groups: Floats) -> Fitted:
    from sklearn.linear_model import LinearRegression

    return LinearRegression().fit(x, y).predict


def forest(x: Floats, y: Floats, groups: Floats) -> Fitted:
    from sklearn.ensemble import RandomForestRegressor

    return _trees(RandomForestRegressor, x, y, min_samples_leaf=5)


def blend(x: Floats, y: Floats, groups: Floats) -> Fitted:
    """Half ridge regression, for trends, and half randomised trees, for interactions.

    Items of one family are near copies, so the ridge's penalty is chosen on whole families, never on single items.
    """
    from sklearn.ensemble import ExtraTreesRegressor
    from sklearn.linear_model import RidgeCV
    from sklearn.model_selection import GroupKFold

    low, high, centre, scale = x.min(axis=0), x.max(axis=0), x.mean(axis=0), x.std(axis=0)
    scale[low == high] = 1
    folds = list(GroupKFold(3).split(x, groups=groups))
    ridge = RidgeCV(len(y) * np.logspace(-3, 1, 5), cv=folds, scoring="neg_mean_squared_error")
    ridge.fit((x - centre) / scale, y)
    trees = _trees(ExtraTreesRegressor, x, y, min_samples_leaf=5, max_features=0.5)
    # A trend is not followed past the items that showed it.
    return lambda new: (ridge.predict((new.clip(low, high) - centre) / scale) + trees(new)) / 2


def _trees(kind: Any, x: Floats, y: Floats, **settings: float) -> Fitted:
    return (
        kind(TREES, bootstrap=True, max_samples=min(len(y), MAX_PER_TREE), random_state=0, **settings).fit(x, y).predict
    )


def on_logarithms(method: Callable[[Floats, Floats, Floats], Fitted]) -> Callable[[Floats, Floats, Floats], Fitted]:
    """For times, where features multiply. The result is rescaled to predict the mean time, not the median."""

    def fit(x: Floats, y: Floats, groups: Floats) -> Fitted:
        fitted = method(x, np.log(y), groups)
        factor = y.sum() / np.exp(fitted(x)).sum()
        return lambda new: factor * np.exp(fitted(new))

    return fit
