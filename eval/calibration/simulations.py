"""Simulated responses whose truth is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from mwpgen.measurement.responses import Option, Responses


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


# The published model that was not isomorphic: a (in the 1.7 metric), b and c of six instances, then of four.
TWO_CLASSES = np.array(
    [
        [0.40, 0.40, 0.89, 1.37, 1.16, 0.99, 0.20, 0.20, 0.49, 0.59],
        [3.46, 3.47, 3.31, 2.52, 2.55, 2.80, 3.89, 3.12, 4.10, 2.74],
        [0.05, 0.06, 0.14, 0.14, 0.13, 0.14, 0.05, 0.06, 0.26, 0.25],
    ]
)
STRONG = "taxes-the-whole"


def pretest(
    seed: int,
    parameters: np.ndarray = TWO_CLASSES,
    each: int = 793,
    others: int = 20,
    design: str = "random",
    values: Mapping[str, Sequence[object]] | None = None,
) -> Responses:
    """One five-option item model beside `others` common items. The first 60% of its instances offer `STRONG`.

    In the "random" design each pupil sees one instance, in "classes" each instance goes to a class of its own
    ability, and in "crossed" everyone sees all. The instances have three variables that do nothing, or `values`.
    """
    rng, count = np.random.default_rng(seed), parameters.shape[1]
    seen = np.repeat(np.arange(count), each) if design != "crossed" else np.zeros(each, int)
    theta = rng.normal(size=len(seen)) + (rng.normal(0, 0.5, count)[seen] if design == "classes" else 0)
    table = scores(rng, theta, 1.7 * parameters[0], *parameters[1:])
    if design != "crossed":
        table[seen[:, None] != np.arange(count)] = np.nan
    common = scores(rng, theta, rng.lognormal(0.2, 0.3, others), rng.normal(size=others), parameters[2].mean())
    names = [f"tax-{at + 1}" for at in range(count)] + [f"common{at + 1}" for at in range(others)]
    responses = Responses.from_matrix(np.hstack([table, common]), names)
    # Option 0 is the key, and option 1 draws 40 to 50% of all answers where it is the strong distractor.
    strong = np.arange(len(names)) < 0.6 * count
    wrong = np.where(rng.random(len(responses)) < np.where(strong, 0.53, 0.1)[responses.item], 1, 2)
    wrong += (wrong == 2) * rng.integers(3, size=len(responses))
    letters = rng.permuted(np.tile(list("ABCDE"), (len(names), 1)), axis=1)
    choice = letters[responses.item, np.where(responses.correct, 0, wrong)].astype(object)
    options = {}
    for at, name in enumerate(names[:count]):
        reasons = ["", STRONG if strong[at] else "adds-the-rates", "one-step", "filler", "filler"]
        options[name] = tuple(
            Option(*pair) for pair in sorted(zip(letters[at].tolist(), [""] * 5, reasons, strict=True))
        )
    values = values or {name: rng.integers(1, most, count) for name, most in (("r", 11), ("t", 6), ("y", 30))}
    info = {"model": ["tax"] * count} | {f"value_{name}": list(map(str, cells)) for name, cells in values.items()}
    item_info = {name: (*cells, *[""] * others) for name, cells in info.items()} | {
        "key": tuple(letters[:, 0].tolist())
    }
    return replace(responses, answer=choice, choice=choice, options=options, item_info=item_info)


def alike(count: int, a: float = 0.7, b: float = 0.3, c: float = 0.15) -> np.ndarray:
    """The parameters of true isomorphs, for `pretest`."""
    return np.tile([[a], [b], [c]], count)


def two_groups(seed: int, persons: int, items: int, impact: float, gap: float) -> Responses:
    """The second group is `impact` SDs weaker, and finds the first item `gap` logits harder than that explains."""
    rng = np.random.default_rng(seed)
    focal, a, b = np.arange(persons) >= 0.6 * persons, rng.lognormal(0, 0.3, items), rng.normal(0, 0.8, items)
    shift = np.outer(focal, np.arange(items) == 0) * gap / a
    responses = Responses.from_matrix(scores(rng, rng.normal(size=persons) - impact * focal, a, b + shift))
    return replace(responses, person_info={"group": tuple("second" if one else "first" for one in focal)})
