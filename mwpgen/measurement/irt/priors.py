"""The weak priors that steady an item which its answers alone cannot pin down."""

import numpy as np
from scipy.special import logit

from mwpgen.measurement.irt.fitting import Prior
from mwpgen.measurement.irt.likelihood import Curves
from mwpgen.measurement.responses.data import Floats, Mask

# The means and SDs of d, log a and logit c.
CENTRE = np.array([0.0, 0.0, -1.4])
SPREAD = np.array([3.0, 0.5, 0.5])
DESCRIPTION = "a ~ lognormal(0, 0.5), -ab ~ normal(0, 3), logit c ~ normal(-1.4, 0.5)"


def weak_prior(where: Mask) -> Prior:
    """The prior on the parameters marked in `where`, which is [units, 3] for d, a and c."""

    def prior(curves: Curves) -> tuple[float, Floats, Floats]:
        a = np.where(where[:, 1], curves.a, 1)
        z = np.where(where, (np.column_stack([curves.d, np.log(a), logit(curves.c)]) - CENTRE) / SPREAD, 0)
        gradient, curvature = -z / SPREAD, where / SPREAD**2
        # The slope's density is in a, not in log a.
        gradient[:, 1] = (gradient[:, 1] - where[:, 1]) / a
        curvature[:, 1] /= a**2
        return float(-0.5 * (z**2).sum() - np.log(a).sum()), gradient, curvature[:, :, None] * np.eye(3)

    return prior
