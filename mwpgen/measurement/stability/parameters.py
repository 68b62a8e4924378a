"""From the sampler's draws to the published parameters and coefficients, in the units of the scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from mwpgen.measurement.stability.layout import Floats

Key = tuple[str, str]  # a parameter's name, and its level or pair of levels


@dataclass(frozen=True)
class Components:
    """The last axis is the level; `covariance`, of the true scores, has two. Any axes before those are kept."""

    mean: Floats
    covariance: Floats
    var_instance: Floats
    var_family: Floats
    var_error: Floats


def parameters(parts: Components, levels: Sequence[str]) -> dict[Key, Floats]:
    """Every parameter that exists: a variance that is zero throughout is not in the design."""
    var_t = parts.covariance[..., 0, 0]
    slope = parts.covariance[..., 0] / var_t[..., None]
    specific = parts.covariance - slope[..., None] * parts.covariance[..., :1, :]
    found = {("var(T)", levels[0]): var_t}
    for index, level in enumerate(levels):
        true, error = parts.covariance[..., index, index], parts.var_error[..., index]
        instance, family = parts.var_instance[..., index], parts.var_family[..., index]
        here = {"mu": parts.mean[..., index], "var(E)": error, "L1Con": true / (true + instance + error)}
        if index:
            here |= {"lambda": slope[..., index], "var(R)": specific[..., index, index]}
            here["RCon"] = 1 - here["var(R)"] / true
        if instance.any():
            here |= {"var(I)": instance, "L2Con": true / (true + instance)}
        if family.any():
            here["var(F)"] = family
        found |= {(name, level): values for name, values in here.items()}
    for one, other in combinations(range(1, len(levels)), 2):
        product = specific[..., one, one] * specific[..., other, other]
        found["cor(R)", f"{levels[one]} & {levels[other]}"] = specific[..., one, other] / np.sqrt(product)
    order = ["RCon", "L2Con", "L1Con", "mu", "var(T)", "lambda", "var(R)", "cor(R)", "var(F)", "var(I)", "var(E)"]
    return dict(sorted(found.items(), key=lambda entry: order.index(entry[0][0])))
