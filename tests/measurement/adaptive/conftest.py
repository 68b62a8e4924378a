import numpy as np
import pytest
from scipy.special import expit

from mwpgen.measurement.responses import Responses


@pytest.fixture(scope="session")
def simulated():
    """400 pupils on 40 item models, of which only every fourth tells much about ability."""
    rng = np.random.default_rng(0)
    slope = np.where(np.arange(40) % 4, 0.6, 3.0)
    right = rng.random((400, 40)) < expit(slope * (rng.normal(size=(400, 1)) - rng.normal(0, 0.5, 40)))
    return Responses.from_matrix(np.where(rng.random((400, 40)) < 0.8, right, np.nan), [f"m{at}" for at in range(40)])
