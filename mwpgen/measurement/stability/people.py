"""The sampler's step for the people: their true scores at every level, and the covariance of those.

T, lambda and R together are one normal vector a person with a free covariance, so that is what is drawn. It is
written as `loading @ z`, with z ~ N(0, psi). Drawing both `psi` and `loading` (parameter expansion) keeps the
chain moving when levels correlate almost perfectly, where a plain Gibbs step sticks.
"""

import numpy as np

from mwpgen.measurement.stability.layout import Floats, Layout, within
from mwpgen.measurement.stability.sums import CHAINS, Groups

# Under these, each true variance is half the scores' variance times F(levels, 3), and correlations are near uniform.
PRIOR_SHARE = 0.5
PRIOR_DEGREES = 3
# With more people than this, the covariance hardly depends on how its size is split between `loading` and z.
FEW_PEOPLE = 200


class People:
    def __init__(self, layout: Layout, random: np.random.Generator) -> None:
        self.random, self.count, self.width = random, layout.people, len(layout.levels)
        cell = layout.person * self.width + layout.level
        self.cells = Groups(cell, self.count * self.width)
        self.levels = Groups(layout.level)
        pair = within(layout.instance, layout.person)
        repeats = np.bincount(pair)[pair]
        # An instance that only one person saw is integrated out here, or the two effects would hold each other fast.
        self.is_private = layout.is_private[layout.instance]
        self.private_repeats = repeats * self.is_private
        # People with the same counts have equal weights whatever the variances, and share one matrix inverse.
        weight = self.cells(self._weights(np.full((CHAINS, self.width), np.pi), np.ones((CHAINS, self.width))))
        rows = weight[0].reshape(self.count, self.width).round(10)
        _, self.examples, pattern = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        self.patterns = Groups(pattern.ravel())
        self.identity = np.eye(self.width)
        self.loading = self.identity * random.uniform(0.2, 1.5, (CHAINS, 1, self.width))
        self.precision = np.tile(self.identity, (CHAINS, 1, 1))

    @property
    def covariance(self) -> Floats:
        return self.loading @ np.linalg.solve(self.precision, self.loading.swapaxes(1, 2))

    def step(self, rest: Floats, var_instance: Floats, var_error: Floats) -> Floats:
        """Draw each score's true part, given `rest`: the scores less the effects of families and shared instances."""
        each = self._weights(var_instance, var_error)
        weight, total = (self.cells(values).reshape(CHAINS, self.count, self.width) for values in (each, each * rest))
        z, total = self._draw_z(weight, total)
        self._draw_precision(z)
        information = (z.swapaxes(1, 2)[:, None] * weight.swapaxes(1, 2)[:, :, None]) @ z[:, None]
        information += self.identity * self.width / PRIOR_SHARE
        self.loading = self._normal(information, total.swapaxes(1, 2) @ z)
        true = self.cells.spread((z @ self.loading.swapaxes(1, 2)).reshape(CHAINS, -1))
        if self.count < FEW_PEOPLE:
            self._rescale()
        return true

    def _rescale(self) -> None:
        """Trade size between `loading` and z. The scores are blind to it, so the other steps barely move it."""
        squares = (self.loading**2).sum((1, 2)) * self.width / PRIOR_SHARE
        squares += PRIOR_DEGREES * np.trace(self.precision, axis1=1, axis2=2)
        degrees = self.width * (2 * self.width + PRIOR_DEGREES - 1)
        factor = (self.random.chisquare(degrees, CHAINS) / squares)[:, None, None]
        self.loading, self.precision = self.loading * np.sqrt(factor), self.precision * factor

    def _weights(self, var_instance: Floats, var_error: Floats) -> Floats:
        return 1 / (self.levels.spread(var_error) + self.private_repeats * self.levels.spread(var_instance))

    def _draw_z(self, weight: Floats, total: Floats) -> tuple[Floats, Floats]:
        """Draw the levels' means with z integrated out, then z. Also returns the totals less the means."""
        loading = self.loading[:, None]
        weighted = weight[:, self.examples, :, None] * loading
        root = np.linalg.inv(np.linalg.cholesky(self.precision[:, None] + loading.swapaxes(2, 3) @ weighted))
        own_root = self.patterns.spread(root)
        half = weighted @ root.swapaxes(2, 3)
        explained = np.einsum("p,cpij->cij", self.patterns.counts, half @ half.swapaxes(2, 3))
        whitened = np.einsum("cnij,cnj->cni", own_root, total @ self.loading)
        expected = np.einsum("cnji,cnj->cni", own_root, whitened) @ self.loading.swapaxes(1, 2)
        mean = self._normal(self.identity * weight.sum(1)[:, None] - explained, (total - weight * expected).sum(1))
        total = total - weight * mean[:, None]
        whitened = np.einsum("cnij,cnj->cni", own_root, total @ self.loading)
        return np.einsum("cnji,cnj->cni", own_root, whitened + self.random.standard_normal(total.shape)), total

    def _draw_precision(self, z: Floats) -> None:
        """A Wishart draw, by Bartlett's decomposition."""
        degrees = self.count + PRIOR_DEGREES + self.width - 1 - np.arange(self.width)
        factor = np.tril(self.random.standard_normal(self.precision.shape), -1)
        factor += self.identity * np.sqrt(self.random.chisquare(degrees, (CHAINS, self.width)))[:, None]
        scatter = np.linalg.cholesky(z.swapaxes(1, 2) @ z + PRIOR_DEGREES * self.identity)
        root = np.linalg.solve(scatter.swapaxes(1, 2), factor)
        self.precision = root @ root.swapaxes(1, 2)

    def _normal(self, information: Floats, total: Floats) -> Floats:
        """A draw from N(information^-1 total, information^-1)."""
        noise = np.linalg.cholesky(information) @ self.random.standard_normal((*total.shape, 1))
        return np.asarray(np.linalg.solve(information, total[..., None] + noise)[..., 0], float)
