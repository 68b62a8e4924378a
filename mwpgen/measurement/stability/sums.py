"""Sums by group, for all chains at once. Throughout the sampler, the first axis is the chain."""

import numpy as np

from mwpgen.measurement.stability.layout import Floats, Indices

CHAINS = 3


class Groups:
    """Calling it sums each chain's values by group."""

    def __init__(self, index: Indices, size: int | None = None) -> None:
        self.index = index
        self.size = size or int(index.max()) + 1
        self.counts = np.bincount(index, minlength=self.size)
        self._flat = (index + self.size * np.arange(CHAINS)[:, None]).ravel()

    def __call__(self, values: Floats) -> Floats:
        sums = np.bincount(self._flat, values.ravel(), CHAINS * self.size)
        return sums.astype(float, copy=False).reshape(CHAINS, self.size)

    def spread(self, values: Floats) -> Floats:
        """Each member gets its group's value."""
        return values.take(self.index, axis=1)
