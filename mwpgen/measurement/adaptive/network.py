"""BOBCAT's response model, inner loop and policy.

Written in the operations that NumPy and PyTorch share (`xp` is either module), so the code that is differentiated in
training is the code that runs a test without PyTorch. Arrays are pupils x stages x (items or units); a stage is a
number of questions answered.
"""

from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal

import numpy as np

from mwpgen.measurement.adaptive.histories import Flags, Floats, Integers
from mwpgen.measurement.adaptive.selection import Outlook, best

Array = Any
Weights = dict[str, Array]
ResponseModel = Literal["irt", "neural"]

INNER_STEPS = 5
TRAITS, UNITS, POLICY_UNITS = 12, 24, 8


@dataclass(frozen=True)
class Recipe:
    """`learn_policy=False` keeps the first policy, which asks the most uncertain item: the paper's BiIRT-Active."""

    model: ResponseModel = "neural"
    length: int = 10
    exposure_control: bool = True
    learn_policy: bool = True
    updates: int | None = None


def initial_weights(model: ResponseModel, easiness: Floats, length: int, rng: np.random.Generator) -> Weights:
    """Both models start as a Rasch model whose policy prefers the most uncertain item."""
    n_items = len(easiness)
    traits, units = (TRAITS, UNITS) if model == "neural" else (1, 0)
    weights = {
        "start": np.zeros(traits),
        "log_step": np.log(0.18 / (1 + 0.08 * np.arange(length + 1))),
        "hidden": rng.normal(0, 0.5, (traits, units)),
        "hidden_bias": rng.normal(0, 0.3, units),
        "common": np.eye(1, traits + units)[0],
        "loading": rng.normal(0, 0.05 if model == "neural" else 0, (n_items, traits + units)),
        "easiness": easiness,
        "policy_answer": np.zeros((2 * n_items, POLICY_UNITS)),
        "policy_trait": rng.normal(0, 1, (traits, POLICY_UNITS)),
        "policy_bias": rng.normal(0, 0.5, POLICY_UNITS),
        "policy_item": np.zeros((n_items, POLICY_UNITS)),
        "policy_merit": np.zeros(n_items),
        "policy_doubt": np.ones(1),
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def shapes_agree(weights: Weights, n_items: int) -> bool:
    """Whether stored weights make one network for so many items. Its sizes need not be today's."""
    (traits, units), (hidden,) = weights["hidden"].shape, weights["policy_bias"].shape
    shapes = {
        "start": (traits,),
        "log_step": (max(2, weights["log_step"].size),),
        "hidden_bias": (units,),
        "common": (traits + units,),
        "loading": (n_items, traits + units),
        "easiness": (n_items,),
        "policy_answer": (2 * n_items, hidden),
        "policy_trait": (traits, hidden),
        "policy_item": (n_items, hidden),
        "policy_merit": (n_items,),
        "policy_doubt": (1,),
    }
    return all(weights[name].shape == shape for name, shape in shapes.items())


def logistic(xp: ModuleType, logit: Array) -> Array:
    return 0.5 + 0.5 * xp.tanh(0.5 * logit)


def features(xp: ModuleType, weights: Weights, traits: Array) -> Array:
    """The traits and a layer of rectified units over them. The IRT model has one trait and no units."""
    return xp.concatenate([traits, (traits @ weights["hidden"] + weights["hidden_bias"]).clip(min=0)], axis=-1)


def item_terms(weights: Weights, items: Array) -> tuple[Array, Array]:
    """The slopes and intercepts that turn features into the logits of `items`."""
    return (weights["loading"][items] + weights["common"]).swapaxes(1, 2), weights["easiness"][items][:, None]


def fit_traits(xp: ModuleType, weights: Weights, asked: Array, right: Array, seen: Array, nudge: Array = 0) -> Array:
    """The inner loop: gradient steps from the shared start on the answers `seen` at each stage.

    `nudge` is added to every gradient. It is zero, and is there to be differentiated.
    """
    slopes, intercepts = item_terms(weights, asked)
    step = xp.exp(weights["log_step"])[(seen > 0).sum(-1)][..., None]
    traits, count = weights["start"] + 0 * step, len(weights["start"])
    for _ in range(INNER_STEPS):
        found = features(xp, weights, traits)
        pull = (seen * (logistic(xp, found @ slopes + intercepts) - right[:, None])) @ slopes.swapaxes(1, 2)
        gradient = pull[..., :count] + (pull[..., count:] * (found[..., count:] > 0)) @ weights["hidden"].T
        traits = traits - step * (gradient + nudge)
    return traits


def policy_terms(weights: Weights, items: Array) -> tuple[Array, Array]:
    return weights["policy_item"][items].swapaxes(1, 2), weights["policy_merit"][items][:, None]


def policy_state(xp: ModuleType, weights: Weights, asked: Array, right: Array, seen: Array, traits: Array) -> Array:
    answers = seen @ weights["policy_answer"][2 * asked + (right > 0)]
    return xp.tanh(answers + traits @ weights["policy_trait"] + weights["policy_bias"])


def merits(weights: Weights, terms: tuple[Array, Array], state: Array, chance: Array) -> Array:
    """The policy's logit for each item. Doubt about the answer carries over to items that training seldom saw."""
    return state @ terms[0] + terms[1] + 16 * weights["policy_doubt"] * (chance * (1 - chance))


@dataclass(frozen=True)
class Learned:
    """A trained selector. With exposure control it draws from its policy; without, it takes the policy's favourite."""

    weights: Weights
    exposure_control: bool

    @property
    def length(self) -> int:
        """The most questions that it was trained to ask."""
        return len(self.weights["log_step"]) - 1

    def outlook(self, items: Integers) -> Outlook:
        slopes, intercepts = item_terms(self.weights, items)
        terms = policy_terms(self.weights, items)

        def look(columns: Integers, right: Floats, weight: Floats) -> tuple[Floats, Floats]:
            answers = np.take_along_axis(items, columns, axis=1), right, weight[:, None]
            traits = fit_traits(np, self.weights, *answers)
            chance = logistic(np, features(np, self.weights, traits) @ slopes + intercepts)
            merit = merits(self.weights, terms, policy_state(np, self.weights, *answers, traits), chance)
            return chance[:, 0], merit[:, 0]

        return look

    def pick(self, merit: Floats, offered: Flags, rng: np.random.Generator) -> Integers:
        if self.exposure_control:
            # The largest logit plus Gumbel noise is a draw from the softmax.
            merit = merit - np.log(rng.standard_exponential(merit.shape, dtype=np.float32) + 1e-30)
        return best(merit, offered)
