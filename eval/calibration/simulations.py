"""Simulated responses whose truth is known."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from mwpgen.measurement.responses import Responses


def scores(rng: np.random.Generator, theta: np.ndarray, a: ArrayLike, b: ArrayLike, c: ArrayLike = 0.0) -> np.ndarray:
    """Persons by items, as 1.0 and 0.0."""
    chance = c + (1 - np.asarray(c)) * expit(np.asarray(a) * (theta[:, None] - b))
    return (rng.random(chance.shape) < chance).astype(float)


def plain_test(seed: int, persons: int, items: int, c: float = 0.0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scores, slopes and difficulties."""
    rng = np.random.default_rng(seed)
    a, b, theta = rng.lognormal(0, 0.3, items), rng.normal(size=items), rng.normal(size=persons)
    return scores(rng, theta, a, b, c), a, b


def family_test(
    seed: int, model: str, persons: int, models: int, instances: int, spread: float
) -> tuple[Responses, np.ndarray]:
    """Each pupil answers one random instance of each item model. Returns the models' difficulties too."""
    rng = np.random.default_rng(seed)
    centres, a = rng.normal(size=models), 1.0 if model == "1pl" else rng.lognormal(0.1, 0.3, models)
    b = centres[:, None] + spread * rng.normal(size=(models, instances))
    seen = rng.integers(instances, size=(persons, models))
    correct = scores(rng, rng.normal(size=persons), a, b[np.arange(models), seen], 0.2 if model == "3pl" else 0.0)
    person, of_model = np.indices(seen.shape).reshape(2, -1)
    names = [f"m{at}-{instance}" for at, instance in zip(of_model, seen.ravel(), strict=True)]
    responses = Responses.from_arrays(person, names, correct.ravel())
    return replace(responses, item_info={"model": tuple(name.split("-")[0] for name in responses.items)}), centres
