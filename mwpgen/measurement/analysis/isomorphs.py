"""Testing whether the instances of each item model share one curve."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import chdtrc, chndtrinc, softmax

from mwpgen.measurement.analysis.baseline import Baseline, Pupils
from mwpgen.measurement.analysis.candidates import Candidate, candidates
from mwpgen.measurement.analysis.contrasts import Contrast, Residuals, adjusted, contrast, indicators, residuals
from mwpgen.measurement.analysis.splitting import Effects, division_p_value
from mwpgen.measurement.irt.likelihood import moments
from mwpgen.measurement.responses.data import Floats, Indices, Responses

# How the rate of false alarms is shared among three tests: of difficulty, of slope, and of the features.
SHARES = {"difficulty": 0.5, "slope": 0.1, "feature": 0.4}
# The least information, in sums of P(1 - P), for an instance to be compared on its own; and the most compared.
DIFFICULTY_WEIGHT, SLOPE_WEIGHT = 0.6, 8.0
MOST_COMPARED = 400
FORM_PUPILS = 15


@dataclass(frozen=True, eq=False)
class Comparison:
    """The evidence on one item model, whose answered instances are `items`.

    `spread` is the SD of the instances' easiness in logits, and `most` its upper 95% bound. `unequal_groups` says
    that the pupils who saw different instances differ on the other items too, which was allowed for.
    """

    items: Indices
    rows: Indices
    effects: Effects
    candidates: list[Candidate]
    p_values: dict[str, float]
    spread: float
    most: float
    unequal_groups: bool

    @property
    def p_value(self) -> float:
        return min(1.0, *(self.p_values[name] / share for name, share in SHARES.items()))


def compare_instances(responses: Responses, baseline: Baseline) -> dict[str, Comparison]:
    """For each item model with two or more answered instances. The baseline's units must be the item models."""
    names, unit_of_item = responses.model_units()
    several = np.flatnonzero(np.bincount(unit_of_item, responses.per_item() > 0) > 1)
    return {names[unit]: _compare(responses, baseline, int(unit)) for unit in several}


def _compare(responses: Responses, baseline: Baseline, unit: int) -> Comparison:
    rows, chance = baseline.rows[unit], baseline.chance[unit]
    items, instance = np.unique(responses.item[rows], return_inverse=True)
    persons, pupil = np.unique(responses.person[rows], return_inverse=True)
    correct, pupils = responses.correct[rows], baseline.pupils.select(persons)
    ability, error = _without(pupils, pupil, correct, chance)
    forms = _forms(pupil, instance)
    if unequal := _differ(forms, ability, error):
        pupils = pupils.regrouped(forms)
    found, columns = residuals(pupils, pupil, correct, chance), indicators(instance, len(items))
    effects = Effects(columns.T @ found.residual, columns.T @ found.weight)
    features = candidates(responses, items)
    level = sparse.csr_array(np.ones((len(rows), 1)))
    compared = _best_known(effects, DIFFICULTY_WEIGHT)
    difficulty = contrast(*adjusted(found, columns[:, compared], level)) if len(compared) > 1 else Contrast()
    # The fourth cumulant of a sum of few answers gives the statistic a longer tail than a chi-square's.
    kurtosis = np.bincount(instance, found.weight * (1 - 6 * found.weight)) / effects.weight**2
    p_values = {
        "difficulty": difficulty.p_value(2 * kurtosis[compared].sum()),
        "slope": _slopes(found, instance, effects, ability[pupil]).p_value(),
        "feature": division_p_value(effects, features),
    }
    return Comparison(items, rows, effects, features, p_values, *_spread(difficulty), unequal)


def _without(pupils: Pupils, pupil: Indices, correct: np.ndarray, chance: Floats) -> tuple[Floats, Floats]:
    """Each pupil's ability and its error, from the answers to the other item models."""
    own = np.outer(np.bincount(pupil, correct), np.log(chance)) + np.outer(
        np.bincount(pupil, 1 - correct), np.log1p(-chance)
    )
    return moments(softmax(np.log(pupils.posterior) - own, axis=1), pupils.theta)


def _forms(pupil: Indices, instance: Indices) -> Indices:
    """Pupils grouped by an instance that they saw. Those in small groups are taken together."""
    seen = np.zeros(pupil.max() + 1, np.intp)
    np.maximum.at(seen, pupil, instance)
    return np.unique(np.where(np.bincount(seen)[seen] >= FORM_PUPILS, seen, -1), return_inverse=True)[1]


def _differ(forms: Indices, ability: Floats, error: Floats) -> bool:
    """Whether the groups differ in ability, as when one class took each form."""
    if not forms.any() or (error**2).mean() > 0.95 or ability.var() < 1e-6:
        return False
    between = (np.bincount(forms, ability - ability.mean()) ** 2 / np.bincount(forms)).sum()
    return bool(chdtrc(forms.max(), between / ability.var()) < 0.02)


def _best_known(effects: Effects, least: float) -> Indices:
    order = np.argsort(-effects.weight, kind="stable")[:MOST_COMPARED]
    return order[effects.weight[order] >= least]


def _slopes(found: Residuals, instance: Indices, effects: Effects, ability: Floats) -> Contrast:
    """Whether the instances' curves rise at different rates, whatever their heights."""
    compared = _best_known(effects, SLOPE_WEIGHT)
    if len(compared) < 2 or ability.std() < 0.2:
        return Contrast()
    heights, tilts = (indicators(instance, len(effects.weight), by)[:, compared] for by in (None, ability))
    return contrast(*adjusted(found, tilts, sparse.hstack([heights, sparse.csr_array(ability[:, None])])))


def _spread(test: Contrast) -> tuple[float, float]:
    if not test.df:
        return np.nan, np.inf
    excess = max(0, test.statistic - test.df)
    # Instances that happen to agree closely earn no tighter bound than average agreement would.
    most = chndtrinc(test.df + excess, test.df, 0.05)
    return float(np.sqrt(excess / test.information)), float(np.sqrt(most / test.information))
